//! What a share holds: the history of its own samples, and of the rest only what reviewing those needs.

use std::collections::HashSet;

use serde_json::Value;
use tokio::task::block_in_place;

use super::assignment::Assignment;
use super::redaction::redacted_for_share;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Notices, localised};
use crate::base::parallel::in_parallel;
use crate::model::log::{Field, Header, Log, Slot};
use crate::model::privacy::{Scrubber, has_folders};
use crate::model::stored::CUT_KEY;
use crate::model::{Catalog, Run};
use crate::store::partial_draws::PartialDraw;
use crate::store::{CHUNK, MergeWriter, Snapshot, Workspace, headers, heads, queries, read_logs, write_local};

pub(super) struct ShareContents<'a> {
    pub catalog: &'a Catalog,
    /// The ids that `shared_runs` gave.
    pub runs: &'a [&'a String],
    pub assignment: Option<&'a Assignment>,
    /// The ids of the share's samples.
    pub samples: &'a [String],
    pub scrubber: &'a Scrubber,
}

impl ShareContents<'_> {
    /// Fills `copy`, a new and empty workspace, from the snapshot.
    pub async fn write(&self, db: &mut Snapshot, copy: &Workspace, job: &Job) -> Result<()> {
        let mut settings = read_logs(db, &[String::new()]).await?.remove(0);
        settings.slots.retain(|slot, _| goes_into_a_share(&slot.field) && self.is_of_a_shared_run(slot));
        let settings = redacted_for_share(&settings, self.scrubber)?;
        let mut writer = MergeWriter::begin(copy, self.headers(db, &settings).await?).await?;
        job.begin(localised!("Cutting a share", "正在生成分工"), self.samples.len());
        for ids in self.samples.chunks(CHUNK) {
            let mut logs = read_logs(db, ids).await?;
            for log in &mut logs {
                log.slots.retain(|slot, _| self.is_of_a_shared_run(slot));
                if let Some(assignment) = self.assignment {
                    assignment.add_to(log);
                }
            }
            writer.stage(block_in_place(|| in_parallel(&logs, |log| redacted_for_share(log, self.scrubber)))?).await?;
            job.advance(ids.len())?;
        }
        writer.stage(vec![settings]).await?;
        writer.end(Ok(()), job).await?;
        let mut own = copy.begin_write().await?;
        let cut = heads(&mut own).await?;
        write_local(&mut own, CUT_KEY, &cut).await?;
        PartialDraw::write_all(&mut own, &self.draws()?).await?;
        own.commit().await
    }

    /// True too for a slot that is of no run.
    fn is_of_a_shared_run(&self, slot: &Slot) -> bool {
        slot.run.is_empty() || self.runs.contains(&&slot.run)
    }

    /// The headers of all batches. One keeps its reason only if the share has all its edits, since the reason may quote any of them.
    async fn headers(&self, db: &mut Snapshot, settings: &Log) -> Result<Vec<Header>> {
        let mut held = queries::batches::edit_counts_with_reason(db, self.samples, self.runs).await?;
        for edit in settings.edits() {
            *held.entry(edit.batch.id.clone()).or_default() += 1;
        }
        let mut headers = headers(db).await?;
        for header in headers.iter_mut().filter(|header| held.get(&header.id) != Some(&header.edits)) {
            header.reason.clear();
        }
        headers.extend(self.assignment.map(|assignment| assignment.header.clone()));
        Ok(headers)
    }

    /// The draws for a spot check or an audit, each listing only the share's own samples.
    fn draws(&self) -> Result<Vec<PartialDraw>> {
        let samples: HashSet<&str> = self.samples.iter().map(String::as_str).collect();
        let mut draws = Vec::new();
        let is_draw = |slot: &Slot| matches!(slot.field, Field::SpotCheck | Field::Audit(_));
        for (slot, edit) in self.catalog.log.current() {
            if is_draw(slot) && self.is_of_a_shared_run(slot) {
                let mut draw: Value = edit.read()?;
                for list in draw.as_object_mut().into_iter().flat_map(|draw| draw.values_mut()) {
                    match list {
                        Value::Object(by_id) => by_id.retain(|id, _| samples.contains(&**id)),
                        Value::Array(ids) => ids.retain(|id| id.as_str().is_some_and(|id| samples.contains(id))),
                        _ => {}
                    }
                }
                draws.push(PartialDraw::new(slot, edit, &draw));
            }
        }
        Ok(draws)
    }
}

/// The ids of the runs that go into a share: those that are shown, unless they would give away a folder.
pub(super) fn shared_runs<'a>(catalog: &'a Catalog, notices: &mut Notices) -> Vec<&'a String> {
    let mut ids = Vec::new();
    for run in catalog.shown_runs() {
        if is_stored_under_a_path(catalog, run) {
            let message = localised!(
                "Runs that are stored under a folder's path, as their name or their judge's, were left out. To share one, export the set, remove the run, and add it again from the export's `runs` folder under a plain name",
                "这些模型的名字或其评审以文件夹路径存储，因此未写入。如需分工，请先导出数据集，移除该模型，再以普通名字从导出的 `runs` 文件夹重新添加"
            );
            notices.add(message, &run.name);
        } else {
            ids.push(&run.id);
        }
    }
    ids
}

/// Whether a name that the run has had, or the key of one of its judges, holds a path. A share cannot change these, or
/// it would not merge back. Only the first release made such keys.
fn is_stored_under_a_path(catalog: &Catalog, run: &Run) -> bool {
    catalog.log.histories().filter(|(slot, _)| slot.run == run.id).any(|(slot, history)| match &slot.field {
        Field::Name => history.0.iter().any(|edit| edit.read::<String>().is_ok_and(|name| has_folders(&name))),
        Field::Judge(key) => key.split('@').any(has_folders),
        _ => false,
    })
}

/// Whether a share gets this field of the workspace or of a run. Versions, waivers and draws name other samples, so it does
/// not get those.
fn goes_into_a_share(field: &Field) -> bool {
    use Field::*;
    matches!(field, Scheme | Private | Prompt(_) | Name | PromptGroup | Diagnostic | Hidden | PrimaryJudge | Judge(_))
}
