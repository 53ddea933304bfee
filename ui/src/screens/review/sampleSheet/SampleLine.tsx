import { Prec } from "@codemirror/state";
import { keymap, type EditorView } from "@codemirror/view";
import { Check } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import { imageUrl, type SampleView } from "../../../api";
import { Kbd, StatusMark } from "../../../components";
import { common, useText } from "../../../i18n";
import { hunksOf } from "../../../shared/diff/hunks";
import { useDiff } from "../../../shared/diff/useDiff";
import { LabelEditor, useDraft, VisibleText } from "../../../shared/editor";
import { leaveEditor } from "../../../shared/editor/leaveEditor";
import { step } from "../../../shared/queue/openQueue";
import { strings as doubtStrings } from "../doubts/strings";
import { isDocument } from "../page/state";
import type { DistinctReading } from "./readings";
import { strings } from "./strings";

/** How many readings fit beside a sample. Their keys are the digits from 1. */
export const READINGS_SHOWN = 3;

/** Enter ends a one-line label and moves on. Shift+Enter still breaks the line. */
const enterMovesOn = Prec.highest(
  keymap.of([
    {
      key: "Enter",
      run({ state }: EditorView) {
        if (state.doc.toString().trimEnd().includes("\n")) return false;
        leaveEditor();
        step(1);
        return true;
      },
    },
  ]),
);

/** A reading, with the characters marked in which it differs from the label. */
function ReadingText({ label, text }: { label: string; text: string }) {
  const { pieces } = useDiff(label.trim(), text);
  if (!pieces || !label) return <VisibleText text={text} />;
  const changed = new Set(hunksOf(pieces).map(({ piece }) => piece));
  return pieces.map(({ right }, index) =>
    changed.has(index) ? (
      <mark key={index}>
        <VisibleText text={right} whiteSpace />
      </mark>
    ) : (
      <VisibleText key={index} text={right} />
    ),
  );
}

interface ReadingsProps {
  label: string;
  readings: DistinctReading[];
  isCurrent: boolean;
  onTake: (text: string) => void;
}

function Readings({ label, readings, isCurrent, onTake }: ReadingsProps) {
  const text = useText(strings);
  const { readBy } = useText(doubtStrings);
  return (
    <div className="sample-line-readings">
      {readings.slice(0, READINGS_SHOWN).map((reading, index) => (
        <button
          key={reading.text}
          type="button"
          title={readBy(reading.runs)}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onTake(reading.text)}
        >
          <span className="sample-line-key">{isCurrent && <Kbd keys={String(index + 1)} />}</span>
          <span className="muted">{reading.runs.length}×</span>
          {reading.isLabel ? (
            <span className="muted">
              <Check size={13} aria-hidden /> {text.asLabelled}
            </span>
          ) : (
            <span className="sample-reading-text truncate" dir="auto">
              <ReadingText label={label} text={reading.text} />
            </span>
          )}
        </button>
      ))}
      {readings.length > READINGS_SHOWN && (
        <span className="muted">{text.more(readings.length - READINGS_SHOWN)}</span>
      )}
    </div>
  );
}

interface SampleLineProps extends Pick<ReadingsProps, "readings" | "isCurrent" | "onTake"> {
  sample: SampleView;
  isEditing: boolean;
  onChoose: () => void;
  onEdit: (isEditing: boolean) => void;
}

/** Whether all of a label is in view. Only then can it be approved here. */
function useIsInView(label: string | null, isEditing: boolean) {
  const element = useRef<HTMLParagraphElement>(null);
  const [isInView, setInView] = useState(true);
  useLayoutEffect(() => {
    const shown = element.current;
    if (!shown) return;
    const measure = () =>
      setInView(shown.scrollWidth <= shown.clientWidth && shown.scrollHeight <= shown.clientHeight);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(shown);
    return () => observer.disconnect();
  }, [label, isEditing]);
  return [element, isInView] as const;
}

/** One sample of the sheet: its crop above its label, and the runs' readings beside them. */
export function SampleLine({ sample, isEditing, onChoose, onEdit, ...readings }: SampleLineProps) {
  const text = useText(strings);
  const { noImage } = useText(common);
  const { id, image, status } = sample;
  const [draft, { text: label }] = useDraft({ sample: id, name: "label" }, sample.label, sample);
  const [element, isInView] = useIsInView(label, isEditing);
  const isCheckable = isInView && !isDocument(sample) && image.state === "ok";
  return (
    <div
      className="sample-line"
      role="listitem"
      data-sample={id}
      data-approvable={(isCheckable && label !== null) || undefined}
      aria-current={readings.isCurrent || undefined}
      onClick={onChoose}
    >
      <StatusMark status={status} iconOnly />
      <div className="sample-line-main">
        <div className="sample-line-crop">
          {image.state === "ok" ? (
            <img src={imageUrl(id, image.version)} alt={id} title={id} />
          ) : (
            noImage
          )}
        </div>
        {isEditing ? (
          <LabelEditor
            inline
            sample={id}
            draft={draft}
            extension={enterMovesOn}
            onLeave={() => onEdit(false)}
          />
        ) : (
          <p ref={element} className="sample-line-label" onClick={() => onEdit(true)}>
            {label ? (
              <VisibleText text={label.trimEnd()} />
            ) : (
              <i className="muted">{text.noLabel(label)}</i>
            )}
          </p>
        )}
      </div>
      {isCheckable || isEditing ? (
        <Readings label={label ?? ""} {...readings} />
      ) : (
        <p className="muted">{text.tooLarge}</p>
      )}
    </div>
  );
}
