//! The doubtful spans of one label, and the label's total suspicion.

use errata_metrics::doubts::{Doubt, DoubtKind, SampleTexts, suspicion};
use errata_reader::Quad;
use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::examiner::Examiner;
use super::reasons::{image_agrees, reason, swapped_with};
use super::regions::open_region_doubts;
use super::{SuspectCache, texts_to_examine};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::Localised;
use crate::features::places::{Locator, Outline};
use crate::model::log::{Field, Log, NULL};
use crate::model::stored::span_doubt_key;
use crate::model::{Catalog, CheckView, Sample, Status, came_approved, open_findings};
use crate::store::readings::StoredReading;
use crate::store::{Workspace, read_log};

#[derive(Clone, Debug, Serialize, TS)]
pub struct DoubtView {
    /// The key to give in an edit line's `dismiss`.
    pub key: String,
    pub kind: DoubtKind,
    /// In UTF-16 units of the label, as an editor counts. They are equal where something is missing.
    pub from: usize,
    pub to: usize,
    pub found: String,
    pub alternative: String,
    /// The runs that read the alternative, out of the `of` runs that could vote. A lint has none.
    pub runs: Vec<String>,
    pub of: usize,
    pub reason: Localised,
    /// A weak doubt is given only when it is the one that the queue names.
    pub strong: bool,
    /// The log odds that the alternative is right. The queue names the doubt with the greatest.
    pub weight: f64,
    /// Whether the image itself speaks for the alternative.
    pub seen: bool,
    /// The same as `weight`, from 0 to 1.
    pub probability: f64,
    /// Where it is on the image. Null if the image has not been read, and no run gave boxes.
    pub outline: Option<Outline>,
}

fn key_of(label: &str, doubt: &Doubt) -> String {
    span_doubt_key(label, doubt.span.clone(), &doubt.alternative)
}

/// The doubts that nobody has dismissed.
fn open_doubts(mut doubts: Vec<Doubt>, log: &Log, label: &str) -> Vec<Doubt> {
    doubts.retain(|doubt| log.history(&Field::Dismissed(key_of(label, doubt)).own()).value() == NULL);
    doubts
}

/// The doubt with the greatest weight. On a tie, the earliest.
fn heaviest(doubts: &[Doubt]) -> Option<&Doubt> {
    doubts.iter().rev().max_by(|a, b| a.weight.total_cmp(&b.weight))
}

/// Whether a person approved the sample in this workspace, as against its source calling it approved.
fn is_approved_here(log: &Log, sample: &Sample) -> bool {
    sample.status == Status::Approved && (!came_approved(log) || log.history(&Field::Reapproved.own()).value() != NULL)
}

/// A sample whose label is in doubt.
pub(super) struct Suspect {
    pub suspicion: f64,
    pub reason: Localised,
    /// Whether the label may be another image's.
    pub is_unrelated: bool,
}

impl Suspect {
    /// None when nothing is in doubt.
    pub fn of(
        catalog: &Catalog,
        examiner: &Examiner,
        log: &Log,
        sample: &Sample,
        stored: Option<&StoredReading>,
    ) -> Option<Self> {
        with_findings(log, sample, by_doubts(catalog, examiner, log, sample, stored))
    }
}

/// The suspicion that comes from the runs' predictions and the image.
fn by_doubts(
    catalog: &Catalog,
    examiner: &Examiner,
    log: &Log,
    sample: &Sample,
    stored: Option<&StoredReading>,
) -> Option<Suspect> {
    if is_approved_here(log, sample) {
        return None;
    }
    let label = sample.label.as_deref()?;
    if sample.kind.is_of_documents() {
        let doubts = open_region_doubts(catalog, log, sample, Some(examiner).zip(stored));
        let suspicion = doubts.iter().map(|doubt| doubt.weight).sum();
        return doubts.into_iter().next().map(|top| Suspect { suspicion, reason: top.reason, is_unrelated: false });
    }
    let doubts = open_doubts(examiner.examine(catalog, &texts_to_examine(catalog, sample), stored), log, label);
    heaviest(&doubts).map(|top| Suspect {
        suspicion: suspicion(&doubts),
        reason: reason(label, top),
        is_unrelated: top.kind == DoubtKind::Unrelated,
    })
}

/// Adds the self-check's suspicion to that of the doubts. The greater of the two gives the reason.
fn with_findings(log: &Log, sample: &Sample, by_doubts: Option<Suspect>) -> Option<Suspect> {
    let findings = open_findings(log, sample);
    let Some(top) = findings.first() else { return by_doubts };
    let weight: f64 = findings.iter().map(CheckView::weight).sum();
    let suspicion = weight + by_doubts.as_ref().map_or(0.0, |suspect| suspect.suspicion);
    Some(match by_doubts.filter(|suspect| suspect.suspicion > weight) {
        Some(suspect) => Suspect { suspicion, ..suspect },
        None => Suspect { suspicion, reason: top.summary.clone(), is_unrelated: false },
    })
}

impl Workspace {
    /// A label's doubts, in the order of its text. `typed` is the text in the editor, which may not be saved yet.
    pub async fn doubts(&self, id: &str, typed: Option<&str>, job: &Job) -> Result<Vec<DoubtView>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let log = read_log(&mut db, id).await?;
        let examiner = self.examiner(&mut db, &catalog, job).await?;
        let sample = Sample::current(&log)?;
        if sample.kind.is_of_documents() {
            return Ok(Vec::new());
        }
        let Some(label) = typed.or(sample.label.as_deref()) else { return Ok(Vec::new()) };
        let stored = self.reading_of(&mut db, &sample).await?;
        let texts = SampleTexts { label: Some(label), ..texts_to_examine(&catalog, &sample) };
        let mut doubts =
            open_doubts(block_in_place(|| examiner.examine(&catalog, &texts, stored.as_ref())), &log, label);
        let top = heaviest(&doubts).cloned();
        doubts.retain(|doubt| doubt.is_strong || Some(doubt) == top.as_ref());
        if doubts.is_empty() {
            return Ok(Vec::new());
        }
        let reading = stored.map(|stored| stored.reading);
        let size = self.image_size(&mut db, &sample).await?;
        let locator = Locator { catalog: &catalog, log: &log, sample: &sample, reading: reading.as_ref(), size };
        let placement = block_in_place(|| locator.place_on_boxes(None, label));
        let names: Vec<&String> = catalog.shown_runs().map(|run| &run.name).collect();
        let cache = self.cache::<SuspectCache>();
        let swap = cache.swaps.lock().expect("swaps are only copied under the lock").get(id).cloned();

        let view = |doubt: &Doubt| {
            let swap = swap.as_ref().filter(|swap| doubt.kind == DoubtKind::Unrelated && swap.label != label);
            let [from, to] = [doubt.span.start, doubt.span.end].map(|at| label[..at].encode_utf16().count());
            DoubtView {
                key: key_of(label, doubt),
                kind: doubt.kind,
                from,
                to,
                found: label[doubt.span.clone()].to_owned(),
                alternative: swap.map_or(&doubt.alternative, |swap| &swap.label).clone(),
                runs: doubt.voters.iter().map(|&run| names[run].clone()).collect(),
                of: doubt.of,
                reason: swap.map_or_else(|| reason(label, doubt), |swap| swapped_with(&swap.sample)),
                strong: doubt.is_strong,
                weight: doubt.weight,
                seen: image_agrees(doubt),
                probability: doubt.probability(),
                outline: (doubt.pixels.as_ref().and_then(|pixels| pixels.outline).map(Quad))
                    .or_else(|| placement.as_ref()?.outline_of(doubt.span.clone()))
                    .map(Outline::from),
            }
        };
        Ok(doubts.iter().map(view).collect())
    }
}
