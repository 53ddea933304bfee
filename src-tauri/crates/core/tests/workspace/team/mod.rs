//! Shares and merges.

mod merge;
pub mod shares;
mod two_images;
