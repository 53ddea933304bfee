//! `spot-check`: estimates from a random sample how many labels are wrong.

use clap::{Args, Subcommand};
use errata_core::spot_check::{DrawRequest, SpotCheck};
use errata_core::{Estimate, Workspace};

use super::context::{Context, Outcome};
use super::flags::{AuthorFlag, OnWorkspace};
use super::terminal::Output;

#[derive(Subcommand)]
pub enum Command {
    /// Draw unchecked labels at random to check, or estimate how many are still wrong
    SpotCheck(OnWorkspace<SpotCheckFlags>),
}

#[derive(Args)]
pub struct SpotCheckFlags {
    /// Start a new spot check of N labels
    #[arg(long, value_name = "N")]
    draw: Option<usize>,
    /// The seed of the draw; the same seed draws the same samples from the same unchecked labels [default: a fresh one]
    #[arg(long, requires = "draw")]
    seed: Option<u32>,
    #[command(flatten)]
    author: AuthorFlag,
}

pub async fn run(context: &Context<'_>, Command::SpotCheck(arguments): Command) -> Outcome {
    context.with_workspace(arguments, spot_check).await
}

async fn spot_check(context: &Context<'_>, workspace: &Workspace, flags: SpotCheckFlags) -> Outcome {
    if let Some(size) = flags.draw {
        workspace
            .draw_spot_check(&context.author(flags.author), DrawRequest { size, seed: flags.seed }, context.job)
            .await?;
    }
    let check =
        workspace.spot_check(context.job).await?.ok_or("no labels have been drawn yet. Start with `--draw N`.")?;
    Ok(Output::new(text(&check), &check))
}

fn text(check: &SpotCheck) -> String {
    let SpotCheck { seed, population, checked, drawn, wrong, .. } = check;
    let mut lines = vec![format!(
        "Drew {} of {population} labels with seed {seed}. Checked: {checked}. Wrong: {}.",
        drawn.len(),
        wrong.len()
    )];
    if let Some(rate) = check.rate {
        let Estimate { estimate, low, high } = rate.map(|fraction| 100.0 * fraction);
        lines.push(format!(
            "{estimate:.1}% of those labels were wrong at the draw (95% interval {low:.1}% to {high:.1}%)."
        ));
    }
    if let Some(Estimate { estimate, low, high }) = check.still_wrong {
        lines.push(format!("About {estimate:.0} still are ({low:.0} to {high:.0})."));
    }
    if let Some(advice) = &check.advice {
        lines.push(advice.en.clone());
    } else if *checked == 0 {
        lines.push("Approve, correct or send back each sample of the `spot_check` queue, in its order.".into());
    }
    lines.join("\n")
}
