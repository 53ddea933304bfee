//! The reader's habits on one set: how often it disagrees with the labels, and in which ways.
//!
//! Most labels are right, so nearly every disagreement is the reader's own mistake. One of a kind that is common here is
//! weak evidence, however sure the reader is of it.

use errata_metrics::doubts::counts::Counts;

use super::{characters, gaps, indentation, whole_lines};

/// How many events a rate's prior counts for.
const PRIOR_EVENTS: f64 = 0.5;

#[derive(Debug, Default)]
pub struct Habits {
    pub(super) characters: Counts<characters::Event>,
    pub(super) gaps: Counts<gaps::Event>,
    pub(super) indentation: Counts<indentation::Event>,
    pub(super) whole_lines: Counts<whole_lines::Event>,
}

impl Habits {
    pub fn add_all(&mut self, other: &Self) {
        self.characters.add_all(&other.characters);
        self.gaps.add_all(&other.gaps);
        self.indentation.add_all(&other.indentation);
        self.whole_lines.add_all(&other.whole_lines);
    }
}

/// The rate of a rare event. It starts at `prior`, and follows the count once a few events are expected or seen.
pub(super) fn rate(count: f64, chances: f64, prior: f64) -> f64 {
    ((count + PRIOR_EVENTS) / (chances + PRIOR_EVENTS / prior)).min(1.0)
}
