import { useMemo } from "react";
import { useOperation, type RegionDoubt, type RunPage, type SampleView } from "../../../api";
import { Callout, ErrorCallout } from "../../../components";
import { Split } from "../../../components/Split";
import { useLocalised, useText } from "../../../i18n";
import { useReviewCommands } from "../../../shared/keymap/keys";
import type { ReviewPosition } from "../doubts/useDoubtStepper";
import { Vote } from "../proposals/Vote";
import { NoRuns } from "../runs/NoRuns";
import type { RunView } from "../runs/useRunView";
import { strings as sampleStrings } from "../sample/strings";
import { TextImage } from "../sample/TextImage";
import { BesideGrid } from "./BesideGrid";
import { PageCanvas } from "./canvas/PageCanvas";
import { ContentEditor } from "./content";
import { RemovedRegionNotice } from "./RemovedRegionNotice";
import { DoubtBanner } from "./DoubtBanner";
import { Compare } from "./regions/Compare";
import { RegionBar } from "./regions/RegionBar";
import { RegionList } from "./regions/RegionList";
import { strings } from "./regions/strings";
import { FiguresTable } from "./results/FiguresTable";
import { Findings } from "./results/Findings";
import { JudgedVerdict } from "./results/JudgedVerdict";
import { worstMatches } from "./results/loss";
import { Matches } from "./results/Matches";
import { TagPicker } from "./results/Tags";
import { setPageFocus, usePage, type Page } from "./state";
import { useDoubtedCell } from "./useDoubtedCell";
import { usePageDoubts } from "./usePageDoubts";

/** The editor's part of the height, or for a table of the width, until the user drags the divider. */
const EDITOR_PERCENTS = { text: 28, formula: 36, table: 52 };

interface ContentPaneProps {
  page: Page;
  active: boolean;
  doubt: RegionDoubt | undefined;
}

function ContentPane({ page, active, doubt }: ContentPaneProps) {
  const text = useText(strings);
  const doubtedCell = useDoubtedCell(page, doubt);
  const { sample, region, contentKind } = page;
  return (
    <section className="pane content-pane">
      {region && <RegionBar page={page} region={region} />}
      {contentKind ? (
        <ContentEditor
          key={region?.id}
          sample={sample}
          region={region?.id}
          kind={contentKind}
          doubtedCell={doubtedCell}
        />
      ) : (
        <p className="region-hint muted">{text.noContent}</p>
      )}
      {!region && sample.label === null && <Vote sample={sample} active={active} />}
    </section>
  );
}

interface WholePageProps {
  page: Page;
  active: boolean;
  run: string | undefined;
  result: RunPage | undefined;
}

/** What is shown beside a page while no region is selected. */
function WholePage({ page, active, run, result }: WholePageProps) {
  const text = useText(strings);
  const unlabelled = page.sample.label === null;
  if (run === undefined) return <NoRuns hint={unlabelled ? text.drawOrDraft : text.pickToEdit} />;
  if (unlabelled) return <Vote sample={page.sample} active={active} />;
  return result && <Findings page={page} run={run} result={result} />;
}

function useRunKeys(page: Page, view: RunView, active: boolean) {
  const { run, runs } = view;
  const enabled = run !== undefined;
  const step = (by: number) => () =>
    view.setFocus({ run: runs[runs.indexOf(run ?? "") + by] ?? run });
  const open = (picker: "regionTags" | "pageTags") => ({
    enabled: enabled && active,
    run: () => setPageFocus(page.id, { picker }),
  });
  // On a page the arrows go through its regions.
  const isPage = page.sample.kind === "page";
  useReviewCommands("runs", {
    nextRun: { enabled, run: step(1), ...(isPage && { keys: ["Shift+j"] }) },
    previousRun: { enabled, run: step(-1), ...(isPage && { keys: ["Shift+k"] }) },
    tags: open("regionTags"),
    pageTags: open("pageTags"),
  });
}

/** Warnings that the label is model-made, and about what one run's parser skipped. */
function PageWarnings({ sample, run }: { sample: SampleView; run: string | undefined }) {
  const { modelMadeBecause } = useText(sampleStrings);
  const localised = useLocalised();
  const warnings = (run === undefined ? undefined : sample.runs[run]?.warnings) ?? [];
  const lines = [
    ...(sample.model_made ? [modelMadeBecause] : []),
    ...warnings.map((warning) => `${run}: ${localised(warning)}`),
  ];
  return (
    lines.length > 0 && (
      <div className="page-cautions">
        <Callout tone="warn">{lines.join("\n")}</Callout>
      </div>
    )
  );
}

interface DocumentPanesProps {
  sample: SampleView;
  position: ReviewPosition;
  view: RunView;
}

/** A page with its regions, or a single table, formula, chart or seal, and how each run read it. */
export function DocumentPanes({ sample, position, view }: DocumentPanesProps) {
  const page = usePage(sample);
  const { data, error } = useOperation("page_results", { id: sample.id });
  const doubts = usePageDoubts(page, data?.doubts, position);
  const active = position.id === sample.id;
  useRunKeys(page, view, active);

  const { run } = view;
  const { region, block, contentKind } = page;
  const runs = data?.runs ?? {};
  const result = run === undefined ? undefined : runs[run];
  const worst = useMemo(() => worstMatches(result), [result]);
  const compare = contentKind && (
    <Compare key={block} sample={sample} region={region} kind={contentKind} />
  );
  const matches = block !== undefined && run !== undefined && (
    <Matches page={page} block={block} runs={runs} view={view} />
  );

  // A table takes the whole width: the page, zoomed to it, and then its grid and the runs' tables.
  const isTable = contentKind === "table";
  const besideEditor = isTable ? (
    <BesideGrid runs={matches} drawn={compare} />
  ) : region && compare ? (
    <Split name="compare" vertical firstPercent={45} minSizes={[30, 60]}>
      {compare}
      {matches}
    </Split>
  ) : (
    matches
  );

  return (
    <Split
      name={isTable ? "table" : "document"}
      firstPercent={isTable ? 33 : 50}
      minSizes={[250, 300]}
    >
      {sample.kind === "page" ? (
        <Split name="regions" vertical firstPercent={76} minSizes={[200, 54]}>
          <PageCanvas
            page={page}
            active={active}
            matches={worst}
            predicted={result?.regions ?? []}
            suggested={doubts.current?.outline ?? null}
          />
          <RegionList page={page} matches={worst} doubted={doubts.all.map((it) => it.region)} />
        </Split>
      ) : (
        <Split name="rendered" vertical firstPercent={50} minSizes={[100, 100]}>
          <TextImage sample={sample} clickable />
          {!isTable && compare}
        </Split>
      )}
      <div className="pane">
        {run !== undefined && <FiguresTable page={page} runs={runs} view={view} />}
        {run !== undefined && (
          <JudgedVerdict sample={sample} id={position.id} run={run} view={view} />
        )}
        <ErrorCallout error={error} />
        <PageWarnings sample={sample} run={run} />
        <DoubtBanner page={page} doubts={doubts} />
        <RemovedRegionNotice page={page} />
        {block === undefined ? (
          <WholePage page={page} active={active} run={run} result={result} />
        ) : (
          <Split
            key={contentKind}
            name={isTable ? "grid" : `content-${contentKind}`}
            vertical={!isTable}
            firstPercent={EDITOR_PERCENTS[contentKind ?? "text"]}
            minSizes={[90, 100]}
          >
            <ContentPane page={page} active={active} doubt={doubts.current} />
            {besideEditor}
          </Split>
        )}
        {run !== undefined && <TagPicker page={page} run={run} result={result} />}
      </div>
    </Split>
  );
}
