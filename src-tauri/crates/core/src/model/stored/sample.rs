//! The values of a sample's own fields. They are stored in the log.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use ts_rs::TS;

/// The value of `Field::Status`: how far the review of a sample has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Unreviewed,
    Approved,
    Rework,
    Rejected,
}

impl Status {
    /// Reads a status as a person or a file writes it, in any letter case.
    pub(crate) fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.trim().to_lowercase().into()).ok()
    }

    /// The value to store. Unreviewed is stored as no value, so that going back to it is no change from the import.
    pub(crate) fn stored(self) -> Option<Self> {
        (self != Self::Unreviewed).then_some(self)
    }
}

/// The value of `Field::Kind`: what a sample's image shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Text,
    Code,
    Table,
    Formula,
    Chart,
    Seal,
    Page,
}

/// The value of `Field::Image`: where a sample's image is, and the hash of its content.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ImageRef {
    pub root: String,
    /// Under the root, with `/` between its parts.
    pub path: String,
    /// None when the file could not be read at import.
    pub sha256: Option<String>,
}

/// The value of `Field::Record` on a sample: source data that Errata does not use, but gives back on export.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    /// The conversation that leads up to the label.
    pub messages: Vec<Value>,
    pub manifest: Fields,
    pub test: Fields,
}

/// The value of `Field::Declared`: what a source claimed about a sample, where the import found it to be wrong.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Declared {
    /// The id that the sample should have had, but that another sample had taken.
    pub id: Option<String>,
    /// Whether the source's files stated that id. Format 3 did not record this.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_id_stated: bool,
    pub image_sha256: Option<String>,
    pub annotation_sha256: Option<String>,
    pub is_listed_twice: bool,
}

/// The value of `Field::Origin`: who made a label. A label that a person made has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    Model,
}

/// The value of `Field::Page`: what a page's source said about the page as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Page {
    /// The name of the file that it came in.
    pub file: String,
    /// The width and height of the upright image. Sources state them too, but often swapped.
    pub size: [u32; 2],
    /// Its regions' ids, in the order of the file.
    pub regions: Vec<String>,
    /// Pairs of regions that are pieces of one paragraph.
    pub truncated: Vec<[String; 2]>,
    /// Its source record, without the regions.
    pub fields: Fields,
    /// Whether it came as an image alone. Such a page with no regions is unlabelled, not empty.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_bare: bool,
}

/// The fields of a source record that Errata does not know. They stay unparsed until an export needs them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fields(Box<RawValue>);

impl Fields {
    pub fn new(fields: &Map<String, Value>) -> Self {
        Self(serde_json::value::to_raw_value(fields).expect("JSON serialises"))
    }

    /// Whether the word is anywhere in its JSON. Asking first saves parsing that.
    pub fn mentions(&self, word: &str) -> bool {
        self.0.get().contains(word)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.mentions(key) && self.to_map().get(key) == Some(&Value::Bool(true))
    }

    pub fn to_map(&self) -> Map<String, Value> {
        serde_json::from_str(self.0.get()).unwrap_or_default()
    }
}

impl Default for Fields {
    fn default() -> Self {
        Self::new(&Map::new())
    }
}

impl PartialEq for Fields {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}
