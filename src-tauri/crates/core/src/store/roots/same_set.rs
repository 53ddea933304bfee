//! Telling by its content whether the folder beside a moved or copied workspace is the one that it was imported from.

use std::path::Path;

use crate::files::folders::entries;
use crate::files::image_places::is_image_name;
use crate::files::live_files::file_sha256;
use crate::files::text::has_extension;
use crate::model::ImageRef;

/// How many images, and how many label files, are compared.
pub(super) const COMPARED: usize = 16;
const LABEL_EXTENSIONS: &[&str] = &["txt", "json", "jsonl", "csv", "tsv", "xml"];

/// Whether `folder` is a copy of `original`. `images` are some of those that were imported from `original`.
pub(super) fn is_same_set(folder: &Path, original: &Path, images: &[ImageRef]) -> bool {
    let has_its_hash = |image: &ImageRef| {
        let file = folder.join(&image.path);
        if !is_image_name(&image.path) || !file.is_file() {
            return None;
        }
        Some(file_sha256(&file).ok() == image.sha256)
    };
    let present: Vec<bool> = images.iter().filter_map(has_its_hash).collect();
    let unchanged = present.iter().filter(|is_unchanged| **is_unchanged).count();
    // Two sets may have the same blank page, so one image among many is too little.
    let has_same_images = unchanged > 0 && 2 * unchanged >= present.len();
    if has_same_images {
        return true;
    }
    if original.is_dir() { has_same_labels(folder, original) } else { images.is_empty() }
}

/// Whether the label files are the same. This recognises a copy in which every image was changed.
fn has_same_labels(folder: &Path, original: &Path) -> bool {
    let mut files = entries(original).unwrap_or_default();
    files.retain(|file| has_extension(file, LABEL_EXTENSIONS) && file.is_file());
    let hash = |file: &Path| if file.is_file() { file_sha256(file).ok() } else { None };
    let is_copied = |file: &Path| hash(&folder.join(file.file_name().unwrap_or_default())) == hash(file);
    !files.is_empty() && files.iter().take(COMPARED).all(|file| is_copied(file))
}
