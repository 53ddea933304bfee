//! The values of the fields that a sample has for each run: predictions, verdicts and a person's overrides. They are
//! stored in the log.

use std::collections::BTreeMap;

use errata_metrics::geometry::Point;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Fields;

/// The value of `Field::Prediction`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Prediction {
    pub text: String,
    /// The SHA-256 of the image that it was made from, if that is known.
    pub image: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<FoundRegion>,
    pub fields: Fields,
}

impl Prediction {
    /// The key in `fields` of the warnings that were raised while the prediction was made.
    pub const WARNINGS: &str = "parser_warnings";
    /// The key in `fields` that is true if the built-in reader made the prediction.
    pub const BY_READER: &str = "built_in_reader";

    pub fn is_by_reader(&self) -> bool {
        self.fields.is_true(Self::BY_READER)
    }
}

/// A region that a run found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct FoundRegion {
    /// In the run's own words.
    pub class: String,
    /// In fractions of the page.
    pub outline: Vec<Point>,
    pub rotation: Option<u16>,
    pub content: Option<String>,
}

/// A mark for each dimension, by the dimension's id.
pub(crate) type Marks = BTreeMap<String, u8>;

/// The value of `Field::Verdict`: one judge's marks and tags for one prediction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub marks: Marks,
    pub tags: Vec<String>,
    pub reason: String,
    /// The reason in Chinese. Only the built-in judge gives one, and its verdicts are not stored.
    #[serde(skip)]
    pub reason_zh: Option<String>,
    pub needs_review: bool,
    pub basis: Basis,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recorded: Option<Recorded>,
    pub fields: Fields,
}

impl Verdict {
    /// The key in `fields` of a verdict that is one rating, from 0 to 1. Its marks are that rating, rounded.
    pub const RATING: &str = "rating_0_1";
}

/// What a judge's record says about a prediction that the workspace does not have.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Recorded {
    pub ned: f64,
    pub prediction_chars: usize,
}

/// The SHA-256 of the label and of the prediction that marks were given for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Basis {
    pub label: String,
    pub prediction: String,
}

/// The value of `Field::Mark` and of `Field::Tags`: a person's override, with the texts that it was given for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Given<T> {
    pub value: T,
    pub basis: Basis,
}

/// The value of `Field::Confirm`: a person's statement that these marks and tags are right for these texts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Confirmation {
    pub marks: Marks,
    pub tags: Vec<String>,
    pub basis: Basis,
}
