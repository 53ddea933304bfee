//! Recognising the folders that Errata wrote: exports, reports and generated sets. Each lists its files with their
//! SHA-256.

use std::collections::{HashMap, HashSet};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::SourceSample;
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::files::folders::files_under;
use crate::files::live_files::{file_sha256, open_file};
use crate::files::paths::{Fingerprint, composed, folder_of, last_part, relative};

/// The file that lists the contents of an export or a generated set.
const EXPORT_LIST: &str = "export.json";
/// The same for a report.
const REPORT_LIST: &str = "contents.json";
/// How many folders deep an export's files of labels may lie, as in `train/Label.txt`.
const DEEPEST: usize = 2;

/// The parts of such a list that an import reads.
#[derive(Deserialize)]
struct OutputListing {
    /// None in a list that the first release wrote.
    written_by: Option<WrittenBy>,
    files: HashMap<Fingerprint, Checksum>,
}

#[derive(Deserialize)]
struct WrittenBy {
    /// The heads of the workspace's log.
    workspace: Vec<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Checksum(Fingerprint);

/// It must be a SHA-256, so that another program's file of the same name is not taken for a list.
impl TryFrom<String> for Checksum {
    type Error = hex::FromHexError;

    fn try_from(sha256: String) -> std::result::Result<Self, Self::Error> {
        hex::decode_to_slice(&sha256, &mut [0; 32]).map(|()| Self(Fingerprint::of(&sha256)))
    }
}

/// Whether files are ones that Errata exported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exported {
    No,
    /// They are as they were written. Another workspace's export counts as this, changed or not.
    Unchanged,
    Changed,
}

impl Exported {
    /// The state of one sample of those files, whose own record may tell more.
    pub fn for_sample(self, sample: &SourceSample) -> Self {
        let has_stated_label = || match (&sample.label, &sample.stated_label_sha256) {
            (Some(label), Some(stated)) => sha256(label) == *stated,
            _ => false,
        };
        match self {
            Self::No if sample.was_exported => Self::Changed,
            Self::Changed if has_stated_label() => Self::Unchanged,
            other => other,
        }
    }
}

/// A folder that Errata wrote.
pub(crate) struct OwnOutput {
    folder: PathBuf,
    list: OutputListing,
}

impl OwnOutput {
    fn listed_in(file: &Path) -> Option<Self> {
        let list = serde_json::from_reader(BufReader::new(open_file(file).ok()?)).ok()?;
        Some(Self { folder: file.parent()?.to_owned(), list })
    }

    /// The export that this folder is, or lies in.
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().take(DEEPEST + 1).find_map(|folder| Self::listed_in(&folder.join(EXPORT_LIST)))
    }

    /// The heads that the workspace's log had when it wrote this, if they were recorded.
    pub fn log_heads(&self) -> Option<&[String]> {
        self.list.written_by.as_ref().map(|written_by| written_by.workspace.as_slice())
    }

    fn checksum(&self, path: &str) -> Option<&Checksum> {
        self.list.files.get(&Fingerprint::of(&composed(path))).or_else(|| self.list.files.get(&Fingerprint::of(path)))
    }

    /// `Changed` if any of the files has changed. Those that Errata did not write are ignored.
    pub fn state_of(&self, files: &[PathBuf]) -> Exported {
        files.iter().map(|file| self.state_of_file(file)).max().unwrap_or(Exported::No)
    }

    pub fn state_of_file(&self, file: &Path) -> Exported {
        let path = relative(file, &self.folder);
        if path == EXPORT_LIST {
            return Exported::Unchanged;
        }
        match self.checksum(&path) {
            None => Exported::No,
            Some(then) if file_sha256(file).is_ok_and(|now| Fingerprint::of(&now) == then.0) => Exported::Unchanged,
            Some(_) => Exported::Changed,
        }
    }
}

/// Whether Errata wrote this folder as an export or a generated set.
pub(crate) fn is_an_export(folder: &Path) -> bool {
    OwnOutput::listed_in(&folder.join(EXPORT_LIST)).is_some()
}

/// Every file under a folder, without what Errata itself wrote in a subfolder.
pub(crate) fn source_files(folder: &Path, job: &Job) -> Result<Vec<String>> {
    let mut files = files_under(folder, job)?;
    leave_out(folder, &mut files);
    Ok(files)
}

/// Removes from `files` what Errata wrote in the subfolders of `root`, and gives those subfolders. Paths are from `root`.
pub(crate) fn leave_out(root: &Path, files: &mut Vec<String>) -> Vec<String> {
    let is_list = |file: &&String| file.contains('/') && [EXPORT_LIST, REPORT_LIST].contains(&last_part(file));
    let lists = Vec::from_iter(files.iter().filter(is_list).cloned());
    let mut folders = Vec::new();
    for list in lists {
        let Some(output) = OwnOutput::listed_in(&root.join(&list)) else { continue };
        let folder = folder_of(&list);
        let is_listed = |file: &str| file.strip_prefix(folder).is_some_and(|path| output.checksum(path).is_some());
        files.retain(|file| *file != list && !is_listed(file));
        folders.push(folder.to_owned());
    }
    let workspaces = files.iter().filter_map(|file| file.strip_suffix(".errata"));
    for unpacked in workspaces.map(|name| format!("{name}.images/")).collect::<HashSet<_>>() {
        let count_before = files.len();
        files.retain(|file| !file.starts_with(&unpacked));
        if files.len() < count_before {
            folders.push(unpacked);
        }
    }
    folders
}
