//! All the evidence of one image. It adds to the odds of the doubts that runs and lint raised, and raises its own.

use errata_metrics::align::{Change, align, changes, merge_nearby_changes};
use errata_metrics::doubts::text::{Text, width};
use errata_metrics::doubts::{Assessor, Doubt, DoubtKind, Pixels};

use super::SHARED_EVIDENCE;
use super::characters::CharacterEvidence;
use super::gaps::GapEvidence;
use super::habits::Habits;
use super::indentation::IndentationEvidence;
use super::placed_label::PlacedLabel;
use super::whole_lines::LineEvidence;
use crate::reading::Reading;

/// A change that adds this many more characters than it removes may be a row of its own.
const SHORTEST_PASSAGE: usize = 2;
/// A run that reads at most this fraction of the label less than the reader is as good.
const AS_GOOD: f64 = 0.05;

pub(super) struct Evidence<'a> {
    placed: &'a PlacedLabel<'a>,
    characters: CharacterEvidence<'a>,
    gaps: GapEvidence<'a>,
    indentation: IndentationEvidence<'a>,
    whole_lines: LineEvidence<'a>,
}

impl<'a> Evidence<'a> {
    /// `best_run` is the fraction of the label that the best run reads as it is written.
    pub fn new(placed: &'a PlacedLabel<'a>, habits: &'a Habits, best_run: f64) -> Self {
        let characters = CharacterEvidence::new(placed, &habits.characters, best_run > placed.agreement() - AS_GOOD);
        let CharacterEvidence { reliability, factor, .. } = characters;
        Self {
            placed,
            characters,
            gaps: GapEvidence::new(placed, &habits.gaps, factor),
            indentation: IndentationEvidence::new(placed, &habits.indentation, reliability.weight),
            whole_lines: LineEvidence::new(placed, &habits.whole_lines, reliability),
        }
    }

    /// The doubts that the image raises by itself.
    pub fn own_doubts(&self, assessor: &mut Assessor, reading: &Reading) -> Vec<Doubt> {
        let mut doubts = self.characters.doubts(assessor);
        doubts.extend(self.whole_lines.doubts(assessor, &self.indentation, reading));
        if !self.placed.comparison.rules.spacing {
            doubts.extend(self.gaps.doubts(assessor));
            doubts.extend(self.indentation.doubts(assessor));
        }
        doubts.retain(|doubt| doubt.pixels.as_ref().is_some_and(Pixels::supports_alternative));
        doubts
    }

    /// A doubt of the runs or of lint, with what the image says about it.
    pub fn weighed(&self, doubt: Doubt) -> Doubt {
        match self.pixels_for(&doubt) {
            Some(pixels) => doubt.with_pixels(pixels),
            None => doubt,
        }
    }

    fn pixels_for(&self, doubt: &Doubt) -> Option<Pixels> {
        let text = self.placed.text;
        let range = text.chars_within(&doubt.span);
        let weight = match doubt.kind {
            DoubtKind::Unrelated => self.whole_lines.weigh_unrelated(),
            DoubtKind::Indentation => self.indentation.weigh(range.start, width(&doubt.alternative)),
            _ => {
                // With the gaps on both sides, so that a change of spacing shows.
                let around = text.gap_bytes(range.start).start.min(doubt.span.start)
                    ..text.gap_bytes(range.end).end.max(doubt.span.end);
                let edited = [
                    &text.source[around.start..doubt.span.start],
                    &doubt.alternative,
                    &text.source[doubt.span.end..around.end],
                ]
                .concat();
                let edited = Text::new(&edited, self.placed.comparison);
                let changes = changes(&align(&text.chars[range.clone()], &edited.chars));
                if !changes.is_empty() {
                    let changes = merge_nearby_changes(changes, |change| change.left.len().max(change.right.len()));
                    return self.pixels_for_changes(doubt, range.start, &changes, &edited);
                }
                let changed_gaps = (range.start..).zip(edited.gaps).filter(|&(at, gap)| gap != text.gaps[at]);
                changed_gaps.filter_map(|(at, gap)| self.gaps.weigh(at, gap)).reduce(|sum, weight| sum + weight)
            }
        };
        Some(shared(doubt, weight?))
    }

    /// `changes` count from the label's character at `start`.
    fn pixels_for_changes(&self, doubt: &Doubt, start: usize, changes: &[Change], edited: &Text) -> Option<Pixels> {
        let of_change = |Change { left, right }: &Change| {
            let range = start + left.start..start + left.end;
            let proposed = &edited.chars[right.clone()];
            let is_inside_a_line = (self.placed.lines_holding(&range))
                .any(|line| line.label().start < range.start && range.end < line.label().end);
            let is_own_line = [right.start, right.end].iter().all(|&at| edited.gaps[at].breaks_line());
            let adds_passage = right.len() >= left.len() + if is_own_line { 1 } else { SHORTEST_PASSAGE };
            match self.characters.weigh(&range, proposed).or_else(|| self.characters.weigh_removal(&range)) {
                Some(weight) if weight > 0.0 => Some(shared(doubt, weight)),
                // Text beyond the end of a box is in none of its frames, so they cannot refute it.
                _ if adds_passage && !is_inside_a_line && range.len() < SHORTEST_PASSAGE => {
                    self.whole_lines.weigh_addition(proposed, doubt.weight)
                }
                weight => Some(shared(doubt, weight?)),
            }
        };
        let both = |one: Pixels, other: Pixels| Pixels {
            weight: one.weight + other.weight,
            outline: one.outline.or(other.outline),
        };
        changes.iter().filter_map(of_change).reduce(both)
    }
}

/// The image's weight for a doubt, less what it shares with the runs that vote for it.
fn shared(doubt: &Doubt, weight: f64) -> Pixels {
    let is_shared = weight > 0.0 && !doubt.voters.is_empty();
    Pixels { weight: if is_shared { SHARED_EVIDENCE * weight } else { weight }, outline: None }
}
