//! Queries on the images that samples have or once had. None of them opens a file.

use std::collections::HashMap;

use sqlx::FromRow;

use crate::base::error::Result;
use crate::base::json::{from_json, to_json};
use crate::model::ImageRef;
use crate::model::log::Field;
use crate::store::{CHUNK, Snapshot};

/// None if there is no such sample.
pub(crate) async fn of_sample(db: &mut Snapshot, sample: &str) -> Result<Option<ImageRef>> {
    let sql = "SELECT root, path, sha256 FROM sample WHERE id = ?";
    Ok(sqlx::query_as(sql).bind(sample).fetch_optional(db.connection()).await?)
}

/// The images of these samples, in no particular order.
pub(crate) async fn of_samples(db: &mut Snapshot, samples: &[String]) -> Result<Vec<ImageRef>> {
    let sql = "SELECT root, path, sha256 FROM sample WHERE id IN (SELECT value FROM json_each(?))";
    Ok(sqlx::query_as(sql).bind(to_json(samples)).fetch_all(db.connection()).await?)
}

#[derive(FromRow)]
pub(crate) struct SampleImage {
    pub id: String,
    #[sqlx(flatten)]
    pub image: ImageRef,
}

/// Every sample with its image, in import order.
pub(crate) async fn all(db: &mut Snapshot) -> Result<Vec<SampleImage>> {
    let sql = "SELECT id, root, path, sha256 FROM sample ORDER BY position";
    Ok(sqlx::query_as(sql).fetch_all(db.connection()).await?)
}

/// The samples whose id, hash, or path under one of `roots` is among `names`, in import order. `names` is JSON of any
/// shape. An id also matches with a suffix such as `-2`, which an import adds where an id is taken.
pub(crate) async fn named(db: &mut Snapshot, names: String, roots: [&str; 2]) -> Result<Vec<SampleImage>> {
    // `.` sorts just after the dash.
    let sql = "WITH named AS MATERIALIZED (SELECT atom AS name FROM json_tree(?1) WHERE atom IS NOT NULL)
               SELECT id, root, path, sha256 FROM sample
               WHERE +position IN (SELECT position FROM named CROSS JOIN sample ON id >= name AND id < name || '.')
                  OR sha256 IN named OR (root IN (?2, ?3) AND path IN named)
               ORDER BY position";
    Ok(sqlx::query_as(sql).bind(names).bind(roots[0]).bind(roots[1]).fetch_all(db.connection()).await?)
}

/// The images under a root that this copy has no folder for, such as those that came in a patch.
pub(crate) async fn under_unknown_roots(db: &mut Snapshot) -> Result<Vec<ImageRef>> {
    let sql = "SELECT root, path, sha256 FROM sample WHERE root NOT IN (SELECT id FROM root)";
    Ok(sqlx::query_as(sql).fetch_all(db.connection()).await?)
}

/// For each root, the image of its first sample that is not rejected, in import order.
pub(crate) async fn first_of_each_root(db: &mut Snapshot) -> Result<Vec<ImageRef>> {
    let sql =
        "SELECT root, path, sha256, min(position) FROM sample WHERE status <> 'rejected' GROUP BY root ORDER BY 4";
    Ok(sqlx::query_as(sql).fetch_all(db.connection()).await?)
}

/// Each image's SHA-256, by sample id. An image that could not be read at import has none, and is left out.
pub(crate) async fn hashes_by_sample(db: &mut Snapshot) -> Result<HashMap<String, String>> {
    let sql = "SELECT id, sha256 FROM sample WHERE sha256 NOT NULL";
    let rows: Vec<(String, String)> = sqlx::query_as(sql).fetch_all(db.connection()).await?;
    Ok(rows.into_iter().collect())
}

/// The id of a sample whose image has this SHA-256.
pub(crate) async fn sample_with_hash(db: &mut Snapshot, sha256: &str) -> Result<Option<String>> {
    let sql = "SELECT id FROM sample WHERE sha256 = ?";
    Ok(sqlx::query_scalar(sql).bind(sha256).fetch_optional(db.connection()).await?)
}

/// Every image in the log, once each.
pub(crate) async fn all_logged(db: &mut Snapshot) -> Result<Vec<ImageRef>> {
    let sql = "SELECT DISTINCT value FROM edit WHERE field = 'image' AND value <> 'null'";
    let values: Vec<String> = sqlx::query_scalar(sql).fetch_all(db.connection()).await?;
    values.into_iter().map(|json| from_json(&json)).collect()
}

/// An image that a sample has, or once had.
#[derive(FromRow)]
pub(crate) struct LoggedImage {
    /// The edit that gave the sample this image.
    pub seq: i64,
    pub sample: String,
    /// False if the sample has been removed, or has another image now.
    pub is_current: bool,
    #[sqlx(flatten)]
    pub image: ImageRef,
}

/// The next page of the log's images, after the edit `seq`.
pub(crate) async fn logged_after(db: &mut Snapshot, seq: i64) -> Result<Vec<LoggedImage>> {
    let sql = "SELECT seq, sample, value ->> 'root' AS root, value ->> 'path' AS path, value ->> 'sha256' AS sha256,
                      EXISTS (SELECT 1 FROM sample WHERE id = edit.sample AND sha256 IS edit.value ->> 'sha256') AS is_current
               FROM edit WHERE seq > ? AND field = ? AND value <> 'null' ORDER BY seq LIMIT ?";
    let query = sqlx::query_as(sql).bind(seq).bind(Field::Image.to_string()).bind(CHUNK as i64);
    Ok(query.fetch_all(db.connection()).await?)
}

/// By sample id, the `published` number of the last batch that set the sample's image.
pub(crate) async fn last_set(db: &mut Snapshot, samples: &[&String]) -> Result<HashMap<String, i64>> {
    let sql = "SELECT sample, max(published) FROM edit CROSS JOIN batch ON batch.seq = edit.batch
               WHERE sample IN (SELECT value FROM json_each(?)) AND field = ? AND published IS NOT NULL GROUP BY sample";
    let query = sqlx::query_as(sql).bind(to_json(samples)).bind(Field::Image.to_string());
    let rows: Vec<(String, i64)> = query.fetch_all(db.connection()).await?;
    Ok(rows.into_iter().collect())
}
