//! An entry, which is what one record of a format says about one image, and the sink that takes entries.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::{LabelPlace, Reader, Samples, Unpacked};
use crate::base::error::{Error, Result, input_error};
use crate::files::values::Row;
use crate::model::{Kind, Prediction, Region, Status};

/// The field of a record that says a model made its label, and no person has approved it yet.
pub(crate) const LABEL_SOURCE: &str = "label_source";

pub(crate) enum EntryImage {
    /// A path from the root, with `/` between its parts. The file may be missing. A URL or an absolute path stays as
    /// it was written.
    Path(String),
    /// An image inside the format's own file. The name is as written there, and is not safe to use as a path.
    Embedded { name: String, bytes: Vec<u8> },
}

impl Default for EntryImage {
    fn default() -> Self {
        Self::Path(String::new())
    }
}

/// A field is None if the record does not state it.
#[derive(Default)]
pub(crate) struct Entry {
    /// The default is the image's stem.
    pub id: Option<String>,
    /// The record does not state `id`: it was made from a file's name.
    pub is_id_made: bool,
    pub image: EntryImage,
    pub kind: Option<Kind>,
    pub label: Option<String>,
    /// The default is the record itself, if that is JSON.
    pub label_place: Option<LabelPlace>,
    /// An entry with regions is a page. Each region comes with the fields that Errata has no use for.
    pub regions: Option<Vec<(Region, Row)>>,
    /// The image's size as the file states it. It is used if the image is missing.
    pub size: Option<[u32; 2]>,
    pub category: Option<String>,
    pub difficulty: Option<String>,
    pub status: Option<Status>,
    pub attributes: BTreeMap<String, String>,
    /// The conversation that leads up to the label.
    pub messages: Option<Vec<serde_json::Value>>,
    /// The fields that Errata has no use for. They are kept, and written back on export.
    pub fields: Row,
    /// The record has the key that Errata adds to what it exports for another tool.
    pub was_exported: bool,
    /// By run name.
    pub predictions: IndexMap<String, Prediction>,
}

/// Where a format puts what it reads. It takes one entry at a time, so embedded images need not all be in memory.
pub(crate) struct EntrySink<'a, 'job> {
    pub reader: &'a mut Reader<'job>,
    pub collector: &'a mut dyn Collector,
}

/// Collects a source's samples. The import implements it.
pub(crate) trait Collector {
    /// Makes the entry a sample, or merges it with an earlier entry for the same image. `place` is where it was read,
    /// such as `Label.txt:3`. An entry that cannot be a sample is reported by the collector, and is no error here.
    fn add(&mut self, entry: Entry, place: &str) -> Result<()>;

    /// Stores an image that has no file of its own, and gives its path among such images.
    fn add_image(&mut self, name: &str, bytes: &[u8]) -> Result<(String, Unpacked)>;

    /// Adds a run's prediction for the sample at an index of `samples`.
    fn add_prediction(&mut self, sample: usize, run: &str, prediction: Prediction) -> Result<()>;

    /// The samples so far, for a format with its own rules for merging records, which adds whole samples.
    fn samples(&mut self) -> &mut Samples;
}

pub(crate) fn not_an_image(written: &str) -> Error {
    let image: String = written.chars().take(200).collect();
    input_error!(
        "`{image}` is no PNG, JPEG, WebP, BMP, GIF or TIFF file. Convert it, or correct the line.",
        "`{image}` 不是 PNG、JPEG、WebP、BMP、GIF 或 TIFF 文件。请转换格式或修正该行。"
    )
}
