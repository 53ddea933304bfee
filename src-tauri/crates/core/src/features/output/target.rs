//! The folder that an export goes to: whose files are in it, and putting the new ones there whole or not at all.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Deserialize;
use tokio::task::{block_in_place, yield_now};
use walkdir::{DirEntry, WalkDir};

use super::held_images::HeldImages;
use super::output_record::OutputRecord;
use super::replacing::{KeptFolders, Replacing};
use crate::base::error::{AtPath, Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::{Localised, localised};
use crate::base::parallel::in_parallel;
use crate::files::image_places::is_image_name;
use crate::files::live_files::{file_sha256, open_file};
use crate::files::names::Fingerprint;
use crate::files::package::Checksums;
use crate::files::package::Package;
use crate::files::paths::{last_part, relative};
use crate::files::staging::{NewFolders, STAGING_PREFIX, StagedPath, flush_folder, sweep};
use crate::store::CHUNK;

/// File managers leave these in any folder that they show.
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

/// What wrote a folder, and each file with its SHA-256. A file that still matches is that output's own.
#[derive(Deserialize)]
struct Contents {
    /// The first release did not record it.
    written_by: Option<OutputRecord>,
    files: HashMap<Fingerprint, Fingerprint>,
    /// The SHA-256 of the image of each sample that was not copied as a file.
    #[serde(default)]
    converted_images: HashMap<Fingerprint, Fingerprint>,
}

pub(crate) struct Target {
    pub folder: PathBuf,
    /// The name of the file that holds the `Contents`.
    contents: &'static str,
    /// Of the new output.
    pub(super) written_by: OutputRecord,
    pub(super) earlier: Option<Earlier>,
    /// The files of the earlier output, each with when it was last changed.
    own: HashMap<Fingerprint, SystemTime>,
    /// The entries at its top that are or hold them.
    own_tops: BTreeSet<String>,
    pub others: Vec<String>,
    overwrite: bool,
    /// Whether another workspace reads its images here.
    pub(super) has_other_reader: bool,
    /// The entries at its top that are or hold something that the workspace reads, in lower case.
    sources: BTreeSet<String>,
}

/// The output that a folder holds already.
pub(super) struct Earlier {
    pub written_by: Option<OutputRecord>,
    /// Whether the new output is the same thing, from the same workspace.
    pub is_same: bool,
    pub images: HeldImages,
    /// The SHA-256 of each of its image files, by path.
    image_files: HashMap<Fingerprint, Fingerprint>,
}

/// New output that has passed every check, and only has to be renamed.
pub(crate) struct Staged<'a> {
    folder: &'a Path,
    draft: StagedPath,
    /// The paths that it replaces. None if the folder does not exist yet.
    entries: Option<Vec<String>>,
}

impl Target {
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
            others: Vec::new(),
            overwrite: false,
            has_other_reader: false,
            sources: BTreeSet::new(),
        };
        if path.exists() {
            target.sort_files(job).await?;
        }
        Ok(target)
    }

    /// Tells the earlier output's files from the others.
    async fn sort_files(&mut self, job: &Job) -> Result<()> {
        let (folder, contents) = (&self.folder.clone(), self.contents);
        let listed = block_in_place(|| {
            sweep(folder);
            serde_json::from_reader::<_, Contents>(BufReader::new(open_file(folder.join(contents)).ok()?)).ok()
        });
        let time_if_own = |name: &String| {
            let (listed, file) = (listed.as_ref()?, folder.join(name));
            let then = listed.files.get(&name.into());
            let time = (name == contents || then.is_some()).then(|| last_change(&file))??;
            let is_unchanged = |then: &Fingerprint| file_sha256(&file).is_ok_and(|now| *then == now.into());
            then.is_none_or(is_unchanged).then_some(time)
        };
        job.begin(
            localised!("Looking at the folder", "正在查看文件夹"),
            listed.as_ref().map_or(0, |it| it.files.len()),
        );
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
                    self.others.push(name);
                }
            }
            yield_now().await;
        }
        // A list whose files are all gone has nothing to protect.
        self.earlier = listed.filter(|_| self.own.len() > 1).map(|Contents { written_by, files, converted_images }| {
            let is_same = written_by.as_ref().is_some_and(|old| old.has_purpose_of(&self.written_by));
            let unchanged = files.into_iter().filter(|(name, _)| self.own.contains_key(name));
            let images = HeldImages::new(
                unchanged.map(|(_, sha256)| sha256).collect(),
                converted_images.into_values().collect(),
            );
            Earlier { written_by, is_same, images, image_files }
        });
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

    pub fn unless_occupied(self, overwrite: bool) -> Result<Self> {
        let cause = self.other_output().or_else(|| Some(other_content(self.others.first()?, self.others.len())));
        match cause.filter(|_| !overwrite) {
            Some(cause) => Err(self.occupied(cause)),
            None => Ok(Self { overwrite, ..self }),
        }
    }

    fn occupied(&self, cause: Localised) -> Error {
        let next =
            localised!("Choose a new or empty folder, or allow overwriting.", "请选择新的或空的文件夹，或允许覆盖。");
        Error { code: ErrorCode::FolderNotEmpty, message: cause.then(next) }.at(self.folder.display())
    }

    pub fn is_empty(&self) -> bool {
        !self.folder.read_dir().is_ok_and(|mut entries| entries.next().is_some())
    }

    /// Whether a file in that folder could lie in this one, itself or as the far end of a link.
    pub fn may_hold_files_of(&self, folder: &Path) -> bool {
        let is_no_link = |entry: std::io::Result<std::fs::DirEntry>| {
            entry.and_then(|entry| entry.file_type()).is_ok_and(|kind| !kind.is_symlink())
        };
        dunce::canonicalize(folder).is_ok_and(|folder| {
            folder.starts_with(&self.folder) || !folder.read_dir().is_ok_and(|mut entries| entries.all(is_no_link))
        })
    }

    /// Notes a file or folder that the workspace reads. If it is a link, both its ends count.
    pub fn protect(&mut self, source: &Path) {
        let link = source.parent().zip(source.file_name());
        let link = link.and_then(|(folder, name)| Some(dunce::canonicalize(folder).ok()?.join(name)));
        for place in dunce::canonicalize(source).into_iter().chain(link).filter(|place| place.exists()) {
            let top = place.strip_prefix(&self.folder).ok().and_then(|within| within.iter().next());
            self.sources.extend(top.map(|top| top.to_string_lossy().to_lowercase()));
        }
    }

    /// Refuses to write these files, or to remove the earlier output's, in an entry at the top that holds a source.
    pub fn spare_sources<'a>(&'a self, files: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut replaced = files.chain(self.own_tops.iter().map(String::as_str)).map(top_of);
        if replaced.any(|top| self.sources.contains(&top.to_lowercase())) { Err(self.holds_sources()) } else { Ok(()) }
    }

    pub fn holds_sources(&self) -> Error {
        let error = input_error!(
            "the workspace reads its files from this folder, and Errata never writes over those. Choose another folder.",
            "工作区的源文件位于该文件夹中，Errata 不会覆盖它们。请选择其他文件夹。"
        );
        error.at(self.folder.display())
    }

    /// On the same disk.
    pub fn staging(&self) -> Result<(StagedPath, Package)> {
        let draft =
            StagedPath::folder_in(self.folder.ancestors().find(|folder| folder.exists()).unwrap_or(&self.folder))?;
        let new = draft.new_files();
        std::fs::create_dir(&new).at_path(&self.folder)?;
        Ok((draft, Package::new(Some(new), self.images_in_use())))
    }

    /// The image files that another workspace may be reading, each with its SHA-256.
    pub(crate) fn images_in_use(&self) -> HashMap<Fingerprint, Fingerprint> {
        match &self.earlier {
            Some(earlier) if self.has_other_reader => earlier.image_files.clone(),
            _ => HashMap::new(),
        }
    }

    /// Puts the new files in place. Others stay as they are, unless the output has a file of the same name.
    pub fn receive(&self, staging: StagedPath, package: Package) -> Result<()> {
        self.prepare(staging, package)?.publish()
    }

    /// All of `receive` that is likely to fail, for a command that also writes to the log.
    pub fn prepare(&self, draft: StagedPath, mut package: Package) -> Result<Staged<'_>> {
        let new = draft.new_files();
        package.close_files()?;
        if !self.overwrite
            && let Some(cause) = package.takes_images_in_use()
        {
            return Err(self.occupied(cause));
        }
        write_contents(&new.join(self.contents), &self.written_by, package)?;
        if draft.path().parent() != Some(&self.folder) {
            return Ok(Staged { folder: &self.folder, draft, entries: None });
        }
        let is_own = |name: &str| {
            self.own.get(&name.into()).is_some_and(|then| last_change(&self.folder.join(name)) == Some(*then))
        };
        let kept = self.kept_folders(&is_own)?;
        let mut entries = Replacing { folder: &self.folder, new: &new, kept: &kept, is_own: &is_own }.entries()?;
        self.spare_sources(entries.iter().map(String::as_str))?;
        if entries.iter().any(|name| self.folder.join(name).symlink_metadata().is_ok()) {
            flush_folder(&new)?;
        }
        // The list of contents goes first and comes last, so a folder that has one is whole.
        entries.remove(self.contents);
        let entries = entries.into_iter().chain([self.contents.to_owned()]).collect();
        Ok(Staged { folder: &self.folder, draft, entries: Some(entries) })
    }

    /// It looks at the folder again, since files may have been added or changed while the output was written.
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
                if !self.overwrite && !is_litter(&name) {
                    return Err(self.occupied(other_content(&name, 1)));
                }
                kept.add_above(&name);
            }
        }
        Ok(kept)
    }
}

impl Staged<'_> {
    pub fn publish(self) -> Result<()> {
        let Some(entries) = &self.entries else {
            let _above = self.folder.parent().map(NewFolders::down_to).transpose().at_path(self.folder)?;
            return std::fs::rename(self.draft.new_files(), self.folder).at_path(self.folder);
        };
        self.draft.swap(&Vec::from_iter(entries.iter().map(String::as_str)))
    }
}

fn other_content(first: &str, count: usize) -> Localised {
    localised!(
        "the folder has other content ({count} in all, such as `{first}`).",
        "该文件夹中有其他内容（共 {count} 个文件，如 `{first}`）。"
    )
}

/// Writes the `Contents` line by line, since they may be too many to hold.
fn write_contents(path: &Path, written_by: &OutputRecord, package: Package) -> Result<()> {
    let mut file = BufWriter::new(File::create(path).at_path(path)?);
    write!(file, "{{\n  \"written_by\": {}", to_json(written_by)).at_path(path)?;
    write_checksums(&mut file, path, "files", &package.checksums)?;
    if !package.converted_images.is_empty() {
        write_checksums(&mut file, path, "converted_images", &package.converted_images)?;
    }
    writeln!(file, "\n}}").and_then(|()| file.flush()).at_path(path)
}

fn write_checksums(file: &mut impl Write, path: &Path, key: &str, checksums: &Checksums) -> Result<()> {
    let mut is_empty = true;
    write!(file, ",\n  \"{key}\": {{").at_path(path)?;
    checksums.each(|name, sha256| {
        let lead = if std::mem::take(&mut is_empty) { "" } else { "," };
        write!(file, "{lead}\n    {}: \"{sha256}\"", to_json(name)).at_path(path)
    })?;
    write!(file, "{}}}", if is_empty { "" } else { "\n  " }).at_path(path)
}

fn top_of(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

/// None for anything but a plain file.
fn last_change(file: &Path) -> Option<SystemTime> {
    file.symlink_metadata().ok().filter(|about| about.is_file())?.modified().ok()
}

fn is_litter(name: &str) -> bool {
    LITTER.contains(&last_part(name))
}

fn entries_in(folder: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> + Send + use<> {
    let is_no_draft: fn(&DirEntry) -> bool =
        |entry| entry.depth() > 1 || !entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX);
    WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_no_draft)
}

fn files_in(folder: &Path) -> Box<dyn Iterator<Item = Result<String>> + Send + '_> {
    let files = entries_in(folder).filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()));
    let names = files.map(move |entry| Ok(relative(entry.at_path(folder)?.path(), folder)));
    Box::new(names.filter(|name: &Result<String>| !name.as_ref().is_ok_and(|name| is_litter(name))))
}
