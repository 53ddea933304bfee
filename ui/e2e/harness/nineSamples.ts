import type { FixtureSample } from "./fixture";

const PERFECT = [10, 10, 10, 10, 10, 10];

const LABELS = [
  "return se1f.root",
  "$ cargo build",
  "错误：找不到配置文件",
  "[配置]\nport = 80",
  "+ added line",
  "print('hi')",
  "GET /users",
  "x = 42",
  "配对 and 位置",
];

/**
 * `s1` to `s9`, one in each v5 category, the first two simple. The label of `s1` is wrong, and
 * has cost `alpha`, which read it right, the lead: 87.81 against `beta`'s 95.32.
 */
export const NINE_SAMPLES: FixtureSample[] = LABELS.map((label, index) => ({
  id: `s${index + 1}`,
  label,
  category: `P0${index + 1}`,
  difficulty: index < 2 ? "simple" : "medium",
  runs: {
    alpha:
      index === 0
        ? { prediction: "return self.root", marks: PERFECT.with(1, 5), tags: ["wrong_code_symbol"] }
        : { prediction: label, marks: PERFECT },
    beta: { prediction: label, marks: PERFECT.with(0, 8) },
  },
}));
