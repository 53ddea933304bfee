//! Pairing images with the text files that lie beside them, or in a parallel folder.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::files::image_places::is_image_name;
use crate::files::paths::{Names, folder_of, last_part, without_extension};
use crate::files::text::{has_extension, read_start};
use crate::formats::tesstrain::without_treatment;

/// Folders that are ignored when paths are compared, so that `images/a/1.png` and `labels/a/1.txt` are a pair.
const PARALLEL_FOLDERS: [&str; 4] = ["images", "labels", "annotations", "gt"];

/// How many images have a label, and how many images there are.
pub(super) fn count_labelled(files: &[String]) -> (usize, usize) {
    let images = images_among(files);
    let (gt_files, others): (Vec<&String>, Vec<&String>) =
        files.iter().filter(|file| is_text_file(file)).partition(|file| is_gt_file(file));
    let both = pair(&images, &gt_files, false).into_iter().zip(pair(&images, &others, false));
    (both.filter(|(gt_file, other)| gt_file.or(*other).is_some()).count(), images.len())
}

pub(super) fn is_text_file(file: &str) -> bool {
    has_extension(Path::new(file), &["txt"])
}

pub(super) fn is_gt_file(file: &str) -> bool {
    is_text_file(file) && without_extension(file).ends_with(".gt")
}

/// The path of the image that a text file is named after, without an extension: `a/1` for `a/1.txt` and for `a/1.gt.txt`.
pub(super) fn named_image(text: &str) -> &str {
    let bare = without_extension(text);
    bare.strip_suffix(".gt").unwrap_or(bare)
}

/// Whether a text file is named as OCRopus names a prediction: `1.txt` for `1.bin.png`. Its labels end in `.gt.txt`.
pub(super) fn is_named_as_line_prediction(text: &str, image: &str) -> bool {
    let bare = without_extension(image);
    without_treatment(bare) != bare && without_treatment(bare) == without_extension(text)
}

pub(super) fn images_among(files: &[String]) -> Vec<String> {
    files.iter().filter(|file| is_image_name(file)).cloned().collect()
}

pub(crate) fn stem(path: &str) -> &str {
    without_extension(last_part(path))
}

/// For each image, the index of its text file.
///
/// With `by_name_too`, which is for a folder of labels, the same stem is enough if no other image or text has it.
pub(super) fn pair(images: &[String], texts: &[impl AsRef<str>], by_name_too: bool) -> Vec<Option<usize>> {
    if texts.is_empty() {
        return vec![None; images.len()];
    }
    let mut by_path = Names::default();
    let mut by_parallel_path = Names::default();
    let mut by_name = Names::default();
    for (index, text) in texts.iter().enumerate() {
        let path = named_image(text.as_ref());
        by_path.add(path, index);
        by_parallel_path.add(&without_parallel_folders(path), index);
        if by_name_too {
            by_name.add(last_part(path), index);
        }
    }
    let mut image_stems = Names::default();
    for (index, image) in images.iter().enumerate().filter(|_| by_name_too) {
        image_stems.add(stem(image), index);
    }
    let text_of = |image: &String| {
        // The text of `1.bin.png` may be `1.bin.png.txt`, `1.bin.txt` or `1.txt`.
        let bare = without_extension(image);
        let paths = [image.as_str(), bare, without_treatment(bare)];
        let beside = paths.iter().find_map(|path| by_path.get(path));
        let parallel = || paths.iter().find_map(|path| by_parallel_path.get(&without_parallel_folders(path)));
        match beside.or_else(parallel) {
            None if by_name_too && image_stems.get(stem(image)).is_some() => by_name.get(stem(image)),
            found => found,
        }
    };
    images.iter().map(text_of).collect()
}

/// Gives each image its text file in `folder`, if it has one there, whatever else it could be paired with.
pub(super) fn keep_pairs_in(folder: &str, images: &[String], texts: &[String], pairs: &mut [Option<usize>]) {
    let indices = Vec::from_iter((0..texts.len()).filter(|&text| folder_of(&texts[text]) == folder));
    let own = Vec::from_iter(indices.iter().map(|&text| &texts[text]));
    for (paired, within) in pairs.iter_mut().zip(pair(images, &own, false)) {
        *paired = within.map(|text| indices[text]).or(*paired);
    }
}

/// Whether a file's first line is a class's number, and then four or more fractions.
pub(super) fn has_yolo_boxes(file: &Path) -> bool {
    static BOX: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^[0-9]+( [01]\.[0-9]+){4,} *(\r|\n|$)").expect("a valid pattern"));
    read_start(file).is_ok_and(|start| BOX.is_match(&start))
}

fn without_parallel_folders(path: &str) -> String {
    let is_parallel = |part: &str| {
        PARALLEL_FOLDERS.iter().any(|name| part.strip_suffix('/').is_some_and(|part| part.eq_ignore_ascii_case(name)))
    };
    path.split_inclusive('/').filter(|part| !is_parallel(part)).collect()
}
