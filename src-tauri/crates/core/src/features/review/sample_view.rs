//! One sample in full.

use std::collections::BTreeMap;

use errata_metrics::diff::Piece;
use errata_metrics::grading::Severity;
use errata_metrics::tally::from_fixed;
use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use super::conflicts::conflicts;
use super::history::history;
use super::{Change, Conflict};
use crate::base::error::Result;
use crate::base::message::{Localised, localised};
use crate::base::parallel::in_parallel;
use crate::features::doubts::{CheckView, check_views};
use crate::features::pages::{RegionView, region_views};
use crate::files::images::ImageInfo;
use crate::model::scheme::Scheme;
use crate::model::{ComparedPrediction, EffectiveVerdict, Examiner, Judge, Kind, Sample, Status, Verdict};
use crate::store::{Workspace, read_log};

#[derive(Clone, Debug, Serialize, TS)]
pub struct SampleView {
    pub id: String,
    pub image: ImageInfo,
    pub kind: Kind,
    /// A page's is made from its regions, and cannot be edited.
    pub label: Option<String>,
    /// In reading order, those outside it last.
    pub regions: Vec<RegionView>,
    pub category: Option<String>,
    pub difficulty: Option<String>,
    /// The label came from models, and nobody has approved it.
    pub model_made: bool,
    /// Revised labels that wait to be accepted or rejected, by source.
    pub proposals: BTreeMap<String, String>,
    /// What the self-check made of the label, or of the layout and each region.
    pub self_check: Vec<CheckView>,
    /// Several values are joined by `|`.
    pub attributes: BTreeMap<String, String>,
    pub status: Status,
    pub note: String,
    /// Each run that is not hidden, by name.
    pub runs: IndexMap<String, RunResult>,
    /// Newest first.
    pub history: Vec<Change>,
    pub conflicts: Vec<Conflict>,
}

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

impl Workspace {
    /// `left` against each of `rights`, under the scheme's comparison rules.
    pub async fn text_diffs(&self, left: &str, rights: &[String]) -> Result<Vec<Vec<Piece>>> {
        let (_, catalog) = self.snapshot().await?;
        tokio::task::block_in_place(|| in_parallel(rights, |right| Ok(catalog.comparison.diff(left, right))))
    }

    pub async fn sample(&self, id: &str) -> Result<SampleView> {
        let (mut db, catalog) = self.snapshot().await?;
        let log = read_log(&mut db, id).await?;
        let sample = Sample::current(&log)?;
        let roots = self.roots_of(&mut db, &sample.image).await?;
        let examiner = Examiner::new(&catalog, &sample);
        let result = |run| run_result(catalog.scheme(), &examiner.examine(run));
        Ok(SampleView {
            id: id.to_owned(),
            image: ImageInfo::inspect(&sample.image, &roots),
            kind: sample.kind,
            regions: region_views(&sample),
            model_made: sample.is_model_made(),
            proposals: sample.open_proposals().map(|(source, label)| (source.clone(), label.clone())).collect(),
            self_check: check_views(&log, &sample),
            runs: catalog.shown_runs().map(|run| (run.name.clone(), result(run))).collect(),
            history: history(&catalog, &log),
            conflicts: conflicts(&catalog, &log),
            label: sample.label,
            category: sample.category,
            difficulty: sample.difficulty,
            attributes: sample.attributes,
            status: sample.status,
            note: sample.note,
        })
    }
}

fn run_result(scheme: &Scheme, examined: &ComparedPrediction) -> RunResult {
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
