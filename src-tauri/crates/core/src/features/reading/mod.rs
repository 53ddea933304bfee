//! The built-in reader in a workspace: its models, the job that reads the images, and what it reads as text.
//! docs/reader.md is the manual.

mod download;
mod job;
mod models;
mod order;
mod packed;
mod prediction;

pub use download::{FetchedModels, fetch_models};
pub use job::ReadReport;
pub use models::{Reader, has_models};
pub(crate) use prediction::ReaderOutput;
use serde::Serialize;
use ts_rs::TS;

use crate::base::error::Result;
use crate::store::Workspace;
use crate::store::readings::{count_read, unread_samples};

/// How much of a set has been read. Rejected samples do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct ReadCounts {
    pub images: usize,
    pub read: usize,
}

impl Workspace {
    pub async fn read_counts(&self) -> Result<ReadCounts> {
        let (images, read) = count_read(&mut self.begin_read().await?).await?;
        Ok(ReadCounts { images, read })
    }

    pub async fn unread_samples(&self) -> Result<Vec<String>> {
        unread_samples(&mut self.begin_read().await?).await
    }
}
