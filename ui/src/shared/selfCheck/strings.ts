import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    original: "Original",
    rendering: "The label, drawn",
  },
  zh: {
    original: "原图",
    rendering: "标注的渲染图",
  },
});
