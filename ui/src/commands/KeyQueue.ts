import { currentText } from "../i18n";
import { toast } from "../state/toasts";
import { isChord, isTyping } from "./keys";
import { strings } from "./strings";

const CHECK_EVERY_MS = 10;
/** After this long, nobody remembers what a key was meant for. */
const LONGEST_WAIT_MS = 20_000;

const pause = () => new Promise((done) => setTimeout(done, CHECK_EVERY_MS));
const focused = () => document.activeElement ?? document.body;

/** What the webview does for a real key that nothing handled, and leaves out for one sent by a script. */
function actNatively(event: KeyboardEvent, target: Element) {
  if (isChord(event)) return;
  const { key } = event;
  if (!isTyping(target)) {
    if ((key === "Enter" || key === " ") && target instanceof HTMLButtonElement) target.click();
  } else if ([...key].length === 1) document.execCommand("insertText", false, key);
  else if (key === "Backspace") document.execCommand("delete");
  else if (key === "Enter" && target instanceof HTMLTextAreaElement)
    document.execCommand("insertText", false, "\n");
}

/** Keys that came before the screen was ready for them. They are pressed again, in order, once it is. */
export class KeyQueue {
  private keys: KeyboardEvent[] = [];
  private replayed: KeyboardEvent | null = null;
  private draining: Promise<void> | null = null;

  constructor(private readonly mustWait: (event: KeyboardEvent, target: Element) => boolean) {}

  /** Whether earlier keys are waiting, so that this one must not overtake them. */
  isAheadOf(event: KeyboardEvent): boolean {
    return this.keys.length > 0 && event !== this.replayed;
  }

  add(event: KeyboardEvent): void {
    event.preventDefault();
    event.stopImmediatePropagation();
    // A key that is held down would pile up, and go on acting after it is let go.
    if (event.repeat) return;
    this.keys.push(event);
    this.draining ??= this.drain();
  }

  /** Resolves once no key is waiting. */
  async emptied(): Promise<void> {
    await this.draining;
  }

  /** Gives up the waiting keys, and says so. */
  drop(): void {
    if (this.keys.length > 0) toast(currentText(strings).dropped(this.keys.length));
    this.keys = [];
  }

  private async drain(): Promise<void> {
    let [since, wasReady] = [performance.now(), false];
    while (this.keys.length > 0) {
      await pause();
      const [key] = this.keys;
      const isReady = key !== undefined && !this.mustWait(key, focused());
      // It must be ready twice running, since what was just read reaches the screen a task later.
      if (isReady && wasReady) {
        this.keys.shift();
        this.replay(key);
        [since, wasReady] = [performance.now(), false];
      } else wasReady = isReady;
      if (performance.now() - since > LONGEST_WAIT_MS) this.drop();
    }
    this.draining = null;
  }

  private replay({ key, code, keyCode, shiftKey, ctrlKey, altKey, metaKey }: KeyboardEvent): void {
    const pressed = { key, code, keyCode, shiftKey, ctrlKey, altKey, metaKey };
    const event = new KeyboardEvent("keydown", { ...pressed, bubbles: true, cancelable: true });
    const target = focused();
    this.replayed = event;
    if (target.dispatchEvent(event)) actNatively(event, target);
  }
}
