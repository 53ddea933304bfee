//! Keeping an import inside the folders that the user named, wherever the source's paths and links lead.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::base::error::{AtPath, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::files::image_places::is_image_name;
use crate::files::text::has_extension;

/// The files other than images that some format reads.
const DATA_EXTENSIONS: &[&str] = &[
    "txt", "md", "json", "jsonl", "ndjson", "csv", "tsv", "xml", "page", "alto", "cach", "parquet", "toml", "pdf",
    "hocr", "html", "mmd", "xlsx", "xlsm", "xlsb", "xls", "ods",
];
/// If a source leads to more folders than this, the message names the one folder that holds them all.
const MOST_NAMED: usize = 4;

/// The allowed folders, and a record of where the source has led out of them.
#[derive(Default)]
pub(crate) struct Bounds {
    /// With no links in their paths.
    allowed: Vec<PathBuf>,
    outside: Mutex<Outside>,
}

/// What the source leads to that may not be read.
#[derive(Default)]
struct Outside {
    first_file: Option<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// Whether a link leads there, and not only a path that a file holds.
    is_linked: bool,
}

impl Bounds {
    pub fn new<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Result<Self> {
        let real = |folder: &Path| dunce::canonicalize(Path::new(".").join(folder)).at_path(folder);
        Ok(Self { allowed: folders.into_iter().map(real).collect::<Result<_>>()?, ..Self::default() })
    }

    /// The bounds of a folder of predictions or proposals. It fails if a link leads out of the folder.
    pub fn of_folder(folder: &Path, job: &Job) -> Result<Arc<Self>> {
        let bounds = Self::new([folder])?;
        bounds.check_links(folder, job)?;
        bounds.require_inside()?;
        Ok(Arc::new(bounds))
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.allowed
    }

    /// False for a file that exists outside the allowed folders.
    pub fn contains(&self, file: &Path) -> bool {
        self.real_path_if_outside(file).is_none()
    }

    /// Whether the file may be read. If not, that is recorded, and the import is refused in the end.
    pub fn admit(&self, file: &Path) -> bool {
        let Some(real) = self.real_path_if_outside(file) else { return true };
        self.note_outside(file, real.parent().unwrap_or(&real));
        false
    }

    /// `folder` is the one that the user would have to allow.
    fn note_outside(&self, file: &Path, folder: &Path) {
        let mut outside = self.outside();
        outside.first_file.get_or_insert_with(|| file.to_owned());
        outside.is_linked |= file.ancestors().any(|part| part.is_symlink() && !self.contains(part));
        outside.folders.insert(folder.to_owned());
        if outside.folders.len() > MOST_NAMED {
            let holds_all = |above: &&Path| outside.folders.iter().all(|folder| folder.starts_with(above));
            if let Some(above) = folder.ancestors().find(holds_all) {
                outside.folders = BTreeSet::from([above.to_owned()]);
            }
        }
    }

    /// Records the links under a folder that lead to files outside. Most formats find their files by listing the
    /// folder, so this one walk covers them all.
    pub fn check_links(&self, folder: &Path, job: &Job) -> Result<()> {
        let is_listed = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        let mut walk =
            walkdir::WalkDir::new(folder).follow_links(true).min_depth(1).into_iter().filter_entry(is_listed);
        // While the walk is in a linked folder that lies outside: the link's depth, and where it leads.
        let mut linked: Option<(usize, PathBuf)> = None;
        while let Some(entry) = walk.next() {
            job.fail_if_cancelled()?;
            let Ok(entry) = entry else { continue };
            linked.take_if(|(depth, _)| entry.depth() <= *depth);
            let path = entry.path();
            let is_link = entry.path_is_symlink();
            let may_be_read = || is_image_name(&path.to_string_lossy()) || has_extension(path, DATA_EXTENSIONS);
            if entry.file_type().is_dir() {
                if is_link && linked.is_none() {
                    linked = self.real_path_if_outside(path).map(|real| (entry.depth(), real));
                }
            } else if is_link && may_be_read() {
                self.admit(path);
            } else if let Some((depth, real)) = &linked
                && may_be_read()
                && !self.contains(path)
            {
                self.note_outside(path, real);
                // One file is enough to refuse the link, which may lead to a whole disk.
                for _ in *depth..entry.depth() {
                    walk.skip_current_dir();
                }
            }
        }
        Ok(())
    }

    /// Refuses a reading that has led outside. The refusal replaces its own error, which may only follow from that.
    pub fn refuse_if_left<T>(&self, read: Result<T>) -> Result<T> {
        let Some((file, folders)) = self.first_outside() else { return read };
        let error = input_error!(
            "this leads out of the folder that is imported, to {folders}. Nothing was imported. If you expect the set to read there, allow it.",
            "该路径指向所导入文件夹之外的 {folders}，因此未导入任何内容。如果数据集确实应读取那里的文件，请允许该文件夹。"
        );
        Err(error.coded(ErrorCode::OutsideFolder).at(file.display()))
    }

    /// The refusal for a folder of predictions or proposals, for which no other folder can be allowed.
    pub fn require_inside(&self) -> Result<()> {
        let Some((file, folders)) = self.first_outside() else { return Ok(()) };
        let error = input_error!(
            "this leads out of the folder that you named, to {folders}. Copy the file itself into the folder, or remove what leads there.",
            "该路径指向所指定文件夹之外的 {folders}。请把文件本身复制进来，或删除指向那里的链接或路径。"
        );
        Err(error.at(file.display()))
    }

    /// The folders outside that the source has led to.
    pub fn outside_folders(&self) -> Vec<String> {
        self.outside().folders.iter().map(|folder| folder.display().to_string()).collect()
    }

    /// Whether the source has led outside to this folder, or to one above or below it.
    pub fn is_left_towards(&self, folder: &Path) -> bool {
        self.outside().folders.iter().any(|reached| reached.starts_with(folder) || folder.starts_with(reached))
    }

    pub fn is_left_by_link(&self) -> bool {
        self.outside().is_linked
    }

    /// The first file that led outside, and the list of folders for a message.
    fn first_outside(&self) -> Option<(PathBuf, String)> {
        let first = self.outside().first_file.clone()?;
        Some((first, self.outside_folders().join(", ")))
    }

    fn real_path_if_outside(&self, file: &Path) -> Option<PathBuf> {
        dunce::canonicalize(file).ok().filter(|real| !self.allowed.iter().any(|folder| real.starts_with(folder)))
    }

    fn outside(&self) -> MutexGuard<'_, Outside> {
        self.outside.lock().expect("paths are only added under the lock")
    }
}
