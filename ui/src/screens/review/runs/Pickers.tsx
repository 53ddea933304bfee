import type { KeyboardEvent } from "react";
import type { RunResult, SampleView, Tag } from "../../../api";
import { isComposing } from "../../../commands";
import { Button } from "../../../components";
import { useLocalised, useText } from "../../../i18n";
import { MARK_KEYS } from "../../../shared/keymap/keys";
import { TagList } from "../../../shared/tags/TagList";
import { useOverview } from "../../../state";
import { edit, setMark, toggleTag } from "../actions";
import { AnchoredPopover } from "./AnchoredPopover";
import { strings } from "./strings";
import type { RunView } from "./useRunView";

interface PickerProps {
  id: string;
  run: string;
  result: RunResult | undefined;
  view: RunView;
}

function MarkPicker({ id, run, result, view }: PickerProps) {
  const text = useText(strings);
  const localised = useLocalised();
  const dimension = useOverview().scheme.dimensions[view.dimension];
  if (!dimension) return null;
  const choose = (mark: number | null) => {
    setMark(id, run, dimension.id, mark);
    view.setFocus({ picker: null });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event) || ![...MARK_KEYS, "Backspace"].includes(event.key)) return;
    event.preventDefault();
    choose(event.key === "Backspace" ? null : MARK_KEYS.indexOf(event.key));
  };
  const now = result?.dimension_scores?.[dimension.id];
  return (
    <AnchoredPopover
      to=".run-row[aria-current] .run-mark[aria-current]"
      label={localised(dimension.name)}
      onClose={() => view.setFocus({ picker: null })}
      onKeyDown={onKeyDown}
    >
      <p className="run-picker-line">
        <b>{localised(dimension.name)}</b>
        <span className="muted">{localised(dimension.asks)}</span>
      </p>
      <div className="run-picker-line">
        {MARK_KEYS.map((key, mark) => (
          <Button
            key={key}
            className="mark-choice"
            aria-pressed={mark === now}
            autoFocus={mark === now}
            onClick={() => choose(mark)}
          >
            {mark}
          </Button>
        ))}
        {result?.override.dimension_scores[dimension.id] !== undefined && (
          <Button variant="ghost" onClick={() => choose(null)}>
            {text.judgesMark}
          </Button>
        )}
      </div>
    </AnchoredPopover>
  );
}

function TagPicker({ id, run, result, view }: PickerProps) {
  const text = useText(strings);
  const known = useOverview().scheme.tags;
  const chosen = result?.error_tags ?? [];
  // A judge can give tags that the scheme lacks. They are listed too, so that they can be removed
  // and put back.
  const invented = [...new Set([...(result?.verdict?.error_tags ?? []), ...chosen])]
    .filter((tag) => !known.some((it) => it.id === tag))
    .map((tag): Tag => ({ id: tag, name: { en: tag, zh: tag }, severe: false }));
  return (
    <AnchoredPopover
      to=".run-row[aria-current] .run-tags"
      label={text.tags}
      onClose={() => view.setFocus({ picker: null })}
    >
      <TagList
        tags={[...known, ...invented]}
        chosen={chosen}
        onToggle={(tag) => toggleTag(id, run, tag)}
      />
      <div className="run-picker-line">
        <small className="muted spacer">{text.tagHint}</small>
        <Button
          small
          variant="ghost"
          disabled={!result?.override.error_tags}
          onClick={() => edit(id, { run, error_tags: null })}
        >
          {text.judgesTags}
        </Button>
      </div>
    </AnchoredPopover>
  );
}

/** The picker that is open on the focused run, if any. */
export function Pickers({
  id,
  sample,
  view,
}: {
  id: string;
  sample: SampleView | undefined;
  view: RunView;
}) {
  const { run, picker } = view;
  if (run === undefined || picker === null) return null;
  const Picker = picker === "tags" ? TagPicker : MarkPicker;
  return (
    <Picker
      key={`${view.dimension} ${run}`}
      id={id}
      run={run}
      result={sample?.runs[run]}
      view={view}
    />
  );
}
