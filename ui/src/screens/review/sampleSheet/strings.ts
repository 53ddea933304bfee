import { defineStrings, formatCount } from "../../../i18n";

export const strings = defineStrings({
  en: {
    title: "Sheet of samples",
    commands: {
      approve: "Approve this screen",
      edit: "Edit the label (Enter moves on)",
      take: "Take that reading as the label",
      rework: "Send back for rework",
      reject: "Exclude",
      open: "Open the sample",
      down: "Down one sample",
      up: "Up one sample",
      nextScreen: "Next screen",
      previousScreen: "Previous screen",
    },
    range: (first: number, last: number, total: number) =>
      `${formatCount(first)}–${formatCount(last)} of ${formatCount(total)}`,
    hint: "E edits a label, R sends it back, and a digit takes a run’s reading.",
    asLabelled: "as labelled",
    more: (count: number) => `and ${formatCount(count)} more`,
    noLabel: (label: string | null): string => (label === null ? "No label" : "Empty label"),
    tooLarge: "It is too long or has no image, so it is not approved here. Enter opens it.",
    taken: "took a run’s reading",
  },
  zh: {
    title: "整屏审核",
    commands: {
      approve: "通过本屏",
      edit: "编辑标注（Enter 到下一个）",
      take: "采用该识别结果作为标注",
      rework: "退回返工",
      reject: "剔除",
      open: "打开样本",
      down: "下移一个样本",
      up: "上移一个样本",
      nextScreen: "下一屏",
      previousScreen: "上一屏",
    },
    range: (first, last, total) =>
      `${formatCount(first)}–${formatCount(last)} / ${formatCount(total)}`,
    hint: "按 E 编辑标注，按 R 退回，按数字键采用识别结果。",
    asLabelled: "与标注一致",
    more: (count) => `另有 ${formatCount(count)} 种`,
    noLabel: (label) => (label === null ? "无标注" : "标注为空"),
    tooLarge: "此样本太长或没有图片，不会在这里通过。按 Enter 打开。",
    taken: "采用了模型的识别结果",
  },
});
