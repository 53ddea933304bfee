import type { TrainingTask } from "../../../api";
import { defineStrings } from "../../../i18n";

export const TASKS: readonly TrainingTask[] = [
  "layout",
  "segmentation",
  "text",
  "formula",
  "table",
  "code",
  "chart",
  "seal",
  "table_structure",
  "formula_structure",
];

export const strings = defineStrings({
  en: {
    intro:
      "What a parser learns from each task: the piece of the image that it is shown, the prompt, and the answer in its own syntax.",
    task: "Training task",
    noTask: "None: the labels as they are",
    ownPrompt: "The task’s own",
    tasks: {
      layout: "Layout, as boxes",
      segmentation: "Layout, as polygons",
      text: "Text",
      formula: "Formula",
      table: "Table",
      code: "Code",
      chart: "Chart to table",
      seal: "Seal",
      table_structure: "Table structure alone",
      formula_structure: "Formula structure alone",
    },
    prompt: "Prompt",
    export: "Export this task…",
    none: "Nothing here fits this task",
    noneHint: "It takes labelled samples of its kind, and pages with regions of its class.",
  },
  zh: {
    intro: "解析模型在每项任务中学到的内容：给它看的图片区域、提示词，以及按其语法写成的答案。",
    task: "训练任务",
    noTask: "无：按原样导出标注",
    ownPrompt: "任务自带的提示词",
    tasks: {
      layout: "版面（矩形框）",
      segmentation: "版面（多边形）",
      text: "文本",
      formula: "公式",
      table: "表格",
      code: "代码",
      chart: "图表转表格",
      seal: "印章",
      table_structure: "仅表格结构",
      formula_structure: "仅公式结构",
    },
    prompt: "提示词",
    export: "导出此任务…",
    none: "没有适用于此任务的内容",
    noneHint: "它需要相应类型的已标注样本，或含有相应类别区域的页面。",
  },
});
