//! `completions`: scripts that complete commands and flags in a shell.

use std::error::Error;

use clap::{Command, CommandFactory};
use clap_complete::Shell;

use super::arguments::Arguments;
use super::terminal::print_line;

pub fn print_completions(shell: Shell) -> Result<(), Box<dyn Error>> {
    // The optional WS and its flag are left out, because with it zsh would look for the command in the second word.
    let whole = Arguments::command();
    let mut commands = Command::new("errata")
        .version(env!("CARGO_PKG_VERSION"))
        .args(whole.get_arguments().filter(|argument| argument.is_global_set()))
        .subcommands(whole.get_subcommands());
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut commands, "errata", &mut script);
    Ok(print_line(String::from_utf8(script)?.trim_end())?)
}
