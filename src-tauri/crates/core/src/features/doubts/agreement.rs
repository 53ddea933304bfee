//! How alike the runs are, and whether their vote beats them.

use errata_metrics::api;
use errata_metrics::doubts::{SampleTexts, Trust};
use errata_metrics::run_scores::round4;
use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::{VoteMethod, human_reading, typical_samples};
use crate::base::error::Result;
use crate::base::parallel::in_parallel;
use crate::store::Workspace;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Agreement {
    /// How many it was measured on: all of a small set, and an even spread of a large one.
    pub samples: usize,
    pub runs: Vec<String>,
    /// The mean of 1 − NED between each two runs, over the samples that both predicted.
    pub matrix: Vec<Vec<Option<f64>>>,
    /// Each run and both votes against the labels that people gave, best first. The votes are not shown those labels.
    pub contenders: Vec<Contender>,
}

/// It is either a run or a vote.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Contender {
    pub run: Option<String>,
    pub vote: Option<VoteMethod>,
    /// The mean over the labelled samples, with a missing text counted as empty.
    pub ned: f64,
    pub covered: usize,
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| round4(values.iter().sum::<f64>() / values.len() as f64))
}

impl Workspace {
    pub async fn agreement(&self) -> Result<Agreement> {
        let (mut db, catalog) = self.snapshot().await?;
        let samples = typical_samples(&mut db, &catalog).await?;
        let readings: Vec<SampleTexts> = samples.iter().map(|sample| human_reading(&catalog, sample)).collect();
        let runs: Vec<String> = catalog.shown_runs().map(|run| run.name.clone()).collect();
        let ned = |a: &str, b: &str| api::ned(&catalog.comparison.fold(a), &catalog.comparison.fold(b));
        block_in_place(|| {
            let mut matrix = vec![vec![None; runs.len()]; runs.len()];
            for (a, b) in (0..runs.len()).flat_map(|a| (a..runs.len()).map(move |b| (a, b))) {
                let alike = in_parallel(&readings, |each| {
                    Ok(each.predictions[a].zip(each.predictions[b]).map(|(a, b)| 1.0 - ned(a, b)))
                })?;
                let alike = mean(&alike.into_iter().flatten().collect::<Vec<_>>());
                (matrix[a][b], matrix[b][a]) = (alike, alike);
            }

            let blind: Vec<SampleTexts> =
                readings.iter().map(|each| SampleTexts { label: None, ..each.clone() }).collect();
            let trust = Trust::learn(&blind, &catalog.comparison);
            let labelled: Vec<(&str, &SampleTexts)> =
                readings.iter().filter_map(|each| Some((each.label?, each))).collect();
            let mut contenders = Vec::new();
            let votes = [VoteMethod::Spans, VoteMethod::Whole]
                .into_iter()
                .filter(|_| runs.len() > 1)
                .map(|method| (None, Some(method)));
            for (run, vote) in (0..runs.len()).map(|run| (Some(run), None)).chain(votes) {
                let (neds, covered): (Vec<f64>, Vec<bool>) = in_parallel(&labelled, |(label, each)| {
                    let voted = vote.and_then(|method| method.vote(&trust, &each.predictions));
                    let text = run.and_then(|run| each.predictions[run]).or(voted.as_ref().map(|voted| &*voted.text));
                    Ok((ned(label, text.unwrap_or_default()), text.is_some()))
                })?
                .into_iter()
                .unzip();
                let (run, covered) = (run.map(|run| runs[run].clone()), covered.into_iter().filter(|&is| is).count());
                contenders.extend(mean(&neds).map(|ned| Contender { run, vote, ned, covered }));
            }
            contenders.sort_by(|a, b| a.ned.total_cmp(&b.ned));
            Ok(Agreement { samples: samples.len(), runs: runs.clone(), matrix, contenders })
        })
    }
}
