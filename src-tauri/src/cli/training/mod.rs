//! `synth`: the commands that generate training data.

mod capture;
mod charts;
mod pairs;
mod render;

use clap::Subcommand;
use errata_core::training::GeneratedSetReport;

use super::context::{Context, Outcome};
use super::flags::OnWorkspace;
use super::terminal::Output;
use super::text::counted;

#[derive(Subcommand)]
pub enum Command {
    /// Write samples as a camera would have photographed them, with their labels, as a new set
    Capture(OnWorkspace<capture::Capture>),
    /// Print each run's score on the sources, its score on their captures, and the drop
    Compare(OnWorkspace<capture::CompareCaptures>),
    /// Draw charts from made-up tables, in full and with their text masked, as a new set
    Charts(charts::Charts),
    /// Damage approved labels, and write training pairs for a model that checks labels
    Pairs(OnWorkspace<pairs::Pairs>),
    /// Draw a picture of a sample's label, a page's layout or one region
    Render(OnWorkspace<render::Render>),
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::Capture(arguments) => context.with_workspace(arguments, capture::run).await,
        Command::Compare(arguments) => context.with_workspace(arguments, capture::compare).await,
        Command::Charts(flags) => charts::run(context, flags).await,
        Command::Pairs(arguments) => context.with_workspace(arguments, pairs::run).await,
        Command::Render(arguments) => context.with_workspace(arguments, render::run).await,
    }
}

/// The result of a command that wrote a new set.
fn set_output(report: GeneratedSetReport) -> Output {
    let text = format!("Wrote {} to {}.", counted(report.samples, "sample"), report.folder);
    Output::new(text, &report).with_notices(report.notices)
}
