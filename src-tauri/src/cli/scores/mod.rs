//! `score` and `compare`: the leaderboards, and two runs head to head.

mod boards;
mod comparison;

use clap::{Args, Subcommand};
use errata_core::scores::{CompareRequest, ScoreRequest};
use errata_core::{TextMetric, Workspace};

use super::context::{Context, Outcome};
use super::flags::{OnWorkspace, parse_enum};
use super::pages;
use super::terminal::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Print the leaderboards, best run first
    Score(OnWorkspace<Score>),
    /// Print the gap between two runs, its interval, and the samples that add most to it
    Compare(OnWorkspace<Compare>),
}

#[derive(Args)]
pub struct Score {
    #[command(flatten)]
    board: BoardFlags,
    /// Add the scores for each value of this attribute
    #[arg(long, value_name = "NAME")]
    attribute: Option<String>,
    /// For pages, add the figures by page attribute and by block attribute
    #[arg(long)]
    breakdown: bool,
    /// Add each score's 95% sampling interval
    #[arg(long)]
    intervals: bool,
    /// Say which ranks would change if the likely doubts about the labels were accepted
    #[arg(long, conflicts_with_all = ["original", "version", "common"])]
    doubts: bool,
}

#[derive(Args)]
pub struct Compare {
    /// The first run's name
    run: String,
    /// The second run's name
    other: String,
    /// Compare on this judge's board; `errata run` lists the keys [default: the first board that has both runs]
    #[arg(long, value_name = "KEY")]
    judge: Option<String>,
    #[command(flatten)]
    board: BoardFlags,
}

#[derive(Args)]
struct BoardFlags {
    /// Score the set as it was first imported, each run with its first verdicts
    #[arg(long)]
    original: bool,
    /// Score this frozen version
    #[arg(long, value_name = "V", conflicts_with = "original")]
    version: Option<String>,
    /// The metric that ranks runs with no judge: ned, exact, cer or wer. The last two are pooled over the set; add _mean
    /// for the mean over samples, and then _capped to count no sample as over 100% wrong
    #[arg(long, value_parser = parse_enum::<TextMetric>)]
    metric: Option<TextMetric>,
    /// Rank judged runs by that metric too
    #[arg(long)]
    text_only: bool,
    /// On a board with no judge, count only the samples that every run predicted
    #[arg(long)]
    common: bool,
}

impl From<BoardFlags> for ScoreRequest {
    fn from(BoardFlags { original, version, metric, text_only, common }: BoardFlags) -> Self {
        Self { original, version, metric, text_only, common, attribute: None }
    }
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::Score(arguments) => context.with_workspace(arguments, score).await,
        Command::Compare(arguments) => context.with_workspace(arguments, compare).await,
    }
}

async fn score(context: &Context<'_>, workspace: &Workspace, flags: Score) -> Outcome {
    let request = ScoreRequest { attribute: flags.attribute, ..flags.board.into() };
    let scores = workspace.scores(&request, context.job).await?;
    let mut summary = scores.to_summary();
    if flags.intervals {
        summary.add_intervals(&workspace.intervals(&request, context.job).await?);
    }
    summary.partial_runs = workspace.partial_runs(&request, context.job).await?;
    if flags.doubts {
        summary.ranks_in_doubt = Some(workspace.ranks_in_doubt(&request, context.job).await?);
    }
    let mut text = boards::text(&scores, &summary);
    if flags.breakdown {
        let breakdown = workspace.page_breakdown(&request, context.job).await?;
        text += &pages::breakdown_text(&breakdown);
        summary.breakdown = Some(breakdown);
    }
    Ok(Output::new(text, &summary))
}

async fn compare(context: &Context<'_>, workspace: &Workspace, flags: Compare) -> Outcome {
    let request = CompareRequest { runs: [flags.run, flags.other], judge: flags.judge, scores: flags.board.into() };
    let compared = workspace.compare(&request, context.job).await?;
    Ok(Output::new(comparison::text(&compared), &compared))
}
