//! Reading predictions and verdicts, and making the built-in judge's verdict.

use errata_metrics::judge::assess;

use super::{Basis, Fields, Marks, Prediction, Verdict};
use crate::base::message::Localised;
use crate::model::scheme::Scheme;

impl Prediction {
    /// The warnings that were raised while it was made.
    pub fn warnings(&self) -> Vec<Localised> {
        let kept = self.fields.to_map().remove(Self::WARNINGS);
        kept.and_then(|kept| serde_json::from_value(kept).ok()).unwrap_or_default()
    }

    /// Whether it is known to have been made from another image than the one with this hash.
    pub fn is_of_another_image(&self, image: Option<&str>) -> bool {
        self.image.as_deref().zip(image).is_some_and(|(then, now)| then != now)
    }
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

    /// The mark for a dimension. An absent one counts as 0, as in the benchmark.
    pub fn mark(&self, dimension: &str) -> u8 {
        self.marks.get(dimension).copied().unwrap_or(0)
    }
}
