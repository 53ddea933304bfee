import { defineStrings, formatCount, plural } from "../../../i18n";

export const strings = defineStrings({
  en: {
    intro:
      "Take in revised labels from a colleague, a vendor or a newer release. Each waits beside the current label until you accept or reject it.",
    revised: "Revised labels",
    path: "File or folder",
    pathHint:
      "A benchmark folder, a folder of .txt files named after the images, or JSONL with sample and label on each line.",
    source: "Where they come from",
    sourceDefault: "The file's name",
    takeIn: "Take in proposals",
    done: (count: number, source: string) =>
      count === 0 ? `Nothing new in ${source}` : `${plural(count, "proposal")} from ${source}`,
    matched: "Matched a sample",
    proposed: "Proposed",
    known: "Unchanged, or proposed before",
    waiting: "Waiting",
    review: "Review proposals",
    count: (count: number) =>
      count === 0 ? "No proposal is waiting." : `${plural(count, "sample")} with a proposal`,
  },
  zh: {
    intro: "导入来自同事、供应商或新版本的修订标注。每条建议都与当前标注并存，直到你采纳或拒绝。",
    revised: "修订后的标注",
    path: "文件或文件夹",
    pathHint:
      "评测集文件夹、以图片命名的 .txt 文件所在的文件夹，或每行含 sample 和 label 的 JSONL。",
    source: "来源名称",
    sourceDefault: "默认为文件名",
    takeIn: "导入修订建议",
    done: (count, source) =>
      count === 0 ? `${source} 中没有新内容` : `来自 ${source} 的 ${formatCount(count)} 条建议`,
    matched: "对应到样本",
    proposed: "新建议",
    known: "未改动或已提出过",
    waiting: "待处理",
    review: "审核修订建议",
    count: (count) =>
      count === 0 ? "没有待处理的建议。" : `${formatCount(count)} 个样本有修订建议`,
  },
});
