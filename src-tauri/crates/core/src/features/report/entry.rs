//! One run on one board, and its `summary.json`.

use errata_metrics::interval::Estimate;
use serde_json::{Value, json};

use super::ReportContext;
use crate::features::audit::RunAudit;
use crate::features::scores::{Board, RunScore, RunSummary};
use crate::model::privacy::{public_judge, without_folders};

/// One run on one board, with all that is known of it.
#[derive(Clone, Copy)]
pub(super) struct ReportedRun<'a> {
    pub board: &'a Board,
    pub score: &'a RunScore,
    pub interval: Option<Estimate>,
    pub audit: Option<&'a RunAudit>,
}

impl ReportedRun<'_> {
    /// The run's name, without any folders.
    pub fn name(&self) -> &str {
        without_folders(&self.score.run_name)
    }

    /// The content of `summary.json`: the keys of the benchmark's own summary file, and ours.
    pub fn summary(&self, context: &ReportContext) -> Value {
        let mut summary = json!(RunSummary::new(self.board, self.score));
        let scheme = context.words.scheme;
        let weakest = self.score.judged.as_ref().and_then(|judged| scheme.category(judged.weakest_category.as_ref()?));
        let further = json!({
            "run_name": self.name(),
            "created_at": context.time,
            "prompt_group": self.board.prompt_group,
            "judge": self.board.judge.as_ref().map(public_judge),
            "benchmark_family": if self.board.pages { "omnidocbench" } else { "v5" },
            "dataset_id": context.dataset,
            "dataset_version": context.dataset,
            "content_version": context.version,
            "weakest_category_name": weakest.map(|category| &category.name.zh),
            "conflicts": context.conflicts,
            "interval": self.interval,
            "corrected_score": self.audit.and_then(|audit| audit.corrected_score),
        });
        for (key, value) in further.as_object().into_iter().flatten() {
            summary[key] = value.clone();
        }
        for category in &scheme.categories {
            summary["category_scores"][&category.id]["name"] = json!(category.name.zh);
        }
        if let Some(fields) = summary.as_object_mut() {
            fields.shift_remove("judge_key");
        }
        summary
    }
}
