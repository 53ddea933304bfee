//! A version's digest, which shows that none of what it holds has changed since it was frozen.
//!
//! It is the SHA-256 of the version's batches and statement files. How it is made is part of the workspace format.

use std::collections::{BTreeMap, HashMap};

use futures_util::TryStreamExt;
use sha2::{Digest, Sha256};
use sqlx::Row;

use super::Snapshot;
use super::version_view::{VersionBatch, batches_within};
use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::model::Catalog;
use crate::model::stored::{Frozen, is_abridged};
use crate::model::versions::frozen;
use crate::store::MissingBatches;

/// Computes and verifies digests. It keeps each batch's digest, since later versions hold the batches of earlier ones.
#[derive(Default)]
pub(crate) struct Digests(HashMap<i64, Option<[u8; 32]>>);

impl Digests {
    /// Verifies every version, and fails on the first that has changed.
    pub async fn verify_all(&mut self, db: &mut Snapshot, catalog: &Catalog, job: &Job) -> Result<()> {
        for version in frozen(catalog)? {
            self.verify(db, &version, job).await?;
        }
        Ok(())
    }

    /// Fails if the version has changed. It passes unverified if it was stored with no digest, or if this copy holds
    /// only a part of it.
    pub async fn verify(&mut self, db: &mut Snapshot, frozen: &Frozen, job: &Job) -> Result<()> {
        let Some(recorded) = &frozen.digest else { return Ok(()) };
        let found = self.of_version(db, &frozen.heads, &frozen.statements, job).await?;
        if found.is_some_and(|found| found != *recorded) {
            let name = &frozen.version.name;
            let error = input_error!(
                "version `{name}` is not what was frozen, so the workspace's file was damaged or altered. Restore a backup, and merge this file into it for the newer work.",
                "版本 `{name}` 的内容与冻结时不一致，工作区文件已损坏或被改动。请恢复备份，再将此文件合并进去以保留较新的工作。"
            );
            return Err(error.coded(ErrorCode::Damaged));
        }
        Ok(())
    }

    /// The digest of the version with these heads. None if this copy lacks some of it.
    pub async fn of_version(
        &mut self,
        db: &mut Snapshot,
        heads: &[String],
        statements: &BTreeMap<String, String>,
        job: &Job,
    ) -> Result<Option<String>> {
        let missing = MissingBatches::read(db).await?;
        let mut batches = batches_within(db, heads).await?;
        if batches.iter().any(|batch| missing.includes(&batch.id)) {
            return Ok(None);
        }
        // Ids give the same order in every copy.
        batches.sort_by(|a, b| a.id.cmp(&b.id));
        let mut hasher = Sha256::new();
        for VersionBatch { id, seq } in batches {
            add(&mut hasher, id.as_bytes());
            if let Some(seq) = seq {
                let Some(of_batch) = self.of_batch(db, seq, job).await? else { return Ok(None) };
                hasher.update(of_batch);
            }
        }
        for (name, content) in statements {
            add(&mut hasher, name.as_bytes());
            add(&mut hasher, content.as_bytes());
        }
        Ok(Some(hex::encode(hasher.finalize())))
    }

    /// The digest of a batch's kind and edits. Its reason is left out, since a share may withhold that.
    /// None if it came through a share that abridged one of its records.
    async fn of_batch(&mut self, db: &mut Snapshot, seq: i64, job: &Job) -> Result<Option<[u8; 32]>> {
        if let Some(known) = self.0.get(&seq) {
            return Ok(*known);
        }
        let edits = "SELECT kind, sample, region, run, field, replaces, value
                     FROM edit CROSS JOIN batch ON batch.seq = edit.batch WHERE edit.batch = ? ORDER BY number";
        let mut rows = sqlx::query(edits).bind(seq).fetch(db.connection());
        let mut hasher = Sha256::new();
        while let Some(row) = rows.try_next().await? {
            if is_abridged(row.try_get("value")?) {
                self.0.insert(seq, None);
                return Ok(None);
            }
            for column in 0..row.len() {
                add(&mut hasher, row.try_get(column)?);
            }
            job.fail_if_cancelled()?;
        }
        let digest = Some(hasher.finalize().into());
        self.0.insert(seq, digest);
        Ok(digest)
    }
}

/// Hashes a text after its length, so that no two lists of texts give the same bytes.
fn add(hasher: &mut Sha256, bytes: &[u8]) {
    hasher.update((bytes.len() as u64).to_le_bytes());
    hasher.update(bytes);
}
