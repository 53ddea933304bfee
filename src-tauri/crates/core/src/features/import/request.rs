//! What can be asked of an import.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::error::Result;
use crate::files::documents::{DEFAULT_DPI, check_dpi};
use crate::files::text::{TextEncoding, has_extension, read_start};
use crate::formats::reading::ReadOptions;
use crate::formats::survey::EarlierLabels;
use crate::formats::survey::Role;
use crate::formats::table::{TableMapping, is_table_name};
use crate::model::Kind;
use crate::model::stored::SourceFormat;

/// A workspace remembers it in this form, so a field is only ever added.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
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
    /// The roles of parts of the folder, by their paths in the plan, where the survey's are not wanted.
    #[serde(default)]
    #[ts(as = "Option<BTreeMap<String, Role>>")]
    pub roles: BTreeMap<String, Role>,
    /// The workspace fills this in from its last import of the source.
    #[ts(skip)]
    pub earlier_labels: Option<EarlierLabels>,
    /// The encoding of the files of labels, such as `gbk`. The default is UTF-8.
    pub encoding: Option<String>,
    /// The resolution at which PDF pages are drawn.
    pub dpi: Option<u32>,
    /// Whether the text in PDFs becomes a run.
    pub text_layer: Option<bool>,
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
    pub(super) fn read_options(&self) -> Result<ReadOptions<'_>> {
        Ok(ReadOptions {
            path: &self.path,
            labels: self.labels.as_deref(),
            text_field: self.text_field.as_deref(),
            table: &self.table,
            encoding: self.encoding()?,
            roles: &self.roles,
            earlier_labels: self.earlier_labels.as_ref(),
            dpi: check_dpi(self.dpi.unwrap_or(DEFAULT_DPI))?,
            with_text_layer: self.text_layer == Some(true),
        })
    }

    pub(crate) fn encoding(&self) -> Result<TextEncoding> {
        TextEncoding::named(self.encoding.as_deref())
    }

    /// Whether the source's rows may name samples of the workspace, as a table's do.
    pub(super) fn may_name_known_samples(&self) -> bool {
        match self.format {
            Some(format) => format.importer().abilities().names_known_samples,
            None => self.table.is_for_tables_only() || is_plain_table(Path::new(&self.path)),
        }
    }

    /// The folder that was named, or the named file's own. A link to a file is not followed, since the file's images
    /// lie beside the link.
    pub(crate) fn folder(&self) -> &Path {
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
    /// If it is empty, each run is named after its folder, file or column, and there may be several.
    pub name: String,
    /// JSONL, a table, a parser's file, or a folder of any of those or of a text file for each image.
    pub predictions: String,
    /// The roles of a table's columns.
    #[serde(default)]
    #[ts(as = "Option<TableMapping>")]
    pub table: TableMapping,
    pub encoding: Option<String>,
    pub judge: Option<String>,
    pub prompt_group: Option<String>,
    /// The judge's reasoning mode, which its file does not record.
    pub reasoning: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub skip_invalid: bool,
}

/// Whether a file may be recognised as a table: CSV, a workbook, or one JSON object.
fn is_plain_table(path: &Path) -> bool {
    path.is_file()
        && is_table_name(path)
        && !has_extension(path, &["jsonl"])
        && !(has_extension(path, &["json"]) && starts_a_list(path))
}

fn starts_a_list(path: &Path) -> bool {
    read_start(path).is_ok_and(|start| start.trim_start().starts_with('['))
}
