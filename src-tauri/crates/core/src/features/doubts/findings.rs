//! What the self-check has found, and how far it has come.

use serde::Serialize;
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::model::filter::Filter;
use crate::model::log::Log;
use crate::model::{CheckView, Decision, Sample, parts};
use crate::store::queries::listing::filtered_ids;
use crate::store::{Workspace, scan};

/// Of labels, layouts and regions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct CheckCounts {
    pub passed: usize,
    pub failed: usize,
    pub doubtful: usize,
    pub dismissed: usize,
    pub stale: usize,
    pub unchecked: usize,
}

impl Workspace {
    pub async fn self_check_counts(&self, filter: &Filter) -> Result<CheckCounts> {
        let (mut db, catalog) = self.snapshot().await?;
        let ids = filtered_ids(&mut db, &catalog, filter).await?;
        let states = |log: &Log| {
            let sample = Sample::current(log)?;
            let state = |part| CheckView::of(log, &sample, part).map(|it| (it.opinion.decision, it.stale, it.open));
            Ok(Some(Vec::from_iter(parts(&sample).into_iter().map(state))))
        };
        let mut counts = CheckCounts::default();
        for state in scan(&mut db, &ids, &Job::default(), states).await?.into_iter().flatten() {
            *match state {
                None => &mut counts.unchecked,
                Some((_, true, _)) => &mut counts.stale,
                Some((Decision::Pass, ..)) => &mut counts.passed,
                Some((.., false)) => &mut counts.dismissed,
                Some((Decision::Fail, ..)) => &mut counts.failed,
                Some((Decision::Doubt, ..)) => &mut counts.doubtful,
            } += 1;
        }
        Ok(counts)
    }
}
