import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { Draft, RETRY_DELAY_MS, SAVE_DELAY_MS, type StoredField } from "./Draft";

function setUp(text: string | null) {
  const stored = { text, inConflict: false };
  const save = vi.fn<StoredField["save"]>((text) => Promise.resolve((stored.text = text)));
  const read = vi.fn<StoredField["read"]>(() => Promise.resolve({ ...stored }));
  const sent = () => save.mock.calls.map(([text, seen]) => [text, seen]);
  return { draft: new Draft(text, { save, read }), stored, save, read, sent };
}

function later<T>() {
  let resolve: (value: T) => void = () => undefined;
  const promise = new Promise<T>((done) => (resolve = done));
  return { promise, resolve };
}

const pass = (milliseconds = 0) => vi.advanceTimersByTimeAsync(milliseconds);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe("saving", () => {
  it.each([null, "", "a\r\n"])("saves nothing when %j is only visited", async (label) => {
    const { draft, save } = setUp(label);
    draft.enter();
    draft.type(label ?? "");
    draft.leave();
    await draft.flush();
    expect(save).not.toHaveBeenCalled();
    expect(draft.state).toEqual({ text: label, status: "saved" });
  });

  it("leaves a sample unlabelled when typing is taken back in time, but can make its label empty", async () => {
    const { draft, sent } = setUp(null);
    draft.type("a");
    draft.type("");
    await draft.flush();
    expect(draft.state).toEqual({ text: null, status: "saved" });
    await draft.replace(() => "");
    expect(sent()).toEqual([["", null]]);
  });

  it("saves during continuous typing", async () => {
    const { draft, sent } = setUp("");
    for (const text of ["a", "ab", "abc", "abcd"]) {
      draft.type(text);
      await pass(SAVE_DELAY_MS / 2);
    }
    expect(sent()).toEqual([
      ["ab", ""],
      ["abcd", "ab"],
    ]);
  });

  it("sends one save at a time, each having seen the one before", async () => {
    const { draft, save, sent } = setUp("a");
    const slow = later<null>();
    save.mockReturnValueOnce(slow.promise);
    draft.type("ab");
    await pass(SAVE_DELAY_MS);
    draft.type("a");
    await pass(SAVE_DELAY_MS);
    expect(save).toHaveBeenCalledOnce();
    slow.resolve(null);
    await draft.flush();
    expect(sent()).toEqual([
      ["ab", "a"],
      ["a", "ab"],
    ]);
  });

  it("gives each visit, and each replacement, one gesture", async () => {
    const { draft, save } = setUp("");
    draft.enter();
    draft.type("a");
    await pass(SAVE_DELAY_MS);
    draft.type("ab");
    draft.leave();
    await pass();
    draft.enter();
    draft.type("abc");
    await draft.replace((text) => `${text}d`);
    const gestures = save.mock.calls.map(([, , gesture]) => gesture);
    expect(gestures.map((gesture) => gestures.indexOf(gesture))).toEqual([0, 0, 2, 3]);
  });

  it("never sends half a surrogate pair", async () => {
    const { draft, sent } = setUp("");
    draft.type("a\ud83d");
    await draft.flush();
    draft.type("a😀");
    await draft.flush();
    expect(sent()).toEqual([
      ["a", ""],
      ["a😀", "a"],
    ]);
  });

  it("keeps the text when a save fails, and tries again", async () => {
    const { draft, save, stored } = setUp("a");
    const error = new Error("disk full");
    save.mockRejectedValueOnce(error);
    draft.type("ab");
    await expect(draft.flush()).rejects.toBe(error);
    void draft.notice("other");
    await pass();
    expect(draft.state).toEqual({ text: "ab", status: "failed", error });
    await pass(RETRY_DELAY_MS);
    expect([stored.text, draft.state.status]).toEqual(["ab", "saved"]);
  });
});

describe("changes from elsewhere", () => {
  it("shows one when nothing is unsaved, and saves on top of it", async () => {
    const { draft, stored, sent } = setUp("a");
    draft.enter();
    void draft.notice((stored.text = "outside"));
    await pass();
    expect(draft.state.text).toBe("outside");
    draft.type("outside!");
    await draft.flush();
    expect(sent()).toEqual([["outside!", "outside"]]);
  });

  it("ignores a query that answers with the text from before a save", async () => {
    const { draft } = setUp("a");
    draft.type("ab");
    await draft.flush();
    void draft.notice("a");
    await pass();
    expect(draft.state.text).toBe("ab");
  });

  it("ignores a read that typing overtook", async () => {
    const { draft, read } = setUp("a");
    const slow = later<{ text: string; inConflict: boolean }>();
    read.mockReturnValueOnce(slow.promise);
    void draft.notice("outside");
    draft.type("ab");
    await draft.flush();
    slow.resolve({ text: "outside", inConflict: false });
    await pass();
    expect(draft.state.text).toBe("ab");
  });

  it("waits for an input method to finish", async () => {
    const { draft, stored } = setUp("a");
    draft.setComposing(true);
    void draft.notice((stored.text = "outside"));
    await pass();
    expect(draft.state.text).toBe("a");
    draft.setComposing(false);
    await pass();
    expect(draft.state.text).toBe("outside");
  });

  it("keeps the person's side of a conflict until they leave", async () => {
    const { draft, stored } = setUp("a");
    draft.enter();
    draft.type("mine");
    await draft.flush();
    Object.assign(stored, { text: "theirs", inConflict: true });
    void draft.notice("theirs");
    await pass();
    expect(draft.state.text).toBe("mine");
    draft.leave();
    await pass();
    expect(draft.state.text).toBe("theirs");
  });
});
