//! The account of an export: every row is either written or skipped for a reason.

use serde::Serialize;
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::message::{Localised, Notice, Notices, localised};
use crate::files::delimited::table_row;
use crate::files::package::{FileGroup, Package};
use crate::model::privacy::public_id;
use crate::model::{Sample, Status};

const SKIPPED: &str = "skipped.tsv";
/// For each reason. The file has them all.
const LISTED_ROWS: usize = 1000;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct ExportReport {
    /// Those of which anything was written.
    pub samples: usize,
    pub rejected: usize,
    pub runs: usize,
    pub verdicts: usize,
    pub overridden: usize,
    /// Whether they were written or left out.
    pub stale: usize,
    pub changes: usize,
    /// In rows. A row is a sample, a region that is cut out, or a sample with one run's answer.
    pub total: usize,
    pub written: usize,
    pub skipped: usize,
    /// The rows written to each.
    pub splits: indexmap::IndexMap<String, usize>,
    pub left_out: Vec<LeftOut>,
    pub first_rows: Vec<WrittenRow>,
    pub files: Vec<FileGroup>,
    /// Files in the folder that no export wrote, or that have been changed since. Writing then needs `overwrite`.
    pub other_files: usize,
    /// In a preview: why the output that the folder holds is not replaced without `overwrite`.
    pub other_output: Option<Localised>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LeftOut {
    pub reason: Localised,
    pub count: usize,
    /// The first of them.
    pub rows: Vec<RowName>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RowName {
    pub id: String,
    pub sample: String,
}

/// Long texts are cut short.
#[derive(Clone, Debug, Serialize, TS)]
pub struct WrittenRow {
    pub id: String,
    pub split: String,
    pub label: Option<String>,
    pub rejected: Option<String>,
}

#[derive(Default)]
pub(super) struct Ledger {
    pub package: Package,
    pub report: ExportReport,
    pub notices: Notices,
    pub without_model_made: bool,
}

impl Ledger {
    /// The same as `refusal`, and counts the sample if it is rejected.
    pub fn refusal(&mut self, sample: &Sample) -> Option<Localised> {
        self.count_if_rejected(sample);
        refusal(sample, self.without_model_made)
    }

    pub fn count_if_rejected(&mut self, sample: &Sample) {
        self.report.rejected += usize::from(sample.status == Status::Rejected);
    }

    pub fn skip(&mut self, id: &str, sample: &str, reason: Localised) -> Result<()> {
        if self.report.skipped == 0 {
            self.package.append(SKIPPED, table_row("id", ["sample", "reason"].into_iter()))?;
        }
        self.package.append(SKIPPED, table_row(&public_id(id), [&*public_id(sample), &reason.en].into_iter()))?;
        self.report.skipped += 1;
        let groups = &mut self.report.left_out;
        let index = groups.iter().position(|group| group.reason == reason).unwrap_or_else(|| {
            groups.push(LeftOut { reason, count: 0, rows: Vec::new() });
            groups.len() - 1
        });
        let group = &mut groups[index];
        group.count += 1;
        if group.count <= LISTED_ROWS {
            group.rows.push(RowName { id: id.into(), sample: sample.into() });
        }
        Ok(())
    }

    /// For the formats in which a sample is one row.
    pub fn count_sample(&mut self) {
        self.report.samples += 1;
        self.report.written += 1;
    }

    pub fn close(mut self) -> Result<(ExportReport, Package)> {
        self.package.close_files()?;
        let (total, files) = (self.report.written + self.report.skipped, self.package.listing.groups());
        Ok((ExportReport { total, files, notices: self.notices.0, ..self.report }, self.package))
    }
}

/// Why no format gets this sample.
pub(super) fn refusal(sample: &Sample, without_model_made: bool) -> Option<Localised> {
    if sample.status == Status::Rejected {
        return Some(localised!("The sample is rejected", "样本已剔除"));
    }
    (without_model_made && sample.is_model_made()).then(model_made)
}

pub(super) fn model_made() -> Localised {
    localised!("A model made the label, and nobody has approved it", "标注由模型生成，尚未经人工通过")
}
