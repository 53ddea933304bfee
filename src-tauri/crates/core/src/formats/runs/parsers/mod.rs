//! The output of document parsers, as they write it for a whole document or for one page. docs/parsers.md lists them.

mod blocks;
mod deepseek;
mod docling;
mod dots;
mod mineru;
mod olmocr;
mod paddle;

use std::path::Path;

pub(crate) use blocks::{Block, ImageFrame, ParsedPage, Units};
use serde_json::Value;

use crate::base::error::{Error, Result, input_error};
use crate::base::limits::PARSER_BYTES;
use crate::base::message::{Notices, localised};
use crate::files::folders::file_name;
use crate::files::paths::without_extension;
use crate::files::text::{TextEncoding, has_extension, read_start, read_up_to, without_position};

/// A kind of file. Where two describe one page, the earlier one counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Parser {
    Mineru,
    MineruContentList,
    Paddle,
    Dots,
    Docling,
    Deepseek,
    Olmocr,
}

/// What a parser made of one document or image.
pub(crate) struct ParsedDocument {
    /// What the document may be called, the likeliest first. Each is a file's name, with or without its extension.
    pub names: Vec<String>,
    pub pages: Vec<ParsedPage>,
}

impl Parser {
    /// The parser that wrote a JSON or JSONL file, judging by its start.
    pub fn of_file(file: &Path) -> Option<Self> {
        if !has_extension(file, &["json", "jsonl"]) {
            return None;
        }
        let name = file_name(file).to_lowercase();
        let start = read_start(file).ok()?;
        let has = |key: &str| start.contains(&format!("\"{key}\""));
        let first_item: String = start.chars().filter(|c| !c.is_whitespace()).take(2).collect();
        let is_list = first_item == "[{";
        if has_extension(file, &["jsonl"]) {
            return olmocr::is_in(file).then_some(Self::Olmocr);
        }
        let signs = [
            (Self::Mineru, has("pdf_info") || name.ends_with(mineru::MIDDLE)),
            (Self::MineruContentList, is_list && name.ends_with(mineru::CONTENT_LIST)),
            (Self::Paddle, has("parsing_res_list") || (has("input_path") && has("use_seal_recognition"))),
            (Self::Docling, has("DoclingDocument")),
            (Self::Dots, is_list && has("bbox") && has("category") && !has("image_id")),
        ];
        signs.into_iter().find_map(|(parser, fits)| fits.then_some(parser))
    }

    /// The parser that wrote a text, if it has that parser's marks.
    pub fn of_text(text: &str) -> Option<Self> {
        deepseek::is_in(text).then_some(Self::Deepseek)
    }

    /// Whether a file is this parser's, judging by its start.
    pub fn has_written(self, file: &Path) -> bool {
        Self::of_file(file).or_else(|| Self::of_text(&read_start(file).ok()?)) == Some(self)
    }

    /// The name for its run, where no folder gives one.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mineru | Self::MineruContentList => "MinerU",
            Self::Paddle => "PaddleOCR",
            Self::Dots => "dots.ocr",
            Self::Docling => "Docling",
            Self::Deepseek => "DeepSeek-OCR",
            Self::Olmocr => "olmOCR",
        }
    }

    /// Visits each document in one of its files.
    pub fn read(
        self,
        file: &Path,
        notices: &mut Notices,
        mut visit: impl FnMut(ParsedDocument, &mut Notices) -> Result<()>,
    ) -> Result<()> {
        let name = file_name(file);
        let stem = without_extension(&name);
        let text = || read_up_to(file, PARSER_BYTES, TextEncoding::UNICODE);
        let document = match self {
            Self::Olmocr => return olmocr::read(file, |document| visit(document, notices)),
            Self::Deepseek => Ok(deepseek::read(stem, &text()?)),
            Self::Mineru => mineru::read_middle(file, &text()?),
            Self::MineruContentList => mineru::read_content_list(file, &text()?),
            Self::Paddle => paddle::read(stem, &text()?),
            Self::Dots => {
                let text = text()?;
                let closed = dots::closed(&text);
                if closed.is_some() {
                    let message = localised!(
                        "Output that is cut short. Its whole blocks were read",
                        "输出被截断，已读取其中完整的块"
                    );
                    notices.add(message, file.display());
                }
                dots::read(stem, &closed.unwrap_or(text))
            }
            Self::Docling => docling::read(stem, &text()?),
        };
        visit(document.map_err(|error| error.at(file.display()))?, notices)
    }
}

/// The page in a prediction's text, if that has a parser's marks for regions.
pub(crate) fn page_in_text(text: &str) -> Option<ParsedPage> {
    let [page] = deepseek::is_in(text).then(|| deepseek::read("", text).pages)?.try_into().ok()?;
    Some(page)
}

/// Whether a picture or a PDF is one that a parser writes beside its output: a crop, or a copy with boxes drawn on it.
pub(crate) fn is_by_product(name: &str) -> bool {
    let stem = without_extension(name);
    let is_hash = stem.len() == 64 && stem.bytes().all(|byte| byte.is_ascii_hexdigit());
    let endings = ["_layout", "_layouts", "_span", "_spans", "_res", "_with_boxes", "_preprocessed_img"];
    is_hash || stem.starts_with("img_in_") || endings.iter().any(|ending| stem.ends_with(ending))
}

fn not_its_output(cause: impl std::fmt::Display) -> Error {
    input_error!(
        "this is not a parser's output as Errata knows it ({cause}). Check the file, or add the parser's Markdown instead.",
        "这不是 Errata 能识别的解析器输出（{cause}）。请检查文件，或改为添加解析器输出的 Markdown。"
    )
}

fn parse<'a, T: serde::Deserialize<'a>>(json: &'a str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| not_its_output(without_position(&error)))
}

/// Parses one page, or a file that holds little more, within the limit on values.
fn parse_part(json: &str) -> Result<Value> {
    crate::base::limits::check_values(json.as_bytes())?;
    parse(json)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
