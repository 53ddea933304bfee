//! Recording what an export does with each row: it is either written, or skipped for a reason.

use super::report::{ExportReport, LeftOut, RowName};
use crate::base::error::Result;
use crate::base::message::{Localised, Notices, localised};
use crate::files::delimited::table_row;
use crate::files::package::Package;
use crate::model::privacy::public_id;
use crate::model::{Sample, Status};

/// The file that lists every skipped row with its reason.
const SKIPPED: &str = "skipped.tsv";
/// The most rows that the report lists for each reason.
const LISTED_ROWS: usize = 1000;

/// An export in progress: its files, with the counts and notices for its report.
#[derive(Default)]
pub(super) struct Recorder {
    pub package: Package,
    pub report: ExportReport,
    pub notices: Notices,
    pub without_model_made: bool,
}

impl Recorder {
    /// As the function `refusal`, and also counts the sample if it is rejected.
    pub fn refusal(&mut self, sample: &Sample) -> Option<Localised> {
        self.count_if_rejected(sample);
        refusal(sample, self.without_model_made)
    }

    pub fn count_if_rejected(&mut self, sample: &Sample) {
        self.report.rejected += usize::from(sample.status == Status::Rejected);
    }

    /// Records that a row is not written. `id` names the row, and `sample` its sample.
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

    /// Counts a written sample, for the formats in which a sample is one row.
    pub fn count_sample(&mut self) {
        self.report.samples += 1;
        self.report.written += 1;
    }

    /// Finishes the files and the report.
    pub fn close(mut self) -> Result<(ExportReport, Package)> {
        self.package.close_files()?;
        let total = self.report.written + self.report.skipped;
        let files = self.package.listing.groups();
        Ok((ExportReport { total, files, notices: self.notices.0, ..self.report }, self.package))
    }
}

/// Why this sample is left out of every format, if it is.
pub(super) fn refusal(sample: &Sample, without_model_made: bool) -> Option<Localised> {
    if sample.status == Status::Rejected {
        return Some(localised!("The sample is excluded", "样本已剔除"));
    }
    if without_model_made && sample.is_model_made() {
        return Some(model_made());
    }
    None
}

pub(super) fn model_made() -> Localised {
    localised!("A model made the label, and nobody has approved it", "标注由模型生成，尚未经人工通过")
}
