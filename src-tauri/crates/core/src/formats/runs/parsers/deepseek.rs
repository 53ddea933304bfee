//! DeepSeek-OCR's Markdown with grounding tags. Each tag gives the class and the box of the text that follows it.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::{Block, ParsedDocument, ParsedPage, Units};

const PAGE_BREAK: &str = "<--- Page Split --->";
const END_OF_ANSWER: &str = "<｜end▁of▁sentence｜>";
/// The side of a page in the units of a box.
const SIDE: f64 = 999.0;
/// The classes that a tag may name. In its plain OCR mode, a tag holds a line's text instead.
const CLASSES: [&str; 12] = [
    "text",
    "title",
    "sub_title",
    "table",
    "table_caption",
    "table_footnote",
    "image",
    "image_caption",
    "image_footnote",
    "equation",
    "header",
    "footer",
];

static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<\|ref\|>(.*?)<\|/ref\|>\s*<\|det\|>(.*?)<\|/det\|>").expect("a valid pattern"));

pub(super) fn is_in(text: &str) -> bool {
    (text.contains("<|ref|>") && TAG.is_match(text)) || text.contains(PAGE_BREAK)
}

pub(super) fn read(stem: &str, text: &str) -> ParsedDocument {
    let text = text.replace(END_OF_ANSWER, "");
    let has_pages = text.contains(PAGE_BREAK);
    let pages = text.trim_end().strip_suffix(PAGE_BREAK).unwrap_or(&text).split(PAGE_BREAK);
    let pages = (1..).zip(pages).map(|(number, text)| page(has_pages.then_some(number), text)).collect();
    let names = [stem].into_iter().chain(stem.strip_suffix("_det"));
    ParsedDocument { names: names.map(str::to_owned).collect(), pages }
}

fn page(number: Option<usize>, text: &str) -> ParsedPage {
    let mut between = TAG.split(text).map(str::trim);
    let mut paragraphs = Vec::from_iter(between.next());
    let mut blocks = Vec::new();
    for ((_, [name, boxes]), after) in TAG.captures_iter(text).map(|tag| tag.extract()).zip(between) {
        let is_a_line = after.is_empty() && !CLASSES.contains(&name);
        let (name, content) = if is_a_line { ("text", name) } else { (name, after) };
        let boxes: Value = serde_json::from_str(boxes).unwrap_or_default();
        blocks.push(Block::new(name, &boxes[0], content));
        paragraphs.push(content);
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    ParsedPage { number, units: Units::OfPage([SIDE; 2]), blocks, text: Some(paragraphs.join("\n\n")) }
}
