//! Stage 4 of an import: the plan, which gives the edits for any sample's log. It is ready to preview or to write.

mod edit_planner;
mod outcomes;
mod pages;
mod runs;
mod samples;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

pub(super) use samples::PlannedSet;

use self::edit_planner::{EditPlanner, Repeats};
use self::outcomes::SampleOutcome;
use self::runs::SampleHashes;
use super::matching::runs::IncomingRun;
use super::matching::{Matched, MatchedSet};
use super::read::Source;
use super::read::unpacking::Unpacking;
use super::{AddRunRequest, ImportReport, ImportRequest, RunReport, WorkspaceBefore};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Notices, localised};
use crate::base::parallel::in_parallel;
use crate::files::folders::file_name;
use crate::files::spill::DiskVec;
use crate::formats::reading::Reader;
use crate::model::log::{Field, Log, NULL, NewEdit};
use crate::model::scheme::SchemeFile;
use crate::model::stored::SourceFormat;
use crate::model::{Catalog, free_name};
use crate::store::{CHUNK, Workspace, read_logs};

pub(super) struct ImportPlan {
    /// None if only a run is added.
    pub set: Option<PlannedSet>,
    pub matched: Matched,
    catalog_before: Arc<Catalog>,
    scheme: SchemeFile,
    /// The user gave the run's prompt group, so it replaces that of an existing run.
    sets_prompt_group: bool,
    /// An import may make a set private, but never public.
    makes_private: bool,
    notices: Notices,
    /// Filled as the edits are planned. Each comes with its sample's id.
    outcomes: Mutex<BTreeSet<(SampleOutcome, String)>>,
}

impl ImportPlan {
    pub(super) fn of_set(
        before: WorkspaceBefore,
        Source { set, description, scheme, .. }: Source,
        MatchedSet { matched, samples: matches, root_id, unpacked_id }: MatchedSet,
        unpacking: Unpacking,
        request: &ImportRequest,
        reader: Reader,
    ) -> Self {
        let planned = PlannedSet {
            format: set.format,
            name: file_name(description.second_path.as_ref().unwrap_or(&description.path)),
            plan: set.plan,
            request: request.clone(),
            root: set.root,
            root_id,
            roots: before.roots,
            named_folders: reader.bounds.folders().to_vec(),
            unpacking,
            unpacked_id,
            samples: set.samples,
            matches,
            exported: set.exported,
            replaces_labels: request.replace_labels,
            is_whole: !reader.has_skipped,
        };
        Self {
            set: Some(planned),
            matched,
            catalog_before: before.catalog,
            scheme,
            sets_prompt_group: false,
            makes_private: set.is_private,
            notices: reader.notices,
            outcomes: Mutex::default(),
        }
    }

    pub(super) fn of_run(catalog: Arc<Catalog>, matched: Matched, request: &AddRunRequest, reader: Reader) -> Self {
        Self {
            set: None,
            matched,
            scheme: catalog.file.clone(),
            catalog_before: catalog,
            sets_prompt_group: request.prompt_group.as_ref().is_some_and(|group| !group.trim().is_empty()),
            makes_private: false,
            notices: reader.notices,
            outcomes: Mutex::default(),
        }
    }

    /// What writing it would report.
    pub async fn preview(self, workspace: Option<&Workspace>, job: &Job) -> Result<ImportReport> {
        let ids = &self.matched.ids.in_order;
        job.begin(localised!("Comparing", "正在比较"), ids.len());
        let mut changes = self.catalog_edits(&self.catalog_before)?.len();
        for ids in ids.chunks(CHUNK) {
            let logs = match workspace {
                Some(workspace) => read_logs(&mut workspace.begin_read().await?, ids).await?,
                None => ids.iter().map(|id| Log::empty(id)).collect(),
            };
            changes += in_parallel(&logs, |log| Ok(self.sample_edits(log)?.len()))?.into_iter().sum::<usize>();
            job.advance(ids.len())?;
        }
        Ok(self.report(changes))
    }

    pub fn catalog_edits(&self, catalog: &Catalog) -> Result<Vec<NewEdit>> {
        let mut edits = Vec::new();
        for run in &self.matched.runs {
            edits.extend(run.catalog_edits(catalog, &self.scheme.scheme, self.sets_prompt_group));
        }
        for id in &self.matched.dropped_runs {
            edits.extend(catalog.log.set_json(Field::Name.of(id), NULL.into()));
        }
        edits.extend(catalog.scheme_edit(&self.catalog_before.file, &self.scheme)?);
        if self.makes_private {
            edits.extend(catalog.set_private(true));
        }
        Ok(edits)
    }

    pub fn sample_edits(&self, log: &Log) -> Result<Vec<NewEdit>> {
        let repeats = if self.set.is_some() { Repeats::SkipUnchanged } else { Repeats::Apply };
        let mut planner = EditPlanner::new(log, &self.matched.provenance, repeats);
        if let Some(index) = self.matched.ids.index_of(&log.sample) {
            self.plan_listed(&mut planner, index)?;
        } else if let Some(set) = &self.set {
            let has_withdrawn = set.plan_unlisted(&mut planner)?;
            if has_withdrawn {
                for run in &self.matched.runs {
                    run.report_left_out(&mut planner);
                }
            }
        }
        if !planner.outcomes.is_empty() {
            let mut outcomes = self.outcomes.lock().expect("the set is only added to under the lock");
            outcomes.extend(planner.outcomes.iter().map(|outcome| (*outcome, log.sample.clone())));
        }
        Ok(planner.edits)
    }

    /// Plans the source's sample at `index`, and its runs' records.
    fn plan_listed(&self, planner: &mut EditPlanner, index: usize) -> Result<()> {
        let scheme = &self.scheme.scheme;
        let mut imported = None;
        if let Some(set) = &self.set {
            let sample = imported.insert(set.samples.get(index)?.unwrap_or_default());
            let is_in_set = set.plan_sample(planner, index, sample, scheme)?;
            if !is_in_set {
                return Ok(());
            }
        }
        if self.matched.runs.is_empty() {
            return Ok(());
        }
        let hashes = SampleHashes::of(planner.log, imported)?;
        for run in &self.matched.runs {
            run.plan_records(planner, index, &hashes, scheme)?;
            run.report_left_out(planner);
        }
        Ok(())
    }

    /// The report, once every sample's edits have been planned. `changes` is the number of edits.
    pub fn report(self, changes: usize) -> ImportReport {
        let Self { set, matched, scheme, mut notices, outcomes, .. } = self;
        let outcomes = outcomes.into_inner().unwrap_or_default();
        for (outcome, id) in &outcomes {
            notices.add(outcome.message(), id);
        }
        let count = |wanted: SampleOutcome| outcomes.iter().filter(|(outcome, _)| *outcome == wanted).count();
        let has_record = |index: &usize| matched.runs.iter().any(|run| run.source.has_record(*index));
        let matches = || set.iter().flat_map(|set| &set.matches);
        ImportReport {
            // A run's own files are those of v5.
            format: set.as_ref().map_or(SourceFormat::V5, |set| set.format),
            scheme: scheme.scheme.id.clone(),
            samples: match &set {
                Some(set) => set.matches.len(),
                None => matched.ids.indices().filter(has_record).count(),
            },
            new_samples: matches().filter(|sample| sample.is_new).count(),
            labelled: matches().filter(|sample| sample.is_labelled).count(),
            changes,
            removed_samples: count(SampleOutcome::Removed),
            withdrawn: count(SampleOutcome::Withdrawn),
            proposed: count(SampleOutcome::Proposed),
            plan: set.as_ref().map(|set| set.plan.clone()).unwrap_or_default(),
            runs: matched.runs.iter().map(run_report).collect(),
            suggested_workspace: set.as_ref().map(workspace_beside).unwrap_or_default(),
            notices: notices.0,
        }
    }
}

fn run_report(IncomingRun { source, is_new, .. }: &IncomingRun) -> RunReport {
    RunReport {
        name: source.name.clone(),
        is_new: *is_new,
        predictions: source.predictions.len(),
        verdicts: source.verdicts.values().map(DiskVec::len).sum(),
        unmatched: source.surplus.count,
    }
}

/// A path for a new workspace beside the source, at which there is no file yet.
fn workspace_beside(set: &PlannedSet) -> String {
    let named = Path::new(&set.request.path);
    // A single document has no folder of its own.
    let is_document = set.format == SourceFormat::Images && named.is_file();
    let root = &if is_document { set.root.join(named.file_stem().unwrap_or_default()) } else { set.root.clone() };
    let file = |name: &str| root.with_file_name(format!("{name}.errata"));
    file(&free_name(&file_name(root), |name| file(name).exists())).display().to_string()
}
