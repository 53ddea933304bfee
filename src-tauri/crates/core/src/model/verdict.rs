//! Predictions and marks as the log stores them. These shapes are part of the workspace format.

use std::collections::BTreeMap;

use errata_metrics::rules::assess;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use crate::base::hash::{in_hex, sha256};
use crate::base::message::Localised;
use crate::model::scheme::Scheme;

/// By dimension id.
pub(crate) type Marks = BTreeMap<String, u8>;

/// The fields of a source record that Errata does not know. They stay unparsed until an export wants them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fields(Box<RawValue>);

impl Fields {
    pub fn new(fields: &Map<String, Value>) -> Self {
        Self(serde_json::value::to_raw_value(fields).expect("JSON serialises"))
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Prediction {
    pub text: String,
    /// The SHA-256 of the image that it was made from, if that is known.
    pub image: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<super::FoundRegion>,
    pub fields: Fields,
}

impl Prediction {
    /// The field that keeps what was passed over while it was made.
    pub const WARNINGS: &str = "parser_warnings";

    pub fn warnings(&self) -> Vec<Localised> {
        let kept = self.fields.to_map().remove(Self::WARNINGS);
        kept.and_then(|kept| serde_json::from_value(kept).ok()).unwrap_or_default()
    }

    pub fn is_of_another_image(&self, image: Option<&str>) -> bool {
        self.image.as_deref().zip(image).is_some_and(|(then, now)| then != now)
    }
}

/// The SHA-256 of the label and the prediction that marks were given for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Basis {
    pub label: String,
    pub prediction: String,
}

impl Basis {
    /// Beside another image a prediction is another one, so that whatever was said of it before is stale.
    pub fn of(label: Option<&str>, prediction: Option<&Prediction>, image: Option<&str>) -> Self {
        Self::beside(sha256(label.unwrap_or_default()), prediction, image)
    }

    /// The same, with the label's hash.
    pub fn beside(label: String, prediction: Option<&Prediction>, image: Option<&str>) -> Self {
        let text = prediction.map_or("", |prediction| &prediction.text);
        let other_image = image.filter(|_| prediction.is_some_and(|prediction| prediction.is_of_another_image(image)));
        Self { label, prediction: in_hex(Sha256::new_with_prefix(other_image.unwrap_or_default()).chain_update(text)) }
    }
}

/// A person's mark or tags.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Given<T> {
    pub value: T,
    pub basis: Basis,
}

/// A person's word that these marks and tags hold for these texts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Confirmation {
    pub marks: Marks,
    pub tags: Vec<String>,
    pub basis: Basis,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub marks: Marks,
    pub tags: Vec<String>,
    pub reason: String,
    /// Only the built-in judge speaks both languages, and its verdicts are not stored.
    #[serde(skip)]
    pub reason_zh: Option<String>,
    pub needs_review: bool,
    pub basis: Basis,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recorded: Option<Recorded>,
    pub fields: Fields,
}

/// What a judge's record says of a prediction that the workspace does not have.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Recorded {
    pub ned: f64,
    pub prediction_chars: usize,
}

impl Verdict {
    /// The built-in judge's verdict, in the scheme's vocabulary.
    pub fn by_rules(scheme: &Scheme, label: &str, prediction: &str, basis: Basis) -> Self {
        let assessment = assess(label, prediction);
        let marks: Marks = (scheme.dimensions.iter())
            .filter_map(|dimension| Some((dimension.id.clone(), assessment.mark(dimension.measures?))))
            .collect();
        let raised = scheme.tags.iter().filter(|tag| tag.raised_by.is_some_and(|by| assessment.findings.contains(&by)));
        let mut tags: Vec<String> = raised.map(|tag| tag.id.clone()).collect();
        scheme.add_clean_tag(&mut tags, &marks);
        tags.sort();
        Self {
            marks,
            tags,
            reason: assessment.reason_en,
            reason_zh: Some(assessment.reason_zh),
            needs_review: false,
            basis,
            recorded: None,
            fields: Fields::default(),
        }
    }

    pub fn localised_reason(&self) -> Localised {
        Localised { en: self.reason.clone(), zh: self.reason_zh.as_ref().unwrap_or(&self.reason).clone() }
    }

    /// An absent dimension is 0.
    pub fn mark(&self, dimension: &str) -> u8 {
        self.marks.get(dimension).copied().unwrap_or(0)
    }
}
