//! Roots: the folders that images lie under.
//!
//! Each is recorded both by its absolute path and relative to the workspace, so the workspace can be moved alone or
//! together with its images.

mod chosen;
mod finding;
mod remembering;
mod same_set;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub use chosen::keep_chosen_folders_in;
use chosen::{ChosenFolder, chosen_for};
use finding::Access;
pub(crate) use finding::{ImageFault, ImageFile};
use same_set::{COMPARED, is_same_set};
use tokio::task::block_in_place;

use super::{Workspace, read_local};
use crate::base::error::Result;
use crate::files::paths::tidy;
use crate::model::stored::EARLIER_ROOTS_KEY;
use crate::model::{ImageRef, free_name};
use crate::store::Snapshot;

/// A workspace's roots, and which folders may be read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roots {
    roots: BTreeMap<String, Root>,
    /// Where images were found again after they had moved, by SHA-256.
    relinked: BTreeMap<String, ImageRef>,
    /// The folders that may be read: the workspace's own, and those that the user has chosen for it.
    allowed: Vec<(PathBuf, Access)>,
    /// Ids that merged samples have for folders which are not on this computer.
    foreign_ids: Vec<String>,
}

#[derive(Clone, Debug)]
struct Root {
    /// Its absolute place, then its place relative to the workspace. Links are resolved, as far as they exist.
    recorded: [PathBuf; 2],
    /// The one of them that is read. The other never is, or a copy would get back an image that was taken out of it.
    place: PathBuf,
    /// False if that folder only has the right name, and is read for lack of a better one.
    is_certain: bool,
    /// The access that it has without having been chosen. Only one of the earlier roots whose two places agree has any:
    /// that suggests the user's own workspace, but does not prove it.
    implied: Option<Access>,
}

/// A cache of whether a root's relative place holds its set, by the root's two places. Finding that out reads files.
#[derive(Default)]
pub(super) struct ComparedPlaces(Mutex<HashMap<[PathBuf; 2], bool>>);

impl ComparedPlaces {
    fn lock(&self) -> std::sync::MutexGuard<'_, HashMap<[PathBuf; 2], bool>> {
        self.0.lock().expect("the map is only read or added to under the lock")
    }
}

impl Roots {
    /// Keeps only the roots and the relinked files that these images need.
    pub fn only_of(mut self, images: &[ImageRef]) -> Self {
        let hashes = std::collections::HashSet::<_>::from_iter(images.iter().flat_map(|image| &image.sha256));
        self.relinked.retain(|sha256, _| hashes.contains(sha256));
        self.roots.retain(|id, _| images.iter().chain(self.relinked.values()).any(|image| image.root == *id));
        self
    }

    /// Every place where a root may be.
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.roots.values().flat_map(|root| &root.recorded)
    }

    /// Whether this folder, resolved, is one that samples were imported from.
    pub fn includes(&self, folder: &Path) -> bool {
        self.roots.values().any(|root| root.recorded[0] == folder || root.place == folder)
    }

    /// The id that a folder has, or would get.
    pub fn id_for(&self, folder: &Path) -> String {
        match self.roots.iter().find(|(_, root)| root.is_certain && root.place == folder) {
            Some((id, _)) => id.clone(),
            None => {
                let name = folder.file_name().map_or("images".into(), |name| name.to_string_lossy());
                free_name(&name, |id| self.roots.contains_key(id) || self.foreign_ids.iter().any(|taken| taken == id))
            }
        }
    }

    /// Allows reading a folder, without recording the choice. Its path must have no links.
    pub fn allow(&mut self, folder: &Path) {
        self.allowed.push((folder.to_owned(), Access::Any));
    }

    /// Whether a file may be read, wherever its links lead.
    pub fn allows(&self, file: &Path) -> bool {
        self.access_to(&resolved(file.to_owned())) == Some(Access::Any)
    }
}

impl Workspace {
    pub(crate) async fn roots(&self, db: &mut Snapshot) -> Result<Roots> {
        let relinked = sqlx::query_as("SELECT * FROM relinked").fetch_all(db.connection()).await?;
        let foreign = "SELECT DISTINCT root FROM sample WHERE root NOT IN (SELECT id FROM root)";
        let foreign_ids = sqlx::query_scalar(foreign).fetch_all(db.connection()).await?;
        Ok(Roots { foreign_ids, ..self.roots_with(db, relinked).await? })
    }

    /// Enough of the roots to find one image, at a cost that does not grow with the workspace.
    pub(crate) async fn roots_of(&self, db: &mut Snapshot, image: &ImageRef) -> Result<Roots> {
        let relinked = sqlx::query_as("SELECT * FROM relinked WHERE sha256 = ?")
            .bind(&image.sha256)
            .fetch_all(db.connection())
            .await?;
        self.roots_with(db, relinked).await
    }

    async fn roots_with(&self, db: &mut Snapshot, relinked: Vec<ImageRef>) -> Result<Roots> {
        let rows = root_rows(db).await?;
        let earlier: Option<Vec<String>> = read_local(db, EARLIER_ROOTS_KEY).await?;
        let place_of = |written: &String| resolved(self.folder().join(written));
        let absolutes: Vec<PathBuf> = rows.iter().map(|row| place_of(&row.absolute)).collect();
        let mut roots = BTreeMap::new();
        for (RootRow { id, absolute: written, relative }, absolute) in rows.iter().zip(&absolutes) {
            let relative = &place_of(relative);
            let recorded = [absolute.clone(), relative.clone()];
            let (place, is_certain) = if absolute == relative || !relative.is_dir() {
                (absolute, true)
            } else if self.holds_its_set(db, id, &recorded).await? {
                (relative, true)
            } else if absolute.is_dir() || absolutes.contains(relative) {
                (absolute, true)
            } else {
                (relative, false)
            };
            let is_earlier = earlier.as_ref().is_none_or(|earlier| earlier.contains(id));
            let implied =
                (is_earlier && Path::new(written).is_absolute() && absolute == relative).then_some(Access::ByHash);
            roots.insert(id.clone(), Root { recorded, place: place.clone(), is_certain, implied });
        }

        let mut allowed = vec![(self.folder().to_owned(), Access::Any)];
        for ChosenFolder { absolute, relative, needs_hash, .. } in chosen_for(&first_batch(db).await?) {
            let access = if needs_hash { Access::ByHash } else { Access::Any };
            // Links are not followed from the workspace's folder, since they may have arrived with it.
            allowed.extend([(resolved(absolute.into()), access), (beside(self.folder(), &relative), access)]);
        }
        let relinked = relinked.into_iter().filter_map(|image| Some((image.sha256.clone()?, image))).collect();
        Ok(Roots { roots, relinked, allowed, foreign_ids: Vec::new() })
    }

    /// Whether the relative one of a root's two places has the files that were imported from the absolute one.
    async fn holds_its_set(&self, db: &mut Snapshot, id: &str, places: &[PathBuf; 2]) -> Result<bool> {
        let known = self.compared_places.lock().get(places).copied();
        if let Some(known) = known {
            return Ok(known);
        }
        let some = "SELECT root, path, sha256 FROM relinked WHERE root = ?1
                    UNION ALL SELECT root, path, sha256 FROM sample WHERE root = ?1 AND sha256 NOT NULL LIMIT ?2";
        let images: Vec<ImageRef> =
            sqlx::query_as(some).bind(id).bind(COMPARED as i64).fetch_all(db.connection()).await?;
        let is_same = block_in_place(|| is_same_set(&places[1], &places[0], &images));
        self.compared_places.lock().insert(places.clone(), is_same);
        Ok(is_same)
    }

    pub(super) fn folder(&self) -> &Path {
        self.path().parent().unwrap_or(self.path())
    }
}

/// A row of the `root` table.
#[derive(sqlx::FromRow)]
struct RootRow {
    id: String,
    absolute: String,
    /// From the workspace's folder.
    relative: String,
}

async fn root_rows(db: &mut Snapshot) -> Result<Vec<RootRow>> {
    Ok(sqlx::query_as("SELECT * FROM root").fetch_all(db.connection()).await?)
}

/// Whether this user has chosen the folder, or one inside it, for a workspace that is no copy of this one.
pub(crate) async fn is_read_by_another(db: &mut Snapshot, folder: &Path) -> Result<bool> {
    Ok(chosen::is_chosen_for_another(&first_batch(db).await?, folder))
}

/// The id of the workspace's first batch. It is empty until the first import.
async fn first_batch(db: &mut Snapshot) -> Result<String> {
    let first = "SELECT id FROM batch WHERE +published NOT NULL ORDER BY seq LIMIT 1";
    Ok(sqlx::query_scalar(first).fetch_optional(db.connection()).await?.unwrap_or_default())
}

/// The path with its links resolved, or the path itself if it does not exist.
fn resolved(path: PathBuf) -> PathBuf {
    dunce::canonicalize(&path).unwrap_or(path)
}

/// Joins `relative` to `folder` as text, so that no link is followed.
fn beside(folder: &Path, relative: &str) -> PathBuf {
    if Path::new(relative).is_absolute() {
        return relative.into();
    }
    let mut path = folder.to_owned();
    for part in tidy(relative).split('/') {
        if part == ".." {
            path.pop();
        } else {
            path.push(part);
        }
    }
    path
}
