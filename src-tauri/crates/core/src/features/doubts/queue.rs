//! The labels most in doubt. What was found of a sample is kept until it changes, so an edit costs one sample's work.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use errata_metrics::doubts::{SampleTexts, Trust, swap_partners};
use tokio::task::block_in_place;

use super::doubts::Suspect;
use super::reading;
use super::reasons::swapped_with;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::Localised;
use crate::model::log::Log;
use crate::model::{Catalog, Sample};
use crate::store::{CHUNK, Revision, Snapshot, Workspace, scan};

#[derive(Default)]
pub(super) struct Examinations {
    /// What they were made with, and of which state of the log.
    basis: Option<(Arc<Trust>, Revision)>,
    /// By sample. None where nothing is in doubt.
    found: HashMap<String, Option<Suspect>>,
    /// The unrelated labels among which swaps were last looked for.
    paired: Vec<String>,
}

impl Examinations {
    async fn forget_outdated(&mut self, db: &mut Snapshot, trust: &Arc<Trust>) -> Result<()> {
        let then = self.basis.as_ref().filter(|(used, _)| Arc::ptr_eq(used, trust)).map(|(_, then)| *then);
        let now = Revision::now(db).await?;
        let edits = match now {
            Some(now) => now.edits_since(db, then).await?,
            None => None,
        };
        match edits.map(|edits| edits.into_iter().map(|(sample, _)| sample).collect::<HashSet<_>>()) {
            Some(changed) => {
                changed.iter().for_each(|id| _ = self.found.remove(id));
                if self.paired.iter().any(|id| changed.contains(id)) {
                    self.paired.clear();
                }
            }
            None => *self = Self::default(),
        }
        self.basis = now.map(|now| (trust.clone(), now));
        Ok(())
    }
}

impl Workspace {
    /// Those of `ids` that are in doubt, most first, each with its best reason. If it is dropped, its work is not lost.
    pub(crate) async fn rank_suspects(
        &self,
        db: &mut Snapshot,
        catalog: &Catalog,
        ids: &[String],
    ) -> Result<Vec<(String, Localised)>> {
        let trust = self.trust(db, catalog).await?;
        let mut kept = self.learned.examinations.lock().await;
        kept.forget_outdated(db, &trust).await?;
        let Examinations { found, paired, .. } = &mut *kept;

        let unexamined: Vec<String> = ids.iter().filter(|id| !found.contains_key(*id)).cloned().collect();
        for some in unexamined.chunks(CHUNK) {
            let examine = |log: &Log| Ok(Some((log.sample.clone(), Suspect::of(catalog, &trust, log)?)));
            found.extend(scan(db, some, &Job::default(), examine).await?);
        }
        let mut suspects: Vec<(&String, &Suspect)> =
            ids.iter().filter_map(|id| Some((id, found.get(id)?.as_ref()?))).collect();
        suspects.sort_by(|a, b| b.1.suspicion.total_cmp(&a.1.suspicion));

        let unrelated: Vec<String> = suspects.iter().filter(|it| it.1.is_unrelated).map(|it| it.0.clone()).collect();
        if *paired != unrelated {
            self.find_swaps(db, catalog, &unrelated).await?;
            *paired = unrelated;
        }
        let swaps = self.learned.swaps.lock().expect("swaps are only copied under the lock");
        let entry = |(id, suspect): (&String, &Suspect)| {
            let swap = swaps.get(id).filter(|_| suspect.is_unrelated);
            (id.clone(), swap.map_or_else(|| suspect.reason.clone(), |(other, _)| swapped_with(other)))
        };
        Ok(suspects.into_iter().map(entry).collect())
    }

    async fn find_swaps(&self, db: &mut Snapshot, catalog: &Catalog, ids: &[String]) -> Result<()> {
        let samples = scan(db, ids, &Job::default(), |log| Sample::current(log).map(Some)).await?;
        let readings: Vec<SampleTexts> = samples.iter().map(|sample| reading(catalog, sample)).collect();
        let partners = block_in_place(|| swap_partners(&readings));
        let swap = |(id, partner): (&String, Option<usize>)| {
            Some((id.clone(), (ids[partner?].clone(), samples[partner?].label.clone()?)))
        };
        let mut swaps = self.learned.swaps.lock().expect("swaps are only copied under the lock");
        swaps.extend(ids.iter().zip(partners).filter_map(swap));
        Ok(())
    }
}
