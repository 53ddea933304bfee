import { defineStrings } from "../../../i18n";

export const strings = defineStrings({
  en: {
    intro:
      "Puts one known error into each approved label and draws it. A checker trained on such pairs learns to spot a wrong label by comparing two pictures.",
    none: "No sample passes the filter",
    previous: "Previous sample",
    next: "Next sample",
    place: (place: number, total: number) => `${place} of ${total}`,
    unlabelled: "This sample has no label to draw.",
    part: "Part of the page",
    layout: "Layout",
    damage: "Damage",
    anyDamage: "Any damage",
    original: "Original",
    rendering: "The label, drawn",
    damaged: (name: string) => `Damaged: ${name}`,
    answer: "The checker’s right answer",
    saveTitle: "Save the label’s picture",
    file: "PNG file",
    overwrite: "Replace that picture",
    save: "Save",
    saved: (file: string) => `Saved ${file}.`,
    approved: (samples: number) =>
      samples === 0
        ? "Pairs are made of approved samples, and none passes the filter."
        : `Made of the ${samples} approved ${samples === 1 ? "sample that passes" : "samples that pass"} the filter.`,
    count: "Pairs",
    oneEach: "One each",
    clean: "Undamaged, in %",
    write: "Write pairs",
  },
  zh: {
    intro:
      "在每条已通过的标注中植入一处已知错误，再渲染成图。用这样的样本对训练，检查模型就能通过比较两张图发现错误的标注。",
    none: "没有样本符合筛选条件",
    previous: "上一个样本",
    next: "下一个样本",
    place: (place, total) => `${place} / ${total}`,
    unlabelled: "该样本没有可渲染的标注。",
    part: "页面的哪一部分",
    layout: "版面",
    damage: "错误类型",
    anyDamage: "任意错误",
    original: "原图",
    rendering: "标注的渲染图",
    damaged: (name) => `植入错误：${name}`,
    answer: "检查模型应给出的回答",
    saveTitle: "保存标注的渲染图",
    file: "PNG 文件",
    overwrite: "替换该图片",
    save: "保存",
    saved: (file) => `已保存 ${file}。`,
    approved: (samples) =>
      samples === 0
        ? "样本对由已通过的样本生成，但没有符合筛选条件的已通过样本。"
        : `由符合筛选条件的 ${samples} 个已通过样本生成。`,
    count: "样本对数量",
    oneEach: "每条一对",
    clean: "无错误的比例（%）",
    write: "写出样本对",
  },
});
