//! Grouping the files of a folder by the image that each describes.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::PageFile;
use super::roles::Role;
use crate::base::message::Notices;
use crate::files::paths::{folder_of, last_part, without_extension};
use crate::formats::reading::{ImageSearch, expected_path};

/// A file's name without one extension, then without two, and so on. So `scan.gt.xml` and `scan.ocr.xml` both have the
/// stem `scan`.
fn stems(file: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(last_part(file)), |name| name.rsplit_once('.').map(|(stem, _)| stem)).skip(1)
}

/// Groups the files by their image. If the image is missing, an engine's output joins the ground truth that has its
/// page's name.
pub(super) fn by_image<'a>(
    mut files: Vec<PageFile<'a>>,
    search: &ImageSearch,
    notices: &mut Notices,
) -> IndexMap<String, Vec<PageFile<'a>>> {
    let mut groups: IndexMap<String, Vec<PageFile>> = IndexMap::new();
    let mut by_stem: HashMap<String, String> = HashMap::new();
    files.sort_by_key(|it| (it.role == Role::NamedOutput, it.parsed.image.is_none()));
    for it in files {
        let written = it.parsed.image.as_deref();
        let named = written.map(|name| without_extension(last_part(name)));
        let stems: Vec<&str> = named.into_iter().chain(stems(it.file)).collect();
        let own = stems.first().copied().unwrap_or(it.file);
        let expected = expected_path(it.file, written.unwrap_or(&format!("{own}.png")));
        let known = || {
            let image = stems
                .iter()
                .filter(|stem| named.is_none_or(|named| named == **stem))
                .find_map(|stem| by_stem.get(*stem))?;
            let first = &groups[image][0];
            let is_of_another_book =
                (first.role, first.dialect) == (it.role, it.dialect) && it.role != Role::NamedOutput;
            (!is_of_another_book && !groups.contains_key(&expected)).then(|| image.clone())
        };
        let found = written.and_then(|name| search.find_for_tool(it.file, name, notices));
        let found = found.or_else(|| stems.iter().find_map(|stem| search.find_by_stem(it.file, stem)));
        let image = found.or_else(known).unwrap_or(expected);
        by_stem.entry(own.to_owned()).or_insert_with(|| image.clone());
        groups.entry(image).or_default().push(it);
    }
    join_copies(&mut groups);
    groups
}

/// The last number in a file's name, without its leading zeros.
fn page_number(file: &str) -> Option<&str> {
    let mut numbers = without_extension(last_part(file)).rsplit(|c: char| !c.is_ascii_digit());
    numbers.find(|number| !number.is_empty()).map(|number| number.trim_start_matches('0'))
}

/// Moves engines' output for a copy of a scan to the ground truth of the scan itself. OCR-D's engines name the binarised
/// copy that they read. It is the same page if it has the same size, and its file has the same number as only one file of
/// ground truth.
fn join_copies(groups: &mut IndexMap<String, Vec<PageFile>>) {
    let is_truth = |it: &PageFile| !it.role.is_output();
    let mut by_number: HashMap<&str, Option<usize>> = HashMap::new();
    for (index, files) in groups.values().enumerate() {
        if let Some(number) = files.iter().find(|it| is_truth(it)).and_then(|truth| page_number(truth.file)) {
            by_number.entry(number).and_modify(|only| *only = None).or_insert(Some(index));
        }
    }
    for copy in 0..groups.len() {
        let first = &groups[copy][0];
        let is_of_a_copy = !groups[copy].iter().any(is_truth) && first.parsed.size.is_some();
        let scan = page_number(first.file).and_then(|number| *by_number.get(number)?).filter(|_| is_of_a_copy);
        let folder_of_image = |group: usize| groups.get_index(group).map(|(image, _)| folder_of(image));
        if let Some(scan) = scan.filter(|&scan| {
            groups[scan][0].parsed.size == first.parsed.size && folder_of_image(scan) != folder_of_image(copy)
        }) {
            let files = std::mem::take(&mut groups[copy]);
            groups[scan].extend(files);
        }
    }
    groups.retain(|_, files| !files.is_empty());
}
