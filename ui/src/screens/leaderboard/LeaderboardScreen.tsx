import { SearchX, Trophy } from "lucide-react";
import { useRef, useState } from "react";
import { useOperation, write } from "../../api";
import type { Scores, TextMetric } from "../../api";
import { useCommands } from "../../commands";
import {
  Button,
  Callout,
  Checkbox,
  Empty,
  Failure,
  Loading,
  SearchBox,
  IfAllowed,
} from "../../components";
import { common as commonStrings, useLocalised, useText } from "../../i18n";
import { ConflictWarning } from "../../shared/conflicts/ConflictWarning";
import { AddRunButton } from "../../shared/runs/AddRunButton";
import { hasScores } from "../../shared/scores/format";
import { ReportButton } from "../../shared/versions/ReportButton";
import { useVersionName, VersionSelect } from "../../shared/versions/VersionSelect";
import {
  CURRENT,
  openLeaderboard,
  showDialog,
  toastError,
  useLayout,
  useNavigation,
  useOverview,
} from "../../state";
import { BoardPage } from "./BoardPage";
import { BoardSection } from "./BoardSection";
import { viewBoard, withSlices } from "./boardView";
import { useAllColumns } from "./columns";
import { MetricChoice } from "./MetricChoice";
import { PageBoard } from "./PageBoard";
import { strings } from "./strings";

function ShapeWarning({ scores: { shape_warning, suggested_scheme: scheme } }: { scores: Scores }) {
  const text = useText(strings);
  const localised = useLocalised();
  const suggested = useOperation("schemes", null).data?.find(({ id }) => id === scheme);
  if (!shape_warning) return null;
  return (
    <Callout tone="warn">
      <div className="row">
        <p className="spacer">{localised(shape_warning)}</p>
        {scheme && (
          <Button small onClick={() => void write("set_scheme", { scheme }).catch(toastError)}>
            {text.useScheme(suggested ? localised(suggested.name) : scheme)}
          </Button>
        )}
      </div>
    </Callout>
  );
}

function PastNotice({ version }: { version: string }) {
  const text = useText(strings);
  const name = useVersionName();
  return (
    <Callout tone="neutral">
      <div className="row">
        <p className="spacer">{text.past(name(version))}</p>
        <Button small onClick={() => openLeaderboard(CURRENT)}>
          {text.showCurrent}
        </Button>
      </div>
    </Callout>
  );
}

export function LeaderboardScreen() {
  const text = useText(strings);
  const words = useText(commonStrings);
  const version = useNavigation((navigation) => navigation.scoredVersion);
  const overview = useOverview();
  const { scheme, runs } = overview;
  const searchBox = useRef<HTMLInputElement>(null);
  const [search, setSearch] = useState("");
  const [chosenMetric, setMetric] = useLayout<TextMetric | null>("leaderboard.metric", null);
  const [wantsTextOnly, setTextOnly] = useLayout("leaderboard.textOnly", false);
  // The choice is remembered across workspaces, and must not hide a board of pages where it is not offered.
  const hasJudges = runs.some((run) => run.judges.length > 0);
  const textOnly = wantsTextOnly && hasJudges;
  const [showsAll, setShowsAll] = useAllColumns();
  const [common, setCommon] = useLayout("leaderboard.common", false);
  const [chosenAttribute, setAttribute] = useLayout("leaderboard.attribute", "");
  const known = useOperation("attributes", null, { keepPrevious: true });
  const attributes = known.data ?? [];
  const attribute = (attributes.find(({ name }) => name === chosenAttribute) ?? attributes[0])
    ?.name;
  const metric = chosenMetric ?? scheme.ranking_metric;
  const request = {
    metric,
    text_only: textOnly,
    common,
    version: version === CURRENT ? undefined : version,
  };
  // The boards come from tallies at once. Their slices by an attribute read every sample, and follow.
  const scores = useOperation("scores", request, { keepPrevious: true });
  const sliced = useOperation(
    "scores",
    { ...request, attribute },
    { enabled: attribute !== undefined },
  );
  const intervals = useOperation("intervals", request, {
    enabled: scores.isSuccess && !scores.isPlaceholderData,
  }).data;
  useCommands([
    {
      id: "leaderboard.search",
      group: text.title,
      title: text.search,
      keys: ["/"],
      run: () => searchBox.current?.select(),
    },
  ]);

  if (scores.error) {
    return (
      <Failure error={scores.error} onRetry={scores.refetch}>
        {version !== CURRENT && (
          <Button onClick={() => openLeaderboard(CURRENT)}>{text.showCurrent}</Button>
        )}
      </Failure>
    );
  }
  if (!scores.data) return <Loading />;
  const boards = withSlices(scores.data.boards, sliced.data?.boards);
  if (boards.length === 0 && version === CURRENT) {
    return (
      <Empty icon={Trophy} title={text.none} hint={text.noneHint}>
        <AddRunButton />
      </Empty>
    );
  }
  if (version === CURRENT && !boards.some(hasScores)) {
    return (
      <Empty icon={Trophy} title={text.noLabels} hint={text.noLabelsHint}>
        <IfAllowed to="draft_labels">
          <Button onClick={() => showDialog({ kind: "draft" })}>{text.draftLabels}</Button>
        </IfAllowed>
      </Empty>
    );
  }
  const views = boards
    .map((board, index) =>
      viewBoard(
        board,
        index,
        overview,
        search,
        request,
        scores.isPlaceholderData ? undefined : intervals?.[index],
      ),
    )
    .filter((view) => view.runs.length > 0 && hasScores(view.board));
  return (
    <>
      <div className="toolbar leaderboard-toolbar">
        <VersionSelect
          label={words.version}
          value={version}
          command={{
            id: "leaderboard.version",
            group: text.title,
            title: text.chooseVersion,
            keys: ["v"],
          }}
          onChange={openLeaderboard}
        />
        <SearchBox ref={searchBox} label={text.search} value={search} onChange={setSearch} />
        <span className="spacer" />
        {boards.some((board) => board.metric !== null) && (
          <>
            <MetricChoice metric={metric} onChange={setMetric} />
            <Checkbox
              name="common"
              label={<span title={text.commonHint}>{text.common}</span>}
              checked={common}
              onChange={setCommon}
            />
          </>
        )}
        {hasJudges && (
          <Checkbox
            name="text-only"
            label={text.textOnly}
            checked={textOnly}
            onChange={setTextOnly}
          />
        )}
        <Checkbox
          name="all-columns"
          label={text.allColumns}
          checked={showsAll}
          onChange={setShowsAll}
        />
        <ReportButton version={version} />
      </div>
      {views.length === 0 ? (
        <Empty icon={SearchX} title={boards.length > 0 ? text.noMatch : text.noRunsThen} />
      ) : (
        <BoardPage>
          {version === CURRENT ? (
            <>
              <ConflictWarning scores={scores.data} />
              <ShapeWarning scores={scores.data} />
            </>
          ) : (
            <PastNotice version={version} />
          )}
          {views.map((view) => {
            const key = JSON.stringify([view.board.prompt_group, view.board.judge]);
            return view.board.pages ? (
              <PageBoard key={key} view={view} />
            ) : (
              <BoardSection
                key={key}
                view={view}
                current={version === CURRENT}
                attributes={attributes}
                attribute={attribute}
                onAttribute={setAttribute}
              />
            );
          })}
        </BoardPage>
      )}
    </>
  );
}
