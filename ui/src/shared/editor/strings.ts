import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: { label: "Label", noLabel: "No label yet", emptyLabel: "The label is empty" },
  zh: { label: "标注", noLabel: "尚未标注", emptyLabel: "标注为空" },
});
