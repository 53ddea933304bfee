//! Runs the recogniser, which gives the probability of each character at each frame of a line.

use image::RgbImage;
use rten_tensor::prelude::*;

use super::crop::Planes;
use super::network::Network;
use super::tiles::tiles;
use super::{EngineError, Interruption, Pause, dictionary};
use crate::alphabet::Alphabet;
use crate::geometry::Quad;
use crate::reading::{BLANK, FLOOR, Frame, TextBox};
use crate::stored;

/// The height of the model's input, and the width that makes one frame, in pixels.
const HEIGHT: usize = 48;
const FRAME_WIDTH: usize = 8;
const FEWEST_FRAMES: usize = 2;
/// A longer line is read in overlapping tiles of at most this many frames.
const TILE_FRAMES: usize = 320;
const TILE_MARGIN: usize = 16;
/// How many classes of a frame are kept.
const CANDIDATES: usize = 5;
/// The key of the ONNX metadata that may hold the dictionary.
const DICTIONARY_KEY: &str = "character";

pub(super) struct Recogniser {
    network: Network,
    /// The character of each class: the blank, the dictionary's entries, and a space.
    classes: Vec<char>,
}

impl Recogniser {
    pub fn load(bytes: Vec<u8>, config: Option<&str>) -> Result<Self, EngineError> {
        let network = Network::load(bytes).map_err(EngineError::BadRecogniser)?;
        let blank_line = Planes::black(2 * HEIGHT, HEIGHT);
        let [_, _, classes] = network.run::<3>(blank_line).map_err(EngineError::BadRecogniser)?.shape();
        let own = network.metadata(DICTIONARY_KEY).and_then(dictionary::from_lines);
        let entries = own.or_else(|| dictionary::from_config(config?)).ok_or(EngineError::NoDictionary)?;
        if classes != entries.len() + 2 {
            return Err(EngineError::WrongDictionary { classes, entries: entries.len() });
        }
        let recogniser = Self { network, classes: [&[BLANK], &entries[..], &[' ']].concat() };
        recogniser.read_sample().map_err(EngineError::BadRecogniser)?;
        Ok(recogniser)
    }

    /// Fails if a model that knows digits reads nothing in a picture of some. Damaged weights can still load and run.
    fn read_sample(&self) -> Result<(), String> {
        const DIGITS: [&str; 5] = ["### ### ###", "  #   # # #", "### ### # #", "#     # # #", "### ### ###"];
        const DOT: usize = 6;
        const MARGIN: usize = 9;
        let width = 2 * HEIGHT;
        let is_ink = |x: usize, y: usize| {
            let [column, row] = [x, y].map(|at| at.wrapping_sub(MARGIN) / DOT);
            DIGITS.get(row).and_then(|dots| dots.as_bytes().get(column)) == Some(&b'#')
        };
        let shade = |index: usize| if is_ink(index % width, index / width % HEIGHT) { 0.0 } else { 255.0 };
        let frames =
            self.frames(Planes { width, height: HEIGHT, values: (0..3 * width * HEIGHT).map(shade).collect() })?;
        let has_read = frames.iter().any(|frame| frame.candidates[0].0 != BLANK);
        if has_read || !self.classes.contains(&'2') { Ok(()) } else { Err("it reads no text".to_owned()) }
    }

    pub fn classes(&self) -> &[char] {
        &self.classes
    }

    pub fn alphabet(&self) -> Alphabet {
        self.classes.iter().copied().filter(|&class| class != BLANK && class != char::REPLACEMENT_CHARACTER).collect()
    }

    /// Reads the line under `outline`, made `stretch` times as wide as it is.
    pub fn read(&self, image: &RgbImage, outline: Quad, stretch: f32, pause: Pause) -> Result<TextBox, Interruption> {
        let width = stretch * HEIGHT as f32 * outline.length() / outline.height().max(1.0);
        let count = ((width / FRAME_WIDTH as f32).ceil() as usize).max(FEWEST_FRAMES);
        let mut frames = Vec::with_capacity(count);
        for tile in tiles(count, TILE_FRAMES, TILE_MARGIN) {
            pause.check()?;
            let part = outline.part(tile.seen.start as f32 / count as f32, tile.seen.end as f32 / count as f32);
            let input = Planes::cut(image, part, tile.seen.len() * FRAME_WIDTH, HEIGHT);
            join(&mut frames, tile.seen.start, self.frames(input).map_err(EngineError::Failed)?);
        }
        Ok(TextBox { outline, frames })
    }

    fn frames(&self, mut input: Planes) -> Result<Vec<Frame>, String> {
        let expected = [1, input.width / FRAME_WIDTH, self.classes.len()];
        input.normalise([0.5; 3], [0.5; 3]);
        let output = self.network.run::<3>(input)?;
        if output.shape() != expected {
            return Err(format!("its output has the shape {:?}, not {expected:?}", output.shape()));
        }
        Ok(output.into_data().chunks(self.classes.len()).map(|row| likeliest(row, &self.classes)).collect())
    }
}

/// The frame for one row of probabilities.
fn likeliest(probabilities: &[f32], classes: &[char]) -> Frame {
    /// Few classes can enter the list, so they are ruled out this many at a time, with vector instructions.
    const BLOCK: usize = 64;
    let mut candidates: Vec<(char, f32)> = Vec::with_capacity(CANDIDATES + 1);
    let mut least = FLOOR;
    for (block, classes) in probabilities.chunks(BLOCK).zip(classes.chunks(BLOCK)) {
        if !block.iter().fold(false, |any, &probability| any | (probability > least)) {
            continue;
        }
        for (&probability, &class) in block.iter().zip(classes) {
            if probability > least {
                candidates.insert(candidates.partition_point(|kept| kept.1 >= probability), (class, probability));
                candidates.truncate(CANDIDATES);
                least = candidates.get(CANDIDATES - 1).map_or(FLOOR, |last| last.1);
            }
        }
    }
    if candidates.is_empty() {
        candidates.push((BLANK, 1.0));
    }
    candidates.iter_mut().for_each(|(_, probability)| *probability = stored::rounded(*probability));
    Frame { candidates }
}

/// Continues `frames` with those of a tile that starts at frame `start`.
///
/// Two tiles may put one character a frame apart. So the change from one to the other is made where both see the same
/// class on either side of it, as near to the middle of their overlap as possible.
fn join(frames: &mut Vec<Frame>, start: usize, tile: Vec<Frame>) {
    let overlap = frames.len() - start;
    let agree_at = |index: usize| frames[start + index].candidates[0].0 == tile[index].candidates[0].0;
    let agreed = (1..overlap).filter(|&index| agree_at(index - 1) && agree_at(index));
    let change = agreed.min_by_key(|index| index.abs_diff(overlap / 2)).unwrap_or(overlap / 2);
    frames.truncate(start + change);
    frames.extend(tile.into_iter().skip(change));
}
