//! `synth`, the data engine's generators. Scripts depend on these names: add to them, and never rename one.

mod capture;

mod charts;

mod pairs;

mod render;

use clap::Subcommand;
use errata_core::training::MadeReport;

use super::commands::{Context, Outcome};
use super::tables::counted;
use super::terminal::Output;

#[derive(Subcommand)]
pub enum Synth {
    /// Write samples as a camera would have taken them, with their labels carried along
    Capture(super::arguments::On<capture::Capture>),
    /// Print what each run loses between samples and their captures
    Compare(super::arguments::On<capture::CleanAgainstCaptured>),

    /// Draw charts from made-up tables, in full and with their text masked
    Charts(charts::Charts),
    /// Damage approved labels, and write training pairs for a checker
    Pairs(super::arguments::On<pairs::Pairs>),
    /// Draw a sample's label as a picture
    Render(super::arguments::On<render::Render>),
}

impl Context<'_> {
    pub async fn synth(&self, command: Synth) -> Outcome {
        match command {
            Synth::Capture(on) => self.within(on, Self::capture).await,
            Synth::Compare(on) => self.within(on, Self::compare_captures).await,

            Synth::Charts(flags) => self.synth_charts(flags).await,
            Synth::Pairs(on) => self.within(on, Self::damaged_pairs).await,
            Synth::Render(on) => self.within(on, Self::render).await,
        }
    }
}

fn made(report: MadeReport) -> Output {
    let text = format!("Wrote {} to {}.", counted(report.samples, "sample"), report.folder);
    Output::new(text, &report).with_notices(report.notices)
}
