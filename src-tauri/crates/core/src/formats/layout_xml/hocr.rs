//! hOCR: HTML whose classes name a page's blocks, lines and words, with each one's box in its `title`.

use std::path::Path;

use errata_metrics::geometry::{Point, corners};
use html5gum::{Token, Tokenizer};

use super::ParsedPage;
use super::spans::{Span, words_or_line};
use crate::base::error::{Result, input_error};
use crate::files::image_places::is_image_name;
use crate::files::values::Row;
use crate::formats::regions::{add_word, region_of_class, stated_size};
use crate::model::Region;

const BLOCKS: [&str; 3] = ["ocr_par", "ocr_carea", "ocrx_block"];
const LINES: [&str; 6] = ["ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"];
/// The elements that carry those classes.
const CONTAINERS: [&[u8]; 3] = [b"div", b"p", b"span"];

/// An element with one of hOCR's classes.
#[derive(Default)]
struct Part {
    id: String,
    title: String,
    text: String,
    parts: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq)]
enum Level {
    Block,
    Line,
    Word,
    Other,
}

impl Part {
    fn property(&self, name: &str) -> Option<&str> {
        self.title.split(';').find_map(|property| property.trim().strip_prefix(name)?.strip_prefix(' '))
    }

    fn corners(&self) -> Option<[Point; 2]> {
        let numbers: Vec<f64> =
            self.property("bbox")?.split_whitespace().map_while(|it| it.parse::<i32>().ok().map(f64::from)).collect();
        numbers.as_chunks::<2>().0.try_into().ok()
    }

    fn outline(&self) -> Vec<Point> {
        self.corners().map(corners).unwrap_or_default()
    }

    /// A line's words, or else its own text.
    fn line_text(&self) -> String {
        let mut text = Vec::from_iter(self.text.split_ascii_whitespace()).join(" ");
        if !self.parts.is_empty() {
            text.clear();
            self.parts.iter().for_each(|word| add_word(&mut text, &word.text, false));
        }
        text
    }
}

/// The page with its blocks, their lines and their words, and how many pages there were. A line outside any block is a block itself.
fn parse(html: &str) -> (Part, usize) {
    let mut page = Part::default();
    let mut page_count = 0;
    let mut open = Vec::new();
    for token in Tokenizer::new(html).flatten() {
        match token {
            Token::StartTag(tag) if CONTAINERS.contains(&&tag.name[..]) && !tag.self_closing => {
                let attribute =
                    |name: &str| tag.attributes.get(name.as_bytes()).map(|it| String::from_utf8_lossy(it).into_owned());
                let classes = attribute("class").unwrap_or_default();
                let has = |names: &[&str]| classes.split_whitespace().any(|class| names.contains(&class));
                let part = Part {
                    id: attribute("id").unwrap_or_default(),
                    title: attribute("title").unwrap_or_default(),
                    ..Part::default()
                };
                open.push(if has(&["ocr_page"]) {
                    page_count += 1;
                    page.title = part.title;
                    Level::Other
                } else if has(&BLOCKS) {
                    page.parts.push(part);
                    Level::Block
                } else if has(&LINES) {
                    if !open.contains(&Level::Block) {
                        page.parts.push(Part { id: part.id.clone(), title: part.title.clone(), ..Part::default() });
                    }
                    page.parts.last_mut().expect("a line has a block").parts.push(part);
                    Level::Line
                } else if has(&["ocrx_word", "ocr_word"])
                    && let Some(line) = last_line(&mut page)
                {
                    line.parts.push(part);
                    Level::Word
                } else {
                    Level::Other
                });
            }
            Token::EndTag(tag) if CONTAINERS.contains(&&tag.name[..]) => _ = open.pop(),
            Token::String(text)
                if open.contains(&Level::Line)
                    && let Some(line) = last_line(&mut page) =>
            {
                let text = String::from_utf8_lossy(&text);
                match line.parts.last_mut().filter(|_| open.contains(&Level::Word)) {
                    Some(word) => word.text.push_str(text.trim_ascii()),
                    None => line.text.push_str(&text),
                }
            }
            _ => {}
        }
    }
    page.parts.retain(|block| !block.parts.is_empty());
    (page, page_count)
}

fn last_line(page: &mut Part) -> Option<&mut Part> {
    page.parts.last_mut()?.parts.last_mut()
}

pub(super) fn read(html: &str, path: &Path) -> Result<ParsedPage> {
    let (page, count) = parse(html);
    if count != 1 {
        let error = input_error!(
            "the file has {count} pages. Give each image a file with one `ocr_page`.",
            "文件含有 {count} 个页面。每张图片应对应一个只含一个 `ocr_page` 的文件。"
        );
        return Err(error.at(path.display()));
    }
    let region = |block: &Part| {
        let text = Vec::from_iter(block.parts.iter().map(Part::line_text)).join("\n");
        (Region { id: block.id.clone(), outline: block.outline(), ..region_of_class(None, Some(text)) }, Row::new())
    };
    let spans_of_line = |line: &Part| {
        let words = line.parts.iter().map(|word| Span::new(word.text.clone(), word.outline()));
        words_or_line(words, Span::new(line.line_text(), line.outline()))
    };
    let mut words = page.parts.iter().flat_map(|block| &block.parts).flat_map(|line| &line.parts);
    Ok(ParsedPage {
        image: page
            .property("image")
            .map(|name| name.trim_matches(['"', '\'', ' ']).to_owned())
            .filter(|name| is_image_name(name)),
        size: page.corners().and_then(|[_, far]| stated_size(far.map(Some))),
        units_per_inch: None,
        is_recognised: words.any(|word| word.property("x_wconf").is_some_and(|sure| sure.trim() != "100")),
        regions: page.parts.iter().map(region).collect(),
        spans: page.parts.iter().map(|block| block.parts.iter().flat_map(spans_of_line).collect()).collect(),
    })
}
