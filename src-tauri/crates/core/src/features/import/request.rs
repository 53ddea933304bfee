//! What can be asked of an import.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use ts_rs::TS;

use crate::base::error::Result;
use crate::formats::reading::ReadOptions;
use crate::formats::table::TableMapping;
use crate::model::Kind;
use crate::model::stored::SourceFormat;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ImportRequest {
    pub path: String,
    /// Recognised from the files unless given.
    pub format: Option<SourceFormat>,
    /// A folder of .txt files, for a plain folder of images.
    pub labels: Option<String>,
    /// What the images show, for a set that does not say.
    pub kind: Option<Kind>,
    /// The field of a LabelMe shape that holds its text.
    pub text_field: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<TableMapping>")]
    pub table: TableMapping,
    /// Folders outside the source that its paths and links may lead to.
    #[serde(default)]
    #[ts(as = "Option<Vec<String>>")]
    pub allowed_folders: Vec<String>,
    /// A built-in scheme's id, or the path of a TOML file.
    pub scheme: Option<String>,
    /// Replaces the labels that other sources gave, instead of proposing its own.
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub replace_labels: bool,
    /// Takes another image under a sample's name for that sample's, as when all have been saved again.
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub match_names: bool,
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub skip_invalid: bool,
}

impl ImportRequest {
    pub(super) fn read_options(&self) -> ReadOptions<'_> {
        ReadOptions {
            path: &self.path,
            labels: self.labels.as_deref(),
            text_field: self.text_field.as_deref(),
            table: &self.table,
        }
    }

    /// Whether the source's rows may name samples of the workspace, as a table's do.
    pub(super) fn may_name_known_samples(&self) -> bool {
        match self.format {
            Some(format) => format.importer().abilities().names_known_samples,
            None => self.table.is_for_tables_only(),
        }
    }

    /// The folder that was named, or the named file's own. A link to a file is not followed, since the file's images
    /// lie beside the link.
    pub(super) fn folder(&self) -> &Path {
        let path = Path::new(&self.path);
        if path.is_dir() { path } else { path.parent().unwrap_or(path) }
    }

    /// The folder that images' paths start from.
    pub(super) fn root(&self) -> Result<PathBuf> {
        self.table.root(self.folder())
    }
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct AddRunRequest {
    pub name: String,
    /// JSONL, or a folder with a text file for each image.
    pub predictions: String,
    pub judge: Option<String>,
    pub prompt_group: Option<String>,
    /// The judge's reasoning mode, which its file does not record.
    pub reasoning: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub skip_invalid: bool,
}
