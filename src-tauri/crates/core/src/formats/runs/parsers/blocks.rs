//! A page as any parser describes it, and the prediction that is made of it.

use std::path::Path;

use errata_metrics::geometry::Point;
use serde_json::Value;

use crate::base::message::Notices;
use crate::formats::runs::layout_lines::within_limit;
use crate::model::{FoundRegion, read_outline};

/// The labels of NaviDC-OCR's layout lines, each with the other parsers' names for it. Any other name is kept.
const LABELS: [(&str, &[&str]); 14] = [
    ("text", &["paragraph", "list_item", "abstract", "content", "vertical_text", "handwritten_text", "formula_number"]),
    ("title", &["doc_title", "paragraph_title", "section_header", "sub_title"]),
    ("equation", &["formula", "display_formula", "interline_equation"]),
    ("table", &["table_body", "document_index"]),
    ("image", &["picture", "figure", "image_body"]),
    ("char", &["chart", "chart_body"]),
    ("code", &["code_body"]),
    ("ref_text", &["reference", "reference_content"]),
    ("image_caption", &["caption", "figure_title", "chart_title", "chart_caption"]),
    ("image_footnote", &["vision_footnote", "chart_footnote"]),
    ("table_caption", &["table_title"]),
    ("header", &["page_header", "header_image"]),
    ("footer", &["page_footer", "footer_image"]),
    ("unknown", &["discarded", "abandon"]),
];
/// What stands around the body of a page. Parsers leave it out of their Markdown.
const MARGINAL: [&str; 5] = ["header", "footer", "page_number", "aside_text", "unknown"];

/// What a page's outlines are measured in.
#[derive(Clone, Copy)]
pub(crate) enum Units {
    /// The page has this width and height in them.
    OfPage(Point),
    /// Pixels of the image. If the parser was given a PDF, it drew that at `pdf_dpi`.
    Pixels { pdf_dpi: f64 },
}

/// A sample's image, for converting pixels.
#[derive(Clone, Copy)]
pub(crate) struct ImageFrame {
    pub size: [u32; 2],
    /// Set if Errata drew it from a PDF.
    pub dpi: Option<f64>,
}

pub(crate) struct ParsedPage {
    /// From 1. None if the parser read a single image.
    pub number: Option<usize>,
    pub units: Units,
    /// In reading order.
    pub blocks: Vec<Block>,
    /// The parser's own text for the page, if it gives one.
    pub text: Option<String>,
}

pub(crate) struct Block {
    pub label: String,
    /// Empty if the parser gave none.
    pub outline: Vec<Point>,
    pub rotation: Option<u16>,
    /// Without the marks of a heading.
    pub content: Option<String>,
    pub is_in_body: bool,
}

impl Block {
    /// `name` is the parser's own for its class.
    pub fn new(name: &str, outline: &Value, content: &str) -> Self {
        let name = name.to_lowercase().replace(['-', ' '], "_");
        let label = match &*name {
            "number" => "page_number",
            "footnote" => "page_footnote",
            _ => LABELS.iter().find(|(_, names)| names.contains(&&*name)).map_or(&*name, |(label, _)| label),
        };
        let content = match label {
            "title" => content.trim_start_matches('#').trim(),
            "code" => content.trim_matches('\n'),
            _ => content.trim(),
        };
        Self {
            label: label.to_owned(),
            outline: read_outline(outline).unwrap_or_default(),
            rotation: None,
            content: (!content.is_empty()).then(|| content.to_owned()),
            is_in_body: !MARGINAL.contains(&label),
        }
    }

    fn markdown(&self) -> Option<String> {
        let content = self.content.as_deref().filter(|_| self.is_in_body)?;
        match &*self.label {
            "image" => None,
            "title" => Some(format!("# {content}")),
            "equation" if !content.starts_with('$') && !content.starts_with("\\[") => {
                Some(format!("$$\n{content}\n$$"))
            }
            "code" if !content.starts_with("```") => Some(format!("```\n{content}\n```")),
            _ => Some(content.to_owned()),
        }
    }
}

impl ParsedPage {
    pub fn markdown(&self) -> String {
        self.text.clone().unwrap_or_else(|| Vec::from_iter(self.blocks.iter().filter_map(Block::markdown)).join("\n\n"))
    }

    /// Its regions, in fractions of the page. There are none if they are in pixels and the image is missing.
    pub fn into_regions(
        self,
        frame: impl FnOnce() -> Option<ImageFrame>,
        file: &Path,
        notices: &mut Notices,
    ) -> Vec<FoundRegion> {
        let [width, height] = match self.units {
            Units::OfPage(size) => size,
            Units::Pixels { pdf_dpi } => {
                let Some(ImageFrame { size, dpi }) = frame() else { return Vec::new() };
                size.map(|side| f64::from(side.max(1)) * dpi.map_or(1.0, |dpi| pdf_dpi / dpi))
            }
        };
        let region = |block: Block| FoundRegion {
            class: block.label,
            outline: block.outline.into_iter().map(|[x, y]| [x / width, y / height]).collect(),
            rotation: block.rotation,
            content: block.content,
        };
        within_limit(self.blocks, file, notices).filter(|block| !block.outline.is_empty()).map(region).collect()
    }
}
