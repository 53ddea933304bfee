//! Their flags. Scripts depend on these names: add to them, and never rename one.

use clap::{Args, Subcommand};
use errata_core::Language;

use crate::cli::arguments::{Author, On, View, named};
use crate::cli::curation::arguments::Nothing;

#[derive(Subcommand)]
pub enum Auditing {
    /// Draw verdicts at random for a person to mark, or print the agreement and the corrected score
    Audit(On<Audit>),
    /// Print each second opinion beside its run's primary judge
    Judges(On<Nothing>),
    /// Print the gap between two runs, its interval, and the samples that make it
    Compare(On<Compare>),
    /// Write reports for the leaderboard and for each run
    Report(On<Report>),
}

#[derive(Args)]
pub struct Audit {
    /// The run's name
    pub run: String,
    /// Draw this many more of its verdicts
    #[arg(long, value_name = "N")]
    pub draw: Option<usize>,
    /// One seed draws the same samples from every run
    #[arg(long, value_name = "S", default_value_t = 0, requires = "draw")]
    pub seed: u32,
    #[command(flatten)]
    pub author: Author,
}

#[derive(Args)]
pub struct Compare {
    /// The first run's name
    pub run: String,
    /// The second's
    pub other: String,
    /// The judge whose board is meant, by its key in `errata run` [default: the first board that has both]
    #[arg(long, value_name = "KEY")]
    pub judge: Option<String>,
    #[command(flatten)]
    pub view: View,
}

#[derive(Args)]
pub struct Report {
    /// A new or empty folder, or that of an earlier report
    #[arg(value_name = "DIR")]
    pub folder: String,
    /// Report on a frozen version
    #[arg(long, value_name = "V")]
    pub version: Option<String>,
    /// Leave out the set's images and texts, now and in later reports; --private=false brings them back
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub private: Option<bool>,
    /// Add every sample's label, prediction and judge's reason
    #[arg(long)]
    pub with_texts: bool,
    /// en or zh
    #[arg(long, default_value = "en", value_parser = named::<Language>)]
    pub language: Language,
    /// Write even though the folder has other content
    #[arg(long)]
    pub overwrite: bool,
    #[command(flatten)]
    pub author: Author,
}
