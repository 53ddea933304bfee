//! Table markup as a grid of cells, for the table editor. None of this needs a workspace.

use errata_metrics::document::Flaw;
use errata_metrics::document::single::table_html;
use errata_metrics::document::table::{self, CellMark, Grid, GridChange};
use serde::Serialize;
use ts_rs::TS;

use crate::base::error::{Error, ErrorCode, Result};
use crate::base::limits::check_text;
use crate::base::message::Localised;

impl From<Flaw> for Error {
    fn from(Flaw { en, zh }: Flaw) -> Self {
        Self { code: ErrorCode::BadInput, message: Localised { en, zh } }
    }
}

/// The ground truth and a prediction as grids, each with the cells that differ from the other.
#[derive(Clone, Debug, Serialize, TS)]
pub struct TableComparison {
    pub grids: [Grid; 2],
    pub marks: [Vec<CellMark>; 2],
}

pub fn table_grid(markup: &str) -> Result<Grid> {
    check_text(markup)?;
    Ok(table::grid(markup)?)
}

/// The markup after a change to its grid.
pub fn change_table(markup: &str, change: &GridChange) -> Result<String> {
    check_text(markup)?;
    Ok(table::change_grid(markup, change)?)
}

pub fn compare_tables(gt: &str, pred: &str) -> Result<TableComparison> {
    let grids = [table_grid(&table_html(gt)?)?, table_grid(&table_html(pred)?)?];
    Ok(TableComparison { marks: table::differing_cells(&grids[0], &grids[1]), grids })
}
