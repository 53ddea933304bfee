//! Scores under the keys of the benchmark's own summary files, as `score --json` prints them.

use errata_metrics::formula::{Charge, Part, round4};
use errata_metrics::tally::Count;
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{Board, Penalty, RunScore, Scores};
use crate::model::scheme::SlicePenalty;

/// The figures that the summary names after a difficulty or a reliability term.
#[derive(Default)]
pub(super) struct NamedFigures {
    figures: IndexMap<String, Value>,
    risk: f64,
}

impl NamedFigures {
    /// Gives the penalty's own key.
    pub fn add_slice_penalty(&mut self, id: &str, part: &Part, rule: &SlicePenalty) -> String {
        let points = part.penalty(&rule.on, rule.points);
        let key = if rule.on == Charge::Unusable {
            let usable = part.run[Count::Usable];
            self.figures.insert(format!("{id}_direct_usable_count"), usable.into());
            self.figures.insert(format!("{id}_direct_usable_rate_pct"), round4(part.rate(usable)).into());
            format!("{id}_penalty_v5")
        } else {
            self.risk += points;
            self.figures.insert(format!("{id}_severe_rate_pct"), round4(part.charged_rate(&Charge::Severe)).into());
            format!("{id}_risk_penalty_v5")
        };
        self.figures.insert(key.clone(), round4(points).into());
        key
    }

    pub fn finish(mut self, reliability_terms: &[Penalty]) -> IndexMap<String, Value> {
        self.figures.insert("difficulty_risk_penalty_v5".into(), round4(self.risk).into());
        self.figures.extend(reliability_terms.iter().map(|term| (term.key.clone(), term.rate_pct.into())));
        self.figures
    }
}

impl Scores {
    /// Each run flat, with every key of the reference's summary.
    pub fn to_summary(&self) -> Value {
        let board = |board: &Board| {
            let mut summary = json!(board);
            summary["runs"] = board.runs.iter().map(|run| run_summary(board, run)).collect();
            summary
        };
        json!({
            "boards": self.boards.iter().map(board).collect::<Vec<_>>(),
            "shape_warning": self.shape_warning.as_ref().map(|warning| &warning.en),
            "conflicts": self.conflicts,
            "conflict_warning": self.conflict_warning.as_ref().map(|warning| &warning.en),
        })
    }
}

pub(crate) fn run_summary(board: &Board, run: &RunScore) -> Value {
    let object = |value: Value| if let Value::Object(fields) = value { fields } else { Default::default() };
    let mut summary = object(json!(run));
    summary.insert("note".into(), json!(run.note.as_ref().map(|note| &note.en)));
    summary.insert("total_manifest_records".into(), board.samples.into());
    let slices = run.category_scores.iter().chain(&run.difficulty_scores);
    summary.insert(
        "unstable_slices".into(),
        slices.filter(|(_, slice)| slice.unstable).map(|(id, _)| id.as_str()).collect(),
    );
    summary.extend(summary.get("judged").cloned().map(object).unwrap_or_default());
    summary.extend(run.judged.iter().flat_map(|judged| judged.named_figures.clone()));
    if let Some(pages) = &run.pages {
        summary.extend(object(json!(pages.figures)).into_iter().filter(|(key, _)| key != "score"));
        summary.insert("missing_pages".into(), pages.missing.into());
    }
    summary.retain(|key, _| !["judged", "pages", "slice_penalties", "reliability_terms"].contains(&key.as_str()));
    summary.into()
}
