//! The folders that images lie under. Each is remembered twice, so the workspace can move alone or with its images.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sqlx::SqliteConnection;

use super::Workspace;
use crate::error::Result;
use crate::model::{ImageRef, unclaimed};

/// Each root's absolute place, then its place relative to the workspace.
#[derive(Debug, Default)]
pub(crate) struct Roots(BTreeMap<String, [PathBuf; 2]>);

impl Roots {
    /// None when the file is in neither place.
    pub fn locate(&self, image: &ImageRef) -> Option<PathBuf> {
        self.0.get(&image.root)?.iter().map(|folder| folder.join(&image.path)).find(|file| file.is_file())
    }

    /// Whether this folder, resolved, is one that samples were imported from.
    pub fn includes(&self, folder: &Path) -> bool {
        self.0.contains_key(&self.id_for(folder))
    }

    /// The id that a folder has, or would get.
    pub fn id_for(&self, folder: &Path) -> String {
        let is_here = |place: &PathBuf| dunce::canonicalize(place).is_ok_and(|place| place == folder);
        match self.0.iter().find(|(_, places)| places.iter().any(is_here)) {
            Some((id, _)) => id.clone(),
            None => {
                let name = folder.file_name().map_or("images".into(), |name| name.to_string_lossy());
                unclaimed(&name, |id| self.0.contains_key(id))
            }
        }
    }
}

impl Workspace {
    pub(crate) async fn roots(&self, db: &mut SqliteConnection) -> Result<Roots> {
        let rows: Vec<(String, String, String)> = sqlx::query_as("SELECT * FROM root").fetch_all(db).await?;
        let places = |(id, absolute, relative)| (id, [PathBuf::from(absolute), self.folder().join(relative)]);
        Ok(Roots(rows.into_iter().map(places).collect()))
    }

    pub(crate) async fn remember_root(&self, id: &str, folder: &Path) -> Result<()> {
        let relative = pathdiff::diff_paths(folder, self.folder()).unwrap_or_else(|| folder.to_owned());
        let mut db = self.begin_write().await?;
        sqlx::query("INSERT OR REPLACE INTO root VALUES (?, ?, ?)")
            .bind(id)
            .bind(folder.to_string_lossy().as_ref())
            .bind(relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
            .execute(&mut *db)
            .await?;
        Ok(db.commit().await?)
    }

    fn folder(&self) -> &Path {
        self.path().parent().unwrap_or(self.path())
    }
}
