//! Pure functions over texts and marks. Nothing here reads a file or knows a benchmark's vocabulary.

pub mod align;
pub mod bootstrap;
pub mod comparison;
pub mod confusion;
pub mod diff;
pub mod distance;
pub mod formula;
pub mod grading;
pub mod interval;
pub mod rules;
pub mod strata;
pub mod suspects;
pub mod tally;
