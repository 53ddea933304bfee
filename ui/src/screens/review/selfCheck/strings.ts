import { defineStrings } from "../../../i18n";

export const strings = defineStrings({
  en: {
    checkedBy: (model: string) => `Checked by ${model}`,
    compare: "Compare",
    title: "The label, drawn beside the original",
  },
  zh: {
    checkedBy: (model) => `由 ${model} 检查`,
    compare: "对照",
    title: "标注的渲染图与原图对照",
  },
});
