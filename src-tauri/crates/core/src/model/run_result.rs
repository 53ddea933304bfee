//! One run's result on one sample, as people are shown it.

use errata_metrics::grading::Severity;
use errata_metrics::tally::from_fixed;
use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use super::scheme::Scheme;
use super::{ComparedPrediction, EffectiveVerdict, Judge, Verdict};
use crate::base::message::{Localised, localised};

/// `dimension_scores` and `error_tags` are what counts: `verdict`, the primary judge's own, with `override` over it.
/// Those two are shown, and do not count, while they are for another prediction and there are no other marks.
#[derive(Clone, Debug, Serialize, TS)]
pub struct RunResult {
    pub prediction: Option<String>,
    /// What the prediction was asked with, if Errata asked for it.
    pub request_parameters: Option<serde_json::Map<String, serde_json::Value>>,
    /// What two-stage parsing passed over.
    pub warnings: Vec<Localised>,
    pub ned: Option<f64>,
    pub score: Option<f64>,
    pub dimension_scores: Option<IndexMap<String, u8>>,
    pub error_tags: Vec<String>,
    /// The reasons. Empty when it is not severe.
    pub severe: Vec<Localised>,
    pub usable: bool,
    pub stale: bool,
    /// The prediction was made from an image that has since been replaced.
    pub outdated: bool,
    pub confirmed: bool,
    pub reviewed: bool,
    pub note: String,
    pub verdict: Option<VerdictView>,
    pub r#override: OverrideView,
    pub second_opinions: Vec<VerdictView>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct VerdictView {
    pub judge: Judge,
    pub dimension_scores: IndexMap<String, u8>,
    pub error_tags: Vec<String>,
    pub reason: Localised,
    pub needs_human_review: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct OverrideView {
    pub dimension_scores: IndexMap<String, u8>,
    pub error_tags: Option<Vec<String>>,
}

impl VerdictView {
    pub(crate) fn new(scheme: &Scheme, judge: &Judge, verdict: &Verdict) -> Self {
        Self {
            judge: judge.clone(),
            dimension_scores: scheme.in_order(|id| Some(verdict.mark(id))),
            error_tags: verdict.tags.clone(),
            reason: verdict.localised_reason(),
            needs_human_review: verdict.needs_review,
        }
    }
}

pub(crate) fn run_result(scheme: &Scheme, examined: &ComparedPrediction) -> RunResult {
    let (standing, attempt, run) = (examined.official(), examined.attempt, examined.run);
    let verdict_view = |judge: &str, standing: &EffectiveVerdict| {
        Some(VerdictView::new(scheme, run.judges.get(judge)?, standing.verdict.as_ref()?))
    };
    let severe = match &standing.grade {
        Some(grade) => grade.severe.iter().map(|severity| explain(scheme, severity)).collect(),
        None if standing.superseded && run.primary.is_some() => {
            vec![localised!(
                "The marks were given for another prediction, so the verdict is missing",
                "这些评分针对的是另一条预测，因此按缺失计"
            )]
        }
        None if run.primary.is_some() => vec![localised!("There is no verdict", "没有评审结果")],
        None => Vec::new(),
    };
    let superseded = standing.superseded.then(|| examined.to_confirm());
    let shown = superseded.as_ref().unwrap_or(&standing);
    // An override that was given for another prediction gives way to a newer verdict.
    let override_of = |id: &str| Some(attempt.marks.get(id)?.value).filter(|mark| shown.marks.get(id) == Some(mark));
    RunResult {
        prediction: examined.prediction.map(str::to_owned),
        request_parameters: (attempt.prediction.as_ref())
            .and_then(|prediction| prediction.fields.to_map().get("request_parameters")?.as_object().cloned()),
        warnings: attempt.prediction.iter().flat_map(|prediction| prediction.warnings()).collect(),
        ned: examined.shown_ned(&standing),
        outdated: examined.outdated,
        score: standing.grade.as_ref().map(|grade| from_fixed(grade.score)),
        dimension_scores: Some(scheme.in_order(|id| standing.marks.get(id).copied())).filter(|marks| !marks.is_empty()),
        error_tags: standing.tags.clone(),
        severe,
        usable: standing.grade.as_ref().is_some_and(|grade| grade.usable),
        stale: standing.stale.is_some(),
        confirmed: standing.confirmed,
        reviewed: standing.overridden || attempt.confirmation.is_some(),
        note: attempt.note.clone(),
        verdict: run.primary.as_ref().and_then(|judge| verdict_view(judge, shown)),
        r#override: OverrideView {
            dimension_scores: scheme.in_order(override_of),
            error_tags: attempt.tags.as_ref().map(|given| given.value.clone()).filter(|tags| *tags == shown.tags),
        },
        second_opinions: examined
            .second_opinions()
            .filter_map(|(judge, opinion)| verdict_view(judge, &opinion))
            .collect(),
    }
}

fn explain(scheme: &Scheme, severity: &Severity) -> Localised {
    match severity {
        Severity::LowMark { dimension, limit } => {
            let Localised { en, zh } = &scheme.dimensions[*dimension].name;
            localised!("{en} is {limit} or less", "{zh}不高于 {limit} 分")
        }
        Severity::Runaway { dimension, limit } => {
            let (Localised { en, zh }, ratio) = (&scheme.dimensions[*dimension].name, scheme.runaway_ratio);
            localised!(
                "{en} is {limit} or less, and the prediction is over {ratio} times as long as the label",
                "{zh}不高于 {limit} 分，且预测长度超过标注的 {ratio} 倍"
            )
        }
        Severity::Tag(id) => {
            let Localised { en, zh } = scheme.tag(id).map_or_else(|| Localised::same(id), |tag| tag.name.clone());
            localised!("Tagged “{en}”", "带有“{zh}”标签")
        }
    }
}
