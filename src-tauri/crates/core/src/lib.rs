//! The workspace and every operation on it. The window and the command line both call these, and nothing here knows
//! either. docs/architecture.md is the map.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod base;
mod features;
mod files;
mod formats;
mod model;
mod store;

pub use base::error::{AtPath, Error, ErrorCode, Result};
pub use base::job::{Job, Progress};
pub use base::message::{Language, Localised, Notice, use_command_line_wording};
pub use errata_metrics::comparison::ComparisonRules;
pub use errata_metrics::interval::Estimate;
pub use errata_metrics::run_scores::TextMetric;
pub use features::{
    audit, doubts, edits, export, gold, images, import, inference, pages, places, reading, report, review, scores,
    spot_check, team, training, validation, versions,
};
pub use files::live_files::open_file;
pub use files::text::decoded as decoded_text;
pub use model::defaults::{DEFAULTS, Defaults};
pub use model::filter::{Filter, FilterTerm, Flag, SearchIn};
pub use model::log::BatchKind;
pub use model::page_figures::PageFigures;
pub use model::task::Task;
pub use model::{Decision, FoundRegion, Judge, Kind, Opinion, RULES_MODEL, Status, scheme};
pub use store::{Applied, Backup, Restore, Restored, Revision, Workspace, back_up, keep_chosen_folders_in, restore};
