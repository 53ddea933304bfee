//! The train, validation and test splits, and which of them a sample came in.

use super::{Fields, Record, Sample};
use crate::files::values::{attribute_text, attribute_values};

pub(crate) const SPLITS: [&str; 3] = ["train", "validation", "test"];
/// Stands for any other split, such as `holdout`. Only the formats of annotation tools get its samples.
pub(crate) const OTHER_SPLIT: &str = "other";
/// The attribute that names a sample's split.
pub(crate) const SPLIT: &str = "split";

/// The split that a sample came with, as an attribute or else as a field of its record. One with none is for training.
pub(crate) fn own_split(sample: &Sample, record: &Record) -> &'static str {
    let attribute = sample.attributes.iter().find(|(name, _)| name.eq_ignore_ascii_case(SPLIT));
    let field = || {
        let mut fields = [&record.manifest, &record.test].into_iter().flat_map(Fields::to_map);
        let (_, value) = fields.find(|(name, _)| name.eq_ignore_ascii_case(SPLIT))?;
        attribute_text(&value).unwrap_or_else(|_| Some(value.to_string()))
    };
    split_of_values(attribute_values(&attribute.map(|(_, value)| value.clone()).or_else(field).unwrap_or_default()))
}

/// The split that the values of a sample's attribute name.
pub(crate) fn split_of_values<'a>(values: impl Iterator<Item = &'a str>) -> &'static str {
    let joined = Vec::from_iter(values).join("|");
    if joined.is_empty() { SPLITS[0] } else { split_named(&joined).unwrap_or(OTHER_SPLIT) }
}

/// The split that a word names. These are the words that Hugging Face `datasets` knows.
pub(crate) fn split_named(word: &str) -> Option<&'static str> {
    match word.to_ascii_lowercase().as_str() {
        "train" | "training" => Some("train"),
        "validation" | "valid" | "dev" | "val" => Some("validation"),
        "test" | "testing" | "eval" | "evaluation" => Some("test"),
        _ => None,
    }
}
