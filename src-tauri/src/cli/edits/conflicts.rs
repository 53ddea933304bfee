//! `settle`, and conflicts as text.

use clap::{ArgGroup, Args};
use errata_core::Workspace;
use errata_core::edits::{Choice, Settlement};
use errata_core::review::{Change, Conflict};
use serde::Serialize;

use crate::cli::context::{Context, Outcome};
use crate::cli::flags::{AuthorFlag, parse_enum};
use crate::cli::terminal::Output;
use crate::cli::text::{counted, indented, plain};

#[derive(Args)]
#[command(group(ArgGroup::new("choice").args(["take", "from"])))]
pub struct Settle {
    /// A sample's id [default: the conflicts in the scheme and the runs]
    id: Option<String>,
    /// The value to take: merge, ancestor, or a side's number, where 1 is the side in use
    #[arg(long, value_name = "WHAT", value_parser = parse_choice)]
    take: Option<Choice>,
    /// Take the side that this person gave
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
    /// Settle every conflict in the workspace that offers the choice
    #[arg(long, conflicts_with = "id", requires = "choice")]
    all: bool,
    /// Only the conflicts in this field, such as label or mark:DIMENSION
    #[arg(long, requires = "choice")]
    field: Option<String>,
    /// Only the conflicts of this run
    #[arg(long, requires = "choice")]
    run: Option<String>,
    /// Only the conflicts of this region
    #[arg(long, requires = "choice")]
    region: Option<String>,
    #[command(flatten)]
    author: AuthorFlag,
}

/// What `settle --json` prints when it is given no choice.
#[derive(Serialize)]
struct OpenConflicts {
    conflicts: Vec<Conflict>,
}

fn parse_choice(value: &str) -> Result<Choice, &'static str> {
    match value.parse() {
        Ok(number) => Ok(Choice::Side(number)),
        Err(_) => parse_enum(value).map_err(|_| "give merge, ancestor or a side's number"),
    }
}

pub async fn run(context: &Context<'_>, workspace: &Workspace, flags: Settle) -> Outcome {
    let Settle { id, take, from, all, field, run, region, author } = flags;
    let Some(take) = take.or(from.map(Choice::Author)) else { return list_conflicts(workspace, id).await };
    let author = context.author(author);
    let settlement = Settlement { sample: id, run, region, field, seen: None, take };
    let applied = if all {
        workspace.settle_all(&author, &settlement, context.job).await?
    } else {
        workspace.settle(&author, &settlement, context.job).await?
    };
    let text = format!("Settled {}. {}", counted(applied.edits, "conflict"), still_open_text(workspace).await?);
    Ok(Output::new(text, &applied))
}

async fn list_conflicts(workspace: &Workspace, id: Option<String>) -> Outcome {
    let conflicts = match id {
        Some(id) => workspace.sample(&workspace.stored_id(&id).await?).await?.conflicts,
        None => workspace.overview().await?.conflicts,
    };
    let mut parts: Vec<String> = conflicts.iter().map(conflict_text).collect();
    parts.push(still_open_text(workspace).await?);
    Ok(Output::new(parts.join("\n\n"), &OpenConflicts { conflicts }))
}

async fn still_open_text(workspace: &Workspace) -> errata_core::Result<String> {
    let overview = workspace.overview().await?;
    Ok(match (overview.counts.conflicts as usize, overview.conflicts.len()) {
        (0, 0) => "No conflict is open.".into(),
        (samples, others) => format!(
            "Open: {} in the `conflicts` queue, and {others} in the scheme and runs.",
            counted(samples, "sample")
        ),
    })
}

pub fn conflict_text(conflict: &Conflict) -> String {
    let mut text = format!("Conflict in {}", conflict.field);
    if let Some(run) = &conflict.run {
        text += &format!(" of run {run}");
    }
    if let Some(region) = &conflict.region {
        text += &format!(" of region {region}");
    }
    text += "; the first is in use";
    for (number, side) in (1..).zip(&conflict.options) {
        text += &value_text(&format!("side {number}"), side);
    }
    if let Some(ancestor) = &conflict.ancestor {
        text += &value_text("ancestor", ancestor);
    }
    if let Some(merged) = &conflict.merged {
        text += &format!("\n  merge:\n{}", indented(merged));
    }
    text
}

fn value_text(heading: &str, change: &Change) -> String {
    format!("\n  {heading}, from {}:\n{}", change.author, indented(&plain(&change.after)))
}
