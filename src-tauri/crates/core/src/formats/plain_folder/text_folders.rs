//! Folders of text files that are named after the images, and what each holds: labels, or a model's predictions.
//!
//! Their files look alike, so only a folder's name tells the two apart. A model's output must never become the labels,
//! so a folder whose name says nothing is not taken for them.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indexmap::IndexMap;

use crate::files::paths::{Names, folder_of, last_part, tails, without_extension};
use crate::files::text::has_extension;

/// The words that say a folder holds labels.
const LABEL_WORDS: &str = "gt gts groundtruth truth label labels annotation annotations transcription transcriptions \
                           transcript transcripts reference references";
/// The words that say a folder holds a model's output.
const RUN_WORDS: &str = "ocr result results pred preds prediction predictions output outputs out run runs model models \
                         hypothesis hypotheses";
/// The words that say only that a folder holds text.
const TEXT_WORDS: &str = "txt text texts";
/// Chinese has no spaces, so these count anywhere in a name.
const CHINESE_LABEL_WORDS: [&str; 3] = ["标注", "标签", "真值"];
const CHINESE_RUN_WORDS: [&str; 4] = ["预测", "结果", "输出", "模型"];
/// With more folders than this, they are parts of something else, and none is given a role.
const MOST_FOLDERS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Labels,
    Run,
    Unknown,
}

pub(super) struct TextFolder<'a> {
    /// Its path from the root, with the last `/`.
    pub path: &'a str,
    pub role: Role,
    /// The file for each image that has one, by the image's index.
    pub texts: HashMap<usize, &'a str>,
    /// False if two of its files are named after one image, or if it has a folder for each.
    is_plain: bool,
    is_named_as_text: bool,
}

/// What a path says that its folder holds. One such as `results/labels` says both, and so is unknown.
fn role_in_name(path: &str) -> Option<Role> {
    let is_label = has_word(path, LABEL_WORDS) || CHINESE_LABEL_WORDS.iter().any(|word| path.contains(word));
    let is_run = has_word(path, RUN_WORDS) || CHINESE_RUN_WORDS.iter().any(|word| path.contains(word));
    match (is_label, is_run) {
        (true, true) => Some(Role::Unknown),
        (true, false) => Some(Role::Labels),
        (false, true) => Some(Role::Run),
        (false, false) => None,
    }
}

fn words_in(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether a name has one of `words`, which are written with spaces between them.
fn has_word(name: &str, words: &str) -> bool {
    words_in(name).any(|word| words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word)))
}

/// Whether a folder's path says that it holds text, and otherwise only what its image's path says too. So `set-txt` beside
/// `set-images` passes, and `tesseract/txt` does not.
fn is_named_as_text(path: &str, image: &str) -> bool {
    let of_image = Vec::from_iter(words_in(folder_of(image))).join(" ");
    has_word(path, TEXT_WORDS) && words_in(path).all(|word| has_word(word, TEXT_WORDS) || has_word(word, &of_image))
}

/// Groups the `unused` files by the folder in which their paths repeat those of the images.
fn matching_folders<'a>(images: &[String], unused: &[&'a str]) -> Vec<TextFolder<'a>> {
    let mut names = Names::default();
    for (index, image) in images.iter().enumerate() {
        let bare = without_extension(image);
        for name in [bare, last_part(image)].into_iter().chain(tails(bare)) {
            names.add(name, index);
        }
    }
    let texts = Vec::from_iter(unused.iter().copied().filter(|file| has_extension(Path::new(file), &["txt", "md"])));
    let mut folders = IndexMap::<&str, TextFolder>::new();
    for &file in &texts {
        let bare = without_extension(file);
        let bare = bare.strip_suffix(".gt").unwrap_or(bare);
        let Some((tail, image)) = tails(bare).find_map(|tail| Some((tail, names.get(tail)?))) else { continue };
        let path = &file[..bare.len() - tail.len()];
        // Parsers make a folder for each page, as in `out/page/auto/page.md`.
        let page_folder = path.find(&format!("/{}/", last_part(tail)));
        let path = page_folder.map_or(path, |at| &path[..=at]);
        let folder = folders.entry(path).or_insert_with(|| TextFolder {
            path,
            role: Role::Unknown,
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

/// The folders among the `unused` files, each with its role. `has_labels` says that the labels were found elsewhere.
pub(super) fn survey<'a>(images: &[String], unused: &[&'a str], has_labels: bool) -> Vec<TextFolder<'a>> {
    let mut folders = matching_folders(images, unused);
    let labels = if has_labels { Vec::new() } else { label_folders(&folders) };
    let has_labels = has_labels || !labels.is_empty();
    let role_of = |(index, folder): (usize, &TextFolder)| {
        let is_of_a_model = role_in_name(folder.path).map_or(has_labels, |role| role == Role::Run);
        match labels.contains(&index) {
            true => Role::Labels,
            false if is_of_a_model && is_one_whole_run(folder, &folders) => Role::Run,
            false => Role::Unknown,
        }
    };
    let roles = Vec::from_iter(folders.iter().enumerate().map(role_of));
    for (folder, role) in folders.iter_mut().zip(roles) {
        folder.role = role;
    }
    folders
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
    let those = |test: fn(&TextFolder) -> bool| Vec::from_iter((0..folders.len()).filter(|&at| test(&folders[at])));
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
    use super::Role::*;
    use super::*;

    fn roles(files: &str, has_labels: bool) -> Vec<Role> {
        let (images, texts): (Vec<&str>, Vec<&str>) = files.split(' ').partition(|file| file.ends_with(".png"));
        let images = Vec::from_iter(images.into_iter().map(str::to_owned));
        survey(&images, &texts, has_labels).into_iter().map(|folder| folder.role).collect()
    }

    #[test]
    fn a_folder_has_the_role_that_its_name_gives_it() {
        let cases: [(&str, &[Role]); 14] = [
            ("scans/1.png Ground_Truth/1.txt gpt/1.md", &[Labels, Run]),
            ("set-images/1.png set-txt/1.txt ocr-results/a/1.txt ocr-results/b/1.txt", &[Labels, Run, Run]),
            ("图片/1.png 人工标注/1.txt 识别结果/1.txt", &[Labels, Run]),
            ("train/im/1.png test/im/2.png train/txt/1.txt test/txt/2.txt", &[Labels, Labels]),
            ("im/a/1.png im/b/1.png truth/a/1.txt truth/b/1.txt m/a/1.txt", &[Labels, Run]),
            ("scans/1.png tesseract/1.txt", &[Unknown]),
            ("scans/1.png tesseract/txt/1.txt", &[Unknown]),
            ("scans/1.png ocr_text/1.txt", &[Run]),
            ("scans/1.png gt_v1/1.txt gt_v2/1.txt", &[Unknown, Unknown]),
            ("scans/1.png out/1.txt out/1.md pred/1.txt pred/old/1.txt", &[Unknown, Unknown, Run]),
            ("im/1.png im/2.png out/1/auto/1.md out/2/auto/2.md", &[Unknown]),
            ("im/1.png im/2.png results/easy/1.txt results/hard/2.txt", &[Unknown, Unknown]),
            ("im/index.png truth/index.txt site/index.md site/about.md", &[Labels]),
            ("scans/1.png scans/1.md docs/guide.md", &[]),
        ];
        for (files, expected) in cases {
            assert_eq!(roles(files, false), expected, "{files}");
        }
        assert_eq!(roles("1.png tesseract/1.txt old_labels/1.txt", true), [Run, Unknown]);
    }
}
