//! A reading's boxes as the other modules use them: their visible characters, and where they lie on the upright page.

use errata_metrics::doubts::text::Class;

use crate::geometry::{Point, Quad, median};
use crate::gutter;
use crate::reading::{Reading, TextBox};

/// The usual width of a narrow character, as a fraction of its box's height.
const USUAL_PITCH: f32 = 0.4;

/// The page's own axes: x runs along the text and y down the page, however the image is turned.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axes {
    cos: f32,
    sin: f32,
}

impl Axes {
    /// The axes of the boxes' median direction, where a long box counts for more.
    fn of(boxes: &[TextBox]) -> Self {
        let vectors = boxes.iter().map(|text_box| {
            let [[x, y], [next_x, next_y], ..] = text_box.outline.0;
            [next_x - x, next_y - y]
        });
        let [sum_x, sum_y] = vectors.clone().fold([0.0, 0.0], |sum, [x, y]| [sum[0] + x, sum[1] + y]);
        let mean = Self::at(sum_y.atan2(sum_x));
        let mut turns: Vec<(f32, f32)> =
            vectors.map(|vector| mean.to_page(vector)).map(|[x, y]| (y.atan2(x), x.hypot(y))).collect();
        turns.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut remaining = turns.iter().map(|(_, length)| length).sum::<f32>() / 2.0;
        let middle = turns.iter().find(|(_, length)| {
            remaining -= length;
            remaining <= 0.0
        });
        Self::at(sum_y.atan2(sum_x) + middle.map_or(0.0, |(turn, _)| *turn))
    }

    /// The axes in which an outline is level.
    pub fn along(Quad([[x, y], [next_x, next_y], ..]): Quad) -> Self {
        Self::at((next_y - y).atan2(next_x - x))
    }

    fn at(angle: f32) -> Self {
        Self { cos: angle.cos(), sin: angle.sin() }
    }

    pub fn to_page(self, [x, y]: Point) -> Point {
        [x * self.cos + y * self.sin, y * self.cos - x * self.sin]
    }

    /// The outline on the image of a rectangle on the page.
    pub fn outline(self, left: f32, top: f32, right: f32, bottom: f32) -> Quad {
        let to_image = |[x, y]: Point| [x * self.cos - y * self.sin, y * self.cos + x * self.sin];
        Quad(Quad::upright(left, top, right, bottom).0.map(to_image))
    }

    /// The smallest outline along these axes that holds all the others.
    pub fn around(self, outlines: impl IntoIterator<Item = Quad>) -> Option<Quad> {
        let corners = outlines.into_iter().flat_map(|outline| outline.0).map(|corner| self.to_page(corner));
        let bounds = corners.map(|[x, y]| [x, y, x, y]);
        let [left, top, right, bottom] = bounds
            .reduce(|all, one| [all[0].min(one[0]), all[1].min(one[1]), all[2].max(one[2]), all[3].max(one[3])])?;
        Some(self.outline(left, top, right, bottom))
    }
}

/// A character that was read, and is not white space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Glyph {
    pub character: char,
    pub frame: usize,
    pub probability: f32,
    /// The distance of its centre from the start of its box.
    pub along: f32,
    /// Whether a space was read before it.
    pub follows_space: bool,
}

/// How many cells of a monospace grid a character fills.
pub(crate) fn cells(character: char) -> f32 {
    let is_full_width = matches!(character, '\u{3000}'..='\u{303f}' | '\u{ff01}'..='\u{ff60}');
    if is_full_width || Class::of(character) == Class::Ideograph { 2.0 } else { 1.0 }
}

/// A box with at least one glyph.
pub(crate) struct ReadBox<'a> {
    pub source: &'a TextBox,
    pub glyphs: Vec<Glyph>,
    /// How many of the first glyphs are an editor's line number.
    pub gutter: usize,
    /// The width of one cell.
    pub pitch: f32,
    pub height: f32,
    /// On the page: the middles of the box's two ends.
    start: Point,
    end: Point,
    length: f32,
}

impl<'a> ReadBox<'a> {
    pub fn new(source: &'a TextBox, axes: Axes) -> Option<Self> {
        let outline = source.outline;
        let length = outline.length().max(1.0);
        let height = outline.height().max(1.0);
        let mut glyphs = Vec::new();
        let mut follows_space = false;
        for read in source.read_chars() {
            if !read.character.is_whitespace() {
                let along = length * (read.frame as f32 + 0.5) / source.frames.len() as f32;
                let (character, frame, probability) = (read.character, read.frame, read.probability);
                glyphs.push(Glyph { character, frame, probability, along, follows_space });
            }
            follows_space = read.character.is_whitespace();
        }
        let pitch = pitch_of(&glyphs).unwrap_or(USUAL_PITCH * height);
        let [start, end] = [0.0, 1.0].map(|along| axes.to_page(outline.point_at(along, 0.5)));
        (!glyphs.is_empty()).then_some(Self { source, glyphs, gutter: 0, pitch, height, start, end, length })
    }

    /// Where a glyph begins and ends, as distances from the start of the box.
    pub fn extent(&self, glyph: usize) -> [f32; 2] {
        let Glyph { along, character, .. } = self.glyphs[glyph];
        let half = self.pitch * cells(character) / 2.0;
        [along - half, along + half]
    }

    /// The point of the page on the box's middle line, at a distance from its start.
    pub fn point(&self, along: f32) -> Point {
        [0, 1].map(|axis| self.start[axis] + (self.end[axis] - self.start[axis]) * along / self.length)
    }

    /// On the page: the left side of a glyph.
    pub fn before(&self, glyph: usize) -> Point {
        self.point(self.extent(glyph)[0])
    }

    /// On the page: the right side of a glyph.
    pub fn after(&self, glyph: usize) -> Point {
        self.point(self.extent(glyph)[1])
    }

    pub fn left(&self) -> Point {
        self.before(0)
    }

    pub fn right(&self) -> Point {
        self.after(self.glyphs.len() - 1)
    }

    /// The outline between two distances from the start of the box.
    pub fn part(&self, from: f32, to: f32) -> Quad {
        self.source.outline.part(from / self.length, to / self.length)
    }

    /// The outline of some glyphs, of which there must be at least one.
    pub fn outline_of(&self, glyphs: std::ops::Range<usize>) -> Quad {
        self.part(self.extent(glyphs.start)[0], self.extent(glyphs.end - 1)[1])
    }

    /// The empty width before a glyph, in cells. The first glyph has none.
    pub fn gap_before(&self, glyph: usize) -> f32 {
        glyph.checked_sub(1).map_or(0.0, |before| (self.extent(glyph)[0] - self.extent(before)[1]) / self.pitch)
    }

    /// Whether a space comes before a glyph. The recogniser leaves out some that are plain from the distance.
    pub fn is_spaced_before(&self, glyph: usize) -> bool {
        let Glyph { character, follows_space, .. } = self.glyphs[glyph];
        let is_narrow = |character: char| cells(character) == 1.0;
        follows_space
            || self.gap_before(glyph) > 1.0 && is_narrow(character) && is_narrow(self.glyphs[glyph - 1].character)
    }

    /// Some glyphs as text, with the spaces that were read between them.
    pub fn text_of(&self, glyphs: std::ops::Range<usize>) -> String {
        let mut text = String::new();
        for glyph in &self.glyphs[glyphs] {
            if glyph.follows_space && !text.is_empty() {
                text.push(' ');
            }
            text.push(glyph.character);
        }
        text
    }

    /// The mean probability of some glyphs.
    pub fn confidence_in(&self, glyphs: std::ops::Range<usize>) -> f32 {
        let count = glyphs.len().max(1) as f32;
        self.glyphs[glyphs].iter().map(|glyph| glyph.probability).sum::<f32>() / count
    }

    /// Whether `other` lies to the right of this box, in the same row.
    pub fn is_followed_by(&self, other: &Self) -> bool {
        let [end, start] = [self.right(), other.left()];
        let height = self.height.max(other.height);
        start[0] > self.left()[0] && start[0] > end[0] - height && (start[1] - end[1]).abs() < 0.45 * height
    }
}

/// The width of a cell. Frames are coarse, so it is the mean over the pairs of glyphs that have no space between them.
fn pitch_of(glyphs: &[Glyph]) -> Option<f32> {
    let tight_pairs = glyphs.windows(2).filter(|pair| !pair[1].follows_space);
    let steps: Vec<f32> = tight_pairs
        .map(|pair| 2.0 * (pair[1].along - pair[0].along) / (cells(pair[0].character) + cells(pair[1].character)))
        .collect();
    let usual = median(steps.iter().copied())?;
    let kept: Vec<f32> = steps.into_iter().filter(|&step| step < 1.7 * usual).collect();
    Some(kept.iter().sum::<f32>() / kept.len() as f32).filter(|pitch| *pitch > 0.0)
}

/// The boxes of a reading that hold text, from the top of the page to its bottom.
pub(crate) struct Layout<'a> {
    pub axes: Axes,
    pub boxes: Vec<ReadBox<'a>>,
    pub second_looks: Vec<ReadBox<'a>>,
}

impl<'a> Layout<'a> {
    pub fn of(reading: &'a Reading) -> Self {
        let axes = Axes::of(&reading.boxes);
        let mut boxes: Vec<ReadBox> = reading.boxes.iter().filter_map(|source| ReadBox::new(source, axes)).collect();
        boxes.sort_by(|one, other| one.left()[1].total_cmp(&other.left()[1]));
        gutter::mark(&mut boxes);
        let second_looks = reading.second_looks.iter().filter_map(|source| ReadBox::new(source, axes)).collect();
        Self { axes, boxes, second_looks }
    }

    /// The indices of the boxes that start between two heights on the page.
    pub fn between(&self, top: f32, bottom: f32) -> std::ops::Range<usize> {
        let first_below = |y: f32| self.boxes.partition_point(|read_box| read_box.left()[1] < y);
        first_below(top)..first_below(bottom)
    }
}
