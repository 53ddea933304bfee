//! A share's archive: an ordinary zip file with the share and its images.

use crate::files::folders::create_parent_folder;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::base::error::{AtPath, Error, Result, input_error};
use crate::base::job::Job;
use crate::base::limits::check_expansion;
use crate::files::live_files::{file_sha256, open_file, read_file};
use crate::files::names::safe_name;
use crate::files::staging::StagedPath;
use crate::files::text::has_extension;
use crate::model::free_name;

/// A file in the folder that an archive was unpacked to. It holds the archive's SHA-256.
const UNPACKED_FROM: &str = ".errata-archive";

pub fn is_archive(path: &Path) -> bool {
    has_extension(path, &["zip"])
}

/// Writes an archive. `files` maps each name in it to the file to read.
pub(super) fn pack(archive: &Path, files: &BTreeMap<String, PathBuf>, job: &Job) -> Result<()> {
    let mut writer = ZipWriter::new(File::create(archive).at_path(archive)?);
    for (name, file) in files {
        // Images are compressed already.
        let method = if is_workspace(name) { CompressionMethod::Deflated } else { CompressionMethod::Stored };
        let is_large = file.metadata().at_path(file)?.len() >= u32::MAX.into();
        let options = SimpleFileOptions::default().compression_method(method).large_file(is_large);
        writer.start_file(name, options).at_path(archive)?;
        std::io::copy(&mut open_file(file).at_path(file)?, &mut writer).at_path(archive)?;
        job.advance(1)?;
    }
    writer.finish().map(drop).at_path(archive)
}

fn is_workspace(name: &str) -> bool {
    has_extension(Path::new(name), &["errata"]) && !name.contains("__MACOSX")
}

struct Archive<'a> {
    path: &'a Path,
    zip: ZipArchive<BufReader<File>>,
    /// By index, each file's name with every part made safe.
    files: Vec<(usize, String)>,
    /// The name of its one workspace file.
    workspace: String,
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Error {
    input_error!("the archive cannot be read ({cause}). Ask for it again.", "无法读取压缩包（{cause}），请重新获取。")
        .at(path.display())
}

impl<'a> Archive<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let file = open_file(path).at_path(path)?;
        let packed = file.metadata().at_path(path)?.len();
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(|cause| unreadable(path, cause))?;
        let mut files = Vec::new();
        let mut size = 0_u64;
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(|cause| unreadable(path, cause))?;
            let name = if entry.is_symlink() { None } else { entry.enclosed_name() };
            let Some(name) = name else {
                let error = input_error!(
                    "the archive holds a link, or a name that leads out of its folder. It is no share from Errata.",
                    "压缩包含有链接或指向文件夹之外的名字，不是 Errata 生成的分工包。"
                );
                return Err(error.at(path.display()));
            };
            size = size.saturating_add(entry.size());
            let parts: Vec<String> = name.iter().map(|part| safe_name(&part.to_string_lossy())).collect();
            if entry.is_file() {
                files.push((index, parts.join("/")));
            }
        }
        check_expansion(packed, size).map_err(|error| error.at(path.display()))?;
        let [workspace] = files.iter().map(|(_, name)| name).filter(|name| is_workspace(name)).collect::<Vec<_>>()[..]
        else {
            let error = input_error!(
                "a share's archive holds one .errata file, and this does not.",
                "分工包中应当恰有一个 .errata 文件，而此压缩包并非如此。"
            );
            return Err(error.at(path.display()));
        };
        Ok(Self { path, workspace: workspace.clone(), zip, files })
    }

    fn extract(&mut self, folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<()> {
        for (index, name) in self.files.iter().filter(|(_, name)| is_wanted(name)) {
            let entry = self.zip.by_index(*index).map_err(|cause| unreadable(self.path, cause))?;
            let file = folder.join(name);
            create_parent_folder(&file)?;
            let stated = entry.size();
            std::io::copy(&mut entry.take(stated), &mut File::create(&file).at_path(&file)?).at_path(self.path)?;
        }
        Ok(())
    }
}

/// Unpacks only the workspace into a folder, and returns its path.
pub(super) fn unpack_workspace(archive: &Path, folder: &Path) -> Result<PathBuf> {
    let mut archive = Archive::open(archive)?;
    archive.extract(folder, is_workspace)?;
    Ok(folder.join(archive.workspace))
}

/// Unpacks an archive into a new folder beside it, and returns the path of the workspace there.
///
/// The same archive is not unpacked twice, so opening it again finds the work done since.
pub fn unpack(path: &Path) -> Result<PathBuf> {
    let mut archive = Archive::open(path)?;
    let sha256 = file_sha256(path).at_path(path)?;
    let path = std::path::absolute(path).at_path(path)?;
    let is_taken = |name: &str| {
        let folder = path.with_file_name(name);
        let is_ours = read_file(folder.join(UNPACKED_FROM)).is_ok_and(|from| from == sha256.as_bytes());
        folder.exists() && !(is_ours && folder.join(&archive.workspace).is_file())
    };
    let folder = path.with_file_name(free_name(&path.file_stem().unwrap_or_default().to_string_lossy(), is_taken));
    if !folder.exists() {
        let staging = StagedPath::folder_in(&path.with_file_name(""))?;
        let new = staging.new_files();
        archive.extract(&new, |_| true)?;
        std::fs::write(new.join(UNPACKED_FROM), &sha256)
            .and_then(|()| std::fs::rename(&new, &folder))
            .at_path(&folder)?;
    }
    Ok(folder.join(archive.workspace))
}
