//! Sets of document pages.

mod consensus;
mod reference_vectors;
pub mod scores;
