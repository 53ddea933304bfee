//! How much of a set a run has answered, and the tallies of only those samples.

use std::sync::Arc;

use errata_metrics::tally::{Count, Tally};
use serde::Serialize;
use ts_rs::TS;

use super::Tallies;
use crate::model::Run;
use crate::model::stored::{Groups, PREDICTED, Totals};

/// A run that has answered a smaller share of the samples is partial.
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
    pub(super) fn of(tallies: &Tallies, run: &Run, judge: &str) -> Self {
        let counts = if judge.is_empty() { [Count::Labelled; 2] } else { [Count::Samples, Count::Judgeable] };
        Self {
            answered: tallies.sheets().map(|sheet| sheet.answered(&run.id, judge)[counts[0]]).sum(),
            expected: tallies.sheets().map(|sheet| sheet.set[counts[1]]).sum(),
        }
    }

    pub(super) fn is_partial(self) -> bool {
        100 * self.answered < RANKED_FROM_PCT * self.expected
    }
}

/// The tallies as they would be if the set had only the samples that the run has answered.
pub(super) fn own_samples(tallies: &Tallies, run: &Run, judge: &str) -> Tallies {
    let own = |sheet: &Totals| {
        let (answered, mut set) = (sheet.answered(&run.id, judge), Tally::default());
        for size in [Count::Samples, Count::Labelled, Count::NonEmpty, Count::Chars, Count::Words] {
            set[size] = answered[size];
        }
        set[Count::Judgeable] = answered[Count::Samples];
        let pages = sheet.pages.get(&run.id).and_then(|groups| groups.get(PREDICTED));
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
        cells: tallies.cells.iter().map(|(cell, sheet)| (cell.clone(), Arc::new(own(sheet)))).collect(),
        values: tallies.values.iter().map(|(value, sheet)| (value.clone(), own(sheet))).collect(),
    }
}
