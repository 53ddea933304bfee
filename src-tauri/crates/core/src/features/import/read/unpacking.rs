//! Unpacking the images that are embedded in a source's files, into a folder beside the workspace. They are staged
//! while the source is read, and moved there when the import is written.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::base::error::{AtPath, Result, input_error};
use crate::base::hash::sha256;
use crate::files::folders::file_name;
use crate::files::images::{IMAGE_EXTENSIONS, upright_size_of};
use crate::files::live_files::file_sha256;
use crate::files::names::{SHORT_HASH, UniquePaths, safe_name};
use crate::files::paths::{last_part, without_extension};
use crate::files::staging::{NewFolders, StagedPath, flush_folder, flush_names};
use crate::files::text::has_extension;
use crate::formats::reading::Unpacked;

#[derive(Default)]
pub(crate) struct Unpacking {
    /// `<workspace>.images/<source>-<hash of its path>`, so that no source replaces another's images.
    pub folder: PathBuf,
    source: PathBuf,
    /// The nearest folder above `folder` that exists. None for a preview, which writes nothing.
    above: Option<PathBuf>,
    staging: Option<StagedPath>,
    paths: UniquePaths,
    /// The name that each image was given, by its name as written and its hash.
    names: HashMap<(String, String), String>,
}

/// The images that an import has added to the folder. They are deleted when this is dropped, unless `keep` is called.
#[derive(Default)]
pub(crate) struct Published {
    files: Vec<TempPath>,
    _folders: NewFolders,
}

impl Published {
    pub fn keep(mut self) {
        for file in &mut self.files {
            file.disable_cleanup(true);
        }
    }
}

impl Unpacking {
    /// With `writes` false, images are named and hashed, but no file is written.
    pub fn new(workspace: &Path, source: &Path, writes: bool) -> Result<Self> {
        let source = dunce::canonicalize(source).at_path(source)?;
        let beside = std::path::absolute(workspace).at_path(workspace)?.with_extension("images");
        let existing = beside.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(&beside);
        let above = dunce::canonicalize(existing).at_path(existing)?;
        let hash = sha256(source.as_os_str().as_encoded_bytes());
        let own = format!("{}-{}", safe_name(without_extension(&file_name(&source))), &hash[..SHORT_HASH]);
        let folder = above.join(beside.strip_prefix(existing).unwrap_or(&beside)).join(own);
        Ok(Self { folder, source, above: writes.then_some(above), ..Self::default() })
    }

    /// Stages an image, and gives it a safe, unique name with no folder.
    pub fn add(&mut self, written: &str, bytes: &[u8]) -> Result<(String, Unpacked)> {
        let image = Unpacked { sha256: sha256(bytes), size: upright_size_of(bytes).ok() };
        let key = (written.to_owned(), image.sha256.clone());
        if let Some(name) = self.names.get(&key) {
            return Ok((name.clone(), image));
        }
        let name = Some(last_part(written)).filter(|name| !name.is_empty()).unwrap_or(&image.sha256[..SHORT_HASH]);
        let (stem, ending) = match name.rsplit_once('.') {
            Some(parts) if has_extension(Path::new(name), IMAGE_EXTENSIONS) => parts,
            _ => {
                let endings = image::guess_format(bytes).map(image::ImageFormat::extensions_str).unwrap_or_default();
                (name, endings.iter().copied().find(|ending| IMAGE_EXTENSIONS.contains(ending)).unwrap_or("png"))
            }
        };
        let stem = safe_name(stem);
        let ending = format!(".{ending}");
        let mut name = self.paths.reserve(&stem, &ending);
        // An earlier import's image is never replaced. It may be the only copy, and a frozen version may need it.
        while self.holds_another(&name, &image.sha256) {
            name = self.paths.reserve(&format!("{stem}-{}", &image.sha256[..SHORT_HASH]), &ending);
        }
        if let Some(file) = self.staging()?.map(|staging| staging.join(&name)) {
            std::fs::write(&file, bytes).at_path(&file)?;
        }
        self.names.insert(key, name.clone());
        Ok((name, image))
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// Moves these images to where the workspace looks for them, and replaces no file. The other staged images are
    /// deleted when `self` is dropped.
    pub fn publish(&self, names: impl Iterator<Item = Result<String>>) -> Result<Published> {
        let Some(staging) = &self.staging else { return Ok(Published::default()) };
        flush_folder(staging.path())?;
        let folders = NewFolders::down_to(&self.folder).at_path(&self.folder)?;
        let mut published = Published { files: Vec::new(), _folders: folders };
        for name in names {
            let name = name?;
            let file = self.folder.join(&name);
            // A file of that name is this same image, or `add` would have chosen another name.
            if !file.exists() {
                let staged = TempPath::try_from_path(staging.path().join(name)).at_path(&file)?;
                staged.persist_noclobber(&file).at_path(&file)?;
                published.files.push(TempPath::try_from_path(&file).at_path(&file)?);
            }
        }
        self.folder.ancestors().take(3).for_each(flush_names);
        Ok(published)
    }

    fn holds_another(&self, name: &str, sha256: &str) -> bool {
        let file = self.folder.join(name);
        file.symlink_metadata()
            .is_ok_and(|about| !about.is_file() || file_sha256(&file).ok().as_deref() != Some(sha256))
    }

    /// The staging folder, which is made for the first image. None in a preview.
    fn staging(&mut self) -> Result<Option<&Path>> {
        if let (Some(above), None) = (&self.above, &self.staging) {
            if self.folder.starts_with(&self.source) {
                let error = input_error!(
                    "its images are unpacked beside the workspace, and the source is never written to. Put the workspace outside this folder.",
                    "其中的图片会解包到工作区旁边，而源文件夹不会被写入。请把工作区放在该文件夹之外。"
                );
                return Err(error.at(self.source.display()));
            }
            if let Some(file) = self.folder.ancestors().find(|place| place.is_file()) {
                let error = input_error!(
                    "the images are unpacked into a folder of this name. Rename this file or the workspace.",
                    "图片会解包到同名的文件夹中。请重命名该文件或工作区。"
                );
                return Err(error.at(file.display()));
            }
            self.staging = Some(StagedPath::folder_in(above)?);
        }
        Ok(self.staging.as_ref().map(StagedPath::path))
    }
}
