//! `synth charts`.

use clap::Args;
use errata_core::training::{ChartKind, ChartLanguage, ChartRecipe, ChartsRequest, write_charts};

use super::made;
use crate::cli::arguments::named;
use crate::cli::commands::{Context, Outcome};

#[derive(Args)]
pub struct Charts {
    /// A new or empty folder, or one that an earlier run wrote
    #[arg(value_name = "DIR")]
    folder: String,
    /// How many charts. Each gives two samples
    #[arg(long, value_name = "N", default_value_t = 100)]
    count: u32,
    /// Another seed gives other charts
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u32,
    /// Some of bar, grouped_bar, stacked_bar, line, scatter, pie, radar and heat_map, with commas [default: all]
    #[arg(long, value_delimiter = ',', value_parser = named::<ChartKind>)]
    kinds: Vec<ChartKind>,
    /// Of the text in the charts: en or zh
    #[arg(long, default_value = "en", value_parser = named::<ChartLanguage>)]
    language: ChartLanguage,
    /// Write although the folder has other content
    #[arg(long)]
    overwrite: bool,
}

impl Context<'_> {
    pub(super) async fn synth_charts(&self, flags: Charts) -> Outcome {
        let Charts { folder, count, seed, kinds, language, overwrite } = flags;
        let request = ChartsRequest { recipe: ChartRecipe { kinds, language, count, seed }, folder, overwrite };
        Ok(made(write_charts(None, &request, self.job).await?))
    }
}
