//! The commands that say how far a leaderboard can be trusted, and publish it.

pub mod arguments;
mod commands;
pub mod tables;
