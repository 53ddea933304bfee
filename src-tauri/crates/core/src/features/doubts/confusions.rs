//! The characters that each run most often reads as others.

use errata_metrics::canonical::composed;
use errata_metrics::comparison::Comparison;
use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use super::reading;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::model::filter::Filter;
use crate::model::{Run, Sample};
use crate::store::queries::listing::filtered_ids;
use crate::store::{CHUNK, Workspace, scan};

const COMMONEST: usize = 30;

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

/// White space and longer stretches are matters of layout and coverage, not of reading a character.
fn confused(comparison: &Comparison, label: &str, prediction: &str) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for piece in comparison
        .diff(&composed(label), &composed(prediction))
        .iter()
        .filter(|piece| piece.left != piece.right && !piece.ignored)
    {
        let [label, read] =
            [&piece.left, &piece.right].map(|side| side.chars().filter(|c| !c.is_whitespace()).collect::<Vec<_>>());
        match (label.len(), read.len()) {
            (a, b) if a == b && a <= 3 => pairs
                .extend(label.iter().zip(&read).filter(|(a, b)| a != b).map(|(a, b)| (a.to_string(), b.to_string()))),
            (1, 0 | 2) | (0 | 2, 1) => pairs.push((String::from_iter(label), String::from_iter(read))),
            _ => {}
        }
    }
    pairs
}

/// How often a run confused a pair, and in which samples, by their place in the set.
#[derive(Default)]
struct Tally {
    count: usize,
    samples: Vec<u32>,
}

impl Workspace {
    pub async fn confusions(&self) -> Result<Vec<RunConfusions>> {
        let (mut db, catalog) = self.snapshot().await?;
        let ids = filtered_ids(&mut db, &catalog, &Filter::default()).await?;
        let mut runs: Vec<IndexMap<(String, String), Tally>> = catalog.shown_runs().map(|_| IndexMap::new()).collect();
        let read = |log: &crate::model::log::Log| {
            let sample = Sample::current(log)?;
            let texts = reading(&catalog, &sample);
            let of_run = |prediction: &Option<&str>| {
                texts.label.zip(*prediction).map(|(label, read)| confused(&catalog.comparison, label, read))
            };
            Ok(Some(texts.predictions.iter().map(of_run).collect::<Vec<_>>()))
        };
        let mut place = 0;
        for some in ids.chunks(5 * CHUNK) {
            for found in scan(&mut db, some, &Job::default(), read).await? {
                for (tallies, pairs) in runs.iter_mut().zip(found) {
                    for pair in pairs.into_iter().flatten() {
                        let Tally { count, samples } = tallies.entry(pair).or_default();
                        *count += 1;
                        samples.extend((samples.last() != Some(&place)).then_some(place));
                    }
                }
                place += 1;
            }
        }

        let confusion = |((label, read), Tally { count, samples })| Confusion {
            label,
            read,
            count,
            samples: samples.into_iter().map(|at| ids[at as usize].clone()).collect(),
        };
        let of_run = |(run, tallies): (&Run, IndexMap<_, Tally>)| {
            let commonest = tallies.sorted_by(|_, a, _, b| b.count.cmp(&a.count)).take(COMMONEST);
            RunConfusions { run: run.name.clone(), confusions: commonest.map(confusion).collect() }
        };
        Ok(catalog.shown_runs().zip(runs).map(of_run).collect())
    }
}
