//! Edit lines: the JSON objects that `errata edit` reads and the window sends. They are parsed strictly, unlike an
//! import.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Deserializer};
use serde_json::Value;
use ts_rs::TS;

use crate::base::error::{Error, Result, input_error};
use crate::files::text;
use crate::model::{Kind, Status};

/// Changes to one sample. The keys that it may have depend on `run` and `region`.
///
/// With `run`: `dimension_scores`, `error_tags`, `note` and `confirm`; null clears an override, or one mark of it.
/// With `region`: `content`, `class`, `outline`, `rotation`, `ignore`, `deleted`, `attributes`, and `after` or `order`;
/// or with `run` too, `error_tags`.
/// With neither: the rest; null removes a label, category, difficulty or attribute.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct EditLine {
    #[serde(deserialize_with = "id")]
    pub sample: String,
    pub run: Option<String>,
    #[serde(default, deserialize_with = "optional_id")]
    pub region: Option<String>,
    pub kind: Option<Kind>,
    #[serde(default, deserialize_with = "nullable")]
    pub content: Option<Option<String>>,
    pub class: Option<String>,
    #[ts(as = "Option<Vec<[f64; 2]>>")]
    pub outline: Option<Value>,
    pub rotation: Option<u16>,
    pub ignore: Option<bool>,
    pub deleted: Option<bool>,
    /// The region that this one is to follow in the reading order; null puts it at the front.
    #[serde(default, deserialize_with = "nullable_id")]
    pub after: Option<Option<String>>,
    /// Null takes it out of the reading order.
    #[serde(default, deserialize_with = "nullable")]
    pub order: Option<Option<f64>>,
    #[serde(default, deserialize_with = "nullable")]
    pub label: Option<Option<String>>,
    #[serde(default, deserialize_with = "nullable")]
    pub category: Option<Option<String>>,
    #[serde(default, deserialize_with = "nullable")]
    pub difficulty: Option<Option<String>>,
    #[ts(as = "Option<BTreeMap<String, Option<String>>>")]
    pub attributes: Option<BTreeMap<String, Value>>,
    #[serde(default, deserialize_with = "status")]
    pub status: Option<Status>,
    #[serde(default, deserialize_with = "nullable")]
    pub note: Option<Option<String>>,
    #[serde(default, deserialize_with = "nullable")]
    #[ts(as = "Option<Option<BTreeMap<String, Option<u8>>>>")]
    pub dimension_scores: Option<Option<BTreeMap<String, Value>>>,
    #[serde(default, deserialize_with = "nullable")]
    pub error_tags: Option<Option<Vec<String>>>,
    #[serde(default, deserialize_with = "nullable")]
    pub confirm: Option<Option<bool>>,
    /// Whether the label is a model's text. It is then marked so until a person approves it.
    pub model_made: Option<bool>,
    /// The key of a doubt that is not to be raised again.
    pub dismiss: Option<String>,
    /// The source of a proposal, which becomes the label.
    pub accept: Option<String>,
    /// The source of a proposal that is turned down.
    pub reject: Option<String>,
    /// The file and line, for messages.
    #[serde(skip)]
    #[ts(skip)]
    pub place: Option<String>,
}

impl EditLine {
    /// Adds this line's place to an error.
    pub(super) fn locate(&self, error: Error) -> Error {
        match &self.place {
            Some(place) => error.at(place),
            None => error,
        }
    }
}

/// Tells a key that is null from one that is absent.
fn nullable<'de, D: Deserializer<'de>, T: Deserialize<'de>>(value: D) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(value).map(Some)
}

/// Accepts a number as an id, since images are often numbered.
fn id<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    match Value::deserialize(value)? {
        Value::Number(number) => Ok(number.to_string()),
        other => String::deserialize(other).map_err(serde::de::Error::custom),
    }
}

fn optional_id<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    Option::<Value>::deserialize(value)?.map(id).transpose().map_err(serde::de::Error::custom)
}

fn nullable_id<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Option<String>>, D::Error> {
    optional_id(value).map(Some)
}

/// Accepts a status in any case, and null for `unreviewed`.
fn status<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Status>, D::Error> {
    let Some(name) = Option::<String>::deserialize(value)? else { return Ok(Some(Status::Unreviewed)) };
    Status::deserialize(Value::from(name.trim().to_lowercase())).map(Some).map_err(serde::de::Error::custom)
}

/// Reads JSONL. `name` is for messages.
pub fn read_edit_lines(source: impl Read, name: &Path) -> Result<Vec<EditLine>> {
    let mut lines = Vec::new();
    text::each_line(source, name, |record| {
        let place = format!("{}:{}", name.display(), record.line);
        let line = record.parse().and_then(|fields| {
            serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| {
                let cause = error.to_string();
                input_error!("{cause}. Correct the line.", "{cause}。请修正该行。")
            })
        });
        let line: EditLine = line.map_err(|error| error.at(&place))?;
        lines.push(EditLine { place: Some(place), ..line });
        Ok(())
    })?;
    Ok(lines)
}
