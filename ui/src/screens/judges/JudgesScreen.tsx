import { Download, FlaskConical, Scale, TableProperties } from "lucide-react";
import { useState } from "react";
import { useOperation } from "../../api";
import type { GoldRanking, GoldSource, Judge } from "../../api";
import { Button, Empty, Failure, Loading, Segmented, IfAllowed } from "../../components";
import { canBeAsked, formatCount, judgeName, useText } from "../../i18n";
import { openInferenceDialog } from "../../shared/inference/open";
import { openAudit, showDialog, useHasJudge } from "../../state";
import { AgreementPlot } from "./AgreementPlot";
import { ExportGoldDialog } from "./ExportGoldDialog";
import { JudgeChangeView } from "./JudgeChangeView";
import { keyOf, PEOPLE, RankingTable } from "./RankingTable";
import { strings } from "./strings";

function AddRatingsButton() {
  return (
    <IfAllowed to="add_ratings">
      <Button icon={TableProperties} onClick={() => showDialog({ kind: "add-ratings" })}>
        {useText(strings).addRatings}
      </Button>
    </IfAllowed>
  );
}

/** The key of the chosen row. A judge that joins the ranking, as a trial's does, is chosen at once. */
function useChosenRow(rankings: GoldRanking[]) {
  const keys = rankings.flatMap(({ judges }) => judges.map(({ judge }) => keyOf(judge)));
  const [state, setState] = useState({ known: keys, chosen: "" });
  const joined = keys.find((key) => !state.known.includes(key));
  if (joined !== undefined) setState({ known: keys, chosen: joined });
  return [state.chosen, (chosen: string) => setState({ known: keys, chosen })] as const;
}

function Rankings({ rankings, first }: { rankings: GoldRanking[]; first: GoldRanking }) {
  const text = useText(strings);
  const [source, setSource] = useState<GoldSource>(first.source);
  const [chosen, choose] = useChosenRow(rankings);
  const [isExporting, setExporting] = useState(false);
  const ranking = rankings.find((each) => each.source === source) ?? first;
  const people = chosen === PEOPLE ? ranking.people : null;
  const row = ranking.judges.find(({ judge }) => keyOf(judge) === chosen) ?? ranking.judges[0];
  const tryJudge = (judge: Judge | undefined) =>
    openInferenceDialog({
      task: "judge",
      purpose: "gold",
      judge: judge && canBeAsked(judge) ? judge : undefined,
    });
  return (
    <div className="page judges-page">
      <div className="stack">
        <header className="row">
          <div className="spacer">
            <h1>{text.title}</h1>
            <p className="muted">{text.intro}</p>
          </div>
          <AddRatingsButton />
          <IfAllowed to="export_gold">
            <Button icon={Download} onClick={() => setExporting(true)}>
              {text.exportGold}
            </Button>
            <Button variant="primary" icon={FlaskConical} onClick={() => tryJudge(row?.judge)}>
              {text.tryJudge}
            </Button>
          </IfAllowed>
        </header>
        <div className="row">
          <Segmented
            label={text.source}
            value={ranking.source}
            options={rankings.map(({ source, verdicts }) => ({
              value: source,
              label: `${text.sources[source]} · ${formatCount(verdicts)}`,
            }))}
            onChange={setSource}
          />
          <p className="muted">{text.sourceHints[ranking.source]}</p>
        </div>
        <RankingTable
          ranking={ranking}
          chosen={people || !row ? PEOPLE : keyOf(row.judge)}
          onChoose={choose}
        />
        {people ? (
          <section className="judge-detail">
            <AgreementPlot
              name={text.axes.person}
              axes={[text.axes.others, text.axes.person]}
              points={people.plot}
            />
            <h2>{text.betweenPeople(people.people)}</h2>
          </section>
        ) : (
          row && (
            <section className="judge-detail">
              <AgreementPlot
                name={judgeName(row.judge)}
                axes={[text.axes.people, text.axes.judge]}
                points={row.plot}
              />
              <JudgeChangeView key={keyOf(row.judge)} ranking={ranking} row={row} />
            </section>
          )
        )}
      </div>
      {isExporting && <ExportGoldDialog onClose={() => setExporting(false)} />}
    </div>
  );
}

export function JudgesScreen() {
  const text = useText(strings);
  const hasJudge = useHasJudge();
  const { data, error, refetch } = useOperation("rank_judges", null);
  if (error) return <Failure error={error} onRetry={refetch} />;
  if (!data) return <Loading />;
  if (data[0]) return <Rankings rankings={data} first={data[0]} />;
  return (
    <Empty icon={Scale} title={text.empty} hint={text.emptyHint}>
      {hasJudge && <Button onClick={() => openAudit("results")}>{text.toAudit}</Button>}
      <AddRatingsButton />
    </Empty>
  );
}
