//! Writing corrections into a source's own files. Only the bytes of what was corrected change.
//!
//! Each correction states the text that it replaces, and is written only where exactly that text is found.

mod json;
mod lines;
mod workbook;
mod xml;

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use self::json::JsonFile;
use self::lines::LinedText;
use super::layout_xml::encoding_of;
use super::reading::{LabelPlace, LabelSyntax};
use crate::base::message::{Localised, localised};
use crate::files::text::{TextEncoding, without_line_end};

#[derive(Clone)]
pub(crate) struct Correction {
    pub sample: String,
    /// What the source calls the sample: its image's file name, and its id.
    pub names: [String; 2],
    pub place: LabelPlace,
    pub change: Change,
}

#[derive(Clone)]
pub(crate) enum Change {
    Label {
        old: Option<String>,
        new: String,
    },
    /// Every region that the source has, in its order.
    Regions(Vec<RegionText>),
    /// The sample is excluded.
    Removal,
}

#[derive(Clone)]
pub(crate) struct RegionText {
    pub id: String,
    pub old: String,
    /// None if it is unchanged.
    pub new: Option<String>,
}

/// A part of a text, and what replaces it.
struct Splice {
    range: Range<usize>,
    text: String,
}

/// The splices for one correction, or why it cannot be written. There are none if its label is not in this file.
type Splices = Result<Vec<Splice>, Localised>;

pub(crate) struct Rewritten {
    /// None if the file is left out, since it is only about an excluded sample.
    pub bytes: Option<Vec<u8>>,
    /// For each correction: whether it was written, or why it cannot be.
    pub outcomes: Vec<Result<bool, Localised>>,
}

pub(crate) fn no_place() -> Localised {
    localised!(
        "The source's files have no place for this correction. Export in another format to get it",
        "源文件中没有可写入这项修改的位置。如需得到它，请导出为其他格式"
    )
}

/// Applies corrections, which are all for one file. `original` is empty for a file that does not exist yet.
pub(crate) fn rewrite(original: &[u8], encoding: TextEncoding, corrections: &[Correction]) -> Rewritten {
    let LabelPlace { file, syntax, .. } = &corrections[0].place;
    let unchanged = |reason: Localised| Rewritten {
        bytes: Some(original.to_vec()),
        outcomes: vec![Err(reason); corrections.len()],
    };
    let encoding = match syntax {
        LabelSyntax::WorkbookCell { sheet, .. } => {
            return workbook::rewrite(original, sheet, corrections).unwrap_or_else(|| unchanged(no_place()));
        }
        LabelSyntax::LayoutXml => encoding_of(Path::new(file), encoding).unwrap_or(encoding),
        _ => encoding,
    };
    let mut text = String::new();
    if encoding.decode(original).read_to_string(&mut text).is_err()
        || encoding.encode_like(original, &text).as_deref() != Some(original)
    {
        return unchanged(localised!(
            "Its file cannot be written again in the same encoding",
            "其所在文件无法按原编码重新写出"
        ));
    }
    let lines = LinedText::of(&text);
    let json = matches!(syntax, LabelSyntax::Json { .. }).then(|| JsonFile::of(&lines));
    let mut all = Vec::new();
    let mut outcomes = Vec::new();
    for correction in corrections {
        let splices = match (&correction.place.syntax, &correction.change) {
            (LabelSyntax::WholeFile | LabelSyntax::Boxes | LabelSyntax::LayoutXml, Change::Removal) => {
                Ok(vec![Splice { range: 0..text.len(), text: String::new() }])
            }
            (LabelSyntax::WholeFile, Change::Label { old, new }) => whole_file(&text, old.as_deref(), new),
            (LabelSyntax::LayoutXml, Change::Regions(regions)) => xml::splices(&text, regions),
            (LabelSyntax::Json { .. }, _) if let Some(json) = &json => json.splices(correction),
            _ => lines.splices(correction),
        };
        let is_encodable =
            |splices: &Vec<Splice>| splices.iter().all(|it| encoding.encode_like(original, &it.text).is_some());
        outcomes.push(match splices {
            Ok(splices) if !is_encodable(&splices) => Err(localised!(
                "The source's encoding lacks one of its characters",
                "源文件的编码无法表示其中的某个字符"
            )),
            Ok(splices)
                if splices.iter().any(|one| all.iter().rev().take(NEIGHBOURS).any(|other| overlap(one, other))) =>
            {
                Err(no_place())
            }
            Ok(splices) => {
                let is_written = !splices.is_empty();
                all.extend(splices);
                Ok(is_written)
            }
            Err(reason) => Err(reason),
        });
    }
    let corrected = spliced(&text, all, json.is_some());
    let has_removal = corrections.iter().any(|it| matches!(it.change, Change::Removal));
    let is_left_out = has_removal && corrected.trim().is_empty();
    Rewritten { bytes: encoding.encode_like(original, &corrected).filter(|_| !is_left_out), outcomes }
}

/// How many earlier splices a new one is compared with. Only a line that names several images gives two for one place.
const NEIGHBOURS: usize = 64;

fn overlap(one: &Splice, other: &Splice) -> bool {
    one.range == other.range || (one.range.start < other.range.end && other.range.start < one.range.end)
}

/// A file may end with a line end that is no part of its label. That stays.
fn whole_file(text: &str, old: Option<&str>, new: &str) -> Splices {
    let old = old.unwrap_or_default();
    let end = [text, without_line_end(text)].iter().find(|written| **written == old).ok_or_else(no_place)?.len();
    Ok(vec![Splice { range: 0..end, text: new.to_owned() }])
}

/// In JSON, removing the last item of a list also removes the comma before it.
fn spliced(text: &str, mut splices: Vec<Splice>, is_json: bool) -> String {
    splices.sort_by_key(|splice| splice.range.start);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for Splice { range, text: new } in splices {
        result += text.get(copied..range.start).unwrap_or_default();
        copied = copied.max(range.end);
        let is_last_item = is_json && new.is_empty() && text[copied..].trim_start().starts_with([']', '}']);
        if is_last_item && let Some(before) = result.trim_end().strip_suffix(',') {
            result.truncate(before.len());
        }
        result += &new;
    }
    result + &text[copied..]
}

/// Where a part of a text lies in it.
fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.len()
}
