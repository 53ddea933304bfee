//! Weighs changes to a label that no run need have proposed, so that other evidence can be added to the same odds.

use std::ops::Range;

use super::indentation::DepthScorer;
use super::scorer::EditScorer;
use super::spacing;
use super::text::{Gap, Text};
use super::voters::{BaseKind, Voters};

/// What the texts alone say about one change to a label. The three log odds add up to its weight.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assessment {
    /// Log odds that a label needs such a change, before anything is read.
    pub prior: f64,
    /// How much more usual the result is among the set's labels.
    pub fluency: f64,
    /// The runs' evidence. It is negative if they read what the label has, and 0 if there are none.
    pub runs: f64,
    /// The runs that read the change, and how many could have.
    pub voters: Vec<usize>,
    pub of: usize,
}

/// Assesses changes to one label. Positions are indices of the visible characters of [`Self::label`].
pub struct Assessor<'a> {
    voters: &'a Voters<'a>,
    edits: EditScorer<'a>,
    depths: DepthScorer<'a>,
}

impl<'a> Assessor<'a> {
    pub(super) fn new(voters: &'a Voters<'a>, predictions: &[Option<&str>]) -> Self {
        Self { voters, edits: EditScorer::new(voters, predictions, BaseKind::Label), depths: DepthScorer::new(voters) }
    }

    pub fn label(&self) -> &'a Text<'a> {
        self.voters.base
    }

    /// The fraction of the label that the best run reads as it is written. It is 0 if there are no runs.
    pub fn best_agreement(&self) -> f64 {
        let agreed = self.voters.runs.iter().map(|aligned| aligned.partners.iter().flatten().count());
        agreed.max().unwrap_or(0) as f64 / self.label().len().max(1) as f64
    }

    /// Other characters in place of a range. They must be folded by the comparison rules, as the label's are.
    pub fn characters(&mut self, range: Range<usize>, proposed: &[char]) -> Assessment {
        self.edits.assess(range, proposed)
    }

    /// Another gap before the character at `at`, which must not be the first.
    pub fn gap(&self, at: usize, proposed: Gap) -> Assessment {
        spacing::assess(self.voters, at, proposed)
    }

    /// Another depth, in columns, for the line that holds the character at `at`.
    pub fn depth(&self, at: usize, depth: usize) -> Assessment {
        self.depths.assess(self.depths.lines.partition_point(|line| line.start <= at) - 1, depth)
    }
}
