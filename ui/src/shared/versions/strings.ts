import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    button: "Report…",
  },
  zh: {
    button: "报告…",
  },
});
