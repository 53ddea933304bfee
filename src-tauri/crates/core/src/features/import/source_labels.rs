//! A remembered source as it is now, with its samples matched to the workspace's. An export writes corrections into it.

use std::path::Path;

use super::matching::Matched;
use super::matching::samples::{label_fingerprint, labels_of};
use super::plan::PlannedSet;
use super::{ImportRequest, PlanRow, plan_set};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::formats::reading::SourceSample;
use crate::model::log::Log;
use crate::store::Workspace;

pub(crate) struct SourceLabels {
    set: PlannedSet,
    matched: Matched,
}

impl SourceLabels {
    pub async fn read(workspace: &Workspace, request: &ImportRequest, job: &Job) -> Result<Self> {
        let plan = plan_set(Some(workspace), None, request, job).await?;
        Ok(Self { set: plan.set.expect("a set was planned"), matched: plan.matched })
    }

    pub fn request(&self) -> &ImportRequest {
        &self.set.request
    }

    /// The folder that its images' paths start from.
    pub fn root(&self) -> &Path {
        &self.set.root
    }

    pub fn plan(&self) -> &[PlanRow] {
        &self.set.plan
    }

    pub fn samples(&self) -> impl Iterator<Item = Result<SourceSample>> {
        self.set.samples.iter().map(|sample| Ok(sample?.1))
    }

    /// What the source has for the workspace's sample with this id.
    pub fn sample(&self, id: &str) -> Result<Option<SourceSample>> {
        self.matched.ids.index_of(id).map_or(Ok(None), |index| self.set.samples.get(index))
    }
}

/// Whether the source's label is one that the workspace has or has imported, or there is none.
pub(crate) fn has_label_of(log: &Log, source: &SourceSample) -> Result<bool> {
    let label = label_fingerprint(source.label.as_deref(), source.page.as_ref());
    Ok(label.is_none() || labels_of(log)?.iter().any(|known| Some(*known) == label))
}
