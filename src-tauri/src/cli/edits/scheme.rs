//! `scheme`: prints and changes the scheme.

use clap::{Args, ValueEnum};
use errata_core::Workspace;
use errata_core::edits::{NewCategory, NewTag};

use crate::cli::context::{Context, Outcome};
use crate::cli::flags::AuthorFlag;
use crate::cli::terminal::Output;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Fold {
    Case,
    Spacing,
    Punctuation,
    Width,
    None,
}

#[derive(Args)]
pub struct Scheme {
    /// Change to this scheme: dev-ocr-v5, general, document, or the path of a TOML file
    #[arg(long, value_name = "SCHEME", group = "change")]
    set: Option<String>,
    /// Set the differences that comparisons ignore, joined by commas
    #[arg(long, value_delimiter = ',', ignore_case = true, conflicts_with = "change")]
    fold: Option<Vec<Fold>>,
    /// Set the patterns that comparisons ignore, with * for any text; repeat for several, or give '' for none
    #[arg(long, value_name = "PATTERN", conflicts_with = "change")]
    ignore: Option<Vec<String>>,
    /// Whether NED and CER count grapheme clusters, and not code points
    #[arg(long, value_name = "BOOL", group = "change")]
    graphemes: Option<bool>,
    /// Add a category with this id
    #[arg(long, value_name = "ID", groups = ["change", "entry"])]
    add_category: Option<String>,
    /// Add an error tag with this id
    #[arg(long, value_name = "ID", groups = ["change", "entry"])]
    add_tag: Option<String>,
    /// The name to show for the new category or tag [default: its id]
    #[arg(long, requires = "entry")]
    name: Option<String>,
    /// The new category's weight [default: 0]
    #[arg(long, requires = "entry", conflicts_with = "add_tag")]
    weight: Option<f64>,
    /// Count a verdict with the new tag as severe
    #[arg(long, requires = "entry", conflicts_with = "add_category")]
    severe: bool,
    #[command(flatten)]
    author: AuthorFlag,
}

pub async fn run(context: &Context<'_>, workspace: &Workspace, flags: Scheme) -> Outcome {
    let author = context.author(flags.author);
    let name = flags.name.unwrap_or_default();
    let text = if let Some(scheme) = flags.set {
        workspace.set_scheme(&author, &scheme, context.job).await?;
        format!("Changed the scheme to {scheme}.")
    } else if let Some(graphemes) = flags.graphemes {
        workspace.set_graphemes(&author, graphemes, context.job).await?;
        format!("Characters are counted as {}.", if graphemes { "grapheme clusters" } else { "code points" })
    } else if let Some(id) = flags.add_category {
        let category = NewCategory { id, name, weight: flags.weight.unwrap_or_default() };
        workspace.add_category(&author, &category, context.job).await?;
        format!("Added the category {}.", category.id)
    } else if let Some(id) = flags.add_tag {
        let tag = NewTag { id, name, severe: flags.severe };
        workspace.add_tag(&author, &tag, context.job).await?;
        format!("Added the tag {}.", tag.id)
    } else if flags.fold.is_some() || flags.ignore.is_some() {
        let mut rules = workspace.overview().await?.scheme.comparison;
        if let Some(folds) = flags.fold {
            rules.case = folds.contains(&Fold::Case);
            rules.spacing = folds.contains(&Fold::Spacing);
            rules.punctuation = folds.contains(&Fold::Punctuation);
            rules.width = folds.contains(&Fold::Width);
        }
        if let Some(patterns) = flags.ignore {
            rules.ignore = patterns;
        }
        workspace.set_comparison(&author, &rules, context.job).await?;
        "Changed the comparison rules.".into()
    } else {
        workspace.scheme_toml().await?
    };
    Ok(Output::new(text, &workspace.overview().await?.scheme))
}
