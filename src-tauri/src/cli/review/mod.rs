//! `list` and `show`: a queue of samples, and one sample in full.

mod places;
mod sample;

use clap::{Args, Subcommand};
use errata_core::review::{Listed, OptionalDetails, Query, Queue, SortBy};
use errata_core::{Status, Workspace};
use serde::Serialize;

use super::context::{Context, Outcome};
use super::flags::{FilterFlag, OnWorkspace, parse_enum};
use super::terminal::Output;
use super::text::{plain, table};

#[derive(Subcommand)]
pub enum Command {
    /// Print a queue of samples, in order
    List(OnWorkspace<List>),
    /// Print one sample, with its runs and history
    Show(OnWorkspace<Show>),
}

#[derive(Args)]
pub struct List {
    /// The queue: all, suspects, verdicts, stale, audit, conflicts, proposals, drafts, spot_check or unlabelled
    #[arg(long, default_value = "all", value_parser = parse_enum::<Queue>)]
    queue: Queue,
    #[command(flatten)]
    filter: FilterFlag,
    /// What to sort by: order, id, label, category, difficulty, status, score or ned; for pages also text_edit, table_teds, formula_cdm or read_order_edit
    #[arg(long, default_value = "order", value_parser = parse_enum::<SortBy>)]
    sort: SortBy,
    /// Reverse the order
    #[arg(long)]
    descending: bool,
    /// Print only the first N
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
}

#[derive(Args)]
pub struct Show {
    /// The sample's id
    id: String,
    /// Add the label's doubtful spans, and the doubtful verdicts
    #[arg(long)]
    doubts: bool,
    /// Add where each word of the label is on the image
    #[arg(long)]
    places: bool,
}

/// A row of `list --json`.
#[derive(Serialize)]
struct ListRow<'a> {
    id: &'a str,
    /// Why the sample is in the queue. It is empty in the queue of all samples.
    reason: &'a str,
    status: Status,
}

impl<'a> From<&'a Listed> for ListRow<'a> {
    fn from(listed: &'a Listed) -> Self {
        Self { id: &listed.id, reason: listed.reason.as_ref().map_or("", |reason| &reason.en), status: listed.status }
    }
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::List(arguments) => context.with_workspace(arguments, list).await,
        Command::Show(arguments) => context.with_workspace(arguments, show).await,
    }
}

async fn list(context: &Context<'_>, workspace: &Workspace, flags: List) -> Outcome {
    let List { queue, filter, sort, descending, limit } = flags;
    let listed =
        workspace.list(&Query { queue, filter: filter.parse()?, sort, descending, limit }, context.job).await?;
    let rows: Vec<ListRow> = listed.iter().map(ListRow::from).collect();
    Ok(Output::new(list_text(&rows), &rows))
}

async fn show(context: &Context<'_>, workspace: &Workspace, flags: Show) -> Outcome {
    let Show { id, doubts, places } = flags;
    let details = workspace.sample_details(&id, OptionalDetails { doubts, places }, context.job).await?;
    Ok(Output::new(sample::text(&details), &details))
}

fn list_text(rows: &[ListRow]) -> String {
    if rows.is_empty() {
        return "No samples.".into();
    }
    let has_reasons = rows.iter().any(|row| !row.reason.is_empty());
    let cells = rows.iter().map(|row| vec![row.id.into(), plain(&row.status), row.reason.into()]);
    table(&["id", "status", if has_reasons { "reason" } else { "" }], cells)
}
