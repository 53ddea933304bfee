//! Whether a doubt has been answered. That is read from the log, so it follows undo, merges and edits made anywhere.

use errata_metrics::span_change::SpanChange;
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::sample_doubts::{is_dismissed, text_of};
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::model::log::{Field, Log, NULL, Slot};
use crate::model::stored::change_key;
use crate::model::{Sample, Status, came_approved};
use crate::store::{CHUNK, Workspace, read_logs};

const HASH_DIGITS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DoubtState {
    Open,
    /// Its span has been edited, by accepting it or otherwise.
    Corrected,
    Dismissed,
    /// Its sample has been approved, rejected or removed.
    Closed,
}

/// A doubt that was listed earlier. Its text may have been edited since.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct DoubtRef {
    pub sample: String,
    pub region: String,
    pub key: String,
    /// The hash of the text that `from` and `to` count in.
    pub text_hash: String,
    pub from: usize,
    pub to: usize,
    pub alternative: Option<String>,
}

pub(super) fn text_hash(text: &str) -> String {
    sha256(text)[..HASH_DIGITS].to_owned()
}

/// The slot of a region's content or, with an empty region, of the label.
pub(crate) fn text_slot(region: &str) -> Slot {
    if region.is_empty() { Field::Label.own() } else { Field::Content.in_region(region) }
}

/// Whether a sample needs no more checking: it was rejected, or a person approved it in this workspace. A source that
/// calls it approved does not count.
pub(super) fn is_closed(log: &Log, sample: &Sample) -> bool {
    let is_approved_here = || !came_approved(log) || log.history(&Field::Reapproved.own()).value() != NULL;
    !log.is_sample() || sample.status == Status::Rejected || sample.status == Status::Approved && is_approved_here()
}

/// The state of a doubt that was found in `earlier`, which is what the region's text once was.
pub(super) fn state_of(
    log: &Log,
    sample: &Sample,
    region: &str,
    key: &str,
    found: Option<(&str, &SpanChange)>,
) -> DoubtState {
    if is_dismissed(log, key) {
        return DoubtState::Dismissed;
    }
    let Some((text, _)) = text_of(sample, region) else { return DoubtState::Closed };
    match found.map(|(earlier, change)| change.carried_over(earlier, text)) {
        Some(None) => DoubtState::Corrected,
        Some(Some(change)) if is_dismissed(log, &change_key(region, text, &change)) => DoubtState::Dismissed,
        _ if is_closed(log, sample) => DoubtState::Closed,
        _ => DoubtState::Open,
    }
}

/// A change to a text, given in UTF-16 units. None if they are not on the borders of its characters.
pub(crate) fn change_in(text: &str, from: usize, to: usize, alternative: &str) -> Option<SpanChange> {
    let byte_at = |units: usize| {
        let mut borders = text.char_indices().chain([(text.len(), '\0')]);
        let mut passed = 0;
        borders.find_map(|(at, character)| {
            passed += character.len_utf16();
            (passed - character.len_utf16() == units).then_some(at)
        })
    };
    (from <= to).then_some(SpanChange::new(byte_at(from)?..byte_at(to)?, alternative))
}

impl DoubtRef {
    /// The text that it was found in, out of the sample's history.
    pub(crate) fn text(&self, log: &Log) -> Option<String> {
        let history = log.history(&text_slot(&self.region)).0.iter().rev();
        let mut texts = history.filter_map(|edit| edit.read::<String>().ok()).chain([String::new()]);
        texts.find(|text| text_hash(text) == self.text_hash)
    }

    pub(crate) fn change(&self, text: &str) -> Option<SpanChange> {
        change_in(text, self.from, self.to, self.alternative.as_deref()?)
    }

    pub(crate) fn state(&self, log: &Log, sample: &Sample) -> DoubtState {
        let Some(text) = self.text(log) else { return DoubtState::Closed };
        state_of(log, sample, &self.region, &self.key, self.change(&text).as_ref().map(|change| (&*text, change)))
    }
}

impl Workspace {
    /// The present state of each of these doubts.
    pub async fn doubt_states(&self, doubts: &[DoubtRef]) -> Result<Vec<DoubtState>> {
        let mut db = self.begin_read().await?;
        let mut states = Vec::new();
        for doubts in doubts.chunks(CHUNK) {
            let mut ids = Vec::from_iter(doubts.iter().map(|doubt| doubt.sample.clone()));
            ids.sort();
            ids.dedup();
            let logs = read_logs(&mut db, &ids).await?;
            let samples = logs.iter().map(Sample::current).collect::<Result<Vec<_>>>()?;
            block_in_place(|| {
                let state = |doubt: &DoubtRef| {
                    let index = ids.partition_point(|id| *id < doubt.sample);
                    doubt.state(&logs[index], &samples[index])
                };
                states.extend(doubts.iter().map(state));
            });
        }
        Ok(states)
    }
}
