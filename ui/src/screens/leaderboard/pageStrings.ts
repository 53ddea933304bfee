import { defineStrings, formatCount } from "../../i18n";

export const pageStrings = defineStrings({
  en: {
    basis: "by OmniDocBench v1.6",
    figures: {
      score: ["Overall", "The mean of 100 × (1 − text edit), formula CDM and table TEDS"],
      text_edit: ["Text edit ↓", "Normalised edit distance of the text. Lower is better"],
      formula_cdm: ["Formula CDM ≈", "How well the formulas’ symbols match. It is approximate"],
      formula_edit: ["Formula edit ↓", "Normalised edit distance of the LaTeX. Lower is better"],
      table_teds: ["TEDS", "How alike the tables are, in structure and content"],
      table_teds_s: ["TEDS-S", "How alike the tables are, in structure alone"],
      table_edit: ["Table edit ↓", "Normalised edit distance of the tables’ HTML. Lower is better"],
      read_order_edit: ["Order ↓", "Edit distance of the reading order. Lower is better"],
      layout_iou: ["Layout IoU", "How well the run’s regions overlap the labelled ones"],
      content: [
        "Content",
        "Like Overall, but blind to the notation of tables and formulas. It is no official figure",
      ],
    },
    partial: ["Score", "The mean of those parts of Overall that this set has"],
    missing: ["Missing", "Samples with no prediction. They are scored as empty"],
    missingOf: (missing: number, total: number) =>
      `${formatCount(missing)} of ${formatCount(total)}`,
    lowerIsBetter: "↓ Lower is better.",
    approximate:
      "≈ CDM is approximate, and with it Overall: Errata typesets formulas itself, without TeX.",
    breakdowns: { pages: "By page attribute", blocks: "By block attribute" },
    chooseFigure: "Choose a figure",
    noTags: "Nothing is tagged yet. Tag a page or a region in Review.",
  },
  zh: {
    basis: "按 OmniDocBench v1.6 计分",
    figures: {
      score: ["总分", "100 ×（1 − 文本编辑距离）、公式 CDM 和表格 TEDS 的平均值"],
      text_edit: ["文本编辑距离 ↓", "文本的归一化编辑距离，越低越好"],
      formula_cdm: ["公式 CDM ≈", "公式符号的匹配程度，为近似值"],
      formula_edit: ["公式编辑距离 ↓", "LaTeX 的归一化编辑距离，越低越好"],
      table_teds: ["TEDS", "表格在结构和内容上的相似度"],
      table_teds_s: ["TEDS-S", "表格仅在结构上的相似度"],
      table_edit: ["表格编辑距离 ↓", "表格 HTML 的归一化编辑距离，越低越好"],
      read_order_edit: ["阅读顺序 ↓", "阅读顺序的编辑距离，越低越好"],
      layout_iou: ["版面 IoU", "模型给出的区域与标注区域的重合程度"],
      content: ["内容分", "与总分类似，但不计表格和公式的写法。这不是官方指标"],
    },
    partial: ["得分", "总分的各项中，此数据集具备的那几项的平均值"],
    missing: ["缺失", "没有预测的样本，按空白计分"],
    missingOf: (missing, total) => `${formatCount(missing)}/${formatCount(total)}`,
    lowerIsBetter: "↓ 越低越好。",
    approximate: "≈ CDM 为近似值，总分因此也是：Errata 不依赖 TeX，而是自行排版公式。",
    breakdowns: { pages: "按页面属性", blocks: "按区块属性" },
    chooseFigure: "选择指标",
    noTags: "还没有错误标签。可在审核中为某个模型的页面或区域添加。",
  },
});
