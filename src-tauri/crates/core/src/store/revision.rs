//! Revisions: points in this copy's log, and what has changed between two of them.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::merge::merge_count;
use super::read::last_batch;
use super::{Snapshot, Workspace, lagging};
use crate::base::error::Result;
use crate::model::log::Field;

/// The most edits that `edits_since` lists. With more, it is quicker to read everything again.
const MOST_EDITS_LISTED: usize = 2000;

/// A point in this copy's log. It changes with every batch and every merge, whichever program made them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Revision {
    /// The id of the log's last batch. Unlike the numbers, it differs between two workspaces.
    pub(super) last_batch: String,
    /// That batch's place in the log.
    pub(super) published: i64,
    /// How many times a merge has changed the log. A merge can add edits to earlier batches, and bring no new one.
    pub(super) merges: u64,
}

/// A field of a sample that has been edited.
pub(crate) struct SampleField {
    pub sample: String,
    pub field: Field,
}

impl Revision {
    pub(crate) async fn read(db: &mut Snapshot) -> Result<Self> {
        let (last_batch, published) = last_batch(db).await?;
        Ok(Self { last_batch, published, merges: merge_count(db).await? })
    }

    /// None while the derived tables lag behind the log. A cache of what they hold is then true of no revision.
    pub(crate) async fn read_if_rederived(db: &mut Snapshot) -> Result<Option<Self>> {
        if lagging(db).await? > 0 {
            return Ok(None);
        }
        Ok(Some(Self::read(db).await?))
    }

    /// The place of this revision's last batch in the log as it is `now`. None if a merge has renumbered the batches.
    pub(crate) fn place_in(&self, now: &Self) -> Option<i64> {
        (self.merges == now.merges).then_some(self.published)
    }

    /// What was edited between `earlier` and this revision, which must be the snapshot's own.
    /// None if any sample may have changed: after a merge, an edit of the catalog, or very many edits.
    pub(crate) async fn edits_since(
        &self,
        db: &mut Snapshot,
        earlier: Option<&Self>,
    ) -> Result<Option<Vec<SampleField>>> {
        // A merge renumbers the batches, so their places cannot be compared across one.
        let Some(earlier) = earlier.filter(|earlier| earlier.merges == self.merges) else { return Ok(None) };
        if earlier == self {
            return Ok(Some(Vec::new()));
        }
        let sql =
            "SELECT sample, field FROM batch CROSS JOIN edit ON edit.batch = batch.seq WHERE published > ? LIMIT ?";
        let query = sqlx::query_as(sql).bind(earlier.published).bind(MOST_EDITS_LISTED as i64 + 1);
        let edits: Vec<(String, String)> = query.fetch_all(db.connection()).await?;
        let changes_catalog = edits.iter().any(|(sample, _)| sample.is_empty());
        if changes_catalog || edits.len() > MOST_EDITS_LISTED {
            return Ok(None);
        }
        Ok(Some(edits.into_iter().map(|(sample, field)| SampleField { sample, field: Field::named(&field) }).collect()))
    }
}

impl Workspace {
    pub async fn revision(&self) -> Result<Revision> {
        Revision::read(&mut self.begin_read().await?).await
    }

    /// The samples that have been edited since a revision. None if any may have changed.
    pub async fn edited_since(&self, earlier: Option<&Revision>) -> Result<Option<Vec<String>>> {
        let mut db = self.begin_read().await?;
        let edits = Revision::read(&mut db).await?.edits_since(&mut db, earlier).await?;
        Ok(edits.map(|edits| Vec::from_iter(BTreeSet::from_iter(edits.into_iter().map(|edit| edit.sample)))))
    }

    /// The id of the batch that this file began with. It tells the workspace from a later one at the same path.
    pub async fn first_batch_id(&self) -> Result<String> {
        let sql = "SELECT coalesce((SELECT id FROM batch WHERE published IS NOT NULL ORDER BY seq LIMIT 1), '')";
        Ok(sqlx::query_scalar(sql).fetch_one(self.begin_read().await?.connection()).await?)
    }

    /// How many samples' scores have yet to catch up with the log. It is 0 except after a large change.
    pub async fn lagging_samples(&self) -> Result<usize> {
        lagging(&mut self.begin_read().await?).await
    }
}
