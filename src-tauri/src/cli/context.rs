//! What every command is given, and the opening and closing of its workspace.

use std::error::Error;
use std::path::PathBuf;

use errata_api::UserSettings;
use errata_core::{Job, Workspace};

use super::flags::{AuthorFlag, ModelsFlag, OnWorkspace};
use super::terminal::{Output, warn};

pub type Outcome = Result<Output, Box<dyn Error>>;

pub struct Context<'a> {
    pub settings: &'a UserSettings,
    /// The job whose progress the terminal shows.
    pub job: &'a Job,
}

impl Context<'_> {
    /// Opens the workspace, runs the command on it, and closes it whether or not the command failed.
    pub async fn with_workspace<Flags: clap::Args>(
        &self,
        arguments: OnWorkspace<Flags>,
        command: impl AsyncFnOnce(&Self, &Workspace, Flags) -> Outcome,
    ) -> Outcome {
        let workspace = Workspace::open(&arguments.workspace).await?;
        note_migration(&workspace);
        let outcome = match command(self, &workspace, arguments.flags).await {
            Ok(output) => Ok(output),
            Err(error) => Err(diagnose(&workspace, error).await),
        };
        workspace.close().await;
        outcome
    }

    /// The folder that `--models` gave, else the user's own.
    pub fn models_folder(&self, flag: ModelsFlag) -> PathBuf {
        flag.models.unwrap_or_else(|| self.settings.models_folder())
    }

    /// The name that `--author` gave, else the user's own.
    pub fn author(&self, flag: AuthorFlag) -> String {
        match flag.author {
            Some(name) => name.trim().to_owned(),
            None => self.settings.author(),
        }
    }
}

/// Lets the workspace look into an error of core's, which may come from damage to its file.
async fn diagnose(workspace: &Workspace, error: Box<dyn Error>) -> Box<dyn Error> {
    match error.downcast::<errata_core::Error>() {
        Ok(error) => workspace.diagnose(*error).await.into(),
        Err(other) => other,
    }
}

/// Tells the user if opening the workspace has upgraded its file.
pub fn note_migration(workspace: &Workspace) {
    if let Some(notice) = workspace.migration_notice() {
        warn(&format!("note: {notice}"));
    }
}
