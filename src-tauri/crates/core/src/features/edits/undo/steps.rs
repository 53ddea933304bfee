//! Finding the step that an undo or a redo comes to next.

use std::collections::HashSet;

use sqlx::SqliteConnection;

use super::{Slices, nothing_to_reverse};
use crate::base::error::Result;
use crate::base::json::to_json;
use crate::model::log::{BatchKind, Edit, Field};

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
    pub async fn next(&mut self, db: &mut SqliteConnection) -> Result<Step<'a>> {
        loop {
            // A job counts from when it began, so that an edit made while it ran is undone before it.
            // Freezing, dealing out shares and making a set private are written as jobs, but are final.
            let earlier: Option<(i64, BatchKind, String)> = sqlx::query_as(
                "SELECT published, kind, step FROM batch AS this
                 WHERE author = ? AND published < ? AND step IS NOT NULL AND follows <> '[]' AND (kind <> 'job' OR (
                     NOT EXISTS (SELECT 1 FROM batch WHERE step = this.step AND seq < this.seq) AND
                     NOT EXISTS (SELECT 1 FROM edit WHERE batch = this.seq AND number = 0
                                 AND (field = 'private' OR field GLOB 'version:*' OR field GLOB 'assigned:*'))
                 )) ORDER BY published DESC LIMIT 1",
            )
            .bind(self.author)
            .bind(self.reached)
            .fetch_optional(&mut *db)
            .await?;
            let is_undoing = self.direction == BatchKind::Undo;
            let Some((published, kind, id)) = earlier.filter(|(_, kind, _)| is_undoing || kind.is_reversal()) else {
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
    async fn step(&self, db: &mut SqliteConnection, id: String, is_latest: bool) -> Result<Option<Step<'a>>> {
        let batches: Vec<(i64, BatchKind, String, String)> = sqlx::query_as(
            "SELECT seq, kind, time, reason FROM batch
             WHERE step = ? AND +author = ? AND +published IS NOT NULL ORDER BY +published",
        )
        .bind(&id)
        .bind(self.author)
        .fetch_all(&mut *db)
        .await?;
        let own = || batches.iter().filter(|(_, kind, ..)| !kind.is_reversal());
        let Some((_, kind, time, reason)) = own().next().cloned() else { return Ok(None) };
        let is_undone = self.direction == BatchKind::Redo;
        let last = batches.iter().rev().take_while(|(_, kind, ..)| (*kind == BatchKind::Undo) == is_undone);
        let own_batches: HashSet<i64> = own().map(|(seq, ..)| *seq).collect();
        let added_runs = sqlx::query_scalar(
            "SELECT run FROM edit
             WHERE sample = '' AND field = 'name' AND replaces = '' AND +batch IN (SELECT value FROM json_each(?))",
        );
        Ok(Some(Step {
            direction: self.direction,
            author: self.author,
            added_runs: added_runs.bind(to_json(&own_batches)).fetch_all(db).await?,
            last_batches: last.map(|(seq, ..)| *seq).collect(),
            own_batches,
            id,
            kind,
            time,
            reason,
            is_latest,
        }))
    }
}

impl Step<'_> {
    pub fn made_last(&self, edit: &Edit) -> bool {
        self.last_batches.contains(&edit.batch.seq)
    }

    /// Those that it touched, and those with later work on a run that it brought.
    pub async fn samples(&self, db: &mut SqliteConnection) -> Result<Vec<String>> {
        let touched = "SELECT sample FROM edit WHERE batch IN (SELECT value FROM json_each(?)) AND +sample <> ''
                       GROUP BY +sample ORDER BY min(seq)";
        let touched = sqlx::query_scalar(touched).bind(to_json(&self.last_batches)).fetch_all(&mut *db).await?;
        let mut samples = indexmap::IndexSet::<String>::from_iter(touched);
        if !self.added_runs.is_empty() {
            let later = sqlx::query_scalar(
                "SELECT DISTINCT +sample FROM batch CROSS JOIN edit ON edit.batch = batch.seq
                 WHERE batch.seq > ? AND +sample <> '' AND run IN (SELECT value FROM json_each(?))",
            );
            let later = later.bind(self.own_batches.iter().min().copied()).bind(to_json(&self.added_runs));
            samples.extend::<Vec<String>>(later.fetch_all(db).await?);
        }
        Ok(samples.into_iter().collect())
    }

    /// Of the samples that it did not touch. None if it leaves the scheme alone.
    pub async fn slices_elsewhere(&self, db: &mut SqliteConnection) -> Result<Option<Slices>> {
        let (batches, mut slices) = (to_json(&self.last_batches), Slices::default());
        let changes_scheme = sqlx::query_scalar(
            "SELECT EXISTS (SELECT 1 FROM edit WHERE sample = '' AND field = ? AND +batch IN (SELECT value FROM json_each(?)))",
        );
        let changes_scheme: bool =
            changes_scheme.bind(Field::Scheme.to_string()).bind(&batches).fetch_one(&mut *db).await?;
        if !changes_scheme {
            return Ok(None);
        }
        let used = sqlx::query_as(
            "SELECT DISTINCT category, difficulty FROM sample
             WHERE id NOT IN (SELECT sample FROM edit WHERE batch IN (SELECT value FROM json_each(?)))",
        );
        let used: Vec<(String, String)> = used.bind(&batches).fetch_all(db).await?;
        for (category, difficulty) in used {
            slices.0[0].insert(category);
            slices.0[1].insert(difficulty);
        }
        Ok(Some(slices))
    }
}
