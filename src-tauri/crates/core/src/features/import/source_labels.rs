//! A remembered source as it is now, with its samples matched to the workspace's. An export writes corrections into it.

use std::collections::HashSet;
use std::path::Path;

use super::matching::Matched;
use super::plan::PlannedSet;
use super::{ImportRequest, PlanRow, plan_set};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::formats::reading::SourceSample;
use crate::model::log::{Field, Log};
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

    /// Whether the source's label is one that the sample has or has had. Having none counts too, unless files were left
    /// unread that may hold it.
    pub fn has_label_of(&self, log: &Log, source: &SourceSample) -> bool {
        let texts = log.histories().filter(|(slot, _)| matches!(slot.field, Field::Label | Field::Content));
        let known: HashSet<&str> = texts.flat_map(|(_, history)| history.0).map(|edit| &*edit.value).collect();
        let theirs = match &source.page {
            Some(page) => Vec::from_iter(page.regions().filter_map(|region| region.content.as_ref())),
            None => Vec::from_iter(&source.label),
        };
        (self.set.is_whole || !theirs.is_empty()) && theirs.iter().all(|text| known.contains(&*to_json(text)))
    }
}
