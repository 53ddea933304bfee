//! What a format is given to write.

use std::path::Path;

use crate::base::error::Result;
use crate::base::message::Localised;
use crate::files::package::Package;
use crate::model::{Kind, Prediction, Region, Sample};

/// What holds for a whole export.
#[derive(Default)]
pub(crate) struct Setting {
    /// Safe in a file's name.
    pub name: String,
    /// Of `train`, `validation` and `test`. Samples that are in none go to `train`.
    pub splits: Vec<&'static str>,
    /// Each item has a `rejected` answer.
    pub is_preference: bool,
    /// The user gave the prompt.
    pub has_prompt: bool,
    /// Each label is a task's target already, and is written as it is.
    pub has_targets: bool,
    /// Every attribute that an item has.
    pub attributes: Vec<String>,
}

/// One row of an export: a sample, or one region cut out of a page.
pub(crate) struct Item<'a> {
    pub id: &'a str,
    /// For a region, its page.
    pub sample: &'a Sample,
    pub kind: Kind,
    /// A page's is its contents in reading order.
    pub label: Option<&'a str>,
    /// A whole page's, in reading order, each with the fields that its source had. None for anything else.
    pub regions: Option<&'a [(&'a Region, serde_json::Map<String, serde_json::Value>)]>,
    /// `train`, `validation` or `test`. An annotation tool may also get `other`.
    pub split: &'static str,
    /// What the model is asked, without `<image>`.
    pub prompt: &'a str,
    /// The sample's own conversation up to the label. Empty for a region, and where the user gave the prompt.
    pub messages: &'a [serde_json::Value],
    /// A run's wrong answer.
    pub rejected: Option<&'a str>,
    /// By run name.
    pub predictions: &'a [(&'a str, &'a Prediction)],
    /// What the sample's source said that Errata has no use for.
    pub fields: &'a serde_json::Map<String, serde_json::Value>,
    /// The image to copy or embed. It is upright, and there only during `add`. A preview is given the source.
    pub file: Option<&'a Path>,
    /// Safe, with no folder, and unique in the export even without its extension.
    pub file_name: &'a str,
    /// Of the upright image.
    pub size: [u32; 2],
}

pub(crate) enum Outcome {
    Written,
    /// With something lost or changed that the user should know of.
    WrittenBut(Localised),
    /// Nothing of it was written.
    Skipped(Localised),
}

/// A preview runs the same code on a package that writes nothing.
pub(crate) trait Writer: Send {
    fn add(&mut self, item: &Item, package: &mut Package) -> Result<Outcome>;

    fn finish(self: Box<Self>, package: &mut Package) -> Result<()>;
}
