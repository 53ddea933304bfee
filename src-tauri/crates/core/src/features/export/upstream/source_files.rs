//! The files that a copy of the source holds, and the path that each has in it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::features::export::selection::Selection;
use crate::features::import::{Role, SourceLabels};
use crate::files::folders::file_name;
use crate::files::names::{UniquePaths, safe_name};
use crate::files::package::Package;
use crate::files::paths::{relative, tidy};
use crate::formats::reading::SourceSample;
use crate::formats::reading::own_output::source_files;
use crate::model::Run;

const WORKSPACE_ENDINGS: [&str; 3] = [".errata", ".errata-wal", ".errata-shm"];

pub(super) struct SourceTree {
    /// The sources' folders, each with what the paths of its files start with in the copy. That is empty if there is only
    /// one.
    folders: Vec<(PathBuf, String)>,
    /// The files that are still to be copied, by their paths in the copy.
    files: BTreeMap<String, PathBuf>,
    left_out: BTreeSet<String>,
}

fn normalised(path: &Path) -> PathBuf {
    tidy(&path.to_string_lossy()).into()
}

impl SourceTree {
    /// A source that is a folder is copied whole. One that is a file brings the images that it names.
    pub fn of(sources: &[SourceLabels], selection: &Selection) -> Result<Self> {
        let mut folders: Vec<PathBuf> = Vec::new();
        let mut files = Vec::new();
        for source in sources {
            let request = source.request();
            let is_folder = Path::new(&request.path).is_dir();
            let mut has_labels = false;
            let mut images = Vec::new();
            for sample in source.samples() {
                let sample = sample?;
                has_labels |= !sample.label_places.is_empty() || sample.extends.is_none();
                images.extend((!is_folder && sample.unpacked.is_none()).then(|| source.root().join(&sample.path)));
            }
            // A table that only brought runs or attributes is no part of the set's source.
            if !has_labels {
                continue;
            }
            files.extend(images.into_iter().chain([PathBuf::from(&request.path)]).filter(|file| file.is_file()));
            for folder in is_folder.then_some(&request.path).into_iter().chain(&request.labels).map(Path::new) {
                let hidden = hidden_runs(source, selection);
                let is_copied = |file: &String| {
                    !WORKSPACE_ENDINGS.iter().any(|it| file.ends_with(it))
                        && !hidden.iter().any(|it| file.starts_with(*it))
                };
                files.extend(
                    source_files(folder, selection.job)?.into_iter().filter(is_copied).map(|file| folder.join(file)),
                );
            }
            folders.extend([request.folder()].into_iter().chain(request.labels.iter().map(Path::new)).map(normalised));
        }
        folders.sort();
        folders.dedup_by(|inner, outer| inner.starts_with(outer));
        let has_several = folders.len() > 1;
        let mut names = UniquePaths::default();
        let with_start = |folder: PathBuf| {
            let start =
                if has_several { names.reserve(&safe_name(&file_name(&folder)), "") + "/" } else { String::new() };
            (folder, start)
        };
        let mut tree = Self {
            folders: folders.into_iter().map(with_start).collect(),
            files: BTreeMap::new(),
            left_out: BTreeSet::new(),
        };
        let allowed = files.into_iter().filter(|file| selection.roots.allows(file));
        tree.files = allowed.filter_map(|file| Some((tree.path_of(&file)?, file))).collect();
        Ok(tree)
    }

    /// None for a file outside the sources' folders.
    fn path_of(&self, file: &Path) -> Option<String> {
        let file = normalised(file);
        let (folder, start) = self.folders.iter().find(|(folder, _)| file.starts_with(folder))?;
        Some(format!("{start}{}", relative(&file, folder)))
    }

    /// The path of a file that the caller writes itself.
    pub fn take(&mut self, file: &Path) -> Option<String> {
        self.path_of(file).inspect(|path| _ = self.files.remove(path))
    }

    /// Leaves out an excluded sample's image, and says whether it had a file in the copy.
    pub fn leave_out_image(&mut self, source: &SourceLabels, sample: &SourceSample) -> bool {
        let path = self.path_of(&source.root().join(&sample.path)).filter(|path| self.files.remove(path).is_some());
        path.map(|path| self.note_left_out(path)).is_some()
    }

    pub fn note_left_out(&mut self, path: String) {
        self.left_out.insert(path);
    }

    pub fn left_out(&self) -> impl Iterator<Item = &String> {
        self.left_out.iter()
    }

    pub fn copy_the_rest(&self, package: &mut Package, job: &Job) -> Result<()> {
        job.begin(localised!("Copying the source", "正在复制源文件"), self.files.len());
        self.files.iter().try_for_each(|(path, file)| package.copy(path, file).and_then(|_| job.advance(1)))
    }
}

/// The paths of the files and folders that hold only runs which are hidden.
fn hidden_runs<'a>(source: &'a SourceLabels, selection: &Selection) -> Vec<&'a String> {
    let is_hidden = |name: &String| selection.hidden_runs().any(|run| Run::is_same_name(&run.name, name));
    let rows = source.plan().iter().filter(|row| matches!(row.role, Role::Run | Role::Verdicts));
    rows.filter(|row| !row.runs.is_empty() && row.runs.iter().all(is_hidden)).map(|row| &row.path).collect()
}
