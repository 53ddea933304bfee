//! The `suspects` queue: the labels that are most in doubt.

use std::collections::HashMap;

use errata_metrics::doubts::{SampleTexts, swap_partners};
use errata_reader::transcript::transcribe;
use tokio::task::block_in_place;

use super::examination::Suspect;
use super::reasons::swapped_with;
use super::{SuspectCache, sample_texts};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::from_json;
use crate::base::message::{Localised, localised};
use crate::model::log::Log;
use crate::model::{Catalog, Sample};
use crate::store::readings::StoredReading;
use crate::store::{CHUNK, Snapshot, Workspace, doubts};

/// The sample whose label fits another sample's image, with the label that it had then.
#[derive(Clone)]
pub(super) struct Swap {
    pub sample: String,
    pub label: String,
}

impl Workspace {
    /// Those of `ids` that were found to be in doubt, the most suspicious first, each with its main reason.
    pub(crate) async fn rank_suspects(
        &self,
        db: &mut Snapshot,
        catalog: &Catalog,
        ids: &[String],
        job: &Job,
    ) -> Result<Vec<(String, Localised)>> {
        let mut by_sample = self.suspects_among(db, catalog, ids, job).await?;
        let mut suspects = Vec::from_iter(ids.iter().filter_map(|id| by_sample.remove_entry(id)));
        suspects.sort_by(|(_, a), (_, b)| b.suspicion.total_cmp(&a.suspicion));

        let unrelated = suspects.iter().filter(|(_, suspect)| suspect.is_unrelated).map(|(id, _)| id.clone());
        self.find_swaps(db, catalog, &Vec::from_iter(unrelated), job).await?;
        let cache = self.cache::<SuspectCache>();
        let swaps = cache.swaps.lock().expect("swaps are only copied under the lock");
        let entry = |(id, suspect): (String, Suspect)| match swaps.get(&id) {
            Some(swap) if suspect.is_unrelated => (id, swapped_with(&swap.sample)),
            _ => (id, suspect.reason),
        };
        Ok(suspects.into_iter().map(entry).collect())
    }

    /// The stored suspects. In a workspace that can store nothing, these samples are examined now.
    async fn suspects_among(
        &self,
        db: &mut Snapshot,
        catalog: &Catalog,
        ids: &[String],
        job: &Job,
    ) -> Result<HashMap<String, Suspect>> {
        if self.read_only_notice().is_none() {
            return doubts::suspects(db).await;
        }
        let mut suspects = HashMap::new();
        for ids in ids.chunks(CHUNK) {
            for (id, rows) in self.examine_labels(db, catalog, ids, job).await? {
                suspects.extend(rows.suspect.map(|json| from_json(&json)).transpose()?.map(|suspect| (id, suspect)));
            }
        }
        Ok(suspects)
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
