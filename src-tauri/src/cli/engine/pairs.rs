//! `synth pairs`.

use clap::Args;
use errata_core::Workspace;
use errata_core::training::PairsRequest;

use super::made;
use crate::cli::commands::{Context, Outcome};

#[derive(Args)]
pub struct Pairs {
    /// A new or empty folder, or one that this command wrote
    #[arg(value_name = "DIR")]
    folder: String,
    /// Only the approved samples that pass, such as 'category:P01'
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    filter: String,
    /// How many pairs [default: one for each label, layout and region]
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// The share of the pairs that are left undamaged
    #[arg(long, value_name = "PERCENT", default_value_t = 25)]
    clean: usize,
    /// Another seed gives other damage
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Write even though the folder has other content
    #[arg(long)]
    overwrite: bool,
}

impl Context<'_> {
    pub async fn damaged_pairs(&self, workspace: &Workspace, flags: Pairs) -> Outcome {
        let Pairs { folder, filter, count, clean, seed, overwrite } = flags;
        let request = PairsRequest { folder, overwrite, filter: filter.parse()?, count, clean_percent: clean, seed };
        Ok(made(workspace.write_pairs(&request, self.job).await?))
    }
}
