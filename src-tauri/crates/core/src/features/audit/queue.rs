//! The `verdicts` queue: doubtful verdicts, by how far each could move a score or a rank.

use std::collections::BTreeMap;

use errata_metrics::run_scores::round4;
use errata_metrics::tally::Tally;
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;

use super::verdict_checks::VerdictChecks;
use super::{DoubtfulVerdict, boards};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::{from_json, to_json};
use crate::base::message::{Localised, localised};
use crate::base::parallel::in_parallel;
use crate::features::scores::{Tallies, Weights};
use crate::model::log::Log;
use crate::model::stored::Cell;
use crate::model::{Catalog, ComparedPrediction, PredictionComparer, Run, Sample, Status};
use crate::store::doubtful_verdicts::{self, VerdictsRow};
use crate::store::{Snapshot, Workspace, read_log, scan};

/// A judged run, with the names and scores of the runs that it is ranked against.
struct JudgedRun<'a> {
    run: &'a Run,
    weights: Weights<'a>,
    other_runs: Vec<(&'a str, f64)>,
}

fn judged_runs<'a>(catalog: &'a Catalog, tallies: &Tallies) -> Vec<JudgedRun<'a>> {
    let weights =
        |run: &'a Run| Weights::new(catalog.scheme(), tallies, run, run.primary.as_deref().unwrap_or_default(), None);
    let board = |runs: Vec<&'a Run>| {
        let ranked = runs.iter().map(|run| (&*run.name, weights(run))).filter(|(_, weights)| weights.is_ranked());
        let scores: Vec<(&str, f64)> = ranked.map(|(name, weights)| (name, weights.score(weights.total))).collect();
        runs.into_iter().map(move |run| {
            let weights = weights(run);
            let other_runs =
                scores.iter().filter(|(name, _)| *name != run.name && weights.is_ranked()).copied().collect();
            JudgedRun { run, weights, other_runs }
        })
    };
    boards(catalog).into_iter().flat_map(board).collect()
}

/// What the checks found in one sample's verdicts. What is at stake is worked out anew, since every edit moves the scores.
#[derive(Serialize, Deserialize)]
struct CheckedVerdicts {
    cell: Cell,
    /// By run id: the verdict's tally, and each reason to doubt it with the tally that would then be right.
    runs: BTreeMap<String, (Tally, Vec<(Localised, Tally)>)>,
}

impl CheckedVerdicts {
    /// None if no verdict is in doubt.
    fn of(catalog: &Catalog, sample: &Sample) -> Option<Self> {
        let comparer = PredictionComparer::new(catalog, sample);
        let peers: Vec<ComparedPrediction> = catalog.shown_runs().map(|run| comparer.compare(run)).collect();
        let check = |compared: &ComparedPrediction| {
            let checks = VerdictChecks::of(catalog, compared)?;
            let doubts = checks.doubts(sample.label.as_deref(), &peers).into_iter();
            let doubts = Vec::from_iter(doubts.map(|doubt| (doubt.reason, doubt.instead.tally())));
            (!doubts.is_empty()).then(|| (compared.run.id.clone(), (checks.verdict.tally(), doubts)))
        };
        let runs = BTreeMap::from_iter(peers.iter().filter_map(check));
        (!runs.is_empty()).then(|| Self { cell: Cell::of(catalog.scheme(), sample), runs })
    }
}

/// A sample's doubtful verdicts, each with its urgency, the most urgent first. The urgency is the points at stake, plus
/// the fraction of the gap to the next run that they would close.
fn doubtful(judged: &[JudgedRun], CheckedVerdicts { cell, runs }: &CheckedVerdicts) -> Vec<(f64, DoubtfulVerdict)> {
    let weigh = |JudgedRun { run, weights, other_runs }: &JudgedRun| {
        let (given, doubts) = runs.get(&run.id)?;
        let now = weights.score(weights.total);
        let mut doubts: Vec<(f64, Localised)> = (doubts.iter())
            .map(|(reason, instead)| {
                let change = weights.change(cell, given.clone(), instead.clone());
                (weights.score(weights.total + change) - now, reason.clone())
            })
            .collect();
        doubts.sort_by(|(a, _), (b, _)| b.abs().total_cmp(&a.abs()));
        let &(points, _) = doubts.first()?;
        let gaps_closed = other_runs
            .iter()
            .map(|(name, score)| (name, points / (score - now)))
            .filter(|(_, fraction)| *fraction > 0.0);
        let nearest = gaps_closed.max_by(|(_, a), (_, b)| a.total_cmp(b));
        let verdict = DoubtfulVerdict {
            run: run.name.clone(),
            reasons: doubts.into_iter().map(|(_, reason)| reason).collect(),
            points: round4(points),
            overtakes: nearest.filter(|(_, fraction)| *fraction > 1.0).map(|(name, _)| (*name).to_owned()),
        };
        Some((points.abs() + nearest.map_or(0.0, |(_, fraction)| fraction.min(1.0)), verdict))
    };
    let mut found: Vec<_> = judged.iter().filter_map(weigh).collect();
    found.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    found
}

fn summary(DoubtfulVerdict { run, reasons, points, overtakes }: &DoubtfulVerdict, others: usize) -> Localised {
    let Localised { en, zh } = &reasons[0];
    let reason = match overtakes {
        Some(rival) => {
            localised!("{run}: {en} ({points:+.2}, past {rival})", "{run}：{zh}（{points:+.2}，名次与 {rival} 互换）")
        }
        None => localised!("{run}: {en} ({points:+.2})", "{run}：{zh}（{points:+.2}）"),
    };
    if others > 0 { reason.then(localised!("and {others} more", "，另有 {others} 条")) } else { reason }
}

/// The rows to store for those of these samples that are in the set and have doubtful verdicts.
pub(crate) async fn examine_verdicts(
    db: &mut Snapshot,
    catalog: &Catalog,
    ids: &[String],
    job: &Job,
) -> Result<Vec<VerdictsRow>> {
    let judged = judged_runs(catalog, &Tallies::stored(db, catalog, false).await?);
    let examine = |log: &Log| {
        let sample = Sample::current(log)?;
        if !log.is_sample() || sample.status == Status::Rejected {
            return Ok(None);
        }
        let row = |checked: CheckedVerdicts| {
            let &(urgency, _) = doubtful(&judged, &checked).first()?;
            Some(VerdictsRow { sample: log.sample.clone(), urgency, value: to_json(&checked) })
        };
        Ok(CheckedVerdicts::of(catalog, &sample).and_then(row))
    };
    scan(db, ids, job, examine).await
}

impl Workspace {
    /// Those of `ids` on which one of `runs` has a doubtful verdict.
    pub(crate) async fn rank_verdicts(
        &self,
        db: &mut Snapshot,
        catalog: &Catalog,
        runs: &[&Run],
        ids: &[String],
        job: &Job,
    ) -> Result<Vec<(String, Localised)>> {
        let mut judged = judged_runs(catalog, &Tallies::stored(db, catalog, false).await?);
        judged.retain(|entry| runs.iter().any(|run| run.id == entry.run.id));
        let rows = match self.read_only_notice() {
            None => doubtful_verdicts::of_samples(db, ids).await?,
            // Nothing can be stored, so the samples are examined now.
            Some(_) => {
                job.begin(localised!("Looking for doubtful verdicts", "正在查找可疑的评审"), ids.len());
                examine_verdicts(db, catalog, ids, job).await?
            }
        };
        let rank = |row: &VerdictsRow| {
            let found = doubtful(&judged, &from_json(&row.value)?);
            Ok(found.first().map(|(urgency, first)| (*urgency, row.sample.clone(), summary(first, found.len() - 1))))
        };
        let mut ranked = Vec::from_iter(block_in_place(|| in_parallel(&rows, rank))?.into_iter().flatten());
        ranked.sort_by(|(a, ..), (b, ..)| b.total_cmp(a));
        Ok(ranked.into_iter().map(|(_, id, reason)| (id, reason)).collect())
    }

    /// One sample's doubtful verdicts, the most urgent first.
    pub async fn doubtful_verdicts(&self, id: &str) -> Result<Vec<DoubtfulVerdict>> {
        let (mut db, catalog) = self.snapshot().await?;
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        let judged = judged_runs(&catalog, &Tallies::stored(&mut db, &catalog, false).await?);
        let found =
            block_in_place(|| CheckedVerdicts::of(&catalog, &sample)).map(|checked| doubtful(&judged, &checked));
        Ok(found.into_iter().flatten().map(|(_, verdict)| verdict).collect())
    }
}
