//! What has been learned from a set in order to examine its labels: how reliable each run is, and the reader's habits.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use errata_metrics::doubts::{Doubt, SampleTexts, Trust};
use errata_reader::Reading;
use errata_reader::evidence::{Habits, ReadImage};

use super::{SuspectCache, evenly_spread_ids};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::features::places::read_texts;
use crate::model::log::Log;
use crate::model::{Catalog, Sample};
use crate::store::readings::{StoredReading, hashes_read_since, readings_revision};
use crate::store::{Snapshot, Workspace};

#[derive(Clone)]
pub(super) struct Examiner {
    pub trust: Arc<Trust>,
    pub habits: Arc<Habits>,
    /// The revision of the readings that it was made for.
    readings: i64,
}

/// The reader's habits. Like the runs' reliability they are kept while a person corrects labels. As images are read,
/// only those are added.
pub(super) struct HabitsCache {
    examiner: Examiner,
    /// By id, for the samples that are learned from: the hash of the image, and what its reading shows.
    by_sample: BTreeMap<String, (Option<String>, Habits)>,
}

impl Examiner {
    /// The doubts about a label, with the image's evidence if it has been read.
    pub fn examine(&self, catalog: &Catalog, texts: &SampleTexts, stored: Option<&StoredReading>) -> Vec<Doubt> {
        match stored {
            Some(stored) => read_image(catalog, stored, &stored.reading).examine(&self.trust, &self.habits, texts),
            None => self.trust.examine(texts),
        }
    }
}

/// `reading` is the stored one, or a part of it.
pub(super) fn read_image<'a>(catalog: &'a Catalog, stored: &'a StoredReading, reading: &'a Reading) -> ReadImage<'a> {
    ReadImage { reading, alphabet: &stored.alphabet, comparison: &catalog.comparison }
}

impl Workspace {
    pub(super) async fn examiner(&self, db: &mut Snapshot, catalog: &Catalog, job: &Job) -> Result<Examiner> {
        let trust = self.trust(db, catalog, job).await?;
        let readings = readings_revision(db).await?;
        if readings == 0 {
            return Ok(Examiner { trust, habits: Arc::default(), readings });
        }
        let caches = self.cache::<SuspectCache>();
        let mut cache = caches.habits.lock().await;
        cache.take_if(|cached| !Arc::ptr_eq(&cached.examiner.trust, &trust));
        let outdated: Vec<String> = match &*cache {
            Some(cached) if cached.examiner.readings >= readings => return Ok(cached.examiner.clone()),
            Some(cached) => {
                let read: HashSet<String> =
                    hashes_read_since(db, cached.examiner.readings).await?.into_iter().collect();
                let was_read = |hash: &Option<String>| hash.as_ref().is_some_and(|hash| read.contains(hash));
                cached.by_sample.iter().filter(|(_, (hash, _))| was_read(hash)).map(|(id, _)| id.clone()).collect()
            }
            None => evenly_spread_ids(db, catalog, job).await?,
        };
        job.begin(localised!("Reading samples", "正在读取样本"), outdated.len());
        let observe = |log: &Log, sample: &Sample, stored: Option<&StoredReading>| {
            Ok(Some((log.sample.clone(), (sample.image.sha256.clone(), habits_in(catalog, sample, stored)))))
        };
        let observed = self.scan_with_readings(db, &outdated, job, observe).await?;

        let mut by_sample = cache.take().map(|cached| cached.by_sample).unwrap_or_default();
        by_sample.extend(observed);
        let mut habits = Habits::default();
        by_sample.values().for_each(|(_, own)| habits.add_all(own));
        let examiner = Examiner { trust, habits: Arc::new(habits), readings };
        *cache = Some(HabitsCache { examiner: examiner.clone(), by_sample });
        Ok(examiner)
    }
}

/// A label that a model made says nothing about the reader. If the reader drafted it, the two would always agree.
fn habits_in(catalog: &Catalog, sample: &Sample, stored: Option<&StoredReading>) -> Habits {
    let mut habits = Habits::default();
    if let Some(stored) = stored.filter(|_| !sample.is_model_made()) {
        for text in read_texts(sample, &stored.reading) {
            habits.add_all(&read_image(catalog, stored, &text.reading).observe(&text.shown));
        }
    }
    habits
}
