//! Finding the file of a sample's image. Everything that shows, copies or sends an image gets the file here.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Root, Roots};
use crate::base::error::{Error, ErrorCode, input_error};
use crate::base::message::{Localised, Notices, localised};
use crate::files::live_files::{file_sha256, open_file};
use crate::model::ImageRef;

/// How many bytes at the start of a file are enough to recognise any image format.
const SIGNATURE_BYTES: u64 = 32;

/// Why a sample's image cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ImageFault {
    Missing,
    /// It lies in this folder, which the user has not chosen.
    NotChosen(PathBuf),
    NotAnImage,
    /// It does not have the recorded hash, or none was recorded.
    Changed,
}

pub(crate) type ImageFile = Result<PathBuf, ImageFault>;

impl ImageFault {
    /// The fault in words. It names no path, since exports and reports repeat it.
    pub fn reason(&self) -> Localised {
        match self {
            Self::Missing => localised!("The image is missing", "图片缺失"),
            Self::NotChosen(_) => localised!(
                "The image lies in a folder that you have not chosen. Relink that folder to allow it",
                "图片位于你未选择的文件夹中。重新链接该文件夹即可允许读取"
            ),
            Self::NotAnImage => {
                localised!("The image is broken, or is no image. Replace it", "图片已损坏或不是图片，请替换")
            }
            Self::Changed => localised!(
                "The image has changed since it was imported. Check the set, and accept or restore it",
                "图片在导入后已被改动。请检查数据集，接受新图片或恢复原图"
            ),
        }
    }

    /// The folder that the user would have to choose, if that is the fault.
    pub fn folder(&self) -> Option<String> {
        if let Self::NotChosen(folder) = self { Some(folder.display().to_string()) } else { None }
    }

    /// Tells the user once which folder to allow, if that is the cause.
    pub fn name_folder(&self, notices: &mut Notices) {
        let Some(folder) = self.folder() else { return };
        let message = localised!(
            "Folders with images that you have not chosen for this workspace. To allow one, relink it on the Release screen",
            "含有图片、但你未为此工作区选择的文件夹。在“发布”页重新链接即可允许读取"
        )
        .on_command_line(localised!(
            "Folders with images that you have not chosen for this workspace. To allow one, relink it (`errata relink WS DIR`)",
            "含有图片、但你未为此工作区选择的文件夹。重新链接即可允许读取（`errata relink WS DIR`）"
        ));
        if !notices.0.iter().any(|notice| notice.message == message && notice.examples.contains(&folder)) {
            notices.add(message, folder);
        }
    }
}

impl From<ImageFault> for Error {
    fn from(fault: ImageFault) -> Self {
        let Localised { en, zh } = fault.reason();
        let error = match fault {
            ImageFault::Missing => input_error!(
                "the image is missing. Put it back, or relink its folder.",
                "图片缺失。请放回图片，或重新链接其文件夹。"
            )
            .coded(ErrorCode::NotFound),
            _ => input_error!("{en}.", "{zh}。"),
        };
        match fault.folder() {
            Some(folder) => error.at(folder),
            None => error,
        }
    }
}

/// Which of a folder's files may be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    /// Only one that has the hash which was recorded for it.
    ByHash,
    Any,
}

impl Roots {
    /// The file to show to the user. It lies under a folder that the user has chosen, and may have changed since its
    /// import.
    pub fn find(&self, image: &ImageRef) -> ImageFile {
        match self.places_of(image).count() {
            0 | 1 => self.first_usable(image, false),
            _ => self.first_usable(image, true).or_else(|_| self.first_usable(image, false)),
        }
    }

    /// Like `find`, but the file must have the recorded hash. Use it for anything that leaves the program.
    pub fn find_unchanged(&self, image: &ImageRef) -> ImageFile {
        self.first_usable(image, true)
    }

    /// Like `find`, where the cause does not matter.
    pub fn locate(&self, image: &ImageRef) -> Option<PathBuf> {
        self.find(image).ok()
    }

    /// An unchanged image as a root and a path under it, if the user may read that root.
    pub fn place_of<'a>(&'a self, image: &'a ImageRef) -> Option<(&'a PathBuf, &'a String)> {
        let is_usable = |(root, path): &(&Root, &String)| {
            self.access_to_root(root).is_some() && self.usable(root, path, image, true).is_ok()
        };
        self.places_of(image).find(is_usable).map(|(root, path)| (&root.place, path))
    }

    /// The folder that an image was imported from; if that is gone, the one that it was relinked to.
    pub fn folder_of(&self, image: &ImageRef) -> Option<&PathBuf> {
        self.places_of(image).map(|(root, _)| &root.place).filter(|place| place.is_dir()).last()
    }

    /// Like `folder_of`, for reading files that have no recorded hash, such as a licence. A folder that the user has
    /// not named has to hold the image itself.
    pub fn readable_folder_of(&self, image: &ImageRef) -> Option<&PathBuf> {
        let is_readable = |(root, path): &(&Root, &String)| match self.access_to_root(root) {
            Some(Access::Any) => root.place.is_dir(),
            Some(Access::ByHash) => {
                self.usable(root, path, image, true).is_ok_and(|file| super::resolved(file).starts_with(&root.place))
            }
            None => false,
        };
        self.places_of(image).filter(is_readable).last().map(|(root, _)| &root.place)
    }

    /// Every file that could be the image, whether or not it may be read. It is for keeping output away from them.
    pub fn possible_files<'a>(&'a self, image: &'a ImageRef) -> impl Iterator<Item = PathBuf> {
        self.places_of(image).flat_map(|(root, path)| root.recorded.iter().map(move |folder| folder.join(path)))
    }

    /// Each root and path where the image is looked for, in order.
    fn places_of<'a: 'b, 'b>(&'a self, image: &'b ImageRef) -> impl Iterator<Item = (&'a Root, &'b String)> {
        let relinked = image.sha256.as_ref().and_then(|sha256| self.relinked.get(sha256));
        relinked.into_iter().chain([image]).filter_map(|image| Some((self.roots.get(&image.root)?, &image.path)))
    }

    fn first_usable(&self, image: &ImageRef, needs_hash: bool) -> ImageFile {
        let mut fault = ImageFault::Missing;
        for (root, path) in self.places_of(image) {
            match self.usable(root, path, image, needs_hash) {
                Ok(file) => return Ok(file),
                Err(found) if fault == ImageFault::Missing => fault = found,
                Err(_) => {}
            }
        }
        Err(fault)
    }

    fn usable(&self, root: &Root, path: &str, image: &ImageRef, needs_hash: bool) -> ImageFile {
        let file = root.place.join(path);
        let real = dunce::canonicalize(&file).ok().filter(|real| real.is_file()).ok_or(ImageFault::Missing)?;
        let not_chosen = || {
            let folder = if real.starts_with(&root.place) { &root.place } else { real.parent().unwrap_or(&real) };
            ImageFault::NotChosen(folder.to_owned())
        };
        let access = self.access_to(&real).or(root.implied).ok_or_else(not_chosen)?;
        if needs_hash || access == Access::ByHash {
            let sha256 = file_sha256(&real).map_err(|_| ImageFault::Missing)?;
            if Some(sha256) != image.sha256 {
                return Err(if access == Access::ByHash { not_chosen() } else { ImageFault::Changed });
            }
        }
        if starts_as_an_image(&real).map_err(|_| ImageFault::Missing)? { Ok(file) } else { Err(ImageFault::NotAnImage) }
    }

    /// The access that the chosen folders give to a path, which must have no links.
    pub(super) fn access_to(&self, real: &Path) -> Option<Access> {
        self.allowed.iter().filter(|(folder, _)| real.starts_with(folder)).map(|(_, access)| *access).max()
    }

    pub(super) fn access_to_root(&self, root: &Root) -> Option<Access> {
        self.access_to(&root.place).or(root.implied)
    }
}

fn starts_as_an_image(file: &Path) -> std::io::Result<bool> {
    let mut start = Vec::new();
    open_file(file)?.take(SIGNATURE_BYTES).read_to_end(&mut start)?;
    Ok(image::guess_format(&start).is_ok())
}
