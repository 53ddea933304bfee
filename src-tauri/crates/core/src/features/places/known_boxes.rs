//! The boxes of text that a source or a run gave, as readings on which a label can be placed.

use errata_reader::{Quad, Reading};
use serde_json::Value;

use crate::model::log::{Field, Log};
use crate::model::quad::quad_of;
use crate::model::{Fields, FoundRegion, Prediction, Region, SPANS, read_outline};

/// The key under which OmniDocBench lists the paragraphs that it joined into one block. Each has its own spans.
const JOINED_BLOCKS: &str = "merge_list";
/// The usual width of a character, as a fraction of the distance between two lines.
const CHARACTER_WIDTH: f32 = 0.45;

/// The lines or words that the source gave for a region.
pub(super) fn of_source(log: &Log, region: &Region, [width, height]: [u32; 2]) -> Reading {
    let record = log.read::<Fields>(&Field::Record.in_region(&region.id)).ok().flatten();
    let block = Value::from(record.unwrap_or_default().to_map());
    let blocks = std::iter::once(&block).chain(block[JOINED_BLOCKS].as_array().into_iter().flatten());
    let spans = blocks.filter_map(|block| block[SPANS].as_array()).flatten();
    let texts = spans.filter_map(|span| {
        let text = span["text"].as_str().or(span["latex"].as_str())?;
        Some((text, quad_of(&read_outline(&span["poly"]).ok()?, region.rotation)))
    });
    Reading::from_text(width, height, texts)
}

/// The regions that a run found and read.
pub(super) fn of_run(prediction: &Prediction, [width, height]: [u32; 2]) -> Reading {
    let in_pixels = |found: &FoundRegion| {
        let outline = Vec::from_iter(found.outline.iter().map(|[x, y]| [x * f64::from(width), y * f64::from(height)]));
        let outline = quad_of(&outline, found.rotation.unwrap_or(0));
        Some((broken_into_lines(found.content.as_deref()?, outline), outline))
    };
    let texts = Vec::from_iter(prediction.regions.iter().filter_map(in_pixels));
    Reading::from_text(width, height, texts.iter().map(|(text, outline)| (text.as_str(), *outline)))
}

/// A run often gives a paragraph as one line. This breaks it into about as many lines as would fill its box.
fn broken_into_lines(text: &str, outline: Quad) -> String {
    let length = text.chars().count();
    let lines = (length as f32 * CHARACTER_WIDTH * outline.height() / outline.length().max(1.0)).sqrt() as usize;
    if lines < 2 || text.contains('\n') {
        return text.to_owned();
    }
    let line_length = length.div_ceil(lines);
    let mut broken = String::new();
    let mut line_end = line_length;
    for (position, character) in text.chars().enumerate() {
        // Chinese has no spaces, and may be broken anywhere.
        let may_break = character == ' ' || character >= '\u{2e80}';
        if position >= line_end && may_break {
            broken.push('\n');
            line_end += line_length;
        }
        broken.push(character);
    }
    broken
}
