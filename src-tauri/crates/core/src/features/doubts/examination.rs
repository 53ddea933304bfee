//! Examining labels, and the rows that are stored of each: its suspicion, its open doubts, and what people have answered.

use std::collections::HashMap;

use errata_metrics::document::page::MatchKind;
use errata_metrics::doubts::{Convention, DoubtKind, Grounds, Strength, suspicion};
use errata_metrics::span_change::SpanChange;
use errata_reader::places::Placement;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::counts::{Class, Counted};
use super::examiner::Examiner;
use super::regions::is_shown_on_the_page;
use super::sample_doubts::{SampleDoubt, heaviest, is_dismissed, text_of};
use super::states::{DoubtState, is_closed, state_of, text_hash};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::Localised;
use crate::features::pages::ShownChange;
use crate::features::places::{Locator, Outline};
use crate::model::log::{Field, Log};
use crate::model::quad::quad_of;
use crate::model::{Catalog, CheckView, Sample, Status, open_findings};
use crate::store::doubts::{DoubtRow, LabelRows};
use crate::store::readings::StoredReading;
use crate::store::{Snapshot, Workspace};

/// A fainter doubt adds to its sample's suspicion, but is not stored. No answers would make it worth listing.
const LEAST_STORED_WEIGHT: f64 = -5.0;

/// A sample whose label is in doubt.
#[derive(Serialize, Deserialize)]
pub(super) struct Suspect {
    pub suspicion: f64,
    pub reason: Localised,
    /// Whether the label may be another image's.
    pub is_unrelated: bool,
}

/// What is stored of an open doubt.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct StoredDoubt {
    /// Empty for the label of a sample that has no regions.
    pub region: String,
    /// The key to give in an edit line's `dismiss`.
    pub key: String,
    pub kind: DoubtKind,
    #[serde(flatten)]
    pub change: ShownChange,
    /// The hash of the text that `from` and `to` count in.
    pub text_hash: String,
    pub reason: Localised,
    /// The runs that read the alternative, out of the `of` runs that could vote.
    pub runs: Vec<String>,
    pub of: usize,
    /// Whether the image speaks for the alternative or against it. Null if it has no say.
    pub seen: Option<bool>,
    /// The comparison rule that would hide it.
    pub convention: Option<Convention>,
    /// Where it is on the image: its words, or else its whole region. Null if neither is known.
    pub outline: Option<Outline>,
    /// Its words on the first of their lines. Null if the words have no places.
    pub first_line: Option<Outline>,
    /// Whether the words there were not read, so that their place is only estimated.
    pub approximate: bool,
    pub image_version: String,
}

impl Suspect {
    /// None when nothing is in doubt. The doubts and the self-check add up, and the greater of the two gives the reason.
    fn of(log: &Log, sample: &Sample, doubts: &[SampleDoubt]) -> Option<Self> {
        let doubts = doubts.iter().filter(|doubt| !sample.kind.is_of_documents() || is_shown_on_the_page(doubt));
        let by_doubts = suspicion(doubts.clone().map(|doubt| doubt.strength.weight));
        let findings = open_findings(log, sample);
        let by_findings: f64 = findings.iter().map(CheckView::weight).sum();
        let suspicion = by_doubts + by_findings;
        Some(match heaviest(doubts).filter(|_| by_doubts > by_findings) {
            Some(top) => {
                let is_unrelated = top.kind == DoubtKind::Unrelated && !sample.kind.is_of_documents();
                Self { suspicion, reason: top.reason.clone(), is_unrelated }
            }
            None => Self { suspicion, reason: findings.first()?.summary.clone(), is_unrelated: false },
        })
    }
}

/// The sample with the texts that a file or a model last gave it. None if it still has those.
fn as_sourced(log: &Log, sample: &Sample) -> Result<Option<Sample>> {
    let mut sourced = None;
    for (slot, history) in log.histories() {
        if matches!(slot.field, Field::Label | Field::Content) && history.is_edited() {
            sourced.get_or_insert_with(|| sample.clone()).apply(slot, history.last_sourced())?;
        }
    }
    Ok(sourced)
}

/// The doubts about `earlier` that people have since corrected or dismissed.
fn answered(log: &Log, sample: &Sample, earlier: &Sample, doubts: &[SampleDoubt]) -> Vec<(Strength, DoubtState)> {
    let answer = |doubt: &SampleDoubt| {
        let (text, _) = text_of(earlier, &doubt.region)?;
        let state =
            state_of(log, sample, &doubt.region, &doubt.key, doubt.change.as_ref().map(|change| (text, change)));
        let is_answered = matches!(state, DoubtState::Dismissed | DoubtState::Corrected);
        (is_answered && doubt.strength.weight > LEAST_STORED_WEIGHT).then_some((doubt.strength, state))
    };
    doubts.iter().filter_map(answer).collect()
}

/// The name that doubts with the same change share. A sign is the same change in any word, and a letter only in the
/// same word.
fn change_name(sample: &str, text: &str, doubt: &SampleDoubt) -> String {
    let Some(whole) = &doubt.change else { return text_hash(&to_json(&(sample, &doubt.key))) };
    let narrowed = whole.narrowed(text);
    let has_letters = text[narrowed.span()].chars().chain(narrowed.alternative.chars()).any(char::is_alphanumeric);
    let is_of_characters = doubt.strength.grounds == Grounds::Lint || doubt.kind == DoubtKind::Variant;
    let change = if has_letters && !is_of_characters { whole } else { &narrowed };
    text_hash(&to_json(&(&text[change.span()], &change.alternative)))
}

/// The part of a change that lies on the same line of the image as its start.
fn first_line(placement: &Placement, change: &SpanChange) -> Option<Outline> {
    let mut touched =
        placement.places.iter().filter(|place| change.start < place.span.end && place.span.start < change.end);
    let end = touched.next().map_or(change.end, |first| {
        touched.take_while(|place| place.line == first.line).last().unwrap_or(first).span.end
    });
    placement.outline_of(change.start..end).map(Outline::from)
}

/// Whether neither the first word of a change was found on the image, nor a word beside it.
fn is_estimated(placement: &Placement, change: &SpanChange) -> bool {
    let first = placement.places.partition_point(|place| place.span.end <= change.start);
    !placement.places.iter().skip(first.saturating_sub(1)).take(3).any(|place| place.is_exact)
}

fn doubt_rows(locator: &Locator, doubts: Vec<SampleDoubt>) -> Vec<DoubtRow> {
    let Locator { log, sample, .. } = *locator;
    let mut placements = HashMap::new();
    let row = |doubt: SampleDoubt| {
        let (text, holds) = text_of(sample, &doubt.region)?;
        // Likely and unlikely doubts never share a group, since one key answers all of it.
        let group_id = format!("{}:{}", change_name(&log.sample, text, &doubt), u8::from(doubt.is_strong()));
        let SampleDoubt { key, region, kind, change, strength, reason, runs, of, unlabelled, .. } = doubt;
        let area = sample.region(&region).ok().filter(|area| !area.outline.is_empty());
        let placement = placements.entry(region.clone()).or_insert_with(|| {
            (holds != MatchKind::Formula).then(|| locator.place_on_boxes(sample.region(&region).ok(), text)).flatten()
        });
        let placed = placement.as_ref().zip(change.as_ref());
        let words = unlabelled.or_else(|| placed.and_then(|(placement, change)| placement.outline_of(change.span())));
        let stored = StoredDoubt {
            key,
            kind,
            change: ShownChange::new(holds, text, change.as_ref()),
            text_hash: text_hash(text),
            reason,
            runs,
            of,
            seen: match strength.grounds {
                Grounds::Image => Some(true),
                Grounds::AgainstImage => Some(false),
                _ => None,
            },
            convention: strength.convention,
            outline: words.or(area.map(|area| quad_of(&area.outline, area.rotation))).map(Outline::from),
            first_line: unlabelled
                .map(Outline::from)
                .or_else(|| placed.and_then(|(placement, change)| first_line(placement, change))),
            approximate: unlabelled.is_none()
                && placed.is_some_and(|(placement, change)| is_estimated(placement, change)),
            image_version: sample.image.sha256.clone().unwrap_or_default(),
            region,
        };
        let class = to_json(&Class::of(strength));
        Some(DoubtRow { sample: log.sample.clone(), group_id, class, weight: strength.weight, value: to_json(&stored) })
    };
    doubts.into_iter().filter_map(row).collect()
}

impl Examiner {
    fn rows(&self, catalog: &Catalog, log: &Log, sample: &Sample, stored: Option<&StoredReading>) -> Result<LabelRows> {
        if !log.is_sample() {
            return Ok(LabelRows::default());
        }
        let mut doubts = if sample.label.is_some() { self.doubts(catalog, log, sample, stored) } else { Vec::new() };
        let mut counted = match as_sourced(log, sample)? {
            Some(sourced) => answered(log, sample, &sourced, &self.doubts(catalog, log, &sourced, stored)),
            None => answered(log, sample, sample, &doubts),
        };
        let is_closed = is_closed(log, sample);
        doubts.retain(|doubt| !is_closed && !is_dismissed(log, &doubt.key));
        let suspect = Suspect::of(log, sample, &doubts).map(|suspect| to_json(&suspect));

        doubts.retain(|doubt| doubt.strength.weight > LEAST_STORED_WEIGHT);
        counted.extend(doubts.iter().map(|doubt| (doubt.strength, DoubtState::Open)));
        let reading = stored.map(|stored| &stored.reading);
        let size =
            reading.map(|reading| [reading.width, reading.height]).or(sample.page.as_ref().map(|page| page.size));
        let is_counted = sample.label.is_some() && sample.status != Status::Rejected;
        Ok(LabelRows {
            suspect,
            counted: if is_counted { Counted::keys_of_label(&counted) } else { Vec::new() },
            doubts: doubt_rows(&Locator { catalog, log, sample, reading, size }, doubts),
        })
    }
}

impl Workspace {
    /// The rows to store for each of these samples.
    pub(crate) async fn examine_labels(
        &self,
        db: &mut Snapshot,
        catalog: &Catalog,
        ids: &[String],
        job: &Job,
    ) -> Result<Vec<(String, LabelRows)>> {
        let examiner = self.examiner(db, catalog, job).await?;
        let examine = |log: &Log, sample: &Sample, stored: Option<&StoredReading>| {
            Ok(Some((log.sample.clone(), examiner.rows(catalog, log, sample, stored)?)))
        };
        self.scan_with_readings(db, ids, job, examine).await
    }
}
