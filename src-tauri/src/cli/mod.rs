//! The command line. docs/command-line.md is its manual.

mod arguments;
mod auditing;
mod calling;
mod commands;
mod completions;
mod conflicts;
mod curation;
mod engine;
mod exporting;
mod mapping;
mod page_tables;
mod tables;
mod team;
mod terminal;

use std::error::Error;

use arguments::{AnyCommand, Arguments, Command};
use clap::{CommandFactory, Parser};
pub use completions::print_completions;
use errata_api::{Demo, UserSettings};
use errata_core::{ErrorCode, Job};
pub use terminal::warn;

use crate::window::Start;

pub enum Invocation {
    Window(Start),
    Command { command: Box<Command>, json: bool },
    Completions(clap_complete::Shell),
}

fn wrong_usage(message: impl std::fmt::Display) -> ! {
    Arguments::command().error(clap::error::ErrorKind::InvalidSubcommand, message).exit()
}

/// Exits with 2 on wrong usage.
pub fn invocation() -> Invocation {
    let Arguments { workspace, command, json } = Arguments::parse();
    match (command, workspace) {
        (Some(_), Some(word)) => wrong_usage(format!("the command comes first, before '{}'", word.display())),
        (Some(AnyCommand::Demo { pages }), None) => {
            Invocation::Window(Start::Demo(if pages { Demo::Pages } else { Demo::Screenshots }))
        }
        (Some(AnyCommand::Headless(command)), None) => Invocation::Command { command, json },
        (Some(AnyCommand::Completions { shell }), None) => Invocation::Completions(shell),
        (None, Some(word)) if word.extension().is_none() && !word.exists() => {
            wrong_usage(format!("'{}' is neither a command nor a workspace file", word.display()))
        }
        (None, workspace) => Invocation::Window(workspace.map_or(Start::Screen, Start::Workspace)),
    }
}

pub fn run(command: Box<Command>, json: bool, home: &UserSettings) -> Result<std::process::ExitCode, Box<dyn Error>> {
    errata_core::use_command_line_wording();
    if let Command::Metric { metric } = *command {
        errata_core::pages::answer_lines(metric, std::io::stdin(), std::io::stdout())?;
        return Ok(std::process::ExitCode::SUCCESS);
    }
    let job = Job::default();
    let context = commands::Context { home, job: &job };
    let runtime = tokio::runtime::Runtime::new()?;
    let output = terminal::with_progress(&job, || runtime.block_on(context.run(*command))).map_err(with_flag)?;
    Ok(output.print(json)?)
}

/// Core's messages serve the window too, so the flag that gets past an error is added here.
fn with_flag(error: Box<dyn Error>) -> Box<dyn Error> {
    match error.downcast_ref::<errata_core::Error>().map(|error| error.code) {
        Some(ErrorCode::BrokenLines) => {
            format!("{error} --skip-invalid passes over such lines, and lists them.").into()
        }
        Some(ErrorCode::OutsideFolder) => format!("{error} --images DIR allows a folder.").into(),
        Some(ErrorCode::FolderNotEmpty | ErrorCode::FileExists) => format!("{error} --overwrite allows it.").into(),
        Some(ErrorCode::Blocked) => format!("{error} `errata check` lists the findings.").into(),
        _ => error,
    }
}
