//! What the built-in reader saw, by image hash and model.
//!
//! Readings are outside the log, since they can be made again from the images. So they are not undone, merged or part
//! of a version. None is ever deleted, because an undo can bring an earlier image back.

use std::collections::HashMap;
use std::sync::Arc;

use errata_reader::{Alphabet, Reading};
use tokio::task::block_in_place;

use super::{CHUNK, Snapshot, Workspace, WriteTransaction, read_logs};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::parallel::in_parallel;
use crate::model::Sample;
use crate::model::log::Log;

/// The condition for the reading that is used for an image: of those by several models, the one that was stored last.
const IS_USED: &str = "revision = (SELECT max(revision) FROM reading AS any WHERE any.sha256 = reading.sha256)";

/// A reading as it is stored.
#[derive(sqlx::FromRow)]
pub(crate) struct ReadingRow {
    pub sha256: String,
    /// The id of the models that made it.
    pub model: String,
    /// From `Reading::to_bytes`.
    pub value: Vec<u8>,
}

/// A reading, with the characters that its models know.
pub(crate) struct StoredReading {
    pub reading: Reading,
    /// The id of the models that made it.
    pub model: String,
    pub alphabet: Arc<Alphabet>,
}

/// The alphabets by model. They never change, and are too large to read with every reading.
#[derive(Default)]
struct Alphabets(tokio::sync::Mutex<HashMap<String, Arc<Alphabet>>>);

/// The rows of the readings that are used for these images.
pub(crate) async fn used_rows(db: &mut Snapshot, hashes: &[&str]) -> Result<Vec<ReadingRow>> {
    let sql = format!(
        "SELECT sha256, model, value FROM reading WHERE sha256 IN (SELECT value FROM json_each(?)) AND {IS_USED}"
    );
    Ok(sqlx::query_as(sqlx::AssertSqlSafe(sql)).bind(to_json(hashes)).fetch_all(db.connection()).await?)
}

/// An image's reading by these models. None if there is none, or if what is stored is damaged.
pub(crate) async fn reading_by(db: &mut Snapshot, image_hash: &str, model: &str) -> Result<Option<Reading>> {
    let query = sqlx::query_scalar("SELECT value FROM reading WHERE sha256 = ? AND model = ?");
    let bytes: Option<Vec<u8>> = query.bind(image_hash).bind(model).fetch_optional(db.connection()).await?;
    Ok(bytes.and_then(|bytes| Reading::from_bytes(&bytes)))
}

/// For those of these samples whose used reading is by `model`: the hash of the texts that it has second looks for.
pub(crate) async fn looked_at(db: &mut Snapshot, samples: &[String], model: &str) -> Result<HashMap<String, String>> {
    let sql = format!(
        "SELECT id, texts FROM sample
         CROSS JOIN looked_at ON looked_at.sha256 = sample.sha256 AND looked_at.model = ?2 AND looked_at.sample = id
         CROSS JOIN reading ON reading.sha256 = sample.sha256 AND reading.model = ?2
         WHERE id IN (SELECT value FROM json_each(?1)) AND {IS_USED}"
    );
    let query = sqlx::query_as(sqlx::AssertSqlSafe(sql)).bind(to_json(samples)).bind(model);
    Ok(query.fetch_all(db.connection()).await?.into_iter().collect())
}

/// A number that grows whenever a reading or a second look is stored. It is 0 while nothing has been read.
pub(crate) async fn readings_revision(db: &mut Snapshot) -> Result<i64> {
    Ok(sqlx::query_scalar("SELECT coalesce(max(revision), 0) FROM reading").fetch_one(db.connection()).await?)
}

/// The hashes of the images whose reading was stored after `revision`.
pub(crate) async fn hashes_read_since(db: &mut Snapshot, revision: i64) -> Result<Vec<String>> {
    let sql = "SELECT sha256 FROM reading WHERE revision > ?";
    Ok(sqlx::query_scalar(sql).bind(revision).fetch_all(db.connection()).await?)
}

/// How many samples have an image and are not rejected, and how many of those images have been read.
pub(crate) async fn count_read(db: &mut Snapshot) -> Result<(usize, usize)> {
    let sql = "SELECT count(*), coalesce(sum(EXISTS (SELECT 1 FROM reading WHERE reading.sha256 = sample.sha256)), 0)
               FROM sample WHERE sha256 NOT NULL AND status <> 'rejected'";
    let (images, read): (i64, i64) = sqlx::query_as(sql).fetch_one(db.connection()).await?;
    Ok((images as usize, read as usize))
}

/// The samples that `count_read` counts as not read, in import order.
pub(crate) async fn unread_samples(db: &mut Snapshot) -> Result<Vec<String>> {
    let sql = "SELECT id FROM sample WHERE sha256 NOT NULL AND status <> 'rejected'
               AND NOT EXISTS (SELECT 1 FROM reading WHERE reading.sha256 = sample.sha256) ORDER BY position";
    Ok(sqlx::query_scalar(sql).fetch_all(db.connection()).await?)
}

/// Stores a reading, and makes it the one that is used for its image.
pub(crate) async fn store_reading(db: &mut WriteTransaction, row: &ReadingRow) -> Result<()> {
    let sql = "INSERT OR REPLACE INTO reading VALUES ((SELECT coalesce(max(revision), 0) + 1 FROM reading), ?, ?, ?)";
    sqlx::query(sql).bind(&row.sha256).bind(&row.model).bind(&row.value).execute(db.connection()).await?;
    Ok(())
}

/// Records that a reading has its second looks for a sample's texts, which `texts` is the hash of.
pub(crate) async fn store_looked_at(
    db: &mut WriteTransaction,
    row: &ReadingRow,
    sample: &str,
    texts: &str,
) -> Result<()> {
    let query = sqlx::query("INSERT OR REPLACE INTO looked_at VALUES (?, ?, ?, ?)");
    query.bind(&row.sha256).bind(&row.model).bind(sample).bind(texts).execute(db.connection()).await?;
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

    /// The characters that these models can read.
    pub(crate) async fn alphabet_of(&self, db: &mut Snapshot, model: &str) -> Result<Arc<Alphabet>> {
        let cache = self.cache::<Alphabets>();
        let mut known = cache.0.lock().await;
        if !known.contains_key(model) {
            let query = sqlx::query_scalar("SELECT alphabet FROM reader_model WHERE id = ?").bind(model);
            let Some::<String>(alphabet) = query.fetch_optional(db.connection()).await? else {
                return Ok(Arc::default());
            };
            known.insert(model.to_owned(), Arc::new(alphabet.chars().collect()));
        }
        Ok(known[model].clone())
    }

    /// The reading that is used for a sample's image. None if it has not been read, or if what is stored is damaged.
    pub(crate) async fn reading_of(&self, db: &mut Snapshot, sample: &Sample) -> Result<Option<StoredReading>> {
        let Some(row) = used_rows(db, &Vec::from_iter(sample.image.sha256.as_deref())).await?.pop() else {
            return Ok(None);
        };
        let alphabet = self.alphabet_of(db, &row.model).await?;
        Ok(Reading::from_bytes(&row.value).map(|reading| StoredReading { reading, model: row.model, alphabet }))
    }

    /// Like `scan`, with each sample and the reading of its image.
    pub(crate) async fn scan_with_readings<T: Send>(
        &self,
        db: &mut Snapshot,
        ids: &[String],
        job: &Job,
        work: impl Fn(&Log, &Sample, Option<&StoredReading>) -> Result<Option<T>> + Send + Sync,
    ) -> Result<Vec<T>> {
        let mut found = Vec::new();
        for ids in ids.chunks(CHUNK) {
            job.fail_if_cancelled()?;
            let logs = read_logs(db, ids).await?;
            let samples = block_in_place(|| in_parallel(&logs, |log| Ok((log, Sample::current(log)?))))?;
            let hashes = Vec::from_iter(samples.iter().filter_map(|(_, sample)| sample.image.sha256.as_deref()));
            let mut rows = HashMap::new();
            for row in used_rows(db, &hashes).await? {
                rows.insert(row.sha256, (self.alphabet_of(db, &row.model).await?, row.model, row.value));
            }
            let reading_of = |sample: &Sample| {
                let (alphabet, model, bytes) = rows.get(sample.image.sha256.as_ref()?)?;
                Some(StoredReading {
                    reading: Reading::from_bytes(bytes)?,
                    model: model.clone(),
                    alphabet: alphabet.clone(),
                })
            };
            let results = block_in_place(|| {
                in_parallel(&samples, |(log, sample)| work(log, sample, reading_of(sample).as_ref()))
            })?;
            found.extend(results.into_iter().flatten());
            job.count(ids.len());
        }
        Ok(found)
    }

    /// Copies the readings of these images into another workspace.
    pub(crate) async fn copy_readings(&self, db: &mut Snapshot, hashes: &[&str], copy: &Self) -> Result<()> {
        for hashes in hashes.chunks(CHUNK) {
            let rows = used_rows(db, hashes).await?;
            let mut own = copy.begin_write().await?;
            for rows in rows.chunk_by(|one, next| one.model == next.model) {
                store_alphabet(&mut own, &rows[0].model, &*self.alphabet_of(db, &rows[0].model).await?).await?;
                for row in rows {
                    store_reading(&mut own, row).await?;
                }
            }
            own.commit().await?;
        }
        Ok(())
    }
}
