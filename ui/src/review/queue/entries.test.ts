import { expect, it } from "vitest";
import type { Listed, Status } from "../../api";
import { entriesOf } from "./entries";

const listed = (id: string, status: Status = "unreviewed"): Listed => ({
  id,
  status,
  reason: null,
});
const snapshot = [listed("a"), listed("b"), listed("c")];
const live = [listed("new"), listed("c", "approved"), listed("a")];

it("keeps the snapshot's samples and order, with their statuses as they are now", () => {
  const entries = entriesOf({}, snapshot, live, [listed("b", "rework")]);
  expect(entries.map(({ id, status, left, done }) => [id, status, left, done])).toEqual([
    ["a", "unreviewed", false, false],
    ["b", "rework", true, true],
    ["c", "approved", false, true],
  ]);
});

it("counts a stale sample as done once it is no longer stale", () => {
  const entries = entriesOf({ queue: "stale" }, snapshot, live, []);
  expect(entries.map(({ done }) => done)).toEqual([false, true, false]);
});

it("keeps a suspect's reason, and counts it done once decided or out of doubt", () => {
  const reason = { en: "why", zh: "why" };
  const ranked = [listed("a", "approved"), listed("b"), listed("c")].map((it) => ({
    ...it,
    reason,
  }));
  const now = [listed("a", "approved"), listed("b", "rework"), listed("c")];
  const entries = entriesOf({ queue: "suspects" }, ranked, now, [], new Set(["c"]));
  expect(entries.map((it) => [it.reason, it.done])).toEqual([
    [reason, false],
    [reason, true],
    [reason, true],
  ]);
});
