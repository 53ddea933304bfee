//! Finding the next step to undo or redo.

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
    /// The ids of the steps that have been looked at.
    seen: HashSet<String>,
    /// The place in the log of the last batch that was looked at.
    reached: i64,
}

/// A step that is about to be undone or redone.
pub(super) struct Step<'a> {
    pub direction: BatchKind,
    pub author: &'a str,
    pub id: String,
    /// The kind of its first batch.
    pub kind: BatchKind,
    /// The time of its first batch.
    pub time: String,
    /// The reason of its first batch.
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

    /// The next step that can be reversed in this direction. Fails if there is none.
    pub async fn next(&mut self, db: &mut Snapshot) -> Result<Step<'a>> {
        loop {
            let earlier = queries::undo::batch_before(db, self.author, self.reached).await?;
            let is_undoing = self.direction == BatchKind::Undo;
            // A redo goes back only over undos and redos. Any newer step ends the search.
            let Some(UndoableBatch { published, kind, step: id }) =
                earlier.filter(|batch| is_undoing || batch.kind.is_reversal())
            else {
                return Err(nothing_to_reverse(self.direction, self.author));
            };
            let is_latest = self.reached == i64::MAX;
            self.reached = published;
            // A step's last batch tells whether it is undone at present.
            let is_last_of_step = self.seen.insert(id.clone());
            let is_undone = kind == BatchKind::Undo;
            if is_last_of_step
                && is_undone != is_undoing
                && let Some(step) = self.step(db, id, is_latest).await?
            {
                return Ok(step);
            }
        }
    }

    /// Reads one step. None if this copy made only undos and redos of it.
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
    /// Whether the edit is in one of `last_batches`.
    pub fn made_last(&self, edit: &Edit) -> bool {
        self.last_batches.contains(&edit.batch.seq)
    }

    /// The samples that it changed, and those with later work on a run that it brought.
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

    /// The categories and difficulties of the samples that it did not change. None if it did not change the scheme.
    pub async fn slices_elsewhere(&self, db: &mut Snapshot) -> Result<Option<Slices>> {
        if !queries::undo::changes_scheme(db, &self.last_batches).await? {
            return Ok(None);
        }
        let mut slices = Slices::default();
        for CellKey { category, difficulty } in queries::undo::cells_of_other_samples(db, &self.last_batches).await? {
            slices.categories.insert(category);
            slices.difficulties.insert(difficulty);
        }
        Ok(Some(slices))
    }
}
