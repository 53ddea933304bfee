//! The figures of the benchmark's own summary files whose keys are made from ids in the scheme.

use errata_metrics::run_scores::{Charge, Part, round4};
use errata_metrics::tally::Count;
use indexmap::IndexMap;
use serde::Serialize;

use super::Penalty;
use crate::model::scheme::SlicePenalty;

/// A figure of the summary. A count is written without a decimal point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Figure {
    Count(i64),
    Number(f64),
}

/// Collects the figures that the summary names after a difficulty or a reliability term.
#[derive(Default)]
pub(super) struct NamedFigures {
    figures: IndexMap<String, Figure>,
    /// The sum of the penalties for severe verdicts, over the difficulties.
    risk: f64,
}

impl NamedFigures {
    /// Adds the figures of one difficulty's penalty, and returns the key of the penalty itself.
    pub fn add_slice_penalty(&mut self, id: &str, part: &Part, rule: &SlicePenalty) -> String {
        let points = part.penalty(&rule.on, rule.points);
        let key = if rule.on == Charge::Unusable {
            let usable = part.run[Count::Usable];
            self.figures.insert(format!("{id}_direct_usable_count"), Figure::Count(usable));
            self.figures.insert(format!("{id}_direct_usable_rate_pct"), Figure::Number(round4(part.rate(usable))));
            format!("{id}_penalty_v5")
        } else {
            self.risk += points;
            let severe_rate = round4(part.charged_rate(&Charge::Severe));
            self.figures.insert(format!("{id}_severe_rate_pct"), Figure::Number(severe_rate));
            format!("{id}_risk_penalty_v5")
        };
        self.figures.insert(key.clone(), Figure::Number(round4(points)));
        key
    }

    pub fn finish(mut self, reliability_terms: &[Penalty]) -> IndexMap<String, Figure> {
        self.figures.insert("difficulty_risk_penalty_v5".into(), Figure::Number(round4(self.risk)));
        self.figures.extend(reliability_terms.iter().map(|term| (term.key.clone(), Figure::Number(term.rate_pct))));
        self.figures
    }
}
