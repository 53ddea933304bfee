//! Consensus labels: labels for unlabelled images, voted from the runs' predictions.

use std::collections::HashMap;

use errata_metrics::document::page::MatchKind;
use errata_metrics::doubts::{Trust, Vote};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::sample_texts;
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::features::pages::{Layout, LayoutVote};
use crate::model::filter::{Filter, Flag};
use crate::model::log::{BatchKind, Field, Log, NULL, NewEdit};
use crate::model::{Catalog, FoundRegion, Origin, Run, Sample};
use crate::store::queries::listing::filtered_ids;
use crate::store::{Applied, NewBatch, Snapshot, Workspace, scan};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum VoteMethod {
    /// Each span of a text, or each region of a page, is voted on by itself.
    #[default]
    Spans,
    /// The prediction that is most similar to the others is taken whole.
    Whole,
}

impl VoteMethod {
    pub(super) fn vote(self, trust: &Trust, predictions: &[Option<&str>]) -> Option<Vote> {
        match self {
            Self::Spans => trust.vote_by_spans(predictions),
            Self::Whole => trust.vote_whole(predictions),
        }
    }

    /// The voted content and its confidence. Markup pieced together from several runs might not parse, so a
    /// table or a formula is always taken whole.
    fn vote_as(self, kind: MatchKind, trust: &Trust, predictions: &[Option<&str>]) -> Option<(String, f64)> {
        match kind {
            MatchKind::Text => self.vote(trust, predictions).map(|vote| (vote.text, vote.confidence)),
            _ => crate::features::pages::vote(kind, &predictions.iter().flatten().copied().collect::<Vec<_>>())
                .map(|(text, confidence)| (text.to_owned(), confidence)),
        }
    }

    fn consensus(self, catalog: &Catalog, trust: &Trust, id: &str, sample: &Sample) -> Option<ConsensusLabel> {
        if sample.page.is_none() {
            let predictions = sample_texts(catalog, sample).predictions;
            let (label, confidence) = self.vote_as(sample.kind.compared_as(), trust, &predictions)?;
            return Some(ConsensusLabel { sample: id.to_owned(), label, confidence, regions: Vec::new() });
        }
        let layout = |run: &Run| Layout::of(catalog.scheme(), &sample.output(&run.id).prediction.as_ref()?.regions);
        let layouts: Vec<_> = catalog.shown_runs().map(layout).collect();
        let layout_vote = LayoutVote::new(&layouts)?;
        let regions = match self {
            Self::Spans => layout_vote.region_by_region(|kind, readings| Some(self.vote_as(kind, trust, readings)?.0)),
            Self::Whole => layout_vote.medoid(),
        };
        let label = regions.iter().filter_map(|region| region.content.as_deref()).collect::<Vec<_>>().join("\n\n");
        Some(ConsensusLabel { sample: id.to_owned(), label, confidence: layout_vote.confidence, regions })
    }
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct ConsensusRequest {
    pub method: VoteMethod,
    /// The least confidence, from 0 to 1, at which a vote becomes the label.
    pub threshold: f64,
    pub filter: Filter,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ConsensusLabel {
    pub sample: String,
    pub label: String,
    pub confidence: f64,
    /// A page's regions, in reading order and with the scheme's classes.
    pub regions: Vec<FoundRegion>,
}

impl ConsensusLabel {
    /// The edits that give the sample this label. There are none if it has been labelled since the vote.
    pub(super) fn edits(&self, log: &Log) -> Result<Vec<NewEdit>> {
        let sample = Sample::current(log)?;
        if sample.label.is_some() {
            return Ok(Vec::new());
        }
        let mut edits = Vec::new();
        match sample.page {
            Some(page) => {
                for region in self.regions.iter().zip(1..).map(|(found, position)| found.to_region(position, page.size))
                {
                    let set = |(field, value): (Field, String)| log.set_json(field.in_region(&region.id), value);
                    edits.extend(region.stored().into_iter().filter_map(set));
                }
            }
            None => edits.extend(log.set(Field::Label.own(), &self.label)),
        }
        edits.extend(log.set(Field::Origin.own(), &Origin::Model));
        // An approval that was given while there was no label must not apply to this one.
        edits.extend(log.set_json(Field::Status.own(), NULL.into()));
        Ok(edits)
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ConsensusPreview {
    pub unlabelled: usize,
    pub passing: usize,
    /// The confidence of every sample with two predictions or more, highest first.
    pub confidences: Vec<f64>,
    /// The least confident of the labels that reach the threshold.
    pub borderline: Vec<ConsensusLabel>,
}

impl Workspace {
    pub async fn preview_consensus(&self, request: &ConsensusRequest, job: &Job) -> Result<ConsensusPreview> {
        const SHOWN: usize = 5;
        let (unlabelled, labels) = self.vote_on_unlabelled(request, job).await?;
        let passing = labels.partition_point(|voted| voted.confidence >= request.threshold);
        let borderline = labels[passing.saturating_sub(SHOWN)..passing].to_vec();
        Ok(ConsensusPreview {
            unlabelled,
            passing,
            confidences: labels.iter().map(|voted| voted.confidence).collect(),
            borderline,
        })
    }

    /// Stores the labels that reach the threshold, as one gesture. They count as model-made until someone
    /// approves them.
    pub async fn label_by_consensus(&self, author: &str, request: &ConsensusRequest, job: &Job) -> Result<Applied> {
        let (_, mut labels) = self.vote_on_unlabelled(request, job).await?;
        labels.retain(|voted| voted.confidence >= request.threshold);
        let by_id: HashMap<&str, &ConsensusLabel> = labels.iter().map(|voted| (&*voted.sample, voted)).collect();
        let ids: Vec<String> = labels.iter().map(|voted| voted.sample.clone()).collect();
        let reason = format!("voted from the runs, at a confidence of {} or more", request.threshold);
        let plan = |_: &Catalog, log: &Log| by_id[log.sample.as_str()].edits(log);
        self.write(NewBatch::new(BatchKind::Edit, author).because(&reason), &ids, job, plan).await
    }

    /// What the runs vote for on one sample.
    pub async fn draft(&self, id: &str, job: &Job) -> Result<Option<ConsensusLabel>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        Ok(self.vote_on(&mut db, &catalog, &[id.to_owned()], VoteMethod::default(), job).await?.pop())
    }

    /// The `unlabelled` queue: these samples with their reasons, the most confident vote first.
    pub(crate) async fn rank_unlabelled(
        &self,
        db: &mut Snapshot,
        catalog: &Catalog,
        ids: &[String],
        job: &Job,
    ) -> Result<Vec<(String, Localised)>> {
        let labels = self.vote_on(db, catalog, ids, VoteMethod::default(), job).await?;
        let reason = |voted: ConsensusLabel| {
            let confidence = (100.0 * voted.confidence).floor();
            let reason = match voted.regions.is_empty() {
                true => localised!("the runs agree {confidence:.0}%", "各模型一致度 {confidence:.0}%"),
                false => {
                    localised!("the runs' regions are {confidence:.0}% alike", "各模型的区域一致度 {confidence:.0}%")
                }
            };
            (voted.sample, reason)
        };
        let mut ranked: indexmap::IndexMap<_, _> = labels.into_iter().map(reason).collect();
        for id in ids {
            ranked.entry(id.clone()).or_insert_with(|| localised!("too few predictions to vote", "预测太少，无法投票"));
        }
        Ok(ranked.into_iter().collect())
    }

    /// How many unlabelled samples pass the filter, and their consensus labels.
    async fn vote_on_unlabelled(&self, request: &ConsensusRequest, job: &Job) -> Result<(usize, Vec<ConsensusLabel>)> {
        let threshold = request.threshold;
        if !(0.0..=1.0).contains(&threshold) {
            return Err(input_error!(
                "the threshold is {threshold}. Give a number from 0 to 1.",
                "阈值为 {threshold}，请填写 0 到 1 之间的数。"
            ));
        }
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let mut filter = request.filter.clone();
        filter.flags.push(Flag::Unlabelled);
        let ids = filtered_ids(&mut db, &catalog, &filter, job).await?;
        Ok((ids.len(), self.vote_on(&mut db, &catalog, &ids, request.method, job).await?))
    }

    /// The consensus label of each of these samples that has one, the most confident first.
    async fn vote_on(
        &self,
        db: &mut Snapshot,
        catalog: &Catalog,
        ids: &[String],
        method: VoteMethod,
        job: &Job,
    ) -> Result<Vec<ConsensusLabel>> {
        let trust = self.trust(db, catalog, job).await?;
        job.begin(localised!("Voting", "正在投票"), ids.len());
        let mut labels =
            scan(db, ids, job, |log| Ok(method.consensus(catalog, &trust, &log.sample, &Sample::current(log)?)))
                .await?;
        labels.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        Ok(labels)
    }
}
