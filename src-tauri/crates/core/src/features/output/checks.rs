//! The checks of an output folder that need the workspace: the folder must hold nothing that the workspace reads, no other
//! output, and no only copy of an image.

use std::collections::HashMap;
use std::path::PathBuf;

use tokio::task::block_in_place;

use super::folder::OutputFolder;
use super::image_copies::ImageCopies;
use super::output_record::OutputKind;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::store::queries::images::LoggedImage;
use crate::store::{Roots, Snapshot, Workspace, is_read_by_another, queries};

/// The most folders that `protect_images` remembers. A set may have a folder for each image.
const MOST_FOLDERS: usize = 10_000;

impl Workspace {
    /// The folder for some output, or an error if that output may not be written there.
    ///
    /// `contents` names the file in which this kind of output lists what it wrote.
    pub(crate) async fn output_folder(
        &self,
        folder: &str,
        contents: &'static str,
        purpose: OutputKind,
        overwrite: bool,
        job: &Job,
    ) -> Result<OutputFolder> {
        let mut target = OutputFolder::inspect(folder, contents, self.output_record(purpose).await?, job).await?;
        if let Some(earlier) = &mut target.earlier {
            earlier.is_same = self.may_replace(earlier.written_by.as_ref(), &target.written_by).await?;
        }
        let mut db = self.begin_read().await?;
        let roots = self.roots(&mut db).await?;
        if roots.includes(&target.folder) {
            return Err(target.holds_sources_error());
        }
        // A version's output is written again with all its images or not at all, so no only copy can be lost.
        let is_of_version = target.written_by.purpose.is_of_version();
        if is_of_version
            && let Some(earlier) = &mut target.earlier
            && earlier.is_same
        {
            earlier.images = ImageCopies::default();
        }
        if !target.is_empty() {
            for source in roots.folders().map(PathBuf::as_path).chain([self.path()]) {
                target.protect(source);
            }
            check_images(&mut db, &roots, &mut target, job).await?;
            target.has_other_reader = is_read_by_another(&mut db, &target.folder).await?;
        }
        target.require_replaceable(overwrite)
    }
}

/// Protects the images that the workspace reads in the folder, and finds those of which it holds the only copy.
///
/// It goes through every image in the log, since an undo or a version can need one that no sample has today.
async fn check_images(db: &mut Snapshot, roots: &Roots, target: &mut OutputFolder, job: &Job) -> Result<()> {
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
                Some(earlier) => earlier.images.look_for_sources(&images, roots, job),
                None => job.advance(images.iter().filter(|logged| logged.is_current).count()),
            }
        })?;
    }
}

/// Protects those of the images that lie in the target. One look at a source folder usually rules out all its images, so
/// `folders` remembers for each whether it may have files in the target.
fn protect_images(
    images: &[LoggedImage],
    roots: &Roots,
    target: &mut OutputFolder,
    folders: &mut HashMap<PathBuf, bool>,
) {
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
