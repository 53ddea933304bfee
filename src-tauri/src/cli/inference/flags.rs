//! The flags of the commands that call models.

use std::path::PathBuf;

use clap::Args;
use errata_core::inference::{
    Backend, ImageOptions, KeySource, LayoutMode, MeasureTask, Pace, Parameters, ReplyFormat, Server,
};
use serde_json::Value;

use crate::cli::flags::{AuthorFlag, FilterFlag, ModelsFlag, parse_enum};

#[derive(Args)]
pub struct Predict {
    /// The run's name; the run is made if it does not exist
    pub run: String,
    /// A local program that prints the text of an image, as in 'tesseract {image} -'; it is run without a shell
    #[arg(long, conflicts_with_all = ["ServerFlags", "ImageFlags", "prompt"])]
    pub command: Option<String>,
    /// A file with the prompt [default: the run's own, else the scheme's]
    #[arg(long, value_name = "FILE")]
    pub prompt: Option<PathBuf>,
    /// Ask in two stages, as NaviDC-OCR does: the layout, as boxes or polygons, then each region [default: as the run
    /// was made]
    #[arg(long, value_name = "LAYOUT", num_args = 0..=1, default_missing_value = "boxes", value_parser = parse_enum::<LayoutMode>, conflicts_with_all = ["command", "prompt"])]
    pub two_stage: Option<LayoutMode>,
    /// A new run's prompt group, which decides the board that it ranks on [default: from the prompt]
    #[arg(long, value_name = "GROUP")]
    pub prompt_group: Option<String>,
    #[command(flatten)]
    pub models: ModelsFlag,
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
    /// The prompt's version: errata_judge_en_v1, errata_judge_zh_v1 or one of your own [default: with --prompt, the
    /// version that has that text, else a new one; without it, the version that this judge used on the run, else
    /// errata_judge_en_v1]
    #[arg(long, value_name = "V")]
    pub prompt_version: Option<String>,
    /// The name of the judge's reasoning mode; each mode has its own board [default: from the parameters]
    #[arg(long, value_name = "MODE")]
    pub reasoning: Option<String>,
    /// Ask only about the predictions that people have marked, to measure this judge with `errata gold`
    #[arg(long)]
    pub gold: bool,
    /// Make it the run's primary judge, once it has marked every prediction
    #[arg(long, conflicts_with = "gold")]
    pub adopt: bool,
    #[command(flatten)]
    pub format: FormatFlag,
    #[command(flatten)]
    pub server: ServerFlags,
    #[command(flatten)]
    pub job: JobFlags,
}

#[derive(Args)]
pub struct Describe {
    /// An attribute with the values to choose from, as in theme=light,dark; repeat for several [default: legibility
    /// and capture]
    #[arg(long, value_name = "NAME=VALUES", value_parser = parse_attribute)]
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
    /// Measure how many errors the model catches: ask about approved labels, about half of them damaged, and store nothing
    #[arg(long, conflicts_with = "again")]
    pub measure: bool,
    /// How many labels, layouts and regions to measure with
    #[arg(long, value_name = "N", requires = "measure", default_value_t = MeasureTask::default().count)]
    pub count: usize,
    /// The seed of the measurement; the same seed draws the same labels, and damages them alike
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
    /// Remove its key from the keychain
    #[arg(long)]
    pub remove: bool,
}

#[derive(Args)]
pub struct FormatFlag {
    /// The format to request for replies: text, json_object or json_schema
    #[arg(long, value_name = "FORMAT", default_value = "text", value_parser = parse_enum::<ReplyFormat>)]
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
#[command(next_help_heading = "Server")]
pub struct ServerFlags {
    /// An OpenAI-compatible server: its base, or the full address of chat/completions
    #[arg(long)]
    pub url: Option<String>,
    /// The server's name for the model [default: the run's own]; the judge `rules` is built in, and needs no server
    #[arg(long)]
    pub model: Option<String>,
    /// The name of the environment variable that holds the key
    #[arg(long, value_name = "NAME")]
    pub api_key_env: Option<String>,
    /// Use the key that `errata key` saved for this server
    #[arg(long, conflicts_with = "api_key_env")]
    pub keychain: bool,
    /// The sampling temperature [default: 0]
    #[arg(long, value_name = "T", value_parser = parse_finite)]
    pub temperature: Option<f64>,
    /// The most tokens in a reply [default: 4096]
    #[arg(long, value_name = "N")]
    pub max_tokens: Option<u32>,
    /// Sent as top_p
    #[arg(long, value_name = "P", value_parser = parse_finite)]
    pub top_p: Option<f64>,
    /// Sent as top_k
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub top_k: Option<i32>,
    /// Sent as repetition_penalty; llama.cpp wants --param repeat_penalty=R instead
    #[arg(long, value_name = "R", value_parser = parse_finite)]
    pub repetition_penalty: Option<f64>,
    /// Sent as reasoning_effort
    #[arg(long, value_name = "EFFORT")]
    pub reasoning_effort: Option<String>,
    /// A further field of the request, as JSON or plain text; null leaves a field out; repeat for several
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_parameter)]
    pub param: Vec<(String, Value)>,
    /// A further header; in its value, {key} is the key and {env:NAME} an environment variable; repeat for several
    #[arg(long, value_name = "NAME: VALUE")]
    pub header: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Job")]
pub struct JobFlags {
    #[command(flatten)]
    pub filter: FilterFlag,
    /// Also ask for the answers that are up to date, and replace them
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
    /// The most attempts at each request
    #[arg(long, value_name = "N", default_value_t = Pace::default().attempts)]
    pub attempts: u32,
    /// How long to wait for one answer
    #[arg(long, value_name = "SECONDS", default_value_t = Pace::default().timeout_seconds)]
    pub timeout: u32,
    #[command(flatten)]
    pub author: AuthorFlag,
}

impl From<ServerFlags> for Backend {
    fn from(flags: ServerFlags) -> Self {
        let key = match flags.api_key_env {
            Some(variable) => KeySource::Environment { variable },
            None if flags.keychain => KeySource::Keychain,
            None => KeySource::None,
        };
        let parameters = Parameters {
            temperature: flags.temperature,
            max_tokens: flags.max_tokens,
            top_p: flags.top_p,
            top_k: flags.top_k,
            repetition_penalty: flags.repetition_penalty,
            reasoning_effort: flags.reasoning_effort,
            extra: flags.param.into_iter().collect(),
        };
        Self::Server(Box::new(Server {
            url: flags.url.unwrap_or_default(),
            model: flags.model.unwrap_or_default(),
            key,
            parameters,
            headers: flags.header,
        }))
    }
}

impl From<ImageFlags> for ImageOptions {
    fn from(ImageFlags { image_first, max_pixels }: ImageFlags) -> Self {
        Self { first: image_first, max_pixels }
    }
}

fn parse_finite(value: &str) -> Result<f64, &'static str> {
    value.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("give a number")
}

/// Splits `NAME=VALUE`, and trims both.
fn split_assignment(assignment: &str) -> Result<(String, &str), &'static str> {
    match assignment.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().to_owned(), value.trim())),
        _ => Err("write it as NAME=VALUE"),
    }
}

/// Parses `NAME=A,B,C`.
fn parse_attribute(assignment: &str) -> Result<(String, Vec<String>), &'static str> {
    let (name, values) = split_assignment(assignment)?;
    Ok((name, values.split([',', '，']).map(str::to_owned).collect()))
}

/// Parses `NAME=VALUE`. A value that is not JSON is taken as text, unless it starts as an object or array does.
fn parse_parameter(assignment: &str) -> Result<(String, Value), String> {
    let (name, value) = split_assignment(assignment)?;
    match serde_json::from_str(value) {
        Ok(json) => Ok((name, json)),
        Err(cause) if value.starts_with(['{', '[']) => Err(format!("the value is no JSON: {cause}")),
        Err(_) => Ok((name, value.into())),
    }
}
