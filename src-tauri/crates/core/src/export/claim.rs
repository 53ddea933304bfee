//! Making sure that a folder may be written to: it holds nothing that the workspace reads, and no other output or files.

use std::collections::HashMap;
use std::path::PathBuf;

use sqlx::SqliteConnection;
use tokio::task::block_in_place;

use super::{OutputKind, Target};
use crate::error::Result;
use crate::job::Job;
use crate::model::ImageRef;
use crate::store::{Roots, Workspace};

/// A set may have a folder for each image.
const MOST_FOLDERS: usize = 10_000;

impl Workspace {
    /// `contents` names the file in which this kind of output lists what it wrote.
    pub(crate) async fn claim_folder(
        &self,
        folder: &str,
        contents: &'static str,
        purpose: OutputKind,
        overwrite: bool,
        job: &Job,
    ) -> Result<Target> {
        let mut target = Target::inspect(folder, contents, self.output_record(purpose).await?, job).await?;
        if let Some(earlier) = &mut target.earlier {
            earlier.is_same = self.may_replace(earlier.written_by.as_ref(), &target.written_by).await?;
        }
        let mut db = self.begin_read().await?;
        let roots = self.roots(&mut db).await?;
        if roots.includes(&target.folder) {
            return Err(target.holds_sources());
        }
        if !target.is_empty() {
            roots.folders().map(PathBuf::as_path).chain([self.path()]).for_each(|source| target.protect(source));
            protect_images(&mut db, &roots, &mut target, job).await?;
        }
        // A version's output is written again with all its images, or not at all.
        let is_of_version = target.written_by.purpose.is_of_version();
        if let Some(earlier) = target.earlier.as_mut().filter(|earlier| !(earlier.is_same && is_of_version)) {
            earlier.only_copies = std::mem::take(&mut earlier.images).only_copies(&mut db, &roots, job).await?;
        }
        target.unless_occupied(overwrite)
    }
}

/// One look at a folder usually clears all the images in it.
async fn protect_images(db: &mut SqliteConnection, roots: &Roots, target: &mut Target, job: &Job) -> Result<()> {
    let (mut folders, mut after) = (HashMap::<PathBuf, bool>::new(), -1);
    loop {
        let some = "SELECT position, root, path, sha256 FROM sample WHERE position > ? ORDER BY position LIMIT 2000";
        let rows: Vec<(i64, String, String, Option<String>)> =
            sqlx::query_as(some).bind(after).fetch_all(&mut *db).await?;
        let Some((last, ..)) = rows.last() else { return Ok(()) };
        after = *last;
        block_in_place(|| {
            for image in rows.into_iter().map(|(_, root, path, sha256)| ImageRef { root, path, sha256 }) {
                for file in roots.possible_files(&image) {
                    let folder = folders.entry(file.with_file_name(""));
                    if *folder.or_insert_with_key(|folder| target.may_hold_files_of(folder)) {
                        target.protect(&file);
                    }
                }
            }
        });
        if folders.len() > MOST_FOLDERS {
            folders.clear();
        }
        job.advance(0)?;
    }
}
