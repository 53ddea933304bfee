//! Metadata that an annotation tool has no field for. It is exported under one key, which the tool keeps without
//! reading it, so it comes back on import.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::region_of_class;
use crate::base::error::{Result, input_error};
use crate::files::text::without_position;
use crate::files::values::Row;
use crate::formats::reading::{Entry, LABEL_SOURCE};
use crate::formats::writing::Item;
use crate::model::splits::OTHER_SPLIT;
use crate::model::{Kind, Origin, Region};

pub(crate) const METADATA_KEY: &str = "errata";

fn take_metadata<T: Default + DeserializeOwned>(row: &mut Row) -> Result<T> {
    let metadata = serde_json::from_value::<Option<T>>(row.shift_remove(METADATA_KEY).unwrap_or(Value::Null));
    metadata.map(Option::unwrap_or_default).map_err(|error| {
        let cause = without_position(&error);
        input_error!(
            "`{METADATA_KEY}` is not as Errata wrote it ({cause}). Remove that key.",
            "`{METADATA_KEY}` 与 Errata 写出的格式不符（{cause}），请删除该字段。"
        )
    })
}

fn is_usual<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// It is written into users' files, so its keys must stay. So must those of `RegionMetadata`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SampleMetadata {
    id: Option<String>,
    kind: Option<Kind>,
    #[serde(skip_serializing_if = "is_usual")]
    category: Option<String>,
    #[serde(skip_serializing_if = "is_usual")]
    difficulty: Option<String>,
    #[serde(skip_serializing_if = "is_usual")]
    label_source: Option<Origin>,
    attributes: BTreeMap<String, String>,
    /// The regions' metadata by id, for a tool that would not keep it in the regions themselves.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub regions: BTreeMap<String, RegionMetadata>,
}

impl SampleMetadata {
    pub fn of(item: &Item) -> Self {
        let mut attributes = item.sample.attributes.clone();
        if item.split != OTHER_SPLIT {
            attributes.insert("split".into(), item.split.into());
        }
        Self {
            id: Some(item.id.to_owned()),
            kind: Some(item.kind),
            category: item.sample.category.clone(),
            difficulty: item.sample.difficulty.clone(),
            label_source: item.sample.is_model_made().then_some(Origin::Model),
            attributes,
            regions: BTreeMap::new(),
        }
    }

    pub fn take(row: &mut Row) -> Result<Self> {
        take_metadata(row)
    }

    pub fn is_page(&self) -> bool {
        self.kind == Some(Kind::Page)
    }

    /// Adds the metadata to an entry. If regions were drawn since the export, the entry is a page, whatever kind it
    /// was.
    pub fn complete(self, mut entry: Entry) -> Entry {
        let Self { id, kind, category, difficulty, label_source, attributes, .. } = self;
        entry.fields.extend(label_source.map(|origin| (LABEL_SOURCE.to_owned(), json!(origin))));
        let kind = kind.filter(|kind| (*kind == Kind::Page) == entry.regions.is_some());
        Entry { was_exported: id.is_some(), id: id.or(entry.id), kind, category, difficulty, attributes, ..entry }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct RegionMetadata {
    id: Option<String>,
    /// The name that was written and the class that it stands for, if the class cannot be told from the name.
    #[serde(skip_serializing_if = "is_usual")]
    class: Option<[String; 2]>,
    #[serde(skip_serializing_if = "is_usual")]
    rotation: u16,
    #[serde(skip_serializing_if = "is_usual")]
    ignore: bool,
    #[serde(skip_serializing_if = "is_usual")]
    unordered: bool,
    #[serde(skip_serializing_if = "is_usual")]
    attributes: BTreeMap<String, String>,
}

impl RegionMetadata {
    pub fn of(region: &Region, name: &str) -> Self {
        let read = region_of_class(Some(name), None);
        let mut attributes = region.attributes.clone();
        attributes.retain(|key, value| read.attributes.get(key) != Some(value));
        Self {
            id: Some(region.id.clone()),
            class: (read.class != region.class).then(|| [name.to_owned(), region.class.clone()]),
            rotation: region.rotation,
            ignore: region.ignore,
            unordered: region.order.is_none(),
            attributes,
        }
    }

    pub fn take(row: &mut Row) -> Result<Self> {
        take_metadata(row)
    }

    /// The region with this metadata. If its class was changed in the tool, the new class counts.
    pub fn region(self, name: Option<&str>, content: Option<String>) -> Region {
        let mut region = region_of_class(name, content);
        if let Some([_, class]) = self.class.filter(|[written, class]| Some(&**written) == name && !class.is_empty()) {
            region.class = class;
            region.attributes.clear();
        }
        region.attributes.extend(self.attributes);
        Region {
            id: self.id.unwrap_or_default(),
            rotation: Some(self.rotation).filter(|turn| [90, 180, 270].contains(turn)).unwrap_or(0),
            ignore: self.ignore,
            order: if self.unordered { None } else { region.order },
            ..region
        }
    }
}
