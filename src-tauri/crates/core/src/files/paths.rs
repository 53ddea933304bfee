//! Paths and names as text, in the forms that users' files write them: normalising, taking apart and matching.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use sha2::{Digest, Sha256};
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Where a set keeps its manifest, if not at its root.
pub(crate) const SET_FOLDERS: [&str; 2] = ["测试集", "testset"];
/// The name of that folder in an earlier release of the benchmark.
const FORMER_SET_FOLDER: &str = "code_ocr_eval_dataset_v3";

/// The normalised path: with `/` between its parts, and without `.` or a `..` that can be resolved.
pub(crate) fn tidy(written: &str) -> String {
    let mut parts = Vec::new();
    for part in written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    let lead = if written.starts_with(['/', '\\']) { "/" } else { "" };
    format!("{lead}{}", parts.join("/"))
}

/// The key by which records about one image are joined: its normalised path, without the set's own top folder.
pub(crate) fn join_key(written: &str) -> String {
    let path = tidy(written);
    match path.split_once('/') {
        Some((first, rest)) if SET_FOLDERS.contains(&first) || first == FORMER_SET_FOLDER => rest.to_owned(),
        _ => path,
    }
}

/// The path from `root` to the file, with `/` between its parts.
pub(crate) fn relative(file: &Path, root: &Path) -> String {
    let path = pathdiff::diff_paths(file, root).unwrap_or_else(|| file.to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub(crate) fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The folder of a path, with its last `/`. It is empty for a file at the root.
pub(crate) fn folder_of(file: &str) -> &str {
    &file[..file.len() - last_part(file).len()]
}

pub(crate) fn without_extension(path: &str) -> &str {
    let name = last_part(path);
    match name.rfind('.') {
        Some(dot) if dot > 0 => &path[..path.len() - name.len() + dot],
        _ => path,
    }
}

/// Whether a normalised path is absolute or starts with `..`. It was then written in another place, so only its end is
/// of use here.
pub(crate) fn is_from_elsewhere(path: &str) -> bool {
    path.starts_with('/') || path.starts_with("../") || path.get(1..3) == Some(":/")
}

/// The path without its first part, then without its first two, and so on.
pub(crate) fn tails(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[slash + 1..])
}

/// The folder itself, then the one that it lies in, and so on. Each has its last `/`, and the root is the empty one.
pub(crate) fn folders_from(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| Some(folder_of(folder.strip_suffix('/')?)))
}

/// The name in Unicode's composed form (NFC). A Mac may store `é` as `e` and an accent, and a file that names it may not.
pub(crate) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) { name.into() } else { name.nfc().collect::<String>().into() }
}

/// A path from `root` as the disk spells it, which may be in another Unicode form. None if no file is there.
pub(crate) fn file_at(root: &Path, path: &str) -> Option<String> {
    if root.join(path).is_file() {
        return Some(path.to_owned());
    }
    if path.is_ascii() {
        return None;
    }
    let with_part = |found: String, part: &str| {
        let spellings = [part.to_owned(), part.nfc().collect(), part.nfd().collect()];
        spellings.into_iter().map(|part| format!("{found}{part}")).find(|path| root.join(path).exists())
    };
    path.split_inclusive('/').try_fold(String::new(), with_part).filter(|path| root.join(path).is_file())
}

/// An index from names to numbers. A name is found as written, or else in another letter case or Unicode form. A name
/// that fits several numbers finds none.
#[derive(Default)]
pub(crate) struct Names {
    as_written: HashMap<Fingerprint, u32>,
    /// The folded form of each name that differs from it.
    folded: HashMap<Fingerprint, u32>,
}

/// A hash that stands for a name of any length. It is 96 bits of SHA-256, so collisions do not happen by chance.
#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(from = "String")]
pub(crate) struct Fingerprint([u8; 12]);

impl Fingerprint {
    pub fn of(name: &str) -> Self {
        let hash = Sha256::digest(name);
        Self(std::array::from_fn(|at| hash[at]))
    }
}

impl From<String> for Fingerprint {
    fn from(name: String) -> Self {
        Self::of(&name)
    }
}

/// Stands for the index of a name that several things have.
const SEVERAL: u32 = u32::MAX;

/// The name in lower case and in NFC, so that names which differ only in letter case or Unicode form are equal.
pub(crate) fn folded(name: &str) -> String {
    composed(name).to_lowercase()
}

/// The index if both agree on it, and otherwise `SEVERAL`.
fn agreed(one: u32, other: u32) -> u32 {
    if one == other { one } else { SEVERAL }
}

impl Names {
    pub fn add(&mut self, name: &str, index: usize) {
        let index = index as u32;
        let folded = folded(name);
        let add = |names: &mut HashMap<_, u32>, name: &str| {
            names.entry(Fingerprint::of(name)).and_modify(|known| *known = agreed(*known, index)).or_insert(index);
        };
        add(&mut self.as_written, name);
        if folded != name {
            add(&mut self.folded, &folded);
        }
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.find(name).filter(|found| *found != SEVERAL).map(|found| found as usize)
    }

    /// Whether several things have this name.
    pub fn is_shared(&self, name: &str) -> bool {
        self.find(name) == Some(SEVERAL)
    }

    fn find(&self, name: &str) -> Option<u32> {
        let in_any_spelling = || {
            let folded = Fingerprint::of(&folded(name));
            [&self.as_written, &self.folded].into_iter().filter_map(|names| names.get(&folded).copied()).reduce(agreed)
        };
        self.as_written.get(&Fingerprint::of(name)).copied().or_else(in_any_spelling)
    }
}

/// An index of paths by each folder that they lie under. It tells apart paths that end alike, such as `train/images/1` and
/// `val/images/1`, by where the file that asks for one lies.
#[derive(Default)]
pub(crate) struct NamesByFolder(Names);

impl NamesByFolder {
    /// Adds each ending of `path` under each of its folders. `path` starts in the folder `top`, which has its last `/`.
    pub fn add(&mut self, top: &str, path: &str, index: usize) {
        for folder in folders_from(folder_of(path)) {
            let rest = &path[folder.len()..];
            for ending in [rest].into_iter().chain(tails(rest)) {
                self.0.add(&format!("{top}{folder}\0{ending}"), index);
            }
        }
    }

    /// The only path with this ending under `folder`, or else under the nearest folder above it that has any.
    pub fn nearest_to(&self, folder: &str, ending: &str) -> Option<usize> {
        folders_from(folder).find_map(|folder| self.0.get(&format!("{folder}\0{ending}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_several_paths_end_in_finds_the_nearest_if_there_is_one() {
        let mut names = NamesByFolder::default();
        for (index, path) in ["train/im/1", "val/im/a/1", "test/a/1", "test/b/1"].into_iter().enumerate() {
            names.add("", path, index);
        }
        let asked =
            [("train/pred/", "1"), ("val/out/x/", "a/1"), ("test/pred/", "b/1"), ("test/pred/", "1"), ("pred/", "1")];
        assert_eq!(
            asked.map(|(folder, ending)| names.nearest_to(folder, ending)),
            [Some(0), Some(1), Some(3), None, None]
        );
    }

    #[test]
    fn another_letter_case_finds_a_name_only_while_it_is_the_one_such_name() {
        let mut names = Names::default();
        for (index, name) in ["Scan", "scan", "Page", "note"].into_iter().enumerate() {
            names.add(name, index);
        }
        let found = ["Scan", "scan", "SCAN", "page", "NOTE", "other"].map(|name| names.get(name));
        assert_eq!(found, [Some(0), Some(1), None, Some(2), Some(3), None]);
    }
}
