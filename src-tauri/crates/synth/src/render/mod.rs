//! Draws a label as a picture, to be compared with the image that it describes.

mod formula;
mod layout;
mod prose;
mod table;

pub use formula::FORMULA_DELIMITERS;
use std::collections::BTreeSet;

use errata_metrics::document::Flaw;
use errata_metrics::geometry::Point;
use image::RgbImage;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::canvas::{BLACK, Canvas, Colour, Face, Piece, Style, Text, WHITE};

/// The most characters in a text or a formula, and in a table's markup.
const MOST_CHARS: usize = 20_000;
const MOST_TABLE_CHARS: usize = 200_000;
/// A larger picture is scaled down to this, but never below `SMALLEST_SCALE`.
const LARGEST: [f32; 2] = [3000.0, 5000.0];
const SMALLEST_SCALE: f32 = 0.4;
const MARGIN: f32 = 16.0;
/// The colour of markup that cannot be read.
const FAULT: Colour = [200, 16, 30];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Element {
    Layout,
    Text,
    Table,
    Formula,
}

/// The kind of content that a class holds, which decides how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContentKind {
    Prose,
    Heading,
    Code,
    Table,
    Formula,
    Figure,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub id: String,
    pub name: String,
    pub kind: ContentKind,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub class: Class,
    /// In pixels of the page.
    pub outline: Vec<Point>,
    pub rotation: u16,
    /// Whether it has a place in the reading order.
    pub is_read: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    /// The blocks are in reading order.
    Layout { page: [u32; 2], blocks: Vec<Block> },
    /// Prose is wrapped to about `aspect`, the original's width over its height.
    Content { class: Class, markup: String, aspect: Option<f32> },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rendering {
    pub image: RgbImage,
    /// The characters in it that no installed font has.
    pub missing: BTreeSet<char>,
    /// Whether it shows markup that could not be read.
    pub is_broken: bool,
}

impl ContentKind {
    fn colour(self) -> Colour {
        match self {
            Self::Prose => [37, 99, 190],
            Self::Heading => [176, 84, 0],
            Self::Code => [14, 116, 128],
            Self::Table => [30, 122, 60],
            Self::Formula => [124, 58, 190],
            Self::Figure => [96, 100, 110],
        }
    }
}

impl Label {
    pub fn element(&self) -> Element {
        match self {
            Self::Layout { .. } => Element::Layout,
            Self::Content { class: Class { kind: ContentKind::Table, .. }, .. } => Element::Table,
            Self::Content { class: Class { kind: ContentKind::Formula, .. }, .. } => Element::Formula,
            Self::Content { .. } => Element::Text,
        }
    }

    /// Draws the label. Fails only if it is too large.
    pub fn draw(&self) -> Result<Rendering, Flaw> {
        let (class, markup, aspect) = match self {
            Self::Layout { page, blocks } => return Ok(finish(layout::draw(*page, blocks), false)),
            Self::Content { class, markup, aspect } => (class, markup.as_str(), *aspect),
        };
        let most = if class.kind == ContentKind::Table { MOST_TABLE_CHARS } else { MOST_CHARS };
        if markup.chars().nth(most).is_some() {
            return Err(Flaw {
                en: format!("the label has over {most} characters, which is too many to draw. Split it."),
                zh: format!("标注超过 {most} 个字符，无法绘制，请拆分。"),
            });
        }
        let content = match class.kind {
            ContentKind::Prose | ContentKind::Figure => prose::paragraphs(markup, prose::STYLE, aspect),
            ContentKind::Heading => prose::paragraphs(markup, prose::STYLE.bold(), aspect),
            ContentKind::Code => prose::code(markup),
            ContentKind::Table => table::set(markup)?,
            ContentKind::Formula => formula::displayed(markup),
        };
        framed(class, &content)
    }
}

fn too_large() -> Flaw {
    Flaw {
        en: "the label's picture would be too large to read. Split the label.".into(),
        zh: "标注的渲染图过大，无法看清，请拆分标注。".into(),
    }
}

/// Draws markup that cannot be read as it is written, below the cause.
fn broken(markup: &str, cause: &str) -> Text {
    let markup: String = markup.trim().chars().take(2000).collect();
    let pieces = [Piece::Coloured(format!("{cause}\n"), FAULT), Piece::Words(markup)];
    Text::flowed(&pieces, Style::new(Face::Mono, 20.0), Some(1000.0))
}

/// Draws content below a tab that names its class.
fn framed(class: &Class, content: &Text) -> Result<Rendering, Flaw> {
    let scale = (LARGEST[0] / content.width).min(LARGEST[1] / content.height).min(1.0);
    if scale < SMALLEST_SCALE {
        return Err(too_large());
    }
    let mut scaled = Text::default();
    scaled.add(content, 0.0, 0.0, scale);
    let name = Text::line(&class.name, Style::new(Face::Sans, 14.0));
    let tab = (name.width + MARGIN, name.height + 4.0);
    let top = (tab.1 + MARGIN / 2.0).ceil();
    let (width, height) = ((content.width * scale + 2.0 * MARGIN).max(tab.0), top + content.height * scale + MARGIN);
    let mut canvas = Canvas::new(width.ceil() as u32, height.ceil() as u32, WHITE);
    canvas.rect(0.0, 0.0, tab.0.round(), tab.1.round(), class.kind.colour());
    canvas.text(&name, (MARGIN / 2.0, 1.0), (0.0, 0.0), 0.0, WHITE);
    canvas.text(&scaled, (MARGIN, top), (0.0, 0.0), 0.0, BLACK);
    Ok(finish(canvas, content.ink.iter().any(|(_, colour)| *colour == Some(FAULT))))
}

fn finish(canvas: Canvas, is_broken: bool) -> Rendering {
    let picture = canvas.finish();
    Rendering { image: picture.image, missing: picture.missing, is_broken }
}

/// An outline's top left and bottom right.
pub fn bounds(outline: &[Point]) -> [Point; 2] {
    [f64::min, f64::max].map(|pick| [0, 1].map(|axis| outline.iter().map(|at| at[axis]).reduce(pick).unwrap_or(0.0)))
}
