//! Where a label is doubtful, from what the runs read and from the label alone.

use std::ops::Range;

use serde::Serialize;
use ts_rs::TS;

use crate::comparison::Comparison;

/// One sample's texts. There is an entry for each run, in the same order for every sample.
#[derive(Clone, Debug, Default)]
pub struct Reading<'a> {
    pub label: Option<&'a str>,
    pub predictions: Vec<Option<&'a str>>,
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
    pub weight: f64,
    /// Worth marking in the editor.
    pub is_strong: bool,
}

/// What a set of samples shows each run can be trusted on.
#[derive(Debug, Default)]
pub struct Trust {}

/// A label made from predictions alone, with a confidence from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Vote {
    pub text: String,
    pub confidence: f64,
}

impl Trust {
    /// Samples without a label count too.
    pub fn learn(_readings: &[Reading], _comparison: &Comparison) -> Self {
        Self {}
    }

    /// In the label's order, and never overlapping. Empty without a label.
    pub fn examine(&self, _reading: &Reading) -> Vec<Doubt> {
        Vec::new()
    }

    /// Votes span by span. None with fewer than two predictions.
    pub fn vote_by_spans(&self, _predictions: &[Option<&str>]) -> Option<Vote> {
        None
    }

    /// Picks the prediction with the highest mean similarity to the others. None with fewer than two.
    pub fn vote_whole(&self, _predictions: &[Option<&str>]) -> Option<Vote> {
        None
    }
}

/// What the queue ranks a sample by, from the doubts that nobody has dismissed.
pub fn suspicion(_doubts: &[Doubt]) -> f64 {
    0.0
}

/// For samples whose label is unrelated to their predictions: which other's label fits them, if one does.
pub fn swap_partners(unrelated: &[Reading]) -> Vec<Option<usize>> {
    vec![None; unrelated.len()]
}
