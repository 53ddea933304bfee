//! Keeping a blind audit blind for guests. While a verdict on a sample waits for its answer, no response to a guest has
//! the runs' marks or scores for that sample.

use std::collections::HashSet;

use errata_core::audit::JudgeComparison;
use errata_core::gold::JudgeChange;
use errata_core::review::{Query, Queue, Row, SampleView};
use errata_core::scores::HeadToHead;
use errata_core::versions::Difference;
use errata_core::{Filter, Job, Result};

use crate::Caller;

/// A response that has marks or scores of single samples.
pub(crate) trait ShowsMarks {
    fn samples(&self) -> Vec<String>;
    fn withhold(&mut self, samples: &HashSet<String>);
}

impl Caller {
    pub(crate) async fn blinded<T: ShowsMarks>(&self, mut response: T) -> Result<T> {
        if self.guest_name().is_some() {
            response.withhold(&self.interactive()?.waiting_for_blind_marks(&response.samples()).await?);
        }
        Ok(response)
    }

    pub(crate) async fn is_blind_to(&self, sample: &str) -> Result<bool> {
        Ok(self.guest_name().is_some()
            && !self.interactive()?.waiting_for_blind_marks(&[sample.into()]).await?.is_empty())
    }

    /// The query as this caller may ask it. A guest is refused the audit's own queue, which names each verdict's run.
    pub(crate) async fn allowed(&self, mut query: Query, job: &Job) -> Result<Query> {
        self.require_owner_if(query.queue == Queue::Audit)?;
        if self.guest_name().is_some() {
            self.interactive()?.blind_query(&mut query, job).await?;
        }
        Ok(query)
    }

    /// The filter as this caller may use it. Each operation that takes a guest's filter passes it through this.
    pub(crate) async fn allowed_filter(&self, mut filter: Filter, job: &Job) -> Result<Filter> {
        if self.guest_name().is_some() {
            self.interactive()?.blind_filter(&mut filter, job).await?;
        }
        Ok(filter)
    }
}

impl ShowsMarks for SampleView {
    fn samples(&self) -> Vec<String> {
        vec![self.id.clone()]
    }

    fn withhold(&mut self, samples: &HashSet<String>) {
        if samples.contains(&self.id) {
            self.withhold_runs();
        }
    }
}

impl ShowsMarks for Vec<Row> {
    fn samples(&self) -> Vec<String> {
        self.iter().map(|row| row.id.clone()).collect()
    }

    fn withhold(&mut self, samples: &HashSet<String>) {
        for row in self.iter_mut().filter(|row| samples.contains(&row.id)) {
            row.score = None;
            row.ned = None;
            row.severe = 0;
        }
    }
}

impl ShowsMarks for HeadToHead {
    fn samples(&self) -> Vec<String> {
        self.samples.iter().flatten().map(|sample| sample.id.clone()).collect()
    }

    fn withhold(&mut self, samples: &HashSet<String>) {
        self.samples.iter_mut().for_each(|listed| listed.retain(|sample| !samples.contains(&sample.id)));
    }
}

impl ShowsMarks for Vec<JudgeComparison> {
    fn samples(&self) -> Vec<String> {
        self.iter().flat_map(|comparison| &comparison.disputes).map(|dispute| dispute.id.clone()).collect()
    }

    fn withhold(&mut self, samples: &HashSet<String>) {
        self.iter_mut().for_each(|comparison| comparison.disputes.retain(|dispute| !samples.contains(&dispute.id)));
    }
}

impl ShowsMarks for JudgeChange {
    fn samples(&self) -> Vec<String> {
        self.fixed.iter().chain(&self.broken).map(|verdict| verdict.sample.clone()).collect()
    }

    fn withhold(&mut self, samples: &HashSet<String>) {
        for listed in [&mut self.fixed, &mut self.broken] {
            listed.retain(|verdict| !samples.contains(&verdict.sample));
        }
    }
}

impl ShowsMarks for Difference {
    fn samples(&self) -> Vec<String> {
        self.samples.iter().map(|changed| changed.sample.clone()).collect()
    }

    fn withhold(&mut self, samples: &HashSet<String>) {
        for changed in self.samples.iter_mut().filter(|changed| samples.contains(&changed.sample)) {
            changed.effects.clear();
            changed.changes.retain(|change| change.run.is_none());
        }
    }
}
