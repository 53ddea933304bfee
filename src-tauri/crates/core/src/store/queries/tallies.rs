//! Queries on the stored tallies: the totals of each category and difficulty, and what each sample adds to them.

use sqlx::FromRow;

use crate::base::error::Result;
use crate::store::Snapshot;

#[derive(FromRow)]
pub(crate) struct StoredCell {
    pub category: String,
    pub difficulty: String,
    /// Its `Totals` as JSON. They come unparsed, so that a caller can skip those that it has parsed before.
    #[sqlx(rename = "value")]
    pub totals: String,
}

/// The totals of each category and difficulty, as first imported if `original`, and otherwise as they are now.
pub(crate) async fn cells(db: &mut Snapshot, original: bool) -> Result<Vec<StoredCell>> {
    let sql = "SELECT category, difficulty, value FROM tally WHERE original = ?";
    Ok(sqlx::query_as(sql).bind(original).fetch_all(db.connection()).await?)
}

/// A category and a difficulty that some sample has. Empty means none.
#[derive(FromRow)]
pub(crate) struct CellKey {
    pub category: String,
    pub difficulty: String,
}

/// Each category and difficulty that samples have now, sorted.
pub(crate) async fn cells_in_use(db: &mut Snapshot) -> Result<Vec<CellKey>> {
    let sql = "SELECT category, difficulty FROM tally WHERE NOT original ORDER BY 1, 2";
    Ok(sqlx::query_as(sql).fetch_all(db.connection()).await?)
}

/// A sample's tally and attributes. They come unparsed, so that a caller can parse them in parallel.
#[derive(FromRow)]
pub(crate) struct StoredSampleTally {
    pub position: i64,
    pub id: String,
    /// Its `Attributes` as JSON.
    pub attributes: String,
    /// Its `SampleTally` as JSON.
    #[sqlx(rename = "value")]
    pub tally: String,
}

/// The next page of the samples' own tallies, after a position.
pub(crate) async fn of_samples_after(db: &mut Snapshot, position: i64) -> Result<Vec<StoredSampleTally>> {
    let sql = "SELECT position, id, attributes, value FROM sample JOIN share ON share.sample = position
               WHERE position > ? ORDER BY position LIMIT 2000";
    Ok(sqlx::query_as(sql).bind(position).fetch_all(db.connection()).await?)
}
