import type { TrainingTask } from "../../api";
import { defineStrings } from "../../i18n";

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

export const taskStrings = defineStrings({
  en: {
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
  },
  zh: {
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
  },
});
