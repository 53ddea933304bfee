//! `synth pairs`.

use clap::Args;
use errata_core::training::PairsRequest;
use errata_core::{DEFAULTS, Workspace};

use super::set_output;
use crate::cli::context::{Context, Outcome};
use crate::cli::flags::FilterFlag;

#[derive(Args)]
pub struct Pairs {
    /// A new or empty folder, or one that this command wrote
    #[arg(value_name = "DIR")]
    folder: String,
    #[command(flatten)]
    filter: FilterFlag,
    /// How many pairs to write [default: one for each label, layout and region]
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// The percentage of the pairs to leave undamaged
    #[arg(long, value_name = "PERCENT", default_value_t = DEFAULTS.clean_pairs_percent)]
    clean: usize,
    /// The seed; another seed gives other damage
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Write even though the folder has other content
    #[arg(long)]
    overwrite: bool,
}

pub async fn run(context: &Context<'_>, workspace: &Workspace, flags: Pairs) -> Outcome {
    let Pairs { folder, filter, count, clean, seed, overwrite } = flags;
    let request = PairsRequest { folder, overwrite, filter: filter.parse()?, count, clean_percent: clean, seed };
    Ok(set_output(workspace.write_pairs(&request, context.job).await?))
}
