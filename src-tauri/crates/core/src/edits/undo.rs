//! Undo and redo. Both append: they give a gesture's fields the values they had before its latest batches.

use std::collections::HashSet;

use sqlx::SqliteConnection;

use crate::error::{ErrorCode, Result, bad};
use crate::job::Job;
use crate::log::{BatchKind, Edit, Log, NULL, NewEdit, Slot, Trail, to_json};
use crate::store::{Applied, Heading, Workspace};

impl Workspace {
    /// Takes back the author's last gesture, whole. Refuses if someone has since replaced part of it.
    pub async fn undo(&self, author: &str, job: &Job) -> Result<Applied> {
        let nothing = bad!("`{author}` has nothing to undo.", "`{author}` 没有可撤销的操作。");
        self.reverse(BatchKind::Undo, author, job).await?.ok_or(nothing.coded(ErrorCode::NotFound))
    }

    /// Brings back what the author last undid, unless they have edited since.
    pub async fn redo(&self, author: &str, job: &Job) -> Result<Applied> {
        let nothing = bad!("`{author}` has nothing to redo.", "`{author}` 没有可重做的操作。");
        self.reverse(BatchKind::Redo, author, job).await?.ok_or(nothing.coded(ErrorCode::NotFound))
    }

    async fn reverse(&self, kind: BatchKind, author: &str, job: &Job) -> Result<Option<Applied>> {
        let (mut seen, mut before) = (HashSet::new(), i64::MAX);
        loop {
            let mut db = self.begin_read().await?;
            let earlier: Option<(i64, BatchKind, String)> = sqlx::query_as(
                "SELECT published, kind, gesture FROM batch
                 WHERE author = ? AND published < ? AND kind IN ('edit', 'undo', 'redo') ORDER BY published DESC LIMIT 1",
            )
            .bind(author)
            .bind(before)
            .fetch_optional(&mut *db)
            .await?;
            let Some((published, latest, gesture)) = earlier else { return Ok(None) };
            if kind == BatchKind::Redo && latest == BatchKind::Edit {
                return Ok(None);
            }
            before = published;
            let is_undone = latest == BatchKind::Undo;
            if !seen.insert(gesture.clone()) || is_undone == (kind == BatchKind::Undo) {
                continue;
            }
            let (batches, samples) = latest_phase(&mut db, author, &gesture, is_undone).await?;
            drop(db);
            let heading = Heading { gesture: Some(&gesture), ..Heading::new(kind, author) };
            let applied = self.write(heading, &samples, job, |_, log| reversal(log, &batches, author)).await?;
            // A visit to the editor that ended where it began is nothing to take back.
            if applied.edits > 0 {
                return Ok(Some(applied));
            }
        }
    }
}

/// The gesture's batches since it was last done or undone, and the samples that they touch.
async fn latest_phase(
    db: &mut SqliteConnection,
    author: &str,
    gesture: &str,
    is_undone: bool,
) -> Result<(Vec<i64>, Vec<String>)> {
    let batches: Vec<(i64, BatchKind)> = sqlx::query_as(
        "SELECT seq, kind FROM batch WHERE gesture = ? AND +author = ? AND published IS NOT NULL ORDER BY +published DESC",
    )
    .bind(gesture)
    .bind(author)
    .fetch_all(&mut *db)
    .await?;
    let phase = batches.into_iter().take_while(|(_, kind)| (*kind == BatchKind::Undo) == is_undone);
    let batches: Vec<i64> = phase.map(|(seq, _)| seq).collect();
    let samples = sqlx::query_scalar(
        "SELECT sample FROM edit WHERE batch IN (SELECT value FROM json_each(?)) AND +sample <> ''
         GROUP BY +sample ORDER BY min(seq)",
    )
    .bind(to_json(&batches))
    .fetch_all(db)
    .await?;
    Ok((batches, samples))
}

fn reversal(log: &Log, batches: &[i64], author: &str) -> Result<Vec<NewEdit>> {
    let mut edits = Vec::new();
    for (slot, trail) in log.trails() {
        let reversed = reverse_slot(slot, trail, batches, author);
        edits.extend(reversed.map_err(|error| if log.sample.is_empty() { error } else { error.at(&log.sample) })?);
    }
    Ok(edits)
}

fn reverse_slot(slot: &Slot, trail: Trail, batches: &[i64], author: &str) -> Result<Vec<NewEdit>> {
    let is_ours = |edit: &Edit| batches.contains(&edit.batch.seq);
    let ours: Vec<&Edit> = trail.0.iter().filter(|edit| is_ours(edit)).collect();
    let Some(last) = ours.last() else { return Ok(Vec::new()) };
    let left: Vec<&str> =
        ours.iter().filter(|edit| edit.batch.seq == last.batch.seq).map(|edit| &*edit.value).collect();

    let replaced_by = |edit: &&Edit| {
        let replaced = edit.replaces.split_whitespace().filter_map(|id| trail.0.iter().find(|old| old.id() == id));
        Some(replaced.filter(|old| !is_ours(old)).map(|old| &*old.value).collect::<Vec<_>>())
            .filter(|old| !old.is_empty())
    };
    let mut earlier = ours.iter().rev().find_map(replaced_by).unwrap_or_else(|| vec![NULL]);
    earlier.dedup();
    if earlier == left {
        return Ok(Vec::new());
    }

    // Values are compared, not edits, because undoing a later gesture puts this one's value back in a new edit.
    let is_still_ours = |head: &&Edit| {
        let decided_since = head.batch.kind == BatchKind::Edit && head.batch.author != author;
        left.contains(&&*head.value) && !decided_since
    };
    let (standing, others): (Vec<&Edit>, Vec<&Edit>) = trail.heads().into_iter().partition(is_still_ours);
    if standing.is_empty() {
        let (field, who) = (&slot.field, others.first().map_or("", |other| &other.batch.author));
        return Err(bad!(
            "`{who}` has since changed `{field}`, so nothing was taken back. Restore a value from the history instead.",
            "`{who}` 之后又修改了 `{field}`，因此未作任何改动。可改为从历史中恢复。"
        ));
    }
    if let Some(rival) = others.first() {
        // Withdrawing from a conflict leaves the other side's value.
        earlier = vec![&rival.value];
    }
    let mut replaces = Some(standing);
    Ok(earlier
        .into_iter()
        .map(|value| NewEdit::new(slot.clone(), value.into(), replaces.take().unwrap_or_default()))
        .collect())
}
