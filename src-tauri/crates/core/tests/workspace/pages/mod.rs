//! Sets of document pages.

mod consensus;
mod metric_lines;
mod reference_vectors;
pub mod scores;
