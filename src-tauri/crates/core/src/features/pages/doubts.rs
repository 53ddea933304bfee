//! The regions that most runs read otherwise than the label does.

use errata_metrics::document::page::MatchKind;
use errata_metrics::document::single::similarity;
use errata_metrics::document::votes::{Suggestion, most_central, suggest_content, suggest_outline};
use errata_metrics::geometry::Point;
use serde::Serialize;
use ts_rs::TS;

use crate::base::message::{Localised, localised};
use crate::model::log::{Field, Log, NULL};
use crate::model::page_scoring::Scored;
use crate::model::stored::region_doubt_key;
use crate::model::{Catalog, CheckView, Kind, Sample};

#[derive(Clone, Debug, Serialize, TS)]
pub struct RegionDoubt {
    /// An edit line's `dismiss` takes it.
    pub key: String,
    /// Empty for the label of a sample that has no regions.
    pub region: String,
    pub reason: Localised,
    /// Those that vote for the content or the outline below.
    pub runs: Vec<String>,
    pub content: Option<String>,
    pub outline: Option<Vec<Point>>,
    /// The self-check raised it, not the runs.
    pub rendered: bool,
    #[serde(skip)]
    #[ts(skip)]
    pub(crate) weight: f64,
}

impl From<CheckView> for RegionDoubt {
    fn from(finding: CheckView) -> Self {
        let weight = finding.weight();
        let CheckView { key, region, summary: reason, opinion, .. } = finding;
        Self {
            key,
            region,
            reason,
            runs: Vec::new(),
            content: opinion.correction,
            outline: None,
            rendered: true,
            weight,
        }
    }
}

/// The prediction most like the others, by the measure of its kind, and how like them it is.
pub(crate) fn vote<'a>(kind: MatchKind, readings: &[&'a str]) -> Option<(&'a str, f64)> {
    most_central(readings, |a, b| similarity(kind, a, b)).map(|(index, confidence)| (readings[index], confidence))
}

/// What each run has to say on one region, for those that have something.
fn readings<'a, T>(runs: &'a [(&'a str, Scored)], read: impl Fn(&'a Scored) -> Option<T>) -> (Vec<&'a str>, Vec<T>) {
    runs.iter().filter_map(|(name, scored)| Some((*name, read(scored)?))).unzip()
}

/// Only where it was paired whole and by itself, since a piece of a formula or two paragraphs in one are no vote.
fn matched<'a>(scored: &'a Scored, region: &str) -> Option<&'a str> {
    let mut holding = scored.score.matches.iter().filter(|found| found.blocks.iter().any(|id| id == region));
    let only = holding.next().filter(|found| found.blocks.len() == 1 && holding.next().is_none())?;
    Some(only.pred.as_str()).filter(|pred| !pred.trim().is_empty())
}

fn doubt<T>(region: &str, names: &[&str], suggestion: &Suggestion<T>, what: Localised) -> RegionDoubt {
    let (Localised { en, zh }, voters, all) = (what, suggestion.voters.len(), names.len());
    RegionDoubt {
        key: String::new(),
        region: region.to_owned(),
        reason: localised!("{voters} of {all} runs {en}", "{all} 个运行中有 {voters} 个{zh}"),
        runs: suggestion.voters.iter().map(|&voter| names[voter].to_owned()).collect(),
        content: None,
        outline: None,
        rendered: false,
        weight: voters as f64 / all as f64 + suggestion.gain,
    }
}

fn of_content(runs: &[(&str, Scored)], region: &str, kind: MatchKind, content: Option<&str>) -> Option<RegionDoubt> {
    let Some(content) = content.filter(|content| !content.trim().is_empty()) else {
        let within = |found: &&super::RunRegion| found.partner.as_deref() == Some(region) && found.iou > Some(0.5);
        let (names, texts) = readings(runs, |scored| scored.regions.iter().find(within)?.content.as_deref());
        let (replacement, gain) = vote(kind, &texts)?;
        let suggestion = Suggestion { replacement, voters: (0..names.len()).collect(), gain };
        let what = localised!("read something in this empty region", "在这个空区域中读到了内容");
        return Some(RegionDoubt { content: Some(replacement.to_owned()), ..doubt(region, &names, &suggestion, what) });
    };
    let (names, texts) = readings(runs, |scored| matched(scored, region));
    let suggestion = suggest_content(kind, content, &texts)?;
    let what = match kind {
        MatchKind::Text => localised!("agree on other text", "一致读出了不同的文字"),
        MatchKind::Formula => localised!("agree on another formula", "一致读出了不同的公式"),
        MatchKind::Table => localised!("agree on other cells", "一致读出了不同的单元格"),
    };
    Some(RegionDoubt { content: Some(suggestion.replacement.clone()), ..doubt(region, &names, &suggestion, what) })
}

fn of_outline(runs: &[(&str, Scored)], region: &str, outline: &[Point]) -> Option<RegionDoubt> {
    let (names, outlines) = readings(runs, |scored| {
        Some(&*scored.regions.iter().find(|found| found.partner.as_deref() == Some(region))?.outline)
    });
    let suggestion = suggest_outline(outline, &outlines)?;
    let what = localised!("agree on another outline", "一致给出了不同的轮廓");
    Some(RegionDoubt { outline: Some(suggestion.replacement.clone()), ..doubt(region, &names, &suggestion, what) })
}

/// The gravest first, without those that were dismissed.
pub(crate) fn region_doubts(catalog: &Catalog, log: &Log, sample: &Sample) -> Vec<RegionDoubt> {
    let predicted =
        catalog.shown_runs().filter_map(|run| Some((&*run.name, sample.attempt(&run.id).prediction.as_ref()?)));
    let runs: Vec<(&str, Scored)> =
        predicted.map(|(name, prediction)| (name, Scored::composed(sample, prediction))).collect();
    let mut doubts = Vec::new();
    if sample.kind != Kind::Page {
        doubts.extend(of_content(&runs, "", sample.kind.compared_as(), sample.label.as_deref()));
    }
    for region in sample.regions_as_read().into_iter().filter(|region| !region.ignore) {
        doubts.extend(region.holds().and_then(|kind| of_content(&runs, &region.id, kind, region.content.as_deref())));
        doubts.extend(of_outline(&runs, &region.id, &region.outline));
    }
    doubts.retain_mut(|doubt| {
        doubt.key = region_doubt_key(&doubt.region, doubt.content.as_deref(), doubt.outline.as_deref());
        log.trail(&Field::Dismissed(doubt.key.clone()).own()).value() == NULL
    });
    doubts.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    doubts
}
