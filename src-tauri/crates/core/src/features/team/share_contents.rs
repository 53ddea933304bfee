//! What a share holds: the history of its own samples, and of the rest only what reviewing those needs.

use std::collections::HashSet;

use serde_json::Value;
use tokio::task::block_in_place;

use super::abridging::abridged;
use super::assignment::Assignment;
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

pub(super) struct Contents<'a> {
    pub catalog: &'a Catalog,
    pub assignment: Option<&'a Assignment>,
    /// The ids of the share's samples.
    pub hand: &'a [String],
    pub scrubber: &'a Scrubber,
}

impl Contents<'_> {
    pub async fn write(&self, db: &mut Snapshot, copy: &Workspace, job: &Job) -> Result<()> {
        let mut settings = read_logs(db, &[String::new()]).await?.remove(0);
        settings.slots.retain(|slot, _| is_a_setting(&slot.field) && self.is_of_a_shown_run(slot));
        let mut absorbing = MergeWriter::begin(copy, self.headers(db, &settings).await?).await?;
        job.begin(localised!("Cutting a share", "正在生成分工"), self.hand.len());
        for ids in self.hand.chunks(CHUNK) {
            let mut logs = read_logs(db, ids).await?;
            for log in &mut logs {
                log.slots.retain(|slot, _| self.is_of_a_shown_run(slot));
                self.assignment.iter().for_each(|assignment| assignment.add_to(log));
            }
            absorbing.stage(block_in_place(|| in_parallel(&logs, |log| abridged(log, self.scrubber)))?).await?;
            job.advance(ids.len())?;
        }
        absorbing.stage(vec![settings]).await?;
        absorbing.end(Ok(()), job).await?;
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

    /// Every batch. One keeps its reason only if the share has all its edits, since the reason may quote any of them.
    async fn headers(&self, db: &mut Snapshot, settings: &Log) -> Result<Vec<Header>> {
        let runs = Vec::from_iter(self.catalog.shown_runs().map(|run| &run.id));
        let mut held = queries::batches::edit_counts_with_reason(db, self.hand, &runs).await?;
        settings.edits().for_each(|edit| *held.entry(edit.batch.id.clone()).or_default() += 1);
        let mut headers = headers(db).await?;
        for header in headers.iter_mut().filter(|header| held.get(&header.id) != Some(&header.edits)) {
            header.reason.clear();
        }
        headers.extend(self.assignment.map(|assignment| assignment.header.clone()));
        Ok(headers)
    }

    /// The draws for a spot check or an audit, each listing only the share's own samples.
    fn draws(&self) -> Result<Vec<PartialDraw>> {
        let (hand, mut draws) = (HashSet::<&str>::from_iter(self.hand.iter().map(String::as_str)), Vec::new());
        let is_draw = |slot: &Slot| matches!(slot.field, Field::SpotCheck | Field::Audit(_));
        for (slot, edit) in self.catalog.log.current() {
            if is_draw(slot) && self.is_of_a_shown_run(slot) {
                let mut draw: Value = edit.read()?;
                for list in draw.as_object_mut().into_iter().flat_map(|draw| draw.values_mut()) {
                    match list {
                        Value::Object(by_id) => by_id.retain(|id, _| hand.contains(&**id)),
                        Value::Array(ids) => ids.retain(|id| id.as_str().is_some_and(|id| hand.contains(id))),
                        _ => {}
                    }
                }
                draws.push(PartialDraw::new(slot, edit, &draw));
            }
        }
        Ok(draws)
    }
}

/// The fields of the workspace and its runs that name no sample. Versions, waivers and draws do.
fn is_a_setting(field: &Field) -> bool {
    use Field::*;
    matches!(field, Scheme | Private | Prompt(_) | Name | PromptGroup | Diagnostic | Hidden | PrimaryJudge | Judge(_))
}
