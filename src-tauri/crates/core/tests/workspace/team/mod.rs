//! Shares and merges.

pub mod merge;
pub mod shares;
