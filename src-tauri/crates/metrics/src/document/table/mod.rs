//! Tables: their normal form, TEDS, OTSL, and the grid that the editor works on.

mod cell_text;
mod limits;
mod normal_form;
mod otsl;
mod tags;
mod teds;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::cell_text::normalise_cell;
pub use self::normal_form::normalise;
pub use self::otsl::{is_otsl, otsl_to_html};
pub use self::teds::{Teds, teds};
use super::Flaw;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct GridCell {
    pub row: usize,
    pub column: usize,
    pub rows: usize,
    pub columns: usize,
    /// As the markup has it: in HTML, with its inline tags and entities.
    pub content: String,
    /// The same as plain text, for showing.
    #[serde(default)]
    pub text: String,
    /// The index of the cell of the parsed markup that this one is, or None for one that the markup did not have.
    pub origin: Option<usize>,
}

/// Every slot is covered by exactly one cell. They come in reading order.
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

/// Rows and columns count from 0, and ranges include both ends.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum GridChange {
    SetContent {
        row: usize,
        column: usize,
        content: String,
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
    /// It grows to whole cells, and joins their contents.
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

/// Of HTML or OTSL. Blank markup gives a grid with no rows.
pub fn grid(_markup: &str) -> Result<Grid, Flaw> {
    todo!()
}

/// The markup after one change, in its own notation. Setting a cell's content changes those bytes alone.
pub fn change_grid(_markup: &str, _change: &GridChange) -> Result<String, Flaw> {
    todo!()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CellFault {
    /// Its partner has other text.
    Content,
    /// It has no partner, or one with other spans.
    Structure,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct CellMark {
    /// An index into its own grid's cells, and into the other's.
    pub cell: usize,
    pub partner: Option<usize>,
    pub fault: CellFault,
}

/// The cells that differ, in the ground truth and in the prediction.
pub fn differing_cells(_gt: &Grid, _pred: &Grid) -> [Vec<CellMark>; 2] {
    todo!()
}
