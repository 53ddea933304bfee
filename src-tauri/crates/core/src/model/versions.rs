//! The frozen versions that a workspace's log holds.

use super::log::Field;
use super::stored::Frozen;
use super::{Catalog, free_name};
use crate::base::error::Result;

/// In place of a version's name: the set as first imported.
pub const ORIGINAL: &str = "original";
/// In place of a version's name: the set as it is now.
pub const CURRENT: &str = "current";

/// Every frozen version, oldest first.
///
/// If two copies froze a version under one name, the one that was in this copy first keeps the name, because a version
/// never changes. The other gets a number.
pub(crate) fn frozen(catalog: &Catalog) -> Result<Vec<Frozen>> {
    let histories = catalog.log.histories().filter(|(slot, _)| matches!(slot.field, Field::Version(_)));
    let mut edits: Vec<_> = histories.flat_map(|(_, history)| history.distinct_heads()).collect();
    edits.sort_by_key(|edit| edit.seq);
    let mut versions: Vec<(i64, Frozen)> = Vec::new();
    for edit in edits {
        let mut frozen: Frozen = edit.read()?;
        let is_taken = |name: &str| versions.iter().any(|(_, earlier)| earlier.version.name == name);
        frozen.version.name = free_name(&frozen.version.name, is_taken);
        versions.push((edit.position(), frozen));
    }
    versions.sort_by_key(|(place, _)| *place);
    Ok(versions.into_iter().map(|(_, frozen)| frozen).collect())
}
