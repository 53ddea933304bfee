//! The built-in reader as the source of a run's predictions.

use std::path::PathBuf;

use errata_reader::Reading;
use tokio::sync::OnceCell;
use tokio::task::block_in_place;

use super::faults::{Fault, RetryPolicy};
use crate::features::reading::Reader;
use crate::model::Sample;
use crate::store::Workspace;

/// The model's name, in `predict --model` and in the run's records.
pub const READER_MODEL: &str = "reader";

/// Gives each sample's stored reading, and reads the images that have none.
pub(super) struct Readings {
    workspace: Workspace,
    models: PathBuf,
    reader: OnceCell<Reader>,
}

impl Readings {
    pub fn new(workspace: Workspace, models: PathBuf) -> Self {
        Self { workspace, models, reader: OnceCell::new() }
    }

    pub async fn of(&self, id: &str, sample: &Sample) -> Result<Reading, Fault> {
        let stored = self.workspace.reading_of(&mut self.workspace.begin_read().await?, sample).await?;
        if let Some(stored) = stored {
            return Ok(stored.reading);
        }
        let load = || async { block_in_place(|| Reader::load(&self.models)) };
        let reader = self.reader.get_or_try_init(load).await.map_err(|error| RetryPolicy::Stop.for_error(error))?;
        let (reading, _) = self.workspace.read_image(reader, &[id.to_owned()]).await?;
        Ok(reading)
    }
}
