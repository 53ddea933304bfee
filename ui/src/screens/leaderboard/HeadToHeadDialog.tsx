import { useState } from "react";
import { useOperation } from "../../api";
import type { Estimate, HeadToHead, RunScore } from "../../api";
import { classes, Dialog, ErrorCallout, IntervalBar, Select } from "../../components";
import { common, useText } from "../../i18n";
import { formatRange, formatScore } from "../../shared/scores/format";
import { openReview } from "../../state";
import type { BoardView } from "./boardView";
import { SCALES } from "./pageFigures";
import type { Figure } from "./pageFigures";
import { pageStrings } from "./pageStrings";
import { strings } from "./strings";

const SAMPLES_SHOWN = 8;

function Samples({
  result,
  side,
  onOpen,
}: {
  result: HeadToHead;
  side: 0 | 1;
  onOpen: () => void;
}) {
  const text = useText(strings).versus;
  const { metric, runs } = result;
  const samples = result.samples[side];
  const open = (sample?: string) => {
    onOpen();
    openReview({ queue: "all", filter: { ids: samples.map(({ id }) => id) } }, sample);
  };
  return (
    <section className="board-part">
      <h3 className="truncate">{text.speakFor(result.ahead[side], runs[side])}</h3>
      {samples.length > 0 && (
        <table className="table versus-samples">
          <thead>
            <tr>
              <th>{text.sample}</th>
              {runs.map((run) => (
                <th key={run} className="number truncate" title={run}>
                  {run}
                </th>
              ))}
              <th className="number">{text.ofTheGap}</th>
            </tr>
          </thead>
          <tbody>
            {samples.slice(0, SAMPLES_SHOWN).map(({ id, scores, gap }) => (
              <tr key={id}>
                <td className="truncate">
                  <button type="button" className="link" onClick={() => open(id)}>
                    {id}
                  </button>
                </td>
                {scores.map((score, index) => (
                  <td key={index} className="number">
                    {score === null ? "–" : formatScore(score, metric)}
                  </td>
                ))}
                <td className="number">{`${gap > 0 ? "+" : ""}${formatScore(gap, metric)}`}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

function Parts({ result: { runs, parts } }: { result: HeadToHead }) {
  const text = useText(strings);
  const { figures } = useText(pageStrings);
  return (
    <table className="table versus-parts">
      <thead>
        <tr>
          <td />
          {[...runs, text.versus.gap, text.columns.interval[0]].map((heading) => (
            <th key={heading} className="number truncate">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {parts.map(({ part, scores, gap }) => {
          const { format, higherIsBetter } = SCALES[part as Figure];
          const isClear = gap.low > 0 || gap.high < 0;
          const tone = isClear && (gap.estimate > 0 === higherIsBetter ? "good" : "bad");
          return (
            <tr key={part} data-part={part}>
              <th scope="row">{figures[part as Figure][0]}</th>
              <td className="number">{format(scores[0].estimate)}</td>
              <td className="number">{format(scores[1].estimate)}</td>
              <td className={classes("number", tone)}>{format(gap.estimate)}</td>
              <td className="number muted">{`${format(gap.low)} … ${format(gap.high)}`}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function Outcome({ result, onOpen }: { result: HeadToHead; onOpen: () => void }) {
  const text = useText(strings).versus;
  const { metric, runs, scores, gap, winner } = result;
  const hasParts = result.parts.length > 0;
  const undecided = result.tied ? text.tie : text.inconclusive;
  const ends = (intervals: Estimate[]) => intervals.flatMap(({ low, high }) => [low, high]);
  const row = (name: string, interval: Estimate, scale: number[], reference?: number) => (
    <tr key={name} data-gap={reference === 0 || undefined}>
      <th scope="row">{name}</th>
      <td className="number">{formatScore(interval.estimate, metric)}</td>
      <td className="number muted">{formatRange(interval, metric)}</td>
      <td className="versus-plot">
        <IntervalBar interval={interval} scale={scale} reference={reference} />
      </td>
    </tr>
  );
  return (
    <>
      <p className="versus-outcome" role="status">
        {winner ? text.better(winner) : undecided}{" "}
        {result.partial.includes(true) &&
          text.partial(result.level + result.ahead[0] + result.ahead[1])}
      </p>
      <table className="table versus-figures">
        <tbody>
          {row(runs[0], scores[0], ends(scores))}
          {row(runs[1], scores[1], ends(scores))}
          {row(text.gap, gap, [0, ...ends([gap])], 0)}
        </tbody>
      </table>
      {hasParts && <Parts result={result} />}
      <p className="field-hint">{text.method}</p>
      <div className="versus-sides">
        {/* The pages on which the first run got worse come first. */}
        <Samples result={result} side={hasParts ? 1 : 0} onOpen={onOpen} />
        <Samples result={result} side={hasParts ? 0 : 1} onOpen={onOpen} />
      </div>
    </>
  );
}

interface HeadToHeadProps {
  view: BoardView;
  /** The run to compare, at first with its neighbour in the ranking. */
  run: RunScore;
  onClose: () => void;
}

export function HeadToHeadDialog({ view: { board, request }, run, onClose }: HeadToHeadProps) {
  const text = useText(strings).versus;
  const words = useText(common);
  const names = board.runs.map(({ run_name }) => run_name);
  const upper = Math.min(names.indexOf(run.run_name), names.length - 2);
  const [runs, setRuns] = useState<[string, string]>([names[upper] ?? "", names[upper + 1] ?? ""]);
  const judge = board.runs.find(({ run_name }) => run_name === runs[0])?.judge_key ?? undefined;
  const { data, error } = useOperation(
    "compare",
    { runs, judge, scores: request },
    { keepPrevious: true },
  );
  const choice = (side: 0 | 1) => (
    <Select
      label={`${words.run} ${side + 1}`}
      value={runs[side]}
      options={names.map((name) => ({ value: name, label: name }))}
      onChange={(name) =>
        setRuns(
          runs.includes(name) && name !== runs[side]
            ? [runs[1], runs[0]]
            : (runs.with(side, name) as typeof runs),
        )
      }
    />
  );
  return (
    <Dialog wide title={text.title} onClose={onClose}>
      <div className="stack">
        <div className="row">
          {choice(0)} <span className="muted">{text.against}</span> {choice(1)}
        </div>
        <ErrorCallout error={error} />
        {data && !error && <Outcome result={data} onOpen={onClose} />}
      </div>
    </Dialog>
  );
}
