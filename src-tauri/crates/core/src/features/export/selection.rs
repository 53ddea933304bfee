//! The selection: the samples that an export or a report covers, as they were in one version, and the loop that reads them.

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

/// How many samples `each` reads at a time. It has two such steps in memory.
const STEP: usize = CHUNK / 2;

pub(crate) struct Selection<'a> {
    pub version_view: VersionView,
    pub roots: Roots,
    /// The samples' positions in rising order, rejected ones included. They take an eighth of the memory that ids would.
    positions: Vec<i64>,
    pub job: &'a Job,
    /// Whether samples are read with their verdicts. Those are half the cost of reading one.
    pub has_verdicts: bool,
    /// Whether the earlier texts of labels may leave.
    pub with_history: bool,
    pub scrubber: Scrubber,
    /// Whether an image has to have its recorded hash. Only a quick preview does without.
    pub verifies_hashes: bool,
    /// The ids of the runs that are hidden or removed today. A frozen version may have shown them.
    withdrawn: HashSet<String>,
}

/// A sample as it was in the selection's version.
pub(crate) struct SelectedSample {
    pub log: Log,
    /// Its attributes, and its regions', hold only what may leave.
    pub sample: Sample,
    pub earlier: EarlierTexts,
}

/// What an export must know about each sample before it writes the first row.
pub(super) struct SampleSummary {
    pub id: String,
    pub image: ImageRef,
    pub is_page: bool,
    pub is_labelled: bool,
    pub attributes: Attributes,
}

impl<'a> Selection<'a> {
    /// Selects every sample. The snapshot must come from `rederived_snapshot`.
    pub async fn whole(
        workspace: &Workspace,
        db: &mut Snapshot,
        now: &Catalog,
        version_view: VersionView,
        job: &'a Job,
    ) -> Result<Self> {
        let roots = workspace.roots(db).await?;
        let positions = queries::samples::positions(db, version_view.has_removed).await?;
        let withdrawn = withdrawn_runs(&version_view, now).cloned().collect();
        let scrubber = workspace.scrubber(&roots);
        Ok(Self {
            version_view,
            roots,
            positions,
            job,
            has_verdicts: true,
            with_history: false,
            scrubber,
            verifies_hashes: true,
            withdrawn,
        })
    }

    /// The runs that may leave: those that were shown in the version, and have not been hidden or removed since.
    pub fn shown_runs(&self) -> impl Iterator<Item = &Run> {
        self.version_view.catalog.runs.iter().filter(|run| !self.hides(run))
    }

    pub fn hidden_runs(&self) -> impl Iterator<Item = &Run> {
        self.version_view.catalog.runs.iter().filter(|run| self.hides(run))
    }

    fn hides(&self, run: &Run) -> bool {
        run.hidden || self.withdrawn.contains(&run.id)
    }

    /// Keeps only the samples that pass the filter, and fails if none does.
    pub(super) async fn narrow(&mut self, db: &mut Snapshot, now: &Arc<Catalog>, filter: &Filter) -> Result<()> {
        if *filter == Filter::default() {
            return Ok(());
        }
        self.job.begin(localised!("Reading samples", "正在读取样本"), self.positions.len());
        let mut kept = Vec::new();
        for positions in self.positions.chunks(CHUNK) {
            let ids = ids_at(db, positions).await?;
            let read = |log: &Log| self.version_view.view(log).map(|log| Ok((log.sample.clone(), without_runs(&log)?)));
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

    /// Visits the summaries of the samples that are not rejected, a chunk at a time. This is quick, since it reads the logs
    /// only of the samples that have changed since the version.
    pub(super) async fn summarise(
        &self,
        db: &mut Snapshot,
        mut visit: impl FnMut(Vec<SampleSummary>) -> Result<()> + Send,
    ) -> Result<()> {
        self.job.begin(localised!("Reading samples", "正在读取样本"), self.positions.len());
        let changed = self.version_view.changed_since(db).await?;
        for positions in self.positions.chunks(CHUNK) {
            let rows = queries::samples::brief_at(db, positions).await?;
            let ids = ids_at(db, positions).await?;
            let mut rows: HashMap<String, BriefSample> = rows.into_iter().map(|row| (row.id.clone(), row)).collect();
            let changed_ids: Vec<String> = ids.iter().filter(|id| changed.contains(*id)).cloned().collect();
            let from_logs = scan(db, &changed_ids, self.job, |log| self.summary_from_log(log)).await?;
            let mut from_logs: HashMap<String, SampleSummary> =
                from_logs.into_iter().map(|summary| (summary.id.clone(), summary)).collect();
            let mut summaries = Vec::new();
            for id in ids {
                if changed.contains(&id) {
                    summaries.extend(from_logs.remove(&id));
                } else if let Some(BriefSample { id, image, status, kind, is_labelled, attributes }) = rows.remove(&id)
                    && status != Status::Rejected
                {
                    let attributes = from_json(&attributes)?;
                    summaries.push(SampleSummary { id, image, is_page: kind == Kind::Page, is_labelled, attributes });
                }
            }
            visit(summaries)?;
            // The scan has counted the changed samples.
            self.job.advance(positions.len() - changed_ids.len())?;
        }
        Ok(())
    }

    /// None if the sample was rejected in the version, or was not in it.
    fn summary_from_log(&self, log: &Log) -> Result<Option<SampleSummary>> {
        let sample = self.version_view.view(log).map(|log| without_runs(&log)).transpose()?;
        Ok(sample.filter(|sample| sample.status != Status::Rejected).map(|sample| SampleSummary {
            id: log.sample.clone(),
            is_page: sample.kind == Kind::Page,
            is_labelled: sample.label.is_some(),
            attributes: attributes_of(&sample),
            image: sample.image,
        }))
    }

    /// Visits every sample in import order. `prepare` returns one value for each sample of a chunk, and `write` then gets
    /// each sample with its value.
    ///
    /// The next chunk is read and prepared while this one is written.
    pub async fn each<T: Send>(
        &self,
        db: &mut Snapshot,
        stage: Localised,
        mut prepare: impl FnMut(&[SelectedSample]) -> Result<Vec<T>> + Send,
        mut write: impl FnMut(SelectedSample, T) -> Result<()> + Send,
    ) -> Result<()> {
        self.job.begin(stage, self.positions.len());
        let runtime = tokio::runtime::Handle::current();
        let mut ready = Vec::new();
        // There is one step more than the samples need. It reads nothing, and writes the last chunk.
        for start in (0..self.positions.len() + STEP).step_by(STEP) {
            let positions = Vec::from_iter(self.positions.iter().skip(start).take(STEP).copied());
            let read = || {
                let ids = runtime.block_on(ids_at(db, &positions))?;
                let selected = self.samples_of(runtime.block_on(read_logs(db, &ids))?)?;
                prepare(&selected).map(|prepared| Vec::from_iter(selected.into_iter().zip(prepared)))
            };
            ready = block_in_place(|| {
                std::thread::scope(|scope| {
                    let next = scope.spawn(read);
                    for (selected, prepared) in ready {
                        write(selected, prepared)?;
                        self.job.advance(1)?;
                    }
                    next.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
            })?;
        }
        Ok(())
    }

    /// The samples of these logs as they were in the version, without those that were not in it.
    fn samples_of(&self, logs: Vec<Log>) -> Result<Vec<SelectedSample>> {
        let read = in_parallel(&logs, |log| {
            let Some(view) = self.version_view.view(log) else { return Ok(None) };
            let mut edits = view.current();
            edits.retain(|(slot, _)| self.has_verdicts || !matches!(slot.field, Field::Verdict(_)));
            let mut sample = Sample::from_edits(&edits)?;
            self.scrubber.sample_attributes(&mut sample);
            let earlier = if self.with_history { EarlierTexts::default() } else { EarlierTexts::of(&view, &sample)? };
            // A log that the version holds whole is moved below, and not copied here.
            let narrowed = if let Cow::Owned(narrowed) = view { Some(narrowed) } else { None };
            Ok(Some((narrowed, sample, earlier)))
        })?;
        let selected = |(log, read): (Log, Option<(Option<Log>, _, _)>)| {
            read.map(|(narrowed, sample, earlier)| SelectedSample { log: narrowed.unwrap_or(log), sample, earlier })
        };
        Ok(logs.into_iter().zip(read).filter_map(selected).collect())
    }
}

/// The ids of a version's runs that are hidden today, or are no longer in the workspace.
pub(super) fn withdrawn_runs<'a>(version_view: &'a VersionView, now: &'a Catalog) -> impl Iterator<Item = &'a String> {
    version_view.catalog.runs.iter().map(|run| &run.id).filter(|id| now.run_by_id(id).is_none_or(|run| run.hidden))
}

/// The sample without its predictions and verdicts, which is quicker to read.
fn without_runs(log: &Log) -> Result<Sample> {
    let mut edits = log.current();
    edits.retain(|(slot, _)| slot.run.is_empty());
    Sample::from_edits(&edits)
}
