//! Tests of the command line as a script uses it, with no display.

mod audit;
mod demo;
#[cfg(unix)]
mod endurance;
mod errors;
mod folders;
mod json_shapes;
mod metric;
#[cfg(target_os = "linux")]
mod network;
mod serving;
mod shell;
mod terminal;
