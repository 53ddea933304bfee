//! An audit's request and results.

use errata_metrics::confusion::ConfusionMatrix;
use errata_metrics::interval::Estimate;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::message::Localised;
use crate::model::Judge;

#[derive(Clone, Debug, Deserialize, TS)]
pub struct AuditDraw {
    pub runs: Vec<String>,
    /// How many more verdicts to draw from each run.
    pub size: usize,
    pub seed: u32,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct BoardAudit {
    pub prompt_group: String,
    pub judge: Judge,
    /// Best first, by the corrected score. A run that has none is placed as if it had the others' mean correction.
    pub runs: Vec<RunAudit>,
    /// Over the answers of all its runs.
    pub agreement: JudgeAgreement,
    /// The gap between each two neighbouring runs of which at least one has a corrected score.
    pub ranks: Vec<RankGap>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunAudit {
    pub run: String,
    /// In the order drawn.
    pub drawn: Vec<String>,
    pub answered: usize,
    pub waiting: usize,
    /// How many of the waiting verdicts had an answer, until a text changed or the marks were cleared.
    pub lapsed: usize,
    pub strata: Vec<StratumCount>,
    /// How many verdicts came after the first draw. They are in strata of their own.
    pub later_verdicts: usize,
    /// The final score by the judge's own verdicts, with no override.
    pub judge_score: f64,
    /// How much the judge counts in the corrected score, from 0 to 1.
    pub judge_weight: f64,
    /// The estimated score if a person had marked everything. None until each stratum has two answers, and while an
    /// answer has lapsed.
    pub corrected_score: Option<Estimate>,
    /// What keeps an answer from counting or the score from being shown, and what to do about it.
    pub advice: Option<Localised>,
    pub agreement: JudgeAgreement,
    /// The judge's bias on this run less that on the board's others, in points of a verdict's score.
    pub favour: Option<Estimate>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StratumCount {
    /// None for the samples whose difficulty has no penalty.
    pub difficulty: Option<String>,
    /// How many draws were made before these verdicts came.
    pub missed_draws: usize,
    pub verdicts: usize,
    /// The answers that feed the estimate.
    pub answers: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RankGap {
    pub runs: [String; 2],
    pub gap: f64,
    pub assumed: Option<AssumedScore>,
    /// Whether the gap is under the scheme's tie gap. More answers would then not separate the runs.
    pub tied: bool,
    /// How many more answers on each run would separate them, if the gap holds. Zeros if they are separated, or tied.
    pub more: [usize; 2],
}

/// What stands in for a run's corrected score: the judge's, moved by the mean correction of the audited runs.
#[derive(Clone, Debug, Serialize, TS)]
pub struct AssumedScore {
    pub run: String,
    pub score: f64,
}

/// A judge against a reference, which is a person or the primary judge. A bias above zero means that the judge is
/// more generous.
#[derive(Clone, Debug, Serialize, TS)]
pub struct JudgeAgreement {
    pub overall: VerdictAgreement,
    pub dimensions: IndexMap<String, MarkAgreement>,
    /// Each tag that either side gave.
    pub tags: IndexMap<String, FlagAgreement>,
    pub categories: IndexMap<String, VerdictAgreement>,
}

/// `bias` and `mean_error` are in points of a verdict's score, out of 100. `kappa` is over all marks together.
#[derive(Clone, Debug, Serialize, TS)]
pub struct VerdictAgreement {
    pub count: usize,
    pub bias: Option<f64>,
    pub mean_error: Option<f64>,
    pub kappa: Option<f64>,
    pub severe: FlagAgreement,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct MarkAgreement {
    pub bias: Option<f64>,
    pub mean_error: Option<f64>,
    pub kappa: Option<f64>,
    pub confusion: ConfusionMatrix,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FlagAgreement {
    pub both: u32,
    pub only_judge: u32,
    pub only_reference: u32,
    pub neither: u32,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub kappa: Option<f64>,
}

/// A second opinion beside the primary judge's own verdicts, on the samples that both marked for the current texts.
#[derive(Clone, Debug, Serialize, TS)]
pub struct JudgeComparison {
    pub run: String,
    /// The primary judge, then the other.
    pub judges: [Judge; 2],
    pub key: String,
    pub mean_scores: [f64; 2],
    pub agreement: JudgeAgreement,
    /// The samples on which they differ most, the widest gap first.
    pub disputes: Vec<Dispute>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Dispute {
    pub id: String,
    pub scores: [f64; 2],
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DoubtfulVerdict {
    pub run: String,
    pub reasons: Vec<Localised>,
    /// What the run's final score would gain if the doubts hold.
    pub points: f64,
    /// The run that it would then pass, or fall behind.
    pub overtakes: Option<String>,
}
