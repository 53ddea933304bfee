//! Metrics for OCR output, as pure functions. Nothing here reads a file or knows of a workspace.
//!
//! Start at [`api`], which has one function for each metric: NED, TEDS, CDM, OTSL, the reward and the page score.
//!
//! | Comparing text | |
//! |---|---|
//! | [`distance`] | Levenshtein distance in characters and in words |
//! | [`align`] | Edit scripts between two sequences |
//! | [`diff`] | The character diff that people read |
//! | [`three_way`] | Three-way merge of two edits of one text |
//! | [`canonical`] | Unicode normalisation (NFC), and searching text that is not normalised |
//! | [`comparison`] | The rules for which differences to ignore, such as case |
//!
//! | Judging labels and predictions | |
//! |---|---|
//! | [`judge`] | The built-in, rule-based judge, which marks a prediction |
//! | [`doubts`] | Likely errors in a label, and consensus labels, from several runs |
//! | [`document`] | Pages, tables and formulas: OmniDocBench's scoring, and the table editor's grid |
//! | [`geometry`] | Polygons: IoU, simplification, cutting and convex hulls |
//! | [`assignment`] | Minimum-cost bipartite matching |
//!
//! | Scoring a run | |
//! |---|---|
//! | [`grading`] | From one verdict's marks to its score |
//! | [`tally`] | Exact integer totals, to which a sample is added or from which it is taken |
//! | [`run_scores`] | From totals to a run's score, penalties and error rates |
//!
//! | Statistics | |
//! |---|---|
//! | [`interval`] | Wilson and Welch confidence intervals |
//! | [`bootstrap`] | Percentile bootstrap intervals |
//! | [`strata`] | Stratified sampling with Neyman allocation |
//! | [`power_tuning`] | How much a judge counts in a corrected score |
//! | [`agreement`] | Bias, error, kappa and correlations of two raters' scores, with intervals |
//! | [`confusion`] | Confusion matrices and Cohen's kappa |
//! | [`reliability`] | Krippendorff's alpha |

pub mod agreement;
pub mod align;
pub mod api;
pub mod assignment;
mod band;
pub mod bootstrap;
pub mod canonical;
pub mod comparison;
pub mod confusion;
pub mod diff;
pub mod distance;
pub mod document;
pub mod doubts;
pub mod geometry;
pub mod grading;
pub mod interval;
pub mod judge;
mod medoid;
pub mod power_tuning;
pub mod prediction_fault;
pub mod prose;
pub mod reliability;
pub mod run_scores;
pub mod span_change;
pub mod strata;
pub mod tally;
#[cfg(test)]
mod textbook;
pub mod three_way;
mod words;
