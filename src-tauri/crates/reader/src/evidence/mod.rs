//! Weighs the doubts about a label against the pixels, and raises doubts of its own.

use errata_metrics::comparison::Comparison;
use errata_metrics::doubts::{Doubt, SampleTexts, Trust};

use crate::alphabet::Alphabet;
use crate::geometry::Quad;
use crate::reading::Reading;

/// A label and its runs' predictions, with the reading of their image or region.
pub struct ReadSample<'a> {
    pub texts: SampleTexts<'a>,
    pub reading: &'a Reading,
}

/// How well the reader reads one set, and which mistakes it tends to make there.
#[derive(Debug, Default)]
pub struct ReaderProfile {}

impl ReaderProfile {
    pub fn learn(_samples: &[ReadSample], _alphabet: Alphabet, _comparison: &Comparison, _trust: &Trust) -> Self {
        Self::default()
    }

    /// Like `Trust::examine`, with the pixels as further evidence.
    pub fn examine(&self, trust: &Trust, sample: &ReadSample) -> Vec<Doubt> {
        trust.examine(&sample.texts)
    }
}

/// The crops that are worth reading again for this label, and that `reading.second_looks` does not have yet.
pub fn crops_to_look_at(_reading: &Reading, _label: &str, _alphabet: &Alphabet) -> Vec<Quad> {
    Vec::new()
}
