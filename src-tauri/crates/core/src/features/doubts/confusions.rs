//! Character confusions: the characters that each run most often reads as others.

use errata_metrics::canonical::composed;
use errata_metrics::comparison::Comparison;
use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use super::sample_texts;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::filter::Filter;
use crate::model::log::Log;
use crate::model::{Run, Sample};
use crate::store::queries::listing::filtered_ids;
use crate::store::{CHUNK, Workspace, scan};

const CONFUSIONS_LISTED: usize = 30;
/// A longer difference is one of layout or coverage, and not a misread character.
const LONGEST_SUBSTITUTION: usize = 3;

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunConfusions {
    pub run: String,
    /// Commonest first.
    pub confusions: Vec<Confusion>,
}

/// An empty side means that the run added or dropped the character.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Confusion {
    pub label: String,
    pub read: String,
    pub count: usize,
    pub samples: Vec<String>,
}

/// Each character of the label that the prediction has differently, with what it has instead. White space is ignored.
fn confused_pairs(comparison: &Comparison, label: &str, prediction: &str) -> Vec<(String, String)> {
    let visible = |text: &str| text.chars().filter(|c| !c.is_whitespace()).collect::<Vec<_>>();
    let pieces = comparison.diff(&composed(label), &composed(prediction));
    let mut pairs = Vec::new();
    for piece in pieces.iter().filter(|piece| piece.left != piece.right && !piece.ignored) {
        let label = visible(&piece.left);
        let read = visible(&piece.right);
        if label.len() == read.len() && label.len() <= LONGEST_SUBSTITUTION {
            let substituted = label.iter().zip(&read).filter(|(a, b)| a != b);
            pairs.extend(substituted.map(|(a, b)| (a.to_string(), b.to_string())));
        } else if matches!((label.len(), read.len()), (1, 0 | 2) | (0 | 2, 1)) {
            // One character was dropped, added, or split in two, or two were joined.
            pairs.push((String::from_iter(label), String::from_iter(read)));
        }
    }
    pairs
}

/// How often a run confused a pair, and in which samples, by their index in the set.
#[derive(Default)]
struct Occurrences {
    count: usize,
    samples: Vec<u32>,
}

impl Workspace {
    pub async fn confusions(&self, job: &Job) -> Result<Vec<RunConfusions>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let ids = filtered_ids(&mut db, &catalog, &Filter::default(), job).await?;
        let mut runs: Vec<IndexMap<(String, String), Occurrences>> =
            catalog.shown_runs().map(|_| IndexMap::new()).collect();
        let read = |log: &Log| {
            let sample = Sample::current(log)?;
            let texts = sample_texts(&catalog, &sample);
            let of_run = |prediction: &Option<&str>| {
                texts.label.zip(*prediction).map(|(label, read)| confused_pairs(&catalog.comparison, label, read))
            };
            Ok(Some(texts.predictions.iter().map(of_run).collect::<Vec<_>>()))
        };
        job.begin(localised!("Reading samples", "正在读取样本"), ids.len());
        let mut sample_index = 0;
        for chunk in ids.chunks(5 * CHUNK) {
            for found in scan(&mut db, chunk, job, read).await? {
                for (by_pair, pairs) in runs.iter_mut().zip(found) {
                    for pair in pairs.into_iter().flatten() {
                        let Occurrences { count, samples } = by_pair.entry(pair).or_default();
                        *count += 1;
                        if samples.last() != Some(&sample_index) {
                            samples.push(sample_index);
                        }
                    }
                }
                sample_index += 1;
            }
        }

        let confusion = |((label, read), Occurrences { count, samples })| Confusion {
            label,
            read,
            count,
            samples: samples.into_iter().map(|at| ids[at as usize].clone()).collect(),
        };
        let of_run = |(run, by_pair): (&Run, IndexMap<_, Occurrences>)| {
            let commonest = by_pair.sorted_by(|_, a, _, b| b.count.cmp(&a.count)).take(CONFUSIONS_LISTED);
            RunConfusions { run: run.name.clone(), confusions: commonest.map(confusion).collect() }
        };
        Ok(catalog.shown_runs().zip(runs).map(of_run).collect())
    }
}
