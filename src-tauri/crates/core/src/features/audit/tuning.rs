//! The judge's weight in a corrected score, and what a weight under 1 adds to each answer.

use errata_metrics::bootstrap::Term;
use errata_metrics::power_tuning::{judge_weight, variance_factor};
use errata_metrics::tally::Count;

use super::answers::{DrawnVerdict, MarkedVerdict};
use super::strata::Strata;
use crate::features::scores::{Tallies, Weights};
use crate::model::Run;
use crate::model::stored::Cell;

pub(super) struct Tuning {
    pub judge_weight: f64,
    pub variance_factor: f64,
    /// By stratum, the mean of what the judge's verdicts add to the score.
    judge_means: Vec<Term>,
}

impl Tuning {
    /// The judge counts in full.
    pub fn none() -> Self {
        Self { judge_weight: 1.0, variance_factor: 1.0, judge_means: Vec::new() }
    }

    /// Tunes the weight on the answers. The means come from the tallies, so each stratum must still be exactly the
    /// verdicts of its difficulties.
    pub fn of(run: &Run, tallies: &Tallies, weights: &Weights, strata: &Strata, answered: &[DrawnVerdict]) -> Self {
        let mut sums = vec![(Term::default(), 0.0); strata.names().count()];
        for ((category, difficulty), totals) in &tallies.cells {
            let cell = Cell { category: category.clone(), difficulty: difficulty.clone(), ..Cell::default() };
            let verdicts = totals.part(&run.id, run.primary.as_deref().unwrap_or_default()).run;
            let count = verdicts[Count::Samples] as f64;
            let (sum, total) = &mut sums[strata.of_unchanged(difficulty)];
            *sum = *sum + weights.mean_deviation(&cell, verdicts) * count;
            *total += count;
        }
        let mut answers = vec![Vec::new(); sums.len()];
        for MarkedVerdict { cell, judge, person, .. } in answered.iter().filter_map(|drawn| drawn.verdict.as_ref()) {
            let pair = [judge, person.as_ref().unwrap_or(judge)];
            answers[strata.of_unchanged(&cell.difficulty)]
                .push(pair.map(|marking| weights.mean_deviation(cell, marking.tally()).net()));
        }
        let judge_means = sums.into_iter().map(|(sum, count)| sum * (1.0 / f64::max(count, 1.0))).collect();
        let judge_weight = judge_weight(&answers);
        Self { judge_weight, variance_factor: variance_factor(judge_weight, answered.len()), judge_means }
    }

    /// What to add to the change that an answer makes. These add up to zero over all the verdicts of a stratum.
    pub fn adjustment(&self, weights: &Weights, stratum: usize, marked: &MarkedVerdict) -> Term {
        self.judge_means.get(stratum).map_or(Term::default(), |mean| {
            (weights.mean_deviation(&marked.cell, marked.judge.tally()) - *mean) * (1.0 - self.judge_weight)
        })
    }
}
