//! The characters that each run most often reads as others.

use errata_metrics::comparison::Comparison;
use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use super::reading;
use crate::browse::{Filter, filtered_ids};
use crate::error::Result;
use crate::job::Job;
use crate::model::Sample;
use crate::store::{Workspace, scan};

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
    for piece in comparison.diff(label, prediction).iter().filter(|piece| piece.left != piece.right && !piece.ignored) {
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

impl Workspace {
    pub async fn confusions(&self) -> Result<Vec<RunConfusions>> {
        let (mut db, catalog) = self.snapshot().await?;
        let ids = filtered_ids(&mut db, &catalog, &Filter::default()).await?;
        let found = scan(&mut db, &ids, &Job::default(), |log| {
            let sample = Sample::current(log)?;
            let texts = reading(&catalog, &sample);
            let of_run = |prediction: &Option<&str>| {
                texts.label.zip(*prediction).map(|(label, read)| confused(&catalog.comparison, label, read))
            };
            Ok(Some(texts.predictions.iter().map(of_run).collect::<Vec<_>>()))
        })
        .await?;

        let of_run = |(index, run): (usize, &crate::model::Run)| {
            let mut counted: IndexMap<&(String, String), Confusion> = IndexMap::new();
            for (id, pair) in
                ids.iter().zip(&found).flat_map(|(id, runs)| runs[index].iter().flatten().map(move |pair| (id, pair)))
            {
                let confusion = counted.entry(pair).or_insert_with(|| Confusion {
                    label: pair.0.clone(),
                    read: pair.1.clone(),
                    ..Confusion::default()
                });
                confusion.count += 1;
                if confusion.samples.last() != Some(id) {
                    confusion.samples.push(id.clone());
                }
            }
            counted.sort_by(|_, a, _, b| b.count.cmp(&a.count));
            RunConfusions { run: run.name.clone(), confusions: counted.into_values().take(COMMONEST).collect() }
        };
        Ok(catalog.shown_runs().enumerate().map(of_run).collect())
    }
}
