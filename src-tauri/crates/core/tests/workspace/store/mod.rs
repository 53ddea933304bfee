//! The workspace file: its safety, its backups and the images that it may read.

mod backups;
mod damage;
mod image_access;
mod migration;
mod restore;
mod workspace_file;
pub mod write_ahead;

use crate::support::Folder;

const FIRST_FORMAT: &[u8] = include_bytes!("../../fixtures/format-1.errata");

fn bytes_of(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}
