//! The commands for working on several copies. Scripts depend on these names: add to them, and never rename one.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use errata_core::Workspace;
use errata_core::team::{Alpha, MergeReport, PatchRequest, ShareRequest, Team};

use super::arguments::{Author, On};
use super::commands::{Context, Outcome};
use super::curation::arguments::Nothing;
use super::tables::{counted, table};
use super::terminal::Output;

#[derive(Subcommand)]
pub enum Teamwork {
    /// Deal the samples out, as a workspace for each person
    Share(On<Share>),
    /// Write the edits to a small text file, for git or mail
    Patch(On<Patch>),
    /// Take in another copy, a share or a patch
    Merge(On<Merge>),
    /// Print each annotator's progress, and their agreement where their work overlaps
    Team(On<Nothing>),
}

#[derive(Args)]
pub struct Share {
    /// The folder for the shares
    #[arg(value_name = "DIR")]
    folder: String,
    /// The people, by the names that they will work under
    #[arg(long = "for", value_name = "NAME,NAME", value_delimiter = ',', required = true)]
    names: Vec<String>,
    /// Only these samples, as for `list`
    #[arg(long, value_name = "F", allow_hyphen_values = true)]
    filter: Option<String>,
    /// The part of the samples that two people get, such as 10% or 0.1
    #[arg(long, value_name = "PART", value_parser = part)]
    overlap: Option<f64>,
    #[arg(long, value_name = "S")]
    seed: Option<u32>,
    /// Make each share one .zip, with its images
    #[arg(long)]
    with_images: bool,
    /// Print the shares without writing them
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    author: Author,
}

#[derive(Args)]
pub struct Patch {
    /// The patch to write, such as monday.errata-patch
    #[arg(value_name = "FILE")]
    path: String,
    /// Only this person's work
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// Only what this version, copy or earlier patch lacks [default: all since the first import, or since a share was cut]
    #[arg(long, value_name = "V|FILE")]
    since: Option<String>,
    /// Replace a patch that another workspace wrote, or that has other options
    #[arg(long)]
    overwrite: bool,
}

#[derive(Args)]
pub struct Merge {
    /// A workspace, a share's .zip or a patch. It is only read
    other: PathBuf,
    /// Print what would come in, and change nothing
    #[arg(long)]
    dry_run: bool,
}

fn part(written: &str) -> Result<f64, &'static str> {
    let (number, whole) = written.trim().strip_suffix('%').map_or((written, 1.0), |number| (number, 100.0));
    let part = number.trim().parse().ok().map(|number: f64| number / whole);
    part.filter(|part| (0.0..=1.0).contains(part)).ok_or("give 0% to 100%, or 0 to 1")
}

impl Context<'_> {
    pub async fn work_together(&self, command: Teamwork) -> Outcome {
        match command {
            Teamwork::Share(on) => self.within(on, Self::share).await,
            Teamwork::Patch(on) => self.within(on, Self::patch).await,
            Teamwork::Merge(on) => self.within(on, Self::merge).await,
            Teamwork::Team(on) => self.within(on, Self::team).await,
        }
    }

    async fn share(&self, workspace: &Workspace, flags: Share) -> Outcome {
        let Share { folder, names, filter, overlap, seed, with_images, dry_run, author } = flags;
        let request = ShareRequest { folder, names, filter, overlap, seed, with_images: Some(with_images) };
        let (verb, report) = match dry_run {
            true => ("Would deal", workspace.preview_shares(&request).await?),
            false => ("Dealt", workspace.cut_shares(&self.author(author), &request, self.job).await?),
        };
        let rows = report.shares.iter().map(|it| vec![it.name.clone(), it.samples.to_string(), it.path.clone()]);
        let (samples, shares) = (counted(report.samples, "sample"), table(&["for", ">samples", "file"], rows));
        let text = format!("{verb} {samples}, {} of them to two people.\n{shares}", report.overlap);
        Ok(Output::new(text, &report).with_notices(report.notices))
    }

    async fn patch(&self, workspace: &Workspace, Patch { path, author, since, overwrite }: Patch) -> Outcome {
        let report =
            workspace.write_patch(&PatchRequest { path: path.clone(), author, since, overwrite }, self.job).await?;
        let (edits, samples) = (counted(report.edits, "change"), counted(report.samples, "sample"));
        Ok(Output::new(format!("Wrote {edits} on {samples} to {path}."), &report))
    }

    async fn merge(&self, workspace: &Workspace, Merge { other, dry_run }: Merge) -> Outcome {
        let (verb, report) = match dry_run {
            true => ("Would take in", workspace.preview_merge(&other, self.job).await?),
            false => ("Took in", workspace.merge(&other, self.job).await?),
        };
        Ok(Output::new(merged(verb, &report), &report).with_notices(report.notices))
    }

    async fn team(&self, workspace: &Workspace, _: Nothing) -> Outcome {
        let team = workspace.team().await?;
        Ok(Output::new(progress(&team) + "\n\n" + &agreement(&team), &team))
    }
}

fn merged(verb: &str, report: &MergeReport) -> String {
    let authors: Vec<String> = report.authors.iter().map(|it| format!("{} {}", it.name, it.edits)).collect();
    let (edits, samples) = (counted(report.edits, "change"), counted(report.samples, "sample"));
    let mut lines = vec![match report.edits {
        0 => "Nothing is new: this workspace has all of it.".to_owned(),
        _ => format!("{verb} {edits} ({}) on {samples}, {} of them new.", authors.join(", "), report.new_samples),
    }];
    lines.extend((!report.new_runs.is_empty()).then(|| format!("New runs: {}.", report.new_runs.join(", "))));
    lines.extend((report.conflicts > 0).then(|| {
        let conflicts = counted(report.conflicts, "sample");
        format!("In conflict: {conflicts}. `errata list --queue conflicts` lists them, and `errata settle` decides.")
    }));
    lines.join("\n")
}

fn progress(team: &Team) -> String {
    if team.annotators.is_empty() {
        return "Nobody has changed anything yet.".into();
    }
    let rows = team.annotators.iter().map(|it| {
        let share = if it.assigned > 0 { format!("{} of {}", it.assigned_done, it.assigned) } else { "-".into() };
        let counts = [it.reviewed, it.labels, it.verdicts].map(|count| count.to_string());
        let last = it.last_time.as_deref().and_then(|time| time.get(..10)).unwrap_or("-");
        [it.name.clone(), share].into_iter().chain(counts).chain([last.to_owned()]).collect()
    });
    table(&["annotator", ">share done", ">reviewed", ">labels", ">verdicts", "last"], rows)
}

fn agreement(team: &Team) -> String {
    let mut parts = vec![format!("Worked on by two or more people apart: {}.", counted(team.overlap, "sample"))];
    let pairs = team.pairs.iter().map(|it| {
        vec![it.names.join(", "), it.samples.to_string(), it.identical.to_string(), format!("{:.4}", it.mean_ned)]
    });
    parts.extend((!team.pairs.is_empty()).then(|| table(&["labels of", ">samples", ">identical", ">mean NED"], pairs)));
    let row = |name: &str, it: &Alpha| {
        vec![name.to_owned(), it.units.to_string(), it.alpha.map_or("-".into(), |alpha| format!("{alpha:.3}"))]
    };
    for (heading, each, all) in [("marks", &team.marks, &team.all_marks), ("tags", &team.tags, &team.all_tags)] {
        let rows = each.iter().map(|it| row(&it.id, it)).chain([row("all", all)]);
        parts.extend((all.units > 0).then(|| table(&[heading, ">verdicts", ">Krippendorff's alpha"], rows)));
    }
    parts.join("\n\n")
}
