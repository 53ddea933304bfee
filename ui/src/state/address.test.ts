import { expect, test } from "vitest";
import { addressOf, navigationAt } from "./address";
import { useNavigation } from "./navigation";

const START = useNavigation.getState();

test("an address leads back to its sample, doubt and filter, whatever their characters", () => {
  const sample = "a/b?c=d&e #配置%";
  const place = {
    screen: "review",
    reviewQuery: { queue: "suspects", filter: { ids: [sample] }, sort: "ned", descending: true },
    reviewSample: sample,
    wantedDoubt: { sample, key: "k" },
  } satisfies Partial<typeof START>;
  expect(navigationAt(addressOf({ ...START, ...place }), START)).toEqual(place);
});

test("an address that names no screen is ignored, and a broken filter is none", () => {
  expect(["", "#token=abc", "#/nowhere"].map((it) => navigationAt(it, START))).toEqual([
    null,
    null,
    null,
  ]);
  expect(navigationAt("#/samples?filter=%7B", START)?.reviewQuery).toBe(START.reviewQuery);
});
