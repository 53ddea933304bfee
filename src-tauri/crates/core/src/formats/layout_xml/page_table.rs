//! The cells of a PAGE table, as HTML.

use roxmltree::Node;

use super::page::whole_text;
use super::xml::{children, name, number};
use crate::base::error::{Result, input_error};
use crate::formats::regions::markup_text;

/// The limit on a table's rows times its columns.
const MOST_SLOTS: usize = 100_000;

/// A cell's first row and column, and how many of each it spans. Transkribus has an element of its own for a cell.
fn place(cell: Node) -> Option<[[usize; 2]; 2]> {
    let role = children(cell, "Roles").flat_map(|roles| children(roles, "TableCellRole")).next();
    let (holder, keys) = role.map_or((cell, ["row", "col"]), |role| (role, ["rowIndex", "columnIndex"]));
    let count = |key| number(holder, key).map(|number| (number as usize).min(MOST_SLOTS));
    Some([[count(keys[0])?, count(keys[1])?], ["rowSpan", "colSpan"].map(|key| count(key).unwrap_or(1).max(1))])
}

pub(super) fn is_cell(node: Node) -> bool {
    place(node).is_some()
}

pub(super) fn has_cells(region: Node) -> bool {
    name(region) == "TableRegion" && region.children().any(is_cell)
}

fn cell_html(cell: Node, [rows, columns]: [usize; 2]) -> String {
    let span = |key: &str, count: usize| if count > 1 { format!(r#" {key}="{count}""#) } else { String::new() };
    let text = markup_text(&whole_text(cell).unwrap_or_default());
    format!("<td{}{}>{text}</td>", span("rowspan", rows), span("colspan", columns))
}

/// The table as HTML. A slot that no cell covers becomes an empty cell.
pub(super) fn html(table: Node) -> Result<String> {
    let cells: Vec<_> = table.children().filter_map(|cell| Some((cell, place(cell)?))).collect();
    let first = [0, 1].map(|axis| cells.iter().map(|(_, [start, _])| start[axis]).min().unwrap_or(0));
    let end = |axis: usize| cells.iter().map(|(_, [start, span])| start[axis] + span[axis]).max().unwrap_or(0);
    let [rows, columns] = [0, 1].map(|axis| end(axis) - first[axis]);
    if rows.saturating_mul(columns) > MOST_SLOTS {
        return Err(input_error!(
            "the table has over {MOST_SLOTS} slots, which is the limit. Check its cells' indexes and spans.",
            "表格超过了 {MOST_SLOTS} 个格位的上限，请检查单元格的序号和跨度。"
        ));
    }
    let mut slots: Vec<Vec<Option<String>>> = vec![vec![None; columns]; rows];
    for (cell, [start, span]) in cells {
        let [row, column] = [0, 1].map(|axis| start[axis] - first[axis]);
        let mut covered = slots[row..][..span[0]].iter_mut().flat_map(|row| &mut row[column..][..span[1]]);
        if covered.any(|slot| slot.replace(String::new()).is_some()) {
            let [row, column] = start;
            return Err(input_error!(
                "the cell at row {row}, column {column} overlaps another. Correct its place or its span.",
                "第 {row} 行第 {column} 列的单元格与其他单元格重叠，请修正其位置或跨度。"
            ));
        }
        slots[row][column] = Some(cell_html(cell, span));
    }
    let row_html = |row: &Vec<Option<String>>| {
        format!("<tr>{}</tr>", String::from_iter(row.iter().map(|slot| slot.as_deref().unwrap_or("<td></td>"))))
    };
    Ok(format!("<table>{}</table>", String::from_iter(slots.iter().map(row_html))))
}
