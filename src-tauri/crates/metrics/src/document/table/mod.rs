//! Tables: their normal form, TEDS, OTSL, and the grid that the editor works on.

mod cell_text;
mod grid;
mod limits;
mod normal_form;
mod otsl;
mod tags;
mod teds;

pub use self::cell_text::normalise_cell;
pub use self::grid::{CellFault, CellMark, Grid, GridCell, GridChange, Notation, change_grid, differing_cells, grid};
pub use self::normal_form::normalise;
pub use self::otsl::{is_otsl, otsl_to_html};
pub use self::teds::{Teds, teds};
