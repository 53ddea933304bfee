import { defineStrings } from "../../../i18n";

export const strings = defineStrings({
  en: {
    intro:
      "What a parser learns from each task: the piece of the image that it is shown, the prompt, and the answer in its own syntax.",
    prompt: "Prompt",
    export: "Export this task…",
    none: "Nothing here fits this task",
    noneHint: "It takes labelled samples of its kind, and pages with regions of its class.",
  },
  zh: {
    intro: "解析模型在每项任务中学到的内容：给它看的图片区域、提示词，以及按其语法写成的答案。",
    prompt: "提示词",
    export: "导出此任务…",
    none: "没有适用于此任务的内容",
    noneHint: "它需要相应类型的已标注样本，或含有相应类别区域的页面。",
  },
});
