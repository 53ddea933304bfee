//! olmOCR's JSONL: a line for each document, with its whole text and where each page is in that. It has no boxes.

use std::path::Path;

use serde::Deserialize;

use super::{ParsedDocument, ParsedPage, Units, not_its_output};
use crate::base::error::Result;
use crate::files::paths::last_part;
use crate::files::text::{TextEncoding, each_record};
use crate::formats::runs::files::first_row_in;

#[derive(Deserialize)]
struct Line {
    text: String,
    metadata: Metadata,
    attributes: Attributes,
}

#[derive(Deserialize)]
struct Metadata {
    #[serde(rename = "Source-File")]
    source_file: String,
}

#[derive(Deserialize)]
struct Attributes {
    /// Each page's start and end in code points, and its number from 1.
    pdf_page_numbers: Vec<[usize; 3]>,
}

pub(super) fn is_in(file: &Path) -> bool {
    first_row_in(file).is_some_and(|row| serde_json::from_value::<Line>(row.into()).is_ok())
}

pub(super) fn read(file: &Path, mut visit: impl FnMut(ParsedDocument) -> Result<()>) -> Result<()> {
    each_record(file, TextEncoding::UNICODE, |record| {
        let wrong = || not_its_output("pdf_page_numbers").at(format!("{}:{}", file.display(), record.line));
        let Line { text, metadata, attributes } = record.parse_as().ok_or_else(wrong)?;
        let characters = Vec::from_iter(text.chars());
        // A text that was edited afterwards no longer fits its pages' positions, and would be cut in the wrong places.
        let end = attributes.pdf_page_numbers.iter().map(|[_, end, _]| *end).max().unwrap_or(0);
        if !(text.trim_end().chars().count()..=characters.len() + 1).contains(&end) {
            return Err(wrong());
        }
        let page = |&[start, end, number]: &[usize; 3]| {
            let text = String::from_iter(characters.get(start..end.min(characters.len())).ok_or_else(wrong)?);
            let text = Some(text.trim().to_owned());
            Ok(ParsedPage { number: Some(number), units: Units::OfPage([1.0; 2]), blocks: Vec::new(), text })
        };
        let pages = attributes.pdf_page_numbers.iter().map(page).collect::<Result<_>>()?;
        visit(ParsedDocument { names: vec![last_part(&metadata.source_file).to_owned()], pages })
    })
}
