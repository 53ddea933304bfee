import { useQueries } from "@tanstack/react-query";
import { CheckCheck } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { call, enqueueWrites, operationOptions, write, type SampleView } from "../../../api";
import { useCommands } from "../../../commands";
import { Button, Kbd } from "../../../components";
import { currentText, useText } from "../../../i18n";
import { draftOf, enqueueEdit, saveDraftsOf } from "../../../shared/editor";
import { leaveEditor } from "../../../shared/editor/leaveEditor";
import {
  goTo,
  goToFreeScreen,
  isMoving,
  noteDecision,
  step,
} from "../../../shared/queue/openQueue";
import { isWithOthers } from "../../../shared/queue/presence";
import { followHistory, isSteppingHistory } from "../../../shared/undo/undo";
import { setReviewSample, showScreen, toast, toastError, useOverview } from "../../../state";
import { edit } from "../actions";
import { isDocument } from "../page/state";
import { strings as queueStrings } from "../queue/strings";
import type { ReviewQueue } from "../queue/useQueue";
import { distinctReadings } from "./readings";
import { READINGS_SHOWN, SampleLine } from "./SampleLine";
import { strings } from "./strings";

/** In pixels, as in the style sheet. */
const LINE_HEIGHT = 92;
const MOST_LINES = 15;

/** How many samples fit in an element without scrolling, so that all that is approved has been in view. */
function useLinesThatFit() {
  const element = useRef<HTMLDivElement>(null);
  const [lines, setLines] = useState(1);
  useLayoutEffect(() => {
    const list = element.current;
    if (!list) return;
    const measure = () =>
      setLines(Math.min(MOST_LINES, Math.max(1, Math.floor(list.clientHeight / LINE_HEIGHT))));
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(list);
    return () => observer.disconnect();
  }, []);
  return [element, lines] as const;
}

/** Approves samples as one gesture. Their statuses are read in its turn, since an earlier key may have set one. */
function approve(ids: string[]) {
  const send = async () => {
    await Promise.all(ids.map(saveDraftsOf));
    const unreviewed = (await call("rows", { ids, run: null })).filter(
      ({ status }) => status === "unreviewed",
    );
    const edits = unreviewed.map(({ id }) => ({ sample: id, status: "approved" as const }));
    await write("edit", { edits, gesture: null }, { refresh: "background" });
    for (const { id } of unreviewed) noteDecision(id);
  };
  if (ids.length > 0) enqueueWrites(() => send().catch(toastError));
}

function take({ id, label }: SampleView, text: string) {
  const draft = draftOf({ sample: id, name: "label" }, label);
  enqueueEdit(id, () => {
    const before = draft.state.text ?? "";
    const lineEnd = /[\r\n]*$/.exec(before)?.[0] ?? "";
    return draft.rewrite(before, text + lineEnd, currentText(strings).taken);
  });
}

const onScreen = <Found extends Element>(css: string) => [
  ...document.querySelectorAll<Found>(`.sample-lines ${css}`),
];

/** Goes back to the samples that an undo changed, or they would be passed over. */
function showChanged([first]: string[]) {
  if (first !== undefined) setReviewSample(first);
}

/** The queue a screenful at a time, for sets of small crops. */
export function SampleSheet({
  queue: { index: located, locating, entryAt, total },
}: {
  queue: ReviewQueue;
}) {
  const text = useText(strings);
  const runs = useOverview().runs.flatMap(({ name, hidden }) => (hidden ? [] : name));
  const [list, lines] = useLinesThatFit();
  const [editing, setEditing] = useState<string | null>(null);
  useEffect(() => followHistory(showChanged), []);
  const index = Math.max(0, located);
  const start = index - (index % lines);
  const end = Math.min(total, start + lines);
  // The next screen is read too, so that approving this one shows it at once.
  const ids = Array.from({ length: 2 * lines }, (_, at) => entryAt(start + at)?.id ?? []).flat();
  const results = useQueries({ queries: ids.map((id) => operationOptions("sample", { id })) });
  const shown = results.slice(0, end - start);
  const current = shown[index - start]?.data;
  const editable = current && !isDocument(current) ? current : undefined;

  function approveScreen() {
    leaveEditor();
    approve(
      onScreen<HTMLElement>("[data-approvable]").flatMap((line) => line.dataset.sample ?? []),
    );
    const onEnd = () => toast(currentText(queueStrings).end);
    if (isWithOthers())
      goToFreeScreen(start, lines).then((hasMoved) => hasMoved || onEnd(), toastError);
    else if (!goTo(end)) onEnd();
  }
  function takeReading(key = "1") {
    const reading = editable && distinctReadings(editable, runs)[Number(key) - 1];
    if (editable && reading && !reading.isLabel) take(editable, reading.text);
  }
  function decide(status: "rework" | "rejected") {
    if (!current) return;
    edit(current.id, { status });
    step(1);
  }

  const isReady = () =>
    !isMoving() &&
    !isSteppingHistory() &&
    !locating &&
    shown.length === end - start &&
    shown.every(({ isPending }) => !isPending) &&
    onScreen<HTMLImageElement>("img").every(({ complete }) => complete);
  const digits = Array.from({ length: READINGS_SHOWN }, (_, at) => String(at + 1));
  const commands = {
    approve: { keys: ["Mod+Enter"], whileTyping: true, run: approveScreen },
    edit: { keys: ["e"], run: () => setEditing(editable?.id ?? null) },
    take: { keys: digits, keysLabel: `1–${READINGS_SHOWN}`, run: takeReading },
    rework: { keys: ["r"], run: () => decide("rework") },
    reject: { keys: ["Shift+r"], run: () => decide("rejected") },
    open: { keys: ["Enter"], run: () => showScreen("review") },
    down: { keys: ["ArrowDown"], run: () => step(1) },
    up: { keys: ["ArrowUp"], run: () => step(-1) },
    nextScreen: { keys: ["PageDown"], run: () => goTo(end) },
    previousScreen: { keys: ["PageUp"], run: () => goTo(start - lines) },
  };
  useCommands(
    (Object.keys(commands) as (keyof typeof commands)[]).map((name) => ({
      id: `sampleSheet.${name}`,
      group: text.title,
      title: text.commands[name],
      isReady,
      ...commands[name],
    })),
  );

  return (
    <section className="pane sample-sheet" aria-label={text.title}>
      <header className="sheet-bar">
        <b>{text.range(start + 1, end, total)}</b>
        <span className="muted truncate spacer">{text.hint}</span>
        <Button
          variant="primary"
          icon={CheckCheck}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => isReady() && approveScreen()}
        >
          {text.commands.approve}
          <Kbd keys="Mod+Enter" />
        </Button>
      </header>
      <div ref={list} className="sample-lines" role="list">
        {shown.map(
          ({ data: sample }, at) =>
            sample && (
              <SampleLine
                key={sample.id}
                sample={sample}
                readings={distinctReadings(sample, runs)}
                isCurrent={start + at === index}
                isEditing={editing === sample.id}
                onChoose={() => goTo(start + at)}
                onEdit={(isEditing) =>
                  setEditing(isEditing && !isDocument(sample) ? sample.id : null)
                }
                onTake={(reading) => take(sample, reading)}
              />
            ),
        )}
      </div>
    </section>
  );
}
