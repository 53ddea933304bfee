//! The search for the image that a record names, after its folder was renamed, moved or copied from a server.
//!
//! There is one search, `first_of`, which tries guesses in order. Formats disagree on what a path is relative to, and
//! one name may be in several of those places, so each convention has its own order of guesses. Nothing is fetched.
//!
//! Every path that is returned is from the root. `list` is the path of the file that holds the record.

use std::path::Path;

use percent_encoding::percent_decode_str;

use super::Input;
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::message::{Notices, localised};
use crate::files::folders::{entries, is_hidden};
use crate::files::image_places::{is_image_name, is_url};
use crate::files::images::IMAGE_EXTENSIONS;
use crate::files::names::SHORT_HASH;
use crate::files::paths::{
    Names, file_at, folder_of, is_from_elsewhere, join_key, last_part, relative, tails, tidy, without_extension,
};

const NEARBY_DEPTH: usize = 4;
const NEARBY_FILES: usize = 500_000;

pub(crate) struct ImageSearch<'a> {
    root: &'a Path,
    /// Empty unless the search was made with `indexed`.
    index: ImageIndex,
}

/// One place to look.
enum Guess {
    /// The file at this path, in either Unicode form. With an index, letter case does not matter either.
    At(String),
    /// The same, but only among the indexed images.
    Indexed(String),
    /// This path with its extension in lower or upper case, which needs no listing of a large folder.
    OtherExtensionCase(String),
}

use Guess::{At, Indexed, OtherExtensionCase};

impl<'a> ImageSearch<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, index: ImageIndex::default() }
    }

    /// A search that can also find the input's images by their name or stem alone.
    pub fn indexed(input: &'a Input) -> Result<Self> {
        let files = if input.is_folder {
            input.files.clone()
        } else {
            // A single file may be anywhere, so the folders below its own are not listed.
            let near = [entries(&input.root)?, entries(&input.root.join("images"))?].concat();
            near.iter().map(|file| relative(file, &input.root)).collect()
        };
        Ok(Self { root: &input.root, index: ImageIndex::new(files) })
    }

    /// A search that can find by its name an image in the folders just below the root. The root may be anywhere, so only
    /// so many files are listed.
    pub fn nearby(root: &'a Path) -> Self {
        let walk = walkdir::WalkDir::new(root).max_depth(NEARBY_DEPTH).into_iter();
        let walk = walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy()));
        let files = walk.flatten().take(NEARBY_FILES).map(|entry| relative(entry.path(), root));
        Self { root, index: ImageIndex::new(files.collect()) }
    }

    /// The only indexed image with a path's file name.
    pub fn only_one_named(&self, path: &str) -> Option<String> {
        self.index.get(&self.index.names, &name_key(path))
    }

    fn first_of(&self, guesses: impl IntoIterator<Item = Guess>) -> Option<String> {
        guesses.into_iter().find_map(|guess| match guess {
            At(path) => self.index.get(&self.index.paths, &path).or_else(|| file_at(self.root, &path)),
            Indexed(path) => self.index.get(&self.index.paths, &path),
            OtherExtensionCase(path) => {
                let (stem, extension) = path.rsplit_once('.')?;
                let extensions = [extension.to_lowercase(), extension.to_uppercase()];
                extensions.iter().find_map(|extension| file_at(self.root, &format!("{stem}.{extension}")))
            }
        })
    }

    /// For a path from the root, an absolute path or a URL. It gives where the image should be if it is missing.
    pub fn locate(&self, written: &str) -> String {
        let path = if is_url(written) { path_of_url(written) } else { tidy(written) };
        let as_written = self.relative_if_absolute(&path).unwrap_or_else(|| path.clone());
        let mut guesses = vec![At(as_written.clone())];
        if is_url(written) || is_from_elsewhere(&path) {
            guesses.extend(tails(&path).filter(|tail| !tail.starts_with("../")).map(|tail| At(tail.to_owned())));
            guesses.push(At(format!("images/{}", last_part(&path))));
        }
        guesses.push(OtherExtensionCase(as_written.clone()));
        self.first_of(guesses).unwrap_or(as_written)
    }

    /// For Benchmark v5, whose paths may add or leave out the set's subfolder. `set_folders` are the names that this
    /// may have. It gives where the file should be if it is missing, and finds the files of labels too.
    pub fn locate_for_v5(&self, list_folder: &str, set_folders: &[&str], written: &str) -> String {
        let path = tidy(written);
        let in_set = join_key(written);
        let as_written = match self.relative_if_absolute(&path) {
            Some(path) => path,
            None if path != in_set => path.clone(),
            None => tidy(&format!("./{list_folder}/{path}")),
        };
        let mut guesses = vec![At(as_written.clone()), At(in_set.clone())];
        guesses.extend(set_folders.iter().map(|folder| At(format!("{folder}/{in_set}"))));
        if is_from_elsewhere(&path) {
            guesses.extend(tails(&path).map(|tail| At(tail.to_owned())));
        }
        self.first_of(guesses).unwrap_or(as_written)
    }

    /// For OmniDocBench, which keeps every image directly in `images/`. That is where a missing one should be.
    pub fn locate_for_page(&self, written: &str) -> String {
        let path = tidy(written);
        let name = last_part(written);
        let usual = format!("images/{name}");
        self.first_of([usual.clone(), format!("images/{path}"), path, name.to_owned()].map(At)).unwrap_or(usual)
    }

    /// For a list of rows, whose paths are from its own folder, or from one of the `subfolders` of that. It gives where
    /// the image should be if it is missing. A URL or an absolute path then stays as it was written.
    pub fn locate_for_row(&self, list: &str, subfolders: &[&str], written: &str) -> String {
        let beside = |path: &str| tidy(&format!("{list}/../{path}"));
        let path = tidy(written);
        let is_absolute = is_from_elsewhere(&path) && !path.starts_with("../");
        if is_url(written) || written.starts_with("data:") || is_absolute {
            let list_folder = self.root.join(list).with_file_name("");
            let near = beside(&ImageSearch::new(&list_folder).locate(written));
            return self.first_of([At(near)]).unwrap_or_else(|| written.to_owned());
        }
        let others = subfolders.iter().chain(&["images", ".."]).map(|folder| beside(&format!("{folder}/{path}")));
        let guesses = [beside(&path), path.clone()].into_iter().chain(others);
        self.first_of(guesses.map(At)).unwrap_or_else(|| beside(&path))
    }

    /// For a table's cell, which may leave out `images/` and the extension.
    pub fn find_for_cell(&self, written: &str) -> Option<String> {
        if is_url(written) || written.starts_with("data:") {
            return None;
        }
        let path = tidy(written);
        let names = match is_image_name(&path) {
            true => vec![path],
            false => IMAGE_EXTENSIONS.iter().map(|extension| format!("{path}.{extension}")).collect(),
        };
        self.first_of(names.iter().flat_map(|name| [At(name.clone()), At(format!("images/{name}"))]))
    }

    /// For an annotation tool, whose paths may be from the list's folder, from the folder above or from the root.
    ///
    /// Whole paths are tried first. Then the path's end is, since the folder may have been renamed, and last its name.
    pub fn find_for_tool(&self, list: &str, written: &str, notices: &mut Notices) -> Option<String> {
        let folder = folder_of(list);
        let path = tidy(written.trim());
        let beside = |path: &str| tidy(&format!("{folder}{path}"));
        let above = beside(&format!("../{path}"));
        let mut guesses = Vec::from([beside(&path), above.clone(), path.clone()].map(Indexed));
        guesses.push(At(beside(&path)));
        guesses.extend(tails(&path).map(|tail| At(beside(tail))));
        guesses.extend([At(above), At(path.clone())]);
        self.first_of(guesses).or_else(|| self.find_by_name(list, &path, notices))
    }

    /// The only indexed image with the path's file name.
    fn find_by_name(&self, list: &str, path: &str, notices: &mut Notices) -> Option<String> {
        let image = self.only_one_named(path).filter(|image| self.may_belong(image, list))?;
        if path.contains('/') && !is_from_elsewhere(path) && !path.ends_with(&image) {
            let message = localised!("Images that were found by their name alone", "仅凭文件名找到的图片");
            notices.add(message, format!("{path} → {image}"));
        }
        Some(image)
    }

    /// The indexed image with this stem and any extension: the one beside `list`, or else the only one.
    pub fn find_by_stem(&self, list: &str, stem: &str) -> Option<String> {
        let beside = self.index.get(&self.index.paths_without_extension, &format!("{}{stem}", folder_of(list)));
        beside.or_else(|| self.index.get(&self.index.stems, stem)).filter(|image| self.may_belong(image, list))
    }

    /// Whether an indexed image differs from this file only in its extension.
    pub fn has_image_named_like(&self, file: &str) -> bool {
        self.index.paths_without_extension.get(without_extension(file)).is_some()
    }

    /// False for an image in another folder that has a list of the same name: the image belongs to that list.
    fn may_belong(&self, image: &str, list: &str) -> bool {
        let folder = folder_of(image);
        folder == folder_of(list) || !self.root.join(folder).join(last_part(list)).exists()
    }

    fn relative_if_absolute(&self, path: &str) -> Option<String> {
        Path::new(path).is_absolute().then(|| relative(Path::new(path), self.root))
    }
}

/// Where an image should be that `find_for_tool` did not find.
pub(crate) fn expected_path(list: &str, written: &str) -> String {
    let written = tidy(written.trim());
    let path = if is_from_elsewhere(&written) { written.trim_start_matches(['.', '/']) } else { &written };
    format!("{}{path}", folder_of(list))
}

/// A folder's images, by each of the ways that a record may name one.
#[derive(Default)]
struct ImageIndex {
    images: Vec<String>,
    paths: Names,
    paths_without_extension: Names,
    names: Names,
    stems: Names,
}

impl ImageIndex {
    fn new(mut files: Vec<String>) -> Self {
        files.retain(|file| is_image_name(file));
        let mut index = Self::default();
        for (number, image) in files.iter().enumerate() {
            index.paths.add(image, number);
            index.paths_without_extension.add(without_extension(image), number);
            index.names.add(&name_key(image), number);
            index.stems.add(without_extension(last_part(image)), number);
        }
        Self { images: files, ..index }
    }

    /// `names` is one of this index's tables.
    fn get(&self, names: &Names, name: &str) -> Option<String> {
        if self.images.is_empty() {
            return None;
        }
        names.get(name).map(|number| self.images[number].clone())
    }
}

/// A path's file name as servers store it, with `_` for a space.
fn name_key(path: &str) -> String {
    last_part(path).replace(' ', "_")
}

/// A URL's host and path. The password and the query are left out, since they may hold a key.
fn path_of_url(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let rest = rest.split(['?', '#']).next().unwrap_or(rest);
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    let host = host.rsplit('@').next().unwrap_or(host).replace(':', "_");
    let path = tidy(&format!("{host}/{}", percent_decode_str(path).decode_utf8_lossy()));
    let path = path.trim_start_matches("../");
    if is_image_name(path) { path.to_owned() } else { format!("{path}-{}.png", &sha256(url)[..SHORT_HASH]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asserts that the search finds each of `files` in turn, as the ones before it are deleted.
    fn assert_order(files: &[&str], search: impl Fn(&ImageSearch) -> String) {
        let root = tempfile::tempdir().unwrap();
        for file in files.iter().map(|file| root.path().join(file)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        for file in files {
            assert_eq!(search(&ImageSearch::new(root.path())), *file);
            std::fs::remove_file(root.path().join(file)).unwrap();
        }
    }

    #[test]
    fn a_url_is_found_by_its_longest_ending() {
        let files = ["host/x/a.png", "x/a.png", "a.png", "images/a.png"];
        assert_order(&files, |search| search.locate("https://user:secret@host/x/a.png?key=1"));
    }

    #[test]
    fn a_path_is_found_in_another_unicode_form() {
        assert_order(&["e\u{301}.png"], |search| {
            search.locate("https://host/\u{e9}.png").replace('\u{e9}', "e\u{301}")
        });
    }

    #[test]
    fn v5_prefers_the_folder_of_its_list() {
        let files = ["lists/x/a.png", "x/a.png", "testset/x/a.png"];
        assert_order(&files, |search| search.locate_for_v5("lists", &["testset"], "x/a.png"));
    }

    #[test]
    fn a_page_prefers_the_images_folder() {
        let files = ["images/a.png", "images/x/a.png", "x/a.png", "a.png"];
        assert_order(&files, |search| search.locate_for_page("x/a.png"));
    }

    #[test]
    fn a_row_prefers_the_root_to_the_folder_above_its_list() {
        let files = ["p/q/a.png", "a.png", "p/q/val/a.png", "p/q/images/a.png", "p/a.png"];
        assert_order(&files, |search| search.locate_for_row("p/q/rows.jsonl", &["val"], "a.png"));
    }

    #[test]
    fn a_tool_prefers_the_folder_above_its_list_to_the_root() {
        let files = ["p/q/x/a.png", "p/q/a.png", "p/x/a.png", "x/a.png"];
        assert_order(&files, |search| {
            search.find_for_tool("p/q/Label.txt", "x/a.png", &mut Notices::default()).unwrap()
        });
    }

    #[test]
    fn a_cell_may_leave_out_the_folder_and_the_extension() {
        assert_order(&["a.png", "images/a.png"], |search| search.find_for_cell("a").unwrap());
    }
}
