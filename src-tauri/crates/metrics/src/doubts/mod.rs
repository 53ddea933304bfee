//! Where a label is doubtful, from what the runs read and from the label alone.
//!
//! Every doubt is a pair of hypotheses, that the image shows the label or that it shows the alternative, and its
//! weight is the log odds of the second. Ink, spacing and indentation are weighed apart, since a run can be good at
//! one and useless at another.

mod attesting;
mod characters;
mod consensus;
mod counts;
mod edits;
mod examine;
mod indentation;
mod kinship;
mod language;
mod learn;
mod lint;
mod misreading;
mod panel;
mod rewording;
mod scales;
mod spacing;
mod splice;
mod surplus;
mod swaps;
mod text;
mod unrelated;
mod witness;

use std::ops::Range;

use serde::Serialize;
use ts_rs::TS;

pub use self::swaps::swap_partners;
use crate::canonical::composed;
use crate::comparison::Comparison;

/// The weight above which a doubt is worth marking.
const STRONG: f64 = 0.0;
/// Below this, a doubt does not even move a sample in the queue.
const FAINTEST: f64 = -6.0;

/// One sample's texts. There is an entry for each run, in the same order for every sample.
#[derive(Clone, Debug, Default)]
pub struct SampleTexts<'a> {
    pub label: Option<&'a str>,
    pub predictions: Vec<Option<&'a str>>,
}

/// Does some work on readings in NFC, so that canonically equal text is equal in all of it.
fn with_composed<T>(readings: &[SampleTexts], work: impl FnOnce(&[SampleTexts]) -> T) -> T {
    let texts: Vec<(_, Vec<_>)> = (readings.iter())
        .map(|reading| {
            (reading.label.map(composed), reading.predictions.iter().map(|text| text.map(composed)).collect())
        })
        .collect();
    let readings = texts.iter().map(|(label, predictions)| SampleTexts {
        label: label.as_deref(),
        predictions: predictions.iter().map(Option::as_deref).collect(),
    });
    work(&readings.collect::<Vec<_>>())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DoubtKind {
    /// The runs read other characters here, more of them or fewer.
    Text,
    Indentation,
    /// The runs read on past the label's end.
    CutShort,
    /// The runs agree on a text that has little to do with the label. The span is all of it.
    Unrelated,
    Invisible,
    LookAlike,
    FullWidth,
    MixedIndentation,
    Fence,
    Preamble,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub kind: DoubtKind,
    /// Bytes of the label as it is stored. Empty where something is missing.
    pub span: Range<usize>,
    /// What to put in its place.
    pub alternative: String,
    /// The runs that read the alternative. A lint needs none.
    pub voters: Vec<usize>,
    /// How many runs had a say.
    pub of: usize,
    /// Log odds that the alternative is right, so negative for a weak doubt.
    pub weight: f64,
    /// Worth marking in the editor.
    pub is_strong: bool,
}

impl Doubt {
    fn new(kind: DoubtKind, span: Range<usize>, alternative: String, weight: f64) -> Self {
        Self { kind, span, alternative, voters: Vec::new(), of: 0, weight, is_strong: weight > STRONG }
    }

    fn backed(self, voters: Vec<usize>, panel: &panel::Panel) -> Self {
        Self { voters, of: panel.witnesses.len(), ..self }
    }
}

/// What a set of samples shows each run can be trusted on.
#[derive(Debug, Default)]
pub struct Trust {
    comparison: Comparison,
    runs: Vec<learn::Habits>,
    kinship: kinship::Kinship,
    surplus: surplus::Surplus,
    language: language::Language,
    nesting: indentation::Nesting,
    /// How much of a text is indentation.
    indent_share: f64,
    conventions: Vec<DoubtKind>,
}

/// A label made from predictions alone, with a confidence from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Vote {
    pub text: String,
    pub confidence: f64,
}

/// What the queue ranks a sample by, from the doubts that nobody has dismissed.
///
/// It grows with the odds that any of them is right, and is 0 only when there are none.
pub fn suspicion(doubts: &[Doubt]) -> f64 {
    doubts.iter().map(|doubt| doubt.weight.min(100.0).exp()).fold(0.0, |sum, odds| sum + odds).ln_1p()
}
