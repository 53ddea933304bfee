//! Progress over time: on which days samples were reviewed, and labels changed.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::store::Workspace;
use crate::store::queries::progress::{FirstWork, first_work};

/// A sample counts once as reviewed and once as changed, each on the first day.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct DayOfWork {
    /// As `YYYY-MM-DD`.
    pub day: String,
    pub reviewed: usize,
    pub changed: usize,
}

/// The samples behind one of the figures of a `DayOfWork`.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct WorkRequest {
    pub minutes_ahead_of_utc: i32,
    pub is_review: bool,
    /// Null means every day.
    pub day: Option<String>,
}

impl Workspace {
    /// The days on which people worked, the earliest first.
    pub async fn days_of_work(&self, minutes_ahead_of_utc: i32, job: &Job) -> Result<Vec<DayOfWork>> {
        let work = first_work(&mut self.snapshot_for(job).await?.0, minutes_ahead_of_utc).await?;
        let counted = |of_one_day: &[FirstWork]| {
            let reviewed = of_one_day.iter().filter(|work| work.is_review).count();
            DayOfWork { day: of_one_day[0].day.clone(), reviewed, changed: of_one_day.len() - reviewed }
        };
        Ok(work.chunk_by(|a, b| a.day == b.day).map(counted).collect())
    }

    pub async fn samples_worked_on(&self, request: &WorkRequest, job: &Job) -> Result<Vec<String>> {
        let mut work = first_work(&mut self.snapshot_for(job).await?.0, request.minutes_ahead_of_utc).await?;
        work.retain(|work| {
            work.is_review == request.is_review && request.day.as_ref().is_none_or(|day| *day == work.day)
        });
        Ok(work.into_iter().map(|work| work.sample).collect())
    }
}
