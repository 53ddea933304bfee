import { defineStrings, plural } from "../../i18n";

export const strings = defineStrings({
  en: {
    corners: (count: number) => plural(count, "corner"),
    box: "box",
  },
  zh: {
    corners: (count) => `${count} 个顶点`,
    box: "矩形",
  },
});
