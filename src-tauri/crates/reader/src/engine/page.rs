//! The steps of reading one image: at what scale to detect, and from which end its lines are read.

use image::RgbImage;

use super::lines::Layout;
use super::rectangle::{RIGHT, Rectangle, dot};
use super::{Engine, Interruption, Pause};
use crate::reading::TextBox;

/// The detector first sees an image with its long side at most this, unless that makes the short side too short.
const LONG_SIDE: f32 = 1280.0;
const SHORT_SIDE: f32 = 900.0;
/// How many lines are read both ways to find which way is up, and how much of each, in heights.
const TRIAL_LINES: usize = 3;
const TRIAL_LENGTH: f32 = 10.0;
/// The legibility per character from which an image is surely the right way up.
const WELL_READ: f32 = 0.85;
/// How many times as legible an image must be when it is turned over, to be taken for upside down.
const UPSIDE_DOWN_LEAD: f32 = 1.3;

pub(super) struct Page<'a> {
    pub engine: &'a Engine,
    pub image: &'a RgbImage,
    pub pause: Pause<'a>,
}

impl Page<'_> {
    pub fn boxes(&self) -> Result<Vec<TextBox>, Interruption> {
        let cores = self.engine.detector.cores(self.image, first_scale(self.image), self.pause)?;
        let layout = Layout::of(&cores);
        let mut boxes = self.read_right_way_up(&layout.lines)?;
        boxes.extend(self.read_right_way_up(&layout.crossing)?);
        boxes.retain(|text_box| !text_box.text().trim().is_empty());
        Ok(boxes)
    }

    fn read_right_way_up(&self, lines: &[Rectangle]) -> Result<Vec<TextBox>, Interruption> {
        let is_sideways = lines.first().is_some_and(|line| dot(line.direction, RIGHT) < 0.7);
        let read_all = |is_reversed: bool| -> Result<Vec<TextBox>, Interruption> {
            lines.iter().map(|&line| self.read(if is_reversed { line.reversed() } else { line })).collect()
        };
        if is_sideways {
            return read_all(self.reads_better_reversed(lines, 1.0)?);
        }
        // Few images are upside down, so that is tried only where the lines read badly as they are.
        let boxes = read_all(false)?;
        let characters = boxes.iter().flat_map(TextBox::read_chars).filter(|read| read.character != ' ').count();
        let reads_well = boxes.iter().map(legibility).sum::<f32>() > WELL_READ * characters as f32;
        if !reads_well && self.reads_better_reversed(lines, UPSIDE_DOWN_LEAD)? { read_all(true) } else { Ok(boxes) }
    }

    /// Whether the longest lines are more than `lead` times as legible from their other ends.
    fn reads_better_reversed(&self, lines: &[Rectangle], lead: f32) -> Result<bool, Interruption> {
        let mut longest = lines.to_vec();
        longest.sort_by(|one, other| other.length.total_cmp(&one.length));
        let mut gain = 0.0;
        for line in longest.into_iter().take(TRIAL_LINES) {
            let middle = Rectangle { length: line.length.min(TRIAL_LENGTH * line.height), ..line };
            gain += legibility(&self.read(middle.reversed())?) - lead * legibility(&self.read(middle)?);
        }
        Ok(gain > 0.0)
    }

    fn read(&self, line: Rectangle) -> Result<TextBox, Interruption> {
        self.engine.recogniser.read(self.image, line.outline(), 1.0, self.pause)
    }
}

fn first_scale(image: &RgbImage) -> f32 {
    let long = image.width().max(image.height()) as f32;
    let short = image.width().min(image.height()) as f32;
    (LONG_SIDE / long).max(SHORT_SIDE / short).min(1.0)
}

/// Roughly the number of characters that were read with confidence.
fn legibility(text_box: &TextBox) -> f32 {
    text_box.read_chars().iter().filter(|read| read.character != ' ').map(|read| read.probability.powi(2)).sum()
}
