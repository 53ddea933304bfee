//! Weighs the doubts about a label against the pixels, and raises doubts of its own.
//!
//! A *hunk* is a place where the likeliest reading of a line differs from the label. A *look* is one reading of a line.

mod characters;
mod ctc;
mod gaps;
mod habits;
mod indentation;
mod look;
mod placed_label;
mod reliability;
mod second_looks;
mod spelling;
mod unused_rows;
mod weighing;
mod whole_lines;

use std::ops::Range;

use errata_metrics::canonical::composed;
use errata_metrics::comparison::Comparison;
use errata_metrics::doubts::text::Text;
use errata_metrics::doubts::{Assessment, Doubt, DoubtKind, Pixels, SampleTexts, Trust};

pub use self::habits::Habits;
use self::placed_label::PlacedLabel;
use self::weighing::Evidence;
use crate::alphabet::Alphabet;
use crate::geometry::Quad;
use crate::layout::Layout;
use crate::reading::Reading;

/// Where the runs and the reader agree, the weaker of the two counts this much. They find the same places hard.
const SHARED_EVIDENCE: f64 = 0.5;

/// The reading of an image or a region, with what is needed to compare a label with it.
#[derive(Clone, Copy)]
pub struct ReadImage<'a> {
    pub reading: &'a Reading,
    pub alphabet: &'a Alphabet,
    pub comparison: &'a Comparison,
}

impl ReadImage<'_> {
    /// What one label shows of the reader's habits.
    pub fn observe(self, label: &str) -> Habits {
        self.with_placed(label, |placed| Habits {
            characters: characters::observe(placed),
            gaps: gaps::observe(placed),
            indentation: indentation::observe(placed),
            whole_lines: whole_lines::observe(placed),
        })
    }

    /// The crops that are worth reading again for this label, and that `Reading::second_looks` does not have yet.
    pub fn crops_to_look_at(self, label: &str) -> Vec<Quad> {
        self.with_placed(label, |placed| second_looks::wanted(placed, self.reading))
    }

    /// Like `Trust::examine`, with the pixels as further evidence.
    pub fn examine(self, trust: &Trust, habits: &Habits, texts: &SampleTexts) -> Vec<Doubt> {
        let layout = Layout::of(self.reading);
        trust.examine_with(texts, |assessor, doubts| {
            let placed = PlacedLabel::new(&layout, assessor.label(), self.alphabet, self.comparison);
            let evidence = Evidence::new(&placed, habits, assessor.best_agreement());
            let mut doubts: Vec<Doubt> = doubts.into_iter().map(|doubt| evidence.weighed(doubt)).collect();
            doubts.extend(evidence.own_doubts(assessor, self.reading));
            doubts
        })
    }

    /// The log likelihood ratio for another text in place of the whole label. None where the reader abstains.
    pub fn weigh(self, habits: &Habits, label: &str, proposed: &str) -> Option<f64> {
        self.with_placed(label, |placed| {
            let doubt = Doubt::new(DoubtKind::Text, 0..placed.text.source.len(), composed(proposed).into_owned(), 0.0);
            Some(Evidence::new(placed, habits, 0.0).weighed(doubt).pixels?.weight)
        })
    }

    /// The fraction of the label's characters that were read as they are written.
    pub fn agreement(self, label: &str) -> f64 {
        self.with_placed(label, |placed| placed.agreement())
    }

    fn with_placed<T>(self, label: &str, work: impl FnOnce(&PlacedLabel) -> T) -> T {
        let label = composed(label);
        let text = Text::new(&label, self.comparison);
        work(&PlacedLabel::new(&Layout::of(self.reading), &text, self.alphabet, self.comparison))
    }
}

/// A doubt that the image raised, with what the runs and the other labels say about it.
fn combined(kind: DoubtKind, span: Range<usize>, alternative: String, assessment: Assessment, pixels: Pixels) -> Doubt {
    let Assessment { prior, fluency, runs, voters, of } = assessment;
    let shared = (1.0 - SHARED_EVIDENCE) * runs.min(pixels.weight).max(0.0);
    // The labels' language may back a reading, but does not raise a doubt by itself.
    let fluency = fluency.min(pixels.weight.max(0.0));
    Doubt { voters, of, ..Doubt::new(kind, span, alternative, prior + fluency + runs - shared) }.with_pixels(pixels)
}
