//! A set that Errata generates, as a folder that it imports and that `datasets` loads.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::{DynamicImage, ImageFormat};
use serde::Serialize;
use serde_json::{Map, Value, json};
use ts_rs::TS;

use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::message::{Notice, Notices};
use crate::features::output::CONTENTS;
use crate::features::output::OutputKind;
use crate::features::output::Target;
use crate::files::images::encoded;
use crate::files::names::{Paths, safe_name};
use crate::files::package::Package;
use crate::files::staging::StagedPath;
use crate::model::Kind;
use crate::store::Workspace;

const PREVIEW_SIDE: u32 = 1400;

/// A picture for the window, which is in no file. The size is that of the picture before it was made smaller.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Preview {
    pub url: String,
    pub width: u32,
    pub height: u32,
}

impl Preview {
    pub(crate) fn of(picture: DynamicImage) -> Result<Self> {
        let (width, height) = (picture.width(), picture.height());
        let shown =
            if width.max(height) > PREVIEW_SIDE { picture.thumbnail(PREVIEW_SIDE, PREVIEW_SIDE) } else { picture };
        Ok(Self { url: format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png(shown)?)), width, height })
    }
}

pub(crate) fn png(picture: DynamicImage) -> Result<Vec<u8>> {
    encoded(picture, ImageFormat::Png)
        .map_err(|cause| input_error!("the picture cannot be saved ({cause}).", "无法保存图片（{cause}）。"))
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct MadeReport {
    pub folder: String,
    pub samples: usize,
    /// What was passed over, and why.
    pub notices: Vec<Notice>,
}

/// Give every sample of a set the same attributes, since `datasets` wants one shape in a column.
#[derive(Default)]
pub(crate) struct MadeSample {
    pub id: String,
    pub kind: Kind,
    pub label: Option<String>,
    pub category: Option<String>,
    pub difficulty: Option<String>,
    pub attributes: BTreeMap<String, String>,
}

/// Nothing shows in the folder until it is finished, and then nothing stale of an earlier one is left.
pub(crate) struct MadeSet {
    pub package: Package,
    pub notices: Notices,
    pub samples: usize,
    names: Paths,
    target: Target,
    staging: StagedPath,
}

impl MadeSet {
    /// The files that `source` reads are never written over.
    pub async fn begin(
        source: Option<&Workspace>,
        kind: OutputKind,
        folder: &str,
        overwrite: bool,
        job: &Job,
    ) -> Result<Self> {
        let target = match source {
            Some(workspace) => workspace.claim_folder(folder, CONTENTS, kind, overwrite, job).await?,
            None => Target::inspect(folder, CONTENTS, kind.into(), job).await?.unless_occupied(overwrite)?,
        };
        let (staging, mut package) = target.staging()?;
        if let Some(workspace) = source {
            package.flags.private = workspace.is_private().await?;
        }
        Ok(Self { package, notices: Notices::default(), samples: 0, names: Paths::default(), target, staging })
    }

    /// Gives its path in the set.
    pub fn add_image(&mut self, name: &str, extension: &str, bytes: &[u8]) -> Result<String> {
        let path = self.names.claim(&format!("images/{}", safe_name(name)), &format!(".{extension}"));
        self.package.write(&path, bytes).map(|()| path)
    }

    /// For anything but a page. Gives its image's path in the set.
    pub fn add(&mut self, sample: &MadeSample, extension: &str, image: &[u8]) -> Result<String> {
        self.add_with(sample, Map::new(), extension, image)
    }

    /// `fields` are further columns, which an import keeps and an export gives back.
    pub fn add_with(
        &mut self,
        sample: &MadeSample,
        fields: Map<String, Value>,
        extension: &str,
        image: &[u8],
    ) -> Result<String> {
        let MadeSample { id, kind, label, category, difficulty, attributes } = sample;
        let file_name = self.add_image(id, extension, image)?;
        let [category, difficulty] = [category, difficulty].map(|name| name.as_deref().unwrap_or_default());
        let mut row = json!({
            "file_name": file_name, "text": label, "id": id, "kind": kind,
            "category": category, "difficulty": difficulty, "attributes": attributes,
        });
        fields.into_iter().for_each(|(name, value)| row[name] = value);
        self.samples += 1;
        self.package.append_line("metadata.jsonl", &row).map(|()| file_name)
    }

    pub fn finish(self) -> Result<MadeReport> {
        self.target.receive(self.staging, self.package)?;
        Ok(MadeReport {
            folder: self.target.folder.display().to_string(),
            samples: self.samples,
            notices: self.notices.0,
        })
    }
}
