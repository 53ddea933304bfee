//! The list of contents that each folder of output has. It tells later which files Errata wrote there, and for what.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, BufWriter, Write};
use std::path::Path;

use serde::Deserialize;

use super::output_record::OutputRecord;
use crate::base::error::{AtPath, Result};
use crate::base::json::to_json;
use crate::files::live_files::open_file;
use crate::files::names::CaselessHash;
use crate::files::package::{Checksums, Package};

/// The content of the file. It is stored in users' folders, so its keys must stay.
#[derive(Deserialize)]
pub(super) struct Contents {
    /// The first release did not record it.
    pub written_by: Option<OutputRecord>,
    /// The SHA-256 of each file, by path. A file that still matches belongs to that output.
    pub files: HashMap<CaselessHash, CaselessHash>,
    /// By sample: the SHA-256 of each image that was not copied as a file.
    #[serde(default)]
    pub converted_images: HashMap<CaselessHash, CaselessHash>,
}

impl Contents {
    /// None if there is no such file, or it is no list of contents.
    pub fn read(path: &Path) -> Option<Self> {
        serde_json::from_reader(BufReader::new(open_file(path).ok()?)).ok()
    }

    /// Writes the list for a finished package. It goes line by line, since the list may be too long to hold in memory.
    pub fn write(path: &Path, written_by: &OutputRecord, package: Package) -> Result<()> {
        let mut file = BufWriter::new(File::create(path).at_path(path)?);
        write!(file, "{{\n  \"written_by\": {}", to_json(written_by)).at_path(path)?;
        write_checksums(&mut file, path, "files", &package.checksums)?;
        if !package.converted_images.is_empty() {
            write_checksums(&mut file, path, "converted_images", &package.converted_images)?;
        }
        writeln!(file, "\n}}").at_path(path)?;
        file.flush().at_path(path)
    }
}

/// Writes one more member of the JSON object. `path` is for messages.
fn write_checksums(file: &mut impl Write, path: &Path, key: &str, checksums: &Checksums) -> Result<()> {
    write!(file, ",\n  \"{key}\": {{").at_path(path)?;
    let mut separator = "";
    checksums.each(|name, sha256| {
        write!(file, "{separator}\n    {}: \"{sha256}\"", to_json(name)).at_path(path)?;
        separator = ",";
        Ok(())
    })?;
    let indent = if checksums.is_empty() { "" } else { "\n  " };
    write!(file, "{indent}}}").at_path(path)
}
