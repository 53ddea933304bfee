//! A table as rows and columns, and changes to it that leave the rest of its markup alone.

mod content;
mod differences;
mod edited;
mod html_reader;
mod html_writer;
mod otsl_table;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::differences::{CellFault, CellMark, differing_cells};
use self::edited::EditedGrid;
use self::html_reader::HtmlTable;
use self::otsl_table::OtslTable;
use super::limits::flaw;
use super::otsl::is_otsl;
use crate::document::Flaw;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct GridCell {
    pub row: usize,
    pub column: usize,
    pub rows: usize,
    pub columns: usize,
    /// The cell's content as the markup has it. In HTML, that includes inline tags and entities.
    pub content: String,
    /// The content as plain text, for display.
    #[serde(default)]
    pub text: String,
    /// The index of the cell of the parsed markup that this one is, or None for one that the markup did not have.
    pub origin: Option<usize>,
}

/// A table as a grid of slots. Every slot is covered by exactly one cell, and the cells are in reading order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Grid {
    pub rows: usize,
    pub columns: usize,
    pub cells: Vec<GridCell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Notation {
    Html,
    Otsl,
}

/// One edit of a table. Rows and columns count from 0, and ranges include both ends.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum GridChange {
    SetContent {
        row: usize,
        column: usize,
        content: String,
    },
    /// Writes rows of plain text from a slot on. The table grows to hold them.
    Paste {
        row: usize,
        column: usize,
        texts: Vec<Vec<String>>,
    },
    InsertRow {
        before: usize,
    },
    InsertColumn {
        before: usize,
    },
    RemoveRows {
        from: usize,
        to: usize,
    },
    RemoveColumns {
        from: usize,
        to: usize,
    },
    /// Merges an area, which first grows to cover whole cells. Their contents are joined.
    Merge {
        from: [usize; 2],
        to: [usize; 2],
    },
    Split {
        row: usize,
        column: usize,
    },
    Convert {
        to: Notation,
    },
}

const EMPTY_HTML: &str = "<table></table>";

impl GridCell {
    fn blank(row: usize, column: usize) -> Self {
        Self { row, column, rows: 1, columns: 1, ..Self::default() }
    }

    /// The rows (axis 0) or the columns (axis 1) that the cell covers.
    fn extent(&self, axis: usize) -> std::ops::Range<usize> {
        let (start, span) = [(self.row, self.rows), (self.column, self.columns)][axis];
        start..start.saturating_add(span)
    }

    fn covers(&self, row: usize, column: usize) -> bool {
        self.extent(0).contains(&row) && self.extent(1).contains(&column)
    }
}

impl Grid {
    /// For each slot, row by row, the index of the cell that covers it.
    fn owners(&self) -> Vec<Option<usize>> {
        let mut owners = vec![None; self.rows * self.columns];
        for (index, cell) in self.cells.iter().enumerate() {
            for row in cell.extent(0).take_while(|&row| row < self.rows) {
                for column in cell.extent(1).take_while(|&column| column < self.columns) {
                    owners[row * self.columns + column] = Some(index);
                }
            }
        }
        owners
    }

    /// The grid with a blank cell in each slot that had none, and with its cells in reading order.
    fn filled(mut self) -> Self {
        let holes = self.owners().into_iter().enumerate().filter(|(_, owner)| owner.is_none());
        self.cells.extend(holes.map(|(slot, _)| GridCell::blank(slot / self.columns, slot % self.columns)));
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        self
    }

    /// The cells that start in a row, by their indices.
    fn starting_in(&self, row: usize) -> std::ops::Range<usize> {
        self.cells.partition_point(|cell| cell.row < row)..self.cells.partition_point(|cell| cell.row <= row)
    }

    fn shape(&self) -> impl Iterator<Item = [usize; 4]> {
        self.cells.iter().map(|cell| [cell.row, cell.column, cell.rows, cell.columns])
    }
}

enum Table<'a> {
    Html(HtmlTable<'a>),
    Otsl(OtslTable<'a>),
}

impl<'a> Table<'a> {
    fn read(markup: &'a str) -> Result<Self, Flaw> {
        if is_otsl(markup) {
            OtslTable::read(markup).map(Self::Otsl)
        } else {
            HtmlTable::read(if markup.trim().is_empty() { EMPTY_HTML } else { markup }).map(Self::Html)
        }
    }

    /// The grid as it was read: only the cells that the markup has, without their plain text.
    fn cells(&self) -> &Grid {
        match self {
            Self::Html(table) => &table.grid,
            Self::Otsl(table) => &table.grid,
        }
    }

    fn notation(&self) -> Notation {
        match self {
            Self::Html(_) => Notation::Html,
            Self::Otsl(_) => Notation::Otsl,
        }
    }
}

/// Reads a table in HTML or OTSL. Blank markup gives a grid with no rows.
pub fn grid(markup: &str) -> Result<Grid, Flaw> {
    let table = Table::read(markup)?;
    let mut grid = table.cells().clone().filled();
    for cell in &mut grid.cells {
        cell.text = content::plain_text(&cell.content, table.notation());
    }
    Ok(grid)
}

/// The markup after one change, in its own notation. Setting a cell's content changes those bytes alone.
pub fn change_grid(markup: &str, change: &GridChange) -> Result<String, Flaw> {
    let table = Table::read(markup)?;
    let Some(edited) = EditedGrid::of(table.cells(), change, table.notation())? else { return Ok(markup.to_owned()) };
    let intended = edited.grid.clone().filled();
    let reads_back = |changed: &String| {
        Table::read(changed).is_ok_and(|table| table.cells().clone().filled().shape().eq(intended.shape()))
    };
    let changed = match (&table, change) {
        (Table::Html(_), GridChange::Convert { .. }) => OtslTable::default().write(&edited),
        (Table::Otsl(_), GridChange::Convert { .. }) => HtmlTable::read(EMPTY_HTML)?.write(&edited),
        (Table::Html(table), _) => table.write(&edited),
        (Table::Otsl(table), _) => table.splice(&edited).filter(reads_back).unwrap_or_else(|| table.write(&edited)),
    };
    if !reads_back(&changed) {
        return Err(flaw(
            "An unfinished tag in the markup would swallow this change. Mend the markup first.",
            "标记中有未写完的标签，会吞掉这次修改。请先修正标记。",
        ));
    }
    Ok(changed)
}
