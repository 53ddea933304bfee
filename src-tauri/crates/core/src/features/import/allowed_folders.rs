//! Which folders an import may read, and which further ones its source would need.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use tokio::task::block_in_place;

use super::ImportRequest;
use super::read::SourceSet;
use super::read::unpacking::Unpacking;
use super::recognise::recognise;
use crate::base::error::{AtPath, Result};
use crate::base::job::Job;
use crate::files::spill::SpillFile;
use crate::formats::reading::{Bounds, MappableColumns, Reader};

/// The folders that the request names, with the source's links checked against them.
pub(super) fn bounds_of(request: &ImportRequest, job: &Job) -> Result<Bounds> {
    let path = Path::new(&request.path);
    path.metadata().at_path(path)?;
    let root = request.root()?;
    let further = request.labels.iter().chain(&request.allowed_folders).map(Path::new);
    let bounds = Bounds::new([request.folder(), &root].into_iter().chain(further))?;
    bounds.check_links(path, job)?;
    if let Some(labels) = &request.labels {
        bounds.check_links(Path::new(labels), job)?;
    }
    Ok(bounds)
}

/// The folders that would have to be added to `allowed_folders` for the import to go ahead.
pub fn outside_folders(request: &ImportRequest, job: &Job) -> Result<Vec<String>> {
    block_in_place(|| Ok(read_on_trial(&*interpret_images_folder(request, job)?, job)?.outside_folders()))
}

/// Reads the source only to learn where its paths lead.
fn read_on_trial(request: &ImportRequest, job: &Job) -> Result<Arc<Bounds>> {
    let path = Path::new(&request.path);
    let bounds = Arc::new(bounds_of(request, job)?);
    let mut reader = Reader::new(job, true).decoding(request.encoding()?).within(&bounds);
    let mut unpacking = Unpacking::new(path, path, false)?;
    let spill = SpillFile::near(None);
    // The import itself reports whatever else is wrong.
    let _ = spill.filled_by(|| {
        let recognised = recognise(request, &mut reader)?;
        SourceSet::read(recognised, request, &[], &mut unpacking, &spill, &mut reader)
    });
    job.fail_if_cancelled()?;
    Ok(bounds)
}

/// Decides what `table.images` means. For a table, it is the folder that the paths start from. If the source leads
/// into that folder by itself, or has another format, it is only one more allowed folder.
pub(super) fn interpret_images_folder<'a>(request: &'a ImportRequest, job: &Job) -> Result<Cow<'a, ImportRequest>> {
    if request.table.images.is_none() {
        return Ok(Cow::Borrowed(request));
    }
    let images = request.root()?;
    let mut without = ImportRequest { allowed_folders: Vec::new(), ..request.clone() };
    without.table.images = None;
    if request.format.is_none_or(|format| format.importer().abilities().columns == MappableColumns::All) {
        let bounds = read_on_trial(&without, job)?;
        // A table's own paths into that folder are found from there as well, unless they go through a link.
        let needs_only_access = bounds.is_left_by_link() || !without.may_name_known_samples();
        if !(bounds.is_left_towards(&images) && needs_only_access) {
            return Ok(Cow::Borrowed(request));
        }
    }
    without.allowed_folders = request.allowed_folders.iter().cloned().chain([images.display().to_string()]).collect();
    Ok(Cow::Owned(without))
}
