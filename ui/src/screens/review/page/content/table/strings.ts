import { defineStrings, formatCount } from "../../../../../i18n";

export const strings = defineStrings({
  en: {
    table: "Table",
    cell: (row: number, column: number, text: string) => `Row ${row}, column ${column}: ${text}`,
    size: (rows: number, columns: number) => `${formatCount(rows)} × ${formatCount(columns)}`,
    notation: "Notation",
    source: "Show the source",
    blank: "There is no table yet. Insert a row, or type its HTML or OTSL.",
    tools: {
      rowAbove: "Insert a row above",
      rowBelow: "Insert a row below",
      columnLeft: "Insert a column to the left",
      columnRight: "Insert a column to the right",
      removeRows: "Remove the selected rows",
      removeColumns: "Remove the selected columns",
      merge: "Merge the selected cells",
      split: "Split the cell",
    },
  },
  zh: {
    table: "表格",
    cell: (row, column, text) => `第 ${row} 行第 ${column} 列：${text}`,
    size: (rows, columns) => `${formatCount(rows)} 行 × ${formatCount(columns)} 列`,
    notation: "表示法",
    source: "显示源码",
    blank: "还没有表格。请插入一行，或直接输入 HTML 或 OTSL。",
    tools: {
      rowAbove: "在上方插入行",
      rowBelow: "在下方插入行",
      columnLeft: "在左侧插入列",
      columnRight: "在右侧插入列",
      removeRows: "删除所选行",
      removeColumns: "删除所选列",
      merge: "合并所选单元格",
      split: "拆分单元格",
    },
  },
});
