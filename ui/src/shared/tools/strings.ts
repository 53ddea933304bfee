import { defineStrings } from "../../i18n";

export const strings = defineStrings({
  en: {
    pickTool: "Choose a tool",
    edit: "Go to the first field",
    within: "Within",
  },
  zh: {
    pickTool: "选择工具",
    edit: "转到第一个输入框",
    within: "范围",
  },
});
