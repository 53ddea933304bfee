/** Says that a text is a model's, such as a run's prediction. `reason` goes in the history. */
export type Taken = { reason?: string };

/** Where a draft's text is kept. */
export type StoredField = {
  /** `seen` is the text as last loaded or saved; `gesture` is shared by the saves of one visit. */
  save(text: string, seen: string | null, gesture: string, taken?: Taken): Promise<unknown>;
  read(): Promise<{ text: string | null; inConflict: boolean }>;
};

/** `text` is null while nothing is stored and nothing was typed. `error` is why the last save failed. */
export type DraftState = {
  text: string | null;
  status: "saved" | "saving" | "failed";
  error?: unknown;
};

export const SAVE_DELAY_MS = 400;
export const RETRY_DELAY_MS = 2000;

/** Half a surrogate pair is no character, and cannot be stored as UTF-8. */
const wholeCharacters = (text: string) => text.replace(/\p{Cs}/gu, "");

export const newGesture = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * The text of one field as the person has it, which saves itself. It outlives the editor that shows
 * it, so that a failed save loses nothing on navigation.
 */
export class Draft {
  state: DraftState;
  private seen: string | null;
  private visit: string | null = null;
  private gesture = "";
  /** Of the text that is not stored yet. */
  private taken: Taken | undefined;
  private composing = false;
  /** Counts local changes and saves, to recognise a read that they have overtaken. */
  private clock = 0;
  private mayBeOutdated = false;
  private sending = false;
  private deriving = 0;
  private saves: Promise<unknown> = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly listeners = new Set<() => void>();

  constructor(
    stored: string | null,
    private readonly field: StoredField,
  ) {
    this.seen = stored;
    this.state = { text: stored, status: "saved" };
  }

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Starts a visit: whatever is typed until `leave` is undone as one. */
  enter() {
    this.visit ??= newGesture();
  }

  leave() {
    this.visit = null;
    this.composing = false;
    this.flushQuietly();
  }

  /** While an input method composes, its letters are not the label yet and must not be disturbed. */
  setComposing(composing: boolean) {
    this.composing = composing;
    if (!composing) void this.catchUp();
  }

  type(text: string) {
    if (text === (this.state.text ?? "")) return;
    this.change(
      text === "" && this.seen === null && !this.sending ? null : text,
      this.visit ?? newGesture(),
    );
    this.saveSoon();
  }

  /** Types a text that takes time to work out. Such changes apply in order, and `flush` waits for them. */
  derive(change: (text: string) => Promise<string>, gesture = newGesture()): Promise<void> {
    this.deriving++;
    if (this.state.status === "saved") this.publish({ ...this.state, status: "saving" });
    const applied = this.saves
      .then(async () => {
        // One save belongs to one gesture. A failed one is retried along with this change.
        if (gesture !== this.gesture) await this.save().catch(() => undefined);
        let before, after;
        do {
          before = this.state.text ?? "";
          after = await change(before);
        } while (before !== (this.state.text ?? ""));
        if (after !== before) this.change(after, gesture);
      })
      .finally(() => {
        this.deriving--;
        this.saveSoon();
      });
    this.saves = applied.catch(() => undefined);
    return applied;
  }

  /** Sets the whole text as a gesture of its own, after saving what was typed. */
  async replace(change: (text: string) => string) {
    await this.flush();
    this.change(change(this.state.text ?? ""), newGesture());
    await this.flush();
  }

  /** Like `replace`, for a model's text, and only if the text is still `before`. */
  async rewrite(before: string, after: string, reason?: string): Promise<boolean> {
    await this.flush();
    if ((this.state.text ?? "") !== before) return false;
    this.change(after, newGesture(), { reason });
    await this.flush();
    return true;
  }

  /** Resolves once everything typed so far is stored, and rejects if it could not be. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const saved = this.saves.then(() => this.save());
    this.saves = saved.catch(() => undefined);
    return saved;
  }

  /** Gives up what is unsaved, so that no retry lands in another workspace. */
  discard() {
    clearTimeout(this.timer);
    this.publish({ text: this.seen, status: "saved" });
  }

  /** Tells the draft what a query returned. That may be older than the last save, so it is only a reason to look. */
  notice(stored: string | null): Promise<void> {
    this.mayBeOutdated ||= stored !== this.seen;
    return this.catchUp();
  }

  /** A failure shows in `state` and is retried, so there is nothing more to do with it here. */
  private readonly flushQuietly = () => void this.flush().catch(() => undefined);

  /** Not put off by further typing, so that a long burst is saved as it goes. */
  private saveSoon() {
    this.timer ??= setTimeout(this.flushQuietly, SAVE_DELAY_MS);
  }

  private get unsaved(): string | null {
    const text = this.state.text === null ? null : wholeCharacters(this.state.text);
    return text === this.seen ? null : text;
  }

  private change(text: string | null, gesture: string, taken?: Taken) {
    this.clock++;
    this.gesture = gesture;
    // Typing into a model's text that failed to save does not make it the person's.
    this.taken = taken ?? (this.state.status === "failed" ? this.taken : undefined);
    this.publish(
      this.state.status === "failed" ? { ...this.state, text } : { text, status: "saving" },
    );
  }

  private async save() {
    const text = this.unsaved;
    if (text !== null) {
      this.sending = true;
      try {
        await this.field.save(text, this.seen, this.gesture, this.taken);
        this.seen = text;
      } catch (error) {
        this.publish({ text: this.state.text, status: "failed", error });
        this.timer ??= setTimeout(this.flushQuietly, RETRY_DELAY_MS);
        throw error;
      } finally {
        this.sending = false;
        this.clock++;
      }
    }
    const status = this.unsaved === null && this.deriving === 0 ? "saved" : "saving";
    if (status !== this.state.status) this.publish({ text: this.state.text, status });
    void this.catchUp();
  }

  private async catchUp() {
    const isBusy = () => this.composing || this.state.status !== "saved";
    if (!this.mayBeOutdated || isBusy()) return;
    const started = this.clock;
    const stored = await this.field.read().catch(() => null);
    if (!stored || started !== this.clock || isBusy()) return;
    if (stored.inConflict && this.visit !== null && stored.text !== this.seen) return;
    this.mayBeOutdated = false;
    if (stored.text === this.seen) return;
    this.clock++;
    this.seen = stored.text;
    this.publish({ text: stored.text, status: "saved" });
  }

  private publish(state: DraftState) {
    this.state = state;
    for (const listener of this.listeners) listener();
  }
}
