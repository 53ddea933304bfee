//! Pairwise agreement between the runs, and how their votes compare with each run on the labels.

use errata_metrics::api;
use errata_metrics::comparison::Comparison;
use errata_metrics::doubts::{SampleTexts, Trust};
use errata_metrics::run_scores::round4;
use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::{VoteMethod, evenly_spread_samples, sample_texts, with_human_label};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::store::Workspace;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Agreement {
    /// How many samples it was measured on: all of a small set, or an even spread of a large one.
    pub samples: usize,
    pub runs: Vec<String>,
    /// The mean of 1 − NED between each two runs, over the samples that both predicted.
    pub matrix: Vec<Vec<Option<f64>>>,
    /// How many of the samples the matrix was measured on. That is fewer with many runs, since they have very many pairs.
    pub matrix_samples: usize,
    /// Each run and both votes against the labels that people gave, best first. The votes are not shown those labels.
    pub contenders: Vec<Contender>,
}

/// A run or a voting method, measured against the labels.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Contender {
    pub run: Option<String>,
    pub vote: Option<VoteMethod>,
    /// The mean over the labelled samples, with a missing text counted as empty.
    pub ned: f64,
    /// On how many of those samples it gave a text.
    pub covered: usize,
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| round4(values.iter().sum::<f64>() / values.len() as f64))
}

impl Workspace {
    pub async fn agreement(&self, job: &Job) -> Result<Agreement> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let samples = evenly_spread_samples(&mut db, &catalog, job).await?;
        let all_texts: Vec<SampleTexts> =
            samples.iter().map(|sample| with_human_label(sample, sample_texts(&catalog, sample))).collect();
        let runs: Vec<String> = catalog.shown_runs().map(|run| run.name.clone()).collect();
        let compared = Vec::from_iter(all_texts.iter().step_by(stride(runs.len(), all_texts.len())).cloned());
        block_in_place(|| {
            Ok(Agreement {
                samples: samples.len(),
                matrix: agreement_matrix(&catalog.comparison, &compared, runs.len(), job)?,
                matrix_samples: compared.len(),
                contenders: contenders(&catalog.comparison, &all_texts, &runs, job)?,
                runs,
            })
        })
    }
}

/// The matrix is measured on one sample in this many, so that its cost grows with the runs and not with their pairs.
fn stride(runs: usize, samples: usize) -> usize {
    const EVERY_SAMPLE_UP_TO_RUNS: usize = 12;
    const FEWEST_SAMPLES: usize = 50;
    if runs <= EVERY_SAMPLE_UP_TO_RUNS { 1 } else { (runs / 4).min(samples / FEWEST_SAMPLES).max(1) }
}

fn ned(comparison: &Comparison, a: &str, b: &str) -> f64 {
    api::ned(&comparison.fold(a), &comparison.fold(b))
}

fn agreement_matrix(
    comparison: &Comparison,
    all_texts: &[SampleTexts],
    runs: usize,
    job: &Job,
) -> Result<Vec<Vec<Option<f64>>>> {
    let mut matrix = vec![vec![None; runs]; runs];
    let pairs = Vec::from_iter((0..runs).flat_map(|a| (a..runs).map(move |b| (a, b))));
    job.begin(localised!("Comparing runs", "正在比较模型"), pairs.len());
    for (a, b) in pairs {
        let similarities = in_parallel(all_texts, |texts| {
            let both = texts.predictions[a].zip(texts.predictions[b]);
            Ok(both.map(|(one, other)| 1.0 - ned(comparison, one, other)))
        })?;
        let similarity = mean(&Vec::from_iter(similarities.into_iter().flatten()));
        matrix[a][b] = similarity;
        matrix[b][a] = similarity;
        job.advance(1)?;
    }
    Ok(matrix)
}

/// Each run and each voting method against the labels, best first.
fn contenders(
    comparison: &Comparison,
    all_texts: &[SampleTexts],
    runs: &[String],
    job: &Job,
) -> Result<Vec<Contender>> {
    let labelled: Vec<(&str, &SampleTexts)> =
        all_texts.iter().filter_map(|texts| Some((texts.label?, texts))).collect();
    // A sample's NED, and whether there was a text for it.
    let measure = |label: &str, text: Option<&str>| (ned(comparison, label, text.unwrap_or_default()), text.is_some());
    let contender = |run: Option<String>, vote: Option<VoteMethod>, measured: Vec<(f64, bool)>| {
        let neds = Vec::from_iter(measured.iter().map(|(ned, _)| *ned));
        let covered = measured.iter().filter(|(_, has_text)| *has_text).count();
        Some(Contender { run, vote, ned: mean(&neds)?, covered })
    };

    let methods: &[VoteMethod] = if runs.len() > 1 { &[VoteMethod::Spans, VoteMethod::Whole] } else { &[] };
    job.begin(localised!("Comparing with the labels", "正在与标注比较"), runs.len() + methods.len());
    let mut contenders = Vec::new();
    for (index, name) in runs.iter().enumerate() {
        let measured = in_parallel(&labelled, |(label, texts)| Ok(measure(label, texts.predictions[index])))?;
        contenders.extend(contender(Some(name.clone()), None, measured));
        job.advance(1)?;
    }
    if !methods.is_empty() {
        // The votes must not learn from the labels that they are measured against.
        let unlabelled = Vec::from_iter(all_texts.iter().map(|texts| SampleTexts { label: None, ..texts.clone() }));
        let trust = Trust::learn(&unlabelled, comparison);
        for &method in methods {
            let measured = in_parallel(&labelled, |(label, texts)| {
                let vote = method.vote(&trust, &texts.predictions);
                Ok(measure(label, vote.as_ref().map(|vote| &*vote.text)))
            })?;
            contenders.extend(contender(None, Some(method), measured));
            job.advance(1)?;
        }
    }
    contenders.sort_by(|a, b| a.ned.total_cmp(&b.ned));
    Ok(contenders)
}
