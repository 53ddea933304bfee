import { createLucideIcon } from "lucide-react";

const icon = (name: string, ...paths: string[]) =>
  createLucideIcon(
    name,
    paths.map((d) => ["path", { d, key: d }]),
  );

export const RowAbove = icon("row-above", "M3 14h18v7H3zM12 14v7", "M12 2v8M8 6h8");
export const RowBelow = icon("row-below", "M3 3h18v7H3zM12 3v7", "M12 14v8M8 18h8");
export const ColumnLeft = icon("column-left", "M14 3h7v18h-7zM14 12h7", "M6 8v8M2 12h8");
export const ColumnRight = icon("column-right", "M3 3h7v18H3zM3 12h7", "M18 8v8M14 12h8");
export const RemoveRows = icon("remove-rows", "M12 8H2v8h10", "M15 8l7 8M22 8l-7 8");
export const RemoveColumns = icon("remove-columns", "M8 12V2h8v10", "M8 15l8 7M16 15l-8 7");
