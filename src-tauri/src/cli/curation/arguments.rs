//! Their flags. Scripts depend on these names: add to them, and never rename one.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use errata_core::doubts::VoteMethod;
use errata_core::versions::CURRENT;

use crate::cli::arguments::{Author, On, named};

#[derive(Subcommand)]
pub enum Curation {
    /// Draw labels at random to check, or estimate how many are still wrong
    SpotCheck(On<SpotCheck>),
    /// Label the unlabelled images by the runs' vote
    Consensus(On<Consensus>),
    /// Print how alike the runs are, and how their vote compares with them
    Agreement(On<Nothing>),
    /// Print the characters that each run most often misreads
    Confusions(On<Nothing>),
    /// Find and replace across labels, as one gesture
    Replace(On<Replace>),
    /// Take in revised labels as proposals to accept or reject
    Propose(On<Propose>),
    /// Print what is wrong with the set; exit 1 for any finding that is neither waived nor a warning
    Check(On<Train>),
    /// Let findings of `check` stay, with a reason
    Waive(On<Waive>),
    /// Find missing images in a folder, by their content
    Relink(On<Relink>),
    /// Take changed images as they now are; their predictions become stale
    AcceptImage(On<AcceptImage>),
    /// Name the present state as a version
    Freeze(On<Freeze>),
    /// List the frozen versions
    Versions(On<Nothing>),
    /// Print what changed between two versions, and what it did to the scores
    Diff(On<Diff>),
    /// Give one changed field the value that it had in a version
    Revert(On<Revert>),
}

#[derive(Args)]
pub struct Nothing {}

#[derive(Args)]
pub struct SpotCheck {
    /// Start a new check of N labels
    #[arg(long, value_name = "N")]
    pub draw: Option<usize>,
    /// The same seed draws the same samples from the same unchecked labels [default: a fresh one]
    #[arg(long, requires = "draw")]
    pub seed: Option<u32>,
    #[command(flatten)]
    pub author: Author,
}

#[derive(Args)]
pub struct Scope {
    /// Only these samples, as for `list`
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    pub filter: String,
    /// Say what would change, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub author: Author,
}

#[derive(Args)]
pub struct Consensus {
    /// spans, to vote span by span; or whole, to pick one prediction
    #[arg(long, default_value = "spans", value_parser = named::<VoteMethod>)]
    pub method: VoteMethod,
    /// The least confidence, from 0 to 1, at which a vote becomes the label
    #[arg(long, default_value_t = 0.98)]
    pub threshold: f64,
    #[command(flatten)]
    pub scope: Scope,
}

#[derive(Args)]
pub struct Replace {
    /// The text to find; put `--` first if it starts with a hyphen
    pub find: String,
    /// The text to put in its place
    pub replacement: String,
    /// FIND is a regular expression, and $1 in REPLACEMENT its first group
    #[arg(long)]
    pub regex: bool,
    /// Match in either letter case
    #[arg(long)]
    pub ignore_case: bool,
    #[command(flatten)]
    pub scope: Scope,
}

#[derive(Args)]
pub struct Propose {
    /// A v5 folder, a folder of .txt files, or JSONL that names each sample and its label
    pub path: String,
    /// What to call their origin [default: the file's name]
    #[arg(long, value_name = "NAME")]
    pub source: Option<String>,
    /// Pass over broken lines, and list them
    #[arg(long)]
    pub skip_invalid: bool,
    #[command(flatten)]
    pub author: Author,
}

#[derive(Args)]
pub struct Train {
    /// A folder of training images that the set should not overlap
    #[arg(long, value_name = "DIR")]
    pub train: Option<String>,
}

#[derive(Args)]
pub struct Waive {
    /// Findings, by key or by kind
    #[arg(required = true)]
    pub findings: Vec<String>,
    /// Why they may stay
    #[arg(long, required_unless_present = "withdraw")]
    pub reason: Option<String>,
    /// Take their waivers back
    #[arg(long, conflicts_with = "reason")]
    pub withdraw: bool,
    #[command(flatten)]
    pub train: Train,
    #[command(flatten)]
    pub author: Author,
}

#[derive(Args)]
pub struct Relink {
    /// Where the images are now
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
}

#[derive(Args)]
pub struct AcceptImage {
    /// The samples' ids
    #[arg(required = true, value_name = "ID")]
    pub samples: Vec<String>,
    #[command(flatten)]
    pub author: Author,
}

#[derive(Args)]
pub struct Freeze {
    /// The version's name, such as 5.3
    #[arg(value_name = "V")]
    pub name: String,
    /// [default: that of the last version, else the workspace's name]
    #[arg(long, value_name = "ID")]
    pub dataset_id: Option<String>,
    /// What is new in it
    #[arg(long)]
    pub note: Option<String>,
    #[command(flatten)]
    pub train: Train,
    #[command(flatten)]
    pub author: Author,
}

#[derive(Args)]
pub struct Diff {
    /// A version, or `original` for the set as first imported
    pub from: String,
    /// A version, or `current`
    #[arg(default_value = CURRENT)]
    pub to: String,
}

#[derive(Args)]
pub struct Revert {
    /// The change's `edit`, as `diff` gives it
    pub edit: String,
    /// The version whose value the field gets
    #[arg(long, value_name = "V")]
    pub to: String,
    #[command(flatten)]
    pub author: Author,
}
