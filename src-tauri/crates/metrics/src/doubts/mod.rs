//! Finds likely errors in a label, from what the runs read and from the label alone. The same model votes a consensus
//! label from predictions.
//!
//! [`Trust::learn`] learns each run's error profile from the workspace. [`Trust::examine`] then compares two hypotheses
//! for each difference: that the image shows the label, and that it shows the alternative. A doubt's weight is the log
//! odds of the second. Visible characters, spacing and indentation are scored apart, since a run can be good at one and
//! useless at another.
//!
//! [`Trust::examine_with`] lets evidence from outside this crate, which is the image itself, change those odds and raise
//! doubts of its own.
//!
//! In these modules, the *base* is the text that the runs are aligned with: the label, or a consensus that is being
//! revised. A *gap* is what lies between two visible characters. A *slip* is a difference of a few characters, and a
//! *passage* is a longer one.

mod aligned_run;
mod assessor;
mod calibration;
mod characters;
mod consensus;
mod conventions;
mod correlation;
pub mod counts;
mod edits;
mod encoding;
mod examine;
mod grounds;
mod indentation;
mod language;
mod learn;
mod lint;
mod misreading;
mod moved;
mod omissions;
mod pipe_tables;
mod refinement;
mod scorer;
mod spacing;
mod splice;
mod swaps;
pub mod text;
mod unrelated;
mod variants;
mod verbatim;
mod vocabulary;
mod voters;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::assessor::{Assessment, Assessor};
pub use self::calibration::{Calibration, DoubtTally, Strength};
pub use self::characters::is_invisible;
pub use self::conventions::{Convention, slips_of_punctuation};
pub use self::grounds::Grounds;
pub use self::indentation::indent_like;
pub use self::splice::{LONGEST_WORD, is_in_word, narrowed};
pub use self::swaps::swap_partners;
use crate::canonical::composed;
use crate::comparison::Comparison;
use crate::span_change::SpanChange;

/// The weight above which a doubt is worth marking.
const STRONG_WEIGHT: f64 = 0.0;
/// The weight below which a doubt is dropped, so that it does not even affect a sample's place in the queue.
pub const MIN_WEIGHT: f64 = -6.0;

/// One sample's label and predictions. `predictions` has an entry for each run, in the same order for every sample.
#[derive(Clone, Debug, Default)]
pub struct SampleTexts<'a> {
    pub label: Option<&'a str>,
    pub predictions: Vec<Option<&'a str>>,
}

/// Calls `work` with the samples' texts in NFC, so that it sees canonically equal text as equal. The
/// predictions are without the table markup that their label does not use.
fn with_composed<T>(samples: &[SampleTexts], work: impl FnOnce(&[SampleTexts]) -> T) -> T {
    let texts: Vec<(_, Vec<_>)> = (samples.iter())
        .map(|sample| {
            (
                sample.label.map(composed),
                sample
                    .predictions
                    .iter()
                    .map(|text| Some(pipe_tables::without_pipes(composed((*text)?), sample.label)))
                    .collect(),
            )
        })
        .collect();
    let samples = texts.iter().map(|(label, predictions)| SampleTexts {
        label: label.as_deref(),
        predictions: predictions.iter().map(Option::as_deref).collect(),
    });
    work(&samples.collect::<Vec<_>>())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DoubtKind {
    /// The runs read other characters here, more of them or fewer.
    Text,
    /// The runs, the image or both have the line at another depth.
    Indentation,
    /// The runs read on past the label's end.
    CutShort,
    /// The runs agree on a text that has little to do with the label, or the image reads one. The span is all of it.
    Unrelated,
    Invisible,
    LookAlike,
    FullWidth,
    MixedIndentation,
    Fence,
    Preamble,
    /// UTF-8 that was decoded as Windows-1252, such as `â€™` for `’`.
    Mojibake,
    /// U+FFFD, which a program wrote for a character that it could not decode.
    LostCharacter,
    /// A form of a letter, dash or quote where the other labels have another.
    Variant,
    /// A word that no other label has, and that is one slip from a common one.
    RareWord,
    /// The image reads other characters here, more of them or fewer. Runs may agree, but need not.
    Misread,
    /// The image has a line that the label lacks. The span is empty, and [`Pixels::outline`] says where the line is.
    DroppedLine,
    /// The label has a line that is not on the image. The alternative is empty.
    ExtraLine,
}

/// What the image says about a doubt, as the built-in reader sees it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pixels {
    /// The image's part in the doubt's weight: positive if it supports the alternative, negative if the label.
    pub weight: f64,
    /// The corners of text that the image has and the label lacks, top left first as one reads it. None if the doubt is
    /// about the label's own words, so that its span tells where it is.
    pub outline: Option<[[f32; 2]; 4]>,
}

impl Pixels {
    pub fn supports_alternative(&self) -> bool {
        self.weight > 0.0
    }
}

/// A place where the label may be wrong, and what it should say instead.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub kind: DoubtKind,
    /// Bytes of the label as it is stored. Empty where something is missing.
    pub span: Range<usize>,
    /// What to put in its place.
    pub alternative: String,
    /// The runs that read the alternative. A lint finding, or a doubt that the image raised, may have none.
    pub voters: Vec<usize>,
    /// How many runs took part in the vote.
    pub of: usize,
    /// How many runs read the label's characters as they are. It is 0 for a doubt that the runs did not raise.
    pub confirming: usize,
    /// Log odds that the alternative is right, so negative for a weak doubt.
    pub weight: f64,
    /// Worth marking in the editor.
    pub is_strong: bool,
    /// None if the image has not been read, or if the reader abstains here.
    pub pixels: Option<Pixels>,
}

impl Doubt {
    pub fn new(kind: DoubtKind, span: Range<usize>, alternative: String, weight: f64) -> Self {
        let is_strong = weight > STRONG_WEIGHT;
        Self { kind, span, alternative, voters: Vec::new(), of: 0, confirming: 0, weight, is_strong, pixels: None }
    }

    /// The doubt with the image's evidence added to its weight.
    pub fn with_pixels(self, pixels: Pixels) -> Self {
        let weight = self.weight + pixels.weight;
        Self { weight, is_strong: weight > STRONG_WEIGHT, pixels: Some(pixels), ..self }
    }

    pub fn change(&self) -> SpanChange {
        SpanChange::new(self.span.clone(), self.alternative.clone())
    }

    /// Whether two doubts overlap. An insertion also overlaps a span that it only touches, since either could go first.
    pub fn overlaps(&self, other: &Self) -> bool {
        let start = self.span.start.max(other.span.start);
        let end = self.span.end.min(other.span.end);
        start < end || start == end && (self.span.is_empty() || other.span.is_empty())
    }

    fn with_support(self, supporters: Vec<usize>, voters: &voters::Voters) -> Self {
        Self { voters: supporters, of: voters.runs.len(), ..self }
    }
}

/// A model of how reliable each run is, learned from a set of samples.
#[derive(Debug, Default)]
pub struct Trust {
    comparison: Comparison,
    runs: Vec<learn::ErrorProfile>,
    correlation: correlation::RunCorrelation,
    omissions: omissions::Omissions,
    language: language::LanguageModel,
    variants: variants::Variants,
    vocabulary: vocabulary::Vocabulary,
    nesting: indentation::Nesting,
    /// The fraction of a typical text that is indentation.
    indent_fraction: f64,
    /// The kinds of lint finding that most labels have, and that are therefore intended.
    conventions: Vec<DoubtKind>,
}

/// A label made from predictions alone, with a confidence from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Vote {
    pub text: String,
    pub confidence: f64,
}

/// The score by which the queue ranks a sample, from the weights of its doubts that nobody has dismissed.
///
/// It grows with the odds that any of them is right, and is 0 only when there are none.
pub fn suspicion(weights: impl IntoIterator<Item = f64>) -> f64 {
    weights.into_iter().map(|weight| weight.min(100.0).exp()).fold(0.0, |sum, odds| sum + odds).ln_1p()
}
