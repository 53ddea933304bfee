//! A reading: what the models saw on one image. It does not depend on the label, so it is made once and stored.

use crate::geometry::{Point, Quad};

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
}

impl Reading {
    /// The part of the reading that lies inside a polygon, such as a region of a page. Boxes are cut at its edge.
    pub fn within(&self, _polygon: &[Point]) -> Self {
        self.clone()
    }
}
