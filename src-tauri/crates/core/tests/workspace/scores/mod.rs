//! Scores, ranks and comparisons of runs.

mod by_attribute;
mod comparison_rules;
mod comparisons;
mod live;
mod ranks;
mod to_publish;
