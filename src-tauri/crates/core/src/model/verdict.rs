//! Reading predictions and verdicts, and making the built-in judge's verdict.

use errata_metrics::document::content;
use errata_metrics::grading::{TOP_MARK, nearest_mark};
use errata_metrics::judge::{Aspect, assess};

use super::{Basis, Fields, Kind, Marks, Prediction, Verdict};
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
    pub fn by_rules(scheme: &Scheme, kind: Kind, label: &str, prediction: &str, basis: Basis) -> Self {
        let assessment = assess(label, prediction);
        // One mark for a table or a formula is its content score, since other notation is no fault there.
        let mark = |aspect| match aspect {
            Aspect::Overall if let Some(score) = content::of_element(kind.compared_as(), label, prediction) => {
                (score * f64::from(TOP_MARK)).round() as u8
            }
            _ => assessment.mark(aspect),
        };
        let marks: Marks = (scheme.dimensions.iter())
            .filter_map(|dimension| Some((dimension.id.clone(), mark(dimension.measures?))))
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

    /// The rating that its marks were rounded from. None if there is none, or if the marks were changed in a file since.
    pub fn rating(&self) -> Option<f64> {
        let rating = self.fields.mentions(Self::RATING).then(|| self.fields.to_map())?.get(Self::RATING)?.as_f64()?;
        ((0.0..=1.0).contains(&rating) && self.marks.values().all(|mark| *mark == nearest_mark(rating)))
            .then_some(rating)
    }

    pub fn localised_reason(&self) -> Localised {
        Localised { en: self.reason.clone(), zh: self.reason_zh.as_ref().unwrap_or(&self.reason).clone() }
    }

    /// The mark for a dimension. An absent one counts as 0, as in the benchmark.
    pub fn mark(&self, dimension: &str) -> u8 {
        self.marks.get(dimension).copied().unwrap_or(0)
    }
}
