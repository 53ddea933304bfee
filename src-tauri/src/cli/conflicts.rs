//! `settle`, and conflicts as people read them.

use clap::{ArgGroup, Args};
use errata_core::Workspace;
use errata_core::edits::{Choice, Settlement};
use errata_core::review::{Change, Conflict};
use serde_json::json;

use super::arguments::{Author, named};
use super::commands::{Context, Outcome};
use super::tables::{counted, indented, word};
use super::terminal::Output;

#[derive(Args)]
#[command(group(ArgGroup::new("choice").args(["take", "from"])))]
pub struct Settle {
    /// A sample's id [default: the workspace's own conflicts, in its scheme and runs]
    id: Option<String>,
    /// merge, ancestor, or a side's number; 1 is the one in use
    #[arg(long, value_name = "WHAT", value_parser = choice)]
    take: Option<Choice>,
    /// Take the side that this person gave
    #[arg(long, value_name = "NAME")]
    from: Option<String>,
    /// Every conflict in the workspace that offers the choice
    #[arg(long, conflicts_with = "id", requires = "choice")]
    all: bool,
    /// Only this field, such as label or mark:DIMENSION
    #[arg(long, requires = "choice")]
    field: Option<String>,
    /// Only this run's
    #[arg(long, requires = "choice")]
    run: Option<String>,
    /// Only this region's
    #[arg(long, requires = "choice")]
    region: Option<String>,
    #[command(flatten)]
    author: Author,
}

fn choice(word: &str) -> Result<Choice, &'static str> {
    word.parse().map(Choice::Side).or_else(|_| named(word)).map_err(|_| "give merge, ancestor or a side's number")
}

pub fn described(conflict: &Conflict) -> String {
    let value = |heading: String, change: &Change| {
        format!("\n  {heading}, from {}:\n{}", change.author, indented(&word(&change.after)))
    };
    let mut text = format!("Conflict in {}", conflict.field);
    text.extend(conflict.run.iter().map(|run| format!(" of run {run}")));
    text.extend(conflict.region.iter().map(|region| format!(" of region {region}")));
    text += "; the first is in use";
    text.extend(conflict.options.iter().zip(1..).map(|(side, number)| value(format!("side {number}"), side)));
    text.extend(conflict.ancestor.iter().map(|ancestor| value("ancestor".into(), ancestor)));
    text.extend(conflict.merged.iter().map(|merged| format!("\n  merge:\n{}", indented(merged))));
    text
}

impl Context<'_> {
    pub async fn settle(&self, workspace: &Workspace, flags: Settle) -> Outcome {
        let Settle { id, take, from, all, field, run, region, author } = flags;
        let id = match id {
            Some(typed) => Some(workspace.stored_id(&typed).await?),
            None => None,
        };
        let Some(take) = take.or(from.map(Choice::Author)) else { return open_conflicts(workspace, id).await };
        let (author, settlement) =
            (self.author(author), Settlement { sample: id, run, region, field, seen: None, take });
        let done = match all {
            true => workspace.settle_all(&author, &settlement, self.job).await?,
            false => workspace.settle(&author, &settlement, self.job).await?,
        };
        Ok(Output::new(format!("Settled {}. {}", counted(done.edits, "conflict"), left(workspace).await?), &done))
    }
}

async fn open_conflicts(workspace: &Workspace, id: Option<String>) -> Outcome {
    let conflicts = match id {
        Some(id) => workspace.sample(&id).await?.conflicts,
        None => workspace.overview().await?.conflicts,
    };
    let parts: Vec<String> = conflicts.iter().map(described).chain([left(workspace).await?]).collect();
    Ok(Output::new(parts.join("\n\n"), &json!({"conflicts": conflicts})))
}

async fn left(workspace: &Workspace) -> errata_core::Result<String> {
    let overview = workspace.overview().await?;
    Ok(match (overview.counts.conflicts as usize, overview.conflicts.len()) {
        (0, 0) => "No conflict is open.".into(),
        (samples, own) => {
            format!("Open: {} in the `conflicts` queue, and {own} in the scheme and runs.", counted(samples, "sample"))
        }
    })
}
