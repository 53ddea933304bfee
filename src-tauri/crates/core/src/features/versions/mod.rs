//! Versions: named, frozen states of the set, and the differences between any two.

mod diff;
mod freeze;
mod revert;
mod scheme_changes;
mod scheme_wording;
mod statements;

pub use diff::{DiffRequest, Difference, FieldChange, Placing, Presence, RunEffect, SampleChanges, SampleEffect};
pub use freeze::FreezeRequest;
pub use revert::RevertRequest;

use crate::base::error::Result;
pub use crate::model::stored::Version;
use crate::model::versions::frozen;
pub use crate::model::versions::{CURRENT, ORIGINAL};
use crate::store::Workspace;

impl Workspace {
    /// Every version, oldest first.
    pub async fn versions(&self) -> Result<Vec<Version>> {
        let (_, catalog) = self.snapshot().await?;
        Ok(frozen(&catalog)?.into_iter().map(|frozen| frozen.version).collect())
    }
}
