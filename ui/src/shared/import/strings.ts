import { defineStrings, plural } from "../../i18n";

export const strings = defineStrings({
  en: {
    refresh: "Refresh from source",
    details: "Details",
    upToDate: "Nothing has changed in the source.",
    refreshed: (changes: number, added: number, removed: number) =>
      `Took ${plural(changes, "change")} from the source: ${plural(added, "new sample")}, ${removed} removed.`,
    scheme: "Scheme",
    ownScheme: "My own file…",
    schemeFile: "Scheme file",
    skipInvalid: "Skip the broken lines, and list them",
    predictions: "Predictions",
    verdicts: "Verdicts",
    unmatched: "Unmatched",
    known: "already here",
  },
  zh: {
    refresh: "从来源刷新",
    details: "详情",
    upToDate: "来源没有任何变化。",
    refreshed: (changes, added, removed) =>
      `已从来源取得 ${changes} 项变更：新增 ${added} 个样本，移除 ${removed} 个。`,
    scheme: "方案",
    ownScheme: "自定义文件…",
    schemeFile: "方案文件",
    skipInvalid: "跳过并列出损坏的行",
    predictions: "预测",
    verdicts: "评审结果",
    unmatched: "未匹配",
    known: "已存在",
  },
});
