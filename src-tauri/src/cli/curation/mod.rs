//! The commands that find wrong labels and release a corrected version.

pub mod arguments;
mod commands;
pub mod tables;
