//! Recording where images lie, and which folders the user has chosen.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::chosen::{ChosenFolder, choose};
use super::{Access, RootRow, Roots, first_batch, root_rows};
use crate::base::error::{AtPath, Result};
use crate::base::json::to_json;
use crate::base::message::{Notices, localised};
use crate::files::paths::relative;
use crate::model::stored::EARLIER_ROOTS_KEY;
use crate::store::local::delete_local;
use crate::store::{Snapshot, Workspace, WriteTransaction, read_local, write_local};

/// The roots as they were before an import.
pub(crate) struct RootsBefore {
    rows: Vec<RootRow>,
    earlier: Option<Vec<String>>,
    imports: i64,
}

impl Workspace {
    /// Lets this workspace and its copies read the images in a folder that the user has named.
    pub(crate) async fn choose_folder(&self, folder: &Path) -> Result<()> {
        self.allow_folder(folder, self.folder(), Access::Any).await
    }

    /// Records that this workspace may read a folder. `home` is the folder that the workspace will lie in.
    async fn allow_folder(&self, folder: &Path, home: &Path, access: Access) -> Result<()> {
        let workspace = first_batch(&mut self.begin_read().await?).await?;
        if workspace.is_empty() {
            return Ok(());
        }
        choose(ChosenFolder {
            workspace,
            absolute: folder.to_string_lossy().into_owned(),
            relative: relative(folder, home),
            needs_hash: access == Access::ByHash,
        })
    }

    /// Records roots, each an id with its folder. Call it before writing an import's batch, so that a crash cannot
    /// leave samples without their roots.
    pub(crate) async fn remember_roots(&self, roots: &[(&str, &Path)]) -> Result<RootsBefore> {
        let mut db = self.begin_write().await?;
        let before = RootsBefore {
            rows: root_rows(&mut db).await?,
            earlier: read_local(&mut db, EARLIER_ROOTS_KEY).await?,
            imports: count_imports(&mut db).await?,
        };
        for (id, folder) in roots {
            insert_root(&mut db, id, folder, self.folder()).await?;
        }
        db.commit().await?;
        Ok(before)
    }

    /// Whether an import's batch has been published since. An import can fail after that, while its scores catch up.
    pub(crate) async fn has_imported_since(&self, before: &RootsBefore) -> Result<bool> {
        Ok(count_imports(&mut self.begin_read().await?).await? > before.imports)
    }

    /// Takes back `remember_roots` for these ids.
    pub(crate) async fn restore_roots(&self, before: RootsBefore, ids: &[&str]) -> Result<()> {
        let mut db = self.begin_write().await?;
        let delete = sqlx::query("DELETE FROM root WHERE id IN (SELECT value FROM json_each(?))");
        delete.bind(to_json(ids)).execute(db.connection()).await?;
        let insert = "INSERT OR IGNORE INTO root SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)";
        let rows = Vec::from_iter(before.rows.iter().map(|row| [&row.id, &row.absolute, &row.relative]));
        sqlx::query(insert).bind(to_json(&rows)).execute(db.connection()).await?;
        if before.earlier.is_none() {
            delete_local(&mut db, EARLIER_ROOTS_KEY).await?;
        }
        db.commit().await
    }

    /// Records where images were found: `paths` maps each SHA-256 to a path under `folder`. From now on, a file with
    /// such a hash may be read there.
    pub(crate) async fn remember_images(&self, folder: &Path, paths: &(impl Serialize + Sync)) -> Result<()> {
        let folder = dunce::canonicalize(folder).at_path(folder)?;
        self.allow_folder(&folder, self.folder(), Access::ByHash).await?;
        let mut db = self.begin_write().await?;
        let root = self.roots_with(&mut db, Vec::new()).await?.id_for(&folder);
        insert_root(&mut db, &root, &folder, self.folder()).await?;
        insert_relinked(&mut db, &root, paths).await?;
        db.commit().await
    }

    /// Takes each image's old SHA-256 with its new one, and looks for the new image where the old was relinked to.
    pub(crate) async fn keep_relinked_places(&self, hashes: &[[Option<String>; 2]]) -> Result<()> {
        let mut db = self.begin_write().await?;
        let sql = "INSERT OR IGNORE INTO relinked SELECT pair.value ->> 1, relinked.root, relinked.path
                   FROM json_each(?) AS pair CROSS JOIN relinked ON sha256 = pair.value ->> 0";
        sqlx::query(sql).bind(to_json(hashes)).execute(db.connection()).await?;
        db.commit().await
    }

    /// Like `remember_images`, for a folder that travels with the workspace. No path of this computer is recorded.
    pub(crate) async fn remember_images_beside(&self, folder: &str, paths: &(impl Serialize + Sync)) -> Result<()> {
        let mut db = self.begin_write().await?;
        note_earlier_roots(&mut db).await?;
        sqlx::query("INSERT INTO root VALUES (?1, ?1, ?1)").bind(folder).execute(db.connection()).await?;
        insert_relinked(&mut db, folder, paths).await?;
        db.commit().await
    }

    /// Copies another workspace's roots into this file, which will lie in `home`. It may then read what the other may.
    pub(crate) async fn take_roots(&self, roots: &Roots, home: &Path) -> Result<()> {
        let mut db = self.begin_write().await?;
        let implied = roots.roots.iter().filter(|(_, root)| root.implied.is_some()).map(|(id, _)| id);
        write_local(&mut db, EARLIER_ROOTS_KEY, &Vec::from_iter(implied)).await?;
        for (id, root) in &roots.roots {
            insert_root(&mut db, id, &root.place, home).await?;
        }
        for (sha256, image) in &roots.relinked {
            insert_relinked(&mut db, &image.root, &BTreeMap::from([(sha256, &image.path)])).await?;
        }
        db.commit().await?;
        for root in roots.roots.values().filter(|root| roots.access_to(&root.place).is_some()) {
            // A backup matters more than this. Without it, the copy says which folder to allow.
            let _ = self.allow_folder(&root.place, home, Access::ByHash).await;
        }
        Ok(())
    }

    /// Like `take_roots`, for a share of `source`, which must not tell its reader how this computer's folders are laid
    /// out.
    ///
    /// A folder near `home` is recorded by its relative path. Any other is recorded by its name, as if it lay in
    /// `home`.
    pub(crate) async fn take_roots_as_share(
        &self,
        source: &Workspace,
        roots: &Roots,
        home: &Path,
        notices: &mut Notices,
    ) -> Result<()> {
        let mut db = self.begin_write().await?;
        note_earlier_roots(&mut db).await?;
        let mut near = Vec::new();
        for (id, root) in &roots.roots {
            let mut around = root.place.parent().into_iter().chain([source.folder()]);
            let written = if around.any(|folder| home.starts_with(folder) && root.place.starts_with(folder)) {
                near.push(root);
                relative(&root.place, home)
            } else {
                let message = localised!(
                    "A share does not say where these folders of images are. Its reader relinks them on the Release screen",
                    "分工文件不记录这些图片文件夹的位置，接收者需要在“发布”页重新链接"
                )
                .on_command_line(localised!(
                    "A share does not say where these folders of images are. Its reader relinks them (`errata relink WS DIR`)",
                    "分工文件不记录这些图片文件夹的位置，接收者需要重新链接（`errata relink WS DIR`）"
                ));
                notices.add(message, root.place.display().to_string());
                root.place.file_name().unwrap_or_default().to_string_lossy().into_owned()
            };
            sqlx::query("INSERT INTO root VALUES (?1, ?2, ?2)").bind(id).bind(written).execute(db.connection()).await?;
        }
        for (sha256, image) in &roots.relinked {
            insert_relinked(&mut db, &image.root, &BTreeMap::from([(sha256, &image.path)])).await?;
        }
        db.commit().await?;
        for root in near.into_iter().filter(|root| roots.access_to_root(root).is_some()) {
            // Without this, the share says which folder to allow.
            let _ = self.allow_folder(&root.place, home, Access::ByHash).await;
        }
        Ok(())
    }
}

async fn count_imports(db: &mut Snapshot) -> Result<i64> {
    let count = "SELECT count(*) FROM batch WHERE kind = 'import' AND published NOT NULL";
    Ok(sqlx::query_scalar(count).fetch_one(db.connection()).await?)
}

/// Lists today's roots under `EARLIER_ROOTS_KEY`, unless that has been done. Call it before adding a root.
async fn note_earlier_roots(db: &mut WriteTransaction) -> Result<()> {
    let note = "INSERT OR IGNORE INTO local SELECT ?, json_group_array(id) FROM root";
    sqlx::query(note).bind(EARLIER_ROOTS_KEY).execute(db.connection()).await?;
    Ok(())
}

async fn insert_root(db: &mut WriteTransaction, id: &str, folder: &Path, home: &Path) -> Result<()> {
    note_earlier_roots(db).await?;
    let insert = sqlx::query("INSERT OR REPLACE INTO root VALUES (?, ?, ?)").bind(id);
    insert.bind(folder.to_string_lossy().as_ref()).bind(relative(folder, home)).execute(db.connection()).await?;
    Ok(())
}

async fn insert_relinked(db: &mut WriteTransaction, root: &str, paths: &(impl Serialize + Sync)) -> Result<()> {
    let insert = "INSERT OR REPLACE INTO relinked SELECT key, ?, value FROM json_each(?)";
    sqlx::query(insert).bind(root).bind(to_json(paths)).execute(db.connection()).await?;
    Ok(())
}
