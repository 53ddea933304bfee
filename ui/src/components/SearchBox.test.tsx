import { act, fireEvent, render } from "@testing-library/react";
import { expect, onTestFinished, test, vi } from "vitest";
import { SearchBox } from "./SearchBox";

test("searches for the chosen characters, never for the pinyin", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const searched: string[] = [];
  const page = render(
    <SearchBox label="Search" value="" onChange={(text) => searched.push(text)} />,
  );
  const field = page.getByRole("searchbox");

  fireEvent.compositionStart(field);
  fireEvent.change(field, { target: { value: "peizhi" } });
  act(() => void vi.runAllTimers());
  fireEvent.keyDown(field, { key: "Enter", keyCode: 229 });
  expect(searched).toEqual([]);

  fireEvent.change(field, { target: { value: "配置" } });
  fireEvent.compositionEnd(field);
  act(() => void vi.runAllTimers());
  expect(searched).toEqual(["配置"]);
});
