//! A sample as its source's files state it, before it is matched with a workspace.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{LabelPlace, SourcePage};
use crate::files::paths::last_part;
use crate::files::spill::{DiskVec, Spillable};
use crate::model::{Declared, Fields, ImageRef, Kind, Origin, Status};

pub(crate) type Samples = DiskVec<SourceSample>;

/// A field is None if the files do not state it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct SourceSample {
    pub id: String,
    /// The image's path from the root.
    pub path: String,
    pub sha256: Option<String>,
    pub is_missing: bool,
    /// Set for an embedded image. Its `path` is then from the folder that it is unpacked into.
    pub unpacked: Option<Unpacked>,
    /// The id of the workspace's sample that a table's row names.
    pub extends: Option<String>,
    /// Its label was read from a file of its own.
    pub has_annotation: bool,
    /// It names a file for its label, and that file is missing.
    pub lacks_annotation: bool,
    /// The SHA-256 that its manifest gives for its label.
    pub stated_label_sha256: Option<String>,
    /// Its record has the key that Errata adds to what it exports for another tool.
    pub was_exported: bool,
    pub declared: Declared,
    pub origin: Option<Origin>,
    pub kind: Option<Kind>,
    pub page: Option<SourcePage>,
    pub label: Option<String>,
    pub label_places: Vec<LabelPlace>,
    /// Where its image is listed again with another label, which does not count.
    pub other_places: Vec<LabelPlace>,
    pub overridden: Option<Overridden>,
    pub category: Option<String>,
    pub difficulty: Option<String>,
    pub status: Option<Status>,
    pub note: Option<String>,
    pub attributes: BTreeMap<String, String>,
    pub messages: Option<Vec<Value>>,
    pub manifest_fields: Option<Fields>,
    pub test_fields: Option<Fields>,
}

/// An image that was embedded in one of the source's files.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Unpacked {
    pub sha256: String,
    /// None for a broken image.
    pub size: Option<(u32, u32)>,
}

/// The label that an earlier file of a folder gave to an image that a later file labels too.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Overridden {
    pub label: Option<String>,
    pub page: Option<SourcePage>,
    /// The name of the later file.
    pub by: String,
}

impl Spillable for SourceSample {
    fn long_text(&mut self) -> Option<&mut String> {
        self.label.as_mut()
    }
}

impl SourceSample {
    pub fn image_under(&self, root: &str) -> ImageRef {
        ImageRef { root: root.to_owned(), path: self.path.clone(), sha256: self.sha256.clone() }
    }

    /// Notes where its image is listed again. A correction goes there too if that place has the same label.
    pub fn add_repeated_places(&mut self, label: Option<&str>, places: impl IntoIterator<Item = LabelPlace>) {
        let is_the_same = label.is_some() && label == self.label.as_deref();
        if is_the_same { &mut self.label_places } else { &mut self.other_places }.extend(places);
    }

    /// Remembers the label from an `earlier` file, which this sample's replaces. `place` is where this one was read.
    pub fn note_overridden(&mut self, earlier: &Self, place: &str) {
        if (self.label.is_some() && earlier.label.is_some()) || (self.page.is_some() && earlier.page.is_some()) {
            let by = last_part(place).rsplit_once(':').map_or(last_part(place), |(file, _)| file).to_owned();
            self.overridden = Some(Overridden { label: earlier.label.clone(), page: earlier.page.clone(), by });
        }
    }
}
