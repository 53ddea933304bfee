//! Collecting the statement files that a version keeps: those in which a source says what it is and how it may be used.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::error::{AtPath, Result, input_error};
use crate::files::folders::{entries, file_name};
use crate::files::images::IMAGE_EXTENSIONS;
use crate::files::live_files::read_file;
use crate::files::paths::{SET_FOLDERS, without_extension};
use crate::files::statements::is_statement;
use crate::model::free_name;

const MOST_BYTES: u64 = 8 << 20;

/// The statement files in these folders and in their usual subfolders: each content in hexadecimal, by the file's name.
/// Files with the same content are kept once, and different ones with the same name are numbered.
pub(super) fn statements<'a>(roots: impl Iterator<Item = &'a PathBuf>) -> Result<BTreeMap<String, String>> {
    let mut found = BTreeMap::new();
    let folders = roots.flat_map(|root| [root.clone()].into_iter().chain(SET_FOLDERS.map(|name| root.join(name))));
    for folder in folders.filter(|folder| !folder.is_symlink()) {
        for file in entries(&folder)? {
            let Some(content) = read_statement(&file)? else { continue };
            if found.values().any(|known| *known == content) {
                continue;
            }
            let name = file_name(&file);
            let stem = without_extension(&name);
            let extension = &name[stem.len()..];
            let free_stem = free_name(stem, |stem| found.contains_key(&format!("{stem}{extension}")));
            found.insert(free_stem + extension, content);
        }
    }
    Ok(found)
}

/// A file's content in hexadecimal, or None if it is no statement file.
fn read_statement(file: &Path) -> Result<Option<String>> {
    if !is_statement(&file_name(file)) {
        return Ok(None);
    }
    // A link could bring in any file on the computer, and a sample's image or label is no statement.
    let metadata = file.symlink_metadata().at_path(file)?;
    let belongs_to_a_sample = IMAGE_EXTENSIONS.iter().any(|extension| file.with_extension(extension).is_file());
    if !metadata.is_file() || belongs_to_a_sample {
        return Ok(None);
    }
    if metadata.len() > MOST_BYTES {
        let limit = MOST_BYTES >> 20;
        let error = input_error!(
            "a statement file can have {limit} MB at most. Move it out of the folder.",
            "说明文件不能超过 {limit} MB，请将它移出该文件夹。"
        );
        return Err(error.at(file.display()));
    }
    Ok(Some(hex::encode(read_file(file).at_path(file)?)))
}
