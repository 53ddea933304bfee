//! Flags that several commands share.

use std::path::PathBuf;

use clap::Args;
use errata_core::Filter;

// The comments on these structs are not doc comments, since clap would take those for a command's help.

// The arguments of a command that works on a workspace: its file, then the command's own flags.
#[derive(Args)]
pub struct OnWorkspace<Flags: Args> {
    /// The workspace file
    #[arg(value_name = "WS")]
    pub workspace: PathBuf,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Args)]
pub struct NoFlags {}

#[derive(Args)]
pub struct AuthorFlag {
    /// The name to record in the history [default: the name saved in the window's settings, else the system user]
    #[arg(long, value_name = "NAME")]
    pub author: Option<String>,
}

#[derive(Args)]
pub struct FilterFlag {
    /// Only the samples that match these terms, such as 'category:P01,P02 run:NAME is:severe score:..60 "some text"'
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    pub filter: String,
}

impl FilterFlag {
    /// Parsed here and not by clap, since a wrong filter is bad input (exit 1) and not wrong usage (exit 2).
    pub fn parse(&self) -> errata_core::Result<Filter> {
        self.filter.parse()
    }
}

/// Parses one of core's enums by its name in JSON, in any case and with `-` for `_`.
pub fn parse_enum<T: serde::de::DeserializeOwned>(name: &str) -> serde_json::Result<T> {
    serde_json::from_value(name.to_lowercase().replace('-', "_").into())
}

#[derive(Args)]
pub struct ModelsFlag {
    /// The folder with the built-in reader's models [default: ERRATA_MODELS, else where they were fetched to]
    #[arg(long, value_name = "DIR")]
    pub models: Option<PathBuf>,
}

/// Parses `10%` or `0.1`.
pub fn parse_fraction(value: &str) -> Result<f64, &'static str> {
    let fraction = match value.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse().map(|percent: f64| percent / 100.0),
        None => value.trim().parse(),
    };
    match fraction {
        Ok(fraction) if (0.0..=1.0).contains(&fraction) => Ok(fraction),
        _ => Err("give 0% to 100%, or 0 to 1"),
    }
}
