import { renderHook } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { useAfterRefetch } from "./useAfterRefetch";

test.each([
  ["the same answer counts once", "shown", true, 1],
  ["another answer is dropped", "changed", true, 0],
  ["a form that has changed is dropped", "shown", false, 0],
])("a press during a reread that ends with %s", (_, data, enabled, calls) => {
  const action = vi.fn();
  const { result, rerender } = renderHook(
    ({ enabled, ...answer }) => useAfterRefetch(answer, enabled, action),
    { initialProps: { data: "shown", isFetching: true, enabled: true } },
  );
  result.current();
  result.current();
  expect(action).not.toHaveBeenCalled();

  rerender({ data, isFetching: false, enabled });
  rerender({ data: "shown", isFetching: false, enabled: true });
  expect(action).toHaveBeenCalledTimes(calls);

  result.current();
  expect(action).toHaveBeenCalledTimes(calls + 1);
});
