//! Finding moved images again, and accepting changed ones.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use crate::error::{AtPath, Result, bad};
use crate::images::images_under;
use crate::job::Job;
use crate::log::{BatchKind, Field, from_json};
use crate::message::say;
use crate::model::{ImageRef, file_sha256};
use crate::store::{Applied, Heading, Workspace, in_parallel, read_log};

/// `found` includes images that only a frozen version still needs.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Relinked {
    pub found: usize,
    pub still_lost: usize,
}

impl Workspace {
    /// Looks under `folder`, by content and whatever their names, for the images that are missing or have changed.
    pub async fn relink(&self, folder: &Path, job: &Job) -> Result<Relinked> {
        let folder = dunce::canonicalize(folder).at_path(folder)?;
        let mut db = self.begin_read().await?;
        let roots = self.roots(&mut db).await?;
        let ever: Vec<String> =
            sqlx::query_scalar("SELECT DISTINCT value FROM edit WHERE field = 'image' AND value <> 'null'")
                .fetch_all(&mut *db)
                .await?;
        let now: HashSet<String> = sqlx::query_scalar("SELECT sha256 FROM sample WHERE sha256 NOT NULL")
            .fetch_all(&mut *db)
            .await?
            .into_iter()
            .collect();
        drop(db);

        let (lost, found) = block_in_place(|| {
            let names = images_under(&folder, job)?;
            job.begin(say!("Looking for images", "正在查找图片"), ever.len() + names.len());
            let lost = in_parallel(&ever, |json| {
                job.advance(1)?;
                let image: ImageRef = from_json(json)?;
                let there = roots.locate(&image).and_then(|file| file_sha256(&file).ok());
                Ok(image.sha256.filter(|sha256| Some(sha256) != there.as_ref()))
            })?;
            let lost: HashSet<String> = lost.into_iter().flatten().collect();
            let found = in_parallel(&names, |name| {
                job.advance(1)?;
                Ok(file_sha256(&folder.join(name))
                    .ok()
                    .filter(|sha256| lost.contains(sha256))
                    .map(|sha256| (sha256, name.clone())))
            })?;
            Ok::<_, crate::Error>((lost, found.into_iter().flatten().collect::<HashMap<_, _>>()))
        })?;
        if !found.is_empty() {
            self.remember_images(&folder, &found).await?;
        }
        let still_lost = lost.iter().filter(|sha256| now.contains(*sha256) && !found.contains_key(*sha256)).count();
        Ok(Relinked { found: found.len(), still_lost })
    }

    /// Takes each sample's file as it now is. Its predictions were made from the old one, so they become stale.
    pub async fn accept_images(&self, author: &str, samples: &[String], job: &Job) -> Result<Applied> {
        let mut accepted = indexmap::IndexMap::new();
        for id in samples {
            let mut db = self.begin_write().await?;
            let old: ImageRef = read_log(&mut db, id).await?.read(&Field::Image.own())?.unwrap_or_default();
            let missing = || {
                bad!(
                    "the image is missing. Put it back, or relink its folder.",
                    "图片缺失。请放回图片，或重新链接其文件夹。"
                )
                .at(id)
            };
            let file = self.locate(&mut db, &old).await?.ok_or_else(missing)?;
            let new = ImageRef { sha256: Some(file_sha256(&file).at_path(&file)?), ..old.clone() };
            let same_place = "INSERT OR IGNORE INTO relinked SELECT ?, root, path FROM relinked WHERE sha256 = ?";
            sqlx::query(same_place).bind(&new.sha256).bind(&old.sha256).execute(&mut *db).await?;
            db.commit().await?;
            accepted.insert(id.clone(), new);
        }
        let ids: Vec<String> = accepted.keys().cloned().collect();
        self.write(Heading::new(BatchKind::Edit, author), &ids, job, |_, log| {
            Ok(Vec::from_iter(accepted.get(&log.sample).and_then(|image| log.set(Field::Image.own(), image))))
        })
        .await
    }
}
