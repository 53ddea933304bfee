//! The samples whose labels or verdicts are still to be examined for doubts.
//!
//! Examining is slow, so it does not happen when an edit is written. Whoever wants the results first has the list take
//! in what has changed, and then works it off.

use super::merge::merge_count;
use super::queries::batches::has_source_changes_after;
use super::queries::samples;
use super::readings::readings_revision;
use super::{Snapshot, WriteTransaction, last_published, read_local, write_local};
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::model::Catalog;
use crate::model::stored::{ExaminedUpTo, examined_key};

/// The version of what examining finds and stores. Raising it has every sample examined again.
const EXAMINATION: u32 = 10;
/// When more samples than this have changed at once, all results are dropped, so that no outdated one is shown.
const MOST_OUTDATED: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Labels,
    Verdicts,
}

impl Subject {
    fn name(self) -> &'static str {
        match self {
            Self::Labels => "labels",
            Self::Verdicts => "verdicts",
        }
    }

    /// The statement that drops all its results.
    fn clearing(self) -> &'static str {
        match self {
            Self::Labels => {
                "DELETE FROM examined_label; DELETE FROM doubt_count; DELETE FROM doubt; DELETE FROM doubt_group"
            }
            Self::Verdicts => "DELETE FROM doubtful_verdicts",
        }
    }

    pub(crate) async fn noted_up_to(self, db: &mut Snapshot) -> Result<ExaminedUpTo> {
        Ok(read_local(db, &examined_key(self.name())).await?.unwrap_or_default())
    }

    /// `noted`, moved up to the present state of the workspace.
    async fn present(self, db: &mut Snapshot, catalog: &Catalog, noted: &ExaminedUpTo) -> Result<ExaminedUpTo> {
        let (of_catalog, readings) = match self {
            Self::Labels => {
                let runs = Vec::from_iter(catalog.shown_runs().map(|run| (&run.id, &run.name)));
                (to_json(&(runs, &catalog.comparison.rules)), readings_revision(db).await?)
            }
            Self::Verdicts => {
                let last_edit = sqlx::query_scalar("SELECT coalesce(max(seq), 0) FROM edit WHERE sample = ''");
                let last_edit: i64 = last_edit.fetch_one(db.connection()).await?;
                (last_edit.to_string(), 0)
            }
        };
        // A merge renumbers the batches, so nothing can be compared across one.
        let basis = sha256(to_json(&(EXAMINATION, merge_count(db).await?, of_catalog)));
        Ok(ExaminedUpTo { basis, published: last_published(db).await?, readings, ..noted.clone() })
    }

    pub(crate) async fn has_unnoted_changes(self, db: &mut Snapshot, catalog: &Catalog) -> Result<bool> {
        let noted = self.noted_up_to(db).await?;
        Ok(self.present(db, catalog, &noted).await? != noted)
    }

    /// Lists the samples that have been edited or read since the last time. They come first. All the others are listed
    /// too once what was learned from the set as a whole may have changed.
    pub(crate) async fn note_changes(self, db: &mut WriteTransaction, catalog: &Catalog) -> Result<()> {
        let noted = self.noted_up_to(db).await?;
        let mut now = self.present(db, catalog, &noted).await?;
        let mut changed = usize::MAX;
        if now.basis == noted.basis {
            let edited = "INSERT OR REPLACE INTO unexamined SELECT DISTINCT ?, sample, -1
                          FROM batch CROSS JOIN edit ON edit.batch = batch.seq WHERE published > ? AND sample <> ''";
            changed = self.list(db, edited, noted.published).await?;
            now.edited += changed;
            if now.readings > noted.readings {
                let read = "INSERT OR REPLACE INTO unexamined SELECT ?, id, -1 FROM sample
                            WHERE sha256 IN (SELECT sha256 FROM reading WHERE revision > ?)";
                changed += self.list(db, read, noted.readings).await?;
            }
        }
        let is_outdated = changed > MOST_OUTDATED;
        if is_outdated {
            sqlx::raw_sql(self.clearing()).execute(db.connection()).await?;
        }
        let has_learned = self == Self::Labels
            && (now.readings > 2 * noted.readings_at_start || 5 * now.edited > samples::count(db).await?);
        if is_outdated || has_learned || has_source_changes_after(db, noted.published).await? {
            self.list(db, "INSERT OR IGNORE INTO unexamined SELECT ?, id, position FROM sample WHERE ?", 1).await?;
            (now.readings_at_start, now.edited) = (now.readings, 0);
        }
        write_local(db, &examined_key(self.name()), &now).await
    }

    /// Runs a statement that takes the subject and a number, and gives how many samples it listed.
    async fn list(self, db: &mut WriteTransaction, sql: &'static str, number: i64) -> Result<usize> {
        Ok(sqlx::query(sql).bind(self.name()).bind(number).execute(db.connection()).await?.rows_affected() as usize)
    }

    /// The next samples to examine.
    pub(crate) async fn next(self, db: &mut Snapshot, limit: usize) -> Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT sample FROM unexamined WHERE subject = ? ORDER BY position LIMIT ?");
        Ok(query.bind(self.name()).bind(limit as i64).fetch_all(db.connection()).await?)
    }

    /// Those of these samples that are still to be examined, in the same order.
    pub(crate) async fn unexamined_of(self, db: &mut Snapshot, samples: &[String]) -> Result<Vec<String>> {
        let sql =
            "SELECT sample FROM json_each(?) CROSS JOIN unexamined ON subject = ? AND sample = value ORDER BY key";
        Ok(sqlx::query_scalar(sql).bind(to_json(samples)).bind(self.name()).fetch_all(db.connection()).await?)
    }

    pub(crate) async fn count_unexamined(self, db: &mut Snapshot) -> Result<usize> {
        let query = sqlx::query_scalar("SELECT count(*) FROM unexamined WHERE subject = ?").bind(self.name());
        let count: i64 = query.fetch_one(db.connection()).await?;
        Ok(count as usize)
    }

    pub(crate) async fn mark_examined(self, db: &mut WriteTransaction, samples: &[String]) -> Result<()> {
        let sql = "DELETE FROM unexamined WHERE subject = ? AND sample IN (SELECT value FROM json_each(?))";
        sqlx::query(sql).bind(self.name()).bind(to_json(samples)).execute(db.connection()).await?;
        Ok(())
    }

    /// Whether a doubt has been found in these samples, or with None in any.
    pub(crate) async fn has_doubts(self, db: &mut Snapshot, samples: Option<&[String]>) -> Result<bool> {
        let table = if self == Self::Labels { "doubt" } else { "doubtful_verdicts" };
        let sql = format!(
            "SELECT EXISTS (SELECT 1 FROM {table} WHERE ?1 IS NULL OR sample IN (SELECT value FROM json_each(?1)))"
        );
        Ok(sqlx::query_scalar(sqlx::AssertSqlSafe(sql)).bind(samples.map(to_json)).fetch_one(db.connection()).await?)
    }
}
