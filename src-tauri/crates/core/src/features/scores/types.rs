//! The leaderboard's request and results.

use errata_metrics::run_scores::TextMetric;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::message::Localised;
use crate::model::Judge;
use crate::model::filter::Filter;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct ScoreRequest {
    /// The set as first imported, each run with its first verdicts.
    #[ts(as = "Option<bool>")]
    pub original: bool,
    /// A frozen version, `original` or `current`.
    pub version: Option<String>,
    /// What boards without a judge rank by. The scheme has the default.
    pub metric: Option<TextMetric>,
    /// Ranks judged runs by the text metric too.
    #[ts(as = "Option<bool>")]
    pub text_only: bool,
    /// On boards without a judge, keeps the samples that every run predicted.
    #[ts(as = "Option<bool>")]
    pub common: bool,
    /// Fills `attribute_scores`, with "" for samples that lack it.
    pub attribute: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Scores {
    pub boards: Vec<Board>,
    /// What every run loses only because the set lacks categories or difficulties that the scheme expects.
    pub shape_warning: Option<Localised>,
    /// With `shape_warning`, a scheme that expects none.
    pub suggested_scheme: Option<String>,
    /// How many samples are in conflict, plus the conflicts in the scheme and the runs.
    pub conflicts: usize,
    /// Says that conflicts are open, and which value counts meanwhile.
    pub conflict_warning: Option<Localised>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Board {
    pub prompt_group: String,
    pub judge: Option<Judge>,
    /// Set where there is no judge. Lower is better, except for `exact`.
    pub metric: Option<TextMetric>,
    /// Whether it is scored as OmniDocBench scores pages. It then has neither a judge nor a metric.
    pub pages: bool,
    /// How many samples it covers. Without a judge, only labelled ones count.
    pub samples: i64,
    /// Best first, then the partial ones, then the diagnostic ones.
    pub runs: Vec<RunScore>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RunScore {
    pub run_name: String,
    pub judge_key: Option<String>,
    /// Whether the board's judge is not this run's primary one.
    pub second_opinion: bool,
    /// A diagnostic or partial run has none.
    pub rank: Option<usize>,
    /// Its rank under the labels and verdicts as first imported, among the runs that were ranked both then and now. None
    /// unless it has changed.
    pub rank_change: Option<RankChange>,
    /// Whether another ranked run is within the tie gap.
    pub tied: bool,
    /// The rank as people are shown it. Runs that tie with the best of them share its rank, written as `=2`.
    pub shown_rank: Option<String>,
    /// What the board ranks by. With a judge it is the final score (0..100) with each missing verdict as 0; for pages,
    /// Overall; else the board's metric (a fraction). A partial run's is over its own samples.
    pub score: f64,
    /// Whether it has answered too few samples to be ranked.
    /// Its figures other than `score` are still over the whole set.
    pub partial: bool,
    pub coverage: super::Coverage,
    /// Why `score` is not the benchmark's figure over the whole set, where it is not.
    pub note: Option<Localised>,
    /// How much `score` has changed since the import.
    pub change: Option<f64>,
    /// The same before rounding, on a board of a text metric. One correction seldom shows in four decimals.
    pub fine_change: Option<f64>,
    pub stale_verdicts: i64,
    pub overridden_verdicts: i64,
    pub judged: Option<JudgedScore>,
    pub pages: Option<super::PageScores>,
    pub text: TextScore,
    pub usage: RunUsage,
    pub category_scores: IndexMap<String, Slice>,
    pub difficulty_scores: IndexMap<String, Slice>,
    pub attribute_scores: IndexMap<String, Slice>,
    pub top_error_tags: Vec<(String, i64)>,
}

/// The final score is the weighted one less each of `slice_penalties` and `reliability_penalty_v5`, which is the sum of
/// `reliability_terms` up to a cap.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct JudgedScore {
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
    pub weakest_category: Option<String>,
    pub weakest_difficulty: Option<String>,
    pub slice_penalties: Vec<Penalty>,
    pub reliability_terms: Vec<Penalty>,
    /// The further figures of the reference's summary, whose keys come from the scheme.
    #[serde(skip)]
    #[ts(skip)]
    pub(super) named_figures: IndexMap<String, super::Figure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Penalty {
    pub key: String,
    pub name: Localised,
    pub rate_pct: f64,
    pub points: f64,
    /// Finds the samples that cost these points, once the run is added to it.
    pub filter: Filter,
}

/// Fractions, over `labelled` samples of which `predicted` have a prediction. The rest count as empty.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct TextScore {
    pub labelled: i64,
    pub predicted: i64,
    pub ned: f64,
    pub cer: f64,
    pub wer: f64,
    pub exact: f64,
    /// The means of the samples' own rates, where `cer` and `wer` are pooled.
    pub cer_mean: f64,
    pub wer_mean: f64,
    /// The same four, with no sample counted as more than wholly wrong.
    pub cer_capped: f64,
    pub wer_capped: f64,
    pub cer_mean_capped: f64,
    pub wer_mean_capped: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct RankChange {
    pub from: usize,
    pub to: usize,
}

/// What one prediction took on average, over those whose records say. Each is None if none does.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct RunUsage {
    pub tokens: Option<f64>,
    pub seconds: Option<f64>,
    /// For a thousand predictions, in the records' own currency.
    pub cost_per_thousand: Option<f64>,
}

/// A run's slices, by category, difficulty or an attribute's value.
pub type Slices = IndexMap<String, Slice>;

/// `score` is in the unit of the board.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Slice {
    pub count: i64,
    pub scored: i64,
    /// As the benchmark computes it: missing verdicts are left out, and missing predictions are empty.
    pub score: Option<f64>,
    /// Computed in the same way as the run's own `score`.
    pub board_score: Option<f64>,
    pub severe_rate_pct: f64,
    pub unstable: bool,
}
