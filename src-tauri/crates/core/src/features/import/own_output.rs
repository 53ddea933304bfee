//! Folders that Errata wrote: exports, reports and generated sets. Each lists its files with their SHA-256.

use std::collections::{HashMap, HashSet};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::source::SourceSample;
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::files::live_files::{file_sha256, open_file};
use crate::files::paths::{Fingerprint, composed, last_part, relative};
use crate::store::Snapshot;
use crate::store::version_view::batches_within;

/// The list of an export or a generated set, and that of a report.
const LISTS: [&str; 2] = ["export.json", "contents.json"];
/// No export has a file of labels deeper than this, as in `train/Label.txt`.
const DEEPEST: usize = 2;

#[derive(Deserialize)]
struct List {
    /// The first release did not record it.
    written_by: Option<Writer>,
    files: HashMap<Fingerprint, Checksum>,
}

#[derive(Deserialize)]
struct Writer {
    /// The heads of its log.
    workspace: Vec<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Checksum(Fingerprint);

/// Another program's file of the same name lists something else.
impl TryFrom<String> for Checksum {
    type Error = hex::FromHexError;

    fn try_from(sha256: String) -> std::result::Result<Self, Self::Error> {
        hex::decode_to_slice(&sha256, &mut [0; 32]).map(|()| Self(Fingerprint::of(&sha256)))
    }
}

/// Whether files are ones that Errata exported.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exported {
    No,
    /// Or another workspace's, changed or not.
    Unchanged,
    Changed,
}

impl Exported {
    /// The same for one sample of those files, which may say more about itself.
    pub fn of(self, sample: &SourceSample) -> Self {
        let is_as_stated = || {
            sample.stated_label_sha256.as_ref().is_some_and(|it| sample.label.as_ref().map(sha256).as_ref() == Some(it))
        };
        match self {
            Self::No if sample.was_exported => Self::Changed,
            Self::Changed if is_as_stated() => Self::Unchanged,
            other => other,
        }
    }
}

pub(super) struct OwnOutput {
    folder: PathBuf,
    list: List,
}

impl OwnOutput {
    fn listed_in(file: &Path) -> Option<Self> {
        let list = serde_json::from_reader(BufReader::new(open_file(file).ok()?)).ok()?;
        Some(Self { folder: file.parent()?.to_owned(), list })
    }

    /// The export that this folder is, or lies in.
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().take(DEEPEST + 1).find_map(|folder| Self::listed_in(&folder.join(LISTS[0])))
    }

    fn checksum(&self, path: &str) -> Option<&Checksum> {
        self.list.files.get(&Fingerprint::of(&composed(path))).or_else(|| self.list.files.get(&Fingerprint::of(path)))
    }

    /// The batches that the workspace had when it wrote this, or none where that was not recorded. None for the output
    /// of another workspace, or of a copy with work that this one lacks.
    pub async fn batches(&self, db: &mut Snapshot) -> Result<Option<HashSet<i64>>> {
        let Some(Writer { workspace }) = &self.list.written_by else { return Ok(Some(HashSet::new())) };
        let batches: Option<HashSet<i64>> =
            batches_within(db, workspace).await?.into_iter().map(|(_, seq)| seq).collect();
        Ok(batches.filter(|batches| !batches.is_empty()))
    }

    /// One changed file is enough, and files that Errata did not write say nothing.
    pub fn state_of(&self, files: &[PathBuf]) -> Exported {
        let states = files.iter().filter_map(|file| self.has_changed(file));
        states
            .map(|has_changed| if has_changed { Exported::Changed } else { Exported::Unchanged })
            .max()
            .unwrap_or(Exported::No)
    }

    /// None for a file that Errata did not write.
    pub fn has_changed(&self, file: &Path) -> Option<bool> {
        let path = relative(file, &self.folder);
        if path == LISTS[0] {
            return Some(false);
        }
        let then = self.checksum(&path)?;
        Some(!file_sha256(file).is_ok_and(|now| Fingerprint::of(&now) == then.0))
    }
}

/// Whether Errata wrote this folder as an export or a generated set.
pub(super) fn is_an_export(folder: &Path) -> bool {
    OwnOutput::listed_in(&folder.join(LISTS[0])).is_some()
}

/// Takes what Errata wrote in the subfolders of `root` out of `files`, which are paths from it. Gives those subfolders.
pub(super) fn leave_out(root: &Path, files: &mut Vec<String>) -> Vec<String> {
    let lists = files.iter().filter(|file| file.contains('/') && LISTS.contains(&last_part(file)));
    let (mut folders, lists) = (Vec::new(), Vec::from_iter(lists.cloned()));
    for list in lists {
        let Some(output) = OwnOutput::listed_in(&root.join(&list)) else { continue };
        let folder = &list[..list.len() - last_part(&list).len()];
        files.retain(|file| *file != list && file.strip_prefix(folder).is_none_or(|it| output.checksum(it).is_none()));
        folders.push(folder.to_owned());
    }
    let workspaces = files.iter().filter_map(|file| file.strip_suffix(".errata"));
    for unpacked in workspaces.map(|name| format!("{name}.images/")).collect::<HashSet<_>>() {
        let before = files.len();
        files.retain(|file| !file.starts_with(&unpacked));
        folders.extend((files.len() < before).then_some(unpacked));
    }
    folders
}
