//! `add-ratings` and `gold`: the commands that measure judges against people.

mod ratings;
mod text;

use clap::{Args, Subcommand};
use errata_core::gold::{GoldExportRequest, GoldRanking, GoldSource, JudgeChangeRequest};
use errata_core::{Judge, Workspace};

use super::context::{Context, Outcome};
use super::flags::{AuthorFlag, OnWorkspace, parse_enum};
use super::terminal::Output;
use super::text::{counted, judge_name};

#[derive(Subcommand)]
pub enum Command {
    /// Add judges' and people's ratings from a table, each a single mark on a scale of its own
    AddRatings(OnWorkspace<ratings::AddRatings>),
    /// Rank the judges by how well they agree with people, see what one of them changes, or export the gold set
    Gold(OnWorkspace<Gold>),
}

#[derive(Args)]
pub struct Gold {
    /// Only the verdicts from this source: drawn, imported or picked [default: each by itself; with --judge, the first]
    #[arg(long, value_parser = parse_enum::<GoldSource>, conflicts_with_all = ["export", "adopt"])]
    source: Option<GoldSource>,
    /// Show what this judge fixes and breaks; give its model, or MODEL@VERSION
    #[arg(long, group = "action")]
    judge: Option<String>,
    /// The judge to compare it with [default: each run's primary judge]
    #[arg(long, value_name = "JUDGE", requires = "judge")]
    against: Option<String>,
    /// Make this judge the primary one of every run; it must have marked every prediction
    #[arg(long, value_name = "JUDGE", group = "action")]
    adopt: Option<String>,
    /// Write the gold set to this folder, as a calibration set and as training rows
    #[arg(long, value_name = "DIR", group = "action")]
    export: Option<String>,
    /// The prompt of the training rows [default: errata_judge_en_v1]
    #[arg(long, value_name = "V", requires = "export")]
    prompt_version: Option<String>,
    /// Write even though the folder has other content
    #[arg(long, requires = "export")]
    overwrite: bool,
    #[command(flatten)]
    author: AuthorFlag,
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::AddRatings(arguments) => context.with_workspace(arguments, ratings::add).await,
        Command::Gold(arguments) => context.with_workspace(arguments, gold).await,
    }
}

async fn gold(context: &Context<'_>, workspace: &Workspace, flags: Gold) -> Outcome {
    let Gold { source, judge, against, adopt, export, prompt_version, overwrite, author } = flags;
    if let Some(folder) = export {
        let report =
            workspace.export_gold(&GoldExportRequest { folder, overwrite, prompt_version }, context.job).await?;
        let text = format!("Wrote {} to {}.", counted(report.samples, "gold verdict"), report.folder);
        return Ok(Output::new(text, &report).with_notices(report.notices));
    }
    if let Some(name) = adopt {
        return adopt_judge(context, workspace, workspace.judge_named(&name).await?, author).await;
    }
    let mut rankings = workspace.rank_judges(context.job).await?;
    rankings.retain(|ranking| source.is_none_or(|source| ranking.source == source));
    let Some((name, GoldRanking { source, .. })) = judge.zip(rankings.first()) else {
        return Ok(Output::new(text::rankings(&rankings), &rankings));
    };
    let against = match against {
        Some(name) => Some(workspace.judge_named(&name).await?),
        None => None,
    };
    let request = JudgeChangeRequest { source: *source, judge: workspace.judge_named(&name).await?, against };
    let change = workspace.judge_change(&request, context.job).await?;
    Ok(Output::new(text::change(&request, &change), &change))
}

async fn adopt_judge(context: &Context<'_>, workspace: &Workspace, judge: Judge, author: AuthorFlag) -> Outcome {
    let adoption = workspace.adopt_judge(&context.author(author), &judge, context.job).await?;
    let name = judge_name(&judge);
    let text = match adoption.unjudged {
        0 => format!("{name} is the primary judge."),
        unjudged => format!(
            "Nothing was changed: {name} has yet to mark {}. Ask it with `errata judge --adopt`, or add its ratings.",
            counted(unjudged, "prediction")
        ),
    };
    Ok(Output::new(text, &adoption).failing_if(adoption.unjudged > 0))
}
