//! The writing side of a format: the `Exporter`, and what its writer is given.
//!
//! A format is written either from rows or from whole samples. The export chooses what may leave the workspace, and
//! feeds the writer. A preview runs the same code on a package that writes nothing.

pub(crate) mod pictures;
mod rows;
mod sample_notes;
mod samples;

pub(crate) use rows::{Item, RowContext, RowExporter, RowOutcome, RowWriter};
pub(crate) use samples::{
    ImageOrNotices, OutgoingSample, Output, Prepared, Preparer, RunCounts, SampleExporter, SampleWriter, SetContext,
    SetWriter,
};
use serde::Serialize;
use ts_rs::TS;

use super::{ExportFormat, FormatChoice};
use crate::base::message::{Localised, localised};

/// What a format's files are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Benchmark,
    /// Giving corrections back to those who keep the source.
    Upstream,
    Training,
    Lines,
    Annotation,
}

/// How a format is written, and the options that it takes.
#[derive(Clone, Copy)]
pub(crate) enum Exporter {
    /// From rows, each an image with a label. It is how trainers and annotation tools get a set.
    Rows(RowExporter),
    /// From whole samples, with their sources' own records and their runs. It is how benchmarks are written.
    Samples(SampleExporter),
    /// From the corrections alone.
    Upstream(UpstreamForm),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UpstreamForm {
    Source,
    Patch,
    Errata,
}

impl Exporter {
    pub fn choice(self, format: ExportFormat) -> FormatChoice {
        match self {
            Self::Rows(RowExporter { purpose, takes_pairs, takes_prompt, .. }) => {
                FormatChoice { format, purpose, needs_pages: false, takes_pairs, takes_prompt }
            }
            Self::Upstream(_) => FormatChoice {
                format,
                purpose: Purpose::Upstream,
                needs_pages: false,
                takes_pairs: false,
                takes_prompt: false,
            },
            Self::Samples(SampleExporter { needs_pages, .. }) => FormatChoice {
                format,
                purpose: Purpose::Benchmark,
                needs_pages,
                takes_pairs: false,
                takes_prompt: false,
            },
        }
    }

    /// See [`SampleExporter::has_runs`].
    pub fn has_runs(self) -> bool {
        matches!(self, Self::Samples(exporter) if exporter.has_runs)
    }

    /// See [`SampleExporter::is_whole_set`].
    pub fn is_whole_set(self) -> bool {
        matches!(self, Self::Samples(exporter) if exporter.is_whole_set)
    }
}

/// The notice for a sample that is written while it has a conflict.
pub(crate) fn in_conflict() -> Localised {
    localised!("Samples with a conflict are written with the value in use", "存在冲突的样本按当前生效的值写出")
}
