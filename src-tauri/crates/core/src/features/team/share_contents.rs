//! What a share holds: the history of its own samples, and of the rest only what reviewing those needs.

use std::collections::HashSet;

use serde_json::Value;
use tokio::task::block_in_place;

use super::assignment::Assignment;
use super::redaction::redacted_for_share;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::model::Catalog;
use crate::model::log::{Field, Header, Log, Slot};
use crate::model::privacy::Scrubber;
use crate::model::stored::CUT_KEY;
use crate::store::partial_draws::PartialDraw;
use crate::store::{CHUNK, MergeWriter, Snapshot, Workspace, headers, heads, queries, read_logs, write_local};

pub(super) struct ShareContents<'a> {
    pub catalog: &'a Catalog,
    pub assignment: Option<&'a Assignment>,
    /// The ids of the share's samples.
    pub samples: &'a [String],
    pub scrubber: &'a Scrubber,
}

impl ShareContents<'_> {
    /// Fills `copy`, a new and empty workspace, from the snapshot.
    pub async fn write(&self, db: &mut Snapshot, copy: &Workspace, job: &Job) -> Result<()> {
        let mut settings = read_logs(db, &[String::new()]).await?.remove(0);
        settings.slots.retain(|slot, _| goes_into_a_share(&slot.field) && self.is_of_a_shown_run(slot));
        let mut writer = MergeWriter::begin(copy, self.headers(db, &settings).await?).await?;
        job.begin(localised!("Cutting a share", "正在生成分工"), self.samples.len());
        for ids in self.samples.chunks(CHUNK) {
            let mut logs = read_logs(db, ids).await?;
            for log in &mut logs {
                log.slots.retain(|slot, _| self.is_of_a_shown_run(slot));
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
    fn is_of_a_shown_run(&self, slot: &Slot) -> bool {
        slot.run.is_empty() || self.catalog.shown_runs().any(|run| run.id == slot.run)
    }

    /// The headers of all batches. One keeps its reason only if the share has all its edits, since the reason may quote any of them.
    async fn headers(&self, db: &mut Snapshot, settings: &Log) -> Result<Vec<Header>> {
        let runs = Vec::from_iter(self.catalog.shown_runs().map(|run| &run.id));
        let mut held = queries::batches::edit_counts_with_reason(db, self.samples, &runs).await?;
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
            if is_draw(slot) && self.is_of_a_shown_run(slot) {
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

/// Whether a share gets this field of the workspace or of a run. Versions, waivers and draws name other samples, so it does
/// not get those.
fn goes_into_a_share(field: &Field) -> bool {
    use Field::*;
    matches!(field, Scheme | Private | Prompt(_) | Name | PromptGroup | Diagnostic | Hidden | PrimaryJudge | Judge(_))
}
