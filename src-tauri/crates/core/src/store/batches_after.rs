//! Which batches came after a given one. Estimates use it to tell what a random draw could not have seen.
//!
//! A merge can sort another copy's batch before the given one although it arrived later, so arrival counts too.

use crate::model::log::Batch;

/// SQL for their `seq`. `?1` is the given batch's `published`, and `?2` its `seq`.
pub(crate) const BATCHES_AFTER: &str =
    "SELECT seq FROM batch WHERE published > ?1 OR (seq > ?2 AND published NOT NULL)";

pub(crate) fn came_after(batch: &Batch, earlier: &Batch) -> bool {
    batch.published > earlier.published || batch.seq > earlier.seq
}
