//! Ranking the judges by how well they agree with people.

use std::collections::{BTreeMap, BTreeSet};

use errata_metrics::agreement::{Moments, ScoreAgreement, ScorePair, gap};
use errata_metrics::interval::Estimate;
use errata_metrics::reliability::Disagreement;
use errata_metrics::run_scores::round4;
use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::{GoldSource, gold_set, score_pairs};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::parallel::in_parallel;
use crate::features::audit::GoldVerdict;
use crate::model::Judge;
use crate::store::Workspace;

/// The most verdicts of one source that are compared. If there are more, an even spread of them is taken.
const COMPARED: usize = 5000;
/// A judge that has marked a smaller percentage of the verdicts is not ranked, since its part may be an easy one.
const RANKED_FROM_PCT: usize = 90;
/// A plot's scores are rounded to a multiple of this.
const PLOT_STEP: f64 = 5.0;

/// The judges against the gold verdicts of one source. Scores are out of 100.
#[derive(Clone, Debug, Serialize, TS)]
pub struct GoldRanking {
    pub source: GoldSource,
    pub verdicts: usize,
    /// How many of the verdicts the figures are from.
    pub compared: usize,
    /// The ranked judges by kappa, best first, and then the others.
    pub judges: Vec<RankedJudge>,
    /// None unless two people have marked the same prediction.
    pub people: Option<PeopleAgreement>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RankedJudge {
    pub judge: Judge,
    /// None if it has marked too few of the verdicts.
    pub rank: Option<usize>,
    /// Whether it is the primary judge wherever the gold set has a verdict.
    pub primary: bool,
    pub agreement: ScoreAgreement,
    /// Its kappa less the first judge's, on the verdicts that both have marked.
    pub kappa_gap: Option<Estimate>,
    /// The mean of its verdicts' tokens, if they state any.
    pub tokens: Option<f64>,
    pub plot: Vec<PlotPoint>,
}

/// How well people agree with each other.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PeopleAgreement {
    pub people: usize,
    /// How many predictions two or more of them have marked.
    pub verdicts: usize,
    /// Each person's score against the mean of the others'. Their biases cancel, so that figure is always 0.
    pub agreement: ScoreAgreement,
    /// Krippendorff's.
    pub alpha: Option<f64>,
    pub plot: Vec<PlotPoint>,
}

/// How many verdicts have about these two scores.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PlotPoint {
    pub people: u8,
    pub judge: u8,
    pub count: usize,
}

fn plot(pairs: &[ScorePair]) -> Vec<PlotPoint> {
    let mut counts = BTreeMap::new();
    for pair in pairs {
        let point = [pair.reference, pair.judge].map(|score| ((score / PLOT_STEP).round() * PLOT_STEP) as u8);
        *counts.entry(point).or_default() += 1;
    }
    counts.into_iter().map(|([people, judge], count)| PlotPoint { people, judge, count }).collect()
}

fn marked_by<'a>(verdicts: &[&'a GoldVerdict], judge: &Judge) -> Vec<&'a GoldVerdict> {
    verdicts.iter().copied().filter(|verdict| verdict.judges.contains_key(judge)).collect()
}

fn unranked(verdicts: &[&GoldVerdict], judge: &Judge) -> RankedJudge {
    let marked = marked_by(verdicts, judge);
    let pairs = score_pairs(&marked, |verdict| verdict.judges[judge].score);
    let tokens = Vec::from_iter(marked.iter().filter_map(|verdict| verdict.judges[judge].tokens));
    RankedJudge {
        judge: judge.clone(),
        rank: None,
        primary: verdicts.iter().all(|verdict| verdict.primary.as_ref() == Some(judge)),
        agreement: ScoreAgreement::of(&pairs).map(round4),
        kappa_gap: None,
        tokens: (!tokens.is_empty()).then(|| round4(tokens.iter().sum::<f64>() / tokens.len() as f64)),
        plot: plot(&pairs),
    }
}

fn between_people(verdicts: &[&GoldVerdict]) -> Option<PeopleAgreement> {
    let shared = Vec::from_iter(verdicts.iter().copied().filter(|verdict| verdict.people.len() > 1));
    let mut pairs = Vec::new();
    for (verdict, ScorePair { cluster, .. }) in shared.iter().zip(score_pairs(&shared, |verdict| verdict.score)) {
        let sum: f64 = verdict.people.values().sum();
        let others = (verdict.people.len() - 1) as f64;
        let against_others = |&own: &f64| ScorePair { cluster, reference: (sum - own) / others, judge: own };
        pairs.extend(verdict.people.values().map(against_others));
    }
    let units = shared.iter().map(|verdict| verdict.people.values().copied().collect());
    (!shared.is_empty()).then(|| PeopleAgreement {
        people: BTreeSet::from_iter(shared.iter().flat_map(|verdict| verdict.people.keys())).len(),
        verdicts: shared.len(),
        agreement: ScoreAgreement::of(&pairs).map(round4),
        alpha: Disagreement::of(units).alpha().map(round4),
        plot: plot(&pairs),
    })
}

fn ranking(source: GoldSource, all: &[&GoldVerdict], job: &Job) -> Result<GoldRanking> {
    let verdicts = Vec::from_iter(all.iter().copied().step_by(all.len().div_ceil(COMPARED).max(1)));
    let known = Vec::from_iter(BTreeSet::from_iter(verdicts.iter().flat_map(|verdict| verdict.judges.keys())));
    let mut judges = in_parallel(&known, |judge| job.fail_if_cancelled().map(|()| unranked(&verdicts, judge)))?;
    let kappa = |judge: &RankedJudge| judge.agreement.kappa.map_or(f64::MIN, |kappa| kappa.estimate);
    let is_ranked = |judge: &RankedJudge| {
        judge.agreement.kappa.is_some() && 100 * judge.agreement.count >= RANKED_FROM_PCT * verdicts.len()
    };
    judges.sort_by(|a, b| is_ranked(b).cmp(&is_ranked(a)).then(kappa(b).total_cmp(&kappa(a))));
    let first = judges.first().filter(|first| is_ranked(first)).map(|first| first.judge.clone());
    for (place, each) in judges.iter_mut().enumerate() {
        each.rank = is_ranked(each).then_some(place + 1);
        if let Some(first) = first.as_ref().filter(|_| place > 0) {
            let common = marked_by(&marked_by(&verdicts, first), &each.judge);
            let [ours, theirs] = [&each.judge, first].map(|judge| score_pairs(&common, |it| it.judges[judge].score));
            each.kappa_gap = gap(&ours, &theirs, Moments::kappa).map(|gap| gap.map(round4));
        }
    }
    Ok(GoldRanking { source, verdicts: all.len(), compared: verdicts.len(), judges, people: between_people(&verdicts) })
}

impl Workspace {
    /// A ranking for each source that has any gold verdict. The hand-picked ones come last, and before them the largest.
    pub async fn rank_judges(&self, job: &Job) -> Result<Vec<GoldRanking>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let gold = gold_set(&mut db, &catalog, job).await?;
        drop(db);
        let mut by_source: BTreeMap<GoldSource, Vec<&GoldVerdict>> = BTreeMap::new();
        gold.iter().for_each(|verdict| by_source.entry(verdict.source).or_default().push(verdict));
        let rankings = by_source.iter().map(|(source, verdicts)| ranking(*source, verdicts, job));
        let mut rankings = block_in_place(|| rankings.collect::<Result<Vec<_>>>())?;
        rankings.sort_by_key(|ranking| (ranking.source == GoldSource::Picked, std::cmp::Reverse(ranking.verdicts)));
        Ok(rankings)
    }
}
