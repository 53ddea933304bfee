//! `freeze`, `versions`, `diff` and `revert`: frozen versions, and what changed between them.

use clap::{Args, Subcommand};
use errata_core::Workspace;
use errata_core::versions::{
    CURRENT, DiffRequest, Difference, FieldChange, FreezeRequest, Placing, Presence, RevertRequest, RunEffect,
    SampleChanges, Version,
};
use similar::{ChangeTag, TextDiff};

use super::context::{Context, Outcome};
use super::flags::{AuthorFlag, NoFlags, OnWorkspace};
use super::terminal::Output;
use super::text::{NO_VALUE, changes_made, counted, figure, plain, table};
use super::validation::TrainFlag;

#[derive(Subcommand)]
pub enum Command {
    /// Freeze the present state as a named version
    Freeze(OnWorkspace<Freeze>),
    /// List the frozen versions
    Versions(OnWorkspace<NoFlags>),
    /// Print what changed between two versions, and what it did to the scores
    Diff(OnWorkspace<Diff>),
    /// Give one changed field the value that it had in a version; in the scheme, only the parts that the edit changed
    Revert(OnWorkspace<Revert>),
}

#[derive(Args)]
pub struct Freeze {
    /// The version's name, such as 5.3
    #[arg(value_name = "V")]
    name: String,
    /// The set's id in the release [default: that of the last version, else the workspace's name]
    #[arg(long, value_name = "ID")]
    dataset_id: Option<String>,
    /// A note on what is new in the version
    #[arg(long)]
    note: Option<String>,
    #[command(flatten)]
    train: TrainFlag,
    #[command(flatten)]
    author: AuthorFlag,
}

#[derive(Args)]
pub struct Diff {
    /// The earlier version, or `original` for the set as first imported
    from: String,
    /// The later version, or `current`
    #[arg(default_value = CURRENT)]
    to: String,
}

#[derive(Args)]
pub struct Revert {
    /// The id of the edit that made the change, as `diff` prints it
    edit: String,
    /// The version whose value the field gets
    #[arg(long, value_name = "V")]
    to: String,
    #[command(flatten)]
    author: AuthorFlag,
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::Freeze(arguments) => context.with_workspace(arguments, freeze).await,
        Command::Versions(arguments) => context.with_workspace(arguments, versions).await,
        Command::Diff(arguments) => context.with_workspace(arguments, diff).await,
        Command::Revert(arguments) => context.with_workspace(arguments, revert).await,
    }
}

async fn freeze(context: &Context<'_>, workspace: &Workspace, flags: Freeze) -> Outcome {
    let Freeze { name, dataset_id, note, train, author } = flags;
    let request = FreezeRequest { name, dataset_id, note, train: train.train };
    let version = workspace.freeze(&context.author(author), &request, context.job).await?;
    let mut text = format!("Froze {} as {} {}.", counted(version.samples, "sample"), version.dataset_id, version.name);
    if !version.statements.is_empty() {
        text += &format!(" Its release carries {}.", version.statements.join(", "));
    }
    Ok(Output::new(text, &version))
}

async fn versions(_: &Context<'_>, workspace: &Workspace, _: NoFlags) -> Outcome {
    let versions = workspace.versions().await?;
    Ok(Output::new(versions_table(&versions), &versions))
}

async fn diff(context: &Context<'_>, workspace: &Workspace, Diff { from, to }: Diff) -> Outcome {
    let difference = workspace.diff(&DiffRequest { from, to }, context.job).await?;
    Ok(Output::new(difference_text(&difference), &difference))
}

async fn revert(context: &Context<'_>, workspace: &Workspace, Revert { edit, to, author }: Revert) -> Outcome {
    let applied = workspace.revert(&context.author(author), &RevertRequest { edit, to }, context.job).await?;
    Ok(Output::new(changes_made(&applied), &applied))
}

fn versions_table(versions: &[Version]) -> String {
    if versions.is_empty() {
        return "No version has been frozen yet.".into();
    }
    let rows = versions.iter().cloned().map(|Version { name, dataset_id, samples, time, author, note, .. }| {
        vec![name, dataset_id, samples.to_string(), time, author, note]
    });
    table(&["version", "dataset", ">samples", "frozen", "by", "note"], rows)
}

fn difference_text(difference: &Difference) -> String {
    let mut parts: Vec<String> = difference.samples.iter().map(sample_changes_text).collect();
    if !difference.settings.is_empty() {
        let changes: String = difference.settings.iter().map(field_change_text).collect();
        parts.push(format!("The scheme and the runs{changes}"));
    }
    if parts.is_empty() {
        parts.push("Nothing changed.".into());
    }
    if !difference.runs.is_empty() {
        let headings = ["run", "board", ">before", ">after", ">change", "rank"];
        parts.push(table(&headings, difference.runs.iter().map(run_effect_row)));
    }
    parts.join("\n\n")
}

fn run_effect_row(effect: &RunEffect) -> Vec<String> {
    let ranked_by = match &effect.judge {
        Some(judge) => judge.model.clone(),
        None => plain(&effect.metric),
    };
    let before = effect.before.as_ref().map(|placing| placing.score);
    let after = effect.after.as_ref().map(|placing| placing.score);
    let change = match (before, after) {
        (Some(before), Some(after)) if before != after => format!("{:+.4}", after - before),
        _ => NO_VALUE.into(),
    };
    let rank = |placing: &Option<Placing>| plain(&placing.as_ref().and_then(|placing| placing.shown_rank.as_ref()));
    vec![
        effect.run.clone(),
        format!("{}, {ranked_by}", effect.prompt_group),
        figure(before),
        figure(after),
        change,
        format!("{} -> {}", rank(&effect.before), rank(&effect.after)),
    ]
}

fn sample_changes_text(changes: &SampleChanges) -> String {
    if changes.presence != Presence::Kept {
        return format!("{}: {}", changes.sample, plain(&changes.presence));
    }
    let mut text = changes.sample.clone();
    text.extend(changes.changes.iter().map(field_change_text));
    for effect in &changes.effects {
        let unit = if effect.judged { "score" } else { "NED" };
        text += &format!("\n  {} {unit}: {} -> {}", effect.run, figure(effect.before), figure(effect.after));
    }
    text
}

fn field_change_text(change: &FieldChange) -> String {
    let mut text = "\n  ".to_owned();
    if let Some(run) = &change.run {
        text += &format!("{run} ");
    }
    if let Some(region) = &change.region {
        text += &format!("region {region} ");
    }
    text += &format!("{}, by {} (edit {})", change.field, change.authors.join(", "), change.edit);
    match (change.before.as_str(), change.after.as_str()) {
        (Some(before), Some(after)) if before.contains('\n') || after.contains('\n') => {
            let lines = TextDiff::from_lines(before, after);
            for line in lines.iter_all_changes().filter(|line| line.tag() != ChangeTag::Equal) {
                text += &format!("\n    {} {}", line.tag(), line.value().trim_end_matches('\n'));
            }
        }
        _ => text += &format!("\n    {} -> {}", change.before, change.after),
    }
    text.extend(change.why.iter().map(|reason| format!("\n    why: {reason}")));
    text
}
