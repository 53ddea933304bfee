//! Typesets LaTeX with KaTeX's fonts. Characters that those lack are drawn with the system's fonts.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread;

use ratex_font::FontId;
use ratex_layout::{FallbackGlyphMetrics, LayoutOptions};
use ratex_types::color::Color;
use ratex_types::display_item::{DisplayItem, DisplayList};
use ratex_types::math_style::MathStyle;
use ratex_types::path_command::PathCommand;
use skrifa::{FontRef, MetadataProvider};
use tiny_skia::{Path, PathBuilder, Rect, Stroke, StrokeDash, Transform};

use super::broken;
use crate::canvas::{BLACK, Colour, Face, Style, Text, outline};

pub const FORMULA_DELIMITERS: [(&str, &str); 4] = [("$$", "$$"), (r"\[", r"\]"), (r"\(", r"\)"), ("$", "$")];
const NUMBERED: [&str; 4] = ["equation", "align", "alignat", "gather"];
const DISPLAY_SIZE: f32 = 36.0;
/// KaTeX's letters are small beside those of the text.
const INLINE_SCALE: f32 = 1.15;
/// Unoptimised, the typesetter takes up to 200 KB for each level of nesting.
const STACK_BYTES: usize = 16 << 20;

pub(super) fn displayed(markup: &str) -> Text {
    let latex = markup.trim();
    let inside = |(open, close): (&str, &str)| latex.strip_prefix(open)?.strip_suffix(close);
    let (latex, delimiters) = FORMULA_DELIMITERS.into_iter().find_map(|pair| Some((inside(pair)?, pair))).unzip();
    let latex = latex.unwrap_or(markup);
    // Several formulas, each in its own delimiters, become the rows of one.
    let rows = delimiters.filter(|(_, close)| close.len() > 1 && latex.contains(close)).map(|(open, close)| {
        let rows = latex.split(close).flat_map(|row| row.split(open)).filter(|row| !row.trim().is_empty());
        format!(r"\begin{{gathered}}{}\end{{gathered}}", rows.collect::<Vec<_>>().join(r"\\"))
    });
    // Only a written tag numbers a formula, and it stands apart.
    let unnumbered = |latex: String, name: &str| {
        let starred =
            |latex: String, end: &str| latex.replace(&format!("{end}{{{name}}}"), &format!("{end}{{{name}*}}"));
        [r"\begin", r"\end"].into_iter().fold(latex, starred)
    };
    let latex =
        NUMBERED.into_iter().fold(rows.unwrap_or_else(|| latex.into()), unnumbered).replace(r"\tag", r"\qquad\tag");
    set(&latex, MathStyle::Display, DISPLAY_SIZE).unwrap_or_else(|cause| broken(markup, &cause))
}

/// None for LaTeX that cannot be read.
pub(super) fn inline(latex: &str, text_size: f32) -> Option<Text> {
    set(latex, MathStyle::Text, text_size * INLINE_SCALE).ok()
}

fn set(latex: &str, style: MathStyle, size: f32) -> Result<Text, String> {
    let list = thread::scope(|scope| {
        let typesetter = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || lay_out(latex, style));
        typesetter.ok()?.join().ok()
    });
    let list = list.ok_or("The formula cannot be typeset")??;
    let mut formula = Text::default();
    list.items.iter().for_each(|item| add(&mut formula, item));
    let mut text = Text::default();
    text.add(&formula, 0.0, 0.0, size);
    [text.width, text.height, text.baseline] =
        [list.width, list.total_height(), list.height].map(|em| (em as f32 * size).max(0.0));
    Ok(text)
}

fn lay_out(latex: &str, style: MathStyle) -> Result<DisplayList, String> {
    let nodes = ratex_parser::parse(latex).map_err(|error| error.message)?;
    let measured = |character| {
        (character, FallbackGlyphMetrics { width: from_system(character).width.into(), height: 0.8, depth: 0.12 })
    };
    let metrics: HashMap<_, _> = latex.chars().filter(|character| !character.is_ascii()).map(measured).collect();
    let options = LayoutOptions { style, ..LayoutOptions::default() };
    let laid_out = ratex_layout::layout_with_fallback_metrics(&nodes, &options, Arc::new(metrics));
    ratex_layout::validate_layout(&laid_out)?;
    Ok(ratex_layout::to_display_list(&laid_out))
}

/// In em.
fn from_system(character: char) -> Text {
    Text::line(&character.to_string(), Style::new(Face::Serif, 1.0))
}

/// In em. None when the font lacks the character, and no path when it has no ink.
fn from_katex(font: &str, code: u32) -> Option<Option<Path>> {
    let bytes = ratex_katex_fonts::ttf_bytes(&format!("KaTeX_{font}.ttf"))?;
    let character = ratex_font::katex_ttf_glyph_char(FontId::parse(font)?, code);
    let font = FontRef::new(&bytes).ok()?;
    font.charmap().map(character).map(|glyph| outline(&font, glyph))
}

fn colour_of(colour: &Color) -> Option<Colour> {
    Some([colour.r, colour.g, colour.b].map(|part| (part * 255.0).round() as u8)).filter(|colour| *colour != BLACK)
}

fn add(formula: &mut Text, item: &DisplayItem) {
    let (paths, colour): (Vec<Path>, _) = match item {
        DisplayItem::GlyphPath { x, y, scale, font, char_code, color } => {
            let [x, y, scale] = [x, y, scale].map(|value| *value as f32);
            let Some(glyph) = from_katex(font, *char_code).or_else(|| from_katex("Main-Regular", *char_code)) else {
                let glyph = from_system(char::from_u32(*char_code).unwrap_or(char::REPLACEMENT_CHARACTER));
                return formula.add(&glyph, x, y - glyph.baseline * scale, scale);
            };
            let place = Transform::from_row(scale, 0.0, 0.0, scale, x, y);
            (glyph.and_then(|path| path.transform(place)).into_iter().collect(), color)
        }
        DisplayItem::Line { x, y, width, thickness, color, dashed } => {
            let line = [PathCommand::MoveTo { x: 0.0, y: 0.0 }, PathCommand::LineTo { x: *width, y: 0.0 }];
            let rule = path_of(&line, *x, *y).and_then(|line| stroked(&line, *thickness as f32, *dashed));
            (rule.into_iter().collect(), color)
        }
        DisplayItem::Rect { x, y, width, height, color } => {
            let rect = Rect::from_xywh(*x as f32, *y as f32, *width as f32, *height as f32);
            (rect.map(PathBuilder::from_rect).into_iter().collect(), color)
        }
        DisplayItem::Path { x, y, commands, fill: true, color } => {
            // The pieces of an arrow overlap and may wind against each other, so each is filled alone.
            let pieces = commands.chunk_by(|_, next| !matches!(next, PathCommand::MoveTo { .. }));
            (pieces.filter_map(|piece| path_of(piece, *x, *y)).collect(), color)
        }
        DisplayItem::Path { x, y, commands, fill: false, color } => {
            (path_of(commands, *x, *y).and_then(|path| stroked(&path, 0.04, false)).into_iter().collect(), color)
        }
    };
    if colour.a > 0.0 {
        formula.ink.extend(paths.into_iter().map(|path| (path, colour_of(colour))));
    }
}

fn stroked(path: &Path, width: f32, is_dashed: bool) -> Option<Path> {
    // The stroker's tolerance is in pixels, and the path is in em.
    const PIXELS_PER_EM: f32 = 100.0;
    let dashes = StrokeDash::new(vec![4.0 * width; 2], 0.0).filter(|_| is_dashed);
    let dashed = dashes.and_then(|dashes| path.dash(&dashes, PIXELS_PER_EM));
    dashed.as_ref().unwrap_or(path).stroke(&Stroke { width, ..Stroke::default() }, PIXELS_PER_EM)
}

fn path_of(commands: &[PathCommand], left: f64, top: f64) -> Option<Path> {
    let mut path = PathBuilder::new();
    for command in commands {
        match *command {
            PathCommand::MoveTo { x, y } => path.move_to(x as f32, y as f32),
            PathCommand::LineTo { x, y } => path.line_to(x as f32, y as f32),
            PathCommand::QuadTo { x1, y1, x, y } => path.quad_to(x1 as f32, y1 as f32, x as f32, y as f32),
            PathCommand::CubicTo { x1, y1, x2, y2, x, y } => {
                path.cubic_to(x1 as f32, y1 as f32, x2 as f32, y2 as f32, x as f32, y as f32);
            }
            PathCommand::Close => path.close(),
        }
    }
    path.finish()?.transform(Transform::from_translate(left as f32, top as f32))
}
