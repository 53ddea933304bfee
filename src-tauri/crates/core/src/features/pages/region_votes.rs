//! Doubts about regions: where most runs agree on other content, or another outline, than the label has.

use errata_metrics::document::page::MatchKind;
use errata_metrics::document::single::similarity;
use errata_metrics::document::votes::{Suggestion, most_central, suggest_content, suggest_outline};
use errata_metrics::geometry::Point;
use serde::Serialize;
use ts_rs::TS;

use crate::base::message::{Localised, localised};
use crate::model::log::{Field, Log, NULL};
use crate::model::page_scoring::{RunRegion, ScoredPage};
use crate::model::stored::region_doubt_key;
use crate::model::{Catalog, CheckView, Kind, Sample};

#[derive(Clone, Debug, Serialize, TS)]
pub struct RegionDoubt {
    /// The key to give in an edit line's `dismiss`.
    pub key: String,
    /// Empty for the label of a sample that has no regions.
    pub region: String,
    pub reason: Localised,
    /// The runs that vote for the content or the outline below.
    pub runs: Vec<String>,
    pub content: Option<String>,
    pub outline: Option<Vec<Point>>,
    /// Whether the self-check raised it, and not the runs.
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

/// The medoid: the reading most similar to the others, by the metric for its kind, with that similarity.
pub(crate) fn vote<'a>(kind: MatchKind, readings: &[&'a str]) -> Option<(&'a str, f64)> {
    most_central(readings, |a, b| similarity(kind, a, b)).map(|(index, confidence)| (readings[index], confidence))
}

/// The names of the runs for which `read` gives something, and what it gives for each.
fn readings<'a, T>(
    runs: &'a [(&'a str, ScoredPage)],
    read: impl Fn(&'a ScoredPage) -> Option<T>,
) -> (Vec<&'a str>, Vec<T>) {
    runs.iter().filter_map(|(name, scored)| Some((*name, read(scored)?))).unzip()
}

/// The text that a run read for a region. A paragraph is compared word by word, so the run may have joined it to
/// others. A formula or a table is compared whole, and must have been matched one to one.
fn matched_text<'a>(scored: &'a ScoredPage, region: &str, kind: MatchKind) -> Option<&'a str> {
    let mut holding = scored.score.matches.iter().filter(|found| found.blocks.iter().any(|id| id == region));
    let found = holding.next()?;
    let is_comparable = (found.blocks.len() == 1 || kind == MatchKind::Text) && holding.next().is_none();
    (is_comparable && !found.pred.trim().is_empty()).then_some(found.pred.as_str())
}

/// A doubt with no suggestion or key yet. `what` completes the sentence "2 of 3 runs …".
fn doubt<T>(region: &str, names: &[&str], suggestion: &Suggestion<T>, what: Localised) -> RegionDoubt {
    let Localised { en, zh } = what;
    let voters = suggestion.voters.len();
    let all = names.len();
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

fn content_doubt(
    runs: &[(&str, ScoredPage)],
    region: &str,
    kind: MatchKind,
    content: Option<&str>,
) -> Option<RegionDoubt> {
    let content = content.unwrap_or_default();
    if content.trim().is_empty() {
        return empty_region_doubt(runs, region, kind);
    }
    let (names, texts) = readings(runs, |scored| matched_text(scored, region, kind));
    let suggestion = suggest_content(kind, content, &texts)?;
    let what = match kind {
        MatchKind::Text => localised!("agree on other text", "一致读出了不同的文字"),
        MatchKind::Formula => localised!("agree on another formula", "一致读出了不同的公式"),
        MatchKind::Table => localised!("agree on other cells", "一致读出了不同的单元格"),
    };
    Some(RegionDoubt { content: Some(suggestion.replacement.clone()), ..doubt(region, &names, &suggestion, what) })
}

fn empty_region_doubt(runs: &[(&str, ScoredPage)], region: &str, kind: MatchKind) -> Option<RegionDoubt> {
    let is_this_region = |found: &&RunRegion| found.partner.as_deref() == Some(region) && found.iou > Some(0.5);
    let (names, texts) = readings(runs, |scored| scored.regions.iter().find(is_this_region)?.content.as_deref());
    let (replacement, gain) = vote(kind, &texts)?;
    let suggestion = Suggestion { replacement, voters: (0..names.len()).collect(), gain };
    let what = localised!("read something in this empty region", "在这个空区域中读到了内容");
    Some(RegionDoubt { content: Some(replacement.to_owned()), ..doubt(region, &names, &suggestion, what) })
}

fn outline_doubt(runs: &[(&str, ScoredPage)], region: &str, outline: &[Point]) -> Option<RegionDoubt> {
    let (names, outlines) = readings(runs, |scored| {
        Some(&*scored.regions.iter().find(|found| found.partner.as_deref() == Some(region))?.outline)
    });
    let suggestion = suggest_outline(outline, &outlines)?;
    let what = localised!("agree on another outline", "一致给出了不同的轮廓");
    Some(RegionDoubt { outline: Some(suggestion.replacement.clone()), ..doubt(region, &names, &suggestion, what) })
}

/// The runs' doubts about a sample. They have no keys yet.
pub(crate) fn region_doubts(catalog: &Catalog, sample: &Sample) -> Vec<RegionDoubt> {
    let predicted =
        catalog.shown_runs().filter_map(|run| Some((&*run.name, sample.output(&run.id).prediction.as_ref()?)));
    let runs: Vec<(&str, ScoredPage)> = predicted
        .filter(|(_, prediction)| !prediction.is_by_reader())
        .map(|(name, prediction)| (name, ScoredPage::composed(sample, prediction)))
        .collect();
    let mut doubts = Vec::new();
    if sample.kind != Kind::Page {
        doubts.extend(content_doubt(&runs, "", sample.kind.compared_as(), sample.label.as_deref()));
    }
    for region in sample.regions_as_read().into_iter().filter(|region| !region.ignore) {
        doubts
            .extend(region.holds().and_then(|kind| content_doubt(&runs, &region.id, kind, region.content.as_deref())));
        doubts.extend(outline_doubt(&runs, &region.id, &region.outline));
    }
    doubts
}

/// Gives each doubt its key, leaves out those that were dismissed, and puts the weightiest first.
pub(crate) fn keep_open(mut doubts: Vec<RegionDoubt>, log: &Log) -> Vec<RegionDoubt> {
    doubts.retain_mut(|doubt| {
        doubt.key = region_doubt_key(&doubt.region, doubt.content.as_deref(), doubt.outline.as_deref());
        log.history(&Field::Dismissed(doubt.key.clone()).own()).value() == NULL
    });
    doubts.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    doubts
}
