//! The workspace's things as they stand, read from the log by pure functions.

mod approval;
mod catalog;
pub(crate) mod crop;
mod effective_verdict;
pub(crate) mod filter;
pub(crate) mod filter_syntax;
pub(crate) mod log;
pub(crate) mod page_figures;
pub(crate) mod page_scoring;
pub(crate) mod query;
mod region;
mod sample;
pub mod scheme;
mod self_check;
pub(crate) mod task;
mod verdict;

pub(crate) use catalog::{Catalog, Draw, Run};
pub use catalog::{Judge, RULES_MODEL};
pub(crate) use effective_verdict::{ComparedPrediction, EffectiveVerdict, Examiner};
pub use region::{FoundRegion, Kind};
pub(crate) use region::{Page, Region, TURN, read_attributes, read_outline, turn_name};
pub use sample::Status;
pub(crate) use sample::{Declared, ImageRef, Origin, Record, RunOutput, Sample, attribute_values, came_approved};
pub(crate) use self_check::{Check, part_id};
pub use self_check::{Decision, Opinion};
pub(crate) use verdict::{Basis, Confirmation, Fields, Given, Marks, Prediction, Recorded, Verdict};

/// `wanted`, or the first of `wanted-2`, `wanted-3` and so on that is free.
pub(crate) fn unclaimed(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).expect("numbers do not run out")
}
