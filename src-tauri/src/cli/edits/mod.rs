//! The commands that change a workspace by hand: `edit`, `replace`, `settle`, `undo`, `redo`, `run` and `scheme`.

mod conflicts;
mod replace;
mod runs;
mod scheme;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
pub use conflicts::conflict_text;
use errata_core::Workspace;
use errata_core::edits::{Gesture, read_edit_lines};
pub use runs::runs_table;

use super::context::{Context, Outcome};
use super::flags::{AuthorFlag, OnWorkspace};
use super::terminal::Output;
use super::text::changes_made;

#[derive(Subcommand)]
pub enum Command {
    /// Apply edits from JSONL, all or none
    Edit(OnWorkspace<Edit>),
    /// Find and replace across labels, as one step to undo
    Replace(OnWorkspace<replace::Replace>),
    /// Settle conflicts by taking a side, the ancestor or the merge; with no choice, print them
    Settle(OnWorkspace<conflicts::Settle>),
    /// Take back the author's last edit, import or job, and say what it was
    Undo(OnWorkspace<AuthorFlag>),
    /// Bring back what the author last undid, and say what it was
    Redo(OnWorkspace<AuthorFlag>),
    /// List the runs, after changing or removing one if it is named
    Run(OnWorkspace<runs::Run>),
    /// Print the scheme, change it, or add a category or tag
    Scheme(OnWorkspace<scheme::Scheme>),
}

#[derive(Args)]
pub struct Edit {
    /// A file with one edit on each line, such as {"sample": "s1", "label": "text"} [default: standard input]
    file: Option<PathBuf>,
    /// Why the edits are made, for the history and the list of changes
    #[arg(long, default_value = "", hide_default_value = true)]
    reason: String,
    #[command(flatten)]
    author: AuthorFlag,
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::Edit(arguments) => context.with_workspace(arguments, edit).await,
        Command::Replace(arguments) => context.with_workspace(arguments, replace::run).await,
        Command::Settle(arguments) => context.with_workspace(arguments, conflicts::run).await,
        Command::Undo(arguments) => context.with_workspace(arguments, undo).await,
        Command::Redo(arguments) => context.with_workspace(arguments, redo).await,
        Command::Run(arguments) => context.with_workspace(arguments, runs::run).await,
        Command::Scheme(arguments) => context.with_workspace(arguments, scheme::run).await,
    }
}

async fn edit(context: &Context<'_>, workspace: &Workspace, Edit { file, reason, author }: Edit) -> Outcome {
    let lines = match file {
        Some(path) if path != Path::new("-") => {
            let file = errata_core::open_file(&path).map_err(|error| format!("{}: {error}", path.display()))?;
            read_edit_lines(file, &path)?
        }
        _ => read_edit_lines(std::io::stdin(), Path::new("standard input"))?,
    };
    let gesture = Gesture { id: None, reason: &reason };
    let applied = workspace.edit(&context.author(author), &lines, gesture, context.job).await?;
    Ok(Output::new(changes_made(&applied), &applied))
}

async fn undo(context: &Context<'_>, workspace: &Workspace, author: AuthorFlag) -> Outcome {
    let undone = workspace.undo(&context.author(author), context.job).await?;
    Ok(Output::new(format!("Took back {}, made at {}.", undone.what, undone.time), &undone))
}

async fn redo(context: &Context<'_>, workspace: &Workspace, author: AuthorFlag) -> Outcome {
    let redone = workspace.redo(&context.author(author), context.job).await?;
    Ok(Output::new(format!("Brought back {}, made at {}.", redone.what, redone.time), &redone))
}
