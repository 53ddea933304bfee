//! A chart as shapes and texts, before it is rasterised. It records when something does not fit.

use std::sync::Arc;

use super::geometry::{Area, Point, Quad, along, arc, overlap, polar};
use super::style::{Style, legible_on};
use crate::canvas::{self, Colour, Text};

/// A text's height, in its size.
const LINE: f32 = 1.15;

pub(super) enum Brush {
    Fill { opacity: f32 },
    Stroke { width: f32, dash: Option<f32> },
}

pub(super) struct Shape {
    pub points: Vec<Point>,
    pub colour: Colour,
    pub brush: Brush,
}

/// A text of a chart, and the box that it lies in.
#[derive(Clone)]
pub struct Lettering {
    pub text: String,
    pub corners: Quad,
    pub(super) glyphs: Arc<Text>,
    size: f32,
    pub(super) colour: Colour,
    /// Clockwise.
    pub(super) degrees: f32,
    pub(super) width: f32,
}

impl Lettering {
    pub(super) fn height(&self) -> f32 {
        self.size * LINE
    }

    pub(super) fn turned(self, degrees: f32) -> Self {
        Self { degrees, ..self }
    }

    pub(super) fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// Moves the text so that its anchor lies at a point. The anchor is given as fractions of the text's width and
    /// height.
    pub(super) fn at(&self, [x, y]: Point, [along, down]: Point) -> Self {
        let (sin, cos) = self.degrees.to_radians().sin_cos();
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[right, below]| {
            let (dx, dy) = ((right - along) * self.width, (below - down) * self.height());
            [x + dx * cos - dy * sin, y + dx * sin + dy * cos]
        });
        Self { corners, ..self.clone() }
    }

    /// Outside a point, in the direction of `turns` clockwise from twelve o'clock.
    pub(super) fn beside(&self, point: Point, gap: f32, turns: f32) -> Self {
        let direction = polar([0.0; 2], 1.0, turns);
        let anchor = direction.map(|part| 0.5 - (part * 1.5).clamp(-1.0, 1.0) / 2.0);
        self.at([point[0] + gap * direction[0], point[1] + gap * direction[1]], anchor)
    }
}

pub(super) fn widest<'a>(texts: impl IntoIterator<Item = &'a Lettering>) -> f32 {
    texts.into_iter().map(|text| text.width).fold(0.0, f32::max)
}

pub(super) struct Figure {
    pub style: Style,
    pub shapes: Vec<Shape>,
    pub texts: Vec<Lettering>,
    /// Something overlaps or is cut off, so the figure is of no use.
    pub is_crowded: bool,
    obstacles: Vec<Quad>,
}

impl Figure {
    pub fn new(style: Style) -> Self {
        Self { style, shapes: Vec::new(), texts: Vec::new(), is_crowded: false, obstacles: Vec::new() }
    }

    pub fn page(&self) -> Area {
        Area::between([0.0; 2], self.style.size)
    }

    pub fn text(&self, text: &str, ems: f32) -> Lettering {
        self.weighted_text(text, ems, false)
    }

    pub fn weighted_text(&self, text: &str, ems: f32, bold: bool) -> Lettering {
        let (size, colour, corners) = (self.style.em * ems, self.style.ink, Quad::default());
        let glyphs = Arc::new(Text::line(text, canvas::Style { face: self.style.face, size, bold }));
        Lettering { text: text.to_owned(), width: glyphs.width(), glyphs, corners, size, colour, degrees: 0.0 }
    }

    fn is_free(&self, quad: &Quad) -> bool {
        let mut taken = self.texts.iter().map(|text| &text.corners).chain(&self.obstacles);
        self.page().grown(-2.0).holds(quad) && !taken.any(|other| overlap(quad, other))
    }

    pub fn write(&mut self, text: Lettering) {
        self.is_crowded |= !self.is_free(&text.corners);
        self.texts.push(text);
    }

    /// In the middle of a shape of the colour `ground`, which it must fit.
    pub fn write_inside(&mut self, text: &str, area: Area, ground: Colour) {
        let text = self.text(text, 0.85).coloured(legible_on(ground)).at(area.at(0.5, 0.5), [0.5; 2]);
        self.is_crowded |= text.width + 4.0 > area.width() || text.height() > area.height();
        self.write(text);
    }

    /// In the first of these places that is free and `within` the area. The grid is cleared behind it.
    pub fn write_at_one_of(
        &mut self,
        places: impl IntoIterator<Item = Lettering>,
        within: Area,
        ground: Option<Colour>,
    ) {
        let padded = |text: &Lettering| {
            let area = Area::between(text.corners[0], text.corners[2]);
            Area { left: area.left - 2.0, right: area.right + 2.0, ..area }.corners()
        };
        let free = places.into_iter().find(|text| within.holds(&padded(text)) && self.is_free(&padded(text)));
        self.is_crowded |= free.is_none();
        if let Some((text, ground)) = free.as_ref().zip(ground) {
            self.fill(text.corners, ground);
        }
        self.texts.extend(free);
    }

    /// No later text may lie there.
    pub fn reserve(&mut self, area: Area) {
        self.obstacles.push(area.corners());
    }

    /// As `reserve`, for a marker that nothing may hide.
    pub fn reserve_alone(&mut self, area: Area) {
        self.is_crowded |= !self.is_free(&area.corners());
        self.reserve(area);
    }

    pub fn reserve_line(&mut self, points: &[Point]) {
        self.obstacles.extend(points.windows(2).map(|ends| along(ends[0], ends[1], 3.0)));
    }

    pub fn fill(&mut self, points: impl Into<Vec<Point>>, colour: Colour) {
        self.shapes.push(Shape { points: points.into(), colour, brush: Brush::Fill { opacity: 1.0 } });
    }

    pub fn stroke(&mut self, points: impl Into<Vec<Point>>, colour: Colour, width: f32, dash: Option<f32>) {
        self.shapes.push(Shape { points: points.into(), colour, brush: Brush::Stroke { width, dash } });
    }

    /// A sharp line, one pixel wide.
    pub fn rule(&mut self, points: &[Point], colour: Colour, dash: Option<f32>) {
        let centred: Vec<Point> = points.iter().map(|point| point.map(|part| part.round() - 0.5)).collect();
        self.stroke(centred, colour, 1.0, dash);
    }

    pub fn outline(&mut self, area: Area, colour: Colour) {
        let [first, second, third, fourth] = area.corners();
        self.rule(&[first, second, third, fourth, first], colour, None);
    }

    /// A disc, a square, a triangle or a diamond.
    pub fn marker(&mut self, centre: Point, radius: f32, form: usize, colour: Colour) {
        let (sides, start, size) = [(24, 0.0, 1.0), (4, 0.125, 1.25), (3, 0.0, 1.35), (4, 0.0, 1.3)][form % 4];
        self.fill(arc(centre, radius * size, start, start + 1.0, sides), colour);
    }

    /// A bar, or its key in the legend.
    pub fn block(&mut self, area: Area, series: usize) {
        let (area, ink) = (area.rounded(), self.style.ink);
        self.fill(area.corners(), self.style.colours[series]);
        if self.style.is_hatched && series % 2 == 1 {
            let (width, height) = (area.width(), area.height());
            for reach in (0..(width + height) as usize).step_by((self.style.em * 0.55) as usize) {
                let reach = reach as f32;
                let ends = [(reach - height).max(0.0), reach.min(width)]
                    .map(|x| [if series == 1 { area.left + x } else { area.right - x }, area.top + reach - x]);
                self.stroke(ends, ink, 0.8, None);
            }
        }
        if self.style.is_outlined {
            self.outline(area, ink);
        }
    }
}
