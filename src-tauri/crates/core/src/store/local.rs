//! The `local` table: small values by key, which belong to this copy of the workspace and so stay out of the log.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Snapshot, WriteTransaction};
use crate::base::error::Result;
use crate::base::json::to_json;

/// None if there is no such key, or if its value no longer parses.
pub(crate) async fn read_local<T: DeserializeOwned>(db: &mut Snapshot, key: &str) -> Result<Option<T>> {
    let value: Option<String> =
        sqlx::query_scalar("SELECT value FROM local WHERE key = ?").bind(key).fetch_optional(db.connection()).await?;
    Ok(value.and_then(|json| serde_json::from_str(&json).ok()))
}

pub(crate) async fn write_local(db: &mut WriteTransaction, key: &str, value: &(impl Serialize + Sync)) -> Result<()> {
    write_local_json(db, key, &to_json(value)).await
}

pub(super) async fn write_local_json(db: &mut WriteTransaction, key: &str, json: &str) -> Result<()> {
    sqlx::query("INSERT OR REPLACE INTO local VALUES (?, ?)").bind(key).bind(json).execute(db.connection()).await?;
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
