//! Shares and merges.

mod merge;
mod paths_in_names;
pub mod shares;
mod two_images;
