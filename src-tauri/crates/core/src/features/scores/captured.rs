//! What each run loses between samples and their camera captures.

use std::collections::HashMap;

use errata_metrics::run_scores::{TextMetric, round4};
use errata_metrics::tally::Count;
use serde::Serialize;
use ts_rs::TS;

use super::reading::Reading;
use super::source::Source;
use super::{ScoreRequest, Tallies, pages};
use crate::base::error::Result;
use crate::files::values::attribute_values;
use crate::model::scheme::Scheme;
use crate::model::stored::{CAPTURE_SURFACE, Cell, SOURCE_ID};
use crate::model::{Judge, Run};
use crate::store::Workspace;

#[derive(Clone, Debug, Serialize, TS)]
pub struct CaptureComparison {
    /// Those whose source is in the workspace too.
    pub captures: usize,
    pub runs: Vec<CaptureDrop>,
}

/// With neither a judge nor a metric, the figures are pages' Overall.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CaptureDrop {
    pub run_name: String,
    /// Set where the figures are its mean score.
    pub judge: Option<Judge>,
    pub metric: Option<TextMetric>,
    /// The captures that the run has a result for, as it has for their sources. A source counts once for each.
    pub pairs: usize,
    pub clean: f64,
    pub captured: f64,
    /// How much worse the captures score, whichever way the metric runs.
    pub drop: f64,
}

/// One run under one judge (the empty key for none), on the sources and on their captures.
struct Sides<'a> {
    run: &'a Run,
    judge: &'a str,
    pairs: usize,
    tallies: [Tallies; 2],
}

impl Sides<'_> {
    fn add(&mut self, pair: [&Cell; 2]) {
        let counted = if self.judge.is_empty() { Count::Labelled } else { Count::Samples };
        if pair.iter().all(|cell| cell.sheet.answered(&self.run.id, self.judge)[counted] > 0) {
            self.pairs += 1;
            self.tallies.iter_mut().zip(pair).for_each(|(tallies, cell)| tallies.add(cell, 1));
        }
    }

    fn compared(&self, scheme: &Scheme, request: &ScoreRequest) -> Option<CaptureDrop> {
        let (run, judge) = (self.run, self.judge);
        let is_by_text = judge.is_empty() && (request.metric.is_some() || !scheme.is_for_documents());
        let metric = is_by_text.then(|| request.metric.unwrap_or(scheme.ranking_metric));
        let score = |tallies: &Tallies| {
            let reading = Reading::new(scheme, tallies, run, judge, metric);
            match (is_by_text, judge) {
                (true, _) => metric.map(|metric| round4(reading.whole("").text_metric(metric))),
                (false, "") => pages::headline(tallies, run),
                // The final score would charge for every category that has no captures.
                (false, _) => reading.whole(judge).mean_score(),
            }
        };
        let (clean, captured) = (score(&self.tallies[0])?, score(&self.tallies[1])?);
        let is_an_error = metric.is_some_and(TextMetric::lower_is_better);
        Some(CaptureDrop {
            run_name: run.name.clone(),
            judge: run.judges.get(judge).cloned(),
            metric,
            pairs: self.pairs,
            clean,
            captured,
            drop: round4(if is_an_error { captured - clean } else { clean - captured }),
        })
    }
}

impl Workspace {
    /// A row for each shown run that has a pair, and another where its primary judge has marked one.
    pub async fn compare_captures(&self, metric: Option<TextMetric>) -> Result<CaptureComparison> {
        let (mut db, catalog) = self.snapshot().await?;
        let source = Source::new(&mut db, &catalog, &ScoreRequest { metric, ..ScoreRequest::default() }).await?;
        let is_in_the_set = |cell: &&Cell| cell.sheet.set[Count::Samples] > 0;
        let mut by_source = HashMap::<String, Vec<Cell>>::new();
        let gathering = source.each_share(&mut db, |_, attributes, share| {
            if let Some(id) = attributes.get(SOURCE_ID).filter(|_| attributes.contains_key(CAPTURE_SURFACE)) {
                by_source
                    .entry(id.join("|"))
                    .or_default()
                    .extend(Some(share.cell(false)).filter(is_in_the_set).cloned());
            }
        });
        gathering.await?;

        let (mut captures, mut entrants) = (0, Vec::new());
        for run in catalog.shown_runs() {
            let judges = [""].into_iter().chain(run.primary.as_deref());
            entrants.extend(judges.map(|judge| Sides { run, judge, pairs: 0, tallies: Default::default() }));
        }
        let pairing = source.each_share(&mut db, |id, _, share| {
            let Some(clean) = Some(share.cell(false)).filter(is_in_the_set) else { return };
            // An id with a `|` in it became several values of the attribute.
            for captured in by_source.get(&Vec::from_iter(attribute_values(id)).join("|")).into_iter().flatten() {
                captures += 1;
                entrants.iter_mut().for_each(|sides| sides.add([clean, captured]));
            }
        });
        pairing.await?;
        let compared = entrants.iter().filter(|sides| sides.pairs > 0);
        let runs = compared.filter_map(|sides| sides.compared(catalog.scheme(), &source.request)).collect();
        Ok(CaptureComparison { captures, runs })
    }
}
