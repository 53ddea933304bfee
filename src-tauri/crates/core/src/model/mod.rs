//! The data model: the log, and the samples, runs, verdicts and scheme that are read from it. It does no I/O.

mod approval;
mod catalog;
pub(crate) mod crop;
pub(crate) mod defaults;
mod effective_verdict;
mod field_view;
pub(crate) mod filter;
pub(crate) mod filter_syntax;
pub(crate) mod log;
pub(crate) mod page_figures;
pub(crate) mod page_scoring;
pub(crate) mod privacy;
pub(crate) mod quad;
pub(crate) mod query;
mod region;
mod run_result;
mod sample;
pub mod scheme;
mod self_check;
pub(crate) mod splits;
pub(crate) mod stored;
pub(crate) mod task;
mod totals;
pub(crate) mod usage;
mod verdict;
pub(crate) mod versions;

pub(crate) use catalog::{Catalog, Run};
pub(crate) use effective_verdict::{ComparedPrediction, EffectiveVerdict, PredictionComparer};
pub(crate) use field_view::{effective_value, shown_value, title};
pub(crate) use region::{PAGE_TEXT_SEPARATOR, Region, SPANS, is_container, read_attributes, read_outline, turn_name};
pub(crate) use run_result::run_result;
pub use run_result::{OverrideView, RunResult, VerdictView};
pub(crate) use sample::{RunOutput, Sample, came_approved};
pub use self_check::CheckView;
pub(crate) use self_check::{check_views, open_findings, part_id, parts};
pub(crate) use stored::{
    Basis, Confirmation, Declared, Fields, Given, ImageRef, LabelDraw, Marks, Origin, Page, Prediction, Record,
    Recorded, SelfCheckResult, TURN, Verdict,
};
pub use stored::{Decision, FoundRegion, Judge, Kind, Opinion, RULES_MODEL, Status};
pub(crate) use totals::TotalsCache;

/// A name that is not taken: `wanted`, or else the first of `wanted-2`, `wanted-3` and so on that is free.
pub(crate) fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).expect("numbers do not run out")
}
