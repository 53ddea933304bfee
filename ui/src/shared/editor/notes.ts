// A CodeMirror extension for notes on ranges of the label. Each range is marked, and can have a row
// of its own beside its line. Notes follow the text as it is edited, and never change it.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, WidgetType } from "@codemirror/view";

/** `from` and `to` are equal where something is missing. `host` is what its row shows, if it has one. */
export type PlacedNote = {
  from: number;
  to: number;
  current: boolean;
  /** Whether the note is about missing lines that belong before the line at `from`. */
  above: boolean;
  host?: HTMLElement;
};

export const setNotes = StateEffect.define<readonly PlacedNote[]>();

/**
 * The row goes above a range or a paragraph that is longer than this, since below it would be out
 * of sight.
 */
const MAX_LINES = 4;
const MAX_CHARACTERS = 200;

class NoteRowWidget extends WidgetType {
  constructor(
    private readonly host: HTMLElement,
    private readonly above: boolean,
  ) {
    super();
  }

  override eq(other: NoteRowWidget) {
    return other.host === this.host && other.above === this.above;
  }

  override get estimatedHeight() {
    return 34;
  }

  override toDOM() {
    const row = document.createElement("div");
    row.className = this.above ? "note-row note-row-above" : "note-row";
    row.append(this.host);
    return row;
  }
}

class GapWidget extends WidgetType {
  constructor(private readonly current: boolean) {
    super();
  }

  override eq(other: GapWidget) {
    return other.current === this.current;
  }

  override toDOM() {
    const gap = document.createElement("span");
    gap.className = this.current ? "note-gap note-current" : "note-gap";
    return gap;
  }
}

/**
 * Where the note's row goes, and the position that it points at. A row hangs on the start of a line
 * wherever there is one: CodeMirror misreads the line break next to a block widget inside or at the
 * end of a line, and typing there would change the label's lines.
 */
export function rowPlace(doc: Text, { from, to, above }: PlacedNote) {
  const first = doc.lineAt(from);
  const last = doc.lineAt(Math.max(from, to - 1));
  const isLong = last.number - first.number >= MAX_LINES || to - from > MAX_CHARACTERS;
  const nearerTheTop = last.to - to > Math.max(MAX_CHARACTERS, from - first.from);
  if (above || isLong || nearerTheTop)
    return { at: first.from, side: -1, above: true, target: from };
  const place = last.number < doc.lines ? { at: last.to + 1, side: -2 } : { at: last.to, side: 1 };
  return { ...place, above: false, target: Math.max(from, last.from) };
}

function decorate(doc: Text, note: PlacedNote) {
  const { from, to, current, host } = note;
  const text = doc.sliceString(from, to);
  const className = text.trim().includes("\n") ? "note-lines" : "note-mark";
  const mark = /[^\r\n]/.test(text)
    ? Decoration.mark({ class: current ? `${className} note-current` : className }).range(from, to)
    : Decoration.widget({ widget: new GapWidget(current), side: -1 }).range(from);
  if (!host) return [mark];
  const { at, side, above } = rowPlace(doc, note);
  const widget = new NoteRowWidget(host, above);
  return [mark, Decoration.widget({ widget, block: true, side }).range(at)];
}

export const placedNotes = StateField.define<readonly PlacedNote[]>({
  create: () => [],
  update(notes, { effects, changes }) {
    const replacement = effects.find((effect) => effect.is(setNotes));
    if (replacement) return replacement.value;
    if (changes.empty) return notes;
    return notes.map((note) => {
      const from = changes.mapPos(note.from, 1);
      return { ...note, from, to: Math.max(from, changes.mapPos(note.to, -1)) };
    });
  },
});

const drawNotes = EditorView.decorations.compute([placedNotes], (state) =>
  Decoration.set(
    state.field(placedNotes).flatMap((note) => decorate(state.doc, note)),
    true,
  ),
);

/** Where a note's range is, from its row. It must be measured, because of wrapping and wide characters. */
function measure(view: EditorView, note: PlacedNote) {
  const { host } = note;
  const row = host?.isConnected && host.parentElement?.getBoundingClientRect();
  const { target, above } = rowPlace(view.state.doc, note);
  const word = view.coordsAtPos(target, 1);
  if (!host || !row || !word) return [];
  const isShort = note.to - target <= MAX_CHARACTERS;
  const { bottom } = (isShort && view.coordsAtPos(Math.max(target, note.to), -1)) || word;
  const distance = above ? word.top - row.bottom : row.top - bottom;
  const isApart = distance > view.defaultLineHeight * 0.75;
  return { host, left: word.left - row.left, top: isApart ? bottom - row.top : null };
}

/**
 * Puts each note under its range. Where the line wraps between the range and its row, the row takes
 * no room, and the note floats over the text.
 */
const alignRows = ViewPlugin.define((view) => {
  const read = () => view.state.field(placedNotes).flatMap((note) => measure(view, note));
  const write = (rows: ReturnType<typeof read>) => {
    for (const { host, left, top } of rows) {
      host.style.setProperty("--at", `${Math.max(0, left)}px`);
      host.style.top = top === null ? "" : `${top}px`;
      const wasFloating = host.classList.contains("note-floating");
      host.classList.toggle("note-floating", top !== null);
      // The row's height has changed, and with it the lines below.
      if (wasFloating !== (top !== null)) view.requestMeasure(request);
    }
  };
  const request = { key: placedNotes, read, write };
  return { update: () => view.requestMeasure(request) };
});

export const showNotes = [placedNotes, drawNotes, alignRows];
