//! What a format is given to read, and what it makes of that.

use std::collections::BTreeMap;
use std::path::PathBuf;

use indexmap::IndexMap;

use crate::base::error::Result;
use crate::features::import::ImportRequest;
use crate::features::import::reader::Reader;
use crate::files::values::Row;
use crate::model::{Kind, Prediction, Region, Status};

pub(crate) struct Input<'a> {
    pub request: &'a ImportRequest,
    /// The folder that was named, or the named file's own.
    pub root: PathBuf,
    /// The named file alone, or every file under the folder. They are paths from the root, in natural order.
    pub files: Vec<String>,
    pub is_folder: bool,
}

pub(crate) enum EntryImage {
    /// From the root, with `/` between its parts. The file may be missing. A URL or an absolute path stays as written.
    Path(String),
    /// Inside the format's own file. The name is as written there, and not to be trusted.
    Embedded { name: String, bytes: Vec<u8> },
}

impl Default for EntryImage {
    fn default() -> Self {
        Self::Path(String::new())
    }
}

/// One image as a format has it. What is None, the file is silent on.
#[derive(Default)]
pub(crate) struct Entry {
    /// The image's stem unless given.
    pub id: Option<String>,
    /// The reader made `id` from a file's name.
    pub is_id_made: bool,
    pub image: EntryImage,
    pub kind: Option<Kind>,
    pub label: Option<String>,
    /// These make it a page. Each comes with the fields that Errata has no use for.
    pub regions: Option<Vec<(Region, Row)>>,
    /// What the file says of the image's size, for when the image is missing.
    pub size: Option<[u32; 2]>,
    pub category: Option<String>,
    pub difficulty: Option<String>,
    pub status: Option<Status>,
    pub attributes: BTreeMap<String, String>,
    /// The conversation that leads up to the label.
    pub messages: Option<Vec<serde_json::Value>>,
    /// Kept, and given back on export.
    pub fields: Row,
    /// Its record has the key that Errata adds to what it exports for another tool.
    pub was_exported: bool,
    /// By run name.
    pub predictions: IndexMap<String, Prediction>,
}

/// Takes a format's entries one at a time, so that embedded images need not all be in memory.
pub(crate) struct Intake<'a, 'job> {
    pub reader: &'a mut Reader<'job>,
    /// Is given each entry with its place, such as `Label.txt:3`, and itself reports one that cannot be a sample.
    pub take: &'a mut dyn FnMut(Entry, &str) -> Result<()>,
}
