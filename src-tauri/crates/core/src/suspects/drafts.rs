//! Labels for images that have none, voted from the runs' predictions.

use std::collections::HashMap;

use errata_metrics::document::page::MatchKind;
use errata_metrics::suspects::{Trust, Vote};
use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;
use ts_rs::TS;

use super::reading;
use crate::browse::{Filter, Flag, filtered_ids};
use crate::error::{Result, bad};
use crate::job::Job;
use crate::log::{BatchKind, Field, Log, NULL};
use crate::message::{Localised, say};
use crate::model::{Catalog, Origin, Sample};
use crate::store::{Applied, Heading, Workspace, scan};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum VoteMethod {
    #[default]
    Spans,
    Whole,
}

impl VoteMethod {
    pub(super) fn vote(self, trust: &Trust, predictions: &[Option<&str>]) -> Option<Vote> {
        match self {
            Self::Spans => trust.vote_by_spans(predictions),
            Self::Whole => trust.vote_whole(predictions),
        }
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
pub struct Draft {
    pub sample: String,
    pub label: String,
    pub confidence: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ConsensusPreview {
    pub unlabelled: usize,
    pub passing: usize,
    /// Of every sample with two predictions or more, highest first.
    pub confidences: Vec<f64>,
    /// The least confident of those that pass.
    pub borderline: Vec<Draft>,
}

impl Workspace {
    pub async fn preview_consensus(&self, request: &ConsensusRequest) -> Result<ConsensusPreview> {
        const SHOWN: usize = 5;
        let (unlabelled, drafts) = self.drafts_for(request, &Job::default()).await?;
        let passing = drafts.partition_point(|draft| draft.confidence >= request.threshold);
        let borderline = drafts[passing.saturating_sub(SHOWN)..passing].to_vec();
        Ok(ConsensusPreview {
            unlabelled,
            passing,
            confidences: drafts.iter().map(|draft| draft.confidence).collect(),
            borderline,
        })
    }

    /// One gesture. The labels count as model-made until someone approves them.
    pub async fn label_by_consensus(&self, author: &str, request: &ConsensusRequest, job: &Job) -> Result<Applied> {
        let (_, mut drafts) = self.drafts_for(request, job).await?;
        drafts.retain(|draft| draft.confidence >= request.threshold);
        let labels: HashMap<&str, &str> = drafts.iter().map(|draft| (&*draft.sample, &*draft.label)).collect();
        let ids: Vec<String> = drafts.iter().map(|draft| draft.sample.clone()).collect();
        let reason = format!("voted from the runs, at a confidence of {} or more", request.threshold);
        let plan = |_: &Catalog, log: &Log| {
            let label = labels.get(&*log.sample).filter(|_| log.trail(&Field::Label.own()).value() == NULL);
            let edits = |label| {
                // An approval given while there was no label is no approval of this one.
                let status = log.set_json(Field::Status.own(), NULL.into());
                [log.set(Field::Label.own(), label), log.set(Field::Origin.own(), &Origin::Model), status]
            };
            Ok(label.into_iter().flat_map(edits).flatten().collect())
        };
        self.write(Heading::new(BatchKind::Edit, author).because(&reason), &ids, job, plan).await
    }

    /// What the runs vote for on one sample.
    pub async fn draft(&self, id: &str) -> Result<Option<Draft>> {
        let (mut db, catalog) = self.snapshot().await?;
        Ok(self.drafts(&mut db, &catalog, &[id.to_owned()], VoteMethod::default(), &Job::default()).await?.pop())
    }

    pub(crate) async fn rank_unlabelled(
        &self,
        db: &mut SqliteConnection,
        catalog: &Catalog,
        ids: &[String],
    ) -> Result<Vec<(String, Localised)>> {
        let drafts = self.drafts(db, catalog, ids, VoteMethod::default(), &Job::default()).await?;
        let reason =
            |confidence: f64| say!("the span vote is {confidence:.0}% sure", "逐段投票置信度 {confidence:.0}%");
        let mut ranked: indexmap::IndexMap<_, _> =
            drafts.into_iter().map(|draft| (draft.sample, reason((100.0 * draft.confidence).floor()))).collect();
        for id in ids {
            ranked.entry(id.clone()).or_insert_with(|| say!("too few predictions to vote", "预测太少，无法投票"));
        }
        Ok(ranked.into_iter().collect())
    }

    async fn drafts_for(&self, request: &ConsensusRequest, job: &Job) -> Result<(usize, Vec<Draft>)> {
        let threshold = request.threshold;
        if !(0.0..=1.0).contains(&threshold) {
            return Err(bad!(
                "the threshold is {threshold}. Give a number from 0 to 1.",
                "阈值为 {threshold}，请填写 0 到 1 之间的数。"
            ));
        }
        let (mut db, catalog) = self.snapshot().await?;
        let mut filter = request.filter.clone();
        filter.flags.push(Flag::Unlabelled);
        let ids = filtered_ids(&mut db, &catalog, &filter).await?;
        Ok((ids.len(), self.drafts(&mut db, &catalog, &ids, request.method, job).await?))
    }

    /// The most confident first.
    async fn drafts(
        &self,
        db: &mut SqliteConnection,
        catalog: &Catalog,
        ids: &[String],
        method: VoteMethod,
        job: &Job,
    ) -> Result<Vec<Draft>> {
        let trust = self.trust(db, catalog).await?;
        job.begin(say!("Voting", "正在投票"), ids.len());
        let mut drafts = scan(db, ids, job, |log| {
            let sample = Sample::current(log)?;
            let (predictions, kind) = (reading(catalog, &sample).predictions, sample.kind.compared_as());
            // Markup pieced together from several runs might not parse, so a table or a formula is taken whole.
            let vote = match kind {
                MatchKind::Text => method.vote(&trust, &predictions).map(|vote| (vote.text, vote.confidence)),
                _ => crate::pages::vote(kind, &predictions.into_iter().flatten().collect::<Vec<_>>())
                    .map(|(text, confidence)| (text.to_owned(), confidence)),
            };
            Ok(vote.map(|(label, confidence)| Draft { sample: log.sample.clone(), label, confidence }))
        })
        .await?;
        drafts.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        Ok(drafts)
    }
}
