//! Shares and merges.

mod merge;
pub mod shares;
