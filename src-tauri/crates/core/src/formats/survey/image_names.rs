//! An index of a folder's images, by the ways that other files name them.

use std::cell::OnceCell;

use crate::files::image_places::is_image_name;
use crate::files::paths::{Names, last_part, tails, tidy, without_extension};

pub(super) struct ImageNames<'a> {
    pub paths: &'a [String],
    /// Built when it is first needed, since many folders have no file that asks.
    names: OnceCell<Names>,
}

impl<'a> ImageNames<'a> {
    pub fn of(paths: &'a [String]) -> Self {
        Self { paths, names: OnceCell::new() }
    }

    /// The image with this file name, or whose path without its extension ends so.
    pub fn get(&self, name: &str) -> Option<usize> {
        let build = || {
            let mut names = Names::default();
            for (index, image) in self.paths.iter().enumerate() {
                let bare = without_extension(image);
                for name in [bare, last_part(image)].into_iter().chain(tails(bare)) {
                    names.add(name, index);
                }
            }
            names
        };
        self.names.get_or_init(build).get(name)
    }

    /// The image that a table's cell names. `folder` is the table's own, with its last `/`.
    pub fn in_cell(&self, folder: &str, written: &str) -> Option<usize> {
        let path = tidy(written.trim());
        let bare = if is_image_name(&path) { without_extension(&path) } else { &path };
        let by_ending = || {
            tails(bare).find_map(|tail| self.get(tail).filter(|&image| without_extension(&self.paths[image]) == tail))
        };
        let beside = (!folder.is_empty()).then(|| self.get(&format!("{folder}{bare}"))).flatten();
        beside.or_else(|| self.get(bare)).or_else(|| self.get(&path)).or_else(by_ending)
    }
}
