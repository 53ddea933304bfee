//! The doubtful spans of one label, and how much they come to.

use errata_metrics::doubts::{Doubt, DoubtKind, SampleTexts, Trust, suspicion};
use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::reading;
use super::reasons::{reason, swapped_with};
use crate::base::error::Result;
use crate::base::message::Localised;
use crate::model::log::{Field, Log, NULL};
use crate::model::stored::span_doubt_key;
use crate::model::{Catalog, CheckView, Sample, Status, came_approved, open_findings};
use crate::store::{Workspace, read_log};

#[derive(Clone, Debug, Serialize, TS)]
pub struct DoubtView {
    /// An edit line's `dismiss` takes it.
    pub key: String,
    pub kind: DoubtKind,
    /// In UTF-16 units of the label, as an editor counts. They are equal where something is missing.
    pub from: usize,
    pub to: usize,
    pub found: String,
    pub alternative: String,
    /// Those that read the alternative, of `of` that had a say. A lint needs none.
    pub runs: Vec<String>,
    pub of: usize,
    pub reason: Localised,
    /// A weak doubt is given only when it is the one that the queue names.
    pub strong: bool,
    /// The log odds that the alternative is right. The queue names the doubt with the greatest.
    pub weight: f64,
}

fn open_doubts(trust: &Trust, log: &Log, reading: &SampleTexts) -> Vec<Doubt> {
    let mut doubts = trust.examine(reading);
    let label = reading.label.unwrap_or_default();
    doubts.retain(|doubt| log.trail(&Field::Dismissed(key_of(label, doubt)).own()).value() == NULL);
    doubts
}

fn heaviest(doubts: &[Doubt]) -> Option<&Doubt> {
    doubts.iter().rev().max_by(|a, b| a.weight.total_cmp(&b.weight))
}

fn is_approved_here(log: &Log, sample: &Sample) -> bool {
    sample.status == Status::Approved && (!came_approved(log) || log.trail(&Field::Reapproved.own()).value() != NULL)
}

pub(super) struct Suspect {
    pub suspicion: f64,
    pub reason: Localised,
    /// The label may be another image's.
    pub is_unrelated: bool,
}

impl Suspect {
    /// None when nothing is in doubt.
    pub fn of(catalog: &Catalog, trust: &Trust, log: &Log) -> Result<Option<Self>> {
        let sample = Sample::current(log)?;
        Ok(with_findings(log, &sample, by_runs(catalog, trust, log, &sample)))
    }
}

fn by_runs(catalog: &Catalog, trust: &Trust, log: &Log, sample: &Sample) -> Option<Suspect> {
    let label = sample.label.as_deref().filter(|_| !is_approved_here(log, sample))?;
    if sample.kind.is_of_documents() {
        let doubts = crate::features::pages::region_doubts(catalog, log, sample);
        let suspicion = doubts.iter().map(|doubt| doubt.weight).sum();
        return doubts.into_iter().next().map(|top| Suspect { suspicion, reason: top.reason, is_unrelated: false });
    }
    let doubts = open_doubts(trust, log, &reading(catalog, sample));
    heaviest(&doubts).map(|top| Suspect {
        suspicion: suspicion(&doubts),
        reason: reason(label, top),
        is_unrelated: top.kind == DoubtKind::Unrelated,
    })
}

/// The self-check's evidence adds to the runs', and the heavier of the two gives the reason.
fn with_findings(log: &Log, sample: &Sample, by_runs: Option<Suspect>) -> Option<Suspect> {
    let findings = open_findings(log, sample);
    let Some(top) = findings.first() else { return by_runs };
    let weight: f64 = findings.iter().map(CheckView::weight).sum();
    let suspicion = weight + by_runs.as_ref().map_or(0.0, |suspect| suspect.suspicion);
    Some(match by_runs.filter(|suspect| suspect.suspicion > weight) {
        Some(suspect) => Suspect { suspicion, ..suspect },
        None => Suspect { suspicion, reason: top.summary.clone(), is_unrelated: false },
    })
}

impl Workspace {
    /// In the label's order. `typed` is the text in the editor, which may be ahead of the stored label.
    pub async fn doubts(&self, id: &str, typed: Option<&str>) -> Result<Vec<DoubtView>> {
        let (mut db, catalog) = self.snapshot().await?;
        let (log, trust) = (read_log(&mut db, id).await?, self.trust(&mut db, &catalog).await?);
        let sample = Sample::current(&log)?;
        let Some(label) = typed.or(sample.label.as_deref()).filter(|_| !sample.kind.is_of_documents()) else {
            return Ok(Vec::new());
        };
        let doubts = block_in_place(|| {
            open_doubts(&trust, &log, &SampleTexts { label: Some(label), ..reading(&catalog, &sample) })
        });
        let names: Vec<&String> = catalog.shown_runs().map(|run| &run.name).collect();
        let swap = self.learned.swaps.lock().expect("swaps are only copied under the lock").get(id).cloned();

        let view = |doubt: &Doubt| {
            let swap = swap.as_ref().filter(|(_, theirs)| doubt.kind == DoubtKind::Unrelated && theirs != label);
            let [from, to] = [doubt.span.start, doubt.span.end].map(|at| label[..at].encode_utf16().count());
            DoubtView {
                key: key_of(label, doubt),
                kind: doubt.kind,
                from,
                to,
                found: label[doubt.span.clone()].to_owned(),
                alternative: swap.map_or(&doubt.alternative, |(_, theirs)| theirs).clone(),
                runs: doubt.voters.iter().map(|&run| names[run].clone()).collect(),
                of: doubt.of,
                reason: swap.map_or_else(|| reason(label, doubt), |(other, _)| swapped_with(other)),
                strong: doubt.is_strong,
                weight: doubt.weight,
            }
        };
        Ok(doubts.iter().filter(|&doubt| doubt.is_strong || Some(doubt) == heaviest(&doubts)).map(view).collect())
    }
}

fn key_of(label: &str, doubt: &Doubt) -> String {
    span_doubt_key(label, doubt.span.clone(), &doubt.alternative)
}
