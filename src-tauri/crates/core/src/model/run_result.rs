//! One run's result on one sample, as people are shown it.

use errata_metrics::grading::Severity;
use errata_metrics::prediction_fault::PredictionFault;
use errata_metrics::tally::from_fixed;
use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use super::scheme::Scheme;
use super::{ComparedPrediction, EffectiveVerdict, Judge, Run, Verdict};
use crate::base::message::{Localised, localised};

/// `dimension_scores` and `error_tags` are what is scored: the primary judge's `verdict`, with `override` applied.
/// If `verdict` and `override` were given for another prediction and nothing has replaced them, they are still shown
/// here, but are not scored.
#[derive(Clone, Debug, Serialize, TS)]
pub struct RunResult {
    pub prediction: Option<String>,
    pub fault: Option<PredictionFault>,
    /// The parameters of the request, if Errata called the model itself.
    pub request_parameters: Option<serde_json::Map<String, serde_json::Value>>,
    /// What two-stage parsing skipped.
    pub warnings: Vec<Localised>,
    pub ned: Option<f64>,
    pub score: Option<f64>,
    pub dimension_scores: Option<IndexMap<String, u8>>,
    pub error_tags: Vec<String>,
    /// Why it is severe. Empty if it is not.
    pub severe: Vec<Localised>,
    pub usable: bool,
    pub stale: bool,
    /// Whether the prediction was made from an image that has since been replaced.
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

pub(crate) fn run_result(scheme: &Scheme, compared: &ComparedPrediction) -> RunResult {
    let run = compared.run;
    let output = compared.output;
    let effective = compared.effective_verdict();
    let superseded = effective.superseded.then(|| compared.to_confirm());
    let shown = superseded.as_ref().unwrap_or(&effective);

    let verdict_view = |judge: &str, of: &EffectiveVerdict| {
        Some(VerdictView::new(scheme, run.judges.get(judge)?, of.verdict.as_ref()?))
    };
    // An override that was given for another prediction is not shown once a newer verdict has taken its place.
    let override_of = |id: &str| {
        let mark = output.marks.get(id)?.value;
        (shown.marks.get(id) == Some(&mark)).then_some(mark)
    };
    let marks = scheme.in_order(|id| effective.marks.get(id).copied());
    let prediction = output.prediction.as_ref();
    RunResult {
        prediction: compared.prediction.map(str::to_owned),
        fault: compared.fault(),
        request_parameters: prediction
            .and_then(|prediction| prediction.fields.to_map().get("request_parameters")?.as_object().cloned()),
        warnings: prediction.map(|prediction| prediction.warnings()).unwrap_or_default(),
        ned: compared.shown_ned(&effective),
        outdated: compared.outdated,
        score: effective.grade.as_ref().map(|grade| from_fixed(grade.score)),
        dimension_scores: (!marks.is_empty()).then_some(marks),
        error_tags: effective.tags.clone(),
        severe: severe_reasons(scheme, run, &effective),
        usable: effective.grade.as_ref().is_some_and(|grade| grade.usable),
        stale: effective.stale.is_some(),
        confirmed: effective.confirmed,
        reviewed: effective.overridden || output.confirmation.is_some(),
        note: output.note.clone(),
        verdict: run.primary.as_ref().and_then(|judge| verdict_view(judge, shown)),
        r#override: OverrideView {
            dimension_scores: scheme.in_order(override_of),
            error_tags: output.tags.as_ref().map(|given| given.value.clone()).filter(|tags| *tags == shown.tags),
        },
        second_opinions: compared
            .second_opinions()
            .filter_map(|(judge, opinion)| verdict_view(judge, &opinion))
            .collect(),
    }
}

/// Why a result counts as severe. Under a judge, a missing verdict does.
fn severe_reasons(scheme: &Scheme, run: &Run, effective: &EffectiveVerdict) -> Vec<Localised> {
    match &effective.grade {
        Some(grade) => grade.severe.iter().map(|severity| explain(scheme, severity)).collect(),
        None if run.primary.is_none() => Vec::new(),
        None if effective.superseded => vec![localised!(
            "The marks were given for another prediction, so the verdict is missing",
            "这些评分针对的是另一条预测，因此按缺失计"
        )],
        None => vec![localised!("There is no verdict", "没有评审结果")],
    }
}

fn explain(scheme: &Scheme, severity: &Severity) -> Localised {
    match severity {
        Severity::LowMark { dimension, limit } => {
            let Localised { en, zh } = &scheme.dimensions[*dimension].name;
            localised!("{en} is {limit} or less", "{zh}不高于 {limit} 分")
        }
        Severity::Runaway { dimension, limit } => {
            let Localised { en, zh } = &scheme.dimensions[*dimension].name;
            let ratio = scheme.runaway_ratio;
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
