//! Tests of core through its public functions, on files in a temporary folder. They are grouped by feature.

mod audit;
mod doubts;
mod edits;
mod export;
mod formats;
mod fuzzing;
mod gold;
mod import;
mod inference;
mod pages;
mod reading;
mod report;
mod review;
mod scores;
mod sessions;
mod spot_check;
mod store;
mod support;
mod team;
mod training;
mod unicode_forms;
mod validation;
mod versions;
mod wording;
