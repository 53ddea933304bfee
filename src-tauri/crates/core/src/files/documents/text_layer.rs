//! The text that a PDF page holds, as blocks of lines in the order in which the page draws them.

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{BezPath, Point, Rect, Vec2};
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_normalization::UnicodeNormalization;

/// A glyph's coordinates are in thousandths of its font's size.
const EM: f64 = 1000.0;
/// In font sizes: the gap that is a space, the gap that ends a line, the shift of the baseline that starts another line,
/// and the one that starts another block.
const SPACE: f64 = 0.15;
const COLUMN_GAP: f64 = 4.0;
const NEXT_LINE: f64 = 0.6;
const NEXT_BLOCK: f64 = 1.9;

pub(crate) struct TextBlock {
    pub text: String,
    /// Its top left and bottom right corners, in fractions of the page.
    pub corners: [[f64; 2]; 2],
}

/// One glyph on the page, in points from the top left.
struct Letter {
    text: String,
    origin: Point,
    end: Point,
    /// Along its baseline, and as long as its font's size.
    direction: Vec2,
    bounds: Rect,
}

impl Letter {
    /// How far another letter starts after this one's end, and below its baseline, in font sizes.
    fn offset_to(&self, next: &Self) -> (f64, f64) {
        let size = self.direction.hypot().max(next.direction.hypot());
        let along = self.direction.normalize() / size;
        (along.dot(next.origin - self.end), along.cross(next.origin - self.end))
    }
}

#[derive(Default)]
struct Letters(Vec<Letter>);

impl<'a> Device<'a> for Letters {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let text = match glyph.as_unicode() {
                Some(BfString::Char(character)) => character.to_string(),
                Some(BfString::String(text)) => text,
                None => continue,
            };
            let advance = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let advance = advance.map_or(EM / 2.0, f64::from);
            let transform = props.transform * glyph.transform();
            let origin = transform * Point::ZERO;
            let letter = Letter {
                text: text.chars().flat_map(without_ligature).collect(),
                origin,
                end: transform * Point::new(advance, 0.0),
                direction: transform * Point::new(EM, 0.0) - origin,
                bounds: transform.transform_rect_bbox(Rect::new(0.0, -0.2 * EM, advance, 0.8 * EM)),
            };
            // Text that is both filled and stroked is drawn twice.
            let mut recent = self.0.iter().rev().take(run.glyphs().len());
            let is_repeated = recent.any(|earlier| earlier.origin == origin && earlier.text == letter.text);
            if !is_repeated && letter.direction.hypot().is_normal() {
                self.0.push(letter);
            }
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {}
    fn pop_clip(&mut self) {}
    fn pop_transparency_group(&mut self) {}
}

/// The letters that a ligature or an Arabic presentation form stands for. Any other character stays as it is.
fn without_ligature(character: char) -> Vec<char> {
    match character {
        '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => character.nfkc().collect(),
        _ if character.is_control() => vec![' '],
        _ => vec![character],
    }
}

pub(super) fn text_layer(page: &Page, settings: InterpreterSettings) -> Vec<TextBlock> {
    let [width, height] = <[f32; 2]>::from(page.render_dimensions()).map(f64::from);
    let area = Rect::new(0.0, 0.0, width, height);
    let cache = InterpreterCache::new();
    let mut context = Context::new(page.initial_transform(true).to_kurbo(), area, &cache, page.xref(), settings);
    let mut letters = Letters::default();
    interpret_page(page, &mut context, &mut letters);
    letters.0.retain(|letter| area.contains(letter.bounds.center()));

    let is_on_one_line = |letter: &Letter, next: &Letter| {
        let (gap, drop) = letter.offset_to(next);
        drop.abs() < NEXT_LINE && gap < COLUMN_GAP
    };
    let lines = letters.0.chunk_by(is_on_one_line).filter(|line| line.iter().any(|it| !it.text.trim().is_empty()));
    let lines = Vec::from_iter(lines);
    let is_in_one_block =
        |line: &&[Letter], next: &&[Letter]| (-NEXT_LINE..NEXT_BLOCK).contains(&line[0].offset_to(&next[0]).1);
    let block = |lines: &[&[Letter]]| {
        let bounds = lines.iter().copied().flatten().fold(lines[0][0].bounds, |all, letter| all.union(letter.bounds));
        let Rect { x0, y0, x1, y1 } = bounds.intersect(area);
        TextBlock {
            text: Vec::from_iter(lines.iter().map(|line| text_of(line))).join("\n"),
            corners: [[x0 / width, y0 / height], [x1 / width, y1 / height]],
        }
    };
    lines.chunk_by(is_in_one_block).map(block).collect()
}

/// A line's text, with a space at each gap. A line with right-to-left letters is put from the order of the page into
/// the order of reading.
fn text_of(line: &[Letter]) -> String {
    let mut letters = Vec::from_iter(line);
    let has_right_to_left = letters.iter().any(|letter| ParagraphBidiInfo::new(&letter.text, None).has_rtl());
    if has_right_to_left {
        letters.sort_by(|one, other| line[0].offset_to(one).0.total_cmp(&line[0].offset_to(other).0));
    }
    let mut text = String::new();
    for (index, letter) in letters.iter().enumerate() {
        if index > 0 && letters[index - 1].offset_to(letter).0 > SPACE {
            text.push(' ');
        }
        // The letters of a ligature are in the order of reading already, and are reversed again below.
        match ParagraphBidiInfo::new(&letter.text, None).has_rtl() {
            true => text.extend(letter.text.chars().rev()),
            false => text.push_str(&letter.text),
        }
    }
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    let count = |classes: &[BidiClass]| text.chars().filter(|c| classes.contains(&bidi_class(*c))).count();
    let direction =
        if count(&[BidiClass::R, BidiClass::AL]) > count(&[BidiClass::L]) { Level::rtl() } else { Level::ltr() };
    ParagraphBidiInfo::new(&text, Some(direction)).reorder_line(0..text.len()).into_owned()
}
