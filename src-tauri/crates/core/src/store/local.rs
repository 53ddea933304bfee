//! Small values that belong to this copy of the workspace, and so stay out of the log.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Snapshot, WriteTransaction};
use crate::base::error::Result;
use crate::base::json::to_json;

/// A value that no longer parses is as good as none.
pub(crate) async fn read_local<T: DeserializeOwned>(db: &mut Snapshot, key: &str) -> Result<Option<T>> {
    let value: Option<String> =
        sqlx::query_scalar("SELECT value FROM local WHERE key = ?").bind(key).fetch_optional(db.connection()).await?;
    Ok(value.and_then(|json| serde_json::from_str(&json).ok()))
}

pub(crate) async fn write_local(db: &mut WriteTransaction, key: &str, value: &(impl Serialize + Sync)) -> Result<()> {
    sqlx::query("INSERT OR REPLACE INTO local VALUES (?, ?)")
        .bind(key)
        .bind(to_json(value))
        .execute(db.connection())
        .await?;
    Ok(())
}

pub(super) async fn delete_local(db: &mut WriteTransaction, key: &str) -> Result<()> {
    sqlx::query("DELETE FROM local WHERE key = ?").bind(key).execute(db.connection()).await?;
    Ok(())
}

/// The keys that start with `prefix`, each with its value as JSON.
pub(super) async fn locals_starting_with(db: &mut Snapshot, prefix: &str) -> Result<Vec<(String, String)>> {
    let sql = "SELECT key, value FROM local WHERE key GLOB ?";
    Ok(sqlx::query_as(sql).bind(format!("{prefix}*")).fetch_all(db.connection()).await?)
}
