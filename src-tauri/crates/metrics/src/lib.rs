//! Pure functions over texts and marks. Nothing here reads a file or knows a benchmark's vocabulary.

pub mod align;
pub mod assignment;
mod band;
pub mod bootstrap;
pub mod canonical;
pub mod comparison;
pub mod confusion;
pub mod diff;
pub mod distance;
pub mod document;
pub mod formula;
pub mod geometry;
pub mod grading;
pub mod interval;
pub mod reliability;
pub mod rules;
pub mod strata;
pub mod suspects;
pub mod tally;
#[cfg(test)]
mod textbook;
pub mod three_way;
mod words;
