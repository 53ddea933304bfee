import { defineStrings } from "../../i18n";

/** The kinds of difference that the comparison rules can ignore. */
export const FOLDS = ["case", "spacing", "punctuation", "width"] as const;

export const foldNames = defineStrings({
  en: {
    case: "Case",
    spacing: "Spacing",
    punctuation: "Punctuation",
    width: "Full-width forms",
  },
  zh: {
    case: "大小写",
    spacing: "空白",
    punctuation: "标点",
    width: "全角与半角",
  },
});
