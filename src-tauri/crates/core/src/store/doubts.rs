//! The stored results of examining labels. Their JSON and their keys mean nothing to the store.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::de::DeserializeOwned;

use super::{Snapshot, WriteTransaction};
use crate::base::error::Result;
use crate::base::json::{from_json, to_json};

/// All that is stored of one sample's label.
#[derive(Default)]
pub(crate) struct LabelRows {
    pub suspect: Option<String>,
    /// The keys of the counts that it adds 1 to. A key may repeat.
    pub counted: Vec<String>,
    pub doubts: Vec<DoubtRow>,
}

#[derive(sqlx::FromRow)]
pub(crate) struct DoubtRow {
    pub sample: String,
    pub group_id: String,
    pub class: String,
    pub weight: f64,
    pub value: String,
}

/// A group, with the class and the weight of its heaviest doubt.
#[derive(sqlx::FromRow)]
pub(crate) struct GroupRow {
    pub group_id: String,
    pub size: i64,
    pub class: String,
    pub weight: f64,
}

/// Runs a statement whose one parameter is a JSON list.
async fn execute(db: &mut WriteTransaction, sql: &'static str, list: &str) -> Result<()> {
    sqlx::query(sql).bind(list).execute(db.connection()).await?;
    Ok(())
}

/// Replaces what is stored of these samples, and brings the counts and the groups up to date.
pub(crate) async fn store_labels(db: &mut WriteTransaction, examined: &[(String, LabelRows)]) -> Result<()> {
    let samples = Vec::from_iter(examined.iter().map(|(sample, _)| sample.clone()));
    let ids = to_json(&samples);
    let mut changes =
        BTreeMap::from_iter(counts(db, Some(&samples)).await?.into_iter().map(|(key, count)| (key, -count)));
    for key in examined.iter().flat_map(|(_, rows)| &rows.counted) {
        *changes.entry(key.clone()).or_default() += 1;
    }
    let sql = "INSERT INTO doubt_count SELECT key, value FROM json_each(?) WHERE value <> 0
               ON CONFLICT DO UPDATE SET count = count + excluded.count";
    execute(db, sql, &to_json(&changes)).await?;
    let labels = Vec::from_iter(examined.iter().map(|(sample, rows)| (sample, &rows.suspect, &rows.counted)));
    let sql = "INSERT OR REPLACE INTO examined_label SELECT value ->> 0, value ->> 1, value -> 2 FROM json_each(?)";
    execute(db, sql, &to_json(&labels)).await?;

    let sql = "DELETE FROM doubt WHERE sample IN (SELECT value FROM json_each(?)) RETURNING group_id";
    let earlier: Vec<String> = sqlx::query_scalar(sql).bind(&ids).fetch_all(db.connection()).await?;
    let doubts = || examined.iter().flat_map(|(_, rows)| &rows.doubts);
    let rows = Vec::from_iter(doubts().map(|row| (&row.sample, &row.group_id, &row.class, row.weight, &row.value)));
    let sql = "INSERT INTO doubt SELECT NULL, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM json_each(?)";
    execute(db, sql, &to_json(&rows)).await?;

    let mut growth = BTreeMap::<&str, i64>::new();
    for (group, by) in doubts().map(|row| (&row.group_id, 1)).chain(earlier.iter().map(|group| (group, -1))) {
        *growth.entry(group).or_default() += by;
    }
    update_groups(db, &to_json(&growth)).await
}

/// `growth` is a JSON object of how many doubts each changed group has gained. A group is never counted again, since one
/// can hold most of a set's doubts.
async fn update_groups(db: &mut WriteTransaction, growth: &str) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO doubt_group
               SELECT grown.key, grown.value + coalesce((SELECT size FROM doubt_group WHERE group_id = grown.key), 0),
                      heaviest.class, heaviest.weight
               FROM json_each(?) AS grown CROSS JOIN doubt AS heaviest
               ON heaviest.id = (SELECT id FROM doubt WHERE group_id = grown.key ORDER BY weight DESC LIMIT 1)";
    execute(db, sql, growth).await?;
    let sql = "DELETE FROM doubt_group WHERE group_id IN (SELECT key FROM json_each(?))
               AND NOT EXISTS (SELECT 1 FROM doubt WHERE doubt.group_id = doubt_group.group_id)";
    execute(db, sql, growth).await
}

/// The counts by key, over these samples or with None over all.
pub(crate) async fn counts(db: &mut Snapshot, samples: Option<&[String]>) -> Result<Vec<(String, i64)>> {
    let query = match samples {
        None => sqlx::query_as("SELECT key, count FROM doubt_count WHERE count > 0"),
        Some(samples) => sqlx::query_as(
            "SELECT own.value, count(*) FROM json_each(?) AS wanted CROSS JOIN examined_label ON sample = wanted.value
             CROSS JOIN json_each(counted) AS own GROUP BY own.value",
        )
        .bind(to_json(samples)),
    };
    Ok(query.fetch_all(db.connection()).await?)
}

/// The `limit` heaviest groups of one class.
pub(crate) async fn heaviest_groups(db: &mut Snapshot, class: &str, limit: usize) -> Result<Vec<GroupRow>> {
    let query = sqlx::query_as("SELECT * FROM doubt_group WHERE class = ? ORDER BY weight DESC LIMIT ?");
    Ok(query.bind(class).bind(limit as i64).fetch_all(db.connection()).await?)
}

/// All the groups that these samples' doubts would form by themselves.
pub(crate) async fn groups_within(db: &mut Snapshot, samples: &[String]) -> Result<Vec<GroupRow>> {
    let sql = "SELECT group_id, count(*) AS size, class, max(weight) AS weight FROM doubt
               WHERE sample IN (SELECT value FROM json_each(?)) GROUP BY group_id";
    Ok(sqlx::query_as(sql).bind(to_json(samples)).fetch_all(db.connection()).await?)
}

/// The ids of a group's `limit` heaviest doubts, among those of `samples` if any are given.
pub(crate) async fn members(
    db: &mut Snapshot,
    group_id: &str,
    samples: Option<&HashSet<&str>>,
    limit: usize,
) -> Result<Vec<i64>> {
    let sql = "SELECT id, sample FROM doubt WHERE group_id = ? ORDER BY weight DESC, sample LIMIT ?";
    let query = sqlx::query_as::<_, (i64, String)>(sql).bind(group_id).bind(samples.map_or(limit as i64, |_| -1));
    let rows = query.fetch_all(db.connection()).await?.into_iter();
    Ok(rows
        .filter(|(_, sample)| samples.is_none_or(|wanted| wanted.contains(&**sample)))
        .take(limit)
        .map(|(id, _)| id)
        .collect())
}

/// The id, the class and the weight of every doubt of these samples, in the order of the samples.
pub(crate) async fn weights_within(db: &mut Snapshot, samples: &[String]) -> Result<Vec<(i64, String, f64)>> {
    let sql = "SELECT doubt.id, class, weight FROM json_each(?) AS wanted CROSS JOIN doubt ON sample = wanted.value
               ORDER BY wanted.key, doubt.id";
    Ok(sqlx::query_as(sql).bind(to_json(samples)).fetch_all(db.connection()).await?)
}

/// These doubts, in the same order.
pub(crate) async fn doubt_rows(db: &mut Snapshot, ids: &[i64]) -> Result<Vec<DoubtRow>> {
    let sql =
        "SELECT doubt.* FROM json_each(?) AS wanted CROSS JOIN doubt ON doubt.id = wanted.value ORDER BY wanted.key";
    Ok(sqlx::query_as(sql).bind(to_json(ids)).fetch_all(db.connection()).await?)
}

/// By sample, the stored JSON of each label that is in doubt.
pub(crate) async fn suspects<T: DeserializeOwned>(db: &mut Snapshot) -> Result<HashMap<String, T>> {
    let sql = "SELECT sample, suspect FROM examined_label WHERE suspect NOT NULL";
    let rows: Vec<(String, String)> = sqlx::query_as(sql).fetch_all(db.connection()).await?;
    rows.into_iter().map(|(sample, json)| Ok((sample, from_json(&json)?))).collect()
}
