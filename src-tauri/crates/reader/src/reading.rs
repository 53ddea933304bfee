//! A reading: what the models saw on one image. It does not depend on the label, so it is made once and stored.

use crate::geometry::{Point, Quad, is_inside};

/// The class that stands for "no new character here" in CTC, the recogniser's way of labelling frames.
pub const BLANK: char = '\0';
/// The probability of a character that is not among a frame's candidates.
pub const FLOOR: f32 = 1e-7;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub width: u32,
    pub height: u32,
    /// The stretches of text that the detector found, in no promised order.
    pub boxes: Vec<TextBox>,
    /// Crops that were read later, because a label disagreed with `boxes` there.
    pub second_looks: Vec<TextBox>,
}

/// One stretch of a line of text, and what the recogniser saw along it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextBox {
    pub outline: Quad,
    /// Equal slices of the box. Frame `t` is centred at `(t + 0.5) / frames.len()` of its length.
    pub frames: Vec<Frame>,
}

/// The likeliest classes of one slice of a box, the likeliest first. Never empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub candidates: Vec<(char, f32)>,
}

impl Frame {
    pub fn probability(&self, class: char) -> f32 {
        self.candidates.iter().find(|(candidate, _)| *candidate == class).map_or(FLOOR, |(_, probability)| *probability)
    }
}

/// A character of a box's likeliest text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReadChar {
    pub character: char,
    /// The first frame that shows it.
    pub frame: usize,
    pub probability: f32,
}

impl TextBox {
    /// The likeliest text, spaces included, by greedy CTC decoding.
    pub fn read_chars(&self) -> Vec<ReadChar> {
        let mut read = Vec::new();
        let mut previous = BLANK;
        for (frame, Frame { candidates }) in self.frames.iter().enumerate() {
            let (character, probability) = candidates[0];
            if character != BLANK && character != previous {
                read.push(ReadChar { character, frame, probability });
            }
            previous = character;
        }
        read
    }

    pub fn text(&self) -> String {
        self.read_chars().iter().map(|read| read.character).collect()
    }

    /// The part from the first character inside the polygon to the last. People draw outlines tightly, so a character
    /// that is just outside counts too.
    fn within(&self, polygon: &[Point]) -> Option<Self> {
        /// In frames. A narrow character has between two and three.
        const SLACK: f32 = 2.0;
        let count = self.frames.len() as f32;
        let is_kept = |read: &&ReadChar| {
            let centre = read.frame as f32 + 0.5;
            [centre - SLACK, centre, centre + SLACK]
                .iter()
                .any(|at| is_inside(self.outline.point_at(at / count, 0.5), polygon))
        };
        let read = self.read_chars();
        let first = read.iter().position(|read| is_kept(&read))?;
        let last = read.iter().rposition(|read| is_kept(&read))?;
        // The cuts lie midway between a kept character and its neighbour.
        let cut_before = |index: usize| (read[index - 1].frame + read[index].frame).div_ceil(2);
        let start = if first == 0 { 0 } else { cut_before(first) };
        let end = if last + 1 == read.len() { self.frames.len() } else { cut_before(last + 1) };
        let outline = self.outline.part(start as f32 / count, end as f32 / count);
        Some(Self { outline, frames: self.frames[start..end].to_vec() })
    }
}

impl Reading {
    /// The part of the reading that lies inside a polygon, such as a region of a page. Boxes are cut at its edge.
    pub fn within(&self, polygon: &[Point]) -> Self {
        let boxes = self.boxes.iter().filter_map(|text_box| text_box.within(polygon)).collect();
        let is_kept = |look: &&TextBox| is_inside(look.outline.centre(), polygon);
        Self { boxes, second_looks: self.second_looks.iter().filter(is_kept).cloned().collect(), ..*self }
    }
}
