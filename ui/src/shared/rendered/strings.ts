import { defineStrings, formatCount } from "../../i18n";

export const strings = defineStrings({
  en: {
    badFormula: (reason: string) => `This formula cannot be drawn. ${reason}`,
    excessiveFormula: "This formula is not drawn: it is too long or too deep, or defines macros.",
    tooLarge: (rows: number, columns: number) =>
      `A table of ${formatCount(rows)} × ${formatCount(columns)} is too large to draw.`,
  },
  zh: {
    badFormula: (reason) => `无法渲染此公式。${reason}`,
    excessiveFormula: "此公式过长、嵌套过深或定义了宏，因此不予渲染。",
    tooLarge: (rows, columns) =>
      `表格有 ${formatCount(rows)} 行 × ${formatCount(columns)} 列，过大，无法绘制。`,
  },
});
