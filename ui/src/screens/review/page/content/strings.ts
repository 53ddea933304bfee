import { defineStrings, formatCount, plural } from "../../../../i18n";

export const strings = defineStrings({
  en: {
    preview: "The formula, rendered",
    previewHint: "Type LaTeX below, and it is drawn here.",
    show: "What to compare",
    views: { drawn: "Rendered", written: "As written", scored: "As scored" },
    sides: { gt: "Label", pred: "Prediction" },
    nothing: "Nothing was matched",
    edits: (edits: number, length: number) =>
      `${plural(edits, "edit")} in ${plural(length, "character")}, once normalised`,
    faults: {
      content: (count: number) => plural(count, "content error"),
      structure: (count: number) => plural(count, "structure error"),
    },
    faultHints: {
      content: "The cell is in its place, but has other text",
      structure: "The other table lacks this cell, or gives it other spans",
    },
    otherReads: (text: string) => `The other table has “${text}” here`,
    approximate: "CDM is approximate",
    approximateHint: "Errata typesets formulas itself, so its CDM can differ from the reference’s",
    unmatched: (gt: number, pred: number) =>
      `${plural(gt, "symbol")} missed, ${formatCount(pred)} extra`,
  },
  zh: {
    preview: "公式渲染结果",
    previewHint: "在下方输入 LaTeX，这里会实时渲染。",
    show: "对比内容",
    views: { drawn: "渲染", written: "原文", scored: "计分文本" },
    sides: { gt: "标注", pred: "预测" },
    nothing: "没有匹配的内容",
    edits: (edits, length) =>
      `归一化后共 ${formatCount(length)} 个字符，编辑距离为 ${formatCount(edits)}`,
    faults: {
      content: (count) => `${formatCount(count)} 处内容错误`,
      structure: (count) => `${formatCount(count)} 处结构错误`,
    },
    faultHints: {
      content: "单元格位置正确，但文本不同",
      structure: "另一张表缺少此单元格，或其跨行、跨列数不同",
    },
    otherReads: (text) => `另一张表此处为“${text}”`,
    approximate: "CDM 为近似值",
    approximateHint: "Errata 自行排版公式，因此 CDM 可能与参考实现略有出入",
    unmatched: (gt, pred) => `漏掉 ${formatCount(gt)} 个符号，多出 ${formatCount(pred)} 个`,
  },
});
