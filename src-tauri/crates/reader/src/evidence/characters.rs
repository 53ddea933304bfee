//! The evidence about visible characters: what the frames say, discounted by the reader's habits.

use std::ops::Range;

use errata_metrics::align::Change;
use errata_metrics::doubts::counts::{Counts, fingerprint};
use errata_metrics::doubts::text::information;
use errata_metrics::doubts::{Assessor, Doubt, DoubtKind, Pixels};

use super::habits::rate;
use super::placed_label::{Line, PlacedLabel};
use super::reliability::Reliability;
use super::{combined, spelling};

/// The log likelihood ratios from which a hunk belongs to each tier. The reader is seldom both wrong and sure.
const TIERS: [f64; 3] = [0.0, 4.0, 9.0];
/// The fraction of right readings whose ratio to a slightly wrong text is in each tier.
const TIER_SHARES: [f64; 3] = [0.1, 0.3, 1.0];
/// Below this ratio the reader is nearly undecided, and its evidence fades to nothing.
const TOSS_UP: f64 = 2.0;
/// A hunk is counted as if its ratio were this much greater, so that one just below a tier is a habit there too.
const TIER_SLACK: f64 = 1.4;
/// For each tier, the hunks per character that are expected before any are counted.
const USUAL_RATES: [f64; 3] = [1e-2, 3e-3, 1e-3];

/// The kind of a hunk, whatever its characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// How many characters the image shows and how many were read, as 0, 1, a few or many.
    lengths: [u8; 2],
    has_signs: bool,
    /// Whether characters were gained or lost at an end of a box, where chrome and the detector's slips are.
    is_at_edge: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Event {
    Character,
    Edge,
    /// One or two characters of a label, by their hash.
    Written(u64),
    // The rest are hunks of at least a tier: any, of a shape, on these characters, and read as those.
    Hunk(usize),
    OfShape(usize, Shape),
    On(usize, u64),
    Confusion(usize, u64, u64, bool),
}

/// The reading of some characters as others.
struct Misreading<'a> {
    shown: &'a [char],
    read: &'a [char],
    is_at_edge: bool,
}

impl<'a> Misreading<'a> {
    fn new(line: &Line, range: &Range<usize>, shown: &'a [char], read: &'a [char]) -> Self {
        let touches_edge = range.start == line.label().start || range.end == line.label().end;
        Self { shown, read, is_at_edge: touches_edge && shown.len() != read.len() }
    }

    fn events(&self, tier: usize) -> [Event; 4] {
        let size = |chars: &[char]| [1, 2, 4].iter().filter(|&&least| chars.len() >= least).count() as u8;
        let shape = Shape {
            lengths: [size(self.shown), size(self.read)],
            has_signs: self.shown.iter().chain(self.read).any(|character| !character.is_alphanumeric()),
            is_at_edge: self.is_at_edge,
        };
        let shown = fingerprint(self.shown);
        let confusion = Event::Confusion(tier, shown, fingerprint(self.read), self.is_at_edge);
        [Event::Hunk(tier), Event::OfShape(tier, shape), Event::On(tier, shown), confusion]
    }
}

/// A place where the reader, after all its looks, prefers other characters than the label's.
struct Hunk<'a> {
    line: &'a Line<'a>,
    change: &'a Change,
    log_ratio: f64,
}

impl Hunk<'_> {
    fn read(&self) -> &[char] {
        &self.line.first_look.read[self.change.right.clone()]
    }
}

fn hunks<'a>(placed: &'a PlacedLabel) -> Vec<Hunk<'a>> {
    let mut hunks = Vec::new();
    for line in &placed.lines {
        for change in line.first_look.hunks.iter().filter(|change| placed.can_read_around(&change.left)) {
            let log_ratio = line.log_ratio(placed.text, &change.left, &line.first_look.read[change.right.clone()]);
            hunks.extend((log_ratio > 0.0).then_some(Hunk { line, change, log_ratio }));
        }
    }
    hunks
}

/// The information in some characters. As in the prior of a change to a label, only the first few count.
fn content_of(chars: &[char]) -> f64 {
    information(&chars[..chars.len().min(3)])
}

fn tier_of(log_ratio: f64) -> usize {
    TIERS.iter().rposition(|&least| log_ratio >= least).unwrap_or(0)
}

/// The number of the label's characters that lie on a line, and that the reader knows.
fn readable_length(placed: &PlacedLabel) -> usize {
    let on_lines = placed.lines.iter().flat_map(|line| &placed.text.chars[line.label()]);
    on_lines.filter(|&&character| placed.can_read(&[character])).count()
}

pub(super) fn observe(placed: &PlacedLabel) -> Counts<Event> {
    let on_lines = placed.lines.iter().map(|line| &placed.text.chars[line.label()]);
    let written = on_lines.flat_map(|chars| chars.windows(1).chain(chars.windows(2)));
    let mut counts: Counts<Event> = written.map(|chars| Event::Written(fingerprint(chars))).collect();
    counts.add(Event::Character, readable_length(placed));
    counts.add(Event::Edge, 2 * placed.lines.len());
    for hunk in hunks(placed) {
        let range = &hunk.change.left;
        let misreading = Misreading::new(hunk.line, range, &placed.text.chars[range.clone()], hunk.read());
        for tier in 0..=tier_of(TIER_SLACK * hunk.log_ratio) {
            misreading.events(tier).into_iter().for_each(|event| counts.add(event, 1));
        }
    }
    counts
}

/// Weighs changes to the characters of one label.
pub(super) struct CharacterEvidence<'a> {
    placed: &'a PlacedLabel<'a>,
    counts: &'a Counts<Event>,
    hunks: Vec<Hunk<'a>>,
    /// How many times as often as usual the reader errs on this image.
    difficulty: f64,
    pub reliability: Reliability,
    /// The factor on this evidence.
    pub factor: f64,
}

impl<'a> CharacterEvidence<'a> {
    pub fn new(placed: &'a PlacedLabel<'a>, counts: &'a Counts<Event>, has_better_run: bool) -> Self {
        /// An image needs about this many hunks before its own rate counts as much as the set's.
        const PRIOR_HUNKS: f64 = 3.0;
        let hunks = hunks(placed);
        let set_rate = rate(counts.get(Event::Hunk(0)), counts.get(Event::Character), USUAL_RATES[0]);
        let expected = set_rate * readable_length(placed) as f64;
        let difficulty = ((hunks.len().saturating_sub(1) as f64 + PRIOR_HUNKS) / (expected + PRIOR_HUNKS)).max(0.3);
        let reliability = Reliability::at(set_rate * difficulty.max(1.0));
        Self { placed, counts, hunks, difficulty, reliability, factor: reliability.weight_beside(has_better_run) }
    }

    /// The log likelihood ratio for `proposed` in place of a range of the label. None where the reader abstains.
    pub fn weigh(&self, range: &Range<usize>, proposed: &[char]) -> Option<f64> {
        let placed = self.placed;
        if !placed.can_read_around(range) || !placed.can_read(proposed) {
            return None;
        }
        let weights = (placed.lines_holding(range))
            .map(|line| self.discounted(line, range, proposed, line.log_ratio(placed.text, range, proposed)));
        weights.reduce(f64::max)
    }

    /// The log likelihood ratio for replacing a range that no one line holds. It is known only if the reader read most
    /// of the range as it is written, and then says that the range should stay.
    pub fn weigh_removal(&self, range: &Range<usize>) -> Option<f64> {
        /// In nats: what each agreed character counts for, and the most for all of them.
        const PER_CHARACTER: f64 = 2.5;
        const MOST: f64 = 10.0;
        let lines =
            self.placed.lines.iter().filter(|line| line.label().start < range.end && range.start < line.label().end);
        let agreed: usize = lines.map(|line| range.clone().filter_map(|at| line.first_look.partner(at)).count()).sum();
        let weight = -(PER_CHARACTER * agreed as f64).min(MOST);
        (agreed > 0 && 10 * agreed >= 8 * range.len() && self.placed.lines_holding(range).next().is_none())
            .then_some(weight)
    }

    /// The evidence in a log likelihood ratio: how much more often a right reading is this sure than this very mistake.
    fn discounted(&self, line: &Line, range: &Range<usize>, proposed: &[char], log_ratio: f64) -> f64 {
        let written = &self.placed.text.chars[range.clone()];
        let favours_change = log_ratio > 0.0;
        let (shown, read) = if favours_change { (written, proposed) } else { (proposed, written) };
        let tier = tier_of(log_ratio.abs());
        let chance = self.chance_of(&Misreading::new(line, range, shown, read), tier, favours_change);
        let weight = (TIER_SHARES[tier] / chance).ln().max(0.0) * (log_ratio.abs() / TOSS_UP).min(1.0);
        // However poor the reader is, it does not read a label's own mistake by chance.
        let factor = if !favours_change && self.is_read_as_written(line, range, proposed) { 1.0 } else { self.factor };
        factor * weight * log_ratio.signum()
    }

    /// Whether a change is one of letters, at a place that was read exactly as the label has it. Signs do not count,
    /// since a poor reader misses them everywhere.
    fn is_read_as_written(&self, line: &Line, range: &Range<usize>, proposed: &[char]) -> bool {
        /// How many characters on each side must agree too.
        const AROUND: usize = 3;
        let look = &line.first_look;
        let window = range.start.saturating_sub(AROUND).max(look.label.start)..(range.end + AROUND).min(look.label.end);
        let is_inside = look.label.start < range.start && range.end < look.label.end;
        (is_inside || !range.is_empty())
            && window.len() > range.len() + AROUND
            && self.placed.text.chars[range.clone()].iter().chain(proposed).all(|character| character.is_alphabetic())
            && look.hunks.iter().all(|hunk| hunk.left.end <= window.start || window.end <= hunk.left.start)
    }

    /// How often the reader makes this very mistake, as surely. `is_counted` says that the counts include this place.
    fn chance_of(&self, misreading: &Misreading, tier: usize, is_counted: bool) -> f64 {
        /// How many shapes the hunks are spread over, and how much more often than elsewhere they are at an edge.
        const SHAPES: f64 = 10.0;
        const EDGE_FACTOR: f64 = 5.0;
        /// Added to the occurrences of some characters, so that one misreading of a rare one is not yet a habit.
        const PRIOR_OCCURRENCES: f64 = 20.0;
        let Misreading { shown, read, is_at_edge } = *misreading;
        let count = |event| if is_counted { self.counts.others(event) } else { self.counts.get(event) };
        let [of_tier, of_shape, on_shown, the_same] = misreading.events(tier).map(count);
        let characters = self.counts.get(Event::Character);
        let usual = rate(of_tier, characters, USUAL_RATES[tier]) / SHAPES;
        let (chances, prior) =
            if is_at_edge { (self.counts.get(Event::Edge), usual * EDGE_FACTOR) } else { (characters, usual) };
        let occurrences = if shown.is_empty() { chances } else { self.counts.get(Event::Written(fingerprint(shown))) };
        let per_occurrence = |count: f64| count / (occurrences + PRIOR_OCCURRENCES);

        let of_its_kind =
            rate(of_shape, chances, prior) + if shown.is_empty() { 0.0 } else { per_occurrence(on_shown) };
        let is_swap = shown.len() == 2 && shown.iter().eq(read.iter().rev());
        let content = content_of(if is_swap { &read[..1] } else { read });
        self.difficulty * (of_its_kind * (-content).exp() + per_occurrence(the_same))
    }

    /// A doubt for each hunk.
    pub fn doubts(&self, assessor: &mut Assessor) -> Vec<Doubt> {
        let doubt = |hunk: &Hunk| {
            let range = &hunk.change.left;
            let weight = self.discounted(hunk.line, range, hunk.read(), hunk.log_ratio);
            let (span, alternative) = spelling::replacement(self.placed.text, &hunk.line.first_look, hunk.change);
            let pixels = Pixels { weight, outline: None };
            combined(DoubtKind::Misread, span, alternative, assessor.characters(range.clone(), hunk.read()), pixels)
        };
        self.hunks.iter().map(doubt).collect()
    }
}
