//! Writing a format from rows.

use std::path::Path;

use super::Purpose;
use crate::base::error::Result;
use crate::base::message::Localised;
use crate::files::package::Package;
use crate::files::values::Row;
use crate::model::{Kind, Prediction, Region, Sample};

#[derive(Clone, Copy)]
pub(crate) struct RowExporter {
    pub purpose: Purpose,
    /// A row can hold a run's wrong answer beside the label.
    pub takes_pairs: bool,
    /// A row holds the prompt, so the user may set one, or ask for a task's targets.
    pub takes_prompt: bool,
    /// It has no place for a sample whose split is none of train, validation and test.
    pub needs_usual_split: bool,
    /// It may write an image in another form than a copy of its file.
    pub converts_images: bool,
    pub start: fn(&RowContext) -> Box<dyn RowWriter>,
}

impl RowExporter {
    /// An exporter that takes no options.
    pub fn new(purpose: Purpose, start: fn(&RowContext) -> Box<dyn RowWriter>) -> Self {
        let needs_usual_split = purpose != Purpose::Annotation;
        Self { purpose, takes_pairs: false, takes_prompt: false, needs_usual_split, converts_images: false, start }
    }
}

/// What holds for every row of an export.
pub(crate) struct RowContext {
    /// The set's name, made safe for a file's name.
    pub name: String,
    /// Those of `train`, `validation` and `test` that are in use. A sample with no split goes to `train`.
    pub splits: Vec<&'static str>,
    /// Each item has a `rejected` answer.
    pub is_preference: bool,
    /// The user gave the prompt.
    pub has_prompt: bool,
    /// Each label is already a task's target, and is written as it is.
    pub has_targets: bool,
    /// The name of every attribute that an item has.
    pub attributes: Vec<String>,
}

/// One row of an export: a sample, or one region cropped from a page.
pub(crate) struct Item<'a> {
    pub id: &'a str,
    /// For a region, this is its page.
    pub sample: &'a Sample,
    pub kind: Kind,
    /// A page's label is its contents in reading order.
    pub label: Option<&'a str>,
    /// A whole page's regions in reading order, each with the fields that its source had. None for any other row.
    pub regions: Option<&'a [(&'a Region, Row)]>,
    /// `train`, `validation` or `test`. A format without `needs_usual_split` may also get `other`.
    pub split: &'static str,
    /// What the model is asked, without `<image>`.
    pub prompt: &'a str,
    /// The sample's own conversation up to the label. It is empty for a region, and if the user gave the prompt.
    pub messages: &'a [serde_json::Value],
    /// A run's wrong answer.
    pub rejected: Option<&'a str>,
    /// By run name.
    pub predictions: &'a [(&'a str, &'a Prediction)],
    /// The fields of the sample's source that Errata has no use for.
    pub fields: &'a Row,
    /// The upright image to copy or embed. It exists only during `add`. In a preview it is the source's file.
    pub file: &'a Path,
    /// A safe name for the image, with no folder. It is unique in the export even without its extension.
    pub file_name: &'a str,
    /// The size of the upright image.
    pub size: [u32; 2],
}

pub(crate) enum RowOutcome {
    Written,
    /// It was written, with a loss or a change that the user should know of.
    WrittenBut(Localised),
    /// Nothing of it was written, for this reason.
    Skipped(Localised),
}

pub(crate) trait RowWriter: Send {
    fn add(&mut self, item: &Item, package: &mut Package) -> Result<RowOutcome>;

    /// Writes whatever had to wait for the last row.
    fn finish(self: Box<Self>, _package: &mut Package) -> Result<()> {
        Ok(())
    }
}
