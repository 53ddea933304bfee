import { countAsUnsaved, SerialQueue } from "../../../../../api";
import type { Grid, GridCell, GridChange } from "../../../../../api";
import { newGesture, type Draft } from "../../../../../shared/editor";
import type { Reshape } from "./reshapes";
import { cellAt, singleSlot, clampToGrid, type Selection } from "./selection";

/** Core's two operations on a table. */
export interface Tables {
  read(markup: string): Promise<Grid>;
  change(markup: string, change: GridChange): Promise<string>;
  onError(error: unknown): void;
}

export interface GridState {
  /** The last grid that could be read from the markup. */
  grid: Grid | null;
  /** Why the markup cannot be read now. */
  error?: unknown;
  selection: Selection;
  /** The text of the cell that is being edited. */
  typed: string | null;
}

/** One stay in a cell, from opening it to leaving it. It is undone as one step. */
interface CellEdit {
  gesture: string;
  text: string;
  cell?: GridCell;
  /** The last text that was sent to core, and the last that core has put into the markup. */
  sent?: string;
  written?: { content: string; markup: string };
}

/**
 * The state of the table editor: a draft's markup as a grid, with a selection. Core makes each
 * change to the markup, and keys can come faster than it answers, so an action that depends on the
 * grid's shape is queued. Typing shows at once.
 */
export class GridModel {
  state: GridState = { grid: null, selection: singleSlot([0, 0]), typed: null };
  private cellEdit: CellEdit | null = null;
  private readonly queue = new SerialQueue();
  private writing = 0;
  /** The markup that the grid was read from. */
  private shown: string | null = null;
  private readonly listeners = new Set<() => void>();

  constructor(
    private readonly draft: Draft,
    private readonly tables: Tables,
  ) {}

  /** Follows the draft for as long as it is shown. */
  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    const follow = () => {
      if (this.needsReading) this.queue.runOrEnqueue(() => this.read());
    };
    const unsubscribe = this.draft.subscribe(follow);
    follow();
    return () => {
      unsubscribe();
      this.listeners.delete(listener);
      this.close();
    };
  };

  select(choose: (grid: Grid, selection: Selection) => Selection) {
    this.close();
    this.withGrid((grid) => this.publish({ selection: choose(grid, this.state.selection) }));
  }

  reshape(reshape: Reshape) {
    this.close();
    this.withGrid(async (grid) => {
      const plan = reshape(grid, this.state.selection);
      if (!plan) return;
      const applied = await this.write(async (markup) => {
        for (const change of plan.changes) markup = await this.tables.change(markup, change);
        return markup;
      });
      await this.read(applied ? plan.selection : undefined);
    });
  }

  /**
   * Starts editing the selected cell. With `keep` it starts from the cell's content, and otherwise
   * empty.
   */
  open(keep: boolean) {
    if (this.cellEdit) return;
    const cellEdit: CellEdit = { gesture: newGesture(), text: "" };
    this.cellEdit = cellEdit;
    // Another person's change could move the cell. The draft holds such changes back while it is
    // composing.
    this.draft.enter();
    this.draft.setComposing(true);
    this.publish({ typed: "" });
    this.withGrid((grid) => {
      cellEdit.cell = cellAt(grid, this.state.selection.anchor);
      if (keep) cellEdit.text = (cellEdit.cell?.content ?? "") + cellEdit.text;
      if (cellEdit === this.cellEdit) this.publish({ typed: cellEdit.text });
    });
  }

  /**
   * Sets the text of the cell that is being edited. Text that an input method is still composing is
   * shown, but not written.
   */
  type(text: string, composing = false) {
    this.open(false);
    const { cellEdit } = this;
    if (!cellEdit) return;
    // A text area has only LF.
    cellEdit.text = cellEdit.cell?.content.includes("\r\n") ? text.replace(/\r?\n/g, "\r\n") : text;
    this.publish({ typed: text });
    if (!composing) this.withGrid(() => this.writeCell(cellEdit));
  }

  close() {
    const { cellEdit } = this;
    if (!cellEdit) return;
    this.cellEdit = null;
    this.publish({ typed: null });
    this.draft.leave();
    this.withGrid((grid) => {
      const { cell, sent } = cellEdit;
      if (!cell || sent === undefined) return;
      const isEdited = ({ row, column }: GridCell) => row === cell.row && column === cell.column;
      const cells = grid.cells.map((it) =>
        isEdited(it) ? { ...it, content: sent, text: sent } : it,
      );
      this.shown = null;
      this.publish({ grid: { ...grid, cells } });
      void this.read();
    });
  }

  private get markup() {
    return this.draft.state.text ?? "";
  }

  /** A large table is slow to lay out, so it is not read again while a cell is being typed. */
  private get needsReading() {
    return this.writing === 0 && this.cellEdit?.sent === undefined && this.markup !== this.shown;
  }

  private withGrid(action: (grid: Grid) => Promise<void> | void) {
    const isDeferred = !this.queue.isIdle;
    this.queue.runOrEnqueue(() => {
      if (this.state.grid) return action(this.state.grid);
    });
    // The draft does not know of a queued action yet, but closing the window must wait for it.
    if (isDeferred) {
      countAsUnsaved(this.queue.drained().then(() => this.draft.flush())).catch(() => undefined);
    }
  }

  private writeCell(cellEdit: CellEdit) {
    if (!cellEdit.cell) return;
    const { row, column } = cellEdit.cell;
    cellEdit.sent = cellEdit.text;
    const written = this.write(async (markup) => {
      // Keys that were pressed while core was busy go as one change.
      const { sent: content = "" } = cellEdit;
      if (cellEdit.written?.markup === markup && cellEdit.written.content === content)
        return markup;
      markup = await this.tables.change(markup, { kind: "set_content", row, column, content });
      cellEdit.written = { markup, content };
      return markup;
    }, cellEdit.gesture);
    void written.then(() => this.read());
  }

  private async write(change: (markup: string) => Promise<string>, gesture?: string) {
    this.writing++;
    try {
      await this.draft.derive(change, gesture);
      return true;
    } catch (error) {
      this.tables.onError(error);
      return false;
    } finally {
      this.writing--;
    }
  }

  private async read(selection?: Selection) {
    if (selection) this.state = { ...this.state, selection };
    while (this.needsReading) {
      const { markup } = this;
      const found = await this.tables.read(markup).then(
        (grid) => ({ grid, error: undefined }),
        (error: unknown) => ({ grid: this.state.grid, error }),
      );
      if (this.writing > 0 || markup !== this.markup) continue;
      this.shown = markup;
      this.state = { ...this.state, ...found };
    }
    const {
      grid,
      selection: { anchor, head },
    } = this.state;
    this.publish(
      grid
        ? { selection: { anchor: clampToGrid(grid, anchor), head: clampToGrid(grid, head) } }
        : {},
    );
  }

  private publish(part: Partial<GridState>) {
    this.state = { ...this.state, ...part };
    for (const listener of this.listeners) listener();
  }
}
