//! Named states of the set, which nothing that comes later changes, and the differences between any two.

mod diff;
mod freeze;
mod scheme_changes;

pub use diff::{
    DiffRequest, Difference, FieldChange, Placing, Presence, RevertRequest, RunEffect, SampleChanges, SampleEffect,
};
pub use freeze::FreezeRequest;

use crate::base::error::Result;
pub use crate::model::stored::Version;
use crate::model::versions::frozen;
pub use crate::model::versions::{CURRENT, ORIGINAL};
use crate::store::Workspace;

impl Workspace {
    /// Oldest first.
    pub async fn versions(&self) -> Result<Vec<Version>> {
        Ok(frozen(&self.snapshot().await?.1)?.into_iter().map(|frozen| frozen.version).collect())
    }
}
