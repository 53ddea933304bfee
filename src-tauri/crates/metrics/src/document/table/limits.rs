//! The limits past which a table is refused, and the messages that say so.

use crate::document::Flaw;

pub const MAX_SPAN: usize = 10_000;
/// The most elements open at once. libxml2 has the same limit.
pub const MAX_DEPTH: usize = 256;
/// The most rows times columns, in OTSL and in a grid.
pub const MAX_SLOTS: usize = 500_000;
/// The most pairs of distinct subtrees, one from each table. Each pair takes memory.
pub const MAX_PAIRS: usize = 16_000_000;
/// The most inner steps of the tree edit distance, and separately of the cells' text distances.
pub const MAX_STEPS: usize = 400_000_000;

pub fn flaw(en: impl Into<String>, zh: impl Into<String>) -> Flaw {
    Flaw { en: en.into(), zh: zh.into() }
}

pub fn no_table() -> Flaw {
    flaw("There is no table in this markup.", "标记中没有表格。")
}

pub fn span_too_large() -> Flaw {
    flaw(
        format!("A cell's span is more than {MAX_SPAN} rows or columns."),
        format!("单元格的跨度超过 {MAX_SPAN} 行或列。"),
    )
}

pub fn too_deep() -> Flaw {
    flaw(format!("Tags are nested more than {MAX_DEPTH} deep."), format!("标签嵌套超过 {MAX_DEPTH} 层。"))
}

pub fn too_many_slots() -> Flaw {
    flaw(
        format!("The table's rows times its columns come to more than {MAX_SLOTS}."),
        format!("表格的行数乘以列数超过 {MAX_SLOTS}。"),
    )
}

pub fn too_large_to_compare() -> Flaw {
    flaw("The two tables have too many cells, or too much text, to compare.", "两个表格的单元格或文字过多，无法比较。")
}
