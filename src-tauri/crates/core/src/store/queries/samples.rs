//! Queries on the samples as they are now.

use sqlx::FromRow;

use crate::base::error::Result;
use crate::base::json::{from_json, to_json};
use crate::model::{ImageRef, Kind, Status};
use crate::store::Snapshot;

/// How many samples the set has, with the rejected ones.
pub(crate) async fn count(db: &mut Snapshot) -> Result<usize> {
    let count: i64 = sqlx::query_scalar("SELECT count(*) FROM sample").fetch_one(db.connection()).await?;
    Ok(count as usize)
}

/// How many samples have a conflict.
pub(crate) async fn count_in_conflict(db: &mut Snapshot) -> Result<usize> {
    let sql = "SELECT count(*) FROM sample WHERE conflicts";
    let count: i64 = sqlx::query_scalar(sql).fetch_one(db.connection()).await?;
    Ok(count as usize)
}

/// Whether the set has any sample.
pub(crate) async fn any(db: &mut Snapshot) -> Result<bool> {
    Ok(sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM sample)").fetch_one(db.connection()).await?)
}

/// Every sample's id, in import order.
pub(crate) async fn sample_ids(db: &mut Snapshot) -> Result<Vec<String>> {
    Ok(sqlx::query_scalar("SELECT id FROM sample ORDER BY position").fetch_all(db.connection()).await?)
}

/// Like `sample_ids`, with the samples that have been removed, which a version may still hold.
pub(crate) async fn sample_ids_ever(db: &mut Snapshot) -> Result<Vec<String>> {
    let sql = "SELECT id, position FROM sample UNION ALL SELECT id, position FROM removed ORDER BY position";
    Ok(sqlx::query_scalar(sql).fetch_all(db.connection()).await?)
}

/// Every sample's position, in import order. These take less memory than the ids.
pub(crate) async fn positions(db: &mut Snapshot, with_removed: bool) -> Result<Vec<i64>> {
    let sql = "SELECT json_group_array(position)
               FROM (SELECT position FROM sample UNION ALL SELECT position FROM removed WHERE ?)";
    let json: String = sqlx::query_scalar(sql).bind(with_removed).fetch_one(db.connection()).await?;
    let mut positions: Vec<i64> = from_json(&json)?;
    positions.sort_unstable();
    Ok(positions)
}

/// The id at each of these positions, whether or not its sample has been removed.
pub(crate) async fn ids_at(db: &mut Snapshot, positions: &[i64]) -> Result<Vec<String>> {
    let sql = "SELECT coalesce(sample.id, (SELECT id FROM removed WHERE position = wanted.value))
               FROM json_each(?) AS wanted LEFT JOIN sample ON position = wanted.value ORDER BY wanted.key";
    Ok(sqlx::query_scalar(sql).bind(to_json(positions)).fetch_all(db.connection()).await?)
}

/// A sample without its texts.
#[derive(FromRow)]
pub(crate) struct BriefSample {
    pub id: String,
    #[sqlx(flatten)]
    pub image: ImageRef,
    pub status: Status,
    pub kind: Kind,
    pub is_labelled: bool,
    /// JSON: each attribute's name with its values.
    pub attributes: String,
}

/// The samples at these positions, in that order. Removed ones are left out.
pub(crate) async fn brief_at(db: &mut Snapshot, positions: &[i64]) -> Result<Vec<BriefSample>> {
    let sql =
        "SELECT sample.id, sample.root, sample.path, sha256, status, kind, label NOT NULL AS is_labelled, attributes
               FROM json_each(?) AS wanted CROSS JOIN sample ON position = wanted.value ORDER BY wanted.key";
    Ok(sqlx::query_as(sql).bind(to_json(positions)).fetch_all(db.connection()).await?)
}

/// A sample with its label and the flags of its results.
#[derive(FromRow)]
pub(crate) struct SampleWithFlags {
    pub position: i64,
    pub id: String,
    #[sqlx(flatten)]
    pub image: ImageRef,
    pub status: Status,
    pub label: Option<String>,
    /// JSON: the flags of each run's primary result, by run id.
    pub results: String,
}

/// The next page of samples that are not rejected, after a position.
pub(crate) async fn with_flags_after(db: &mut Snapshot, position: i64) -> Result<Vec<SampleWithFlags>> {
    let sql = "SELECT position, id, root, path, sha256, status, label,
                      (SELECT json_group_object(run, result.flags) FROM result
                       WHERE result.sample = position AND judge = '') AS results
               FROM sample WHERE position > ? AND status <> 'rejected' ORDER BY position LIMIT 1000";
    Ok(sqlx::query_as(sql).bind(position).fetch_all(db.connection()).await?)
}

pub(crate) struct AttributeValue {
    pub name: String,
    pub value: String,
}

/// Every attribute value that some sample has, sorted by name and then by value.
pub(crate) async fn attribute_values(db: &mut Snapshot) -> Result<Vec<AttributeValue>> {
    let sql = "SELECT DISTINCT a.key, v.value
               FROM (SELECT DISTINCT attributes FROM sample), json_each(attributes) a, json_each(a.value) v
               ORDER BY 1, 2 COLLATE natural_order";
    let rows: Vec<(String, String)> = sqlx::query_as(sql).fetch_all(db.connection()).await?;
    Ok(rows.into_iter().map(|(name, value)| AttributeValue { name, value }).collect())
}

/// The ids and labels of those of these samples that have one, in the same order.
pub(crate) async fn labels_of(db: &mut Snapshot, samples: &[String]) -> Result<Vec<(String, String)>> {
    let sql = "SELECT sample.id, label FROM json_each(?) AS wanted CROSS JOIN sample ON sample.id = wanted.value
               WHERE label NOT NULL ORDER BY wanted.key";
    Ok(sqlx::query_as(sql).bind(to_json(samples)).fetch_all(db.connection()).await?)
}

/// The kind, and the start of the label, of each of the first samples.
pub(crate) async fn first_labels(db: &mut Snapshot, count: u32) -> Result<Vec<(Kind, Option<String>)>> {
    let sql = "SELECT kind, substr(label, 1, 600) FROM sample ORDER BY position LIMIT ?";
    Ok(sqlx::query_as(sql).bind(count).fetch_all(db.connection()).await?)
}
