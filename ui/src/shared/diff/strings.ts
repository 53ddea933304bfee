import { defineStrings, formatCount, plural } from "../../i18n";

export const strings = defineStrings({
  en: {
    same: "The same as the label",
    sameButLineEnds: "The same as the label, but for its line ends",
    sameByRules: "The same as the label, by the comparison rules",
    ignored: (left: string, right: string) =>
      `The comparison rules let “${left}” against “${right}” pass`,
    position: (index: number, count: number) => `Difference ${index} of ${formatCount(count)}`,
    differences: (count: number) => plural(count, "difference"),
    take: "Take",
    takeAll: "Take all",
    label: "label",
    prediction: "prediction",
    unchanged: (count: number) => plural(count, "unchanged line"),
    moreCharacters: (count: number) => `${plural(count, "more character")}…`,
    showMore: "Show more",
    outdated: "The label has changed since that difference was shown. Nothing was taken.",
  },
  zh: {
    same: "与标注相同",
    sameButLineEnds: "除换行符外，与标注相同",
    sameByRules: "按比较规则，与标注相同",
    ignored: (left, right) => `比较规则忽略“${left}”与“${right}”的差异`,
    position: (index, count) => `第 ${index} 处差异，共 ${formatCount(count)} 处`,
    differences: (count) => `${formatCount(count)} 处差异`,
    take: "采纳",
    takeAll: "全部采纳",
    label: "标注",
    prediction: "预测",
    unchanged: (count) => `${formatCount(count)} 行相同`,
    moreCharacters: (count) => `还有 ${formatCount(count)} 个字符…`,
    showMore: "显示更多",
    outdated: "显示此差异后标注已有改动，因此未采纳。",
  },
});
