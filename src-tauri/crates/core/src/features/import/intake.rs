//! A source set against a workspace: everything that an import would write, ready to preview or to apply.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use tokio::task::block_in_place;

use super::bounds::{Bounds, with_images_folder_settled};
use super::entrant::{IncomingRun, Subject, dropped_runs, entrants};
use super::identity::{Incoming, Pairing};
use super::known::{Known, finder_of, known_samples, related_samples, removed_samples};
use super::offers::{Offers, Repeats};
use super::old_records::{Holder, leave_out_old_records};
use super::outcomes::Outcome;
use super::own_output::Exported;
use super::provenance::{Provenance, Reading};
use super::reader::Reader;
use super::run_files::RunFiles;
use super::scheme_choice::scheme_for;
use super::set::Set;
use super::shelf::DiskVec;
use super::source::Source;
use super::source_run::{SourceRun, read_runs};
use super::spool::Spool;
use super::unpacking::Unpacking;
use super::{AddRunRequest, ImportReport, ImportRequest, RunReport, SourceFormat, passed_over};
use crate::base::error::{Error, Result, input_error};
use crate::base::job::Job;
use crate::base::message::{Notices, localised};
use crate::base::parallel::in_parallel;
use crate::files::folders::file_name;
use crate::model::log::{BatchKind, Field, Log, NULL, NewEdit};
use crate::model::scheme::SchemeFile;
use crate::model::{Catalog, Run, unclaimed};
use crate::store::{CHUNK, NewBatch, NewWorkspace, Roots, Workspace, queries, read_logs};

/// What the workspace holds before the import. Empty when there is no workspace yet.
struct Before {
    catalog: Arc<Catalog>,
    has_samples: bool,
    roots: Roots,
    slices: (Vec<String>, Vec<String>),
}

impl Before {
    async fn read(workspace: Option<&Workspace>) -> Result<Self> {
        let Some(workspace) = workspace else {
            let catalog = Arc::new(Catalog::read(Log::default())?);
            return Ok(Self { catalog, has_samples: false, roots: Roots::default(), slices: Default::default() });
        };
        let slices = workspace.slices_in_use().await?;
        let (mut db, catalog) = workspace.snapshot().await?;
        let has_samples = queries::samples::any(&mut db).await?;
        Ok(Self { catalog, has_samples, roots: workspace.roots(&mut db).await?, slices })
    }
}

/// The id in the workspace of each sample that is written to, with its index among the source's.
struct Ids {
    in_order: Vec<String>,
    /// Places in `in_order`, sorted by id, each with that index.
    sorted: Vec<(u32, u32)>,
}

impl Ids {
    /// Those past the end of `indices` have none: they are samples that the source no longer lists.
    fn new(in_order: Vec<String>, indices: impl IntoIterator<Item = usize>) -> Self {
        let mut sorted: Vec<_> = (0..in_order.len() as u32).zip(indices.into_iter().map(|at| at as u32)).collect();
        sorted.sort_by_key(|&(place, _)| &in_order[place as usize]);
        Self { in_order, sorted }
    }

    fn index_of(&self, id: &str) -> Option<usize> {
        let found = self.sorted.binary_search_by_key(&id, |&(place, _)| &self.in_order[place as usize]);
        Some(self.sorted[found.ok()?].1 as usize)
    }
}

pub(super) struct Intake {
    before: Arc<Catalog>,
    /// None where a run is added.
    set: Option<Set>,
    provenance: Provenance,
    ids: Ids,
    scheme: SchemeFile,
    entrants: Vec<IncomingRun>,
    /// The ids of the runs that leave, because the source has dropped them.
    dropped_runs: Vec<String>,
    regroups: bool,
    /// An import makes a set private, and never public.
    makes_private: bool,
    notices: Notices,
    /// Each with its sample's id.
    outcomes: Mutex<BTreeSet<(Outcome, String)>>,
}

impl Intake {
    /// `target` is the workspace file that it will be applied to. A preview has none.
    pub async fn of_set(
        workspace: Option<&Workspace>,
        target: Option<&Path>,
        request: &ImportRequest,
        job: &Job,
    ) -> Result<Self> {
        let request = &*block_in_place(|| with_images_folder_settled(request, job))?;
        let bounds = Arc::new(block_in_place(|| Bounds::of_import(request, job))?);
        let (before, mut reader) =
            (Before::read(workspace).await?, Reader::new(job, request.skip_invalid).within(&bounds));
        let mut known = match workspace.filter(|_| request.is_of_a_table()) {
            Some(workspace) => known_samples(&mut workspace.begin_read().await?).await?,
            None => Vec::new(),
        };
        let asked = request.scheme.as_deref().map(SchemeFile::find).transpose()?;
        let path = Path::new(&request.path);
        let beside = target.or(workspace.map(Workspace::path)).unwrap_or(path);
        let (mut unpacking, spool) = (Unpacking::new(beside, path, target.is_some())?, Spool::near(target));
        let (source, reading, scheme, runs) = spool.filled_by(|| {
            let mut source = bounds.or_refusal(Source::read(request, &known, &mut unpacking, &spool, &mut reader))?;
            let in_use = Some(&before.catalog.file).filter(|_| before.has_samples);
            let scheme = scheme_for(&source, asked, in_use, before.slices, &mut reader.notices)?;
            let mut runs =
                read_runs(&source.runs, &std::mem::take(&mut source.finder), &scheme.scheme, &spool, &mut reader)?;
            for inline in std::mem::take(&mut source.inline_runs) {
                match runs.iter_mut().find(|run| Run::is_same_name(&run.name, &inline.name)) {
                    Some(run) => run.predictions.extend(inline.predictions),
                    None => runs.push(inline),
                }
            }
            let reading = Reading::of_set(request, &source, workspace.is_none(), &reader)?;
            if path.is_dir() {
                passed_over::report(path, &reading.path, source.export.as_ref(), &mut reader)?;
            }
            Ok((source, reading, scheme, runs))
        })?;

        let Source { format, root, samples, export, mut exported, is_private, .. } = source;
        let [root_id, unpacked_id] = [&root, &unpacking.folder].map(|folder| before.roots.id_for(folder));
        let (root_ids, mut provenance) = ([&*root_id, &*unpacked_id], Provenance::new(&reading, &root_id));
        let (mut db, mut incoming) = (None, Vec::new());
        if let Some(workspace) = workspace {
            incoming = block_in_place(|| Incoming::all(&samples, root_ids))?;
            let db = db.insert(workspace.begin_read().await?);
            if known.is_empty() {
                known = related_samples(db, Incoming::names(&incoming), root_ids).await?;
            }
            known.extend(removed_samples(db, job).await?);
            let listed = Incoming::listed(&incoming, &known);
            provenance.recall(db, &reading, &root_id, &before.roots, |id| listed.contains(id)).await?;
            if let Some(export) = export.as_ref().filter(|_| exported != Exported::No) {
                match export.batches(db).await? {
                    Some(batches) => provenance.exported_batches = batches,
                    None => exported = Exported::Unchanged,
                }
            }
        }
        let mut pairing = Pairing::new(&incoming, &known, &before.roots, &provenance.listed_before);
        let mut entrants = entrants(runs, &before.catalog, Some(&provenance), &mut reader.notices);
        let mut dropped = Vec::new();
        if let Some(db) = &mut db {
            let own_export = export.as_ref().filter(|_| !provenance.exported_batches.is_empty());
            let is_as_exported =
                |path: &str| own_export.is_some_and(|it| it.has_changed(&root.join(path)) == Some(false));
            pairing.pair(db, &root, request.match_names, is_as_exported, job).await?;
            if !reader.has_skipped {
                dropped = dropped_runs(db, &before.catalog, &entrants, &provenance, &mut reader.notices).await?;
            }
        }
        let (mut ids, identities) = block_in_place(|| pairing.conclude(&samples, &mut reader.notices))?;
        if let Some(mut db) = db {
            let holders = Incoming::holders(&incoming, &ids);
            leave_out_old_records(&mut db, &mut entrants, holders, &known, &mut reader.notices, job).await?;
        }
        provenance.find_parts(&ids);
        let mut unlisted: BTreeSet<String> = provenance.earlier_samples().cloned().collect();
        ids.iter().for_each(|id| _ = unlisted.remove(id));
        ids.extend(unlisted);
        let set = Set {
            format,
            name: file_name(reading.second_path.as_ref().unwrap_or(&reading.path)),
            root,
            root_id,
            roots: before.roots,
            named_folders: bounds.folders().to_vec(),
            unpacking,
            unpacked_id,
            samples,
            identities,
            exported,
            replaces_labels: request.replace_labels,
            is_whole: !reader.has_skipped,
        };
        Ok(Self {
            before: before.catalog,
            provenance,
            ids: Ids::new(ids, 0..set.identities.len()),
            scheme,
            entrants,
            dropped_runs: dropped,
            regroups: false,
            makes_private: is_private,
            set: Some(set),
            notices: reader.notices,
            outcomes: Mutex::default(),
        })
    }

    pub async fn of_run(workspace: &Workspace, request: &AddRunRequest, job: &Job) -> Result<Self> {
        let (mut db, catalog) = workspace.snapshot().await?;
        let (known, roots) = (known_samples(&mut db).await?, workspace.roots(&mut db).await?);
        if Path::new(&request.predictions).is_dir() {
            block_in_place(|| Bounds::of_folder(Path::new(&request.predictions), job))?;
        }
        let (files, spool) = (RunFiles::asked_for(request)?, Spool::near(Some(workspace.path())));
        let reading = Reading::of_run(request, &files.name, &workspace.path().with_file_name(""))?;
        let mut provenance = Provenance::new(&reading, "");
        provenance.recall(&mut db, &reading, "", &roots, |_| false).await?;
        let mut reader = Reader::new(job, request.skip_invalid);
        let runs = spool.filled_by(|| {
            let runs = read_runs(&[files], &finder_of(&known, &roots), catalog.scheme(), &spool, &mut reader)?;
            let folder = Path::new(&request.predictions);
            if folder.is_dir() {
                passed_over::report(folder, &reading.path, None, &mut reader)?;
            }
            Ok(runs)
        })?;
        let mut entrants = entrants(runs, &catalog, None, &mut reader.notices);
        let named = known.iter().enumerate().filter(|(_, old)| !old.is_displaced);
        let holders = Vec::from_iter(named.map(|(index, old)| Holder {
            index,
            id: &old.id,
            root: &old.image.root,
            path: &old.image.path,
        }));
        leave_out_old_records(&mut db, &mut entrants, holders, &known, &mut reader.notices, job).await?;
        let touched = touched_by(&entrants[0].run, &known, &mut provenance);
        if touched.is_empty() {
            return Err(nothing_matches(&known, &reader.notices).at(&request.predictions));
        }
        Ok(Self {
            set: None,
            provenance,
            ids: Ids::new(touched.iter().map(|&index| known[index].id.clone()).collect(), touched),
            scheme: catalog.file.clone(),
            entrants,
            dropped_runs: Vec::new(),
            before: catalog,
            makes_private: false,
            regroups: request.prompt_group.as_ref().is_some_and(|group| !group.trim().is_empty()),
            notices: reader.notices,
            outcomes: Mutex::default(),
        })
    }

    /// What applying it would report.
    pub async fn preview(self, workspace: Option<&Workspace>, job: &Job) -> Result<ImportReport> {
        job.begin(localised!("Comparing", "正在比较"), self.ids.in_order.len());
        let mut changes = self.catalog_edits(&self.before)?.len();
        for ids in self.ids.in_order.chunks(CHUNK) {
            let logs = match workspace {
                Some(workspace) => read_logs(&mut workspace.begin_read().await?, ids).await?,
                None => ids.iter().map(|id| Log::empty(id)).collect(),
            };
            changes += in_parallel(&logs, |log| Ok(self.edits(log)?.len()))?.into_iter().sum::<usize>();
            job.advance(ids.len())?;
        }
        Ok(self.report(changes))
    }

    pub async fn apply(self, workspace: &Workspace, author: &str, job: &Job) -> Result<ImportReport> {
        workspace.sweep_abandoned().await?;
        let write = workspace.write_with_catalog(
            self.heading(author),
            &self.ids.in_order,
            job,
            |_, log| self.edits(log),
            |catalog| self.catalog_edits(catalog),
        );
        let applied = self.with_side_effects(workspace, write).await?;
        Ok(self.report(applied.edits))
    }

    pub async fn fill(self, new: &NewWorkspace, author: &str, job: &Job) -> Result<ImportReport> {
        let write = new.write(
            self.heading(author),
            &self.ids.in_order,
            job,
            |_, log| self.edits(log),
            |catalog| self.catalog_edits(catalog),
        );
        let applied = self.with_side_effects(&new.workspace, write).await?;
        Ok(self.report(applied.edits))
    }

    fn heading<'a>(&'a self, author: &'a str) -> NewBatch<'a> {
        NewBatch { gesture: Some(&self.provenance.gesture), ..NewBatch::new(BatchKind::Import, author) }
    }

    async fn with_side_effects<T>(&self, workspace: &Workspace, write: impl Future<Output = Result<T>>) -> Result<T> {
        let Some(set) = &self.set else { return write.await };
        block_in_place(|| set.side_effects())?.around(workspace, write).await
    }

    fn edits(&self, log: &Log) -> Result<Vec<NewEdit>> {
        let repeats = if self.set.is_some() { Repeats::SkipUnchanged } else { Repeats::Apply };
        let mut offers = Offers::new(log, &self.provenance, repeats);
        match (self.ids.index_of(&log.sample), &self.set) {
            (Some(index), _) => self.offer(&mut offers, index)?,
            (None, Some(set)) if set.drop_sample(&mut offers)? => {
                self.entrants.iter().for_each(|it| it.report_left_out(&mut offers))
            }
            (None, _) => {}
        }
        if !offers.outcomes.is_empty() {
            let mut outcomes = self.outcomes.lock().expect("the set is only added to under the lock");
            outcomes.extend(offers.outcomes.iter().map(|outcome| (*outcome, log.sample.clone())));
        }
        Ok(offers.edits)
    }

    fn catalog_edits(&self, catalog: &Catalog) -> Result<Vec<NewEdit>> {
        let (log, scheme) = (&catalog.log, &self.scheme);
        let mut edits: Vec<_> =
            self.entrants.iter().flat_map(|it| it.for_catalog(catalog, &scheme.scheme, self.regroups)).collect();
        edits.extend(self.dropped_runs.iter().filter_map(|id| log.set_json(Field::Name.of(id), NULL.into())));
        edits.extend(catalog.scheme_edit(&self.before.file, scheme)?);
        edits.extend(catalog.set_private(true).filter(|_| self.makes_private));
        Ok(edits)
    }

    fn offer(&self, offers: &mut Offers, index: usize) -> Result<()> {
        let (scheme, mut own) = (&self.scheme.scheme, None);
        if let Some(set) = &self.set {
            let sample = own.insert(set.samples.get(index)?.unwrap_or_default());
            if !set.offer(offers, index, sample, scheme)? {
                return Ok(());
            }
        }
        if self.entrants.is_empty() {
            return Ok(());
        }
        let subject = Subject::of(offers.log, own)?;
        for entrant in &self.entrants {
            entrant.offer(offers, index, &subject, scheme)?;
            entrant.report_left_out(offers);
        }
        Ok(())
    }

    fn report(mut self, changes: usize) -> ImportReport {
        let outcomes = std::mem::take(&mut self.outcomes).into_inner().unwrap_or_default();
        outcomes.iter().for_each(|(outcome, id)| self.notices.add(outcome.message(), id));
        let count = |wanted: Outcome| outcomes.iter().filter(|(outcome, _)| *outcome == wanted).count();
        let has_record = |(_, index): &&(u32, u32)| self.entrants.iter().any(|it| it.run.has_record(*index as usize));
        let with_records = || self.ids.sorted.iter().filter(has_record).count();
        let identities = || self.set.iter().flat_map(|set| &set.identities);
        let run = |IncomingRun { run, is_new, .. }: &IncomingRun| RunReport {
            name: run.name.clone(),
            is_new: *is_new,
            predictions: run.predictions.len(),
            verdicts: run.verdicts.values().map(DiskVec::len).sum(),
            unmatched: run.surplus.count,
        };
        ImportReport {
            format: self.set.as_ref().map_or(SourceFormat::V5, |set| set.format),
            scheme: self.scheme.scheme.id.clone(),
            samples: self.set.as_ref().map_or_else(with_records, |set| set.identities.len()),
            new_samples: identities().filter(|identity| identity.is_new).count(),
            labelled: identities().filter(|identity| identity.is_labelled).count(),
            changes,
            removed_samples: count(Outcome::Removed),
            withdrawn: count(Outcome::Withdrawn),
            proposed: count(Outcome::Proposed),
            runs: self.entrants.iter().map(run).collect(),
            suggested_workspace: self.set.as_ref().map(|set| workspace_beside(&set.root)).unwrap_or_default(),
            notices: self.notices.0,
        }
    }
}

/// The samples that the run's files have a record for, and those that they have left out since they were last added.
fn touched_by(run: &SourceRun, known: &[Known], provenance: &mut Provenance) -> Vec<usize> {
    provenance.find_parts((0..known.len()).filter(|&index| run.has_record(index)).map(|index| &known[index].id));
    let had_record = |index: usize| provenance.is_of_a_present_part(&known[index].id);
    (0..known.len()).filter(|&index| run.has_record(index) || had_record(index)).collect()
}

fn nothing_matches(known: &[Known], notices: &Notices) -> Error {
    let example = notices.0.iter().flat_map(|notice| &notice.examples).next();
    let example = example.map(|first| format!(" ({first})")).unwrap_or_default();
    let ours = known.first().map_or("", |old| &old.image.path);
    input_error!(
        "nothing here matches exactly one sample{example}. The workspace's paths are like `{ours}`; where sets share a path, start it with its set's folder.",
        "其中没有任何记录能唯一对应到样本{example}。工作区的图片路径形如 `{ours}`；若多个数据集路径相同，请在开头加上数据集的文件夹名。"
    )
}

fn workspace_beside(root: &Path) -> String {
    let file = |name: &str| root.with_file_name(format!("{name}.errata"));
    file(&unclaimed(&file_name(root), |name| file(name).exists())).display().to_string()
}
