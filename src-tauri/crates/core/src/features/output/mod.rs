//! Where output goes: the checks that a folder or a file may be written, and replacing earlier output atomically.
//!
//! Exports, reports and generated sets all write through it. It knows none of their formats.

mod checks;
mod contents;
mod folder;
mod image_copies;
mod output_record;
mod privacy;
mod replacing;

pub(crate) use folder::OutputFolder;
pub(crate) use output_record::{OutputKind, OutputRecord};

/// The file in which an export or a generated set lists what it wrote.
pub(crate) const CONTENTS: &str = "export.json";
