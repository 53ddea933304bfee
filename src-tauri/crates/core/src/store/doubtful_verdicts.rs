//! The stored results of examining verdicts. Their JSON means nothing to the store.

use serde::Serialize;

use super::{Snapshot, WriteTransaction};
use crate::base::error::Result;
use crate::base::json::to_json;

/// What is stored of a sample that has doubtful verdicts.
#[derive(Serialize, sqlx::FromRow)]
pub(crate) struct VerdictsRow {
    pub sample: String,
    pub urgency: f64,
    pub value: String,
}

/// Replaces the rows of the `examined` samples. Only those with doubtful verdicts have a new one.
pub(crate) async fn replace(db: &mut WriteTransaction, examined: &[String], rows: &[VerdictsRow]) -> Result<()> {
    let sql = "DELETE FROM doubtful_verdicts WHERE sample IN (SELECT value FROM json_each(?))";
    sqlx::query(sql).bind(to_json(examined)).execute(db.connection()).await?;
    let sql = "INSERT INTO doubtful_verdicts
               SELECT value ->> 'sample', value ->> 'urgency', value ->> 'value' FROM json_each(?)";
    sqlx::query(sql).bind(to_json(rows)).execute(db.connection()).await?;
    Ok(())
}

/// The rows of those of these samples that have one, in the same order.
pub(crate) async fn of_samples(db: &mut Snapshot, samples: &[String]) -> Result<Vec<VerdictsRow>> {
    let sql = "SELECT doubtful_verdicts.* FROM json_each(?) AS wanted
               CROSS JOIN doubtful_verdicts ON sample = wanted.value ORDER BY wanted.key";
    Ok(sqlx::query_as(sql).bind(to_json(samples)).fetch_all(db.connection()).await?)
}

/// The `limit` samples with the highest urgency, and how many others have a row.
pub(crate) async fn most_urgent(db: &mut Snapshot, limit: usize) -> Result<(Vec<String>, usize)> {
    let query = sqlx::query_scalar("SELECT sample FROM doubtful_verdicts ORDER BY urgency DESC LIMIT ?");
    let samples: Vec<String> = query.bind(limit as i64).fetch_all(db.connection()).await?;
    let all: i64 = sqlx::query_scalar("SELECT count(*) FROM doubtful_verdicts").fetch_one(db.connection()).await?;
    let others = all as usize - samples.len();
    Ok((samples, others))
}
