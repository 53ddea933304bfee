//! The effective verdict on a prediction: the judge's verdict with a person's overrides applied, graded against the
//! current label and prediction.

use std::borrow::Cow;
use std::sync::OnceLock;

use errata_metrics::canonical::{composed, is_composed};
use errata_metrics::distance::{Chars, Distance};
use errata_metrics::grading::{Grade, Lengths};
use errata_metrics::prediction_fault::{PredictionFault, prediction_fault};

use super::{Basis, Catalog, Kind, Marks, RULES_MODEL, Run, RunOutput, Sample, Verdict};
use crate::base::hash::sha256;

/// One run's prediction compared with the label. Scores, the window and exports all read marks through this.
pub(crate) struct ComparedPrediction<'a> {
    catalog: &'a Catalog,
    label: Option<&'a str>,
    kind: Kind,
    pub run: &'a Run,
    pub output: &'a RunOutput,
    pub prediction: Option<&'a str>,
    /// The hashes of the current label and prediction.
    pub basis: Basis,
    /// In code points as they are written, which is how the benchmark counts. None unless there are both texts.
    pub distance: Option<Distance>,
    /// The other distances. They are worked out once, since deriving a sample's rows asks for each several times.
    composed_distance: OnceLock<Distance>,
    folded_distance: OnceLock<Distance>,
    /// Whether the prediction was made from an image that has since been replaced.
    pub outdated: bool,
}

/// The marks and tags that count for a prediction, and where they came from.
pub(crate) struct EffectiveVerdict<'a> {
    /// The judge's own verdict, unless it was given for another prediction.
    pub verdict: Option<Cow<'a, Verdict>>,
    /// Whether marks are missing because they were given for another prediction.
    pub superseded: bool,
    /// Without a verdict, these are only the marks that a person gave.
    pub marks: Marks,
    pub tags: Vec<String>,
    /// None while any dimension has no mark. The verdict then counts as missing.
    pub grade: Option<Grade>,
    pub ned: Option<f64>,
    pub lengths: Lengths,
    /// Set if some of the marks or tags were given for other texts than the current ones: the hashes of those texts.
    pub stale: Option<Basis>,
    pub overridden: bool,
    pub confirmed: bool,
}

impl Run {
    /// Whether it has any result on a sample. The built-in judge marks a missing prediction too, as an empty one.
    pub fn has_result_for(&self, sample: &Sample) -> bool {
        sample.outputs.contains_key(&self.id) || (sample.label.is_some() && self.judges.contains_key(RULES_MODEL))
    }
}

/// Compares several runs' predictions with one sample's label. It prepares and hashes the label only once.
pub(crate) struct PredictionComparer<'a> {
    catalog: &'a Catalog,
    sample: &'a Sample,
    label_chars: Option<Chars<'a>>,
    label_sha256: String,
}

impl<'a> PredictionComparer<'a> {
    pub fn new(catalog: &'a Catalog, sample: &'a Sample) -> Self {
        let label = sample.label.as_deref();
        Self { catalog, sample, label_chars: label.map(Chars::of), label_sha256: sha256(label.unwrap_or_default()) }
    }

    pub fn compare(&self, run: &'a Run) -> ComparedPrediction<'a> {
        let output = self.sample.output(&run.id);
        let prediction = output.prediction.as_ref();
        let text = prediction.map(|prediction| prediction.text.as_str());
        let image = self.sample.image.sha256.as_deref();
        ComparedPrediction {
            catalog: self.catalog,
            label: self.sample.label.as_deref(),
            kind: self.sample.kind,
            run,
            output,
            prediction: text,
            basis: Basis::with_label_hash(self.label_sha256.clone(), prediction, image),
            distance: self.label_chars.as_ref().zip(text).map(|(label, text)| label.distance_to(text)),
            composed_distance: OnceLock::new(),
            folded_distance: OnceLock::new(),
            outdated: prediction.is_some_and(|prediction| prediction.is_of_another_image(image)),
        }
    }
}

/// Decides which marks and tags count, by the texts that they were given for. It notes the first that were given for
/// other texts than the current ones.
struct BasisFilter<'a, F> {
    current: &'a Basis,
    applies: F,
    /// The other texts of something that counts all the same.
    accepted_other: Option<Basis>,
    /// The other texts of something that does not count.
    refused_other: Option<Basis>,
}

impl<F: Fn(&Basis) -> bool> BasisFilter<'_, F> {
    /// A value that a person has confirmed for the current texts always counts, and is not stale.
    fn accepts(&mut self, basis: &Basis, is_confirmed: bool) -> bool {
        if is_confirmed {
            return true;
        }
        let applies = (self.applies)(basis);
        if basis != self.current {
            let noted = if applies { &mut self.accepted_other } else { &mut self.refused_other };
            noted.get_or_insert_with(|| basis.clone());
        }
        applies
    }
}

impl<'a> ComparedPrediction<'a> {
    pub fn new(catalog: &'a Catalog, sample: &'a Sample, run: &'a Run) -> Self {
        PredictionComparer::new(catalog, sample).compare(run)
    }

    /// The distance after Unicode normalisation, so that canonically equal text is equal.
    pub fn composed_distance(&self) -> Option<Distance> {
        let (label, prediction) = self.label.zip(self.prediction)?;
        Some(*self.composed_distance.get_or_init(|| match self.distance {
            Some(distance) if is_composed(label) && is_composed(prediction) => distance,
            _ => Distance::in_chars(&composed(label), &composed(prediction)),
        }))
    }

    /// The distance in characters under the scheme's comparison rules. The text metrics use it, and judges do not.
    pub fn folded_distance(&self) -> Option<Distance> {
        let comparison = &self.catalog.comparison;
        let graphemes = self.catalog.scheme().graphemes;
        if comparison.is_exact() && !graphemes {
            return self.composed_distance();
        }
        let (label, prediction) = self.label.zip(self.prediction)?;
        let measure = if graphemes { Distance::in_graphemes } else { Distance::in_chars };
        Some(*self.folded_distance.get_or_init(|| measure(&comparison.fold(label), &comparison.fold(prediction))))
    }

    /// How the prediction fails as a whole, if it does.
    pub fn fault(&self) -> Option<PredictionFault> {
        prediction_fault(self.label, self.prediction?, self.composed_distance().map(Distance::ned))
    }

    /// The NED to show and sort by. The comparison rules apply only to a run without a judge.
    pub fn shown_ned(&self, effective: &EffectiveVerdict) -> Option<f64> {
        match self.run.primary {
            Some(_) => self.composed_distance().map(Distance::ned).or(effective.ned),
            None => self.folded_distance().map(Distance::ned),
        }
    }

    /// The verdict that is scored: the primary judge's, if the run has one, with a person's overrides.
    pub fn effective_verdict(&self) -> EffectiveVerdict<'a> {
        self.for_this_prediction(self.run.primary.as_deref(), Some(self.output))
    }

    /// The verdict that a person is shown and can confirm. It is the scored one, unless that lacks marks because they
    /// were given for another prediction. Then it has those marks.
    pub fn to_confirm(&self) -> EffectiveVerdict<'a> {
        let effective = self.effective_verdict();
        if effective.superseded {
            self.combine(self.run.primary.as_deref(), Some(self.output), |_| true)
        } else {
            effective
        }
    }

    /// The primary judge's verdict, with no overrides.
    pub fn without_review(&self) -> EffectiveVerdict<'a> {
        self.for_this_prediction(self.run.primary.as_deref(), None)
    }

    /// Whether a person has given a mark, tags or a confirmation for the current texts.
    pub fn has_current_review(&self) -> bool {
        let RunOutput { marks, tags, confirmation, .. } = self.output;
        marks.values().any(|given| given.basis == self.basis)
            || tags.as_ref().is_some_and(|given| given.basis == self.basis)
            || confirmation.as_ref().is_some_and(|given| given.basis == self.basis)
    }

    /// The verdict of each judge other than the primary one, by key. Overrides do not apply to these.
    pub fn second_opinions(&self) -> impl Iterator<Item = (&'a str, EffectiveVerdict<'a>)> {
        let others = self.run.judges.keys().filter(|key| Some(*key) != self.run.primary.as_ref());
        others
            .map(|key| (key.as_str(), self.for_this_prediction(Some(key), None)))
            .filter(|(_, opinion)| opinion.verdict.is_some())
    }

    /// Any judge's own verdict, if it was given for the current texts.
    pub fn fresh_opinion(&self, judge: &str) -> Option<EffectiveVerdict<'a>> {
        Some(self.for_this_prediction(Some(judge), None)).filter(|own| own.grade.is_some() && own.stale.is_none())
    }

    /// A judge's own verdict. The built-in judge's is computed here, and any other's was stored.
    pub fn verdict(&self, judge: &str) -> Option<Cow<'a, Verdict>> {
        if judge != RULES_MODEL {
            return self.output.verdicts.get(judge).map(Cow::Borrowed);
        }
        let prediction = self.prediction.unwrap_or_default();
        Some(Cow::Owned(Verdict::by_rules(
            self.catalog.scheme(),
            self.kind,
            self.label?,
            prediction,
            self.basis.clone(),
        )))
    }

    /// Whether marks with this basis were given for the current prediction, even if the label or the image has changed.
    fn is_of_this_prediction(&self, basis: &Basis) -> bool {
        let Some(prediction) = self.prediction else { return true };
        if basis.prediction == self.basis.prediction || basis.prediction == sha256(prediction) {
            return true;
        }
        // A verdict that was imported before its prediction knows only the prediction's length.
        let was_imported_first = |verdict: &Verdict| {
            let recorded_length = verdict.recorded.map(|recorded| recorded.prediction_chars);
            verdict.basis == *basis
                && recorded_length == Some(prediction.chars().count())
                && basis.prediction == sha256("")
        };
        self.output.verdicts.values().any(was_imported_first)
    }

    fn for_this_prediction(&self, judge: Option<&str>, review: Option<&RunOutput>) -> EffectiveVerdict<'a> {
        self.combine(judge, review, |basis| self.is_of_this_prediction(basis))
    }

    /// Lays the overrides in `review` over a judge's verdict. A mark or tags count if `applies` accepts the texts that
    /// they were given for, or if a person has confirmed them since.
    fn combine(
        &self,
        judge: Option<&str>,
        review: Option<&RunOutput>,
        applies: impl Fn(&Basis) -> bool,
    ) -> EffectiveVerdict<'a> {
        let rubric = &self.catalog.rubric;
        let verdict = judge.and_then(|judge| self.verdict(judge));
        let confirmation = review.and_then(|review| review.confirmation.as_ref());
        let confirmation = confirmation.filter(|confirmation| confirmation.basis == self.basis);
        let mut filter =
            BasisFilter { current: &self.basis, applies: &applies, accepted_other: None, refused_other: None };
        let mut overridden = false;
        let mut uses_verdict = false;

        let mut marks = Marks::new();
        let mut marks_in_order = Vec::new();
        for id in self.catalog.scheme().dimensions.iter().map(|dimension| &dimension.id) {
            let is_confirmed = |mark: u8| confirmation.is_some_and(|confirmed| confirmed.marks.get(id) == Some(&mark));
            let mark = if let Some(given) = review.and_then(|review| review.marks.get(id))
                && filter.accepts(&given.basis, is_confirmed(given.value))
            {
                overridden = true;
                given.value
            } else if let Some(verdict) = &verdict
                && filter.accepts(&verdict.basis, is_confirmed(verdict.mark(id)))
            {
                uses_verdict = true;
                verdict.mark(id)
            } else {
                continue;
            };
            marks.insert(id.clone(), mark);
            marks_in_order.push(mark);
        }
        let has_every_mark = marks_in_order.len() == rubric.dimensions.len();
        let has_own_mark = overridden;

        let are_confirmed = |tags: &[String]| confirmation.is_some_and(|confirmed| confirmed.tags == tags);
        let tags = if let Some(given) = review.and_then(|review| review.tags.as_ref())
            && filter.accepts(&given.basis, are_confirmed(&given.value))
        {
            overridden = true;
            given.value.clone()
        } else if let Some(verdict) = &verdict
            // A judge's empty list is skipped, so that it cannot keep a verdict stale once a person has given every
            // mark.
            && !verdict.tags.is_empty()
            && filter.accepts(&verdict.basis, are_confirmed(&verdict.tags))
        {
            verdict.tags.clone()
        } else {
            Vec::new()
        };

        let superseded = !has_every_mark && filter.refused_other.is_some();
        let mut stale = filter.accepted_other;
        if superseded {
            stale = stale.or(filter.refused_other);
        }
        if self.outdated && confirmation.is_none() {
            stale.get_or_insert_with(|| Basis::of(self.label, self.output.prediction.as_ref(), None));
        }

        let verdict = verdict.filter(|verdict| uses_verdict || applies(&verdict.basis));
        // If the workspace lacks the prediction, the judge's record may still give its length and its NED.
        let recorded = match (&verdict, self.prediction) {
            (Some(verdict), None) => verdict.recorded,
            _ => None,
        };
        let length = |text: Option<&str>| text.map_or(0, |text| text.chars().count());
        let lengths = Lengths {
            label: length(self.label),
            prediction: recorded.map_or_else(|| length(self.prediction), |recorded| recorded.prediction_chars),
        };
        let mut grade = has_every_mark.then(|| rubric.grade(&marks_in_order, &tags, lengths));
        if let Some((grade, verdict)) = grade.as_mut().zip(verdict.as_ref())
            && !has_own_mark
            && let Some(rating) = verdict.rating()
        {
            grade.score = rubric.score_of_rating(rating);
        }
        EffectiveVerdict {
            grade,
            ned: self.distance.map(Distance::ned).or(recorded.map(|recorded| recorded.ned)),
            confirmed: confirmation.is_some() && stale.is_none(),
            verdict,
            superseded,
            marks,
            tags,
            lengths,
            stale,
            overridden,
        }
    }
}
