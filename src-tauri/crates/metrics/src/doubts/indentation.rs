//! Finds lines whose indentation is wrong, by the evidence of the runs that keep indentation.

use super::aligned_run::AlignedRun;
use super::assessor::Assessment;
use super::counts::{Counts, smoothed};
use super::text::{TAB_WIDTH, Text, width};
use super::voters::{BaseKind, Voters};
use super::{Doubt, DoubtKind, MIN_WEIGHT, SampleTexts};

/// Log odds that a label has a given line at the wrong depth, before anything is read.
const PRIOR_LOG_ODDS: f64 = -3.5;
/// How much the labels' usual nesting counts, beside the runs' evidence.
const NESTING_FACTOR: f64 = 0.7;
/// The least evidence, in nats, that counts at all.
const MIN_EVIDENCE: f64 = 0.5;

/// How a run's depth for a line compares with the image's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Same,
    /// Engines that measure indentation in pixels are often a column off.
    Near,
    Lost,
    Elsewhere,
}

impl Outcome {
    const ALL: [Self; 4] = [Self::Same, Self::Near, Self::Lost, Self::Elsewhere];

    fn of(shown: usize, read: usize) -> Self {
        match shown.abs_diff(read) {
            0 => Self::Same,
            _ if read == 0 => Self::Lost,
            1 => Self::Near,
            _ => Self::Elsewhere,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    is_indented: bool,
    outcome: Outcome,
}

impl Event {
    fn of(shown: usize, read: usize) -> Self {
        Self { is_indented: shown > 0, outcome: Outcome::of(shown, read) }
    }
}

/// How often a line is deeper than, level with or shallower than the line before, by that line's last character.
pub type Nesting = Counts<(char, std::cmp::Ordering)>;

pub struct Line {
    pub start: usize,
    pub depth: usize,
    /// The last character of the line before, with every letter and digit alike.
    after: char,
}

pub fn lines(text: &Text) -> Vec<Line> {
    let after = |start: usize| text.chars[..start].last().copied().filter(|c| !c.is_alphanumeric()).unwrap_or('a');
    text.line_starts().map(|start| Line { start, depth: width(text.indent(start)), after: after(start) }).collect()
}

/// The mean fraction of a prediction that is indentation, for the run that keeps the most.
pub fn fraction(samples: &[SampleTexts]) -> f64 {
    let of_text = |text: &str| {
        text.lines().map(|line| line.len() - line.trim_start().len()).sum::<usize>() as f64 / text.len().max(1) as f64
    };
    let of_run = |run: usize| {
        let fractions: Vec<f64> =
            samples.iter().filter_map(|sample| sample.predictions.get(run)?.map(of_text)).collect();
        fractions.iter().sum::<f64>() / (fractions.len() + 1) as f64
    };
    (0..samples.first().map_or(0, |sample| sample.predictions.len())).map(of_run).fold(0.0, f64::max)
}

pub fn observe_nesting(text: &Text) -> Nesting {
    lines(text).windows(2).map(|pair| (pair[1].after, pair[1].depth.cmp(&pair[0].depth))).collect()
}

pub fn observe(base: &Text, aligned: &AlignedRun) -> Counts<Event> {
    let lines = lines(base);
    lines
        .iter()
        .zip(depths_read(&lines, aligned))
        .filter_map(|(line, read)| Some(Event::of(line.depth, read?)))
        .collect()
}

/// The fraction of indented lines that a run puts at their depth.
pub fn accuracy(counts: &Counts<Event>) -> f64 {
    let count = |outcome| counts.get(Event { is_indented: true, outcome });
    smoothed(count(Outcome::Same), Outcome::ALL.map(count).iter().sum(), 0.5, 2.0)
}

pub fn find(voters: &Voters, base_kind: BaseKind) -> Vec<Doubt> {
    let scorer = DepthScorer::new(voters);
    let weight_of = |assessment: &Assessment| {
        let prior = if base_kind == BaseKind::Label { assessment.prior } else { 0.0 };
        assessment.runs + assessment.fluency + prior
    };
    let doubt = |(index, line): (usize, &Line)| {
        let assessed = scorer.candidates(index).into_iter().map(|depth| (scorer.assess(index, depth), depth));
        let (best, depth) = assessed
            .filter(|(assessment, _)| assessment.runs >= MIN_EVIDENCE && weight_of(assessment) > MIN_WEIGHT)
            .max_by(|one, other| weight_of(&one.0).total_cmp(&weight_of(&other.0)))?;
        let span = voters.base.indent_bytes(line.start);
        let doubt = Doubt::new(DoubtKind::Indentation, span, indent_like(voters.base, depth), weight_of(&best));
        Some(Doubt { voters: best.voters, of: best.of, ..doubt })
    };
    scorer.lines.iter().enumerate().filter_map(doubt).collect()
}

/// Scores other depths for the base's lines.
pub struct DepthScorer<'a> {
    voters: &'a Voters<'a>,
    pub lines: Vec<Line>,
    /// For each voter, the depth that it gives each line.
    run_depths: Vec<Vec<Option<usize>>>,
    levels: Counts<usize>,
}

impl<'a> DepthScorer<'a> {
    pub fn new(voters: &'a Voters<'a>) -> Self {
        let lines = lines(voters.base);
        let run_depths = voters.runs.iter().map(|aligned| depths_read(&lines, aligned)).collect();
        let levels = lines.iter().map(|line| line.depth).collect();
        Self { voters, lines, run_depths, levels }
    }

    /// Whether a depth is a whole number of levels, or that of a line other than the one at `index`.
    fn is_regular(&self, index: usize, depth: usize) -> bool {
        depth.is_multiple_of(TAB_WIDTH) || self.levels.get(depth) > f64::from(depth == self.lines[index].depth)
    }

    /// The other depths that the runs give a line.
    fn candidates(&self, index: usize) -> Vec<usize> {
        let snap = |read: usize| {
            let near = [read, read.saturating_sub(1), read + 1];
            near.into_iter().find(|&depth| self.is_regular(index, depth)).unwrap_or(read)
        };
        let read = self.run_depths.iter().filter_map(|depths| depths[index]);
        let mut candidates: Vec<usize> = read.map(snap).filter(|&depth| depth != self.lines[index].depth).collect();
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    pub fn assess(&self, index: usize, depth: usize) -> Assessment {
        let Voters { trust, runs, vote_weights, .. } = self.voters;
        let support = |(aligned, depths): (&AlignedRun, &Vec<Option<usize>>)| {
            log_ratio(&trust.profile(aligned.run).indents, &self.lines, depths, index, depth)
        };
        let supports: Vec<f64> = runs.iter().zip(&self.run_depths).map(support).collect();
        // A run that never keeps indentation does not vote, even where its unindented line happens to agree.
        let informative = runs.iter().zip(&supports).filter(|(_, support)| support.abs() * 2.0 > MIN_EVIDENCE);
        let regularity = |depth: usize| 2.0 * f64::from(self.is_regular(index, depth));
        let nesting = nesting_log_ratio(&trust.nesting, &self.lines, index, depth);
        Assessment {
            prior: PRIOR_LOG_ODDS,
            fluency: regularity(depth) - regularity(self.lines[index].depth) + NESTING_FACTOR * nesting,
            runs: vote_weights.iter().zip(&supports).map(|(vote_weight, support)| vote_weight * support).sum(),
            of: informative.clone().count(),
            voters: informative.filter(|(_, support)| **support > 0.0).map(|(aligned, _)| aligned.run).collect(),
        }
    }
}

/// Indentation of this width, in tabs if the text uses them.
pub fn indent_like(text: &Text, depth: usize) -> String {
    let count = |start: char| text.source.lines().filter(|line| line.starts_with(start)).count();
    let tabs = if count('\t') > count(' ') { depth / TAB_WIDTH } else { 0 };
    "\t".repeat(tabs) + &" ".repeat(depth - tabs * TAB_WIDTH)
}

/// The depth that a run gives each line, converted to the base's indentation width.
pub fn depths_read(lines: &[Line], aligned: &AlignedRun) -> Vec<Option<usize>> {
    let convert = width_converter(lines, aligned);
    lines.iter().map(|line| Some(convert(width(aligned.text.indent(aligned.line_at(line.start)?))))).collect()
}

/// A function from a run's indentation widths to the base's. An image does not show how many spaces make a level, nor
/// where the margin is, so a run that differs only in those agrees with the base.
pub fn width_converter(lines: &[Line], aligned: &AlignedRun) -> impl Fn(usize) -> usize + use<> {
    let pair = |line: &Line| Some((line.depth, width(aligned.text.indent(aligned.line_at(line.start)?))));
    let pairs: Vec<(usize, usize)> = lines.iter().filter_map(pair).collect();
    let margins = pairs.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap_or_default();
    let convert = |(ours, theirs): (usize, usize), scale: f64, read: usize| {
        ours + (read.saturating_sub(theirs) as f64 * scale).round() as usize
    };
    let fit = |margins, scale| pairs.iter().filter(|&&(depth, read)| convert(margins, scale, read) == depth).count();
    let is_flat = pairs.iter().all(|pair| pair.1 == 0);
    // Another scale or margin must fit at least two more lines. One line alone is a real difference.
    let mut best_fit = fit((0, 0), 1.0) + 1;
    let mut best_margins = (0, 0);
    let mut best_scale = 1.0;
    for scale in [1.0, 2.0, 0.5, 4.0 / 3.0, 0.8, 2.0 / 3.0, 4.0, 0.25] {
        if !is_flat && fit(margins, scale) > best_fit {
            best_fit = fit(margins, scale);
            best_margins = margins;
            best_scale = scale;
        }
    }
    move |read| convert(best_margins, best_scale, read)
}

/// The log likelihood ratio of a run's depth for a line, if the image has it at `proposed` and not where the base has
/// it.
fn log_ratio(overall: &Counts<Event>, lines: &[Line], depths: &[Option<usize>], index: usize, proposed: usize) -> f64 {
    const NEIGHBOURHOOD: usize = 30;
    let Some(read) = depths[index] else { return 0.0 };
    let shift = |other: usize| Some(depths[other]? as isize - lines[other].depth as isize);
    let nearby = index.saturating_sub(NEIGHBOURHOOD)..lines.len().min(index + NEIGHBOURHOOD);
    // Lines with the same shift as this one are left out: the label may have shifted the whole block.
    let is_outside =
        |other: &usize| *other != index && (shift(*other) != shift(index) || read == 0 || shift(index) == Some(0));
    let here: Counts<Event> =
        nearby.filter(is_outside).filter_map(|other| Some(Event::of(lines[other].depth, depths[other]?))).collect();
    let likelihood = |shown: usize| {
        let event = Event::of(shown, read);
        let chances =
            |counts: &Counts<Event>| Outcome::ALL.iter().map(|&outcome| counts.get(Event { outcome, ..event })).sum();
        let assumed = match event.outcome {
            Outcome::Same if shown == 0 => 0.94,
            Outcome::Same | Outcome::Lost => 0.47,
            Outcome::Near | Outcome::Elsewhere => 0.03,
        };
        let usual = smoothed(overall.others(event), f64::max(chances(overall) - 1.0, 0.0), assumed, 2.0);
        let ways = match event.outcome {
            Outcome::Same | Outcome::Lost => 1.0,
            Outcome::Near => 2.0,
            Outcome::Elsewhere => 4.0,
        };
        smoothed(here.get(event), chances(&here), usual, 8.0).max(1e-3) / ways
    };
    (likelihood(proposed) / likelihood(lines[index].depth)).ln()
}

/// The log of how much more usual the steps into a line and out of it are with the line at `proposed`.
fn nesting_log_ratio(nesting: &Nesting, lines: &[Line], index: usize, proposed: usize) -> f64 {
    let line = &lines[index];
    let written = lines[index].depth;
    let ratio = |after: char, proposed, written| {
        if proposed == written {
            0.0
        } else {
            ((nesting.get((after, proposed)) + 1.0) / (nesting.others((after, written)) + 1.0)).ln()
        }
    };
    let into =
        lines[..index].last().map(|before| ratio(line.after, proposed.cmp(&before.depth), written.cmp(&before.depth)));
    let out = lines.get(index + 1).map(|next| ratio(next.after, next.depth.cmp(&proposed), next.depth.cmp(&written)));
    into.unwrap_or(0.0) + out.unwrap_or(0.0)
}
