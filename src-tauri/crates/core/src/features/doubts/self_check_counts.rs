//! The self-check's progress: how many parts it has checked, by outcome.

use serde::Serialize;
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::filter::Filter;
use crate::model::log::Log;
use crate::model::{CheckView, Decision, Sample, parts};
use crate::store::queries::listing::filtered_ids;
use crate::store::{Workspace, scan};

/// Each count is of parts: labels, layouts and regions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct CheckCounts {
    pub passed: usize,
    pub failed: usize,
    pub doubtful: usize,
    pub dismissed: usize,
    pub stale: usize,
    pub unchecked: usize,
}

enum SelfCheckOutcome {
    Unchecked,
    Stale,
    Dismissed,
    Decided(Decision),
}

impl SelfCheckOutcome {
    fn of(result: Option<CheckView>) -> Self {
        match result {
            None => Self::Unchecked,
            Some(result) if result.stale => Self::Stale,
            Some(result) if result.open || result.opinion.decision == Decision::Pass => {
                Self::Decided(result.opinion.decision)
            }
            Some(_) => Self::Dismissed,
        }
    }
}

impl Workspace {
    pub async fn self_check_counts(&self, filter: &Filter, job: &Job) -> Result<CheckCounts> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let ids = filtered_ids(&mut db, &catalog, filter, job).await?;
        let results = |log: &Log| {
            let sample = Sample::current(log)?;
            let outcome = |part| SelfCheckOutcome::of(CheckView::of(log, &sample, part));
            Ok(Some(Vec::from_iter(parts(&sample).into_iter().map(outcome))))
        };
        let mut counts = CheckCounts::default();
        job.begin(localised!("Reading samples", "正在读取样本"), ids.len());
        for outcome in scan(&mut db, &ids, job, results).await?.into_iter().flatten() {
            match outcome {
                SelfCheckOutcome::Unchecked => counts.unchecked += 1,
                SelfCheckOutcome::Stale => counts.stale += 1,
                SelfCheckOutcome::Dismissed => counts.dismissed += 1,
                SelfCheckOutcome::Decided(Decision::Pass) => counts.passed += 1,
                SelfCheckOutcome::Decided(Decision::Fail) => counts.failed += 1,
                SelfCheckOutcome::Decided(Decision::Doubt) => counts.doubtful += 1,
            }
        }
        Ok(counts)
    }
}
