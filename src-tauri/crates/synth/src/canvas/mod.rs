//! A canvas on which shapes and text are drawn.

mod fonts;
mod text;

use std::collections::BTreeSet;

use image::RgbImage;
use tiny_skia::{FillRule, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

pub use fonts::Face;
pub(crate) use fonts::outline;
pub use text::{Piece, Style, Text};

pub type Colour = [u8; 3];
pub const BLACK: Colour = [0, 0, 0];
pub const WHITE: Colour = [255, 255, 255];

/// The longest side of a canvas, in pixels.
pub const MAX_SIDE: u32 = 8192;

#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    pub image: RgbImage,
    /// The characters in it that no installed font has.
    pub missing: BTreeSet<char>,
}

pub struct Canvas {
    pixmap: Pixmap,
    missing: BTreeSet<char>,
}

pub fn paint([red, green, blue]: Colour, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0).round() as u8);
    paint
}

pub fn polygon(points: &[(f32, f32)]) -> Option<Path> {
    let (first, rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(first.0, first.1);
    rest.iter().for_each(|&(x, y)| path.line_to(x, y));
    path.close();
    path.finish()
}

impl Canvas {
    pub fn new(width: u32, height: u32, background: Colour) -> Self {
        let mut pixmap =
            Pixmap::new(width.clamp(1, MAX_SIDE), height.clamp(1, MAX_SIDE)).expect("both sides are in range");
        let [red, green, blue] = background;
        pixmap.fill(tiny_skia::Color::from_rgba8(red, green, blue, u8::MAX));
        Self { pixmap, missing: BTreeSet::new() }
    }

    pub fn pixmap(&mut self) -> &mut Pixmap {
        &mut self.pixmap
    }

    pub fn fill(&mut self, path: &Path, colour: Colour, opacity: f32) {
        self.pixmap.fill_path(path, &paint(colour, opacity), FillRule::Winding, Transform::identity(), None);
    }

    pub fn stroke(&mut self, path: &Path, colour: Colour, width: f32) {
        let stroke = Stroke { width, ..Stroke::default() };
        self.pixmap.stroke_path(path, &paint(colour, 1.0), &stroke, Transform::identity(), None);
    }

    pub fn rect(&mut self, x: f32, y: f32, width: f32, height: f32, colour: Colour) {
        if let Some(rect) = Rect::from_xywh(x, y, width, height) {
            self.fill(&PathBuilder::from_rect(rect), colour, 1.0);
        }
    }

    pub fn line(&mut self, from: (f32, f32), to: (f32, f32), colour: Colour, width: f32) {
        let mut path = PathBuilder::new();
        path.move_to(from.0, from.1);
        path.line_to(to.0, to.1);
        if let Some(path) = path.finish() {
            self.stroke(&path, colour, width);
        }
    }

    /// `anchor` is the point of the text's box, in fractions of its width and height, that lands on `at`.
    /// The text turns clockwise about it.
    pub fn text(&mut self, text: &Text, at: (f32, f32), anchor: (f32, f32), degrees: f32, colour: Colour) {
        let place = Transform::from_translate(at.0, at.1)
            .pre_rotate(degrees)
            .pre_translate(-anchor.0 * text.width(), -anchor.1 * text.height());
        for (path, own_colour) in &text.ink {
            self.pixmap.fill_path(path, &paint(own_colour.unwrap_or(colour), 1.0), FillRule::Winding, place, None);
        }
        self.missing.extend(text.missing());
    }

    pub fn finish(self) -> Picture {
        // The background is opaque, so no pixel is scaled by its alpha.
        let mut bytes = Vec::with_capacity(self.pixmap.data().len() / 4 * 3);
        for pixel in self.pixmap.data().chunks_exact(4) {
            bytes.extend_from_slice(&pixel[..3]);
        }
        let image = RgbImage::from_raw(self.pixmap.width(), self.pixmap.height(), bytes).expect("three bytes a pixel");
        Picture { image, missing: self.missing }
    }
}
