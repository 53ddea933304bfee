//! Making sure that a folder may be written to: it holds nothing that the workspace reads, and no other output or files.

use std::collections::HashMap;
use std::path::PathBuf;

use tokio::task::{block_in_place, yield_now};

use super::held_images::HeldImages;
use super::output_record::OutputKind;
use super::target::Target;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::store::queries::images::LoggedImage;
use crate::store::{Roots, Snapshot, Workspace, is_read_by_another, queries};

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
        // A version's output is written again with all its images, or not at all.
        let is_of_version = target.written_by.purpose.is_of_version();
        if let Some(earlier) = target.earlier.as_mut().filter(|earlier| earlier.is_same && is_of_version) {
            earlier.images = HeldImages::default();
        }
        if !target.is_empty() {
            roots.folders().map(PathBuf::as_path).chain([self.path()]).for_each(|source| target.protect(source));
            look_at_images(&mut db, &roots, &mut target, job).await?;
            target.has_other_reader = is_read_by_another(&mut db, &target.folder).await?;
        }
        target.unless_occupied(overwrite)
    }
}

/// Protects the images that the workspace reads in the folder, and finds those of which it holds the only copy.
///
/// It goes through every image in the log, since an undo or a version can need one that no sample has today.
async fn look_at_images(db: &mut Snapshot, roots: &Roots, target: &mut Target, job: &Job) -> Result<()> {
    let samples = queries::samples::count(db).await?;
    job.begin(localised!("Looking at the images", "正在查看图片"), samples);
    let mut folders = HashMap::new();
    let mut after = -1;
    loop {
        let images = queries::images::logged_after(db, after).await?;
        let Some(last) = images.last() else { return Ok(()) };
        after = last.seq;
        block_in_place(|| {
            protect_images(&images, roots, target, &mut folders);
            match &mut target.earlier {
                Some(earlier) => earlier.images.look_for(&images, roots, job),
                None => job.advance(images.iter().filter(|logged| logged.is_current).count()),
            }
        })?;
        yield_now().await;
    }
}

/// One look at a folder usually clears all the images in it. `folders` keeps whether each may have files in the target.
fn protect_images(images: &[LoggedImage], roots: &Roots, target: &mut Target, folders: &mut HashMap<PathBuf, bool>) {
    for file in images.iter().flat_map(|logged| roots.possible_files(&logged.image)) {
        let folder = folders.entry(file.with_file_name(""));
        if *folder.or_insert_with_key(|folder| target.may_hold_files_of(folder)) {
            target.protect(&file);
        }
    }
    if folders.len() > MOST_FOLDERS {
        folders.clear();
    }
}
