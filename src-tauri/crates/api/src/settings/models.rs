//! Where a person keeps the built-in reader's models.

use std::path::{Path, PathBuf};

use errata_core::reading::{FetchedModels, fetch_models};
use errata_core::{Job, Result};
use serde_json::json;

use super::UserSettings;
use super::file::parse_value;

/// The key of the folder that the person chose.
const MODELS: &str = "models";

impl UserSettings {
    /// The folder that `ERRATA_MODELS` names, else the one that the person chose, else the one that models are fetched to.
    pub fn models_folder(&self) -> PathBuf {
        let chosen = || parse_value(self.file().read().get(MODELS));
        named_by_environment().or_else(chosen).unwrap_or_else(|| self.own_models_folder())
    }

    /// Fetches the models into `folder`, else the one that `ERRATA_MODELS` names, else Errata's own. In the last case a
    /// folder that was chosen earlier is no longer used.
    pub async fn fetch_models(&self, folder: Option<PathBuf>, job: &Job) -> Result<FetchedModels> {
        let named = folder.or_else(named_by_environment);
        let folder = named.clone().unwrap_or_else(|| self.own_models_folder());
        let fetched = fetch_models(&folder, std::env::var("HF_ENDPOINT").ok().as_deref(), job).await?;
        if named.is_none() {
            self.set_models_folder(None)?;
        }
        Ok(fetched)
    }

    pub(crate) fn set_models_folder(&self, folder: Option<&Path>) -> Result<()> {
        self.file().change(|settings| drop(settings.insert(MODELS.into(), json!(folder.map(Path::to_string_lossy)))))
    }

    fn own_models_folder(&self) -> PathBuf {
        self.data.join("models")
    }
}

fn named_by_environment() -> Option<PathBuf> {
    std::env::var_os("ERRATA_MODELS").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}
