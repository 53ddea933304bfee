//! The provenance of an import. It is stored in the log, as the gesture of the import's batches.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// An import's gesture is this prefix, the id of its root folder, a line break, and its `SourceName` in JSON.
pub(crate) const IMPORT_GESTURE_PREFIX: &str = "import of ";

/// What an import read. Each path is relative to the root folder and then hashed, so that a patch reveals no path.
#[derive(Serialize, Deserialize)]
pub(crate) struct SourceName {
    /// The file or folder that was named.
    pub path: String,
    /// None for a run that was added.
    pub format: Option<SourceFormat>,
    /// The folder given for labels, or the file given for verdicts.
    pub second_path: Option<String>,
    /// A hash of whatever else decided what was read, such as the roles of columns.
    pub options: String,
    /// The files of labels. Empty if there were too many.
    pub files: Vec<String>,
    pub is_export: bool,
    /// Which part of the set it held, where one part after another is saved under one name.
    #[serde(default)]
    pub part: i64,
}

/// A format that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SourceFormat {
    V5,
    Images,
    Omnidocbench,
    Imagefolder,
    Parquet,
    Messages,
    Erniekit,
    Pubtabnet,
    PaddleLabel,
    PaddleRec,
    LabelStudio,
    Labelme,
    PageXml,
    Alto,
    Hocr,
    Icdar,
    Tesstrain,
    /// Any CSV, TSV, JSONL, key-to-text JSON or workbook.
    Table,
}
