//! Detecting a race: another writer changed a field while a large batch that also changes it was being staged.

use super::{Snapshot, last_published};
use crate::base::error::{Error, ErrorCode, Result, input_error};

pub(super) struct RaceDetector {
    /// The `published` number of the last batch that has been searched.
    searched_to: i64,
}

impl RaceDetector {
    pub async fn from_now(db: &mut Snapshot) -> Result<Self> {
        Ok(Self { searched_to: last_published(db).await? })
    }

    /// A sample in which the staged batch disagrees with an edit that it has not seen. Each call searches only what has
    /// been published since the call before.
    pub async fn find(&mut self, db: &mut Snapshot, staged: i64) -> Result<Option<String>> {
        let since = self.searched_to;
        self.searched_to = last_published(db).await?;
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
