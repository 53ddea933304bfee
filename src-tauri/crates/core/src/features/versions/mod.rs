//! Named states of the set, which nothing that comes later changes, and the differences between any two.

mod diff;
mod freeze;
mod scheme_changes;

use std::collections::BTreeMap;

pub use diff::{
    DiffRequest, Difference, FieldChange, Placing, Presence, RevertRequest, RunEffect, SampleChanges, SampleEffect,
};
pub use freeze::FreezeRequest;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::error::Result;
use crate::features::validation::{FindingKind, OddImages, Waiver};
use crate::model::log::Field;
use crate::model::{Catalog, unclaimed};
use crate::store::Workspace;

/// Wherever a version is asked for, these name the set as first imported and as it is now.
pub const ORIGINAL: &str = "original";
pub const CURRENT: &str = "current";

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Version {
    pub name: String,
    pub dataset_id: String,
    pub note: String,
    pub author: String,
    pub time: String,
    pub samples: usize,
    /// The source's licence, README and the like, which its release carries.
    pub statements: Vec<String>,
}

/// A version as the log stores it. This shape is part of the workspace format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Frozen {
    pub version: Version,
    pub heads: Vec<String>,
    /// The findings that were waived, and the warnings.
    pub findings: Vec<KeptFinding>,
    pub odd_images: OddImages,
    /// Each statement file as it was then, in hexadecimal.
    pub statements: BTreeMap<String, String>,
    /// Of all that the version holds. Workspaces of format 3 and earlier stored none.
    pub digest: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct KeptFinding {
    kind: FindingKind,
    message: String,
    samples: Vec<String>,
    waiver: Option<Waiver>,
}

/// Oldest first. Where two copies froze under one name, the one that was here first keeps it, since a version never changes.
pub(crate) fn frozen(catalog: &Catalog) -> Result<Vec<Frozen>> {
    let trails = catalog.log.trails().filter(|(slot, _)| matches!(slot.field, Field::Version(_)));
    let mut edits: Vec<_> = trails.flat_map(|(_, trail)| trail.rivals()).collect();
    edits.sort_by_key(|edit| edit.seq);
    let mut versions: Vec<(i64, Frozen)> = Vec::new();
    for edit in edits {
        let mut frozen: Frozen = edit.read()?;
        let is_taken = |name: &str| versions.iter().any(|(_, earlier)| earlier.version.name == name);
        frozen.version.name = unclaimed(&frozen.version.name, is_taken);
        versions.push((edit.place(), frozen));
    }
    versions.sort_by_key(|(place, _)| *place);
    Ok(versions.into_iter().map(|(_, frozen)| frozen).collect())
}

impl Workspace {
    /// Oldest first.
    pub async fn versions(&self) -> Result<Vec<Version>> {
        Ok(frozen(&self.snapshot().await?.1)?.into_iter().map(|frozen| frozen.version).collect())
    }
}
