//! The workspace and every operation on it. The window and the command line both call these, and nothing here knows
//! either. docs/architecture.md is the map.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

pub mod audit;
pub mod browse;
pub mod calling;
pub mod check;
mod cutting;
mod delimited;
mod draft;
pub mod edits;
pub mod engine;
mod error;
pub mod export;
mod formats;
pub mod images;
pub mod import;
mod job;
mod limits;
mod live_files;
mod log;
mod message;
mod model;
pub mod pages;
pub mod report;
pub mod scheme;
pub mod scores;
pub mod session;
mod spool;
pub mod spot_check;
mod spreadsheet;
mod store;
pub mod suspects;
pub mod team;
mod text_files;
pub mod versions;

pub use errata_metrics::comparison::ComparisonRules;
pub use errata_metrics::formula::TextMetric;
pub use errata_metrics::interval::Estimate;
pub use error::{Error, ErrorCode, Result};
pub use job::{Job, Progress};
pub use live_files::open_file;
pub use log::BatchKind;
pub use message::{Localised, Notice};
pub use model::{Decision, FoundRegion, Judge, Kind, Opinion, RULES_MODEL, Status};
pub use store::{Applied, Backup, Restored, Workspace, back_up, keep_chosen_folders_in, restore};
