//! The commands that ask models.

pub mod arguments;
mod commands;
mod progress;
