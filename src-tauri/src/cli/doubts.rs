//! `doubts`, `characters`, `consensus`, `agreement` and `confusions`: what the runs and the labels say about the labels.

use clap::{Args, Subcommand};
use errata_core::Workspace;
use errata_core::doubts::{Agreement, CharacterCount, ConsensusPreview, ConsensusRequest, RunConfusions, VoteMethod};
use errata_core::review::ListedDoubt;

use super::context::{Context, Outcome};
use super::flags::{AuthorFlag, FilterFlag, NoFlags, OnWorkspace, parse_enum};
use super::terminal::Output;
use super::text::{counted, figure, first_few, plain, quoted, row, table};

/// The thresholds for which `consensus --dry-run` says how many labels would pass.
const THRESHOLDS_SHOWN: [f64; 8] = [1.0, 0.99, 0.98, 0.95, 0.9, 0.8, 0.7, 0.5];
const CONFUSIONS_SHOWN: usize = 10;

#[derive(Subcommand)]
pub enum Command {
    /// List the places where labels are probably wrong, the likeliest first
    Doubts(OnWorkspace<Doubts>),
    /// Print the characters in the labels, the rarest first
    Characters(OnWorkspace<FilterFlag>),
    /// Label the unlabelled images by the runs' vote
    Consensus(OnWorkspace<Consensus>),
    /// Print how alike the runs are, and whether their vote reads better than each of them
    Agreement(OnWorkspace<NoFlags>),
    /// Print the characters that each run most often misreads
    Confusions(OnWorkspace<NoFlags>),
}

#[derive(Args)]
pub struct Doubts {
    #[command(flatten)]
    filter: FilterFlag,
    /// List only this many
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(Args)]
pub struct Consensus {
    /// How to vote: spans, to vote span by span, or whole, to pick one prediction
    #[arg(long, default_value = "spans", value_parser = parse_enum::<VoteMethod>)]
    method: VoteMethod,
    /// The least confidence, from 0 to 1, at which a vote becomes the label
    #[arg(long, default_value_t = errata_core::DEFAULTS.consensus_threshold)]
    threshold: f64,
    #[command(flatten)]
    filter: FilterFlag,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    author: AuthorFlag,
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::Doubts(arguments) => context.with_workspace(arguments, doubts).await,
        Command::Characters(arguments) => context.with_workspace(arguments, characters).await,
        Command::Consensus(arguments) => context.with_workspace(arguments, consensus).await,
        Command::Agreement(arguments) => context.with_workspace(arguments, agreement).await,
        Command::Confusions(arguments) => context.with_workspace(arguments, confusions).await,
    }
}

async fn doubts(context: &Context<'_>, workspace: &Workspace, Doubts { filter, limit }: Doubts) -> Outcome {
    let doubts = workspace.list_doubts(&filter.parse()?, limit, context.job).await?;
    let rows = doubts.iter().map(|ListedDoubt { sample, doubt, probability, .. }| {
        row(sample, [doubt.region.clone(), format!("{probability:.2}"), doubt.key.clone(), doubt.reason.en.clone()])
    });
    let text = match doubts.is_empty() {
        true => "No doubts.".to_owned(),
        false => table(&["sample", "region", ">probability", "doubt", "reason"], rows),
    };
    Ok(Output::new(text, &doubts))
}

async fn characters(context: &Context<'_>, workspace: &Workspace, filter: FilterFlag) -> Outcome {
    let counts = workspace.characters(&filter.parse()?, context.job).await?;
    let rows = counts.iter().map(|CharacterCount { character, count, labels, samples }| {
        let code = format!("U+{:04X}", u32::from(*character));
        row(quoted(&character.to_string()), [code, count.to_string(), labels.to_string(), samples.join(", ")])
    });
    Ok(Output::new(table(&["character", "code", ">times", ">labels", "first in"], rows), &counts))
}

async fn consensus(context: &Context<'_>, workspace: &Workspace, flags: Consensus) -> Outcome {
    let Consensus { method, threshold, filter, dry_run, author } = flags;
    let request = ConsensusRequest { method, threshold, filter: filter.parse()? };
    if dry_run {
        let preview = workspace.preview_consensus(&request, context.job).await?;
        return Ok(Output::new(consensus_preview_text(&preview, threshold), &preview));
    }
    let applied = workspace.label_by_consensus(&context.author(author), &request, context.job).await?;
    let labelled = counted(applied.samples.len(), "sample");
    let unlabelled = workspace.overview().await?.counts.unlabelled;
    let text = format!("Gave {labelled} a model-made label. The `unlabelled` queue has the other {unlabelled}.");
    Ok(Output::new(text, &applied))
}

async fn agreement(context: &Context<'_>, workspace: &Workspace, _: NoFlags) -> Outcome {
    let agreement = workspace.agreement(context.job).await?;
    Ok(Output::new(agreement_text(&agreement), &agreement))
}

async fn confusions(context: &Context<'_>, workspace: &Workspace, _: NoFlags) -> Outcome {
    let runs = workspace.confusions(context.job).await?;
    Ok(Output::new(confusions_table(&runs), &runs))
}

fn consensus_preview_text(preview: &ConsensusPreview, threshold: f64) -> String {
    let rows = THRESHOLDS_SHOWN.map(|shown| {
        let passing = preview.confidences.partition_point(|&confidence| confidence >= shown);
        vec![shown.to_string(), passing.to_string()]
    });
    format!(
        "{} of {} would pass at {threshold}.\n\n{}",
        preview.passing,
        counted(preview.unlabelled, "unlabelled sample"),
        table(&[">threshold", ">would pass"], rows)
    )
}

fn agreement_text(agreement: &Agreement) -> String {
    let headings = row("", agreement.runs.iter().map(|run| format!(">{run}")));
    let rows = agreement.runs.iter().zip(&agreement.matrix).map(|(run, all)| row(run, all.iter().copied().map(figure)));
    let samples = counted(agreement.matrix_samples, "sample");
    let mut text = format!("Mean 1 - NED between runs, on {samples}\n{}", table(&headings, rows));
    if !agreement.contenders.is_empty() {
        let rows = agreement.contenders.iter().map(|contender| {
            let name = contender.run.clone().unwrap_or_else(|| format!("vote: {}", plain(&contender.vote)));
            row(name, [figure(contender.ned), contender.covered.to_string()])
        });
        text += &format!("\n\n{}", table(&["against the labels", ">NED", ">samples"], rows));
    }
    text
}

fn confusions_table(runs: &[RunConfusions]) -> String {
    let mut rows = Vec::new();
    for run in runs {
        for confusion in run.confusions.iter().take(CONFUSIONS_SHOWN) {
            rows.push(vec![
                run.run.clone(),
                quoted(&confusion.label),
                quoted(&confusion.read),
                confusion.count.to_string(),
                first_few(&confusion.samples),
            ]);
        }
    }
    table(&["run", "label", "read as", ">times", "samples"], rows)
}
