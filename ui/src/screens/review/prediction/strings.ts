import { defineStrings } from "../../../i18n";

export const strings = defineStrings({
  en: {
    show: "Show the prediction",
    views: { compared: "Compared", written: "As written", rendered: "Rendered" },
    faults: { empty: "empty", refusal: "refusal", loop: "loop", cut_short: "cut short" },
    faultHints: {
      empty: "The prediction has no text.",
      refusal: "The model declined to read this image.",
      loop: "The prediction ends by repeating itself.",
      cut_short: "The prediction stops before the end of the label.",
    },
  },
  zh: {
    show: "预测的显示方式",
    views: { compared: "对照", written: "原文", rendered: "渲染" },
    faults: { empty: "为空", refusal: "拒绝识别", loop: "重复", cut_short: "被截断" },
    faultHints: {
      empty: "预测中没有文字。",
      refusal: "模型拒绝识别这张图片。",
      loop: "预测的结尾在不断重复。",
      cut_short: "预测在标注结束之前就停止了。",
    },
  },
});
