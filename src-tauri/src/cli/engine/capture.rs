//! `synth capture` and `synth compare`.

use clap::Args;
use errata_core::scores::CaptureDrop;
use errata_core::training::{CaptureOptions, CaptureRequest, Strength, Surface};
use errata_core::{TextMetric, Workspace};

use super::made;
use crate::cli::arguments::named;
use crate::cli::commands::{Context, Outcome};
use crate::cli::tables::{counted, figure, judge, table, word};
use crate::cli::terminal::Output;

#[derive(Args)]
pub struct Capture {
    /// A new or empty folder, or that of an earlier set
    #[arg(value_name = "DIR")]
    folder: String,
    /// Only the samples that pass, such as 'category:P01 status:approved'
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    filter: String,
    /// Another seed gives other captures
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Captures of each sample
    #[arg(long, value_name = "N", default_value_t = 1)]
    copies: u32,
    /// light, medium or strong
    #[arg(long, default_value = "medium", value_parser = named::<Strength>)]
    strength: Strength,
    /// paper or screen [default: a screen for text and code, else paper]
    #[arg(long, value_parser = named::<Surface>)]
    surface: Option<Surface>,
    /// Write even though the folder has other content
    #[arg(long)]
    overwrite: bool,
}

#[derive(Args)]
pub struct CleanAgainstCaptured {
    /// ned, cer, wer or exact [default: Overall for pages, else the scheme's]
    #[arg(long, value_parser = named::<TextMetric>)]
    metric: Option<TextMetric>,
}

fn row(it: &CaptureDrop) -> Vec<String> {
    let measure = match (&it.judge, it.metric) {
        (Some(by), _) => format!("mean score by {}", judge(by)),
        (None, Some(metric)) => word(&metric),
        (None, None) => "overall".into(),
    };
    let figures = [it.clean, it.captured, it.drop].map(figure);
    [it.run_name.clone(), measure, it.pairs.to_string()].into_iter().chain(figures).collect()
}

impl Context<'_> {
    pub(super) async fn capture(&self, workspace: &Workspace, flags: Capture) -> Outcome {
        let Capture { folder, filter, seed, copies, strength, surface, overwrite } = flags;
        let options = CaptureOptions { filter: filter.parse()?, seed, strength, surface };
        Ok(made(workspace.write_captures(&CaptureRequest { folder, overwrite, copies, options }, self.job).await?))
    }

    pub(super) async fn compare_captures(&self, workspace: &Workspace, flags: CleanAgainstCaptured) -> Outcome {
        let comparison = workspace.compare_captures(flags.metric).await?;
        let text = match (comparison.captures, &comparison.runs[..]) {
            (0, _) => {
                "No sample has a capture here. Import what `errata synth capture` wrote into this workspace.".into()
            }
            (captures, []) => format!(
                "The workspace has {}, but no run has read both one and its source. Extend a run with `errata predict` or `errata add-run`.",
                counted(captures, "capture")
            ),
            (_, runs) => table(&["run", "measure", ">pairs", ">clean", ">captured", ">drop"], runs.iter().map(row)),
        };
        Ok(Output::new(text, &comparison))
    }
}
