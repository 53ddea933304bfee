//! Which format a file or folder is in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::de::IgnoredAny;

use super::reader::Reader;
use super::{SourceFormat, omnidocbench, plain_folder, v5};
use crate::base::error::{Error, Result, input_error};
use crate::base::message::localised;
use crate::files::images::IMAGE_EXTENSIONS;
use crate::files::paths::last_part;
use crate::files::text::{has_extension, read_large_text, read_start};
use crate::formats::{FORMATS, Input};

/// Each format's own name, then what else people call it.
const NAMES: [(SourceFormat, &[&str]); 16] = [
    (SourceFormat::V5, &["v5"]),
    (SourceFormat::Images, &["images"]),
    (SourceFormat::Omnidocbench, &["omnidocbench"]),
    (SourceFormat::Imagefolder, &["imagefolder", "hf", "huggingface", "hf_imagefolder"]),
    (SourceFormat::Parquet, &["parquet", "hf_parquet"]),
    (SourceFormat::Messages, &["messages", "ms_swift", "swift", "llamafactory", "sharegpt"]),
    (SourceFormat::Erniekit, &["erniekit", "ernie", "paddleocr_vl"]),
    (SourceFormat::Pubtabnet, &["pubtabnet"]),
    (SourceFormat::PaddleLabel, &["paddle_label", "ppocrlabel", "paddleocr", "paddle"]),
    (SourceFormat::PaddleRec, &["paddle_rec", "rec_gt"]),
    (SourceFormat::LabelStudio, &["label_studio"]),
    (SourceFormat::Labelme, &["labelme", "xanylabeling"]),
    (SourceFormat::PageXml, &["page_xml", "page"]),
    (SourceFormat::Alto, &["alto", "alto_xml"]),
    (SourceFormat::Tesstrain, &["tesstrain", "tesseract"]),
    (SourceFormat::Table, &["table", "csv", "tsv", "jsonl", "json"]),
];

impl SourceFormat {
    /// As the command line and JSON spell it.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(format, _)| *format == self).map_or("", |(_, names)| names[0])
    }
}

/// Letter case, `-` and `_` do not matter.
impl FromStr for SourceFormat {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let bare = |name: &str| name.trim().to_lowercase().replace(['-', '_'], "");
        let found = NAMES.iter().find(|(_, names)| names.iter().any(|name| bare(name) == bare(written)));
        found.map(|(format, _)| *format).ok_or_else(|| {
            let known = NAMES.map(|(_, names)| names[0]).join(", ");
            input_error!(
                "no format is called `{written}`. The formats are {known}.",
                "没有名为 `{written}` 的格式。可用格式：{known}。"
            )
        })
    }
}

/// `set_files` are a v5 folder's own.
pub(super) fn of_folder(input: &Input, set_files: &[PathBuf], reader: &mut Reader) -> Result<SourceFormat> {
    if !set_files.is_empty() {
        return Ok(SourceFormat::V5);
    }
    let other = FORMATS.iter().find(|(_, format)| format.recognises(input));
    let has_pages = !omnidocbench::files_in(&input.root)?.is_empty();
    // A parser may leave a .txt beside an image, so a few of those do not outweigh another format's files.
    let (labelled, images) = plain_folder::count_labelled(&input.files);
    let is_plain = labelled > 0 && !has_pages && (other.is_none() || 2 * labelled > images);
    if input.request.labels.is_none() && !is_plain {
        let found = has_pages.then_some(SourceFormat::Omnidocbench).or(other.map(|(name, _)| *name));
        let is_table = |file: &&String| has_extension(Path::new(file), &["csv", "tsv"]) && !file.ends_with("tags.tsv");
        for table in input.files.iter().filter(is_table).filter(|_| found.is_none()) {
            mention(SourceFormat::Table, table, reader);
        }
        return Ok(found.unwrap_or(SourceFormat::Images));
    }
    if let Some((name, format)) = other {
        let is_its_file = |file: &&String| {
            !has_extension(Path::new(file), IMAGE_EXTENSIONS)
                && format.recognises(&Input { root: input.root.clone(), files: vec![(*file).clone()], ..*input })
        };
        mention(*name, input.files.iter().find(is_its_file).unwrap_or(&input.request.path), reader);
    }
    Ok(SourceFormat::Images)
}

pub(super) fn of_file(input: &Input, reader: &mut Reader) -> Result<SourceFormat> {
    let path = Path::new(&input.request.path);
    if omnidocbench::is_file_of_pages(path) {
        return Ok(SourceFormat::Omnidocbench);
    }
    // For each sample that v5 would read, whether it has a label.
    let as_v5 = || {
        let samples = v5::read_aside(
            &input.root,
            &[v5::single_file(path)?],
            &mut Reader::new(reader.job, true).within(&reader.bounds),
        )?;
        samples.iter().map(|read| Ok(read?.1.label.is_some())).collect::<Result<Vec<bool>>>()
    };
    let Some((other, _)) = FORMATS.iter().find(|(_, format)| format.recognises(input)) else {
        if has_extension(path, &["json"]) && is_one_object(path) && as_v5().unwrap_or_default().is_empty() {
            let error = input_error!(
                "this is one JSON object, and no list of samples. If its keys name images, choose “Table” under “Format”.",
                "这是一个 JSON 对象，而不是样本列表。如果它的键是图片名，请在“格式”中选择“表格”。"
            )
            .on_command_line(localised!(
                "this is one JSON object, and no list of samples. If its keys name images, choose the table format (`--format table`).",
                "这是一个 JSON 对象，而不是样本列表。如果它的键是图片名，请选择表格格式（`--format table`）。"
            ));
            return Err(error.at(path.display()));
        }
        return Ok(SourceFormat::V5);
    };
    let labelled = as_v5().unwrap_or_default();
    // v5 would read `conversations` as samples with no labels.
    if !labelled.contains(&true) && (labelled.is_empty() || has_conversations(path)) {
        return Ok(*other);
    }
    if labelled.contains(&false) {
        mention(*other, last_part(&input.request.path), reader);
    }
    Ok(SourceFormat::V5)
}

fn has_conversations(path: &Path) -> bool {
    read_start(path).is_ok_and(|start| start.contains("\"conversations\""))
}

fn is_one_object(path: &Path) -> bool {
    read_large_text(path).is_ok_and(|text| serde_json::from_str::<HashMap<String, IgnoredAny>>(&text).is_ok())
}

fn mention(format: SourceFormat, file: &str, reader: &mut Reader) {
    let name = format.name();
    let message = localised!(
        "A file is in another format ({name}), and was not read as that. To read it so, choose that format under “Format”",
        "有文件属于另一种格式（{name}），但未按该格式读取。如需读取，请在“格式”中选择该格式"
    )
    .on_command_line(localised!(
        "A file in another format was not read as that. To read it so, choose the format (`--format {name}`)",
        "有文件属于另一种格式，但未按该格式读取。如需读取，请选择该格式（`--format {name}`）"
    ));
    reader.notices.add(message, file);
}
