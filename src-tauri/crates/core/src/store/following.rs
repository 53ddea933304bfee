//! What a window needs to follow a workspace at any size: readers of its own, and what has changed since it last looked.

use super::{Snapshot, Workspace, lagging, last_published, read_local};
use crate::base::error::Result;
use crate::model::log::Field;
use crate::model::stored::MERGES_KEY;

/// Past this many edits, reading everything again is the shorter way.
const MOST_FOLLOWED: usize = 2000;

/// A moment in this copy's history at which the derived tables had caught up with the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Revision {
    published: i64,
    merges: u64,
}

impl Revision {
    /// None while scores are catching up.
    pub async fn now(db: &mut Snapshot) -> Result<Option<Self>> {
        if lagging(db).await? > 0 {
            return Ok(None);
        }
        let published = last_published(db).await?;
        Ok(Some(Self { published, merges: read_local(db, MERGES_KEY).await?.unwrap_or_default() }))
    }

    /// The sample and field of each edit since `earlier`. None if any sample may have changed.
    pub async fn edits_since(self, db: &mut Snapshot, earlier: Option<Self>) -> Result<Option<Vec<(String, Field)>>> {
        // A merge gives the batches another order.
        let Some(earlier) = earlier.filter(|earlier| earlier.merges == self.merges) else { return Ok(None) };
        if earlier == self {
            return Ok(Some(Vec::new()));
        }
        let edits: Vec<(String, String)> = sqlx::query_as(
            "SELECT sample, field FROM batch CROSS JOIN edit ON edit.batch = batch.seq WHERE published > ? LIMIT ?",
        )
        .bind(earlier.published)
        .bind(MOST_FOLLOWED as i64 + 1)
        .fetch_all(db.connection())
        .await?;
        let are_few = edits.len() <= MOST_FOLLOWED && edits.iter().all(|(sample, _)| !sample.is_empty());
        Ok(are_few.then(|| edits.into_iter().map(|(sample, field)| (sample, Field::named(&field))).collect()))
    }
}

impl Workspace {
    /// The same workspace, read through connections that no work on the original can take.
    pub fn with_own_readers(&self) -> Self {
        let options = (*self.readers.connect_options()).clone();
        Self { readers: self.readers.options().clone().connect_lazy_with(options), ..self.clone() }
    }

    /// Comes before the original is closed, which leaves one whole file only if it is the last to let go.
    pub async fn close_own_readers(&self) {
        self.readers.close().await;
    }
}
