//! The `suspects` queue: the labels that are most in doubt. Each sample's suspicion is cached until the sample changes,
//! so after an edit only that sample is examined again.

use std::collections::{HashMap, HashSet};

use errata_metrics::doubts::{SampleTexts, swap_partners};
use errata_reader::transcript::transcribe;
use tokio::task::block_in_place;

use super::examiner::Examiner;
use super::reasons::swapped_with;
use super::spans::Suspect;
use super::{SuspectCache, sample_texts};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::model::log::Log;
use crate::model::{Catalog, Sample};
use crate::store::readings::StoredReading;
use crate::store::{CHUNK, Revision, Snapshot, Workspace};

/// The sample whose label fits another sample's image, with the label that it had then.
#[derive(Clone)]
pub(super) struct Swap {
    pub sample: String,
    pub label: String,
}

/// The cached suspicion of each sample that has been examined.
#[derive(Default)]
pub(super) struct KnownSuspects {
    /// The examiner and the revision that they were computed for.
    computed_for: Option<(Examiner, Revision)>,
    /// By sample. None where nothing is in doubt.
    by_sample: HashMap<String, Option<Suspect>>,
    /// The samples with unrelated labels, among which swaps were last looked for.
    swap_candidates: Vec<String>,
}

impl KnownSuspects {
    async fn forget_outdated(&mut self, db: &mut Snapshot, examiner: &Examiner) -> Result<()> {
        let then = self.computed_for.as_ref().filter(|(used, _)| used.is_same(examiner)).map(|(_, then)| then);
        let now = Revision::read_if_rederived(db).await?;
        let edits = match &now {
            Some(now) => now.edits_since(db, then).await?,
            None => None,
        };
        match edits.map(|edits| edits.into_iter().map(|edit| edit.sample).collect::<HashSet<_>>()) {
            Some(changed) => {
                for id in &changed {
                    self.by_sample.remove(id);
                }
                if self.swap_candidates.iter().any(|id| changed.contains(id)) {
                    self.swap_candidates.clear();
                }
            }
            None => *self = Self::default(),
        }
        self.computed_for = now.map(|now| (examiner.clone(), now));
        Ok(())
    }
}

impl Workspace {
    /// Those of `ids` that are in doubt, the most suspicious first, each with its main reason. If the job is
    /// cancelled, the samples examined so far stay cached.
    pub(crate) async fn rank_suspects(
        &self,
        db: &mut Snapshot,
        catalog: &Catalog,
        ids: &[String],
        job: &Job,
    ) -> Result<Vec<(String, Localised)>> {
        let examiner = self.examiner(db, catalog, job).await?;
        let cache = self.cache::<SuspectCache>();
        let mut known = cache.suspects.lock().await;
        known.forget_outdated(db, &examiner).await?;
        let KnownSuspects { by_sample, swap_candidates, .. } = &mut *known;

        let unexamined: Vec<String> = ids.iter().filter(|id| !by_sample.contains_key(*id)).cloned().collect();
        job.begin(localised!("Looking for doubts", "正在查找疑点"), unexamined.len());
        for chunk in unexamined.chunks(CHUNK) {
            let examine = |log: &Log, sample: &Sample, stored: Option<&StoredReading>| {
                Ok(Some((log.sample.clone(), Suspect::of(catalog, &examiner, log, sample, stored))))
            };
            by_sample.extend(self.scan_with_readings(db, chunk, job, examine).await?);
        }
        let mut suspects: Vec<(&String, &Suspect)> =
            ids.iter().filter_map(|id| Some((id, by_sample.get(id)?.as_ref()?))).collect();
        suspects.sort_by(|(_, a), (_, b)| b.suspicion.total_cmp(&a.suspicion));

        let unrelated: Vec<String> =
            suspects.iter().filter(|(_, suspect)| suspect.is_unrelated).map(|(id, _)| (*id).clone()).collect();
        if *swap_candidates != unrelated {
            self.find_swaps(db, catalog, &unrelated, job).await?;
            *swap_candidates = unrelated;
        }
        let swaps = cache.swaps.lock().expect("swaps are only copied under the lock");
        let entry = |(id, suspect): (&String, &Suspect)| match swaps.get(id) {
            Some(swap) if suspect.is_unrelated => (id.clone(), swapped_with(&swap.sample)),
            _ => (id.clone(), suspect.reason.clone()),
        };
        Ok(suspects.into_iter().map(entry).collect())
    }

    async fn find_swaps(&self, db: &mut Snapshot, catalog: &Catalog, ids: &[String], job: &Job) -> Result<()> {
        job.begin(localised!("Looking for swapped labels", "正在查找互换的标注"), ids.len());
        let with_transcript = |_: &Log, sample: &Sample, stored: Option<&StoredReading>| {
            Ok(Some((sample.clone(), stored.map(|stored| transcribe(&stored.reading).text))))
        };
        let (samples, transcripts): (Vec<Sample>, Vec<Option<String>>) =
            self.scan_with_readings(db, ids, job, with_transcript).await?.into_iter().unzip();
        let mut all_texts: Vec<SampleTexts> = samples.iter().map(|sample| sample_texts(catalog, sample)).collect();
        for (texts, transcript) in all_texts.iter_mut().zip(&transcripts) {
            texts.predictions.push(transcript.as_deref());
        }
        let partners = block_in_place(|| swap_partners(&all_texts));
        let swap = |(id, partner): (&String, Option<usize>)| {
            let partner = partner?;
            Some((id.clone(), Swap { sample: ids[partner].clone(), label: samples[partner].label.clone()? }))
        };
        let cache = self.cache::<SuspectCache>();
        let mut swaps = cache.swaps.lock().expect("swaps are only copied under the lock");
        swaps.extend(ids.iter().zip(partners).filter_map(swap));
        Ok(())
    }
}
