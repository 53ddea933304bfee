import { Undo2 } from "lucide-react";
import { useOperation, type FieldChange, type SampleChanges, type SampleEffect } from "../../api";
import { Badge, Button, classes, CutInTheMiddle, SampleThumbnail, Tooltip } from "../../components";
import { common, formatTime, useLocalised, useText } from "../../i18n";
import { TextDiff } from "../../shared/diff/TextDiff";
import { Reason } from "../../shared/editor/Reason";
import { FieldValue, isLongText, useFieldTitle } from "../../shared/fields/ChangeParts";
import { useLocale } from "../../state";
import { asText } from "./entries";
import type { Line } from "./entries";
import { strings } from "./strings";

function Effect({ effect: { run, judged, before, after } }: { effect: SampleEffect }) {
  const show = (figure: number | null) => figure?.toFixed(judged ? 1 : 3) ?? "–";
  const known = before !== null && after !== null;
  return (
    <span className="change-effect">
      <span className="muted">{judged ? run : `${run} NED`}</span> {show(before)} →{" "}
      <span className={classes(known && (after > before === judged ? "good" : "bad"))}>
        {show(after)}
      </span>
    </span>
  );
}

/** Whether its two values are better compared as texts than set side by side. */
function needsDiff({ field, before, after }: FieldChange): boolean {
  if (isLongText(field)) return Boolean(before || after);
  return [before, after].some((value) => !Array.isArray(value) && asText(value).includes("\n"));
}

function Values({ change: { field, before, after } }: { change: FieldChange }) {
  const text = useText(strings);
  // An override can give the very mark that the judge gave.
  const same = JSON.stringify(before) === JSON.stringify(after);
  return (
    <span>
      <FieldValue field={field} value={before} />
      {same ? <span className="muted"> · {text.sameValue}</span> : " → "}
      {!same && <FieldValue field={field} value={after} />}
    </span>
  );
}

interface ChangeProps {
  sample?: string;
  change: FieldChange;
  /** The name of the version that reverting goes back to. */
  earlier: string;
  onRevert: () => void;
}

function Change({ sample = "", change, earlier, onRevert }: ChangeProps) {
  const text = useText(strings);
  const page = useOperation("sample", { id: sample }, { enabled: change.region !== null }).data;
  const titleOf = useFieldTitle(page?.regions);
  const { before, after } = change;
  const byline = `${change.authors.join(", ")} · ${formatTime(change.time, useLocale())}`;
  const localised = useLocalised();
  const isInWords = change.in_words.length > 0;
  const diffed = !isInWords && needsDiff(change);
  return (
    <>
      <div className="change-line">
        <div className="change-what">
          <b>{titleOf(change)}</b>
          {isInWords && <span>{change.in_words.map(localised).join(" · ")}</span>}
          {!isInWords && !diffed && <Values change={change} />}
        </div>
        <span className="muted truncate change-byline" title={byline}>
          {byline}
        </span>
        {change.revertible ? (
          <Tooltip content={text.revertTo(earlier)} keys="r">
            <Button small variant="ghost" icon={Undo2} onClick={onRevert}>
              {text.revert}
            </Button>
          </Tooltip>
        ) : (
          <Badge title={text.notRevertibleHint}>{text.notRevertible}</Badge>
        )}
      </div>
      {diffed && (
        <div className="change-diff">
          <TextDiff left={asText(before)} right={asText(after)} />
        </div>
      )}
    </>
  );
}

/** How many runs a sample's heading names. They are those whose figures moved most. */
const SHOWN_EFFECTS = 4;
const sizeOf = ({ before, after }: SampleEffect) => Math.abs((after ?? 0) - (before ?? 0));

function SampleHeading({ sample, onOpen }: { sample: SampleChanges; onOpen: () => void }) {
  const text = useText(strings);
  const words = useText(common);
  const largest = sample.effects.toSorted((a, b) => sizeOf(b) - sizeOf(a)).slice(0, SHOWN_EFFECTS);
  const shown = sample.effects.filter((effect) => largest.includes(effect));
  return (
    <header className="change-heading">
      <button type="button" className="link truncate" title={words.openInReview} onClick={onOpen}>
        <CutInTheMiddle text={sample.sample} />
      </button>
      {shown.map((effect) => (
        <Effect key={effect.run} effect={effect} />
      ))}
      {shown.length < sample.effects.length && (
        <span className="muted change-effect">
          {text.moreRuns(sample.effects.length - shown.length)}
        </span>
      )}
    </header>
  );
}

interface ChangeRowProps extends Omit<ChangeProps, "sample" | "change"> {
  line: Line;
  onOpen: () => void;
}

export function ChangeRow({ line, onOpen, ...reverting }: ChangeRowProps) {
  const text = useText(strings);
  const { sample, change, kind, isFirstOfSample, why } = line;
  return (
    <div
      className={classes("change", isFirstOfSample && "change-leads")}
      data-sample={sample?.sample}
      data-kind={kind}
    >
      <div onDoubleClick={onOpen}>
        {isFirstOfSample && sample && <SampleThumbnail id={sample.sample} />}
        {isFirstOfSample && !sample && <b>{text.kinds.settings}</b>}
      </div>
      <div className="change-body">
        {isFirstOfSample && sample && <SampleHeading sample={sample} onOpen={onOpen} />}
        {change && <Change sample={sample?.sample} change={change} {...reverting} />}
        {why.map((reason) => (
          <p key={reason} className="change-why">
            <Reason>{reason}</Reason>
          </p>
        ))}
        {sample && sample.presence !== "kept" && <p>{text.presence[sample.presence]}</p>}
      </div>
    </div>
  );
}
