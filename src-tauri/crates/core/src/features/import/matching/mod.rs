//! Stage 3 of an import: matching what was read with the workspace's samples, runs and earlier imports.

pub(super) mod known;
pub(super) mod label_fingerprints;
mod old_records;
pub(super) mod provenance;
pub(super) mod regions;
pub(super) mod runs;
pub(super) mod samples;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use tokio::task::block_in_place;

use self::known::{KnownSample, related_samples, removed_samples};
use self::old_records::{NameOwner, leave_out_old_records};
use self::provenance::Provenance;
use self::runs::{IncomingRun, dropped_runs, match_runs};
use self::samples::{IncomingSample, SampleMatch, SampleMatcher};
use super::read::added_runs::AddedRuns;
use super::read::runs::{of_whole_documents, old_records};
use super::read::{Source, SourceSet};
use super::{AddRunRequest, ImportRequest, WorkspaceBefore};
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::message::Notices;
use crate::formats::reading::Reader;
use crate::formats::reading::own_output::{Exported, OwnOutput};
use crate::model::Catalog;
use crate::store::version_view::batches_within;
use crate::store::{Roots, Snapshot, Workspace};

/// How a source's samples and runs correspond to the workspace's.
pub(super) struct Matched {
    pub provenance: Provenance,
    pub ids: SampleIds,
    pub runs: Vec<IncomingRun>,
    /// The ids of the runs that are to be removed, because the source has dropped them.
    pub dropped_runs: Vec<String>,
}

pub(super) struct MatchedSet {
    pub matched: Matched,
    /// One for each of the source's samples.
    pub samples: Vec<SampleMatch>,
    /// The workspace's id for the source's root.
    pub root_id: String,
    /// The same for the folder that its embedded images are unpacked into.
    pub unpacked_id: String,
}

/// The workspace's id of each sample that the import may change, with the sample's index in the source.
pub(super) struct SampleIds {
    pub in_order: Vec<String>,
    /// Pairs of a position in `in_order` and an index in the source, sorted by id.
    sorted: Vec<(u32, u32)>,
}

impl SampleIds {
    /// Ids past the end of `indices` have no index. They are the samples that the source no longer lists.
    fn new(in_order: Vec<String>, indices: impl IntoIterator<Item = usize>) -> Self {
        let indices = indices.into_iter().map(|index| index as u32);
        let mut sorted: Vec<_> = (0..in_order.len() as u32).zip(indices).collect();
        sorted.sort_by_key(|&(position, _)| &in_order[position as usize]);
        Self { in_order, sorted }
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        let found = self.sorted.binary_search_by_key(&id, |&(position, _)| &self.in_order[position as usize]);
        Some(self.sorted[found.ok()?].1 as usize)
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.sorted.iter().map(|&(_, index)| index as usize)
    }
}

/// Matches a set, and takes its runs out of `source`. `known` is empty, or else all of the workspace's samples.
pub(super) async fn match_set(
    workspace: Option<&Workspace>,
    before: &WorkspaceBefore,
    source: &mut Source,
    mut known: Vec<KnownSample>,
    unpacked_folder: &Path,
    request: &ImportRequest,
    reader: &mut Reader<'_>,
) -> Result<MatchedSet> {
    let Source { set, description, runs, .. } = source;
    let job = reader.job;
    let root_id = before.roots.id_for(&set.root);
    let unpacked_id = before.roots.id_for(unpacked_folder);
    let mut provenance = Provenance::new(description, &root_id);

    // With no workspace there is nothing to compare, and every sample and run comes out as new.
    let mut db = None;
    let mut incoming = Vec::new();
    if let Some(workspace) = workspace {
        incoming = block_in_place(|| IncomingSample::all(&set.samples, &root_id, &unpacked_id))?;
        let db = db.insert(workspace.begin_read().await?);
        if known.is_empty() {
            known = related_samples(db, IncomingSample::names_json(&incoming), [&root_id, &unpacked_id]).await?;
        }
        known.extend(removed_samples(db, job).await?);
        let listed = IncomingSample::known_ids_among(&incoming, &known);
        provenance.compare_with_log(db, description, &root_id, &before.roots, |id| listed.contains(id)).await?;
        provenance.exported_batches = batches_in_export(db, set).await?;
    }

    let mut matcher = SampleMatcher::new(&incoming, &known, &before.roots, &provenance.listed_before);
    let mut runs = match_runs(std::mem::take(runs), &before.catalog, Some(&provenance), &mut reader.notices);
    let mut dropped = Vec::new();
    if let Some(db) = &mut db {
        let own_export = if provenance.exported_batches.is_empty() { None } else { set.export.as_ref() };
        let root = &set.root;
        let is_as_exported =
            |path: &str| own_export.is_some_and(|export| export.state_of_file(&root.join(path)) == Exported::Unchanged);
        matcher.pair(db, root, request.match_names, is_as_exported, job).await?;
        if !reader.has_skipped {
            dropped = dropped_runs(db, &before.catalog, &runs, &provenance, &mut reader.notices).await?;
        }
    }
    let (mut ids, samples) = block_in_place(|| matcher.finish(&set.samples, &mut reader.notices))?;
    if let Some(mut db) = db {
        let owners = IncomingSample::name_owners(&incoming, &ids);
        leave_out_old_records(&mut db, &mut runs, owners, &known, &mut reader.notices, job).await?;
    }

    provenance.find_parts(&ids);
    let mut no_longer_listed: BTreeSet<String> = provenance.earlier_samples().cloned().collect();
    for id in &ids {
        no_longer_listed.remove(id);
    }
    ids.extend(no_longer_listed);
    let matched = Matched { provenance, ids: SampleIds::new(ids, 0..samples.len()), runs, dropped_runs: dropped };
    Ok(MatchedSet { matched, samples, root_id, unpacked_id })
}

/// If the set is this workspace's export, the batches whose work is in it. None are known if it did not record them.
///
/// An export of another workspace, or of a copy with work that this one lacks, is no correction of this workspace's
/// labels. So it is marked as unchanged.
async fn batches_in_export(db: &mut Snapshot, set: &mut SourceSet) -> Result<HashSet<i64>> {
    let heads = match set.export.as_ref().and_then(OwnOutput::log_heads) {
        Some(heads) if set.exported != Exported::No => heads,
        _ => return Ok(HashSet::new()),
    };
    let batches: Option<HashSet<i64>> = batches_within(db, heads).await?.into_iter().map(|batch| batch.seq).collect();
    let batches = batches.unwrap_or_default();
    if batches.is_empty() {
        set.exported = Exported::Unchanged;
    }
    Ok(batches)
}

/// Matches the runs that are added by themselves. Their records are indexed as `known` is.
pub(super) async fn match_added_runs(
    db: &mut Snapshot,
    catalog: &Catalog,
    roots: &Roots,
    AddedRuns { runs, description }: AddedRuns,
    known: &[KnownSample],
    request: &AddRunRequest,
    reader: &mut Reader<'_>,
) -> Result<Matched> {
    let mut provenance = Provenance::new(&description, "");
    provenance.compare_with_log(db, &description, "", roots, |_| false).await?;
    let mut runs = match_runs(runs, catalog, None, &mut reader.notices);
    let mut owners = Vec::new();
    for (index, sample) in known.iter().enumerate() {
        if !sample.is_displaced {
            owners.push(NameOwner {
                index,
                id: &sample.id,
                root: &sample.image.root,
                path: &sample.image.path,
                label: None,
            });
        }
    }
    leave_out_old_records(db, &mut runs, owners, known, &mut reader.notices, reader.job).await?;

    // The samples that the files have a record for, and those that they have left out since they were last added.
    let has_record = |index: usize| runs.iter().any(|run| run.source.has_record(index));
    provenance.find_parts((0..known.len()).filter(|&index| has_record(index)).map(|index| &known[index].id));
    let had_record = |index: usize| provenance.is_of_a_present_part(&known[index].id);
    let indices: Vec<usize> = (0..known.len()).filter(|&index| has_record(index) || had_record(index)).collect();
    if indices.is_empty() {
        return Err(no_record_is_left(known, &reader.notices).at(&request.predictions));
    }
    let ids = SampleIds::new(indices.iter().map(|&index| known[index].id.clone()).collect(), indices);
    Ok(Matched { provenance, ids, runs, dropped_runs: Vec::new() })
}

/// The error for a run that has no record for any sample. The notices say why.
fn no_record_is_left(known: &[KnownSample], notices: &Notices) -> Error {
    if let Some(notice) = notices.0.iter().find(|notice| notice.message == old_records()) {
        let count = notice.count;
        let example = &notice.examples[0];
        return input_error!(
            "every record that names a sample was made from the image that had that name before, and was left out ({count}, such as {example}). The samples keep the records that they have. To add these, give each its image's present name or its `image_sha256`.",
            "能对应到样本的记录都来自此前使用该名字的图片，因此均未计入（共 {count} 条，如 {example}）。各样本已有的记录保持不变。如需添加这些记录，请为每条写上图片现在的名字或 `image_sha256`。"
        );
    }
    if let Some(notice) = notices.0.iter().find(|notice| notice.message == of_whole_documents()) {
        return Error { code: ErrorCode::BadInput, message: of_whole_documents().at(&notice.examples[0]) };
    }
    let example = notices.0.iter().flat_map(|notice| &notice.examples).next();
    let example = example.map(|first| format!(" ({first})")).unwrap_or_default();
    let ours = known.first().map_or("", |sample| &sample.image.path);
    input_error!(
        "nothing here matches exactly one sample{example}. The workspace's paths are like `{ours}`; where sets share a path, start it with its set's folder.",
        "其中没有任何记录能唯一对应到样本{example}。工作区的图片路径形如 `{ours}`；若多个数据集路径相同，请在开头加上数据集的文件夹名。"
    )
}
