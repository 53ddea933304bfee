//! The stored form of a reading. Numbers are little-endian.
//!
//! | Part | Bytes |
//! |---|---|
//! | Reading | the version (1), width and height (4 each), the boxes, the second looks, a CRC-32 of all that (4) |
//! | Boxes | their count (4), then for each its corners (8 floats), its count of frames (4) and its frames |
//! | Frame | its count of candidates (1), then for each the character (UTF-8) and its probability (1) |

use crate::geometry::Quad;
use crate::reading::{FLOOR, Frame, Reading, TextBox};

const VERSION: u8 = 1;

impl Reading {
    /// The stored form. Probabilities are rounded, by at most 0.07 in their logarithm and far less near 1.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![VERSION];
        bytes.extend(self.width.to_le_bytes());
        bytes.extend(self.height.to_le_bytes());
        write_boxes(&mut bytes, &self.boxes);
        write_boxes(&mut bytes, &self.second_looks);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// None if the bytes are damaged, or of another version.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (body, checksum) = bytes.split_last_chunk()?;
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return None;
        }
        let mut decoder = Decoder { rest: body, probabilities: std::array::from_fn(|code| probability_of(code as u8)) };
        if decoder.byte()? != VERSION {
            return None;
        }
        let reading = Self {
            width: decoder.integer()?,
            height: decoder.integer()?,
            boxes: decoder.boxes()?,
            second_looks: decoder.boxes()?,
        };
        decoder.rest.is_empty().then_some(reading)
    }
}

/// The probability as it will be after storing. The engine gives these, so that storing changes no result.
pub(crate) fn rounded(probability: f32) -> f32 {
    probability_of(code_of(probability))
}

/// A probability in one byte, from 0 for certain to 255 for `FLOOR`. The square root makes the steps finer near 1.
fn code_of(probability: f32) -> u8 {
    let share = probability.clamp(FLOOR, 1.0).ln() / FLOOR.ln();
    (share.abs().sqrt() * f32::from(u8::MAX)).round() as u8
}

fn probability_of(code: u8) -> f32 {
    FLOOR.powf((f32::from(code) / f32::from(u8::MAX)).powi(2))
}

fn write_boxes(bytes: &mut Vec<u8>, boxes: &[TextBox]) {
    bytes.extend((boxes.len() as u32).to_le_bytes());
    for TextBox { outline, frames } in boxes {
        bytes.extend(outline.0.as_flattened().iter().flat_map(|coordinate| coordinate.to_le_bytes()));
        bytes.extend((frames.len() as u32).to_le_bytes());
        for Frame { candidates } in frames {
            let count = u8::try_from(candidates.len()).unwrap_or(u8::MAX);
            bytes.push(count);
            for &(character, probability) in &candidates[..usize::from(count)] {
                bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
                bytes.push(code_of(probability));
            }
        }
    }
}

/// Takes values off the front of the bytes. Lists grow as their items are read, so a wrong count allocates nothing.
struct Decoder<'a> {
    rest: &'a [u8],
    /// The probability of each code.
    probabilities: [f32; 256],
}

impl Decoder<'_> {
    fn boxes(&mut self) -> Option<Vec<TextBox>> {
        (0..self.integer()?).map(|_| self.text_box()).collect()
    }

    fn text_box(&mut self) -> Option<TextBox> {
        let mut outline = Quad::default();
        for coordinate in outline.0.as_flattened_mut() {
            *coordinate = Some(f32::from_bits(self.integer()?)).filter(|value| value.is_finite())?;
        }
        let frames = (0..self.integer()?).map(|_| self.frame()).collect::<Option<_>>()?;
        Some(TextBox { outline, frames })
    }

    fn frame(&mut self) -> Option<Frame> {
        let count = self.byte().filter(|&count| count > 0)?;
        let mut candidates = Vec::with_capacity(count.into());
        for _ in 0..count {
            let character = self.character()?;
            let code = self.byte()?;
            candidates.push((character, self.probabilities[usize::from(code)]));
        }
        Some(Frame { candidates })
    }

    fn character(&mut self) -> Option<char> {
        let length = self.rest.first()?.leading_ones().max(1) as usize;
        str::from_utf8(self.rest.split_off(..length)?).ok()?.chars().next()
    }

    fn integer(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.rest.split_off(..size_of::<u32>())?.try_into().ok()?))
    }

    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }
}
