//! The samples that an export is of, and the one loop over them.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tokio::task::block_in_place;

use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::json::from_json;
use crate::base::message::{Localised, localised};
use crate::base::parallel::in_parallel;
use crate::model::filter::Filter;
use crate::model::log::{Field, Log};
use crate::model::privacy::{EarlierTexts, Scrubber};
use crate::model::stored::Attributes;
use crate::model::{Catalog, ImageRef, Kind, Run, Sample, Status};
use crate::store::queries::listing::passing;
use crate::store::queries::samples::{BriefSample, ids_at};
use crate::store::version_view::VersionView;
use crate::store::{CHUNK, Roots, Snapshot, Workspace, attributes_of, queries, read_logs, scan};

/// Two steps' samples are in memory at a time.
const STEP: usize = CHUNK / 2;

pub(crate) struct Selection<'a> {
    pub moment: VersionView,
    pub roots: Roots,
    /// Rising, the rejected samples' too. They take an eighth of the room that ids would.
    positions: Vec<i64>,
    pub job: &'a Job,
    /// Whether a chosen sample has its verdicts, which are half of what it costs to read.
    pub has_verdicts: bool,
    /// Whether the earlier texts of labels may leave.
    pub with_history: bool,
    pub scrubber: Scrubber,
    /// Whether an image has to have its recorded hash. Only a quick preview does without.
    pub takes_hashes: bool,
    /// The ids of the runs that are hidden or removed today. A frozen version may have shown them.
    withdrawn: HashSet<String>,
}

/// A sample as it was at the selection's moment.
pub(crate) struct Chosen {
    pub log: Log,
    /// Its attributes, and its regions', hold only what may leave.
    pub sample: Sample,
    pub earlier: EarlierTexts,
}

/// What has to be known of a sample that is not rejected before the first row is written.
pub(super) struct SampleSummary {
    pub id: String,
    pub image: ImageRef,
    pub is_page: bool,
    pub is_labelled: bool,
    pub attributes: Attributes,
}

impl<'a> Selection<'a> {
    /// The snapshot must be a settled one.
    pub async fn whole(
        workspace: &Workspace,
        db: &mut Snapshot,
        now: &Catalog,
        moment: VersionView,
        job: &'a Job,
    ) -> Result<Self> {
        let roots = workspace.roots(db).await?;
        let positions = queries::samples::positions(db, moment.has_removed).await?;
        let withdrawn = withdrawn_runs(&moment, now).cloned().collect();
        let scrubber = workspace.scrubber(&roots);
        Ok(Self {
            moment,
            roots,
            positions,
            job,
            has_verdicts: true,
            with_history: false,
            scrubber,
            takes_hashes: true,
            withdrawn,
        })
    }

    /// The runs that may leave: those that were shown at the moment, and have not been hidden or removed since.
    pub fn shown_runs(&self) -> impl Iterator<Item = &Run> {
        self.moment.catalog.runs.iter().filter(|run| !self.hides(run))
    }

    pub fn hidden_runs(&self) -> impl Iterator<Item = &Run> {
        self.moment.catalog.runs.iter().filter(|run| self.hides(run))
    }

    fn hides(&self, run: &Run) -> bool {
        run.hidden || self.withdrawn.contains(&run.id)
    }

    pub(super) async fn narrow(&mut self, db: &mut Snapshot, now: &Arc<Catalog>, filter: &Filter) -> Result<()> {
        if *filter == Filter::default() {
            return Ok(());
        }
        self.job.begin(localised!("Reading samples", "正在读取样本"), self.positions.len());
        let mut kept = Vec::new();
        for positions in self.positions.chunks(CHUNK) {
            let ids = ids_at(db, positions).await?;
            let read = |log: &Log| self.moment.view(log).map(|log| Ok((log.sample.clone(), without_runs(&log)?)));
            let samples = scan(db, &ids, self.job, |log| read(log).transpose()).await?;
            let passing = HashSet::<String>::from_iter(passing(db, now, filter, &samples).await?);
            kept.extend(positions.iter().zip(&ids).filter(|(_, id)| passing.contains(*id)).map(|(at, _)| *at));
        }
        if kept.is_empty() {
            return Err(input_error!("no sample passes the filter. Widen it.", "没有样本符合筛选条件，请放宽条件。"));
        }
        self.positions = kept;
        Ok(())
    }

    /// A quick first reading. Only the samples that have changed since the moment need their logs for it.
    pub(super) async fn survey(&self, db: &mut Snapshot, mut visit: impl FnMut(SampleSummary) + Send) -> Result<()> {
        self.job.begin(localised!("Reading samples", "正在读取样本"), self.positions.len());
        let changed = self.moment.changed_since(db).await?;
        for positions in self.positions.chunks(CHUNK) {
            let rows = queries::samples::brief_at(db, positions).await?;
            let ids = ids_at(db, positions).await?;
            let mut rows: HashMap<String, BriefSample> = rows.into_iter().map(|row| (row.id.clone(), row)).collect();
            let stale: Vec<String> = ids.iter().filter(|id| changed.contains(*id)).cloned().collect();
            let then = scan(db, &stale, &Job::default(), |log| self.gist_then(log)).await?;
            let mut then: HashMap<String, SampleSummary> =
                then.into_iter().map(|gist| (gist.id.clone(), gist)).collect();
            for id in ids {
                if changed.contains(&id) {
                    then.remove(&id).into_iter().for_each(&mut visit);
                } else if let Some(BriefSample { id, image, status, kind, is_labelled, attributes }) = rows.remove(&id)
                    && status != Status::Rejected
                {
                    let attributes = from_json(&attributes)?;
                    visit(SampleSummary { id, image, is_page: kind == Kind::Page, is_labelled, attributes });
                }
            }
            self.job.advance(positions.len())?;
        }
        Ok(())
    }

    fn gist_then(&self, log: &Log) -> Result<Option<SampleSummary>> {
        let sample = self.moment.view(log).map(|log| without_runs(&log)).transpose()?;
        Ok(sample.filter(|sample| sample.status != Status::Rejected).map(|sample| SampleSummary {
            id: log.sample.clone(),
            is_page: sample.kind == Kind::Page,
            is_labelled: sample.label.is_some(),
            attributes: attributes_of(&sample),
            image: sample.image,
        }))
    }

    /// `prepare` makes something of each sample of a chunk, and `write` then gets them one by one, in import order.
    ///
    /// The next chunk is read and prepared while this one is written.
    pub async fn each<T: Send>(
        &self,
        db: &mut Snapshot,
        stage: Localised,
        mut prepare: impl FnMut(&[Chosen]) -> Result<Vec<T>> + Send,
        mut write: impl FnMut(Chosen, T) -> Result<()> + Send,
    ) -> Result<()> {
        self.job.begin(stage, self.positions.len());
        let (runtime, mut ready) = (tokio::runtime::Handle::current(), Vec::new());
        // The last turn has nothing left to read.
        for start in (0..self.positions.len() + STEP).step_by(STEP) {
            let positions = Vec::from_iter(self.positions.iter().skip(start).take(STEP).copied());
            let read = || {
                let ids = runtime.block_on(ids_at(db, &positions))?;
                let chosen = self.chosen(runtime.block_on(read_logs(db, &ids))?)?;
                prepare(&chosen).map(|prepared| Vec::from_iter(chosen.into_iter().zip(prepared)))
            };
            ready = block_in_place(|| {
                std::thread::scope(|scope| {
                    let next = scope.spawn(read);
                    for (chosen, prepared) in ready {
                        write(chosen, prepared)?;
                        self.job.advance(1)?;
                    }
                    next.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
            })?;
            // A preview that nobody waits for any more is dropped here.
            tokio::task::yield_now().await;
        }
        Ok(())
    }

    fn chosen(&self, logs: Vec<Log>) -> Result<Vec<Chosen>> {
        let read = in_parallel(&logs, |log| {
            let Some(view) = self.moment.view(log) else { return Ok(None) };
            let mut edits = view.current();
            edits.retain(|(slot, _)| self.has_verdicts || !matches!(slot.field, Field::Verdict(_)));
            let mut sample = Sample::from_edits(&edits)?;
            self.scrubber.sample_attributes(&mut sample);
            let earlier = if self.with_history { EarlierTexts::default() } else { EarlierTexts::of(&view, &sample)? };
            let narrowed = if let Cow::Owned(narrowed) = view { Some(narrowed) } else { None };
            Ok(Some((narrowed, sample, earlier)))
        })?;
        let chosen = |(log, read): (Log, Option<(Option<Log>, _, _)>)| {
            read.map(|(narrowed, sample, earlier)| Chosen { log: narrowed.unwrap_or(log), sample, earlier })
        };
        Ok(logs.into_iter().zip(read).filter_map(chosen).collect())
    }
}

/// The ids of a moment's runs that are hidden today, or are no longer in the workspace.
pub(super) fn withdrawn_runs<'a>(moment: &'a VersionView, now: &'a Catalog) -> impl Iterator<Item = &'a String> {
    moment.catalog.runs.iter().map(|run| &run.id).filter(|id| now.run_by_id(id).is_none_or(|run| run.hidden))
}

fn without_runs(log: &Log) -> Result<Sample> {
    let mut edits = log.current();
    edits.retain(|(slot, _)| slot.run.is_empty());
    Sample::from_edits(&edits)
}
