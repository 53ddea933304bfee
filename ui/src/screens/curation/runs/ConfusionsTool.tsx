import { useOperation } from "../../../api";
import type { RunConfusions } from "../../../api";
import { useCommands } from "../../../commands";
import { Failure, Loading, Segmented } from "../../../components";
import { nearest } from "../../../components/nearest";
import type { Direction } from "../../../components/nearest";
import { formatCount, useText } from "../../../i18n";
import { VisibleText } from "../../../shared/editor";
import { openReview, useShownRunCount } from "../../../state";
import { NeedsRuns } from "../NeedsRuns";
import { useForm } from "../state";
import { strings as curationStrings } from "../strings";
import { strings } from "./strings";

const LIMITS = [10, 30];
const KEYS: Record<Direction, string[]> = {
  down: ["j", "ArrowDown"],
  up: ["k", "ArrowUp"],
  left: ["h", "ArrowLeft"],
  right: ["l", "ArrowRight"],
};

function move(direction: Direction): void {
  const cells = [...document.querySelectorAll<HTMLElement>("button.confusion")].map((element) => ({
    element,
    box: element.getBoundingClientRect(),
  }));
  const from = cells.find(({ element }) => element === document.activeElement);
  (from ? nearest(from.box, cells, direction) : cells[0])?.element.focus();
}

/** Brings the focus back to the confusion whose samples were just reviewed. */
function restoreFocus(button: HTMLButtonElement | null): void {
  if (button) requestAnimationFrame(() => button.focus());
}

/** Look-alikes such as o and о can be told apart only by number. */
const codePoints = (text: string) =>
  [...text]
    .map((each) => `U+${each.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`)
    .join(" ");

function Characters({ characters }: { characters: string }) {
  const text = useText(strings);
  if (!characters) return <span className="confusion-none muted">{text.nothing}</span>;
  return (
    <span className="confusion-characters mono" title={codePoints(characters)}>
      <VisibleText text={characters} />
    </span>
  );
}

function RunConfusionList({ run, confusions }: RunConfusions) {
  const text = useText(strings);
  const [{ limit, opened }, change] = useForm("confusions");
  const most = confusions[0]?.count ?? 1;
  return (
    <section className="card confusions-run" data-run={run}>
      <h2 className="truncate" title={run}>
        {run}
      </h2>
      {confusions.length === 0 ? (
        <p className="muted">{text.noConfusions}</p>
      ) : (
        <div className="confusion muted" aria-hidden>
          <span>{text.pair}</span>
          <span />
          <span>{text.times}</span>
          <span>{text.samples}</span>
        </div>
      )}
      {confusions.slice(0, limit).map(({ label, read, count, samples }) => {
        const key = JSON.stringify([run, label, read]);
        return (
          <button
            key={key}
            ref={key === opened ? restoreFocus : undefined}
            type="button"
            className="confusion"
            title={text.describe(label, read, count, samples.length)}
            onClick={() => {
              change({ opened: key });
              openReview({ filter: { ids: samples, run } });
            }}
          >
            <span className="confusion-pair">
              <Characters characters={label} />
              <span className="muted">→</span>
              <Characters characters={read} />
            </span>
            <span className="bar-track">
              <span className="bar" style={{ width: `${(100 * count) / most}%` }} />
            </span>
            <span>{formatCount(count)}</span>
            <span className="muted">{formatCount(samples.length)}</span>
          </button>
        );
      })}
    </section>
  );
}

export function ConfusionsTool() {
  const text = useText(strings);
  const words = useText(curationStrings);
  const [{ limit }, change] = useForm("confusions");
  const enabled = useShownRunCount() > 0;
  const { data, error, refetch } = useOperation("confusions", null, { enabled });
  useCommands(
    (Object.keys(KEYS) as Direction[]).map((direction) => ({
      id: `confusions.${direction}`,
      group: words.title,
      title: words.move[direction],
      keys: KEYS[direction],
      palette: false,
      run: () => move(direction),
    })),
  );
  if (!enabled) return <NeedsRuns title={text.needsOne} hint={text.needsOneHint} />;
  if (error) return <Failure error={error} onRetry={refetch} />;
  if (!data) return <Loading />;
  return (
    <>
      <div className="row">
        <p className="tool-intro">{text.confusionsIntro}</p>
        <span className="spacer" />
        <Segmented
          label={text.shown}
          value={String(limit)}
          options={LIMITS.map((count) => ({ value: String(count), label: text.top(count) }))}
          onChange={(picked) => change({ limit: Number(picked) })}
        />
      </div>
      <div className="confusions">
        {data.map((each) => (
          <RunConfusionList key={each.run} {...each} />
        ))}
      </div>
    </>
  );
}
