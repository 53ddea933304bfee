//! Writing a generated set: a folder of images with `metadata.jsonl`, which Errata imports and Hugging Face's `datasets` loads.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value, json};
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Notice, Notices};
use crate::features::output::CONTENTS;
use crate::features::output::OutputFolder;
use crate::features::output::OutputKind;
use crate::files::names::{UniquePaths, safe_name};
use crate::files::package::Package;
use crate::files::staging::StagedPath;
use crate::model::Kind;
use crate::store::Workspace;

/// What writing a generated set did.
#[derive(Clone, Debug, Serialize, TS)]
pub struct GeneratedSetReport {
    pub folder: String,
    pub samples: usize,
    /// What was passed over, and why.
    pub notices: Vec<Notice>,
}

/// One row of `metadata.jsonl`. Give every sample of a set the same attribute names, since
/// `datasets` wants one shape in a column.
#[derive(Default)]
pub(crate) struct GeneratedSample {
    pub id: String,
    pub kind: Kind,
    pub label: Option<String>,
    pub category: Option<String>,
    pub difficulty: Option<String>,
    pub attributes: BTreeMap<String, String>,
}

/// A set that is being written. Nothing shows in the folder until `finish`, which also removes the files of an earlier set.
pub(crate) struct GeneratedSet {
    pub package: Package,
    pub notices: Notices,
    pub samples: usize,
    names: UniquePaths,
    target: OutputFolder,
    staging: StagedPath,
}

impl GeneratedSet {
    /// Checks the folder and starts the set. The files that `source` reads are never written over.
    pub async fn begin(
        source: Option<&Workspace>,
        kind: OutputKind,
        folder: &str,
        overwrite: bool,
        job: &Job,
    ) -> Result<Self> {
        let target = match source {
            Some(workspace) => workspace.output_folder(folder, CONTENTS, kind, overwrite, job).await?,
            None => OutputFolder::inspect(folder, CONTENTS, kind.into(), job).await?.require_replaceable(overwrite)?,
        };
        let (staging, mut package) = target.staging()?;
        if let Some(workspace) = source {
            package.flags.private = workspace.is_private().await?;
        }
        Ok(Self { package, notices: Notices::default(), samples: 0, names: UniquePaths::default(), target, staging })
    }

    /// Writes an image with no row, and returns its path in the set.
    pub fn add_image(&mut self, name: &str, extension: &str, bytes: &[u8]) -> Result<String> {
        let path = self.names.reserve(&format!("images/{}", safe_name(name)), &format!(".{extension}"));
        self.package.write(&path, bytes)?;
        Ok(path)
    }

    /// Writes a sample that is no page, and returns its image's path in the set.
    pub fn add(&mut self, sample: &GeneratedSample, extension: &str, image: &[u8]) -> Result<String> {
        self.add_with(sample, Map::new(), extension, image)
    }

    /// As `add`, with further columns in `fields`, which an import keeps and an export gives back.
    pub fn add_with(
        &mut self,
        sample: &GeneratedSample,
        fields: Map<String, Value>,
        extension: &str,
        image: &[u8],
    ) -> Result<String> {
        let GeneratedSample { id, kind, label, category, difficulty, attributes } = sample;
        let file_name = self.add_image(id, extension, image)?;
        let [category, difficulty] = [category, difficulty].map(|name| name.as_deref().unwrap_or_default());
        let mut row = json!({
            "file_name": file_name, "text": label, "id": id, "kind": kind,
            "category": category, "difficulty": difficulty, "attributes": attributes,
        });
        for (name, value) in fields {
            row[name] = value;
        }
        self.samples += 1;
        self.package.append_line("metadata.jsonl", &row)?;
        Ok(file_name)
    }

    pub fn finish(self) -> Result<GeneratedSetReport> {
        self.target.commit(self.staging, self.package)?;
        Ok(GeneratedSetReport {
            folder: self.target.folder.display().to_string(),
            samples: self.samples,
            notices: self.notices.0,
        })
    }
}
