//! The evidence about spaces and line breaks, between characters on which the reader agrees with the label.

use errata_metrics::doubts::counts::{Counts, smoothed};
use errata_metrics::doubts::text::{Class, Gap, has_signs};
use errata_metrics::doubts::{Assessor, Doubt, DoubtKind, Pixels};

use super::placed_label::PlacedLabel;
use super::{combined, spelling};

/// In cells: glyphs closer than the first are tight, and those further apart than the second are spaced.
const TIGHT: f32 = 0.5;
const SPACED: f32 = 0.6;
/// Two lines that are this many usual steps apart have a blank line between them.
const BLANK_LINE: f32 = 1.6;

/// A gap of a label, and what the image seems to have there. With no neighbours, it counts all such gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Event {
    neighbours: Option<[char; 2]>,
    written: Gap,
    seen: Gap,
}

/// For each visible character of the label, the gap that the image has before it. None where that is not clear.
fn seen_gaps(placed: &PlacedLabel) -> Vec<Option<Gap>> {
    let step = placed.line_step();
    let mut gaps = vec![None; placed.text.len()];
    for (index, line) in placed.lines.iter().enumerate() {
        let look = &line.first_look;
        let read_box = look.read_box;
        for at in line.label().skip(1) {
            let Some(glyph) = look.partner(at).filter(|&glyph| glyph > 0 && look.partner(at - 1) == Some(glyph - 1))
            else {
                continue;
            };
            gaps[at] = match (read_box.glyphs[glyph].follows_space, read_box.gap_before(glyph)) {
                (false, width) if width < TIGHT => Some(Gap::Tight),
                (true, width) if width > SPACED => Some(Gap::Space),
                _ => None,
            };
        }
        if let Some(before) = placed.lines[..index].last().filter(|before| before.label().end == line.label().start) {
            let steps = (read_box.left()[1] - before.first_look.read_box.left()[1]) / step;
            gaps[line.label().start] = match steps {
                BLANK_LINE.. => Some(Gap::BlankLine),
                0.6.. => Some(Gap::LineBreak),
                _ => None,
            };
        }
    }
    gaps
}

/// The events for one gap: with its neighbours, and without. Signs count one by one, and other characters by class.
fn events(placed: &PlacedLabel, at: usize, written: Gap, seen: Gap) -> [Event; 2] {
    let kind = |character: char| match Class::of(character) {
        Class::Sign => character,
        Class::Letter | Class::Digit => 'a',
        Class::Ideograph | Class::Other => '字',
    };
    let neighbours = [at - 1, at].map(|at| kind(placed.text.chars[at]));
    [Some(neighbours), None].map(|neighbours| Event { neighbours, written, seen })
}

pub(super) fn observe(placed: &PlacedLabel) -> Counts<Event> {
    let seen = seen_gaps(placed).into_iter().enumerate().filter_map(|(at, seen)| Some((at, seen?)));
    seen.flat_map(|(at, seen)| events(placed, at, placed.text.gaps[at], seen)).collect()
}

pub(super) struct GapEvidence<'a> {
    placed: &'a PlacedLabel<'a>,
    counts: &'a Counts<Event>,
    seen: Vec<Option<Gap>>,
    factor: f64,
}

impl<'a> GapEvidence<'a> {
    pub fn new(placed: &'a PlacedLabel<'a>, counts: &'a Counts<Event>, factor: f64) -> Self {
        Self { placed, counts, seen: seen_gaps(placed), factor }
    }

    /// The log likelihood ratio for another gap before the character at `at`.
    pub fn weigh(&self, at: usize, proposed: Gap) -> Option<f64> {
        let seen = (*self.seen.get(at)?)?;
        let likelihood = |written: Gap| {
            let own = f64::from(written == self.placed.text.gaps[at]);
            let rate = |event: Event, prior: f64, strength: f64| {
                let chances: f64 = Gap::ALL.iter().map(|&seen| self.counts.get(Event { seen, ..event })).sum();
                smoothed((self.counts.get(event) - own).max(0.0), (chances - own).max(0.0), prior, strength)
            };
            let [here, anywhere] = events(self.placed, at, written, seen);
            rate(here, rate(anywhere, if written == seen { 0.97 } else { 0.01 }, 20.0), 20.0)
        };
        Some(self.factor * (likelihood(proposed) / likelihood(self.placed.text.gaps[at])).ln())
    }

    /// A doubt for each space that only the label or only the image has.
    pub fn doubts(&self, assessor: &Assessor) -> Vec<Doubt> {
        let text = self.placed.text;
        let doubt = |(at, seen): (usize, &Option<Gap>)| {
            let seen = seen.filter(|&seen| seen != text.gaps[at] && !seen.breaks_line())?;
            if text.gaps[at].breaks_line() || has_signs(text.gap(at)) {
                return None;
            }
            let space = if seen == Gap::Space { " " } else { "" };
            let (span, alternative) = spelling::widened(text.source, text.gap_bytes(at), space.to_owned());
            let pixels = Pixels { weight: self.weigh(at, seen)?, outline: None };
            Some(combined(DoubtKind::Misread, span, alternative, assessor.gap(at, seen), pixels))
        };
        self.seen.iter().enumerate().filter_map(doubt).collect()
    }
}
