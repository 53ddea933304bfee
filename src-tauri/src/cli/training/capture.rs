//! `synth capture` and `synth compare`.

use clap::Args;
use errata_core::scores::CaptureDrop;
use errata_core::training::{CaptureOptions, CaptureRequest, Strength, Surface};
use errata_core::{DEFAULTS, TextMetric, Workspace};

use super::set_output;
use crate::cli::context::{Context, Outcome};
use crate::cli::flags::{FilterFlag, parse_enum};
use crate::cli::terminal::Output;
use crate::cli::text::{counted, figure, judge_name, plain, row, table};

#[derive(Args)]
pub struct Capture {
    /// A new or empty folder, or one that this command wrote
    #[arg(value_name = "DIR")]
    folder: String,
    #[command(flatten)]
    filter: FilterFlag,
    /// The seed; another seed gives other captures
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// How many captures to make of each sample
    #[arg(long, value_name = "N", default_value_t = DEFAULTS.capture_copies)]
    copies: u32,
    /// How strongly to distort the images: light, medium or strong
    #[arg(long, default_value = "medium", value_parser = parse_enum::<Strength>)]
    strength: Strength,
    /// What is photographed: paper or screen [default: a screen for text and code, else paper]
    #[arg(long, value_parser = parse_enum::<Surface>)]
    surface: Option<Surface>,
    /// Write even though the folder has other content
    #[arg(long)]
    overwrite: bool,
}

#[derive(Args)]
pub struct CompareCaptures {
    /// The metric to compare by: ned, cer, wer or exact [default: Overall for pages, else the scheme's]
    #[arg(long, value_parser = parse_enum::<TextMetric>)]
    metric: Option<TextMetric>,
}

pub async fn run(context: &Context<'_>, workspace: &Workspace, flags: Capture) -> Outcome {
    let Capture { folder, filter, seed, copies, strength, surface, overwrite } = flags;
    let options = CaptureOptions { filter: filter.parse()?, seed, strength, surface };
    let request = CaptureRequest { folder, overwrite, copies, options };
    Ok(set_output(workspace.write_captures(&request, context.job).await?))
}

pub async fn compare(context: &Context<'_>, workspace: &Workspace, flags: CompareCaptures) -> Outcome {
    let comparison = workspace.compare_captures(flags.metric, context.job).await?;
    let text = if comparison.captures == 0 {
        "No sample has a capture here. Import what `errata synth capture` wrote into this workspace.".into()
    } else if comparison.runs.is_empty() {
        format!(
            "The workspace has {}, but no run has read both one and its source. Extend a run with `errata predict` or `errata add-run`.",
            counted(comparison.captures, "capture")
        )
    } else {
        table(&["run", "measure", ">pairs", ">clean", ">captured", ">drop"], comparison.runs.iter().map(run_row))
    };
    Ok(Output::new(text, &comparison))
}

fn run_row(run: &CaptureDrop) -> Vec<String> {
    let measure = match (&run.judge, run.metric) {
        (Some(judge), _) => format!("mean score by {}", judge_name(judge)),
        (None, Some(metric)) => plain(&metric),
        (None, None) => "overall".into(),
    };
    row(&run.run_name, [measure, run.pairs.to_string(), figure(run.clean), figure(run.captured), figure(run.drop)])
}
