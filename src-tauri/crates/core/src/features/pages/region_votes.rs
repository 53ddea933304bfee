//! The runs' votes on regions: where most runs agree on other content, or another outline, than the label has.

use errata_metrics::document::page::MatchKind;
use errata_metrics::document::single::similarity;
use errata_metrics::document::votes::{Suggestion, most_central, other_structure, suggest_changes, suggest_outline};
use errata_metrics::geometry::Point;
use errata_metrics::span_change::SpanChange;

use crate::base::message::{Localised, localised};
use crate::model::page_scoring::{RunRegion, ScoredPage};
use crate::model::{Catalog, Kind, Sample};

/// Something else than the label has, on which most runs agree.
pub(crate) struct RegionVote {
    /// Empty for the label of a sample that has no regions.
    pub region: String,
    pub voted: Voted,
    pub reason: Localised,
    /// The runs that vote for it, out of the `of` that could.
    pub runs: Vec<String>,
    pub of: usize,
}

pub(crate) enum Voted {
    Change(SpanChange),
    /// A table or formula that no change of single cells or symbols would give.
    Structure(String),
    Outline(Vec<Point>),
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

/// `what` completes the sentence "2 of 3 runs …".
fn region_vote(region: &str, names: &[&str], voted: Voted, voters: &[usize], what: Localised) -> RegionVote {
    let Localised { en, zh } = what;
    let (votes, of) = (voters.len(), names.len());
    RegionVote {
        region: region.to_owned(),
        voted,
        reason: localised!("{votes} of {of} runs {en}", "{of} 个模型中有 {votes} 个{zh}"),
        runs: voters.iter().map(|&voter| names[voter].to_owned()).collect(),
        of,
    }
}

fn content_votes(runs: &[(&str, ScoredPage)], region: &str, kind: MatchKind, content: Option<&str>) -> Vec<RegionVote> {
    let content = content.unwrap_or_default();
    if content.trim().is_empty() {
        return Vec::from_iter(empty_region_vote(runs, region, kind, content));
    }
    let (names, texts) = readings(runs, |scored| matched_text(scored, region, kind));
    let (of_a_part, of_the_whole) = match kind {
        MatchKind::Text => (localised!("agree on other text", "一致读出了不同的文字"), Localised::default()),
        MatchKind::Formula => (
            localised!("agree on another symbol", "一致读出了不同的符号"),
            localised!("agree on another formula", "一致读出了不同的公式"),
        ),
        MatchKind::Table => (
            localised!("agree on other text in a cell", "一致读出了不同的单元格内容"),
            localised!("agree on other rows or columns", "一致读出了不同的行或列"),
        ),
    };
    let changes = suggest_changes(kind, content, &texts);
    if changes.is_empty() {
        let whole = other_structure(kind, content, &texts);
        let vote = |Suggestion { replacement, voters }| {
            region_vote(region, &names, Voted::Structure(replacement), &voters, of_the_whole)
        };
        return Vec::from_iter(whole.map(vote));
    }
    let vote = |Suggestion { replacement, voters }| {
        region_vote(region, &names, Voted::Change(replacement), &voters, of_a_part.clone())
    };
    changes.into_iter().map(vote).collect()
}

fn empty_region_vote(runs: &[(&str, ScoredPage)], region: &str, kind: MatchKind, content: &str) -> Option<RegionVote> {
    let is_this_region = |found: &&RunRegion| found.partner.as_deref() == Some(region) && found.iou > Some(0.5);
    let (names, texts) = readings(runs, |scored| scored.regions.iter().find(is_this_region)?.content.as_deref());
    let change = SpanChange::new(0..content.len(), vote(kind, &texts)?.0);
    let what = localised!("read something in this empty region", "在这个空区域中读到了内容");
    Some(region_vote(region, &names, Voted::Change(change), &Vec::from_iter(0..names.len()), what))
}

fn outline_vote(runs: &[(&str, ScoredPage)], region: &str, outline: &[Point]) -> Option<RegionVote> {
    let (names, outlines) = readings(runs, |scored| {
        Some(&*scored.regions.iter().find(|found| found.partner.as_deref() == Some(region))?.outline)
    });
    let Suggestion { replacement, voters } = suggest_outline(outline, &outlines)?;
    let what = localised!("agree on another outline", "一致给出了不同的轮廓");
    Some(region_vote(region, &names, Voted::Outline(replacement), &voters, what))
}

/// The runs' votes against a sample's label, in reading order.
pub(crate) fn region_votes(catalog: &Catalog, sample: &Sample) -> Vec<RegionVote> {
    let predicted =
        catalog.shown_runs().filter_map(|run| Some((&*run.name, sample.output(&run.id).prediction.as_ref()?)));
    let runs: Vec<(&str, ScoredPage)> = predicted
        .filter(|(_, prediction)| !prediction.is_by_reader())
        .map(|(name, prediction)| (name, ScoredPage::composed(sample, prediction)))
        .collect();
    let mut votes = Vec::new();
    if sample.kind != Kind::Page {
        votes.extend(content_votes(&runs, "", sample.kind.compared_as(), sample.label.as_deref()));
    }
    for region in sample.regions_as_read().into_iter().filter(|region| !region.ignore) {
        if let Some(kind) = region.holds() {
            votes.extend(content_votes(&runs, &region.id, kind, region.content.as_deref()));
        }
        votes.extend(outline_vote(&runs, &region.id, &region.outline));
    }
    votes
}
