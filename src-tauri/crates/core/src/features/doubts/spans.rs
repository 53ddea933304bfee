//! The doubtful spans of one label, as the editor marks them.

use errata_metrics::doubts::DoubtKind;
use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::SuspectCache;
use super::counts::DoubtCounts;
use super::reasons::swapped_with;
use super::sample_doubts::{SampleDoubt, heaviest, is_dismissed};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::Localised;
use crate::features::places::{Locator, Outline};
use crate::model::Sample;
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
    /// A weak doubt is given only when it is the one that the queue names, or the one that was asked for.
    pub strong: bool,
    /// The log odds that the alternative is right. The queue names the doubt with the greatest.
    pub weight: f64,
    /// Whether the image itself speaks for the alternative.
    pub seen: bool,
    /// That the label is wrong here. It follows from the weight, and from the answers to other doubts.
    pub probability: f64,
    /// Whether it is only a difference of a kind that many of the set's labels have, and so ranks last.
    pub conventional: bool,
    /// Where it is on the image. Null if the image has not been read, and no run gave boxes.
    pub outline: Option<Outline>,
}

impl Workspace {
    /// A label's doubts, in the order of its text. `typed` is the text in the editor, which may not be saved yet.
    pub async fn doubts(&self, id: &str, typed: Option<&str>, job: &Job) -> Result<Vec<DoubtView>> {
        self.doubts_including(id, typed, None, job).await
    }

    /// Like `doubts`, and with the doubt that has this key, however weak it is.
    pub async fn doubts_including(
        &self,
        id: &str,
        typed: Option<&str>,
        key: Option<&str>,
        job: &Job,
    ) -> Result<Vec<DoubtView>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let log = read_log(&mut db, id).await?;
        let examiner = self.examiner(&mut db, &catalog, job).await?;
        let mut sample = Sample::current(&log)?;
        sample.label = typed.map(str::to_owned).or(sample.label);
        let Some(label) = sample.label.as_deref().filter(|_| !sample.kind.is_of_documents()) else {
            return Ok(Vec::new());
        };
        let stored = self.reading_of(&mut db, &sample).await?;
        let mut doubts = block_in_place(|| examiner.doubts(&catalog, &log, &sample, stored.as_ref()));
        doubts.retain(|doubt| !is_dismissed(&log, &doubt.key));
        let top = heaviest(doubts.iter()).map(|top| top.change.clone());
        doubts.retain(|doubt| doubt.is_strong() || Some(&doubt.change) == top.as_ref() || Some(&*doubt.key) == key);
        if doubts.is_empty() {
            return Ok(Vec::new());
        }
        let reading = stored.map(|stored| stored.reading);
        let size = self.image_size(&mut db, &sample).await?;
        let locator = Locator { catalog: &catalog, log: &log, sample: &sample, reading: reading.as_ref(), size };
        let placement = block_in_place(|| locator.place_on_boxes(None, label));
        let calibration = DoubtCounts::read(&mut db, None).await?.calibration();
        let cache = self.cache::<SuspectCache>();
        let swap = cache.swaps.lock().expect("swaps are only copied under the lock").get(id).cloned();

        let view = |doubt: SampleDoubt| {
            let strong = doubt.is_strong();
            let SampleDoubt { key, kind, change, strength, reason, runs, of, is_seen, unlabelled, .. } = doubt;
            let change = change?;
            let swap = swap.as_ref().filter(|swap| kind == DoubtKind::Unrelated && swap.label != label);
            let [from, to] = [change.start, change.end].map(|at| label[..at].encode_utf16().count());
            Some(DoubtView {
                key,
                kind,
                from,
                to,
                found: label[change.span()].to_owned(),
                outline: unlabelled.or_else(|| placement.as_ref()?.outline_of(change.span())).map(Outline::from),
                alternative: swap.map_or(change.alternative, |swap| swap.label.clone()),
                runs,
                of,
                reason: swap.map_or(reason, |swap| swapped_with(&swap.sample)),
                strong,
                weight: strength.weight,
                seen: is_seen,
                probability: calibration.probability(strength),
                conventional: calibration.is_conventional(strength),
            })
        };
        Ok(doubts.into_iter().filter_map(view).collect())
    }
}
