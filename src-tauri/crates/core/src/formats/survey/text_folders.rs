//! Folders of text files that are named after the images, and what each holds: labels, or a model's predictions.
//!
//! Their files look alike, so only a folder's name tells the two apart. A model's output must never become the labels,
//! so a folder whose name says nothing is not taken for them.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indexmap::IndexMap;

use super::image_names::ImageNames;
use super::label_files::named_image;
use super::names::{is_named_as_text, role_in_name};
use super::{EarlierLabels, Role};
use crate::files::paths::{folder_of, last_part, tails};
use crate::files::text::has_extension;

/// With more folders than this, they are parts of something else, and none is given a role.
const MOST_FOLDERS: usize = 500;

pub(super) struct TextFolder<'a> {
    /// Its path from the root, with the last `/`.
    pub path: &'a str,
    pub role: Role,
    /// The user gave it its role.
    pub is_chosen: bool,
    /// The file for each image that has one, by the image's index.
    pub texts: HashMap<usize, &'a str>,
    /// False if two of its files are named after one image, or if it has a folder for each.
    is_plain: bool,
    is_named_as_text: bool,
}

/// Groups the `unused` files by the folder in which their paths repeat those of the images.
pub(super) fn matching_folders<'a>(names: &ImageNames, unused: &[&'a str]) -> Vec<TextFolder<'a>> {
    let images = names.paths;
    let texts =
        Vec::from_iter(unused.iter().copied().filter(|file| has_extension(Path::new(file), &["txt", "md", "mmd"])));
    let mut folders = IndexMap::<&str, TextFolder>::new();
    for &file in &texts {
        let bare = named_image(file);
        let image_of = |tail: &'a str| Some((tail, names.nearest_to(&bare[..bare.len() - tail.len()], tail)?));
        let Some((tail, image)) = tails(bare).find_map(image_of) else { continue };
        let path = &file[..bare.len() - tail.len()];
        // Parsers make a folder for each page, as in `out/page/auto/page.md`.
        let page_folder = path.find(&format!("/{}/", last_part(tail)));
        let path = page_folder.map_or(path, |at| &path[..=at]);
        let folder = folders.entry(path).or_insert_with(|| TextFolder {
            path,
            role: Role::Unused,
            is_chosen: false,
            texts: HashMap::new(),
            is_plain: true,
            is_named_as_text: is_named_as_text(path, &images[image]),
        });
        folder.is_plain &= folder.texts.insert(image, file).is_none() && page_folder.is_none();
    }
    if folders.len() > MOST_FOLDERS {
        return Vec::new();
    }
    // A file beside an image is that image's own, such as a parser's notes.
    let with_images: HashSet<&str> = images.iter().map(|image| folder_of(image)).collect();
    let holds_images = |folder: &TextFolder| with_images.iter().any(|inner| inner.starts_with(folder.path));
    let matches_by_chance = |folder: &TextFolder| {
        let all = || texts.iter().filter(|file| file.starts_with(folder.path)).count();
        role_in_name(folder.path).is_none() && 2 * folder.texts.len() <= all()
    };
    folders.into_values().filter(|folder| !holds_images(folder) && !matches_by_chance(folder)).collect()
}

/// Gives the role of labels to the folders that are named so, unless the user has given them another.
/// If several then compete, those that held the `earlier` labels keep them.
pub(super) fn choose_labels(folders: &mut [TextFolder], earlier: Option<&EarlierLabels>) {
    let had_them = |at: &usize| !folders[*at].is_chosen && earlier.is_some_and(|it| it.has(folders[*at].path));
    let before = Vec::from_iter((0..folders.len()).filter(had_them));
    let found = label_folders(folders);
    for index in if before.iter().all(|at| found.contains(at)) { found } else { before } {
        folders[index].role = Role::Labels;
    }
}

/// Gives the role of a run to each folder that is named so. Once the labels are known, any other name will do too.
pub(super) fn choose_runs(folders: &mut [TextFolder], has_labels: bool) {
    let is_a_run = |folder: &TextFolder| {
        let is_of_a_model = role_in_name(folder.path).map_or(has_labels, |role| role == Role::Run);
        folder.role == Role::Unused && !folder.is_chosen && is_of_a_model && is_one_whole_run(folder, folders)
    };
    for index in Vec::from_iter((0..folders.len()).filter(|&index| is_a_run(&folders[index]))) {
        folders[index].role = Role::Run;
    }
}

/// False for a folder that holds another, since a run is read with all that lies under it. False too for one that shares
/// no image with its siblings, since they are then more likely one run in parts.
fn is_one_whole_run(folder: &TextFolder, all: &[TextFolder]) -> bool {
    let parent = |of: &TextFolder| folder_of(of.path.trim_end_matches('/')).to_owned();
    let others = || all.iter().filter(|other| other.path != folder.path);
    let mut siblings = others().filter(|other| parent(other) == parent(folder)).peekable();
    let shares_an_image = |other: &TextFolder| folder.texts.keys().any(|image| other.texts.contains_key(image));
    folder.is_plain
        && !others().any(|other| other.path.starts_with(folder.path))
        && (siblings.peek().is_none() || siblings.any(shares_an_image))
}

/// The indices of the folders of labels. There are several if each labels other images, as those of splits do, and none
/// if two could be the labels of one image.
fn label_folders(folders: &[TextFolder]) -> Vec<usize> {
    let those = |test: fn(&TextFolder) -> bool| {
        Vec::from_iter((0..folders.len()).filter(|&at| !folders[at].is_chosen && test(&folders[at])))
    };
    let mut found = those(|folder| role_in_name(folder.path) == Some(Role::Labels));
    if found.is_empty() {
        found = those(|folder| folder.is_named_as_text);
    }
    let mut labelled = HashSet::new();
    let is_only_one = |&at: &usize| folders[at].is_plain && folders[at].texts.keys().all(|it| labelled.insert(*it));
    if found.iter().all(is_only_one) { found } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::super::Role::*;
    use super::*;

    fn roles(files: &str, has_labels: bool) -> Vec<Role> {
        let (images, texts): (Vec<&str>, Vec<&str>) = files.split(' ').partition(|file| file.ends_with(".png"));
        let images = Vec::from_iter(images.into_iter().map(str::to_owned));
        let mut folders = matching_folders(&ImageNames::of(&images), &texts);
        if !has_labels {
            choose_labels(&mut folders, None);
        }
        let has_labels = has_labels || folders.iter().any(|folder| folder.role == Labels);
        choose_runs(&mut folders, has_labels);
        folders.into_iter().map(|folder| folder.role).collect()
    }

    #[test]
    fn a_folder_has_the_role_that_its_name_gives_it() {
        let cases: [(&str, &[Role]); 16] = [
            ("scans/1.png Ground_Truth/1.txt gpt/1.md", &[Labels, Run]),
            ("set-images/1.png set-txt/1.txt ocr-results/a/1.txt ocr-results/b/1.txt", &[Labels, Run, Run]),
            ("图片/1.png 人工标注/1.txt 识别结果/1.txt", &[Labels, Run]),
            ("train/im/1.png test/im/2.png train/txt/1.txt test/txt/2.txt", &[Labels, Labels]),
            ("train/im/1.png val/im/1.png train/truth/1.txt val/truth/1.txt val/pred/1.txt", &[Labels, Labels, Run]),
            ("train/im/1.png val/im/1.png truth/1.txt", &[]),
            ("im/a/1.png im/b/1.png truth/a/1.txt truth/b/1.txt m/a/1.txt", &[Labels, Run]),
            ("scans/1.png tesseract/1.txt", &[Unused]),
            ("scans/1.png tesseract/txt/1.txt", &[Unused]),
            ("scans/1.png ocr_text/1.txt", &[Run]),
            ("scans/1.png gt_v1/1.txt gt_v2/1.txt", &[Unused, Unused]),
            ("scans/1.png out/1.txt out/1.md pred/1.txt pred/old/1.txt", &[Unused, Unused, Run]),
            ("im/1.png im/2.png out/1/auto/1.md out/2/auto/2.md", &[Unused]),
            ("im/1.png im/2.png results/easy/1.txt results/hard/2.txt", &[Unused, Unused]),
            ("im/index.png truth/index.txt site/index.md site/about.md", &[Labels]),
            ("scans/1.png scans/1.md docs/guide.md", &[]),
        ];
        for (files, expected) in cases {
            assert_eq!(roles(files, false), expected, "{files}");
        }
        assert_eq!(roles("1.png tesseract/1.txt old_labels/1.txt", true), [Run, Unused]);
    }
}
