//! Each line's depth, by the runs that keep indentation.

use super::counts::{Counts, smoothed};
use super::panel::{Panel, Standing};
use super::text::{TAB_WIDTH, Text, width};
use super::witness::Witness;
use super::{Doubt, DoubtKind, FAINTEST, SampleTexts};

/// Log odds that a label has a given line at the wrong depth, before anything is read.
const LABEL_SLIP: f64 = -3.5;
const NESTING_SHARE: f64 = 0.7;
/// Evidence below this, in nats, is as good as none.
const TELLING: f64 = 0.5;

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

/// Whether a line is deeper than the one before, by the sign which that one ends in.
pub type Nesting = Counts<(char, std::cmp::Ordering)>;

pub struct Line {
    pub start: usize,
    pub depth: usize,
    /// The last character of the line before, with every letter and digit alike.
    after: char,
}

pub fn lines(text: &Text) -> Vec<Line> {
    let after = |start: usize| text.ink[..start].last().copied().filter(|c| !c.is_alphanumeric()).unwrap_or('a');
    text.line_starts().map(|start| Line { start, depth: width(text.indent(start)), after: after(start) }).collect()
}

/// How much of a text is indentation, by the run that keeps the most.
pub fn share(readings: &[SampleTexts]) -> f64 {
    let of_text = |text: &str| {
        text.lines().map(|line| line.len() - line.trim_start().len()).sum::<usize>() as f64 / text.len().max(1) as f64
    };
    let of_run = |run: usize| {
        let shares: Vec<f64> =
            readings.iter().filter_map(|reading| reading.predictions.get(run)?.map(of_text)).collect();
        shares.iter().sum::<f64>() / (shares.len() + 1) as f64
    };
    (0..readings.first().map_or(0, |reading| reading.predictions.len())).map(of_run).fold(0.0, f64::max)
}

pub fn observe_nesting(text: &Text) -> Nesting {
    lines(text).windows(2).map(|pair| (pair[1].after, pair[1].depth.cmp(&pair[0].depth))).collect()
}

pub fn observe(judged: &Text, witness: &Witness) -> Counts<Event> {
    let lines = lines(judged);
    lines
        .iter()
        .zip(depths_read(&lines, witness))
        .filter_map(|(line, read)| Some(Event::of(line.depth, read?)))
        .collect()
}

/// The share of indented lines that a run puts at their depth.
pub fn accuracy(counts: &Counts<Event>) -> f64 {
    let count = |outcome| counts.get(Event { is_indented: true, outcome });
    smoothed(count(Outcome::Same), Outcome::ALL.map(count).iter().sum(), 0.5, 2.0)
}

pub fn find(panel: &Panel, standing: Standing) -> Vec<Doubt> {
    let lines = lines(panel.judged);
    let readings: Vec<Vec<Option<usize>>> =
        panel.witnesses.iter().map(|witness| depths_read(&lines, witness)).collect();
    let levels: Counts<usize> = lines.iter().map(|line| line.depth).collect();
    let mut doubts = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let is_regular =
            |depth: usize| depth.is_multiple_of(TAB_WIDTH) || levels.get(depth) > f64::from(depth == line.depth);
        let settle = |read: usize| {
            [read, read.saturating_sub(1), read + 1].into_iter().find(|&depth| is_regular(depth)).unwrap_or(read)
        };
        let mut rivals: Vec<usize> = readings
            .iter()
            .filter_map(|depths| depths[index])
            .map(settle)
            .filter(|&depth| depth != line.depth)
            .collect();
        rivals.sort_unstable();
        rivals.dedup();
        let support = |witness: usize, depth: usize| {
            favours(&panel.trust.habits(panel.witnesses[witness].run).indents, &lines, &readings[witness], index, depth)
        };
        let weigh = |depth: usize| {
            let evidence: f64 =
                panel.voices.iter().enumerate().map(|(witness, voice)| voice * support(witness, depth)).sum();
            let prior = if standing == Standing::Label { LABEL_SLIP } else { 0.0 };
            let regularity = 2.0 * (f64::from(is_regular(depth)) - f64::from(is_regular(line.depth)));
            let nesting = nesting_favours(&panel.trust.nesting, &lines, index, depth);
            if evidence < TELLING { FAINTEST } else { evidence + regularity + NESTING_SHARE * nesting + prior }
        };
        let best = rivals.into_iter().map(|depth| (weigh(depth), depth)).max_by(|one, other| one.0.total_cmp(&other.0));
        if let Some((weight, depth)) = best.filter(|&(weight, _)| weight > FAINTEST) {
            // A run that never keeps indentation has no say, even where its flat line happens to agree.
            let heard: Vec<usize> =
                (0..readings.len()).filter(|&witness| support(witness, depth).abs() * 2.0 > TELLING).collect();
            let agreeing = heard.iter().filter(|&&witness| support(witness, depth) > 0.0);
            let voters = agreeing.map(|&witness| panel.witnesses[witness].run).collect();
            let (span, alternative) = (panel.judged.indent_bytes(line.start), indent_like(panel.judged, depth));
            doubts.push(Doubt {
                voters,
                of: heard.len(),
                ..Doubt::new(DoubtKind::Indentation, span, alternative, weight)
            });
        }
    }
    doubts
}

/// Indentation of this width, in tabs if the text uses them.
pub fn indent_like(text: &Text, depth: usize) -> String {
    let count = |start: char| text.source.lines().filter(|line| line.starts_with(start)).count();
    let tabs = if count('\t') > count(' ') { depth / TAB_WIDTH } else { 0 };
    "\t".repeat(tabs) + &" ".repeat(depth - tabs * TAB_WIDTH)
}

/// The depth that a witness gives each line, in the judged text's measure.
pub fn depths_read(lines: &[Line], witness: &Witness) -> Vec<Option<usize>> {
    let measure = measure(lines, witness);
    lines.iter().map(|line| Some(measure(width(witness.text.indent(witness.line_at(line.start)?))))).collect()
}

/// Turns a witness's widths into the judged text's. An image does not show how many spaces make a level, nor where
/// the margin is, so a run that differs only in those agrees.
pub fn measure(lines: &[Line], witness: &Witness) -> impl Fn(usize) -> usize + use<> {
    let pair = |line: &Line| Some((line.depth, width(witness.text.indent(witness.line_at(line.start)?))));
    let pairs: Vec<(usize, usize)> = lines.iter().filter_map(pair).collect();
    let margins = pairs.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap_or_default();
    let convert = |(ours, theirs): (usize, usize), scale: f64, read: usize| {
        ours + (read.saturating_sub(theirs) as f64 * scale).round() as usize
    };
    let fit = |margins, scale| pairs.iter().filter(|&&(depth, read)| convert(margins, scale, read) == depth).count();
    let is_flat = pairs.iter().all(|pair| pair.1 == 0);
    // It takes two lines to show another measure; one is a difference.
    let mut best = (fit((0, 0), 1.0) + 1, (0, 0), 1.0);
    for scale in [1.0, 2.0, 0.5, 4.0 / 3.0, 0.8, 2.0 / 3.0, 4.0, 0.25] {
        if !is_flat && fit(margins, scale) > best.0 {
            best = (fit(margins, scale), margins, scale);
        }
    }
    move |read| convert(best.1, best.2, read)
}

/// The log of how much likelier a witness's depth for a line is if the image has it at `proposed`.
fn favours(overall: &Counts<Event>, lines: &[Line], depths: &[Option<usize>], index: usize, proposed: usize) -> f64 {
    const NEIGHBOURHOOD: usize = 30;
    let Some(read) = depths[index] else { return 0.0 };
    let shift = |other: usize| Some(depths[other]? as isize - lines[other].depth as isize);
    let nearby = index.saturating_sub(NEIGHBOURHOOD)..lines.len().min(index + NEIGHBOURHOOD);
    // A block that the label has shifted as one says nothing against the run.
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
fn nesting_favours(nesting: &Nesting, lines: &[Line], index: usize, proposed: usize) -> f64 {
    let (line, written) = (&lines[index], lines[index].depth);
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
