//! Where a sample's label stands in its source's files, so that a correction can be written in the same place.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::files::text::has_extension;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LabelPlace {
    /// As it was opened. For a sample with no label, the file may not exist.
    pub file: String,
    /// The line that its record starts on, or its row in a workbook, from 1.
    pub line: Option<usize>,
    pub syntax: LabelSyntax,
}

/// How a label is written in its file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum LabelSyntax {
    WholeFile,
    /// A string in a JSON record. `key` is its path with dots, if that is known.
    Json {
        key: Option<String>,
    },
    /// Strings in the JSON that follows the line's tab.
    JsonAfterTab,
    /// A cell of a CSV or TSV file. `column` counts from 0.
    Cell {
        separator: u8,
        column: usize,
        has_quoting: bool,
    },
    /// All of the line that follows the image's name.
    LineEnd,
    /// The end of each line, after a box's coordinates.
    Boxes,
    /// The text of regions, lines and words in PAGE XML or ALTO.
    LayoutXml,
    WorkbookCell {
        sheet: String,
        column: usize,
    },
}

impl LabelPlace {
    pub fn in_file(file: &Path, syntax: LabelSyntax) -> Self {
        Self { file: file.display().to_string(), line: None, syntax }
    }

    /// `place` is as messages have it, such as `labels.csv:3`, or `labels.json: items #3` for a nested list.
    pub fn at(place: &str, syntax: LabelSyntax) -> Self {
        let with_line = place.rsplit_once(':').and_then(|(file, line)| Some((file, Some(line.parse().ok()?))));
        let (file, line) = with_line.unwrap_or_else(|| {
            (place.rsplit_once(".json: ").map_or(place, |(stem, _)| &place[..stem.len() + ".json".len()]), None)
        });
        Self { file: file.to_owned(), line, syntax }
    }

    /// The place of a record, if it is in a JSON or JSONL file.
    pub fn if_json(place: &str) -> Option<Self> {
        Some(Self::at(place, LabelSyntax::Json { key: None }))
            .filter(|place| has_extension(Path::new(&place.file), &["json", "jsonl", "ndjson"]))
    }
}
