//! The built-in reader as the source of a run's predictions.

use std::path::Path;

use errata_reader::Reading;
use tokio::task::block_in_place;

use super::faults::{Fault, RetryPolicy};
use crate::base::error::Result;
use crate::features::reading::{Reader, has_models};
use crate::model::Sample;
use crate::store::Workspace;

/// The model's name, in `predict --model` and in the run's records.
pub const READER_MODEL: &str = "reader";

/// A reading, with the id of the models that made it.
pub(super) struct ModelsReading {
    pub reading: Reading,
    pub models: String,
}

/// Gives each sample's stored reading, and reads the images that the present models have not read.
pub(super) struct Readings {
    workspace: Workspace,
    /// An error if there are no models. The stored readings can be used all the same.
    reader: Result<Reader>,
}

impl Readings {
    pub fn new(workspace: Workspace, models: &Path) -> Result<Self> {
        match block_in_place(|| Reader::load(models)) {
            Err(error) if has_models(models) => Err(error),
            reader => Ok(Self { workspace, reader }),
        }
    }

    /// The id of the present models, if there are any.
    pub fn models(&self) -> Option<&str> {
        self.reader.as_ref().ok().map(Reader::id)
    }

    pub async fn of(&self, id: &str, sample: &Sample) -> Result<ModelsReading, Fault> {
        let stored = self.workspace.reading_of(&mut self.workspace.begin_read().await?, sample).await?;
        if let Some(stored) = stored.filter(|stored| self.models().is_none_or(|models| models == stored.model)) {
            return Ok(ModelsReading { reading: stored.reading, models: stored.model });
        }
        let reader = self.reader.as_ref().map_err(|error| RetryPolicy::Stop.for_error(error.clone()))?;
        let (reading, _) = self.workspace.read_image(reader, &[id.to_owned()]).await?;
        Ok(ModelsReading { reading, models: reader.id().to_owned() })
    }
}
