//! Their flags. Scripts depend on these names: add to them, and never rename one.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use errata_core::inference::{LayoutMode, MeasureTask, Pace, ReplyFormat};
use serde_json::Value;

use crate::cli::arguments::{Author, On, named};

const SERVER: &str = "Server";
const JOB: &str = "Job";

#[derive(Subcommand)]
pub enum Calling {
    /// Ask a model or a program for a run's missing and stale predictions
    Predict(On<Predict>),
    /// Ask a judge for a run's missing and stale verdicts
    Judge(On<Judge>),
    /// Have a vision model fill in attributes to slice by
    Describe(On<Describe>),
    /// Have a vision model compare each label, drawn as a picture, with its image
    SelfCheck(On<SelfCheck>),
    /// Put a server's key in the system keychain; it is typed unseen, or read from standard input
    Key(Key),
}

#[derive(Args)]
pub struct Predict {
    /// The run's name; a new one is made
    pub run: String,
    /// A local program that prints the text of an image, as in 'tesseract {image} -'; no shell reads it
    #[arg(long, required_unless_present_any = ["url", "dry_run"], conflicts_with_all = ["ServerFlags", "ImageFlags", "prompt"])]
    pub command: Option<String>,
    /// A file with the prompt [default: the run's own, else the scheme's]
    #[arg(long, value_name = "FILE")]
    pub prompt: Option<PathBuf>,
    /// Ask as NaviDC-OCR is asked: the layout, as boxes or polygons, then each region [default: as the run was made]
    #[arg(long, value_name = "LAYOUT", num_args = 0..=1, default_missing_value = "boxes", value_parser = named::<LayoutMode>, conflicts_with_all = ["command", "prompt"])]
    pub two_stage: Option<LayoutMode>,
    /// The board that a new run ranks on [default: from the prompt]
    #[arg(long, value_name = "GROUP")]
    pub prompt_group: Option<String>,
    #[command(flatten)]
    pub image: ImageFlags,
    #[command(flatten)]
    pub server: ServerFlags,
    #[command(flatten)]
    pub job: JobFlags,
}

#[derive(Args)]
pub struct Judge {
    /// The run's name
    pub run: String,
    /// A file with __REFERENCE__ and __PREDICTION__ in it; the workspace keeps it under its version
    #[arg(long, value_name = "FILE")]
    pub prompt: Option<PathBuf>,
    /// A file with a system prompt to go with it
    #[arg(long, value_name = "FILE")]
    pub system_prompt: Option<PathBuf>,
    /// errata_judge_en_v1, errata_judge_zh_v1 or one of your own [default: with --prompt, the version that has
    /// that text, else a new one; without, the one this judge has on the run, else errata_judge_en_v1]
    #[arg(long, value_name = "V")]
    pub prompt_version: Option<String>,
    /// The name of the reasoning mode, which tells two boards apart [default: from the parameters]
    #[arg(long, value_name = "MODE")]
    pub reasoning: Option<String>,
    #[command(flatten)]
    pub format: FormatFlag,
    #[command(flatten)]
    pub server: ServerFlags,
    #[command(flatten)]
    pub job: JobFlags,
}

#[derive(Args)]
pub struct Describe {
    /// An attribute with the values to choose from, as in theme=light,dark; repeat it [default: legibility and capture]
    #[arg(long, value_name = "NAME=VALUES", value_parser = choices)]
    pub attribute: Vec<(String, Vec<String>)>,
    #[command(flatten)]
    pub image: ImageFlags,
    #[command(flatten)]
    pub format: FormatFlag,
    #[command(flatten)]
    pub server: ServerFlags,
    #[command(flatten)]
    pub job: JobFlags,
}

#[derive(Args)]
pub struct SelfCheck {
    /// Measure the model instead: ask about approved labels, about half of them damaged, and store nothing
    #[arg(long, conflicts_with = "again")]
    pub measure: bool,
    /// How many labels, layouts and regions to measure with
    #[arg(long, value_name = "N", requires = "measure", default_value_t = MeasureTask::default().count)]
    pub count: usize,
    /// The same seed draws the same labels, and damages them alike
    #[arg(long, value_name = "S", requires = "measure", default_value_t = MeasureTask::default().seed)]
    pub seed: u32,
    /// Scale each larger picture down to this many pixels
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_pixels: Option<u32>,
    #[command(flatten)]
    pub format: FormatFlag,
    #[command(flatten)]
    pub server: ServerFlags,
    #[command(flatten)]
    pub job: JobFlags,
}

#[derive(Args)]
pub struct Key {
    /// The server's address
    pub url: String,
    /// Take its key out of the keychain
    #[arg(long)]
    pub remove: bool,
}

#[derive(Args)]
pub struct FormatFlag {
    /// What the server is told to answer in: text, json_object or json_schema
    #[arg(long, value_name = "FORMAT", default_value = "text", value_parser = named::<ReplyFormat>)]
    pub reply_format: ReplyFormat,
}

#[derive(Args)]
pub struct ImageFlags {
    /// Send the image before the prompt
    #[arg(long)]
    pub image_first: bool,
    /// Scale a larger image down to this many pixels
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub max_pixels: Option<u32>,
}

#[derive(Args)]
#[command(next_help_heading = SERVER)]
pub struct ServerFlags {
    /// An OpenAI-compatible server: its base, or the full address of chat/completions
    #[arg(long)]
    pub url: Option<String>,
    /// Its name for the model [default: the run's own]; the judge `rules` is built in, and needs no server
    #[arg(long)]
    pub model: Option<String>,
    /// The name of the environment variable that holds the key
    #[arg(long, value_name = "NAME")]
    pub api_key_env: Option<String>,
    /// Use the key that `errata key` saved for this server
    #[arg(long, conflicts_with = "api_key_env")]
    pub keychain: bool,
    /// How freely it samples [default: 0]
    #[arg(long, value_name = "T", value_parser = finite)]
    pub temperature: Option<f64>,
    /// The longest reply [default: 4096]
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<u32>,
    /// Sent as top_p
    #[arg(long, value_name = "P", value_parser = finite)]
    pub top_p: Option<f64>,
    /// Sent as top_k
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub top_k: Option<i32>,
    /// Sent as repetition_penalty; llama.cpp wants --param repeat_penalty=R instead
    #[arg(long, value_name = "R", value_parser = finite)]
    pub repetition_penalty: Option<f64>,
    /// Sent as reasoning_effort
    #[arg(long, value_name = "EFFORT")]
    pub reasoning_effort: Option<String>,
    /// A further field of the request, as JSON or plain text; null leaves a field out; repeat it
    #[arg(long, value_name = "NAME=VALUE", value_parser = parameter)]
    pub param: Vec<(String, Value)>,
    /// A further header; in its value, {key} is the key and {env:NAME} an environment variable; repeat it
    #[arg(long, value_name = "NAME: VALUE")]
    pub header: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = JOB)]
pub struct JobFlags {
    /// Only these samples, as for `list`
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    pub filter: String,
    /// Ask for what is there and fresh too, and replace it
    #[arg(long)]
    pub again: bool,
    /// Count what would be asked for, and contact nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Ask for one sample, print what was sent and what came back, and store nothing
    #[arg(long = "try", conflicts_with = "dry_run")]
    pub trial: bool,
    /// The most requests at once
    #[arg(long, value_name = "N", default_value_t = Pace::default().workers)]
    pub workers: u32,
    /// Attempts for each question
    #[arg(long, value_name = "N", default_value_t = Pace::default().attempts)]
    pub attempts: u32,
    /// How long to wait for one answer
    #[arg(long, value_name = "SECONDS", default_value_t = Pace::default().timeout_seconds)]
    pub timeout: u32,
    #[command(flatten)]
    pub author: Author,
}

fn finite(written: &str) -> Result<f64, &'static str> {
    written.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("give a number")
}

fn assignment(written: &str) -> Result<(String, &str), &'static str> {
    let (name, value) =
        written.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim()))
}

fn choices(written: &str) -> Result<(String, Vec<String>), &'static str> {
    assignment(written).map(|(name, values)| (name, values.split([',', '，']).map(str::to_owned).collect()))
}

fn parameter(written: &str) -> Result<(String, Value), String> {
    let (name, value) = assignment(written)?;
    match serde_json::from_str(value) {
        Err(cause) if value.starts_with(['{', '[']) => Err(format!("the value is no JSON: {cause}")),
        parsed => Ok((name, parsed.unwrap_or_else(|_| value.into()))),
    }
}
