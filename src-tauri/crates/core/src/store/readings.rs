//! What the built-in reader saw, by image hash and model.
//!
//! Readings are outside the log, since they can be made again from the images. So they are not undone, merged or part
//! of a version. None is ever deleted, because an undo can bring an earlier image back.

#![allow(dead_code, reason = "the features that use it follow")]

use errata_reader::{Alphabet, Reading};

use super::{Snapshot, Workspace, WriteTransaction};
use crate::base::error::Result;

pub(crate) struct StoredReading {
    /// The id of the models that made it.
    pub model: String,
    pub reading: Reading,
}

/// The reading that is used for an image: of those by several models, the one that was stored last.
/// None if it has not been read, or if what is stored is damaged.
pub(crate) async fn reading_of(db: &mut Snapshot, image_hash: &str) -> Result<Option<StoredReading>> {
    let sql = "SELECT model, value FROM reading WHERE revision = (SELECT max(revision) FROM reading WHERE sha256 = ?)";
    let row: Option<(String, Vec<u8>)> = sqlx::query_as(sql).bind(image_hash).fetch_optional(db.connection()).await?;
    Ok(row.and_then(|(model, bytes)| Some(StoredReading { model, reading: Reading::from_bytes(&bytes)? })))
}

/// The characters that these models can read. Empty if they have read nothing here.
pub(crate) async fn alphabet_of(db: &mut Snapshot, model: &str) -> Result<Alphabet> {
    let sql = "SELECT alphabet FROM reader_model WHERE id = ?";
    let alphabet: Option<String> = sqlx::query_scalar(sql).bind(model).fetch_optional(db.connection()).await?;
    Ok(alphabet.unwrap_or_default().chars().collect())
}

/// A number that grows whenever a reading or a second look is stored. It is 0 while nothing has been read.
pub(crate) async fn readings_revision(db: &mut Snapshot) -> Result<i64> {
    Ok(sqlx::query_scalar("SELECT coalesce(max(revision), 0) FROM reading").fetch_one(db.connection()).await?)
}

/// The hashes of the images whose reading was stored after `revision`, once each. After 0, that is all that were read.
pub(crate) async fn hashes_read_since(db: &mut Snapshot, revision: i64) -> Result<Vec<String>> {
    let sql = "SELECT DISTINCT +sha256 FROM reading WHERE revision > ?";
    Ok(sqlx::query_scalar(sql).bind(revision).fetch_all(db.connection()).await?)
}

/// Stores a reading, from `Reading::to_bytes`, and makes it the one that is used for its image.
pub(crate) async fn store_reading(
    db: &mut WriteTransaction,
    image_hash: &str,
    model: &str,
    bytes: &[u8],
) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO reading VALUES ((SELECT coalesce(max(revision), 0) + 1 FROM reading), ?, ?, ?)";
    sqlx::query(sql).bind(image_hash).bind(model).bind(bytes).execute(db.connection()).await?;
    Ok(())
}

pub(crate) async fn store_alphabet(db: &mut WriteTransaction, model: &str, alphabet: &Alphabet) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO reader_model VALUES (?, ?)";
    sqlx::query(sql).bind(model).bind(String::from_iter(alphabet.chars())).execute(db.connection()).await?;
    Ok(())
}

impl Workspace {
    /// A number that grows whenever the reader stores something, whichever program runs it.
    pub async fn readings_revision(&self) -> Result<i64> {
        readings_revision(&mut self.begin_read().await?).await
    }
}
