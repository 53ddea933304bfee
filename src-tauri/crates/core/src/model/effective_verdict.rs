//! Where a prediction stands now: the judge's verdict with a person's overrides over it, graded against today's texts.

use std::borrow::Cow;

use errata_metrics::canonical::{composed, is_composed};
use errata_metrics::distance::{Chars, Distance};
use errata_metrics::grading::{Grade, Lengths};

use super::{Basis, Catalog, Marks, RULES_MODEL, Run, RunOutput, Sample, Verdict};
use crate::base::hash::sha256;

/// One run's prediction beside the label. Scores, the window and exports all read marks through this.
pub(crate) struct ComparedPrediction<'a> {
    catalog: &'a Catalog,
    label: Option<&'a str>,
    pub run: &'a Run,
    pub attempt: &'a RunOutput,
    pub prediction: Option<&'a str>,
    pub basis: Basis,
    /// In code points as they are written, which is how the benchmark counts. None without both texts.
    pub distance: Option<Distance>,
    /// The prediction was made from an image that has since been replaced.
    pub outdated: bool,
}

pub(crate) struct EffectiveVerdict<'a> {
    /// The judge's own, unless it was given for another prediction.
    pub verdict: Option<Cow<'a, Verdict>>,
    /// The verdict is missing because the marks that there are were given for another prediction.
    pub superseded: bool,
    /// The marks that count. Without a verdict, only those a person gave.
    pub marks: Marks,
    pub tags: Vec<String>,
    /// None while any dimension has no mark: the verdict is missing.
    pub grade: Option<Grade>,
    pub ned: Option<f64>,
    pub lengths: Lengths,
    /// The other texts that some of the marks were given for.
    pub stale: Option<Basis>,
    pub overridden: bool,
    pub confirmed: bool,
}

impl Run {
    /// Whether it has anything on a sample. The built-in judge marks a missing prediction too, as an empty one.
    pub fn has_result_for(&self, sample: &Sample) -> bool {
        sample.attempts.contains_key(&self.id) || sample.label.is_some() && self.judges.contains_key(RULES_MODEL)
    }
}

/// What the runs of one sample have in common, worked out once.
pub(crate) struct Examiner<'a> {
    catalog: &'a Catalog,
    sample: &'a Sample,
    chars: Option<Chars<'a>>,
    label_sha256: String,
}

impl<'a> Examiner<'a> {
    pub fn new(catalog: &'a Catalog, sample: &'a Sample) -> Self {
        let label = sample.label.as_deref();
        Self { catalog, sample, chars: label.map(Chars::of), label_sha256: sha256(label.unwrap_or_default()) }
    }

    pub fn examine(&self, run: &'a Run) -> ComparedPrediction<'a> {
        let (catalog, sample) = (self.catalog, self.sample);
        let (label, attempt) = (sample.label.as_deref(), sample.attempt(&run.id));
        let prediction = attempt.prediction.as_ref().map(|prediction| prediction.text.as_str());
        let distance = self.chars.as_ref().zip(prediction).map(|(label, prediction)| label.distance_to(prediction));
        let image = sample.image.sha256.as_deref();
        let outdated = attempt.prediction.as_ref().is_some_and(|prediction| prediction.is_of_another_image(image));
        let basis = Basis::with_label_hash(self.label_sha256.clone(), attempt.prediction.as_ref(), image);
        ComparedPrediction { catalog, label, run, attempt, prediction, basis, distance, outdated }
    }
}

impl<'a> ComparedPrediction<'a> {
    pub fn new(catalog: &'a Catalog, sample: &'a Sample, run: &'a Run) -> Self {
        Examiner::new(catalog, sample).examine(run)
    }

    /// The distance in which canonically equal text is equal.
    pub fn composed_distance(&self) -> Option<Distance> {
        let (label, prediction) = self.label.zip(self.prediction)?;
        if is_composed(label) && is_composed(prediction) {
            return self.distance;
        }
        Some(Distance::in_chars(&composed(label), &composed(prediction)))
    }

    /// The distance in characters under the scheme's comparison rules, for what no judge scores.
    pub fn compared(&self) -> Option<Distance> {
        let comparison = &self.catalog.comparison;
        if comparison.is_exact() {
            return self.composed_distance();
        }
        Some(Distance::in_chars(&comparison.fold(self.label?), &comparison.fold(self.prediction?)))
    }

    /// The NED to show and sort by. The comparison rules apply only to a run without a judge.
    pub fn shown_ned(&self, standing: &EffectiveVerdict) -> Option<f64> {
        match self.run.primary {
            Some(_) => self.composed_distance().map(Distance::ned).or(standing.ned),
            None => self.compared().map(Distance::ned),
        }
    }

    /// With the primary judge, if the run has one.
    pub fn official(&self) -> EffectiveVerdict<'a> {
        self.standing(self.run.primary.as_deref(), Some(self.attempt))
    }

    /// What a person is shown and can confirm: the same, but with marks for another prediction where there are no others.
    pub fn to_confirm(&self) -> EffectiveVerdict<'a> {
        let official = self.official();
        if official.superseded {
            self.counting(self.run.primary.as_deref(), Some(self.attempt), |_| true)
        } else {
            official
        }
    }

    /// The primary judge's verdict alone.
    pub fn without_review(&self) -> EffectiveVerdict<'a> {
        self.standing(self.run.primary.as_deref(), None)
    }

    /// Whether a person has given a mark, tags or a confirmation for today's texts.
    pub fn is_reviewed_afresh(&self) -> bool {
        let RunOutput { marks, tags, confirmation, .. } = self.attempt;
        let bases = marks.values().map(|given| &given.basis).chain(tags.iter().map(|given| &given.basis));
        bases.chain(confirmation.iter().map(|given| &given.basis)).any(|basis| *basis == self.basis)
    }

    /// With each other judge, by key. Overrides do not apply.
    pub fn second_opinions(&self) -> impl Iterator<Item = (&'a str, EffectiveVerdict<'a>)> {
        let others = self.run.judges.keys().filter(|key| Some(*key) != self.run.primary.as_ref());
        others
            .map(|key| (key.as_str(), self.standing(Some(key), None)))
            .filter(|(_, standing)| standing.verdict.is_some())
    }

    fn verdict(&self, judge: &str) -> Option<Cow<'a, Verdict>> {
        if judge != RULES_MODEL {
            return self.attempt.verdicts.get(judge).map(Cow::Borrowed);
        }
        let prediction = self.prediction.unwrap_or_default();
        Some(Cow::Owned(Verdict::by_rules(self.catalog.scheme(), self.label?, prediction, self.basis.clone())))
    }

    /// Whether marks with this basis were given for today's prediction, be it beside another label or image.
    fn is_of_this_prediction(&self, basis: &Basis) -> bool {
        let Some(prediction) = self.prediction.filter(|_| basis.prediction != self.basis.prediction) else {
            return true;
        };
        // A verdict that was imported before its prediction knows only its length.
        let came_first = |verdict: &Verdict| {
            let has_its_length = verdict.recorded.is_some_and(|it| it.prediction_chars == prediction.chars().count());
            verdict.basis == *basis && has_its_length && basis.prediction == sha256("")
        };
        basis.prediction == sha256(prediction) || self.attempt.verdicts.values().any(came_first)
    }

    fn standing(&self, judge: Option<&str>, person: Option<&RunOutput>) -> EffectiveVerdict<'a> {
        self.counting(judge, person, |basis| self.is_of_this_prediction(basis))
    }

    /// Marks and tags count if `counts` accepts what they were given for, or a person has confirmed them since.
    fn counting(
        &self,
        judge: Option<&str>,
        person: Option<&RunOutput>,
        counts: impl Fn(&Basis) -> bool,
    ) -> EffectiveVerdict<'a> {
        let verdict = judge.and_then(|judge| self.verdict(judge));
        let confirmation =
            person.and_then(|person| person.confirmation.as_ref()).filter(|given| given.basis == self.basis);
        let (mut stale, mut passed_over, mut overridden, mut uses_verdict) = (None, None, false, false);
        let mut admits = |basis: &Basis, is_confirmed: bool| {
            let is_admitted = is_confirmed || counts(basis);
            if *basis != self.basis && !is_confirmed {
                let noted = if is_admitted { &mut stale } else { &mut passed_over };
                noted.get_or_insert_with(|| basis.clone());
            }
            is_admitted
        };

        let (mut marks, mut in_order) = (Marks::new(), Vec::new());
        for id in self.catalog.scheme().dimensions.iter().map(|dimension| &dimension.id) {
            let own = person.and_then(|person| person.marks.get(id)).map(|given| (given.value, &given.basis, true));
            let judged = verdict.as_ref().map(|verdict| (verdict.mark(id), &verdict.basis, false));
            let is_confirmed = |mark: &u8| confirmation.is_some_and(|given| given.marks.get(id) == Some(mark));
            if let Some((mark, _, is_own)) =
                own.into_iter().chain(judged).find(|(mark, basis, _)| admits(basis, is_confirmed(mark)))
            {
                (overridden, uses_verdict) = (overridden || is_own, uses_verdict || !is_own);
                marks.insert(id.clone(), mark);
                in_order.push(mark);
            }
        }
        let own = person.and_then(|person| person.tags.as_ref()).map(|given| (&given.value, &given.basis, true));
        // Once a person has given every mark afresh, an empty list of the judge's tags leaves nothing to doubt.
        let judged = verdict.as_ref().filter(|it| !it.tags.is_empty()).map(|it| (&it.tags, &it.basis, false));
        let is_confirmed = |tags: &Vec<String>| confirmation.is_some_and(|given| given.tags == *tags);
        let tagged = own.into_iter().chain(judged).find(|(tags, basis, _)| admits(basis, is_confirmed(tags)));
        overridden |= tagged.is_some_and(|(.., is_own)| is_own);
        let tags = tagged.map(|(tags, ..)| tags.clone()).unwrap_or_default();

        let passed_over = passed_over.filter(|_| in_order.len() < self.catalog.rubric.dimensions.len());
        let superseded = passed_over.is_some();
        let (mut stale, verdict) = (stale.or(passed_over), verdict.filter(|it| uses_verdict || counts(&it.basis)));
        if self.outdated && confirmation.is_none() {
            stale.get_or_insert_with(|| Basis::of(self.label, self.attempt.prediction.as_ref(), None));
        }

        let recorded = verdict.as_ref().and_then(|verdict| verdict.recorded).filter(|_| self.prediction.is_none());
        let length = |text: Option<&str>| text.map_or(0, |text| text.chars().count());
        let lengths = Lengths {
            label: length(self.label),
            prediction: recorded.map_or_else(|| length(self.prediction), |recorded| recorded.prediction_chars),
        };
        let rubric = &self.catalog.rubric;
        EffectiveVerdict {
            grade: (in_order.len() == rubric.dimensions.len()).then(|| rubric.grade(&in_order, &tags, lengths)),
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
