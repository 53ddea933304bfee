//! The three ways to give corrections back to a set's keepers. The export writes them itself, from the set's source.

use super::writing::{Exporter, UpstreamForm};
use super::{ExportFormat, Format, FormatName};

impl Format for UpstreamForm {
    fn name(&self) -> FormatName {
        let (id, name, title) = match self {
            Self::Source => {
                (ExportFormat::SourceCopy, "source", "a copy of the source, with the labels corrected in its own files")
            }
            Self::Patch => (ExportFormat::Patch, "patch", "the same corrections as a patch for `git apply`"),
            Self::Errata => {
                (ExportFormat::Errata, "errata", "a list of the corrections with their crops, in Markdown and HTML")
            }
        };
        FormatName { id, name, aliases: &[], title }
    }

    fn exporter(&self) -> Option<Exporter> {
        Some(Exporter::Upstream(*self))
    }
}
