//! Coverage: how much of a set a run has answered, and the tallies of only those samples.

use std::sync::Arc;

use errata_metrics::tally::{Count, Tally};
use serde::Serialize;
use ts_rs::TS;

use super::Tallies;
use crate::model::Run;
use crate::model::stored::{Groups, PREDICTED, Totals};

/// A run that has answered a smaller percentage of the samples is partial.
const RANKED_FROM_PCT: i64 = 90;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Coverage {
    /// The samples with a prediction or, under a judge that is not built in, with a verdict.
    pub answered: i64,
    /// The samples that can be scored: the labelled ones, and under a judge any other that has a verdict.
    pub expected: i64,
}

impl Coverage {
    /// `judge` is empty on a board without one.
    pub(crate) fn of(tallies: &Tallies, run: &Run, judge: &str) -> Self {
        let answered = if judge.is_empty() { Count::Labelled } else { Count::Samples };
        let expected = if judge.is_empty() { Count::Labelled } else { Count::Judgeable };
        Self {
            answered: tallies.all_totals().map(|totals| totals.answered(&run.id, judge)[answered]).sum(),
            expected: tallies.all_totals().map(|totals| totals.set[expected]).sum(),
        }
    }

    pub(super) fn is_partial(self) -> bool {
        100 * self.answered < RANKED_FROM_PCT * self.expected
    }
}

/// The tallies as they would be if the set had only the samples that the run has answered.
pub(super) fn answered_only(tallies: &Tallies, run: &Run, judge: &str) -> Tallies {
    let own = |totals: &Totals| {
        let answered = totals.answered(&run.id, judge);
        let mut set = Tally::default();
        for size in [Count::Samples, Count::Labelled, Count::NonEmpty, Count::Chars, Count::Words] {
            set[size] = answered[size];
        }
        set[Count::Judgeable] = answered[Count::Samples];
        let pages = totals.pages.get(&run.id).and_then(|groups| groups.get(PREDICTED));
        Totals {
            set,
            runs: [(run.id.clone(), [(judge.to_owned(), answered)].into())].into(),
            pages: pages
                .map(|own| (run.id.clone(), Groups::from([(String::new(), own.clone())])))
                .into_iter()
                .collect(),
            ..Totals::default()
        }
    };
    Tallies {
        cells: tallies.cells.iter().map(|(cell, totals)| (cell.clone(), Arc::new(own(totals)))).collect(),
        values: tallies.values.iter().map(|(value, totals)| (value.clone(), own(totals))).collect(),
    }
}
