//! Small values that belong to this copy of the workspace, and so stay out of the log.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::SqliteConnection;

use crate::base::error::Result;
use crate::base::json::to_json;

/// A value that no longer parses is as good as none.
pub(crate) async fn read_local<T: DeserializeOwned>(db: &mut SqliteConnection, key: &str) -> Result<Option<T>> {
    let value: Option<String> =
        sqlx::query_scalar("SELECT value FROM local WHERE key = ?").bind(key).fetch_optional(db).await?;
    Ok(value.and_then(|json| serde_json::from_str(&json).ok()))
}

pub(crate) async fn write_local(db: &mut SqliteConnection, key: &str, value: &(impl Serialize + Sync)) -> Result<()> {
    sqlx::query("INSERT OR REPLACE INTO local VALUES (?, ?)").bind(key).bind(to_json(value)).execute(db).await?;
    Ok(())
}
