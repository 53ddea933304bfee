import { defineStrings, formatCount, plural } from "../../i18n";

export const strings = defineStrings({
  en: {
    position: (index: number, count: number) => `Doubt ${index} of ${formatCount(count)}`,
    none: "No doubt left",
    hidden: "Doubts show once you decide",
    failed: "Doubts could not be loaded",
    accept: "Accept",
    dismiss: "Dismiss",
    add: "add",
    remove: "remove",
    noIndent: "no indentation",
    blanks: {
      space: (count: number) => plural(count, "space"),
      tab: (count: number) => plural(count, "tab"),
      lineEnd: (count: number) => plural(count, "line break"),
    },
    readBy: (runs: string[]) => `Read by ${runs.join(", ")}`,
    weak: "weak",
    weakBecause: "The evidence is slight, but it is the best there is against this label.",
    outdated: "The label has changed since that doubt was shown. Nothing was accepted.",
  },
  zh: {
    position: (index, count) => `疑点 ${index} / ${formatCount(count)}`,
    none: "已无疑点",
    hidden: "作出判断后显示疑点",
    failed: "疑点加载失败",
    accept: "采纳",
    dismiss: "忽略",
    add: "添加",
    remove: "删除",
    noIndent: "无缩进",
    blanks: {
      space: (count) => `${count} 个空格`,
      tab: (count) => `${count} 个制表符`,
      lineEnd: (count) => `${count} 个换行`,
    },
    readBy: (runs) => `如此识别的运行：${runs.join("、")}`,
    weak: "证据弱",
    weakBecause: "证据不足，但已是此标注最可疑之处。",
    outdated: "显示此疑点后标注已有改动，因此未采纳。",
  },
});
