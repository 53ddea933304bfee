//! Robustness to photography: how much worse each run scores on synthetic camera captures than on their sources.

use std::collections::HashMap;

use errata_metrics::run_scores::{TextMetric, round4};
use errata_metrics::tally::Count;
use serde::Serialize;
use ts_rs::TS;

use super::run_scorer::RunScorer;
use super::source::TallySource;
use super::{ScoreRequest, Tallies, pages};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::files::values::attribute_values;
use crate::model::scheme::Scheme;
use crate::model::stored::{Attributes, CAPTURE_SURFACE, Cell, SOURCE_ID, SampleTally};
use crate::model::{Judge, Run};
use crate::store::Workspace;

#[derive(Clone, Debug, Serialize, TS)]
pub struct CaptureComparison {
    /// How many captures have their source in the workspace too.
    pub captures: usize,
    pub runs: Vec<CaptureDrop>,
}

/// With neither a judge nor a metric, the figures are pages' Overall.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CaptureDrop {
    pub run_name: String,
    /// Set if the figures are this judge's mean score.
    pub judge: Option<Judge>,
    pub metric: Option<TextMetric>,
    /// For how many captures the run has a result on both the capture and its source. A source counts once for each.
    pub pairs: usize,
    pub clean: f64,
    pub captured: f64,
    /// How much worse the captures score, whether higher or lower is better for the metric.
    pub drop: f64,
}

/// One run's tallies under one judge, on the sources and on their captures. The empty judge key means no judge.
struct PairedTallies<'a> {
    run: &'a Run,
    judge: &'a str,
    pairs: usize,
    sources: Tallies,
    captures: Tallies,
}

impl PairedTallies<'_> {
    /// Counts a pair, if the run has a result on both.
    fn add(&mut self, source: &Cell, capture: &Cell) {
        let counted = if self.judge.is_empty() { Count::Labelled } else { Count::Samples };
        if [source, capture].iter().all(|cell| cell.sheet.answered(&self.run.id, self.judge)[counted] > 0) {
            self.pairs += 1;
            self.sources.add(source, 1);
            self.captures.add(capture, 1);
        }
    }

    fn compared(&self, scheme: &Scheme, request: &ScoreRequest) -> Option<CaptureDrop> {
        let Self { run, judge, .. } = *self;
        let is_by_text = judge.is_empty() && (request.metric.is_some() || !scheme.is_for_documents());
        let metric = is_by_text.then(|| request.metric.unwrap_or(scheme.ranking_metric));
        let score = |tallies: &Tallies| {
            let scorer = RunScorer::new(scheme, tallies, run, judge, metric);
            match metric {
                Some(metric) => Some(round4(scorer.whole("").text_metric(metric))),
                None if judge.is_empty() => pages::page_score(tallies, run),
                // The mean is used because the final score would count every category without captures as 0.
                None => scorer.whole(judge).mean_score(),
            }
        };
        let clean = score(&self.sources)?;
        let captured = score(&self.captures)?;
        let lower_is_better = metric.is_some_and(TextMetric::lower_is_better);
        Some(CaptureDrop {
            run_name: run.name.clone(),
            judge: run.judges.get(judge).cloned(),
            metric,
            pairs: self.pairs,
            clean,
            captured,
            drop: round4(if lower_is_better { captured - clean } else { clean - captured }),
        })
    }
}

impl Workspace {
    /// A row for each shown run that has a pair, and another where its primary judge has marked one.
    pub async fn compare_captures(&self, metric: Option<TextMetric>, job: &Job) -> Result<CaptureComparison> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let source =
            TallySource::new(&mut db, &catalog, &ScoreRequest { metric, ..ScoreRequest::default() }, job).await?;
        let is_in_the_set = |cell: &Cell| cell.sheet.set[Count::Samples] > 0;
        let mut captures_by_source = HashMap::<String, Vec<Cell>>::new();
        let note_capture = |_: &str, attributes: &Attributes, tally: &SampleTally| {
            if attributes.contains_key(CAPTURE_SURFACE)
                && let Some(source_id) = attributes.get(SOURCE_ID)
                && is_in_the_set(&tally.current)
            {
                captures_by_source.entry(source_id.join("|")).or_default().push(tally.current.clone());
            }
        };
        source.each_sample(&mut db, note_capture, job).await?;

        let mut rows = Vec::new();
        for run in catalog.shown_runs() {
            for judge in [""].into_iter().chain(run.primary.as_deref()) {
                rows.push(PairedTallies {
                    run,
                    judge,
                    pairs: 0,
                    sources: Tallies::default(),
                    captures: Tallies::default(),
                });
            }
        }
        let mut captures = 0;
        let pair_with_captures = |id: &str, _: &Attributes, tally: &SampleTally| {
            if !is_in_the_set(&tally.current) {
                return;
            }
            // An id with a `|` in it became several values of the attribute, so it is split and joined in the same way.
            let key = Vec::from_iter(attribute_values(id)).join("|");
            for capture in captures_by_source.get(&key).into_iter().flatten() {
                captures += 1;
                for row in &mut rows {
                    row.add(&tally.current, capture);
                }
            }
        };
        source.each_sample(&mut db, pair_with_captures, job).await?;
        let compared = rows.iter().filter(|row| row.pairs > 0);
        let runs = compared.filter_map(|row| row.compared(catalog.scheme(), &source.request)).collect();
        Ok(CaptureComparison { captures, runs })
    }
}
