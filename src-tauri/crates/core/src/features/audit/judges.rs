//! A run's second opinions, each beside its primary judge.

use errata_metrics::run_scores::round4;

use super::agreement::{self, Pair};
use super::marking::Marking;
use super::{Dispute, JudgeComparison};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::model::stored::Cell;
use crate::model::{ComparedPrediction, EffectiveVerdict, Sample};
use crate::store::{Workspace, queries, scan};

/// Of more verdicts than this, an even spread is compared.
const COMPARED: usize = 2000;
const DISPUTES_LISTED: usize = 50;

impl Workspace {
    pub async fn judge_comparisons(&self) -> Result<Vec<JudgeComparison>> {
        let ((mut db, catalog), mut comparisons) = (self.snapshot().await?, Vec::new());
        for run in catalog.shown_runs() {
            let Some(primary) = run.primary_judge() else { continue };
            for (key, judge) in run.judges.iter().filter(|(key, _)| run.primary.as_ref() != Some(key)) {
                let ids = queries::results::with_second_opinion(&mut db, run, key).await?;
                let ids: Vec<String> = ids.iter().step_by(ids.len().div_ceil(COMPARED).max(1)).cloned().collect();
                let read = |log: &crate::model::log::Log| {
                    let sample = Sample::current(log)?;
                    let examined = ComparedPrediction::new(&catalog, &sample, run);
                    let fresh = |it: EffectiveVerdict| Marking::of(&catalog, &it).filter(|_| it.stale.is_none());
                    let second = examined.second_opinions().find(|(own, _)| own == key).and_then(|(_, it)| fresh(it));
                    let category = Cell::of(catalog.scheme(), &sample).category;
                    let both = fresh(examined.without_review()).zip(second);
                    Ok(both.map(|(reference, judge)| (log.sample.clone(), Pair { category, reference, judge })))
                };
                let mut found = scan(&mut db, &ids, &Job::default(), read).await?;
                found.sort_by(|(_, a), (_, b)| b.excess().abs().total_cmp(&a.excess().abs()));
                let scores = |pair: &Pair| [pair.reference.score(), pair.judge.score()];
                let disputed = found.iter().take(DISPUTES_LISTED).filter(|(_, pair)| pair.excess() != 0.0);
                let disputes =
                    disputed.map(|(id, pair)| Dispute { id: id.clone(), scores: scores(pair).map(round4) }).collect();
                let pairs: Vec<Pair> = found.into_iter().map(|(_, pair)| pair).collect();
                let mean = |side: usize| pairs.iter().map(|pair| scores(pair)[side]).sum::<f64>() / pairs.len() as f64;
                comparisons.extend((!pairs.is_empty()).then(|| JudgeComparison {
                    run: run.name.clone(),
                    judges: [primary.clone(), judge.clone()],
                    key: key.clone(),
                    mean_scores: [0, 1].map(mean).map(round4),
                    agreement: agreement::of(catalog.scheme(), &pairs),
                    disputes,
                }));
            }
        }
        Ok(comparisons)
    }
}
