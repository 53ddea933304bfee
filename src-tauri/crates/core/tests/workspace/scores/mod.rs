//! Scores, ranks and comparisons of runs.

mod comparisons;
mod live;
mod ranks;
