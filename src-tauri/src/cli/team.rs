//! `share`, `patch`, `merge` and `team`: the commands for working on several copies of a workspace.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use errata_core::Workspace;
use errata_core::team::{Alpha, MergeReport, PatchRequest, ShareRequest, Team};

use super::context::{Context, Outcome};
use super::flags::{AuthorFlag, FilterFlag, NoFlags, OnWorkspace, parse_fraction};
use super::terminal::Output;
use super::text::{NO_VALUE, counted, figure, row, table};

#[derive(Subcommand)]
pub enum Command {
    /// Divide the samples among people, and write a workspace for each
    Share(OnWorkspace<Share>),
    /// Write the edits to a small text file, for git or mail
    Patch(OnWorkspace<Patch>),
    /// Merge in another copy, a share or a patch
    Merge(OnWorkspace<Merge>),
    /// Print each annotator's progress, and their agreement where their work overlaps
    Team(OnWorkspace<NoFlags>),
}

#[derive(Args)]
pub struct Share {
    /// The folder for the shares
    #[arg(value_name = "DIR")]
    folder: String,
    /// The people, by the names that they will work under
    #[arg(long = "for", value_name = "NAME,NAME", value_delimiter = ',', required = true)]
    names: Vec<String>,
    #[command(flatten)]
    filter: FilterFlag,
    /// The fraction of the samples to give to two people, such as 10% or 0.1 [default: 0]
    #[arg(long, value_name = "FRACTION", value_parser = parse_fraction)]
    overlap: Option<f64>,
    /// The seed of the division; another seed gives each person other samples [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u32>,
    /// Make each share one .zip, with its images
    #[arg(long)]
    with_images: bool,
    /// Allow samples whose id is a path on this computer, which the shares then show
    #[arg(long)]
    with_path_ids: bool,
    /// Print the shares without writing them
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    author: AuthorFlag,
}

#[derive(Args)]
pub struct Patch {
    /// The patch to write, such as monday.errata-patch
    #[arg(value_name = "FILE")]
    path: String,
    /// Only this person's work
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// Only what this version, copy or earlier patch lacks [default: all since the first import, or since the share was made]
    #[arg(long, value_name = "V|FILE")]
    since: Option<String>,
    /// Replace a patch that another workspace wrote, or that has other options
    #[arg(long)]
    overwrite: bool,
}

#[derive(Args)]
pub struct Merge {
    /// A workspace, a share's .zip or a patch; it is only read
    other: PathBuf,
    /// Print what would come in, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::Share(arguments) => context.with_workspace(arguments, share).await,
        Command::Patch(arguments) => context.with_workspace(arguments, patch).await,
        Command::Merge(arguments) => context.with_workspace(arguments, merge).await,
        Command::Team(arguments) => context.with_workspace(arguments, team).await,
    }
}

async fn share(context: &Context<'_>, workspace: &Workspace, flags: Share) -> Outcome {
    let Share {
        folder,
        names,
        filter: FilterFlag { filter },
        overlap,
        seed,
        with_images,
        with_path_ids,
        dry_run,
        author,
    } = flags;
    let filter = if filter.is_empty() { None } else { Some(filter) };
    let request = ShareRequest {
        folder,
        names,
        filter,
        overlap,
        seed,
        with_images: Some(with_images),
        with_path_ids: Some(with_path_ids),
    };
    let (verb, report) = if dry_run {
        ("Would deal", workspace.preview_shares(&request, context.job).await?)
    } else {
        ("Dealt", workspace.cut_shares(&context.author(author), &request, context.job).await?)
    };
    let rows = report.shares.iter().map(|share| row(&share.name, [share.samples.to_string(), share.path.clone()]));
    let text = format!(
        "{verb} {}, {} of them to two people.\n{}",
        counted(report.samples, "sample"),
        report.overlap,
        table(&["for", ">samples", "file"], rows)
    );
    Ok(Output::new(text, &report).with_notices(report.notices))
}

async fn patch(context: &Context<'_>, workspace: &Workspace, flags: Patch) -> Outcome {
    let Patch { path, author, since, overwrite } = flags;
    let request = PatchRequest { path, author, since, overwrite };
    let report = workspace.write_patch(&request, context.job).await?;
    let changes = counted(report.edits, "change");
    let text = format!("Wrote {changes} on {} to {}.", counted(report.samples, "sample"), request.path);
    Ok(Output::new(text, &report).with_notices(report.notices))
}

async fn merge(context: &Context<'_>, workspace: &Workspace, Merge { other, dry_run }: Merge) -> Outcome {
    let (verb, report) = if dry_run {
        ("Would take in", workspace.preview_merge(&other, context.job).await?)
    } else {
        ("Took in", workspace.merge(&other, context.job).await?)
    };
    Ok(Output::new(merge_text(verb, &report), &report).with_notices(report.notices))
}

async fn team(context: &Context<'_>, workspace: &Workspace, _: NoFlags) -> Outcome {
    let team = workspace.team(context.job).await?;
    Ok(Output::new(format!("{}\n\n{}", progress_table(&team), agreement_text(&team)), &team))
}

fn merge_text(verb: &str, report: &MergeReport) -> String {
    let mut lines = Vec::new();
    if report.edits == 0 {
        lines.push("Nothing is new: this workspace has all of it.".to_owned());
    } else {
        let authors: Vec<String> =
            report.authors.iter().map(|author| format!("{} {}", author.name, author.edits)).collect();
        lines.push(format!(
            "{verb} {} ({}) on {}, {} of them new.",
            counted(report.edits, "change"),
            authors.join(", "),
            counted(report.samples, "sample"),
            report.new_samples
        ));
    }
    if !report.new_runs.is_empty() {
        lines.push(format!("New runs: {}.", report.new_runs.join(", ")));
    }
    if report.conflicts > 0 {
        lines.push(format!(
            "In conflict: {}. `errata list --queue conflicts` lists them, and `errata settle` decides.",
            counted(report.conflicts, "sample")
        ));
    }
    lines.join("\n")
}

fn progress_table(team: &Team) -> String {
    if team.annotators.is_empty() {
        return "Nobody has changed anything yet.".into();
    }
    let rows = team.annotators.iter().map(|annotator| {
        let share_done = match annotator.assigned {
            0 => NO_VALUE.into(),
            assigned => format!("{} of {assigned}", annotator.assigned_done),
        };
        let last_date = annotator.last_time.as_deref().and_then(|time| time.get(.."YYYY-MM-DD".len()));
        vec![
            annotator.name.clone(),
            share_done,
            annotator.reviewed.to_string(),
            annotator.labels.to_string(),
            annotator.verdicts.to_string(),
            last_date.unwrap_or(NO_VALUE).into(),
        ]
    });
    table(&["annotator", ">share done", ">reviewed", ">labels", ">verdicts", "last"], rows)
}

fn agreement_text(team: &Team) -> String {
    let mut parts = vec![format!("Worked on by two or more people apart: {}.", counted(team.overlap, "sample"))];
    if !team.pairs.is_empty() {
        let rows = team.pairs.iter().map(|pair| {
            row(pair.names.join(", "), [pair.samples.to_string(), pair.identical.to_string(), figure(pair.mean_ned)])
        });
        parts.push(table(&["labels of", ">samples", ">identical", ">mean NED"], rows));
    }
    for (heading, by_id, overall) in [("marks", &team.marks, &team.all_marks), ("tags", &team.tags, &team.all_tags)] {
        if overall.units > 0 {
            let rows = by_id.iter().map(|alpha| alpha_row(&alpha.id, alpha)).chain([alpha_row("all", overall)]);
            parts.push(table(&[heading, ">verdicts", ">Krippendorff's alpha"], rows));
        }
    }
    parts.join("\n\n")
}

fn alpha_row(name: &str, agreement: &Alpha) -> Vec<String> {
    let alpha = agreement.alpha.map_or(NO_VALUE.into(), |alpha| format!("{alpha:.3}"));
    row(name, [agreement.units.to_string(), alpha])
}
