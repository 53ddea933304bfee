//! The audit of a judge: a person marks a random draw of its verdicts blind, which gives corrected scores and agreement
//! statistics. Doubtful verdicts are found here too. docs/auditing.md has the method.

mod agreement;
mod answers;
mod blind;
mod corrected;
mod draw;
mod gold_verdicts;
mod judges;
mod marking;
mod of_run;
mod queue;
mod strata;
mod tuning;
mod types;
mod verdict_checks;

use std::sync::Arc;

use answers::DrawnVerdict;
pub use blind::{BlindAnswer, BlindItem, Revealed};
use corrected::{AuditedRun, widened};
use draw::WaitingSamples;
pub(crate) use draw::waiting;
use errata_metrics::interval::{Estimate, mean_and_variance};
use errata_metrics::run_scores::round4;
use errata_metrics::strata::more_to_separate;
pub use gold_verdicts::GoldSource;
pub(crate) use gold_verdicts::{GoldVerdict, JudgeScore, gold_verdicts};
use indexmap::IndexMap;
pub use of_run::AuditOnBoard;
pub(crate) use queue::examine_verdicts;
pub use types::*;

use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::model::{Catalog, Run};
use crate::store::{Snapshot, Workspace};

/// Fewer answers on a side say too little about whether the judge favours a run.
const FEWEST_FOR_FAVOUR: usize = 5;

impl Workspace {
    /// An audit for each board of a primary judge, whether or not anything has been drawn from it.
    ///
    /// An answer is left out while its image waits for other runs' answers. Otherwise the figures that it moved would
    /// reveal whose prediction it was.
    pub async fn audits(&self, job: &Job) -> Result<Vec<BoardAudit>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let withheld = draw::waiting_samples(&mut db, &catalog, job).await?;
        board_audits(&mut db, &catalog, &withheld, job).await
    }

    /// The audit of the board that this run is on.
    pub async fn audit(&self, run: &str, job: &Job) -> Result<BoardAudit> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let run = judged_run(&catalog, run)?;
        let peers = boards(&catalog).into_iter().find(|runs| runs.iter().any(|peer| peer.id == run.id));
        board_audit(&mut db, &catalog, &peers.unwrap_or_else(|| vec![run]), &WaitingSamples::new(), job).await
    }
}

pub(crate) async fn audits_in(db: &mut Snapshot, catalog: &Arc<Catalog>, job: &Job) -> Result<Vec<BoardAudit>> {
    board_audits(db, catalog, &WaitingSamples::new(), job).await
}

async fn board_audits(
    db: &mut Snapshot,
    catalog: &Catalog,
    withheld: &WaitingSamples,
    job: &Job,
) -> Result<Vec<BoardAudit>> {
    let mut audits = Vec::new();
    for runs in boards(catalog) {
        audits.push(board_audit(db, catalog, &runs, withheld, job).await?);
    }
    Ok(audits)
}

fn judged_run<'a>(catalog: &'a Catalog, name: &str) -> Result<&'a Run> {
    let run = catalog.run_named(name)?;
    if run.primary_judge().is_none() {
        return Err(input_error!(
            "`{name}` has no judge to audit. Have it judged first.",
            "`{name}` 没有可审计的评审，请先评审该模型。"
        ));
    }
    Ok(run)
}

/// The runs that are shown, grouped by prompt group and primary judge.
fn boards(catalog: &Catalog) -> Vec<Vec<&Run>> {
    let mut boards: IndexMap<_, Vec<&Run>> = IndexMap::new();
    for run in catalog.shown_runs().filter(|run| run.primary_judge().is_some()) {
        boards.entry((&run.prompt_group, run.primary_judge())).or_default().push(run);
    }
    boards.into_values().collect()
}

async fn board_audit(
    db: &mut Snapshot,
    catalog: &Catalog,
    runs: &[&Run],
    withheld: &WaitingSamples,
    job: &Job,
) -> Result<BoardAudit> {
    let mut audited = Vec::new();
    for run in runs {
        audited.push(AuditedRun::read(db, catalog, run, withheld, job).await?);
    }
    // A lenient judge is lenient on the runs that nobody has audited too, so those get the mean correction.
    let corrections: Vec<f64> =
        audited.iter().filter_map(|each| Some(each.corrected?.estimate - each.judge_score)).collect();
    let (mean_correction, _) = mean_and_variance(&corrections);
    let expected_score = |each: &AuditedRun| {
        each.corrected.map_or((each.judge_score + mean_correction).clamp(0.0, 100.0), |score| score.estimate)
    };
    audited
        .sort_by(|a, b| expected_score(b).total_cmp(&expected_score(a)).then(b.judge_score.total_cmp(&a.judge_score)));
    let ranked: Vec<&AuditedRun> = audited.iter().filter(|each| each.is_ranked).collect();
    let scheme = catalog.scheme();
    let run_audit = |each: &AuditedRun| RunAudit {
        run: each.run.name.clone(),
        drawn: each.drawn.iter().filter(|drawn| drawn.verdict.is_some()).map(|drawn| drawn.id.clone()).collect(),
        answered: each.count(|drawn| !drawn.is_waiting()),
        waiting: each.count(DrawnVerdict::is_waiting),
        lapsed: each.count(DrawnVerdict::has_lapsed),
        strata: each.strata_view(),
        later_verdicts: each
            .strata_view()
            .iter()
            .filter(|stratum| stratum.missed_draws > 0)
            .map(|stratum| stratum.verdicts)
            .sum(),
        advice: each.advice(),
        judge_score: round4(each.judge_score),
        judge_weight: round4(each.judge_weight),
        corrected_score: each.corrected.map(|corrected| corrected.map(round4)),
        agreement: agreement::of(scheme, &each.pairs),
        favour: favour(each, &audited),
    };
    Ok(BoardAudit {
        prompt_group: runs[0].prompt_group.clone(),
        judge: runs[0].primary_judge().expect("only judged runs are audited").clone(),
        agreement: agreement::of(scheme, &audited.iter().flat_map(|each| each.pairs.clone()).collect::<Vec<_>>()),
        ranks: ranked
            .windows(2)
            .filter_map(|pair| rank_gap([pair[0], pair[1]], expected_score, scheme.tie_gap))
            .collect(),
        runs: audited.iter().map(run_audit).collect(),
    })
}

/// The judge's bias on this run less its bias on the others. The interval covers any score that a person could have
/// given the verdicts that are gone with no answer.
fn favour(run: &AuditedRun, all: &[AuditedRun]) -> Option<Estimate> {
    let others = Vec::from_iter(all.iter().filter(|other| other.run.id != run.run.id));
    if run.pairs.len().min(others.iter().map(|other| other.pairs.len()).sum()) < FEWEST_FOR_FAVOUR {
        return None;
    }
    let excess = |each: &AuditedRun, assumed: Option<f64>| {
        let unanswered = each.unanswered.iter().filter_map(|judge| Some(judge.score() - assumed?));
        Vec::from_iter(each.pairs.iter().map(agreement::Pair::excess).chain(unanswered))
    };
    let tested = all.iter().filter(|each| each.pairs.len() >= FEWEST_FOR_FAVOUR).count();
    // Between two runs there is one comparison, seen from both sides.
    let comparisons = if tested > 2 { tested } else { 1 };
    let gap = |assumed_here: Option<f64>, assumed_elsewhere: Option<f64>| {
        let elsewhere = Vec::from_iter(others.iter().flat_map(|other| excess(other, assumed_elsewhere)));
        Estimate::of_mean_gap(&excess(run, assumed_here), &elsewhere, comparisons)
    };
    let extremes = [gap(Some(0.0), Some(100.0)), gap(Some(100.0), Some(0.0))];
    Some(extremes.into_iter().flatten().fold(gap(None, None)?, widened).map(round4))
}

/// The gap between two neighbouring runs. A run with no corrected score is assumed to have the other's variances.
fn rank_gap(pair: [&AuditedRun; 2], expected_score: impl Fn(&AuditedRun) -> f64, tie_gap: f64) -> Option<RankGap> {
    let measured = pair.iter().find(|each| each.corrected.is_some())?;
    let strata = pair.map(|each| {
        let mut strata = each.strata.clone();
        if each.corrected.is_none() {
            for (own, known) in strata.iter_mut().zip(measured.strata.iter().cycle()) {
                own.variance = known.variance;
            }
        }
        strata
    });
    let gap = expected_score(pair[0]) - expected_score(pair[1]);
    let unaudited = pair.iter().find(|each| each.corrected.is_none());
    let assumed =
        unaudited.map(|each| AssumedScore { run: each.run.name.clone(), score: round4(expected_score(each)) });
    let tied = round4(gap.abs()) < tie_gap;
    let more = if tied { [0, 0] } else { more_to_separate([&strata[0], &strata[1]], gap) };
    Some(RankGap { runs: pair.map(|each| each.run.name.clone()), gap: round4(gap), assumed, tied, more })
}
