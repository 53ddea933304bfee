//! `synth charts`.

use clap::Args;
use errata_core::DEFAULTS;
use errata_core::training::{ChartKind, ChartLanguage, ChartRecipe, ChartsRequest, write_charts};

use super::set_output;
use crate::cli::context::{Context, Outcome};
use crate::cli::flags::parse_enum;

#[derive(Args)]
pub struct Charts {
    /// A new or empty folder, or one that this command wrote
    #[arg(value_name = "DIR")]
    folder: String,
    /// How many charts to draw; each gives two samples
    #[arg(long, value_name = "N", default_value_t = DEFAULTS.chart_count)]
    count: u32,
    /// The seed; another seed gives other charts
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u32,
    /// The kinds to draw, joined by commas: bar, grouped_bar, stacked_bar, line, scatter, pie, radar or heat_map
    /// [default: all]
    #[arg(long, value_delimiter = ',', value_parser = parse_enum::<ChartKind>)]
    kinds: Vec<ChartKind>,
    /// The language of the text in the charts: en or zh
    #[arg(long, default_value = "en", value_parser = parse_enum::<ChartLanguage>)]
    language: ChartLanguage,
    /// Write even though the folder has other content
    #[arg(long)]
    overwrite: bool,
}

pub async fn run(context: &Context<'_>, flags: Charts) -> Outcome {
    let Charts { folder, count, seed, kinds, language, overwrite } = flags;
    let request = ChartsRequest { recipe: ChartRecipe { kinds, language, count, seed }, folder, overwrite };
    Ok(set_output(write_charts(None, &request, context.job).await?))
}
