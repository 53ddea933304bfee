//! The images that earlier output holds. Once one has changed or gone at its source, that may be its only copy.

use std::collections::HashSet;

use sqlx::SqliteConnection;
use tokio::task::{block_in_place, yield_now};

use super::names::Fingerprint;
use super::public_id;
use crate::error::Result;
use crate::job::Job;
use crate::message::{Localised, say};
use crate::model::ImageRef;
use crate::store::{CHUNK, Roots, in_parallel};

/// Each is known by its SHA-256.
#[derive(Default)]
pub(super) struct HeldImages {
    /// Every unchanged file of the output, image or not. `relink` can use these.
    pub files: HashSet<Fingerprint>,
    /// The images that it holds in another form: cut, turned or inside a Parquet file.
    pub converted: HashSet<Fingerprint>,
}

impl HeldImages {
    /// Says which of them the workspace can no longer read at their source, if there are any.
    pub async fn only_copies(&self, db: &mut SqliteConnection, roots: &Roots, job: &Job) -> Result<Option<Localised>> {
        let samples: i64 = sqlx::query_scalar("SELECT count(*) FROM sample").fetch_one(&mut *db).await?;
        job.begin(say!("Looking at the images", "正在查看图片"), samples as usize);
        let (mut first, mut count, mut can_relink, mut after) = (None, 0, false, -1);
        loop {
            let some =
                "SELECT position, id, root, path, sha256 FROM sample WHERE position > ? ORDER BY position LIMIT ?";
            let rows: Vec<SampleImage> =
                sqlx::query_as(some).bind(after).bind(CHUNK as i64).fetch_all(&mut *db).await?;
            let Some(last) = rows.last() else { break };
            after = last.position;
            let is_lost = |image: &ImageRef| {
                (has(&self.files, image) || has(&self.converted, image)) && roots.find_unchanged(image).is_err()
            };
            let lost = block_in_place(|| in_parallel(&rows, |row| job.advance(1).map(|()| is_lost(&row.image))))?;
            for (row, _) in rows.into_iter().zip(lost).filter(|(_, is_lost)| *is_lost) {
                count += 1;
                can_relink |= has(&self.files, &row.image);
                first.get_or_insert(row.id);
            }
            yield_now().await;
        }
        Ok(first.map(|first| warning(&public_id(&first), count, can_relink)))
    }
}

#[derive(sqlx::FromRow)]
struct SampleImage {
    position: i64,
    id: String,
    #[sqlx(flatten)]
    image: ImageRef,
}

fn has(hashes: &HashSet<Fingerprint>, image: &ImageRef) -> bool {
    image.sha256.as_ref().is_some_and(|sha256| hashes.contains(&sha256.into()))
}

fn warning(first: &str, count: usize, can_relink: bool) -> Localised {
    let cause = say!(
        "The folder may hold the only copies of images that have changed or can no longer be read at their source ({count} in all, such as that of `{first}`). Writing here would delete them.",
        "有些图片在来源处已被改动或无法读取（共 {count} 张，如 `{first}` 的图片），该文件夹中可能是它们仅存的副本。在此写入会将其删除。"
    );
    if !can_relink {
        return cause;
    }
    cause.then(say!(
        "To use these copies, relink this folder (`errata relink WS DIR`) and write to another.",
        "如需使用这些副本，请重新链接该文件夹（`errata relink WS DIR`），并写入其他文件夹。"
    ))
}
