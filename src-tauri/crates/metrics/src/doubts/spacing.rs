//! Finds wrong spaces and line breaks, between characters on which the runs agree with the base.

use super::aligned_run::AlignedRun;
use super::assessor::Assessment;
use super::counts::{Counts, smoothed};
use super::splice::indent_read;
use super::text::{Class, Gap, Text};
use super::voters::{BaseKind, Voters};
use super::{Doubt, DoubtKind, MIN_WEIGHT};

/// Log odds that a label has the wrong gap at a given place, before anything is read.
const PRIOR_LOG_ODDS: f64 = -8.0;
/// Damps the runs' evidence. A wide gap in the image looks like a space to every run, so they agree by accident more
/// often than on characters.
const EVIDENCE_FACTOR: f64 = 0.6;
/// How much the labels' usual gap between such characters counts, beside the runs' evidence.
const CONVENTION_FACTOR: f64 = 0.7;

/// The characters on either side of a gap: signs as they are, the rest by class.
type Neighbours = Option<[char; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    /// None for the total over all neighbours.
    neighbours: Neighbours,
    shown: Gap,
    read: Gap,
}

pub fn observe(base: &Text, aligned: &AlignedRun) -> Counts<Event> {
    let event = |at| Some(Event { neighbours: neighbours(base, at), shown: base.gaps[at], read: aligned.gap_at(at)? });
    let mut counts: Counts<Event> = (1..base.len()).filter_map(event).collect();
    for (event, count) in counts.iter().collect::<Vec<_>>() {
        counts.add(Event { neighbours: None, ..event }, count);
    }
    counts
}

/// The fraction of gaps that a run reads correctly.
pub fn accuracy(counts: &Counts<Event>) -> f64 {
    let count = |shown, read| counts.get(Event { neighbours: None, shown, read });
    let all = Gap::ALL.iter().flat_map(|&shown| Gap::ALL.map(|read| count(shown, read))).sum();
    smoothed(Gap::ALL.iter().map(|&gap| count(gap, gap)).sum(), all, 0.9, 10.0)
}

/// The doubts about gaps. Only the gap before a character whose index passes `is_open` is looked at.
pub fn find(voters: &Voters, base_kind: BaseKind, is_open: impl Fn(usize) -> bool) -> Vec<Doubt> {
    let base = voters.base;
    let mut doubts = Vec::new();
    for at in 1..base.len() {
        let written = base.gaps[at];
        let differs = |aligned: &AlignedRun| aligned.gap_at(at).is_some_and(|read| read != written);
        if !is_open(at) || !voters.runs.iter().any(differs) || !base.gap(at).trim().is_empty() {
            continue;
        }
        let readers = |gap: Gap| voters.runs.iter().filter(move |aligned| aligned.gap_at(at) == Some(gap));
        let candidates = Gap::ALL.into_iter().filter(|&gap| gap != written && readers(gap).next().is_some());
        let scored = candidates.map(|gap| (weight_of(voters, at, gap, base_kind), gap));
        let Some((weight, gap)) = scored.max_by(|one, other| one.0.total_cmp(&other.0)) else { continue };
        if weight > MIN_WEIGHT {
            let read = |aligned: &AlignedRun| indent_read(base, aligned, aligned.partners[at]?);
            let own = || base.indent(at).to_owned();
            let indent = &if written.breaks_line() || !gap.breaks_line() {
                own()
            } else {
                readers(gap).find_map(read).unwrap_or_else(own)
            };
            let alternative = match gap {
                Gap::Tight => String::new(),
                Gap::Space => " ".into(),
                Gap::LineBreak => [base.line_end(), indent].concat(),
                Gap::BlankLine => [base.line_end(), base.line_end(), indent].concat(),
            };
            let supporters = readers(gap).map(|aligned| aligned.run).collect();
            doubts.push(
                Doubt::new(DoubtKind::Text, base.gap_bytes(at), alternative, weight).with_support(supporters, voters),
            );
        }
    }
    doubts
}

/// The parts of the weight of another gap before a label's character, whether or not the runs favour it.
pub fn assess(voters: &Voters, at: usize, proposed: Gap) -> Assessment {
    let (evidence, convention) = evidence_and_convention(voters, at, proposed);
    let readers = voters.runs.iter().filter(|aligned| aligned.gap_at(at) == Some(proposed));
    Assessment {
        prior: PRIOR_LOG_ODDS,
        fluency: CONVENTION_FACTOR * convention,
        runs: EVIDENCE_FACTOR * evidence,
        voters: readers.map(|aligned| aligned.run).collect(),
        of: voters.runs.len(),
    }
}

fn weight_of(voters: &Voters, at: usize, proposed: Gap, base_kind: BaseKind) -> f64 {
    let (evidence, convention) = evidence_and_convention(voters, at, proposed);
    match base_kind {
        BaseKind::Consensus => evidence + convention,
        BaseKind::Label if evidence <= 0.0 => f64::NEG_INFINITY,
        BaseKind::Label => PRIOR_LOG_ODDS + EVIDENCE_FACTOR * evidence + CONVENTION_FACTOR * convention,
    }
}

/// The runs' log likelihood ratio for a gap, and the log of how much more usual it is between such characters.
fn evidence_and_convention(voters: &Voters, at: usize, proposed: Gap) -> (f64, f64) {
    let neighbours = neighbours(voters.base, at);
    let written = voters.base.gaps[at];
    let mut evidence = 0.0;
    let mut usage = [0.0; 2];
    for (aligned, vote_weight) in voters.runs.iter().zip(&voters.vote_weights) {
        let counts = &voters.trust.profile(aligned.run).gaps;
        let chances =
            |neighbours, shown| Gap::ALL.iter().map(|&read| counts.get(Event { neighbours, shown, read })).sum::<f64>();
        usage = [usage[0] + chances(neighbours, written), usage[1] + chances(neighbours, proposed)];
        let Some(read) = aligned.gap_at(at) else { continue };
        let likelihood = |shown: Gap| {
            let narrow = |prior, neighbours| {
                let own = f64::from(shown == written);
                let count = (counts.get(Event { neighbours, shown, read }) - own).max(0.0);
                smoothed(count, (chances(neighbours, shown) - own).max(count), prior, 5.0)
            };
            [None, neighbours].into_iter().fold(assumed(shown, read), narrow).max(1e-3)
        };
        evidence += vote_weight * (likelihood(proposed) / likelihood(written)).ln();
    }
    let [written_usage, proposed_usage] = usage.map(|count| count / voters.runs.len().max(1) as f64);
    (evidence, ((proposed_usage + 1.0) / written_usage.max(1.0)).ln())
}

/// The prior probability of reading one gap as another, for a run that nothing is known about. Many runs leave out
/// blank lines.
fn assumed(shown: Gap, read: Gap) -> f64 {
    match (shown, read) {
        (Gap::BlankLine, Gap::BlankLine | Gap::LineBreak) => 0.48,
        _ if shown == read => 0.94,
        _ => 0.02,
    }
}

fn neighbours(text: &Text, at: usize) -> Neighbours {
    Some([text.chars[at - 1], text.chars[at]].map(|c| match Class::of(c) {
        Class::Letter => 'a',
        Class::Digit => '0',
        Class::Ideograph => '字',
        Class::Sign | Class::Other => c,
    }))
}
