//! Queries on results. A result is what one run scored on one sample under one judge.

use sqlx::{FromRow, QueryBuilder};

use super::filter_sql::push_among_touched;
use crate::base::error::Result;
use crate::base::json::from_json;
use crate::model::filter::{Filter, Flag};
use crate::model::stored::flag_bits;
use crate::model::{Prediction, Run};
use crate::store::Snapshot;

#[derive(FromRow)]
pub(crate) struct ScoredSample {
    pub id: String,
    pub difficulty: String,
}

/// The samples that are not rejected, and have a score from this run with every one of these flags, in import order.
pub(crate) async fn scored(db: &mut Snapshot, run: &Run, flags: &[Flag]) -> Result<Vec<ScoredSample>> {
    let mut sql = QueryBuilder::new("SELECT s.id, s.difficulty FROM sample s CROSS JOIN result r ON r.run = ");
    let bits = flag_bits(flags.iter().copied());
    sql.push_bind(&run.id).push(format!(
        " AND r.sample = s.position AND r.judge = ''
         WHERE r.score IS NOT NULL AND r.flags & {bits} = {bits} AND s.status <> 'rejected'"
    ));
    if flags.contains(&Flag::Overridden) {
        push_among_touched(&mut sql, &Filter::default());
    }
    Ok(sql.push(" ORDER BY s.position").build_query_as().fetch_all(db.connection()).await?)
}

/// The samples that are not rejected, and have a second opinion on this run from this judge, in import order.
pub(crate) async fn with_second_opinion(db: &mut Snapshot, run: &Run, judge: &str) -> Result<Vec<String>> {
    let sql = "SELECT s.id FROM sample s CROSS JOIN result r ON r.sample = s.position AND r.run = ?
               AND r.judge = ? WHERE s.status <> 'rejected' ORDER BY s.position";
    Ok(sqlx::query_scalar(sql).bind(&run.id).bind(judge).fetch_all(db.connection()).await?)
}

/// The samples that are not rejected, and on which a verdict of this run has been confirmed at some time.
pub(crate) async fn ever_confirmed(db: &mut Snapshot, run: &Run) -> Result<Vec<String>> {
    let sql = "SELECT id FROM sample WHERE status <> 'rejected'
               AND id IN (SELECT sample FROM edit WHERE field = 'confirm' AND run = ?) ORDER BY position";
    Ok(sqlx::query_scalar(sql).bind(&run.id).fetch_all(db.connection()).await?)
}

/// The earliest prediction that was made with the run's commonest model and prompt.
pub(crate) async fn typical_prediction(db: &mut Snapshot, run: &Run) -> Result<Option<Prediction>> {
    let sql = "SELECT value FROM edit WHERE seq = (
               SELECT min(e.seq) FROM result r CROSS JOIN edit e ON e.seq = r.prediction WHERE r.run = ? AND r.judge = ''
               GROUP BY e.value ->> '$.fields.model', e.value ->> '$.fields.request_prompt'
               ORDER BY count(*) DESC, min(e.seq) LIMIT 1)";
    let value: Option<String> = sqlx::query_scalar(sql).bind(&run.id).fetch_optional(db.connection()).await?;
    value.map_or(Ok(None), |value| from_json(&value))
}
