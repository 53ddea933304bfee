//! How correlated the runs' errors are, so that runs which make the same mistakes count as fewer votes.

use super::counts::{Counts, fingerprint, smoothed};
use super::text::information;
use super::voters::Voters;

/// A smoothing count: two runs need about this many mistakes between them before having some in common means anything.
const MISTAKES_BY_CHANCE: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Event {
    /// A mistake by either of two runs, on a sample that both read. It is counted in quarters.
    Mistake(usize, usize),
    /// A mistake that both runs made. It is counted in quarters.
    SameMistake(usize, usize),
    Position,
    Char(char),
    /// An edit that most runs make at one place.
    Joint {
        edit: u64,
        is_slip: bool,
    },
}

impl Event {
    fn joint(written: &[char], read: &[char]) -> Self {
        Self::Joint { edit: fingerprint((written, read)), is_slip: written.len().max(read.len()) <= 2 }
    }
}

#[derive(Debug, Default)]
pub struct RunCorrelation {
    counts: Counts<Event>,
    /// How many joint slips were seen only once. As in Good–Turing estimation, this tells how often a new one turns up.
    singletons: f64,
}

impl RunCorrelation {
    pub fn observe(voters: &Voters) -> Self {
        let mut edits: Vec<_> = (voters.runs.iter())
            .flat_map(|aligned| {
                let edit = |change: &crate::align::Change| {
                    (change.left.start, change.left.end, &aligned.text.chars[change.right.clone()])
                };
                aligned.changes.iter().map(move |change| (edit(change), aligned.run))
            })
            .collect();
        edits.sort_unstable();
        let mut counts: Counts<Event> = voters.base.chars.iter().map(|&c| Event::Char(c)).collect();
        counts.add(Event::Position, voters.base.len());
        let mut mistakes = Counts::default();
        for same in edits.chunk_by(|one, other| one.0 == other.0) {
            // What every run reads is more likely the label's mistake than theirs.
            let quarters = if same.len() == voters.runs.len() { 1 } else { 4 };
            for &(_, run) in same {
                mistakes.add(run, quarters);
                same.iter().for_each(|&(_, other)| counts.add(Event::SameMistake(run, other), quarters));
            }
            if same.len() > 1 && same.len() * 2 >= voters.runs.len() {
                let (start, end, read) = same[0].0;
                counts.add(Event::joint(&voters.base.chars[start..end], read), 1);
            }
        }
        for one in &voters.runs {
            for other in &voters.runs {
                let both = mistakes.get(one.run) + mistakes.get(other.run);
                counts.add(Event::Mistake(one.run, other.run), both as usize);
            }
        }
        Self { counts, singletons: 0.0 }
    }

    pub fn add_all(&mut self, other: &Self) {
        let is_singleton = |count: f64| f64::from(count == 1.0);
        for (event, count) in other.counts.iter() {
            if matches!(event, Event::Joint { is_slip: true, .. }) {
                let before = self.counts.get(event);
                self.singletons += is_singleton(before + count as f64) - is_singleton(before);
            }
            self.counts.add(event, count);
        }
    }

    /// The weight of each of these runs' votes: 1 for an independent run, and a half each for two that make the same
    /// mistakes.
    pub fn vote_weights(&self, runs: &[usize]) -> Vec<f64> {
        let similarity = |one: usize, other: usize| {
            let same = self.counts.get(Event::SameMistake(one, other));
            let all = self.counts.get(Event::Mistake(one, other));
            if one == other { 1.0 } else { (2.0 * same / (all + MISTAKES_BY_CHANCE)).powi(2) }
        };
        runs.iter().map(|&run| 1.0 / runs.iter().map(|&other| similarity(run, other)).sum::<f64>()).collect()
    }

    /// Discounts the runs' summed evidence for an edit, by the chance that the image misled them all in the same way.
    pub fn discount(&self, evidence: f64, written: &[char], read: &[char]) -> f64 {
        let chances = self.counts.get(written.first().map_or(Event::Position, |&c| Event::Char(c)));
        let unseen_rate = smoothed(self.singletons, self.counts.get(Event::Position), 1e-4, 5000.0);
        let guess = (-information(&read[..read.len().min(3)])).exp();
        let seen_rate = self.counts.others(Event::joint(written, read)) / (chances + 20.0);
        let ceiling = -(seen_rate + unseen_rate * guess).ln();
        // Evidence past the ceiling still counts a little, as a misleading image seldom misleads every run.
        evidence.min(ceiling) + 5.0 * ((evidence - ceiling).max(0.0) / 8.0).ln_1p()
    }
}
