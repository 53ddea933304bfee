//! The hashes that say what a judgement was given for. They are stored in the log, as values or as keys of fields.
//!
//! If one were computed differently, every stored approval, verdict or dismissal of that kind would stop applying.

use std::ops::Range;

use errata_metrics::geometry::Point;
use errata_metrics::span_change::SpanChange;
use sha2::{Digest, Sha256};

use super::{Basis, Prediction, SelfCheckResult};
use crate::base::hash::{in_hex, sha256};
use crate::base::json::to_json;
use crate::model::{Region, Sample};

/// The number of hexadecimal digits in a key of `Field::Dismissed`.
const DISMISSAL_DIGITS: usize = 16;
/// How many characters on each side of a doubtful span go into its key, at most.
const CONTEXT_CHARS: usize = 8;

impl Basis {
    /// The basis of a judgement on these texts. `image` is the hash of the sample's image as it is now.
    pub fn of(label: Option<&str>, prediction: Option<&Prediction>, image: Option<&str>) -> Self {
        Self::with_label_hash(sha256(label.unwrap_or_default()), prediction, image)
    }

    /// The same as `of`, for a caller that has the label's hash already.
    pub fn with_label_hash(label: String, prediction: Option<&Prediction>, image: Option<&str>) -> Self {
        let mut hasher = Sha256::new();
        if let Some(prediction) = prediction {
            // Once the image is replaced, the prediction hashes differently, so earlier judgements of it are stale.
            if prediction.is_of_another_image(image) {
                hasher.update(image.unwrap_or_default());
            }
            hasher.update(&prediction.text);
        }
        Self { label, prediction: in_hex(hasher) }
    }
}

/// The value of `Field::Approval`: a hash of the image, the label and the regions.
pub(crate) fn approval_hash(sample: &Sample) -> String {
    let mut regions = Vec::new();
    for Region { class, outline, rotation, order, ignore, content, .. } in sample.regions_as_read() {
        regions.push((class, outline, rotation, order.is_some(), ignore, content));
    }
    sha256(to_json(&(&sample.image.sha256, &sample.label, regions)))
}

/// A hash of all that goes into the two pictures of a self-check, for one region or for the sample itself.
///
/// A page's layout is drawn without content, so correcting a text leaves the layout's hash as it was.
pub(crate) fn self_check_hash(sample: &Sample, region: Option<&Region>) -> String {
    let shape = |region: &Region| to_json(&(&region.class, &region.outline, region.rotation));
    let drawn = match region {
        Some(region) => to_json(&(shape(region), &region.content)),
        None if sample.page.is_some() => {
            let layout = sample.regions_as_read().into_iter().map(|region| (shape(region), region.order.is_some()));
            to_json(&Vec::from_iter(layout))
        }
        None => to_json(&(sample.kind, &sample.label)),
    };
    sha256(to_json(&(&sample.image.sha256, drawn)))
}

/// The key that dismisses a self-check finding. It leaves out the reason, so the finding stays dismissed if a later
/// check words it differently.
pub(crate) fn self_check_key(region: &str, check: &SelfCheckResult) -> String {
    dismissal_key(to_json(&(region, &check.basis, check.opinion.error, &check.opinion.correction)))
}

/// The key that dismisses a doubt about a span of a label, which is given in bytes. The words next to the span stand
/// for its position, so the doubt stays dismissed after edits elsewhere in the label.
pub(super) fn span_doubt_key(label: &str, span: Range<usize>, alternative: &str) -> String {
    fn first_word(chars: impl Iterator<Item = char>) -> String {
        chars.skip_while(|c| c.is_whitespace()).take_while(|c| !c.is_whitespace()).take(CONTEXT_CHARS).collect()
    }
    let before = first_word(label[..span.start].chars().rev());
    let after = first_word(label[span.end..].chars());
    dismissal_key([before.as_str(), &label[span], alternative, after.as_str()].join("\0"))
}

/// Like `span_doubt_key`, for a span of a region's content. An empty region stands for the label.
pub(crate) fn change_key(region: &str, text: &str, change: &SpanChange) -> String {
    let key = span_doubt_key(text, change.span(), &change.alternative);
    if region.is_empty() { key } else { dismissal_key(to_json(&(region, key))) }
}

/// The key that dismisses a doubt about a region's whole content, or about its outline.
pub(crate) fn region_doubt_key(region: &str, content: Option<&str>, outline: Option<&[Point]>) -> String {
    dismissal_key(to_json(&(region, content, outline)))
}

fn dismissal_key(text: String) -> String {
    sha256(text)[..DISMISSAL_DIGITS].to_owned()
}
