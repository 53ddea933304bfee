//! Keeping an import inside the folders that the user named, wherever the source's paths and links lead.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::task::block_in_place;

use super::reader::Reader;
use super::source::Source;
use super::spool::Spool;
use super::unpacking::Unpacking;
use super::{ImportRequest, SourceFormat};
use crate::base::error::{AtPath, Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::files::image_places::is_image_name;
use crate::files::text::has_extension;

/// The files other than images that some format reads.
const DATA_EXTENSIONS: &[&str] =
    &["txt", "md", "json", "jsonl", "ndjson", "csv", "tsv", "xml", "page", "alto", "cach", "parquet", "toml"];
/// More folders than these are named by the one folder that holds them all.
const MOST_NAMED: usize = 4;

#[derive(Default)]
pub(crate) struct Bounds {
    /// With no links in their paths.
    allowed: Vec<PathBuf>,
    outside: Mutex<Outside>,
}

/// What the source leads to that may not be read.
#[derive(Default)]
struct Outside {
    first: Option<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// Whether a link leads there, and not only a path that a file holds.
    is_linked: bool,
}

impl Bounds {
    fn of<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        let real = |folder: &Path| dunce::canonicalize(Path::new(".").join(folder)).at_path(folder);
        Ok(Self { allowed: folders.into_iter().map(real).collect::<Result<_>>()?, ..Self::default() })
    }

    /// The folders that the request names, with the source's links checked.
    pub(super) fn of_import(request: &ImportRequest, job: &Job) -> Result<Self> {
        let path = Path::new(&request.path);
        path.metadata().at_path(path)?;
        let root = request.table.root(request.folder())?;
        let further = request.labels.iter().chain(&request.allowed_folders).map(Path::new);
        let bounds = Self::of([request.folder(), &root].into_iter().chain(further))?;
        let mut walked = std::iter::once(path).chain(request.labels.as_deref().map(Path::new));
        walked.try_for_each(|folder| bounds.check_links(folder, job))?;
        Ok(bounds)
    }

    /// For a folder of predictions or proposals, which may hold no link that leads out of it.
    pub(super) fn of_folder(folder: &Path, job: &Job) -> Result<Arc<Self>> {
        let bounds = Self::of([folder])?;
        bounds.check_links(folder, job)?;
        bounds.require_inside().map(|()| Arc::new(bounds))
    }

    pub(super) fn folders(&self) -> &[PathBuf] {
        &self.allowed
    }

    /// False for a file that exists outside the folders.
    pub fn holds(&self, file: &Path) -> bool {
        self.real_outside(file).is_none()
    }

    /// The same, and the import is then refused.
    pub fn admits(&self, file: &Path) -> bool {
        let real = self.real_outside(file);
        real.iter().for_each(|real| self.note_outside(file, real.parent().unwrap_or(real)));
        real.is_none()
    }

    /// `folder` is the one to allow for the file.
    fn note_outside(&self, file: &Path, folder: &Path) {
        let mut outside = self.outside();
        outside.first.get_or_insert_with(|| file.to_owned());
        outside.is_linked |= file.ancestors().any(|part| part.is_symlink() && !self.holds(part));
        outside.folders.insert(folder.to_owned());
        if outside.folders.len() > MOST_NAMED {
            let holds_all = |above: &&Path| outside.folders.iter().all(|folder| folder.starts_with(above));
            if let Some(above) = folder.ancestors().find(holds_all) {
                outside.folders = BTreeSet::from([above.to_owned()]);
            }
        }
    }

    /// Looks for links to files outside. Most formats find their files by listing the folder, so this covers them all.
    fn check_links(&self, folder: &Path, job: &Job) -> Result<()> {
        let is_listed = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        let mut walk =
            walkdir::WalkDir::new(folder).follow_links(true).min_depth(1).into_iter().filter_entry(is_listed);
        // The linked folder that the walk is in, if that lies outside: its depth, and where it leads.
        let mut linked: Option<(usize, PathBuf)> = None;
        while let Some(entry) = walk.next() {
            job.advance(0)?;
            let Ok(entry) = entry else { continue };
            linked.take_if(|(depth, _)| entry.depth() <= *depth);
            let (path, is_link) = (entry.path(), entry.path_is_symlink());
            let is_read = || is_image_name(&path.to_string_lossy()) || has_extension(path, DATA_EXTENSIONS);
            if entry.file_type().is_dir() {
                if is_link && linked.is_none() {
                    linked = self.real_outside(path).map(|real| (entry.depth(), real));
                }
            } else if is_link && is_read() {
                self.admits(path);
            } else if let Some((depth, real)) = linked.as_ref().filter(|_| is_read() && !self.holds(path)) {
                self.note_outside(path, real);
                // One file settles it, and the link may lead to a whole disk.
                (*depth..entry.depth()).for_each(|_| walk.skip_current_dir());
            }
        }
        Ok(())
    }

    /// Refuses an import that has led outside. That comes before its own error, which may only follow from it.
    pub(super) fn or_refusal<T>(&self, read: Result<T>) -> Result<T> {
        let Some((file, folders)) = self.first_outside() else { return read };
        let error = input_error!(
            "this leads out of the folder that is imported, to {folders}. Nothing was imported. If you expect the set to read there, allow it.",
            "该路径指向所导入文件夹之外的 {folders}，因此未导入任何内容。如果数据集确实应读取那里的文件，请允许该文件夹。"
        );
        Err(error.coded(ErrorCode::OutsideFolder).at(file.display()))
    }

    /// The same for a folder of predictions or proposals, for which no other folder can be allowed.
    pub(super) fn require_inside(&self) -> Result<()> {
        self.first_outside().map_or(Ok(()), |(file, folders)| {
            let error = input_error!(
                "this leads out of the folder that you named, to {folders}. Copy the file itself into the folder, or remove what leads there.",
                "该路径指向所指定文件夹之外的 {folders}。请把文件本身复制进来，或删除指向那里的链接或路径。"
            );
            Err(error.at(file.display()))
        })
    }

    fn first_outside(&self) -> Option<(PathBuf, String)> {
        let first = self.outside().first.clone()?;
        Some((first, self.outside_folders().join(", ")))
    }

    fn outside_folders(&self) -> Vec<String> {
        self.outside().folders.iter().map(|folder| folder.display().to_string()).collect()
    }

    fn real_outside(&self, file: &Path) -> Option<PathBuf> {
        dunce::canonicalize(file).ok().filter(|real| !self.allowed.iter().any(|folder| real.starts_with(folder)))
    }

    fn outside(&self) -> MutexGuard<'_, Outside> {
        self.outside.lock().expect("paths are only added under the lock")
    }
}

/// Reads the source, and keeps nothing but where it leads.
fn tried(request: &ImportRequest, job: &Job) -> Result<Arc<Bounds>> {
    let (path, spool, bounds) =
        (Path::new(&request.path), Spool::near(None), Arc::new(Bounds::of_import(request, job)?));
    let (mut reader, mut unpacking) = (Reader::new(job, true).within(&bounds), Unpacking::new(path, path, false)?);
    // The import itself reports whatever else is wrong.
    let _ = spool.filled_by(|| Source::read(request, &[], &mut unpacking, &spool, &mut reader));
    job.advance(0).map(|()| bounds)
}

/// The folders that would have to be added to `allowed_folders` for the import to go ahead.
pub fn outside_folders(request: &ImportRequest, job: &Job) -> Result<Vec<String>> {
    block_in_place(|| Ok(tried(&*with_images_folder_settled(request, job)?, job)?.outside_folders()))
}

/// `table.images` is where a table's paths start. If the source leads into that folder by itself, it is only allowed.
pub(super) fn with_images_folder_settled<'a>(request: &'a ImportRequest, job: &Job) -> Result<Cow<'a, ImportRequest>> {
    if request.table.images.is_none() {
        return Ok(Cow::Borrowed(request));
    }
    let images = request.table.root(request.folder())?;
    let mut plain = ImportRequest { allowed_folders: Vec::new(), ..request.clone() };
    plain.table.images = None;
    let leads_there = || {
        let bounds = tried(&plain, job)?;
        let outside = bounds.outside();
        let is_related = outside.folders.iter().any(|folder| folder.starts_with(&images) || images.starts_with(folder));
        // A table's own paths to that folder are found from it as well.
        Ok::<_, Error>(is_related && (outside.is_linked || !plain.is_of_a_table()))
    };
    if request.format.is_none_or(|format| format == SourceFormat::Table) && !leads_there()? {
        return Ok(Cow::Borrowed(request));
    }
    plain.allowed_folders = request.allowed_folders.iter().cloned().chain([images.display().to_string()]).collect();
    Ok(Cow::Owned(plain))
}
