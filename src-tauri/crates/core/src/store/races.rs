//! Noticing that another writer changed a field while a large batch that changes it too was being staged.

use super::{Snapshot, last_published};
use crate::base::error::{Error, ErrorCode, Result, input_error};

/// How far the log has been searched for such writers.
pub(super) struct Watch {
    published: i64,
}

impl Watch {
    pub async fn from_now(db: &mut Snapshot) -> Result<Self> {
        Ok(Self { published: last_published(db).await? })
    }

    /// A sample in which the staged batch disagrees with an edit that it has not seen. Each call searches what has been
    /// published since the last, so most of the search can be done before the write lock is taken.
    pub async fn collision(&mut self, db: &mut Snapshot, staged: i64) -> Result<Option<String>> {
        let since = std::mem::replace(self, Self::from_now(db).await?).published;
        let found = sqlx::query_scalar(
            "SELECT ours.sample FROM batch CROSS JOIN edit AS theirs ON theirs.batch = batch.seq
             CROSS JOIN edit AS ours INDEXED BY edit_by_sample ON ours.sample = theirs.sample
             WHERE published > ? AND ours.batch = ? AND ours.value <> theirs.value
               AND (ours.region, ours.run, ours.field) = (theirs.region, theirs.run, theirs.field)
               AND NOT instr(ours.replaces || ' ', batch.id || ':' || theirs.number || ' ') LIMIT 1",
        );
        Ok(found.bind(since).bind(staged).fetch_optional(db.connection()).await?)
    }
}

pub(super) fn kept_changing(sample: &str) -> Error {
    let error = input_error!(
        "others kept changing it while this was being written, so nothing was changed. Run this again.",
        "写入期间其他人一直在修改它，因此未作任何改动。请重新运行。"
    );
    error.coded(ErrorCode::Busy).at(sample)
}
