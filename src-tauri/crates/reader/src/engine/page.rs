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
        let is_reversed = is_sideways && self.reads_better_reversed(lines)?;
        lines.iter().map(|&line| self.read(if is_reversed { line.reversed() } else { line })).collect()
    }

    fn reads_better_reversed(&self, lines: &[Rectangle]) -> Result<bool, Interruption> {
        let mut longest = lines.to_vec();
        longest.sort_by(|one, other| other.length.total_cmp(&one.length));
        let mut lead = 0.0;
        for line in longest.into_iter().take(TRIAL_LINES) {
            let middle = Rectangle { length: line.length.min(TRIAL_LENGTH * line.height), ..line };
            lead += legibility(&self.read(middle.reversed())?) - legibility(&self.read(middle)?);
        }
        Ok(lead > 0.0)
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
