//! Giving the batches of two logs the one order that every copy gives them.

use std::collections::BTreeSet;

use super::merge::{headers, merges};
use super::write::heads;
use super::{Snapshot, WriteTransaction, last_published, write_local};
use crate::base::error::{Result, input_error};
use crate::base::json::to_json;
use crate::model::log::{Header, PLACES_IN_BATCH, in_order};
use crate::model::stored::HEADS_KEY;

pub(super) struct Order {
    /// The heads and the count of merges that it holds for.
    pub state: (Vec<String>, u64),
    /// The batches that some here follow, and that are in neither log.
    pub absent: BTreeSet<String>,
    heads: Vec<String>,
    /// The batches from the first that is new or out of place.
    tail: Vec<String>,
    /// The earliest of this copy's that are in the tail.
    first_moved: Option<String>,
}

impl Order {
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
        let staying = all[..own].iter().zip(&ordered).take_while(|(before, after)| before.id == after.id).count();
        let followed: BTreeSet<&String> = all.iter().flat_map(|header| &header.follows).collect();
        let held: BTreeSet<&String> = all.iter().map(|header| &header.id).collect();
        Ok(Self {
            state: (heads(db).await?, merges(db).await?),
            absent: followed.difference(&held).map(|&id| id.clone()).collect(),
            heads: held.difference(&followed).map(|&id| id.clone()).collect(),
            tail: ordered[staying..].iter().map(|header| header.id.clone()).collect(),
            first_moved: all[staying..own].first().map(|header| header.id.clone()),
        })
    }

    /// Publishes the tail under numbers that no batch has had. The samples that a moved batch brought can then take
    /// their new positions a chunk at a time, as they settle, with none in another's way.
    pub async fn apply(&self, db: &mut WriteTransaction, awaited: i64, rescores: bool) -> Result<()> {
        sqlx::query(
            "INSERT OR IGNORE INTO unsettled SELECT ?1, id
             FROM (SELECT position, id FROM sample UNION ALL SELECT position, id FROM removed)
             WHERE position >= iif(?2, 0, ?3 * (SELECT published FROM batch WHERE batch.id = ?4))",
        )
        .bind(awaited)
        .bind(rescores)
        .bind(PLACES_IN_BATCH)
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
