//! What another judge would change: the gold verdicts that it gets right or wrong where the primary judge does not.

use errata_metrics::agreement::{Moments, gap};
use errata_metrics::interval::Estimate;
use errata_metrics::run_scores::round4;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{GoldSource, gold_set, score_pairs};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::features::audit::{GoldVerdict, JudgeScore};
use crate::model::Judge;
use crate::store::Workspace;

/// A judge disagrees with people if its score is this many points from theirs, or more.
const DISAGREEMENT_POINTS: f64 = 20.0;
/// The most verdicts that are listed as fixed, and the most as broken.
const LISTED: usize = 100;

#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct JudgeChangeRequest {
    pub source: GoldSource,
    pub judge: Judge,
    /// The judge to compare it with. The default is each run's primary judge.
    pub against: Option<Judge>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct JudgeChange {
    /// The verdicts that may be looked at while a prompt is written.
    pub open: PartChange,
    /// The verdicts of which only these figures are given, so that no prompt is tuned to them.
    pub held_back: PartChange,
    /// From the open part, the largest change first.
    pub fixed: Vec<ChangedVerdict>,
    pub broken: Vec<ChangedVerdict>,
    /// The tokens of the earlier judge and of this one on all these verdicts, where their records state them.
    pub tokens: [Option<f64>; 2],
}

/// The change on the verdicts of one part that both judges have marked.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PartChange {
    pub verdicts: usize,
    pub fixed: usize,
    pub broken: usize,
    /// The earlier judge's, then this one's. None if there is no verdict.
    pub mean_errors: Option<[f64; 2]>,
    /// This judge's mean error less the earlier one's.
    pub error_gap: Option<Estimate>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ChangedVerdict {
    pub sample: String,
    pub run: String,
    pub people: f64,
    /// The earlier judge's, then this one's.
    pub scores: [f64; 2],
    pub reasons: [String; 2],
}

impl JudgeChangeRequest {
    /// The earlier judge's verdict and this one's. None unless they are two judges, and both have one.
    fn both<'a>(&self, verdict: &'a GoldVerdict) -> Option<[&'a JudgeScore; 2]> {
        let earlier = self.against.as_ref().or(verdict.primary.as_ref()).filter(|earlier| **earlier != self.judge)?;
        Some([verdict.judges.get(earlier)?, verdict.judges.get(&self.judge)?])
    }

    fn scores(&self, verdict: &GoldVerdict) -> [f64; 2] {
        self.both(verdict).map_or([0.0; 2], |both| both.map(|given| given.score))
    }

    fn errors(&self, verdict: &GoldVerdict) -> [f64; 2] {
        self.scores(verdict).map(|score| round4((score - verdict.score).abs()))
    }

    /// The verdicts that this judge fixed, and those that it broke.
    fn changed<'a>(&self, verdicts: &[&'a GoldVerdict]) -> [Vec<&'a GoldVerdict>; 2] {
        let disagreements = |verdict: &GoldVerdict| self.errors(verdict).map(|error| error >= DISAGREEMENT_POINTS);
        [[true, false], [false, true]]
            .map(|change| verdicts.iter().copied().filter(|verdict| disagreements(verdict) == change).collect())
    }

    fn part(&self, verdicts: &[&GoldVerdict]) -> PartChange {
        let [fixed, broken] = self.changed(verdicts).map(|changed| changed.len());
        let mean_error = |side: usize| {
            round4(verdicts.iter().map(|verdict| self.errors(verdict)[side]).sum::<f64>() / verdicts.len() as f64)
        };
        let [earlier, own] = [0, 1].map(|side| score_pairs(verdicts, |verdict| self.scores(verdict)[side]));
        PartChange {
            verdicts: verdicts.len(),
            fixed,
            broken,
            mean_errors: (!verdicts.is_empty()).then(|| [0, 1].map(mean_error)),
            error_gap: gap(&own, &earlier, Moments::mean_error).map(|gap| gap.map(round4)),
        }
    }

    fn listed(&self, mut verdicts: Vec<&GoldVerdict>) -> Vec<ChangedVerdict> {
        let size = |verdict: &GoldVerdict| (self.errors(verdict)[0] - self.errors(verdict)[1]).abs();
        verdicts.sort_by(|a, b| size(b).total_cmp(&size(a)));
        let listed = |verdict: &GoldVerdict| {
            Some(ChangedVerdict {
                sample: verdict.sample.clone(),
                run: verdict.run.clone(),
                people: round4(verdict.score),
                scores: self.scores(verdict).map(round4),
                reasons: self.both(verdict)?.map(|given| given.reason.clone()),
            })
        };
        verdicts.into_iter().take(LISTED).filter_map(listed).collect()
    }
}

impl Workspace {
    pub async fn judge_change(&self, request: &JudgeChangeRequest, job: &Job) -> Result<JudgeChange> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let mut gold = gold_set(&mut db, &catalog, job).await?;
        gold.retain(|verdict| verdict.source == request.source && request.both(verdict).is_some());
        let (held_back, open): (Vec<_>, Vec<_>) = gold.iter().partition(|verdict| verdict.is_held_back);
        let [fixed, broken] = request.changed(&open).map(|verdicts| request.listed(verdicts));
        let tokens = |side: usize| {
            gold.iter().filter_map(|verdict| request.both(verdict)?[side].tokens).reduce(|sum, more| sum + more)
        };
        Ok(JudgeChange {
            open: request.part(&open),
            held_back: request.part(&held_back),
            fixed,
            broken,
            tokens: [0, 1].map(tokens),
        })
    }
}
