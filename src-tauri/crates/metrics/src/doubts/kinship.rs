//! What runs get wrong together.

use super::counts::{Counts, fingerprint, smoothed};
use super::panel::Panel;
use super::text::information;

/// Two runs need about this many mistakes between them before sharing them means anything.
const MISTAKES_BY_CHANCE: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Event {
    /// In quarters, by either of two runs on a sample that both read.
    Mistake(usize, usize),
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
pub struct Kinship {
    counts: Counts<Event>,
    /// Joint slips that were seen only once, which tells how often a new one turns up.
    novelties: f64,
}

impl Kinship {
    pub fn observe(panel: &Panel) -> Self {
        let mut edits: Vec<_> = (panel.witnesses.iter())
            .flat_map(|witness| {
                let edit = |change: &crate::align::Change| {
                    (change.left.start, change.left.end, &witness.text.ink[change.right.clone()])
                };
                witness.changes.iter().map(move |change| (edit(change), witness.run))
            })
            .collect();
        edits.sort_unstable();
        let mut counts: Counts<Event> = panel.judged.ink.iter().map(|&c| Event::Char(c)).collect();
        counts.add(Event::Position, panel.judged.len());
        let mut mistakes = Counts::default();
        for same in edits.chunk_by(|one, other| one.0 == other.0) {
            // What every run reads is more likely the label's mistake than theirs.
            let quarters = if same.len() == panel.witnesses.len() { 1 } else { 4 };
            for &(_, run) in same {
                mistakes.add(run, quarters);
                same.iter().for_each(|&(_, other)| counts.add(Event::SameMistake(run, other), quarters));
            }
            if same.len() > 1 && same.len() * 2 >= panel.witnesses.len() {
                let (start, end, read) = same[0].0;
                counts.add(Event::joint(&panel.judged.ink[start..end], read), 1);
            }
        }
        for one in &panel.witnesses {
            for other in &panel.witnesses {
                let both = mistakes.get(one.run) + mistakes.get(other.run);
                counts.add(Event::Mistake(one.run, other.run), both as usize);
            }
        }
        Self { counts, novelties: 0.0 }
    }

    pub fn pool<'a>(samples: impl Iterator<Item = &'a Self>) -> Self {
        let mut counts = Counts::default();
        samples.for_each(|sample| counts.absorb(&sample.counts));
        let novelties = counts
            .iter()
            .filter(|&(event, count)| matches!(event, Event::Joint { is_slip: true, .. }) && count == 1)
            .count();
        Self { counts, novelties: novelties as f64 }
    }

    /// The share of one voice that each of these runs has: a half each for two that make the same mistakes.
    pub fn voices(&self, runs: &[usize]) -> Vec<f64> {
        let likeness = |one: usize, other: usize| {
            let (same, all) =
                (self.counts.get(Event::SameMistake(one, other)), self.counts.get(Event::Mistake(one, other)));
            if one == other { 1.0 } else { (2.0 * same / (all + MISTAKES_BY_CHANCE)).powi(2) }
        };
        runs.iter().map(|&run| 1.0 / runs.iter().map(|&other| likeness(run, other)).sum::<f64>()).collect()
    }

    /// The runs' summed evidence for an edit, marked down for the chance that the image misled them all alike.
    pub fn discount(&self, evidence: f64, written: &[char], read: &[char]) -> f64 {
        let chances = self.counts.get(written.first().map_or(Event::Position, |&c| Event::Char(c)));
        let novel = smoothed(self.novelties, self.counts.get(Event::Position), 1e-4, 5000.0);
        let guess = (-information(&read[..read.len().min(3)])).exp();
        let habitual = self.counts.others(Event::joint(written, read)) / (chances + 20.0);
        let ceiling = -(habitual + novel * guess).ln();
        // Evidence past the ceiling still counts a little, as a misleading image seldom misleads every run.
        evidence.min(ceiling) + 5.0 * ((evidence - ceiling).max(0.0) / 8.0).ln_1p()
    }
}
