//! Finding the step that an undo or a redo comes to next.

use std::collections::HashSet;

use super::{Slices, nothing_to_reverse};
use crate::base::error::Result;
use crate::model::log::{BatchKind, Edit};
use crate::store::queries::tallies::CellKey;
use crate::store::queries::undo::UndoableBatch;
use crate::store::{Snapshot, queries};

/// One author's steps in this copy, the latest first.
pub(super) struct Steps<'a> {
    /// `Undo` or `Redo`.
    direction: BatchKind,
    author: &'a str,
    seen: HashSet<String>,
    /// The place in the log of the last batch that was looked at.
    reached: i64,
}

/// A step that is about to be undone or redone.
pub(super) struct Step<'a> {
    pub direction: BatchKind,
    pub author: &'a str,
    pub id: String,
    /// These three are of its first batch.
    pub kind: BatchKind,
    pub time: String,
    pub reason: String,
    /// The author has done nothing since, not even an undo.
    pub is_latest: bool,
    /// The batches that did it, without its undos and redos.
    pub own_batches: HashSet<i64>,
    /// Its batches since it was last done or undone.
    pub last_batches: HashSet<i64>,
    /// The ids of the runs that it brought.
    pub added_runs: Vec<String>,
}

impl<'a> Steps<'a> {
    pub fn new(direction: BatchKind, author: &'a str) -> Self {
        Self { direction, author, seen: HashSet::new(), reached: i64::MAX }
    }

    /// Fails when there is none.
    pub async fn next(&mut self, db: &mut Snapshot) -> Result<Step<'a>> {
        loop {
            let earlier = queries::undo::batch_before(db, self.author, self.reached).await?;
            let is_undoing = self.direction == BatchKind::Undo;
            let Some(UndoableBatch { published, kind, step: id }) =
                earlier.filter(|batch| is_undoing || batch.kind.is_reversal())
            else {
                return Err(nothing_to_reverse(self.direction, self.author));
            };
            let is_latest = std::mem::replace(&mut self.reached, published) == i64::MAX;
            if self.seen.insert(id.clone())
                && (kind == BatchKind::Undo) != is_undoing
                && let Some(step) = self.step(db, id, is_latest).await?
            {
                return Ok(step);
            }
        }
    }

    /// None if all that is here of it are undos and redos.
    async fn step(&self, db: &mut Snapshot, id: String, is_latest: bool) -> Result<Option<Step<'a>>> {
        let batches = queries::undo::batches_of_step(db, self.author, &id).await?;
        let own = || batches.iter().filter(|batch| !batch.kind.is_reversal());
        let Some(first) = own().next() else { return Ok(None) };
        let is_undone = self.direction == BatchKind::Redo;
        let last = batches.iter().rev().take_while(|batch| (batch.kind == BatchKind::Undo) == is_undone);
        let last_batches = last.map(|batch| batch.seq).collect();
        let own_batches: HashSet<i64> = own().map(|batch| batch.seq).collect();
        Ok(Some(Step {
            direction: self.direction,
            author: self.author,
            added_runs: queries::undo::runs_added(db, &own_batches).await?,
            last_batches,
            own_batches,
            id,
            kind: first.kind,
            time: first.time.clone(),
            reason: first.reason.clone(),
            is_latest,
        }))
    }
}

impl Step<'_> {
    pub fn made_last(&self, edit: &Edit) -> bool {
        self.last_batches.contains(&edit.batch.seq)
    }

    /// Those that it touched, and those with later work on a run that it brought.
    pub async fn samples(&self, db: &mut Snapshot) -> Result<Vec<String>> {
        let mut samples =
            indexmap::IndexSet::<String>::from_iter(queries::undo::samples_changed(db, &self.last_batches).await?);
        if !self.added_runs.is_empty()
            && let Some(&first) = self.own_batches.iter().min()
        {
            samples.extend(queries::undo::samples_with_later_work(db, &self.added_runs, first).await?);
        }
        Ok(samples.into_iter().collect())
    }

    /// Of the samples that it did not touch. None if it leaves the scheme alone.
    pub async fn slices_elsewhere(&self, db: &mut Snapshot) -> Result<Option<Slices>> {
        if !queries::undo::changes_scheme(db, &self.last_batches).await? {
            return Ok(None);
        }
        let mut slices = Slices::default();
        for CellKey { category, difficulty } in queries::undo::cells_of_other_samples(db, &self.last_batches).await? {
            slices.0[0].insert(category);
            slices.0[1].insert(difficulty);
        }
        Ok(Some(slices))
    }
}
