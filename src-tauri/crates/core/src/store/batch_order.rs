//! Ordering the batches of two merged logs, so that every copy that holds the same batches has them in the same order.

use std::collections::BTreeSet;

use super::merge::headers;
use super::{Revision, Snapshot, WriteTransaction, last_published, write_local};
use crate::base::error::{Result, input_error};
use crate::base::json::to_json;
use crate::model::log::{Header, POSITIONS_IN_BATCH, in_order};
use crate::model::stored::HEADS_KEY;

/// The order that the log will have once some new batches are in it.
pub(super) struct BatchOrder {
    /// The revision that it was computed at, and is valid for.
    pub revision: Revision,
    /// The batches that are in neither log, although some batch follows them.
    pub absent: BTreeSet<String>,
    heads: Vec<String>,
    /// The batches that get a new place: all from the first one that is new or has moved.
    tail: Vec<String>,
    /// The earliest of this copy's own batches that is in the tail.
    first_moved: Option<String>,
}

impl BatchOrder {
    pub async fn of(db: &mut Snapshot, new: &[Header]) -> Result<Self> {
        let mut all = headers(db).await?;
        let own = all.len();
        all.extend_from_slice(new);
        let ordered = in_order(&all);
        if ordered.len() < all.len() {
            return Err(input_error!(
                "its history goes round in a ring. Ask for it again.",
                "其历史记录构成了循环，请重新获取。"
            ));
        }
        let unmoved = all[..own].iter().zip(&ordered).take_while(|(before, after)| before.id == after.id).count();
        let followed: BTreeSet<&String> = all.iter().flat_map(|header| &header.follows).collect();
        let held: BTreeSet<&String> = all.iter().map(|header| &header.id).collect();
        Ok(Self {
            revision: Revision::read(db).await?,
            absent: followed.difference(&held).map(|&id| id.clone()).collect(),
            heads: held.difference(&followed).map(|&id| id.clone()).collect(),
            tail: ordered[unmoved..].iter().map(|header| header.id.clone()).collect(),
            first_moved: all[unmoved..own].first().map(|header| header.id.clone()),
        })
    }

    /// Publishes the tail, and marks as outdated the samples whose positions change, or every sample if `rescores`.
    ///
    /// The tail gets numbers that no batch has had. Its samples can then be rederived a chunk at a time, and none finds
    /// its new position taken.
    pub async fn apply(&self, db: &mut WriteTransaction, awaited: i64, rescores: bool) -> Result<()> {
        sqlx::query(
            "INSERT OR IGNORE INTO unsettled SELECT ?1, id
             FROM (SELECT position, id FROM sample UNION ALL SELECT position, id FROM removed)
             WHERE position >= iif(?2, 0, ?3 * (SELECT published FROM batch WHERE batch.id = ?4))",
        )
        .bind(awaited)
        .bind(rescores)
        .bind(POSITIONS_IN_BATCH)
        .bind(&self.first_moved)
        .execute(db.connection())
        .await?;
        let last = last_published(db).await?;
        sqlx::query("UPDATE batch SET published = ? + tail.key FROM json_each(?) AS tail WHERE batch.id = tail.value")
            .bind(last + 1)
            .bind(to_json(&self.tail))
            .execute(db.connection())
            .await?;
        write_local(db, HEADS_KEY, &self.heads).await
    }
}
