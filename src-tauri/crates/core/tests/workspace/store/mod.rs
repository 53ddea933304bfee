//! The workspace file: its safety, its backups and the images that it may read.

pub mod backups;
mod image_access;
mod restore;
mod workspace_file;
pub mod write_ahead;
