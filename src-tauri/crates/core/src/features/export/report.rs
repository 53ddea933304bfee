//! What an export says about itself: its counts, the rows that it left out, and its files.

use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use crate::base::message::{Localised, Notice};
use crate::files::package::FileGroup;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct ExportReport {
    /// The samples of which anything was written.
    pub samples: usize,
    pub rejected: usize,
    pub runs: usize,
    pub verdicts: usize,
    pub overridden: usize,
    /// The stale verdicts, whether they were written or left out.
    pub stale: usize,
    pub changes: usize,
    /// This and the next two count rows. A row is a sample, a region that is cut out, or a sample with one run's answer.
    pub total: usize,
    pub written: usize,
    pub skipped: usize,
    /// How many rows were written to each split.
    pub splits: IndexMap<String, usize>,
    pub left_out: Vec<LeftOut>,
    pub first_rows: Vec<WrittenRow>,
    pub files: Vec<FileGroup>,
    /// Files in the folder that no export wrote, or that have been changed since. Writing then needs `overwrite`.
    pub other_files: usize,
    /// In a preview: why the output that the folder holds is not replaced without `overwrite`.
    pub other_output: Option<Localised>,
    pub notices: Vec<Notice>,
}

/// The rows that were skipped for one reason.
#[derive(Clone, Debug, Serialize, TS)]
pub struct LeftOut {
    pub reason: Localised,
    pub count: usize,
    /// The first of these rows.
    pub rows: Vec<RowName>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RowName {
    pub id: String,
    pub sample: String,
}

/// One of the first rows, as an example. Long texts are cut short.
#[derive(Clone, Debug, Serialize, TS)]
pub struct WrittenRow {
    pub id: String,
    pub split: String,
    pub label: Option<String>,
    pub rejected: Option<String>,
}
