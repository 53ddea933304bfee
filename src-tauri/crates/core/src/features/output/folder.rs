//! An output folder: which of its files are an earlier output's, and replacing those atomically by the new ones.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tokio::task::block_in_place;
use walkdir::{DirEntry, WalkDir};

use super::contents::Contents;
use super::image_copies::ImageCopies;
use super::output_record::OutputRecord;
use super::replacing::{KeptFolders, Replacement};
use crate::base::error::{AtPath, Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::base::parallel::in_parallel;
use crate::files::image_places::is_image_name;
use crate::files::live_files::file_sha256;
use crate::files::names::CaselessHash;
use crate::files::package::Package;
use crate::files::paths::{last_part, relative};
use crate::files::staging::{NewFolders, STAGING_PREFIX, StagedPath, flush_folder, sweep};
use crate::store::CHUNK;

/// File managers leave these in any folder that they show.
const FILE_MANAGER_FILES: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

/// A folder that output is about to be written to, with what it held when it was inspected.
pub(crate) struct OutputFolder {
    pub folder: PathBuf,
    /// The name of the file that holds the `Contents`.
    contents: &'static str,
    /// What writes the new output.
    pub(super) written_by: OutputRecord,
    pub(super) earlier: Option<EarlierOutput>,
    /// The files of the earlier output, each with when it was last changed.
    own: HashMap<CaselessHash, SystemTime>,
    /// The top-level entries that are or hold those files.
    own_tops: BTreeSet<String>,
    /// The paths of all other files.
    pub other_files: Vec<String>,
    overwrite: bool,
    /// Whether another workspace reads its images here.
    pub(super) has_other_reader: bool,
    /// The top-level entries that are or hold something that the workspace reads, in lower case.
    sources: BTreeSet<String>,
}

/// The output that a folder holds already.
pub(super) struct EarlierOutput {
    pub written_by: Option<OutputRecord>,
    /// Whether the new output has the same purpose, and comes from the same workspace.
    pub is_same: bool,
    pub images: ImageCopies,
    /// The SHA-256 of each of its image files, by path.
    image_files: HashMap<CaselessHash, CaselessHash>,
}

/// New output that has passed every check, and only has to be renamed.
pub(crate) struct StagedOutput<'a> {
    folder: &'a Path,
    staging: StagedPath,
    /// The paths that it replaces. None if the folder does not exist yet.
    entries: Option<Vec<String>>,
}

impl OutputFolder {
    /// Looks at what the folder holds. `written` is its path as the user gave it.
    pub async fn inspect(written: &str, contents: &'static str, written_by: OutputRecord, job: &Job) -> Result<Self> {
        let path = Path::new(written);
        if written.trim().is_empty() || path.is_file() {
            return Err(input_error!(
                "`{written}` is no folder. Give a new or empty folder.",
                "`{written}` 不是文件夹，请指定新的或空的文件夹。"
            ));
        }
        let mut target = Self {
            folder: if path.exists() { dunce::canonicalize(path) } else { std::path::absolute(path) }.at_path(path)?,
            contents,
            written_by,
            earlier: None,
            own: HashMap::new(),
            own_tops: BTreeSet::new(),
            other_files: Vec::new(),
            overwrite: false,
            has_other_reader: false,
            sources: BTreeSet::new(),
        };
        if path.exists() {
            target.classify_files(job).await?;
        }
        Ok(target)
    }

    /// Tells the earlier output's files from the others.
    async fn classify_files(&mut self, job: &Job) -> Result<()> {
        let folder = &self.folder.clone();
        let contents = self.contents;
        let listed = block_in_place(|| {
            sweep(folder);
            Contents::read(&folder.join(contents))
        });
        // When the file was last changed, if it is the list itself or is still as the list says.
        let time_if_own = |name: &String| {
            let listed_hash = listed.as_ref()?.files.get(&name.into());
            if listed_hash.is_none() && name != contents {
                return None;
            }
            let file = folder.join(name);
            let time = last_change(&file)?;
            let is_unchanged = |then: &CaselessHash| file_sha256(&file).is_ok_and(|now| *then == now.into());
            listed_hash.is_none_or(is_unchanged).then_some(time)
        };
        let total = listed.as_ref().map_or(0, |listed| listed.files.len());
        job.begin(localised!("Looking at the folder", "正在查看文件夹"), total);
        let mut files = files_in(folder);
        let mut image_files = HashMap::new();
        loop {
            let names = files.by_ref().take(10 * CHUNK).collect::<Result<Vec<_>>>()?;
            if names.is_empty() {
                break;
            }
            let times = block_in_place(|| in_parallel(&names, |name| job.advance(1).map(|()| time_if_own(name))))?;
            for (time, name) in times.into_iter().zip(names) {
                if let Some(time) = time {
                    self.own.insert((&name).into(), time);
                    self.own_tops.insert(top_of(&name).to_owned());
                    if is_image_name(&name)
                        && let Some(sha256) = listed.as_ref().and_then(|listed| listed.files.get(&(&name).into()))
                    {
                        image_files.insert((&name).into(), *sha256);
                    }
                } else {
                    self.other_files.push(name);
                }
            }
        }
        // The list is one of its own files. If all the others are gone, there is no earlier output to protect.
        if self.own.len() > 1
            && let Some(Contents { written_by, files, converted_images }) = listed
        {
            let is_same = written_by.as_ref().is_some_and(|old| old.has_purpose_of(&self.written_by));
            let unchanged = files.into_iter().filter(|(name, _)| self.own.contains_key(name));
            let unchanged = unchanged.map(|(_, sha256)| sha256).collect();
            let images = ImageCopies::new(unchanged, converted_images.into_values().collect());
            self.earlier = Some(EarlierOutput { written_by, is_same, images, image_files });
        }
        Ok(())
    }

    /// Why the output that the folder holds is not replaced without asking.
    pub fn other_output(&self) -> Option<Localised> {
        let only_copies = self.earlier.as_ref()?.images.only_copies();
        self.other_purpose().into_iter().chain(only_copies).reduce(Localised::then)
    }

    fn other_purpose(&self) -> Option<Localised> {
        let earlier = self.earlier.as_ref().filter(|earlier| !earlier.is_same)?;
        Some(match &earlier.written_by {
            Some(old) if old.has_purpose_of(&self.written_by) => localised!(
                "The folder holds the output of another workspace, or of a copy with work that this one lacks.",
                "该文件夹中是另一个工作区的输出，或来自含有本工作区所没有的工作的副本。"
            ),
            Some(old) => {
                let kind = &old.purpose.kind;
                localised!(
                    "The folder holds output of another kind, format or version, or with other options ({kind}).",
                    "该文件夹中已有类型、格式、版本或选项不同的输出（{kind}）。"
                )
            }
            None => localised!(
                "The folder holds output of an earlier Errata, which did not record the workspace that wrote it.",
                "该文件夹中是旧版 Errata 的输出，其中没有记录由哪个工作区写出。"
            ),
        })
    }

    /// Fails if the folder holds other output or other files, unless `overwrite` is set.
    pub fn require_replaceable(self, overwrite: bool) -> Result<Self> {
        let cause =
            self.other_output().or_else(|| Some(other_content(self.other_files.first()?, self.other_files.len())));
        match cause {
            Some(cause) if !overwrite => Err(self.occupied_error(cause)),
            _ => Ok(Self { overwrite, ..self }),
        }
    }

    fn occupied_error(&self, cause: Localised) -> Error {
        let next =
            localised!("Choose a new or empty folder, or allow overwriting.", "请选择新的或空的文件夹，或允许覆盖。");
        Error { code: ErrorCode::FolderNotEmpty, message: cause.then(next) }.at(self.folder.display())
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.folder.read_dir().is_ok_and(|mut entries| entries.next().is_some())
    }

    /// Whether a file of that folder could lie in this one: because that folder is inside it, or holds a link.
    pub(super) fn may_hold_files_of(&self, folder: &Path) -> bool {
        let is_no_link = |entry: std::io::Result<std::fs::DirEntry>| {
            entry.and_then(|entry| entry.file_type()).is_ok_and(|kind| !kind.is_symlink())
        };
        dunce::canonicalize(folder).is_ok_and(|folder| {
            folder.starts_with(&self.folder) || !folder.read_dir().is_ok_and(|mut entries| entries.all(is_no_link))
        })
    }

    /// Protects a file or folder that the workspace reads from being replaced. For a link, both its ends are protected.
    pub(super) fn protect(&mut self, source: &Path) {
        let link = source.parent().zip(source.file_name());
        let link = link.and_then(|(folder, name)| Some(dunce::canonicalize(folder).ok()?.join(name)));
        for place in dunce::canonicalize(source).into_iter().chain(link).filter(|place| place.exists()) {
            let top = place.strip_prefix(&self.folder).ok().and_then(|within| within.iter().next());
            self.sources.extend(top.map(|top| top.to_string_lossy().to_lowercase()));
        }
    }

    /// Fails if one of these files, or one of the earlier output's, is in a top-level entry that holds a source.
    pub fn require_no_source_replaced<'a>(&'a self, files: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut replaced = files.chain(self.own_tops.iter().map(String::as_str)).map(top_of);
        if replaced.any(|top| self.sources.contains(&top.to_lowercase())) {
            Err(self.holds_sources_error())
        } else {
            Ok(())
        }
    }

    pub(super) fn holds_sources_error(&self) -> Error {
        let error = input_error!(
            "the workspace reads its files from this folder, and Errata never writes over those. Choose another folder.",
            "工作区的源文件位于该文件夹中，Errata 不会覆盖它们。请选择其他文件夹。"
        );
        error.at(self.folder.display())
    }

    /// A staged folder on the same disk, and a package that writes into it.
    pub fn staging(&self) -> Result<(StagedPath, Package)> {
        let staging =
            StagedPath::folder_in(self.folder.ancestors().find(|folder| folder.exists()).unwrap_or(&self.folder))?;
        let new = staging.new_files();
        std::fs::create_dir(&new).at_path(&self.folder)?;
        Ok((staging, Package::new(Some(new), self.images_in_use())))
    }

    /// The image files that another workspace may be reading, each with its SHA-256.
    pub(crate) fn images_in_use(&self) -> HashMap<CaselessHash, CaselessHash> {
        match &self.earlier {
            Some(earlier) if self.has_other_reader => earlier.image_files.clone(),
            _ => HashMap::new(),
        }
    }

    /// Puts the new files in place. Others stay as they are, unless the output has a file of the same name.
    pub fn commit(&self, staging: StagedPath, package: Package) -> Result<()> {
        self.prepare(staging, package)?.publish()
    }

    /// Does all of `commit` but the renames, which seldom fail. It is for a command that also writes to the log.
    pub fn prepare(&self, staging: StagedPath, mut package: Package) -> Result<StagedOutput<'_>> {
        let new = staging.new_files();
        package.close_files()?;
        if !self.overwrite
            && let Some(cause) = package.images_in_use_warning()
        {
            return Err(self.occupied_error(cause));
        }
        let is_listed = !package.is_unlisted;
        // With no list of its own files, an earlier copy's cannot be removed, and would pass for a part of this one.
        let stays = |name: &&String| !name.starts_with('.') && !is_of_a_file_manager(name) && !new.join(name).exists();
        if let Some(name) = self.other_files.iter().filter(|_| !is_listed).find(stays) {
            let error = input_error!(
                "`{name}` is no part of this copy, and would stay beside it. Choose a new or empty folder.",
                "`{name}` 不属于这份副本，却会留在其中。请选择新的或空的文件夹。"
            );
            return Err(error.at(self.folder.display()));
        }
        if is_listed {
            Contents::write(&new.join(self.contents), &self.written_by, package)?;
        }
        let is_new_folder = staging.path().parent() != Some(&self.folder);
        if is_new_folder {
            return Ok(StagedOutput { folder: &self.folder, staging, entries: None });
        }
        let is_own = |name: &str| {
            self.own.get(&name.into()).is_some_and(|then| last_change(&self.folder.join(name)) == Some(*then))
        };
        let kept = self.kept_folders(&is_own)?;
        let mut entries = Replacement { folder: &self.folder, new: &new, kept: &kept, is_own: &is_own }.entries()?;
        self.require_no_source_replaced(entries.iter().map(String::as_str))?;
        if entries.iter().any(|name| self.folder.join(name).symlink_metadata().is_ok()) {
            flush_folder(&new)?;
        }
        // The old list of contents is moved out first and the new one in last, so a folder that has a list is complete.
        let has_list = entries.remove(self.contents) || is_listed;
        let entries = entries.into_iter().chain(has_list.then(|| self.contents.to_owned())).collect();
        Ok(StagedOutput { folder: &self.folder, staging, entries: Some(entries) })
    }

    /// The subfolders that cannot be replaced whole. It looks at the folder again, since files may have been added or
    /// changed while the output was written.
    fn kept_folders(&self, is_own: &dyn Fn(&str) -> bool) -> Result<KeptFolders> {
        let mut kept = KeptFolders::default();
        for entry in entries_in(&self.folder) {
            let entry = entry.at_path(&self.folder)?;
            let name = relative(entry.path(), &self.folder);
            if entry.file_type().is_dir() {
                if entry.path().read_dir().at_path(entry.path())?.next().is_none() {
                    kept.add_above(&format!("{name}/"));
                }
            } else if !is_own(&name) {
                if !self.overwrite && !is_of_a_file_manager(&name) {
                    return Err(self.occupied_error(other_content(&name, 1)));
                }
                kept.add_above(&name);
            }
        }
        Ok(kept)
    }
}

impl StagedOutput<'_> {
    /// Renames the output into place.
    pub fn publish(self) -> Result<()> {
        let Some(entries) = &self.entries else {
            let _parents = self.folder.parent().map(NewFolders::down_to).transpose().at_path(self.folder)?;
            return std::fs::rename(self.staging.new_files(), self.folder).at_path(self.folder);
        };
        self.staging.swap(&Vec::from_iter(entries.iter().map(String::as_str)))
    }
}

fn other_content(first: &str, count: usize) -> Localised {
    localised!(
        "the folder has other content ({count} in all, such as `{first}`).",
        "该文件夹中有其他内容（共 {count} 个文件，如 `{first}`）。"
    )
}

fn top_of(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

/// When a file was last changed. None for anything but a plain file.
fn last_change(file: &Path) -> Option<SystemTime> {
    file.symlink_metadata().ok().filter(|metadata| metadata.is_file())?.modified().ok()
}

fn is_of_a_file_manager(name: &str) -> bool {
    FILE_MANAGER_FILES.contains(&last_part(name))
}

/// Everything under a folder, except staged output.
fn entries_in(folder: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> + Send + use<> {
    let is_not_staged: fn(&DirEntry) -> bool =
        |entry| entry.depth() > 1 || !entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX);
    WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_not_staged)
}

/// The paths of the files under a folder, except a file manager's own.
fn files_in(folder: &Path) -> Box<dyn Iterator<Item = Result<String>> + Send + '_> {
    let files = entries_in(folder).filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()));
    let names = files.map(move |entry| Ok(relative(entry.at_path(folder)?.path(), folder)));
    Box::new(names.filter(|name: &Result<String>| !name.as_ref().is_ok_and(|name| is_of_a_file_manager(name))))
}
