//! `backup` and `restore`. They work on the file, so they also serve a workspace that cannot be opened.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::context::{Context, Outcome};
use super::flags::OnWorkspace;
use super::terminal::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Write a checked copy of a workspace, even while it is open elsewhere
    Backup(OnWorkspace<Backup>),
    /// Put a backup in the place of a workspace, and keep the replaced file under another name
    Restore(OnWorkspace<Restore>),
}

#[derive(Args)]
pub struct Backup {
    /// A new file, or a folder in which to write a file named by the time [default: the folder of WS]
    destination: Option<PathBuf>,
}

#[derive(Args)]
pub struct Restore {
    /// The backup; it is only read
    backup: PathBuf,
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::Backup(OnWorkspace { workspace, flags }) => {
            let backup = errata_core::back_up(&workspace, flags.destination.as_deref(), context.job).await?;
            Ok(Output::new(format!("Wrote and checked {}", backup.path), &backup))
        }
        Command::Restore(OnWorkspace { workspace, flags }) => {
            let restored = errata_core::restore(&workspace, &flags.backup, context.job).await?;
            let mut text = format!("Restored {}.", restored.path);
            if let Some(kept) = &restored.kept {
                text += &format!(" What it replaced is kept as {kept}");
            }
            Ok(Output::new(text, &restored))
        }
    }
}
