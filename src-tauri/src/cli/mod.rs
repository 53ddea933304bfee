//! The command line. It parses a command, calls core and prints the result. docs/command-line.md is its manual.
//!
//! Each group of commands is a module named after its feature in core. A group has a `Command` enum, a struct of
//! flags for each command, and a `run` function. Scripts depend on the names of commands and flags: add to them, and
//! never rename one.

mod arguments;
mod completions;
mod context;
mod flags;
mod format_help;
#[cfg(test)]
mod reference;
mod terminal;
mod text;

mod audit;
mod backup;
mod doubts;
mod edits;
mod export;
mod gold;
mod import;
mod inference;
mod pages;
mod reading;
mod report;
mod review;
mod scores;
mod serving;
mod spot_check;
mod team;
mod training;
mod validation;
mod versions;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use arguments::{AnyCommand, Arguments, Command};
use clap::{CommandFactory, Parser};
pub use completions::print_completions;
use context::Context;
use errata_api::{Demo, UserSettings};
use errata_core::{ErrorCode, Job};
pub use serving::serve;
pub use terminal::warn;

/// What the window shows first.
#[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window reads it"))]
pub enum Start {
    Screen,
    Workspace { path: PathBuf, sample: Option<String> },
    Demo(Demo),
}

/// What the program was started to do.
pub enum Invocation {
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window reads it"))]
    Window(Start),
    Serve {
        flags: Box<serving::Serve>,
        json: bool,
    },
    Command {
        command: Box<Command>,
        json: bool,
    },
    Completions(clap_complete::Shell),
}

/// Prints the message as clap prints its own, and exits with 2.
fn wrong_usage(message: impl std::fmt::Display) -> ! {
    Arguments::command().error(clap::error::ErrorKind::InvalidSubcommand, message).exit()
}

/// Parses the program's arguments. It exits with 2 on wrong usage.
pub fn invocation() -> Invocation {
    let Arguments { workspace, sample, command, json } = Arguments::parse();
    match (command, workspace) {
        (Some(_), Some(word)) => wrong_usage(format!("the command comes first, before '{}'", word.display())),
        (Some(AnyCommand::Demo { pages }), None) => {
            Invocation::Window(Start::Demo(if pages { Demo::Pages } else { Demo::Screenshots }))
        }
        (Some(AnyCommand::Serve(flags)), None) => Invocation::Serve { flags, json },
        (Some(AnyCommand::Headless(command)), None) => Invocation::Command { command, json },
        (Some(AnyCommand::Completions { shell }), None) => Invocation::Completions(shell),
        (None, Some(word)) if word.extension().is_none() && !word.exists() => {
            wrong_usage(format!("'{}' is neither a command nor a workspace file", word.display()))
        }
        (None, workspace) => {
            Invocation::Window(workspace.map_or(Start::Screen, |path| Start::Workspace { path, sample }))
        }
    }
}

/// Runs a command that needs no window, and prints its result.
pub fn run(command: Box<Command>, json: bool, settings: &UserSettings) -> Result<ExitCode, Box<dyn Error>> {
    errata_core::use_command_line_wording();
    if let Command::Pages(command) = *command {
        return pages::run(command);
    }
    let job = Job::default();
    let context = Context { settings, job: &job };
    let runtime = tokio::runtime::Runtime::new()?;
    let output = terminal::with_progress(&job, || runtime.block_on(command.run(&context))).map_err(with_next_step)?;
    Ok(output.print(json)?)
}

/// Adds the flag or command that gets past an error. The window offers a control for the same error codes.
fn with_next_step(error: Box<dyn Error>) -> Box<dyn Error> {
    let next_step = match error.downcast_ref::<errata_core::Error>().map(|error| error.code) {
        Some(ErrorCode::BrokenLines) => "--skip-invalid passes over such lines, and lists them.",
        Some(ErrorCode::OutsideFolder) => "--images DIR allows a folder.",
        Some(ErrorCode::FolderNotEmpty | ErrorCode::FileExists) => "--overwrite allows it.",
        Some(ErrorCode::PathIds) => "--with-path-ids allows them.",
        Some(ErrorCode::Blocked) => "`errata check` lists the findings.",
        _ => return error,
    };
    format!("{error} {next_step}").into()
}
