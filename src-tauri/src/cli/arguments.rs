//! The commands and their flags. Scripts depend on these names: add to them, and never rename one.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use errata_core::TextMetric;
use errata_core::import::SourceFormat;
use errata_core::review::{Queue, SortBy};
use errata_core::scores::ScoreRequest;

/// Review OCR benchmarks: correct labels and verdicts, and watch the scores move.
///
/// With no command it opens the window: on the start screen, or where WS was left.
#[derive(Parser)]
#[command(name = "errata", version, override_usage = "errata [WS]\n       errata <COMMAND> ...")]
pub struct Arguments {
    /// A workspace file to open in the window
    #[arg(value_name = "WS")]
    pub workspace: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<AnyCommand>,
    /// Print JSON instead of a table
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum AnyCommand {
    /// Open the window on the demo benchmark
    Demo {
        /// Its document pages, not its screenshots
        #[arg(long)]
        pages: bool,
    },
    #[command(flatten)]
    Headless(Box<Command>),
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum Command {
    /// Make or extend a workspace from a file or folder
    Import(Import),
    /// Add a run, or extend the run of that name
    AddRun(On<AddRun>),
    /// Print the leaderboards, best run first
    Score(On<Score>),
    /// Print a queue of samples, in order
    List(On<List>),
    /// Print one sample, with its runs and history
    Show(On<Show>),
    /// Apply JSONL edits, all or none
    Edit(On<Edit>),
    /// Settle conflicts by taking a side, the ancestor or the merge; with no choice, print them
    Settle(On<super::conflicts::Settle>),
    /// Take back the author's last gesture, import or job
    Undo(On<Author>),
    /// Bring back what the author last undid
    Redo(On<Author>),
    /// Write the corrected set to a folder
    Export(On<super::exporting::Export>),
    /// Write a checked copy of a workspace, even while it is open elsewhere
    Backup(On<Backup>),
    /// Put a backup in the place of a workspace, which is kept under another name
    Restore(On<Restore>),
    /// Answer each line of JSONL on standard input: {"gt", "pred"}, or {"otsl"}
    Metric {
        /// ned, teds, cdm (an approximation), otsl, or reward, whose lines also have "task"
        #[arg(value_parser = named::<errata_core::pages::Metric>)]
        metric: errata_core::pages::Metric,
    },
    /// Generate training data: camera captures, charts, damaged pairs, and pictures of labels
    #[command(subcommand)]
    Synth(super::engine::Synth),
    /// List the runs, or rename, regroup or hide one
    Run(On<Run>),
    /// Print the scheme, change it, or add a category or tag
    Scheme(On<Scheme>),
    #[command(flatten)]
    Calling(super::calling::arguments::Calling),
    #[command(flatten)]
    Auditing(super::auditing::arguments::Auditing),
    #[command(flatten)]
    Curation(super::curation::arguments::Curation),
    #[command(flatten)]
    Teamwork(super::team::Teamwork),
}

#[derive(Args)]
pub struct On<Flags: Args> {
    /// The workspace file
    #[arg(value_name = "WS")]
    pub workspace: PathBuf,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Args)]
pub struct Author {
    /// Who the history names [default: the saved name, else the system user]
    #[arg(long, value_name = "NAME")]
    pub author: Option<String>,
}

/// Core's enums are spelled here as they are in JSON.
pub fn named<T: serde::de::DeserializeOwned>(name: &str) -> serde_json::Result<T> {
    serde_json::from_value(name.to_lowercase().replace('-', "_").into())
}

#[derive(Args)]
pub struct Import {
    /// The workspace file, made if it is not there
    #[arg(value_name = "WS")]
    pub workspace: PathBuf,
    /// A set's folder or file
    pub path: String,
    /// v5, images, omnidocbench, imagefolder, parquet, messages, erniekit, pubtabnet, paddle_label, paddle_rec,
    /// label_studio, labelme, page_xml, alto, tesstrain or table [default: recognised from the files]
    #[arg(long)]
    pub format: Option<SourceFormat>,
    /// What the images show: text, code, table, formula, chart, seal or page
    #[arg(long, value_parser = named::<errata_core::Kind>)]
    pub kind: Option<errata_core::Kind>,
    /// dev-ocr-v5, general, document, or the path of a TOML file
    #[arg(long)]
    pub scheme: Option<String>,
    /// A folder of same-name .txt labels, for a folder of images
    #[arg(long, value_name = "DIR")]
    pub labels: Option<String>,
    /// The field of a LabelMe shape that holds its text
    #[arg(long, value_name = "FIELD")]
    pub text_field: Option<String>,
    /// Replace the labels that another source gave, instead of proposing these
    #[arg(long)]
    pub replace_labels: bool,
    /// Take a changed image for the sample of that name, as when images have been saved again
    #[arg(long)]
    pub match_names: bool,
    /// Pass over broken lines, and list them
    #[arg(long)]
    pub skip_invalid: bool,
    /// Say what would be imported, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    #[command(flatten)]
    pub author: Author,
    #[command(flatten)]
    pub table: super::mapping::Mapping,
}

#[derive(Args)]
pub struct AddRun {
    /// The run's name
    pub name: String,
    /// JSONL, or a folder with a .txt or .md file for each image, as parsers write them; or layout lines
    #[arg(long, value_name = "PATH")]
    pub predictions: String,
    /// A judge's verdicts, as JSONL
    #[arg(long, value_name = "FILE")]
    pub judge: Option<String>,
    /// The board it ranks on [default: from the prompt that was sent]
    #[arg(long, value_name = "GROUP")]
    pub prompt_group: Option<String>,
    /// The judge's reasoning mode, which its file does not record
    #[arg(long, value_name = "MODE")]
    pub reasoning: Option<String>,
    /// Pass over broken lines, and list them
    #[arg(long)]
    pub skip_invalid: bool,
    #[command(flatten)]
    pub author: Author,
}

#[derive(Args)]
pub struct Score {
    #[command(flatten)]
    pub view: View,
    /// Add the scores by this attribute
    #[arg(long, value_name = "NAME")]
    pub attribute: Option<String>,
    /// For pages, add the figures by page and block attribute
    #[arg(long)]
    pub breakdown: bool,
    /// Add each score's 95% sampling interval
    #[arg(long)]
    pub intervals: bool,
}

#[derive(Args)]
pub struct View {
    /// The set as first imported, each run with its first verdicts
    #[arg(long)]
    pub original: bool,
    /// A frozen version
    #[arg(long, value_name = "V", conflicts_with = "original")]
    pub version: Option<String>,
    /// What runs with no judge rank by: ned, cer, wer or exact
    #[arg(long, value_parser = named::<TextMetric>)]
    pub metric: Option<TextMetric>,
    /// Rank judged runs by that metric too
    #[arg(long)]
    pub text_only: bool,
    /// Without a judge, count only the samples that every run predicted
    #[arg(long)]
    pub common: bool,
}

impl From<View> for ScoreRequest {
    fn from(View { original, version, metric, text_only, common }: View) -> Self {
        Self { original, version, metric, text_only, common, attribute: None }
    }
}

#[derive(Args)]
pub struct List {
    /// all, suspects, verdicts, stale, audit, conflicts, proposals, spot_check or unlabelled
    #[arg(long, default_value = "all", value_parser = named::<Queue>)]
    pub queue: Queue,
    /// Terms such as 'category:P01,P02 run:NAME is:severe score:..60 "some text"'
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    pub filter: String,
    /// order, id, label, category, difficulty, status, score or ned
    #[arg(long, default_value = "order", value_parser = named::<SortBy>)]
    pub sort: SortBy,
    /// Sort the other way
    #[arg(long)]
    pub descending: bool,
    /// Print only the first N
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
}

#[derive(Args)]
pub struct Show {
    /// The sample's id
    pub id: String,
    /// Add the label's doubtful spans, and the doubtful verdicts
    #[arg(long)]
    pub doubts: bool,
}

#[derive(Args)]
pub struct Edit {
    /// One edit a line, such as {"sample": "s1", "label": "text"} [default: standard input]
    pub file: Option<PathBuf>,
    /// Why, for the history and the list of changes
    #[arg(long, default_value = "", hide_default_value = true)]
    pub reason: String,
    #[command(flatten)]
    pub author: Author,
}

#[derive(Args)]
pub struct Backup {
    /// A new file, or a folder for one named by the time [default: the folder of WS]
    pub destination: Option<PathBuf>,
}

#[derive(Args)]
pub struct Restore {
    /// The backup, which stays as it is
    pub backup: PathBuf,
}

#[derive(Args)]
pub struct Run {
    /// The run to change
    pub name: Option<String>,
    /// Its new name
    #[arg(long, value_name = "NAME", requires = "name")]
    pub rename: Option<String>,
    /// The board it ranks on
    #[arg(long, value_name = "GROUP", requires = "name")]
    pub prompt_group: Option<String>,
    /// Keep it off the boards and the review screen
    #[arg(long, num_args = 0..=1, default_missing_value = "true", requires = "name")]
    pub hidden: Option<bool>,
    /// Show its scores, but give it no rank
    #[arg(long, num_args = 0..=1, default_missing_value = "true", requires = "name")]
    pub diagnostic: Option<bool>,
    /// The judge whose verdicts are official
    #[arg(long, value_name = "KEY", requires = "name")]
    pub primary_judge: Option<String>,
    /// That judge's reasoning mode; empty for none
    #[arg(long, value_name = "MODE", requires = "name")]
    pub reasoning: Option<String>,
    /// Remove the run, which frees its name. `undo` brings it back
    #[arg(long, requires = "name")]
    #[arg(conflicts_with_all = ["rename", "prompt_group", "hidden", "diagnostic", "primary_judge", "reasoning"])]
    pub remove: bool,
    #[command(flatten)]
    pub author: Author,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Fold {
    Case,
    Spacing,
    Punctuation,
    Width,
    None,
}

#[derive(Args)]
pub struct Scheme {
    /// Change to dev-ocr-v5, general, document, or a TOML file
    #[arg(long, value_name = "SCHEME", group = "change")]
    pub set: Option<String>,
    /// Set the comparison rules to let these pass, joined by commas
    #[arg(long, value_delimiter = ',', ignore_case = true, conflicts_with = "change")]
    pub fold: Option<Vec<Fold>>,
    /// Set the patterns that they ignore, with * for any text; repeat it for more, or give ''
    #[arg(long, value_name = "PATTERN", conflicts_with = "change")]
    pub ignore: Option<Vec<String>>,
    /// Add a category with this id
    #[arg(long, value_name = "ID", groups = ["change", "entry"])]
    pub add_category: Option<String>,
    /// Add an error tag with this id
    #[arg(long, value_name = "ID", groups = ["change", "entry"])]
    pub add_tag: Option<String>,
    /// What people call the new category or tag [default: its id]
    #[arg(long, requires = "entry")]
    pub name: Option<String>,
    /// The new category's weight [default: 0]
    #[arg(long, requires = "entry", conflicts_with = "add_tag")]
    pub weight: Option<f64>,
    /// The new tag makes a verdict severe
    #[arg(long, requires = "entry", conflicts_with = "add_category")]
    pub severe: bool,
    #[command(flatten)]
    pub author: Author,
}
