//! `run`: lists, changes and removes runs.

use clap::Args;
use errata_core::Workspace;
use errata_core::edits::RunChange;
use errata_core::review::{RunInfo, RunJudge};

use crate::cli::context::{Context, Outcome};
use crate::cli::flags::AuthorFlag;
use crate::cli::terminal::Output;
use crate::cli::text::{join_if, row, table};

#[derive(Args)]
pub struct Run {
    /// The run to change
    name: Option<String>,
    /// Give it this name
    #[arg(long, value_name = "NAME", requires = "name")]
    rename: Option<String>,
    /// Move it to this prompt group, which decides the board that it ranks on
    #[arg(long, value_name = "GROUP", requires = "name")]
    prompt_group: Option<String>,
    /// Keep it off the boards and the review screen; false shows it again
    #[arg(long, num_args = 0..=1, default_missing_value = "true", requires = "name")]
    hidden: Option<bool>,
    /// Show its scores, but give it no rank; false ranks it again
    #[arg(long, num_args = 0..=1, default_missing_value = "true", requires = "name")]
    diagnostic: Option<bool>,
    /// Make this judge's verdicts the official ones
    #[arg(long, value_name = "KEY", requires = "name")]
    primary_judge: Option<String>,
    /// Set the primary judge's reasoning mode; give '' for none
    #[arg(long, value_name = "MODE", requires = "name")]
    reasoning: Option<String>,
    /// Remove the run, which frees its name. `undo` brings it back
    #[arg(long, requires = "name")]
    #[arg(conflicts_with_all = ["rename", "prompt_group", "hidden", "diagnostic", "primary_judge", "reasoning"])]
    remove: bool,
    #[command(flatten)]
    author: AuthorFlag,
}

pub async fn run(context: &Context<'_>, workspace: &Workspace, flags: Run) -> Outcome {
    let Run { name, rename, prompt_group, hidden, diagnostic, primary_judge, reasoning, remove, author } = flags;
    if let Some(run) = name {
        let author = context.author(author);
        if remove {
            workspace.remove_run(&author, &run, context.job).await?;
        } else {
            let change = RunChange { run, name: rename, prompt_group, diagnostic, hidden, reasoning, primary_judge };
            workspace.change_run(&author, &change, context.job).await?;
        }
    }
    let runs = workspace.overview().await?.runs;
    Ok(Output::new(runs_table(&runs), &runs))
}

pub fn runs_table(runs: &[RunInfo]) -> String {
    let judge = |judge: &RunJudge| if judge.primary { format!("{} (primary)", judge.key) } else { judge.key.clone() };
    let rows = runs.iter().map(|run| {
        let judges = run.judges.iter().map(judge).collect::<Vec<_>>().join(", ");
        let states = join_if([(run.hidden, "hidden"), (run.diagnostic, "diagnostic")]);
        row(&run.name, [run.prompt_group.clone(), judges, states])
    });
    table(&["run", "prompt group", "judges", ""], rows)
}
