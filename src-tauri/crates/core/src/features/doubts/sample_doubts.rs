//! The doubts about any sample in one form, whether it is a text, a page, a table or a formula.

use errata_metrics::document::page::MatchKind;
use errata_metrics::doubts::{Convention, Doubt, DoubtKind, Grounds, Strength, slips_of_punctuation};
use errata_metrics::geometry::Point;
use errata_metrics::span_change::SpanChange;
use errata_reader::Quad;

use super::examiner::Examiner;
use super::reasons::reason;
use super::regions::region_doubts;
use super::texts_to_examine;
use crate::base::message::Localised;
use crate::model::log::{Field, Log, NULL};
use crate::model::stored::change_key;
use crate::model::{Catalog, Sample};
use crate::store::readings::StoredReading;

pub(super) struct SampleDoubt {
    /// The key that dismisses it.
    pub key: String,
    /// Empty for the label of a sample that has no regions.
    pub region: String,
    pub kind: DoubtKind,
    /// None for a doubt about a region's outline, or about the structure of a table or formula.
    pub change: Option<SpanChange>,
    /// The outline that is suggested for the region.
    pub other_outline: Option<Vec<Point>>,
    pub strength: Strength,
    pub reason: Localised,
    /// The runs that read the alternative, out of the `of` runs that could vote.
    pub runs: Vec<String>,
    pub of: usize,
    /// Whether the image itself speaks for the alternative.
    pub is_seen: bool,
    /// Where the image has text that the label lacks.
    pub unlabelled: Option<Quad>,
}

impl SampleDoubt {
    /// A doubt about `text`, which is the label or a region's content.
    pub fn of_span(catalog: &Catalog, region: &str, text: &str, doubt: &Doubt) -> Self {
        let (change, grounds) = (doubt.change(), doubt.grounds(text));
        let is_a_fault = grounds == Grounds::Lint && doubt.kind != DoubtKind::FullWidth;
        let convention = Convention::of(text, &change).filter(|_| !is_a_fault);
        let names = Vec::from_iter(catalog.shown_runs().map(|run| &run.name));
        Self {
            key: change_key(region, text, &change),
            region: region.to_owned(),
            kind: doubt.kind,
            change: Some(change),
            other_outline: None,
            strength: Strength { grounds, convention, weight: doubt.weight },
            reason: reason(text, doubt),
            runs: doubt.voters.iter().map(|&run| names[run].clone()).collect(),
            of: doubt.of,
            is_seen: doubt.is_seen(),
            unlabelled: doubt.pixels.as_ref().and_then(|pixels| pixels.outline).map(Quad),
        }
    }

    /// Whether it is worth marking in the editor.
    pub fn is_strong(&self) -> bool {
        self.strength.weight > 0.0
    }
}

pub(super) fn is_dismissed(log: &Log, key: &str) -> bool {
    log.history(&Field::Dismissed(key.to_owned()).own()).value() != NULL
}

/// A sample's label or, with a region, that region's content, and what kind of content it is. None if there is no such
/// region.
pub(crate) fn text_of<'a>(sample: &'a Sample, region: &str) -> Option<(&'a str, MatchKind)> {
    if region.is_empty() {
        return Some((sample.label.as_deref().unwrap_or_default(), sample.kind.compared_as()));
    }
    let region = sample.region(region).ok()?;
    Some((region.content.as_deref().unwrap_or_default(), region.holds().unwrap_or(MatchKind::Text)))
}

/// The doubt with the greatest weight. On a tie, the earliest.
pub(super) fn heaviest<'a>(doubts: impl DoubleEndedIterator<Item = &'a SampleDoubt>) -> Option<&'a SampleDoubt> {
    doubts.rev().max_by(|one, other| one.strength.weight.total_cmp(&other.strength.weight))
}

impl Examiner {
    /// All the doubts about a sample, in the order of its text. The dismissed ones are among them.
    pub fn doubts(
        &self,
        catalog: &Catalog,
        log: &Log,
        sample: &Sample,
        stored: Option<&StoredReading>,
    ) -> Vec<SampleDoubt> {
        if sample.kind.is_of_documents() {
            return region_doubts(catalog, log, sample, stored.map(|stored| (self, stored)));
        }
        let texts = texts_to_examine(catalog, sample);
        let (label, found) = (texts.label.unwrap_or_default(), self.examine(catalog, &texts, stored));
        let mut doubts = Vec::from_iter(found.iter().map(|doubt| SampleDoubt::of_span(catalog, "", label, doubt)));
        for index in slips_of_punctuation(label, &Vec::from_iter(found.iter().map(Doubt::change))) {
            doubts[index].strength.convention.take_if(|convention| *convention == Convention::Punctuation);
        }
        doubts
    }
}
