//! Repairs for findings about images: relinking moved ones, and accepting changed ones.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use crate::base::error::{AtPath, Error, Result};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::files::images::images_under;
use crate::files::live_files::file_sha256;
use crate::model::log::{BatchKind, Field, Log};
use crate::model::{Catalog, ImageRef};
use crate::store::{Applied, ImageFault, NewBatch, Roots, Workspace, queries, read_log};

/// `found` includes images that only a frozen version still needs.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Relinked {
    pub found: usize,
    pub still_lost: usize,
}

/// What a search of one folder has shown about the images that could not be read before. Each is known by its SHA-256.
struct Search {
    /// Those that can be read at their recorded place once the folder is allowed.
    allowed: HashSet<String>,
    /// Those that cannot.
    lost: HashSet<String>,
    /// The lost ones that lie elsewhere in the folder, each with its path there.
    found: HashMap<String, String>,
}

/// Searches `folder` for those of `images` that cannot be read under the roots `before`.
fn search(folder: &Path, images: &[ImageRef], before: &Roots, job: &Job) -> Result<Search> {
    let mut roots = before.clone();
    roots.allow(folder);
    let names = images_under(folder, job)?;
    job.begin(localised!("Looking for images", "正在查找图片"), images.len() + names.len());
    // The hash of each image that could not be read, with whether allowing the folder is enough.
    let wanted = in_parallel(images, |image| {
        job.advance(1)?;
        let is_there = |roots: &Roots| matches!(roots.find_unchanged(image), Ok(_) | Err(ImageFault::NotAnImage));
        Ok(match &image.sha256 {
            Some(sha256) if !is_there(before) => Some((sha256.clone(), is_there(&roots))),
            _ => None,
        })
    })?;
    let mut allowed = HashSet::new();
    let mut lost = HashSet::new();
    for (sha256, is_allowed) in wanted.into_iter().flatten() {
        if is_allowed {
            allowed.insert(sha256);
        } else {
            lost.insert(sha256);
        }
    }
    let found = in_parallel(&names, |name| {
        job.advance(1)?;
        let file = folder.join(name);
        if lost.is_empty() || !roots.allows(&file) {
            return Ok(None);
        }
        let sha256 = file_sha256(&file).ok().filter(|sha256| lost.contains(sha256));
        Ok(sha256.map(|sha256| (sha256, name.clone())))
    })?;
    Ok(Search { allowed, lost, found: found.into_iter().flatten().collect() })
}

impl Workspace {
    /// Allows `folder`, and looks under it, by content and whatever their names, for the images that are still lost.
    pub async fn relink(&self, folder: &Path, job: &Job) -> Result<Relinked> {
        let folder = dunce::canonicalize(folder).at_path(folder)?;
        let mut db = self.begin_read().await?;
        let before = self.roots(&mut db).await?;

        let ever = queries::images::all_logged(&mut db).await?;
        let now: HashSet<String> = queries::images::hashes_by_sample(&mut db).await?.into_values().collect();
        drop(db);

        let Search { allowed, lost, found } = block_in_place(|| search(&folder, &ever, &before, job))?;
        self.choose_folder(&folder).await?;
        if !found.is_empty() {
            self.remember_images(&folder, &found).await?;
        }
        let still_lost = lost.iter().filter(|sha256| now.contains(*sha256) && !found.contains_key(*sha256)).count();
        Ok(Relinked { found: found.len() + allowed.difference(&lost).count(), still_lost })
    }

    /// Takes each sample's file as it now is. Its predictions were made from the old one, so they become stale.
    pub async fn accept_images(&self, author: &str, samples: &[String], job: &Job) -> Result<Applied> {
        let mut accepted = indexmap::IndexMap::new();
        let mut hashes = Vec::new();
        for typed in samples {
            let id = &self.stored_id(typed).await?;
            let mut db = self.begin_read().await?;
            let old: ImageRef = read_log(&mut db, id).await?.read(&Field::Image.own())?.unwrap_or_default();
            let file = self.roots_of(&mut db, &old).await?.find(&old).map_err(|fault| Error::from(fault).at(id))?;
            let new = ImageRef { sha256: Some(file_sha256(&file).at_path(&file)?), ..old.clone() };
            hashes.push([old.sha256, new.sha256.clone()]);
            accepted.insert(id.clone(), new);
        }
        let ids: Vec<String> = accepted.keys().cloned().collect();
        let plan = |_: &Catalog, log: &Log| Ok(Vec::from_iter(log.set(Field::Image.own(), &accepted[&log.sample])));
        let applied = self.write(NewBatch::new(BatchKind::Edit, author), &ids, job, plan).await?;
        self.keep_relinked_places(&hashes).await?;
        Ok(applied)
    }
}
