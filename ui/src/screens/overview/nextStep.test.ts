import { expect, test } from "vitest";
import type { Counts } from "../../api";
import { nextStep } from "./nextStep";
import type { Matter } from "./useAttention";

const NEW: Counts = {
  total: 10,
  unreviewed: 10,
  approved: 0,
  rework: 0,
  rejected: 0,
  unlabelled: 0,
  conflicts: 0,
};

function step(waiting: Partial<Record<Matter, number | undefined>>, counts: Partial<Counts> = {}) {
  const attention = Object.entries(waiting).map(([matter, count]) => ({
    matter: matter as Matter,
    count,
  }));
  return nextStep(attention, { ...NEW, ...counts });
}

test("the step is the first thing that waits, and then reviewing and releasing", () => {
  expect(step({ conflicts: 0, likelyErrors: 3, unread: 10 })).toBe("likelyErrors");
  expect(step({ unlabelled: 9 })).toBe("draft");
  expect(step({ unlabelled: 1 })).toBe("unlabelled");
  expect(step({ refusal: 4 })).toBe("review");
  expect(step({ unread: 10 }, { unreviewed: 0, approved: 10 })).toBe("release");
  expect(step({}, { total: 0, unreviewed: 0 })).toBe("import");
});

test("no step is given while a more pressing one may yet turn up", () => {
  expect(step({ likelyErrors: undefined, unread: 10 })).toBeUndefined();
});
