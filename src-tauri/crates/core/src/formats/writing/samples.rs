//! Writing a format from whole samples.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use crate::base::error::Result;
use crate::base::message::Notices;
use crate::files::package::Package;
use crate::model::log::Log;
use crate::model::privacy::{EarlierTexts, Scrubber};
use crate::model::{Catalog, Page, Run, Sample};

#[derive(Clone, Copy)]
pub(crate) struct SampleExporter {
    /// It holds only pages that have regions. Its writer is given no other sample.
    pub needs_pages: bool,
    /// It holds the predictions of the runs that are shown.
    pub has_runs: bool,
    /// It holds everything about a set, down to attributes, statuses and verdicts. So a frozen version is written as a
    /// release in it, and it takes the options `by_slice` and `without_stale`.
    pub is_whole_set: bool,
    pub start: for<'a> fn(SetContext<'a>, &mut Output) -> Result<SetWriter<'a>>,
}

/// What holds for every sample of an export.
pub(crate) struct SetContext<'a> {
    pub catalog: &'a Catalog,
    /// The runs that may leave the workspace.
    pub runs: Vec<&'a Run>,
    /// Whatever is copied from a source's records goes through this first.
    pub scrubber: &'a Scrubber,
    /// The name of every attribute that a sample has. It is only filled for a format that `is_whole_set`.
    pub attributes: BTreeSet<String>,
    pub with_history: bool,
    pub by_slice: bool,
    pub without_stale: bool,
}

/// Where a writer's files and notices go.
pub(crate) struct Output<'a> {
    pub package: &'a mut Package,
    pub notices: &'a mut Notices,
}

/// A sample that is to be written, as it was in the exported version.
#[derive(Clone, Copy)]
pub(crate) struct OutgoingSample<'a> {
    pub log: &'a Log,
    pub sample: &'a Sample,
    pub earlier: &'a EarlierTexts,
}

impl<'a> OutgoingSample<'a> {
    /// For the writer of a format that `needs_pages`.
    pub fn page(&self) -> &'a Page {
        self.sample.page.as_ref().expect("a format of pages is given only pages")
    }
}

/// A sample's image file, or else the notices that say why the sample is written without it.
pub(crate) type ImageOrNotices = std::result::Result<PathBuf, Notices>;

/// The two parts of writing a set. They run at the same time: one chunk is prepared while the one before is written.
pub(crate) struct SetWriter<'a> {
    /// None for a format that has nothing costly to work out.
    pub preparer: Option<Box<dyn Preparer + 'a>>,
    pub writer: Box<dyn SampleWriter + 'a>,
}

pub(crate) trait Preparer: Send {
    /// Gives one result for each sample, in order.
    fn prepare(&mut self, chunk: &[OutgoingSample]) -> Result<Vec<Prepared>>;
}

/// What a `Preparer` has worked out for one sample.
#[derive(Clone, Default)]
pub(crate) struct Prepared {
    /// The image's path in the export, which the lines name.
    pub image_path: String,
    pub is_image_renamed: bool,
    /// Lines to append, each with the path of its file.
    pub lines: Vec<(Arc<str>, Vec<u8>)>,
    pub counts: RunCounts,
}

pub(crate) trait SampleWriter: Send {
    fn add(
        &mut self,
        sample: OutgoingSample,
        image: ImageOrNotices,
        prepared: Prepared,
        output: &mut Output,
    ) -> Result<()>;

    /// Writes whatever had to wait for the last sample, and says what was written of the runs.
    fn finish(self: Box<Self>, output: &mut Output) -> Result<RunCounts>;
}

/// What an export's report says about the runs.
#[derive(Clone, Copy, Default)]
pub(crate) struct RunCounts {
    pub runs: usize,
    pub verdicts: usize,
    pub overridden: usize,
    /// Stale verdicts, whether they were written or left out.
    pub stale: usize,
}
