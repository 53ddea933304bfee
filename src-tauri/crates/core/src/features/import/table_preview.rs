//! The preview of a table, with its rows compared against the workspace's samples.

use std::path::Path;

use tokio::task::block_in_place;

use super::ImportRequest;
use super::matching::known::{KnownSampleLookup, known_samples};
use crate::base::error::Result;
use crate::formats::table::TablePreview;
use crate::store::Workspace;

pub async fn preview_table(workspace: Option<&Workspace>, request: &ImportRequest) -> Result<TablePreview> {
    let known = match workspace {
        Some(workspace) => known_samples(&mut workspace.begin_read().await?).await?,
        None => Vec::new(),
    };
    block_in_place(|| {
        let lookup = KnownSampleLookup::new(&known);
        let is_known = |id: Option<&str>, written: &str, file: &Path| -> Result<bool> {
            Ok(lookup.named(id, written, file)?.is_some())
        };
        TablePreview::of(request.read_options()?, request.folder(), &is_known)
    })
}
