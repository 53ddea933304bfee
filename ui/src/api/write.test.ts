import { beforeEach, expect, expectTypeOf, test, vi } from "vitest";
import type { call } from "./call";
import type { useOperation } from "./queries";
import { flushPendingSaves, isSaving } from "./saves";
import { enqueueWrites, write } from "./write";

/** What was sent to core, and each refresh, in order. */
const events = vi.hoisted((): string[] => []);

vi.mock("../platform", () => ({
  sendToCore: ({ operation }: { operation: string }) => {
    events.push(operation);
    return new Promise((done) => setTimeout(done, 0, null));
  },
}));
vi.mock("./pulse", () => ({ refresh: () => Promise.resolve(events.push("refresh")) }));

beforeEach(() => void events.splice(0));

const EDIT = { edits: [], gesture: null };

test("a write is unsaved work until it is stored, and then refreshes the screen", async () => {
  const written = write("edit", EDIT);
  expect(isSaving()).toBe(true);
  await written;
  expect(isSaving()).toBe(false);
  expect(events).toEqual(["edit", "refresh"]);
});

test("closing does not wait for a job", async () => {
  const written = write("remove_run", { run: "a" });
  expect(isSaving()).toBe(false);
  await written;
  expect(events).toEqual(["remove_run", "refresh"]);
});

test("a write that the screen does not show is neither unsaved work nor refreshed", async () => {
  const written = write("set_preferences", {}, { refresh: "none" });
  expect(isSaving()).toBe(false);
  await written;
  expect(events).toEqual(["set_preferences"]);
});

test("onStored runs before the refresh", async () => {
  await write("edit", EDIT, { onStored: () => Promise.resolve(void events.push("stored")) });
  expect(events).toEqual(["edit", "stored", "refresh"]);
});

test("queued writes go in order, and share one refresh", async () => {
  enqueueWrites(async () => void (await write("edit", EDIT, { refresh: "background" })));
  enqueueWrites(async () => void (await write("redo", null, { refresh: "background" })));
  expect(isSaving()).toBe(true);
  await flushPendingSaves();
  await expect.poll(() => events).toEqual(["edit", "redo", "refresh"]);
});

test("the types allow a write only through write", () => {
  expectTypeOf<"edit">().not.toExtend<Parameters<typeof call>[0]>();
  expectTypeOf<"merge">().not.toExtend<Parameters<typeof call>[0]>();
  expectTypeOf<"edit">().not.toExtend<Parameters<typeof useOperation>[0]>();
  expectTypeOf<"sample">().toExtend<Parameters<typeof call>[0]>();
  expectTypeOf<"sample">().not.toExtend<Parameters<typeof write>[0]>();
});
