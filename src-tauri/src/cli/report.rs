//! `report`: writes reports for the leaderboard and its runs.

use clap::{Args, Subcommand};
use errata_core::Language;
use errata_core::Workspace;
use errata_core::report::ReportRequest;

use super::context::{Context, Outcome};
use super::flags::{AuthorFlag, OnWorkspace, parse_enum};
use super::terminal::Output;
use super::text::counted;

#[derive(Subcommand)]
pub enum Command {
    /// Write reports for the leaderboard and for each run
    Report(OnWorkspace<Report>),
}

#[derive(Args)]
pub struct Report {
    /// A new or empty folder, or that of an earlier report
    #[arg(value_name = "DIR")]
    folder: String,
    /// Report on this frozen version
    #[arg(long, value_name = "V")]
    version: Option<String>,
    /// Leave out the set's images and texts, now and in later reports; --private=false brings them back
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    private: Option<bool>,
    /// Add every sample's label, prediction and judge's reason
    #[arg(long)]
    with_texts: bool,
    /// The language of the reports: en or zh
    #[arg(long, default_value = "en", value_parser = parse_enum::<Language>)]
    language: Language,
    /// Write even though the folder has other content
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    author: AuthorFlag,
}

pub async fn run(context: &Context<'_>, Command::Report(arguments): Command) -> Outcome {
    context.with_workspace(arguments, report).await
}

async fn report(context: &Context<'_>, workspace: &Workspace, flags: Report) -> Outcome {
    let Report { folder, version, private, with_texts, language, overwrite, author } = flags;
    let request = ReportRequest { folder, version, private, with_texts, language, overwrite };
    let written = workspace.report(&context.author(author), &request, context.job).await?;
    let content = if written.private {
        "The set is private, so no image or text of it is in them."
    } else if with_texts {
        "They hold every label of the set."
    } else {
        "They show a few worst cases, and no other label; --private leaves those out too."
    };
    let text = format!("Wrote reports on {}. {content}\n{}", counted(written.runs, "run"), written.page);
    Ok(Output::new(text, &written))
}
