//! Comparing each of a run's second opinions with its primary judge.

use errata_metrics::run_scores::round4;

use super::agreement::{self, Pair};
use super::marking::Marking;
use super::{Dispute, JudgeComparison};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::log::Log;
use crate::model::stored::Cell;
use crate::model::{Catalog, ComparedPrediction, Run, Sample};
use crate::store::{Workspace, queries, scan};

/// The most verdicts that are compared. If there are more, an even spread of them is taken.
const COMPARED: usize = 2000;
const DISPUTES_LISTED: usize = 50;

impl Workspace {
    pub async fn judge_comparisons(&self, job: &Job) -> Result<Vec<JudgeComparison>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let mut comparisons = Vec::new();
        for run in catalog.shown_runs() {
            let Some(primary) = run.primary_judge() else { continue };
            for (key, judge) in run.judges.iter().filter(|(key, _)| run.primary.as_ref() != Some(key)) {
                let ids = queries::results::with_second_opinion(&mut db, run, key).await?;
                let ids: Vec<String> = ids.iter().step_by(ids.len().div_ceil(COMPARED).max(1)).cloned().collect();
                let read = |log: &Log| Ok(pair(&catalog, run, key, log)?.map(|pair| (log.sample.clone(), pair)));
                job.begin(localised!("Comparing judges", "正在比较评审"), ids.len());
                let mut found = scan(&mut db, &ids, job, read).await?;
                if found.is_empty() {
                    continue;
                }
                found.sort_by(|(_, a), (_, b)| b.excess().abs().total_cmp(&a.excess().abs()));
                let scores = |pair: &Pair| [pair.reference.score(), pair.judge.score()];
                let disputed = found.iter().take(DISPUTES_LISTED).filter(|(_, pair)| pair.excess() != 0.0);
                let disputes =
                    disputed.map(|(id, pair)| Dispute { id: id.clone(), scores: scores(pair).map(round4) }).collect();
                let pairs: Vec<Pair> = found.into_iter().map(|(_, pair)| pair).collect();
                let mean = |side: usize| pairs.iter().map(|pair| scores(pair)[side]).sum::<f64>() / pairs.len() as f64;
                comparisons.push(JudgeComparison {
                    run: run.name.clone(),
                    judges: [primary.clone(), judge.clone()],
                    key: key.clone(),
                    mean_scores: [0, 1].map(mean).map(round4),
                    agreement: agreement::of(catalog.scheme(), &pairs),
                    disputes,
                });
            }
        }
        Ok(comparisons)
    }
}

/// The primary judge's marking of one sample, and that of the judge with this key. None if either is missing or stale.
fn pair(catalog: &Catalog, run: &Run, key: &str, log: &Log) -> Result<Option<Pair>> {
    let sample = Sample::current(log)?;
    let compared = ComparedPrediction::new(catalog, &sample, run);
    let marking = |judge: &str| Marking::of(catalog, &compared.fresh_opinion(judge)?);
    let primary = run.primary.as_deref().and_then(marking);
    let second = marking(key);
    let category = Cell::of(catalog.scheme(), &sample).category;
    Ok(primary.zip(second).map(|(reference, judge)| Pair { category, reference, judge }))
}
