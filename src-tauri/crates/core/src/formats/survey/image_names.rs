//! An index of a folder's images, by the ways that other files name them.

use std::cell::OnceCell;

use crate::files::image_places::is_image_name;
use crate::files::paths::{Names, NamesByFolder, last_part, tails, tidy, without_extension};

pub(super) struct ImageNames<'a> {
    pub paths: &'a [String],
    /// Built when it is first needed, since many folders have no file that asks.
    names: OnceCell<Names>,
    /// Only the images whose name another has too.
    by_folder: OnceCell<NamesByFolder>,
}

impl<'a> ImageNames<'a> {
    pub fn of(paths: &'a [String]) -> Self {
        Self { paths, names: OnceCell::new(), by_folder: OnceCell::new() }
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let mut names = Names::default();
            for (index, image) in self.paths.iter().enumerate() {
                let bare = without_extension(image);
                for name in [bare, last_part(image)].into_iter().chain(tails(bare)) {
                    names.add(name, index);
                }
            }
            names
        })
    }

    /// The image with this file name, or whose path without its extension ends so.
    pub fn get(&self, name: &str) -> Option<usize> {
        self.names().get(name)
    }

    pub fn is_shared(&self, name: &str) -> bool {
        self.names().is_shared(name)
    }

    /// The same as `get`, for a name that is written in `folder`. Of several images with that name, it means the nearest.
    pub fn nearest_to(&self, folder: &str, name: &str) -> Option<usize> {
        if !self.is_shared(name) {
            return self.get(name);
        }
        let by_folder = self.by_folder.get_or_init(|| {
            let mut names = NamesByFolder::default();
            for (index, image) in self.paths.iter().enumerate() {
                let bare = without_extension(image);
                if self.is_shared(last_part(bare)) {
                    names.add("", bare, index);
                }
            }
            names
        });
        by_folder.nearest_to(folder, name)
    }

    /// The image that a table's cell names. `folder` is the table's own, with its last `/`.
    pub fn in_cell(&self, folder: &str, written: &str) -> Option<usize> {
        let path = tidy(written.trim());
        let bare = if is_image_name(&path) { without_extension(&path) } else { &path };
        let by_ending = || {
            tails(bare).find_map(|tail| self.get(tail).filter(|&image| without_extension(&self.paths[image]) == tail))
        };
        let beside = (!folder.is_empty()).then(|| self.get(&format!("{folder}{bare}"))).flatten();
        beside.or_else(|| self.nearest_to(folder, bare)).or_else(|| self.get(&path)).or_else(by_ending)
    }
}
