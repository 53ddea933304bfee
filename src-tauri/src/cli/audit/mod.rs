//! `audit` and `judges`: the commands that say how far a judge can be trusted.

mod text;

use clap::{Args, Subcommand};
use errata_core::Workspace;
use errata_core::audit::AuditDraw;
use serde::Serialize;

use super::context::{Context, Outcome};
use super::flags::{AuthorFlag, NoFlags, OnWorkspace};
use super::terminal::Output;
use super::text::counted;

#[derive(Subcommand)]
pub enum Command {
    /// Draw verdicts at random for a person to mark, or print the agreement and the corrected score
    Audit(OnWorkspace<Audit>),
    /// Print each second opinion beside its run's primary judge
    Judges(OnWorkspace<NoFlags>),
}

#[derive(Args)]
pub struct Audit {
    /// The run's name
    run: String,
    /// Draw this many more of its verdicts
    #[arg(long, value_name = "N")]
    draw: Option<usize>,
    /// The seed of the draw; the same seed draws the same samples from every run
    #[arg(long, value_name = "S", default_value_t = 0, requires = "draw")]
    seed: u32,
    #[command(flatten)]
    author: AuthorFlag,
}

/// What `audit --draw --json` prints.
#[derive(Serialize)]
struct Drawn<'a> {
    drawn: &'a [String],
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::Audit(arguments) => context.with_workspace(arguments, audit).await,
        Command::Judges(arguments) => context.with_workspace(arguments, judges).await,
    }
}

async fn audit(context: &Context<'_>, workspace: &Workspace, Audit { run, draw, seed, author }: Audit) -> Outcome {
    let Some(size) = draw else {
        let audit = workspace.run_audit(&run, context.job).await?;
        return Ok(Output::new(text::audit(&audit.run, &audit.board), &audit));
    };
    let request = AuditDraw { runs: vec![run.clone()], size, seed };
    let drawn_by_run = workspace.draw_audit(&context.author(author), &request, context.job).await?;
    let drawn = &drawn_by_run[&run];
    let text = format!(
        "Drew {} of {run}. Mark them blind on the window's Audit screen, or with `errata edit`.\n{}",
        counted(drawn.len(), "verdict"),
        drawn.join("\n")
    );
    Ok(Output::new(text, &Drawn { drawn }))
}

async fn judges(context: &Context<'_>, workspace: &Workspace, _: NoFlags) -> Outcome {
    let comparisons = workspace.judge_comparisons(context.job).await?;
    Ok(Output::new(text::judges(&comparisons), &comparisons))
}
