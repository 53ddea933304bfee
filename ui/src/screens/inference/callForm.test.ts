import { expect, test } from "vitest";
import { BLANK, formOf, hasInvalidField, requestOf } from "./callForm";

const PACE = { workers: 4, attempts: 6, timeout_seconds: 300 };

test("a request fills the form that makes it again", () => {
  const form = {
    ...BLANK,
    run: "a",
    url: "http://localhost:1",
    model: "m",
    key: "environment" as const,
    variable: "KEY",
    extra: '{"seed":1}',
    numbers: { temperature: "０。５", top_k: "-1", max_pixels: "1000" },
    attributes: "主题：深色，浅色\n\nsize: s, m",
  };
  for (const kind of ["predict", "judge", "describe", "self_check", "measure"] as const) {
    const request = requestOf(kind, form, PACE);
    expect(request.engine).toMatchObject({ parameters: { temperature: 0.5, extra: { seed: 1 } } });
    expect(requestOf(kind, formOf(request), PACE)).toEqual(request);
  }
  expect(requestOf("describe", form, PACE).task).toMatchObject({
    attributes: { 主题: ["深色", "浅色"], size: ["s", "m"] },
  });
});

test("a value that cannot be read is a mistake, never the default", () => {
  const wrong = [
    { extra: "[1]" },
    { extra: "null" },
    { extra: "{" },
    { numbers: { workers: "0" } },
  ];
  expect(wrong.map((part) => hasInvalidField({ ...BLANK, ...part }))).toEqual([
    true,
    true,
    true,
    true,
  ]);
  expect(hasInvalidField({ ...BLANK, numbers: { top_p: " " } })).toBe(false);
});

test("jobs for several runs share the workers", () => {
  expect([2, 9].map((runs) => requestOf("judge", BLANK, PACE, runs).pace?.workers)).toEqual([2, 1]);
});
