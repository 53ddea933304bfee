//! `check`, which validates a set before a release, and the commands that deal with its findings.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use errata_core::Workspace;
use errata_core::validation::{Blockers, Finding, ValidationReport, ValidationRequest};

use super::context::{Context, Outcome};
use super::flags::{AuthorFlag, OnWorkspace};
use super::terminal::Output;
use super::text::{changes_made, counted, first_few, plain, table};

#[derive(Subcommand)]
pub enum Command {
    /// Print what is wrong with the set; exit 1 for any finding that is neither waived nor a warning
    Check(OnWorkspace<TrainFlag>),
    /// Accept findings of `check` as they are, with a reason
    Waive(OnWorkspace<Waive>),
    /// Allow a folder, and find moved images in it by their content
    Relink(OnWorkspace<Relink>),
    /// Accept changed images as they now are; their predictions become stale
    AcceptImage(OnWorkspace<AcceptImage>),
}

#[derive(Args)]
pub struct TrainFlag {
    /// A folder of training images that the set should not overlap
    #[arg(long, value_name = "DIR")]
    pub train: Option<String>,
}

#[derive(Args)]
pub struct Waive {
    /// The findings, each by its key or its kind
    #[arg(required = true)]
    findings: Vec<String>,
    /// Why they may stay
    #[arg(long, required_unless_present = "withdraw")]
    reason: Option<String>,
    /// Take their waivers back
    #[arg(long, conflicts_with = "reason")]
    withdraw: bool,
    #[command(flatten)]
    train: TrainFlag,
    #[command(flatten)]
    author: AuthorFlag,
}

#[derive(Args)]
pub struct Relink {
    /// The folder that holds the images now
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

#[derive(Args)]
pub struct AcceptImage {
    /// The samples' ids
    #[arg(required = true, value_name = "ID")]
    samples: Vec<String>,
    #[command(flatten)]
    author: AuthorFlag,
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::Check(arguments) => context.with_workspace(arguments, validate).await,
        Command::Waive(arguments) => context.with_workspace(arguments, waive).await,
        Command::Relink(arguments) => context.with_workspace(arguments, relink).await,
        Command::AcceptImage(arguments) => context.with_workspace(arguments, accept_images).await,
    }
}

async fn validate(context: &Context<'_>, workspace: &Workspace, TrainFlag { train }: TrainFlag) -> Outcome {
    let report = workspace.validate(&ValidationRequest { train }, context.job).await?;
    let text = format!("{}\n{}", findings_text(&report), blockers_text(&report.blockers));
    Ok(Output::new(text, &report).failing_if(report.blockers.findings > 0))
}

async fn waive(context: &Context<'_>, workspace: &Workspace, flags: Waive) -> Outcome {
    let report = workspace.validate(&ValidationRequest { train: flags.train.train }, context.job).await?;
    let keys = report.keys_named(&flags.findings)?;
    let applied = workspace.waive(&context.author(flags.author), &keys, flags.reason.as_deref()).await?;
    let verb = if flags.withdraw { "Took back the waiver of" } else { "Waived" };
    Ok(Output::new(format!("{verb} {}.", counted(applied.edits, "finding")), &applied))
}

async fn relink(context: &Context<'_>, workspace: &Workspace, Relink { folder }: Relink) -> Outcome {
    let relinked = workspace.relink(&folder, context.job).await?;
    let text =
        format!("Found {}. Still missing or changed: {}.", counted(relinked.found, "image"), relinked.still_lost);
    Ok(Output::new(text, &relinked))
}

async fn accept_images(context: &Context<'_>, workspace: &Workspace, flags: AcceptImage) -> Outcome {
    let applied = workspace.accept_images(&context.author(flags.author), &flags.samples, context.job).await?;
    Ok(Output::new(changes_made(&applied), &applied))
}

fn findings_text(report: &ValidationReport) -> String {
    if report.findings.is_empty() {
        return format!("No findings in {}.", counted(report.samples, "sample"));
    }
    let mut text = table(&["key", "kind", "samples", "finding", ""], report.findings.iter().map(finding_row));
    let folders: BTreeSet<&String> = report.findings.iter().filter_map(|finding| finding.folder.as_ref()).collect();
    for folder in folders {
        text += &format!("\nTo allow {folder}, run `errata relink WS` with that folder.");
    }
    text
}

fn finding_row(finding: &Finding) -> Vec<String> {
    let state = match &finding.waiver {
        Some(waiver) => format!("waived: {}", waiver.reason),
        None if finding.blocks => "blocks".into(),
        None => "warns".into(),
    };
    vec![finding.key.clone(), plain(&finding.kind), first_few(&finding.samples), finding.message.en.clone(), state]
}

fn blockers_text(blockers: &Blockers) -> String {
    if blockers.partial_copy {
        return "This copy holds only part of the set or of its history, so it cannot be frozen. Use the full workspace, or merge that in.".into();
    }
    let counts = [
        (blockers.findings, "unwaived finding"),
        (blockers.stale_verdicts, "stale verdict"),
        (blockers.rework, "rework sample"),
        (blockers.conflicts, "conflict"),
    ];
    let causes: Vec<String> =
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    if causes.is_empty() {
        return "The set can be frozen.".into();
    }
    format!("Freezing is blocked by {}.", causes.join(", "))
}
