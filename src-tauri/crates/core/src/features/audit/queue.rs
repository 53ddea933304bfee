//! The `verdicts` queue: doubtful verdicts, by how far each could move a score or a rank.

use errata_metrics::run_scores::round4;

use super::doubts::VerdictChecks;
use super::{DoubtfulVerdict, boards};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::features::scores::{Tallies, Weights};
use crate::model::stored::Cell;
use crate::model::{Catalog, ComparedPrediction, Examiner, Run, Sample};
use crate::store::{Snapshot, Workspace, read_log, scan};

/// A judged run, with the runs that it ranks against and their scores.
struct Contender<'a> {
    run: &'a Run,
    weights: Weights<'a>,
    rivals: Vec<(&'a str, f64)>,
}

fn contenders<'a>(catalog: &'a Catalog, tallies: &Tallies) -> Vec<Contender<'a>> {
    let weights =
        |run: &'a Run| Weights::new(catalog.scheme(), tallies, run, run.primary.as_deref().unwrap_or_default(), None);
    let board = |runs: Vec<&'a Run>| {
        let ranked = runs.iter().map(|run| (&*run.name, weights(run))).filter(|(_, weights)| weights.is_ranked());
        let scores: Vec<(&str, f64)> = ranked.map(|(name, weights)| (name, weights.score(weights.total))).collect();
        runs.into_iter().map(move |run| {
            let weights = weights(run);
            let rivals = scores.iter().filter(|(name, _)| *name != run.name && weights.is_ranked()).copied().collect();
            Contender { run, weights, rivals }
        })
    };
    boards(catalog).into_iter().flat_map(board).collect()
}

/// The most urgent first. Urgency is the points at stake, plus the share of the way to the next run that they go.
fn doubtful(catalog: &Catalog, contenders: &[Contender], sample: &Sample) -> Vec<(f64, DoubtfulVerdict)> {
    let examiner = Examiner::new(catalog, sample);
    let peers: Vec<ComparedPrediction> = catalog.shown_runs().map(|run| examiner.examine(run)).collect();
    let cell = Cell::of(catalog.scheme(), sample);
    let weigh = |Contender { run, weights, rivals }: &Contender| {
        let scrutiny = VerdictChecks::of(catalog, peers.iter().find(|peer| peer.run.id == run.id)?)?;
        let now = weights.score(weights.total);
        let mut doubts: Vec<(f64, Localised)> = (scrutiny.doubts(sample.label.as_deref(), &peers).into_iter())
            .map(|doubt| {
                let change = weights.change(&cell, scrutiny.verdict.tally(), doubt.instead.tally());
                (weights.score(weights.total + change) - now, doubt.reason)
            })
            .collect();
        doubts.sort_by(|(a, _), (b, _)| b.abs().total_cmp(&a.abs()));
        let points = doubts.first()?.0;
        let ahead = rivals.iter().map(|(name, score)| (name, points / (score - now))).filter(|(_, share)| *share > 0.0);
        let nearest = ahead.max_by(|(_, a), (_, b)| a.total_cmp(b));
        let verdict = DoubtfulVerdict {
            run: run.name.clone(),
            reasons: doubts.into_iter().map(|(_, reason)| reason).collect(),
            points: round4(points),
            overtakes: nearest.filter(|(_, share)| *share > 1.0).map(|(name, _)| (*name).to_owned()),
        };
        Some((points.abs() + nearest.map_or(0.0, |(_, share)| share.min(1.0)), verdict))
    };
    let mut found: Vec<_> = contenders.iter().filter_map(weigh).collect();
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

impl Workspace {
    /// Those of `ids` on which one of `runs` has a doubtful verdict.
    pub(crate) async fn rank_verdicts(
        &self,
        db: &mut Snapshot,
        catalog: &Catalog,
        runs: &[&Run],
        ids: &[String],
    ) -> Result<Vec<(String, Localised)>> {
        let mut contenders = contenders(catalog, &Tallies::stored(db, catalog, false).await?);
        contenders.retain(|contender| runs.iter().any(|run| run.id == contender.run.id));
        let rank = |log: &crate::model::log::Log| {
            let found = doubtful(catalog, &contenders, &Sample::current(log)?);
            Ok(found.first().map(|(urgency, first)| (*urgency, log.sample.clone(), summary(first, found.len() - 1))))
        };
        let mut ranked = scan(db, ids, &Job::default(), rank).await?;
        ranked.sort_by(|(a, ..), (b, ..)| b.total_cmp(a));
        Ok(ranked.into_iter().map(|(_, id, reason)| (id, reason)).collect())
    }

    /// One sample's, the most urgent first.
    pub async fn doubtful_verdicts(&self, id: &str) -> Result<Vec<DoubtfulVerdict>> {
        let (mut db, catalog) = self.snapshot().await?;
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        let contenders = contenders(&catalog, &Tallies::stored(&mut db, &catalog, false).await?);
        let found = tokio::task::block_in_place(|| doubtful(&catalog, &contenders, &sample));
        Ok(found.into_iter().map(|(_, verdict)| verdict).collect())
    }
}
