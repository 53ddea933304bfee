//! The `errata` program: a window and a server, which call the api crate, and a command line, which calls core.

// On Windows, a double click then opens no console. Debug builds keep their console, for the tests.
#![cfg_attr(all(feature = "window", not(debug_assertions)), windows_subsystem = "windows")]

mod allocator;
mod cli;
#[cfg(feature = "window")]
mod platform;
#[cfg(feature = "window")]
mod recovery;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;

use cli::Invocation;
use errata_api::UserSettings;

fn main() -> ExitCode {
    #[cfg(all(windows, feature = "window"))]
    platform::attach_to_callers_console();
    let folder = |base: Option<std::path::PathBuf>| base.unwrap_or_default().join("errata");
    let user = whoami::fallible::username().unwrap_or_else(|_| "unknown".into());
    let settings = UserSettings { config: folder(dirs::config_dir()), data: folder(dirs::data_dir()), user };
    errata_core::keep_chosen_folders_in(settings.config.join("chosen-folders.jsonl"));
    let outcome = match cli::invocation() {
        #[cfg(feature = "window")]
        Invocation::Window(start) => window::run(settings, start).map(|()| ExitCode::SUCCESS),
        #[cfg(not(feature = "window"))]
        Invocation::Window(_) => {
            Err("this build has no window. `errata serve WS` shows a workspace in a browser.".into())
        }
        Invocation::Serve { flags, json } => cli::serve(settings, *flags, json).map(|()| ExitCode::SUCCESS),
        Invocation::Command { command, json } => cli::run(command, json, &settings),
        Invocation::Completions(shell) => cli::print_completions(shell).map(|()| ExitCode::SUCCESS),
    };
    match outcome {
        Ok(code) => code,
        Err(error) => {
            cli::warn(&format!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}
