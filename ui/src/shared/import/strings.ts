import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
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
