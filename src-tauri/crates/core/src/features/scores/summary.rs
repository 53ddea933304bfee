//! The leaderboard as `score --json` prints it: each run flat, with every key of the benchmark's own summary files.
//!
//! Scripts read these keys. Add to them, and never rename or remove one.

use errata_metrics::interval::Estimate;
use errata_metrics::run_scores::TextMetric;
use indexmap::IndexMap;
use serde::Serialize;

use super::{
    Board, Coverage, Figure, JudgedScore, PageBreakdown, PageScores, RankChange, RunScore, RunUsage, Scores, Slice,
    TextScore,
};
use crate::base::message::Localised;
use crate::model::Judge;

/// `Scores`, with its messages in English only.
#[derive(Clone, Debug, Serialize)]
pub struct ScoreSummary<'a> {
    pub boards: Vec<BoardSummary<'a>>,
    pub shape_warning: Option<&'a str>,
    pub conflicts: usize,
    pub conflict_warning: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breakdown: Option<PageBreakdown>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub partial_runs: Vec<super::CommonScores>,
    /// For each board, the runs whose ranks the open doubts could change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranks_in_doubt: Option<super::RanksInDoubt>,
}

/// The fields are those of `Board`.
#[derive(Clone, Debug, Serialize)]
pub struct BoardSummary<'a> {
    pub prompt_group: &'a str,
    pub judge: Option<&'a Judge>,
    pub metric: Option<TextMetric>,
    pub pages: bool,
    pub samples: i64,
    pub runs: Vec<RunSummary<'a>>,
}

/// A field with no comment is that of `RunScore`.
#[derive(Clone, Debug, Serialize)]
pub struct RunSummary<'a> {
    pub run_name: &'a str,
    pub judge_key: Option<&'a str>,
    pub second_opinion: bool,
    pub rank: Option<usize>,
    pub rank_change: Option<RankChange>,
    pub tied: bool,
    pub score: f64,
    pub partial: bool,
    pub coverage: Coverage,
    pub note: Option<&'a str>,
    pub change: Option<f64>,
    pub stale_verdicts: i64,
    pub overridden_verdicts: i64,
    pub text: &'a TextScore,
    pub usage: &'a RunUsage,
    pub category_scores: &'a IndexMap<String, Slice>,
    pub difficulty_scores: &'a IndexMap<String, Slice>,
    pub attribute_scores: &'a IndexMap<String, Slice>,
    pub top_error_tags: &'a [(String, i64)],
    /// The board's number of samples.
    pub total_manifest_records: i64,
    /// The ids of the categories and difficulties whose scores are unstable.
    pub unstable_slices: Vec<&'a str>,
    #[serde(flatten)]
    pub judged: Option<JudgedSummary<'a>>,
    /// The figures whose keys come from the scheme, such as `hard_severe_rate_pct`.
    #[serde(flatten)]
    pub named_figures: IndexMap<&'a str, Figure>,
    #[serde(flatten)]
    pub pages: Option<PageSummary>,
    /// The 95% sampling interval. The key is left out unless intervals were asked for, and null for a run with none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<Option<Estimate>>,
}

/// `JudgedScore` without its lists of penalties, which the summary has as named figures.
#[derive(Clone, Debug, Serialize)]
pub struct JudgedSummary<'a> {
    pub scored_records: i64,
    pub missing_records: i64,
    pub final_score_v5: f64,
    pub raw_score_v5: f64,
    pub category_weighted_score_v5: f64,
    pub global_sample_mean_score_v5: f64,
    pub reliability_penalty_v5: f64,
    pub severe_rate_pct: f64,
    pub direct_usable_rate_pct: f64,
    pub completion_rate_pct: f64,
    pub safety_score_pct: f64,
    pub avg_ned: f64,
    pub weakest_category: Option<&'a str>,
    pub weakest_difficulty: Option<&'a str>,
}

/// `PageFigures` without its `score`, which is the run's own, and with the number of pages that have no prediction.
#[derive(Clone, Debug, Serialize)]
pub struct PageSummary {
    pub overall: Option<f64>,
    pub text_edit: Option<f64>,
    pub formula_cdm: Option<f64>,
    pub formula_edit: Option<f64>,
    pub table_teds: Option<f64>,
    pub table_teds_s: Option<f64>,
    pub table_edit: Option<f64>,
    pub read_order_edit: Option<f64>,
    pub layout_iou: Option<f64>,
    pub content: Option<f64>,
    pub missing_pages: i64,
}

impl Scores {
    pub fn to_summary(&self) -> ScoreSummary<'_> {
        ScoreSummary {
            boards: self.boards.iter().map(BoardSummary::new).collect(),
            shape_warning: in_english(&self.shape_warning),
            conflicts: self.conflicts,
            conflict_warning: in_english(&self.conflict_warning),
            breakdown: None,
            partial_runs: Vec::new(),
            ranks_in_doubt: None,
        }
    }
}

impl ScoreSummary<'_> {
    /// Adds what `Workspace::intervals` gave for the same request.
    pub fn add_intervals(&mut self, intervals: &[IndexMap<String, Estimate>]) {
        for (board, by_run) in self.boards.iter_mut().zip(intervals) {
            for run in &mut board.runs {
                run.interval = Some(by_run.get(run.run_name).copied());
            }
        }
    }
}

impl<'a> BoardSummary<'a> {
    fn new(board: &'a Board) -> Self {
        Self {
            prompt_group: &board.prompt_group,
            judge: board.judge.as_ref(),
            metric: board.metric,
            pages: board.pages,
            samples: board.samples,
            runs: board.runs.iter().map(|run| RunSummary::new(board, run)).collect(),
        }
    }
}

impl<'a> RunSummary<'a> {
    pub(crate) fn new(board: &Board, run: &'a RunScore) -> Self {
        let slices = run.category_scores.iter().chain(&run.difficulty_scores);
        let mut summary = Self {
            run_name: &run.run_name,
            judge_key: run.judge_key.as_deref(),
            second_opinion: run.second_opinion,
            rank: run.rank,
            rank_change: run.rank_change,
            tied: run.tied,
            score: run.score,
            partial: run.partial,
            coverage: run.coverage,
            note: in_english(&run.note),
            change: run.change,
            stale_verdicts: run.stale_verdicts,
            overridden_verdicts: run.overridden_verdicts,
            text: &run.text,
            usage: &run.usage,
            category_scores: &run.category_scores,
            difficulty_scores: &run.difficulty_scores,
            attribute_scores: &run.attribute_scores,
            top_error_tags: &run.top_error_tags,
            total_manifest_records: board.samples,
            unstable_slices: slices.filter(|(_, slice)| slice.unstable).map(|(id, _)| id.as_str()).collect(),
            judged: run.judged.as_ref().map(JudgedSummary::new),
            named_figures: IndexMap::new(),
            pages: run.pages.as_ref().map(PageSummary::new),
            interval: None,
        };
        if let Some(judged) = &run.judged {
            // A scheme may give a term the name of a field above, as the built-in ones do with `severe_rate_pct`.
            // The field wins, so that no key is written twice.
            let fields = serde_json::json!(summary);
            let named = judged.named_figures.iter().map(|(key, figure)| (key.as_str(), *figure));
            summary.named_figures = named.filter(|(key, _)| fields.get(*key).is_none()).collect();
        }
        summary
    }
}

impl<'a> JudgedSummary<'a> {
    fn new(judged: &'a JudgedScore) -> Self {
        Self {
            scored_records: judged.scored_records,
            missing_records: judged.missing_records,
            final_score_v5: judged.final_score_v5,
            raw_score_v5: judged.raw_score_v5,
            category_weighted_score_v5: judged.category_weighted_score_v5,
            global_sample_mean_score_v5: judged.global_sample_mean_score_v5,
            reliability_penalty_v5: judged.reliability_penalty_v5,
            severe_rate_pct: judged.severe_rate_pct,
            direct_usable_rate_pct: judged.direct_usable_rate_pct,
            completion_rate_pct: judged.completion_rate_pct,
            safety_score_pct: judged.safety_score_pct,
            avg_ned: judged.avg_ned,
            weakest_category: judged.weakest_category.as_deref(),
            weakest_difficulty: judged.weakest_difficulty.as_deref(),
        }
    }
}

impl PageSummary {
    fn new(PageScores { figures, missing, .. }: &PageScores) -> Self {
        Self {
            overall: figures.overall,
            text_edit: figures.text_edit,
            formula_cdm: figures.formula_cdm,
            formula_edit: figures.formula_edit,
            table_teds: figures.table_teds,
            table_teds_s: figures.table_teds_s,
            table_edit: figures.table_edit,
            read_order_edit: figures.read_order_edit,
            layout_iou: figures.layout_iou,
            content: figures.content,
            missing_pages: *missing,
        }
    }
}

fn in_english(message: &Option<Localised>) -> Option<&str> {
    message.as_ref().map(|message| message.en.as_str())
}
