//! The checks that a new patch may replace the file at its path.

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;

use super::reading::{is_patch, read};
use crate::base::error::{ErrorCode, Result, input_error};
use crate::features::output::OutputRecord;
use crate::files::text::read_start;
use crate::model::log::Header;
use crate::store::Workspace;

/// The part of a patch's first line that says what wrote it.
#[derive(Deserialize)]
struct PatchOrigin {
    written_by: OutputRecord,
}

/// Fails if something other than a patch is at the path. It may be a workspace, so `overwrite` does not lift this.
pub(super) fn require_patch_or_nothing(path: &Path) -> Result<()> {
    if path.exists() && !(path.is_file() && is_patch(path)?) {
        let error = input_error!(
            "something that is no patch is there. Choose another name.",
            "该位置已有不是补丁的内容，请换一个名字。"
        );
        return Err(error.at(path.display()));
    }
    Ok(())
}

impl Workspace {
    /// Fails unless any patch at the path is this workspace's own, written with the same options.
    ///
    /// `own` are this workspace's batches, and `wanted` those of the new patch.
    pub(super) async fn require_same_patch(
        &self,
        path: &Path,
        new: &OutputRecord,
        own: &[Header],
        wanted: &[&Header],
    ) -> Result<()> {
        if !path.exists() {
            return Ok(());
        }
        let old = tokio::task::block_in_place(|| read(path)).ok().map(|old| old.headers);
        let is_among =
            |ids: HashSet<&String>| old.as_ref().is_some_and(|old| old.iter().all(|header| ids.contains(&header.id)));
        let title = read_start(path)?.lines().next().and_then(|line| serde_json::from_str::<PatchOrigin>(line).ok());
        let is_same = match title {
            // Someone else's patch may have been joined on to it.
            Some(PatchOrigin { written_by }) => {
                is_among(own.iter().map(|header| &header.id).collect())
                    && self.may_replace(Some(&written_by), new).await?
            }
            // The first release recorded nothing, so its patch is replaced only by one that holds all of it.
            None => is_among(wanted.iter().map(|header| &header.id).collect()),
        };
        if is_same {
            return Ok(());
        }
        let error = input_error!(
            "another patch is there, which may hold work that this one would not. Choose another name, or allow overwriting.",
            "该位置已有另一个补丁，其中可能有本补丁不包含的工作。请换一个名字，或允许覆盖。"
        );
        Err(error.coded(ErrorCode::FileExists).at(path.display()))
    }
}
