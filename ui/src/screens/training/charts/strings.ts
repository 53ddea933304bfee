import type { ChartKind } from "../../../api";
import { defineStrings } from "../../../i18n";

export const KINDS: readonly ChartKind[] = [
  "bar",
  "grouped_bar",
  "stacked_bar",
  "line",
  "scatter",
  "pie",
  "radar",
  "heat_map",
];

export const strings = defineStrings({
  en: {
    intro:
      "Charts drawn from made-up tables, each in full and with its text masked. Every value is printed or on a grid line.",
    kindsLabel: "Kinds",
    kinds: {
      bar: "Bar",
      grouped_bar: "Grouped bar",
      stacked_bar: "Stacked bar",
      line: "Line",
      scatter: "Scatter",
      pie: "Pie",
      radar: "Radar",
      heat_map: "Heat map",
    },
    language: "Language of the text",
    count: "Charts",
    gallery: "The first charts",
    noKinds: "Choose at least one kind",
    table: "The label’s table",
    write: "Write the charts",
  },
  zh: {
    intro:
      "根据随机生成的表格绘制图表，每张都有完整版和遮盖文字版。每个数值要么印在图上，要么正好落在网格线上。",
    kindsLabel: "图表类型",
    kinds: {
      bar: "柱状图",
      grouped_bar: "分组柱状图",
      stacked_bar: "堆叠柱状图",
      line: "折线图",
      scatter: "散点图",
      pie: "饼图",
      radar: "雷达图",
      heat_map: "热力图",
    },
    language: "图中文字的语言",
    count: "图表数量",
    gallery: "最前面的几张图表",
    noKinds: "请至少选择一种类型",
    table: "标注对应的表格",
    write: "写出图表",
  },
});
