//! Validation: finding what is wrong with a set as a whole, and what blocks its release. Users know it as the check.

mod facts;
mod finding;
mod near_duplicates;
mod of_images;
mod of_records;
mod perceptual_hash;
mod repairs;

use std::path::Path;

use facts::{ResultFacts, SampleFacts};
pub use finding::Finding;
pub(crate) use near_duplicates::NearDuplicateIndex;
pub(crate) use perceptual_hash::ImageHashes;
pub use repairs::Relinked;
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::model::stored::OddImages;
pub use crate::model::stored::{FindingKind, Waiver};
use crate::model::{Catalog, Status};
use crate::store::version_digest::Digests;
use crate::store::{MissingBatches, Snapshot, Workspace, queries};

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ValidationRequest {
    /// A folder of training images that the set should not overlap.
    pub train: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ValidationReport {
    pub samples: usize,
    pub findings: Vec<Finding>,
    pub blockers: Blockers,
}

/// What has to be zero or false before a version can be frozen. Only findings can be waived.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Blockers {
    pub findings: usize,
    pub stale_verdicts: usize,
    pub rework: usize,
    pub conflicts: usize,
    /// This copy lacks part of the set or of its history, as a share does.
    pub partial_copy: bool,
}

impl Workspace {
    /// Validates the file, the versions and the set. It reads every image.
    pub async fn validate(&self, request: &ValidationRequest, job: &Job) -> Result<ValidationReport> {
        self.verify().await?;
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        Digests::default().verify_all(&mut db, &catalog, job).await?;
        let (report, _) = self.validate_in(&mut db, &catalog, request, job).await?;
        Ok(report)
    }

    /// Validates the set in a rederived snapshot. Also gives the images that are missing or changed, which a version
    /// records.
    pub(crate) async fn validate_in(
        &self,
        db: &mut Snapshot,
        catalog: &Catalog,
        request: &ValidationRequest,
        job: &Job,
    ) -> Result<(ValidationReport, OddImages)> {
        let samples = facts::read(db, catalog, job).await?;
        let roots = self.roots(db).await?;
        let train = request.train.as_deref().filter(|folder| !folder.is_empty()).map(Path::new);
        let (mut findings, odd) = block_in_place(|| of_images::findings(&samples, &roots, train, job))?;
        findings.extend(of_records::findings(&samples, catalog)?);
        findings.sort_by_key(|finding| finding.kind);
        for finding in &mut findings {
            finding.waiver = Waiver::of(catalog, &finding.key)?;
        }
        // A sample counts as rejected while people disagree on rejecting it, so `samples` may lack some.
        let in_conflict = queries::samples::count_in_conflict(db).await?;
        let blockers = Blockers {
            findings: findings.iter().filter(|finding| finding.blocks && finding.waiver.is_none()).count(),
            stale_verdicts: samples.iter().flat_map(|sample| &sample.results).filter(|result| result.is_stale).count(),
            rework: samples.iter().filter(|sample| sample.status == Status::Rework).count(),
            conflicts: in_conflict + catalog.log.conflicts(catalog).count(),
            partial_copy: MissingBatches::read(db).await?.any(),
        };
        Ok((ValidationReport { samples: samples.len(), findings, blockers }, odd))
    }
}
