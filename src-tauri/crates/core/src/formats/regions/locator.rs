//! Finding the image that a tool's file names, after its folder was renamed, moved or copied from a server.

use crate::base::error::Result;
use crate::base::message::{Notices, localised};
use crate::files::folders::entries;
use crate::files::image_places::is_image_name;
use crate::files::paths::{Names, file_at, is_from_elsewhere, last_part, relative, tails, tidy, without_extension};
use crate::formats::Input;

/// With its last `/`, and empty at the root.
pub(crate) fn folder_of(file: &str) -> &str {
    &file[..file.len() - last_part(file).len()]
}

/// Servers store a space in a name as `_`.
fn name_key(path: &str) -> String {
    last_part(path).replace(' ', "_")
}

/// Every path here is from the root.
pub(crate) struct Locator<'a> {
    input: &'a Input<'a>,
    images: Vec<String>,
    paths: Names,
    names: Names,
    /// Paths and names without their extension.
    stems: [Names; 2],
}

impl<'a> Locator<'a> {
    pub fn new(input: &'a Input<'a>) -> Result<Self> {
        let mut images = input.files.clone();
        if !input.is_folder {
            // A single file may lie anywhere, so the folders under its own are not searched.
            let near = [entries(&input.root)?, entries(&input.root.join("images"))?].concat();
            images = near.iter().map(|file| relative(file, &input.root)).collect();
        }
        images.retain(|file| is_image_name(file));
        let (mut paths, mut names, mut stems) = <(Names, Names, [Names; 2])>::default();
        for (index, image) in images.iter().enumerate() {
            paths.add(image, index);
            names.add(&name_key(image), index);
            stems[0].add(without_extension(image), index);
            stems[1].add(without_extension(last_part(image)), index);
        }
        Ok(Self { input, images, paths, names, stems })
    }

    /// The whole path is tried from the folder of `file`, from above it and from the root. Only then does its end count,
    /// as it must once that folder has been renamed.
    pub fn find(&self, file: &str, written: &str, notices: &mut Notices) -> Option<String> {
        let (folder, written) = (folder_of(file), tidy(written.trim()));
        let whole = [format!("{folder}{written}"), format!("{folder}../{written}"), written.clone()];
        let ends = tails(&written).map(|tail| format!("{folder}{tail}"));
        let listed = |path: &String| self.paths.get(&tidy(path)).map(|index| self.images[index].clone());
        let at = |path: String| listed(&path).or_else(|| file_at(&self.input.root, &tidy(&path)));
        let mut guesses = whole[..1].iter().cloned().chain(ends).chain(whole[1..].iter().cloned());
        whole.iter().find_map(listed).or_else(|| guesses.find_map(at)).or_else(|| {
            let named = Some(&self.images[self.names.get(&name_key(&written))?]).filter(|it| self.is_free(it, file))?;
            if written.contains('/') && !is_from_elsewhere(&written) && !written.ends_with(named) {
                let message = localised!("Images that were found by their name alone", "仅凭文件名找到的图片");
                notices.add(message, format!("{written} → {named}"));
            }
            Some(named.clone())
        })
    }

    /// The image of that name with any extension: beside `file`, or else the only one.
    pub fn find_stem(&self, file: &str, stem: &str) -> Option<String> {
        let index = self.stems[0].get(&format!("{}{stem}", folder_of(file))).or_else(|| self.stems[1].get(stem))?;
        Some(self.images[index].clone()).filter(|image| self.is_free(image, file))
    }

    /// An image in another folder, beside a namesake of `file`, is that one's.
    fn is_free(&self, image: &str, file: &str) -> bool {
        let folder = folder_of(image);
        folder == folder_of(file) || !self.input.root.join(folder).join(last_part(file)).exists()
    }

    pub fn has_namesake(&self, file: &str) -> bool {
        self.stems[0].get(without_extension(file)).is_some()
    }

    /// Where an image that was not found belongs.
    pub fn expected(file: &str, written: &str) -> String {
        let written = tidy(written.trim());
        let path = if is_from_elsewhere(&written) { written.trim_start_matches(['.', '/']) } else { &written };
        format!("{}{path}", folder_of(file))
    }
}
