//! `replace`: find and replace across labels.

use clap::Args;
use errata_core::Workspace;
use errata_core::edits::{ReplacePreview, Replacement};

use crate::cli::context::{Context, Outcome};
use crate::cli::flags::{AuthorFlag, FilterFlag};
use crate::cli::terminal::Output;
use crate::cli::text::{changes_made, counted, quoted, row, table};

#[derive(Args)]
pub struct Replace {
    /// The text to find; put `--` first if it starts with a hyphen
    find: String,
    /// The text to put in its place
    replacement: String,
    /// Read FIND as a regular expression; $1 in REPLACEMENT is then its first group
    #[arg(long)]
    regex: bool,
    /// Match in either letter case
    #[arg(long)]
    ignore_case: bool,
    #[command(flatten)]
    filter: FilterFlag,
    /// Say what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    author: AuthorFlag,
}

pub async fn run(context: &Context<'_>, workspace: &Workspace, flags: Replace) -> Outcome {
    let request = Replacement {
        find: flags.find,
        replace: flags.replacement,
        regex: flags.regex,
        ignore_case: flags.ignore_case,
        filter: flags.filter.parse()?,
        except: Vec::new(),
    };
    if flags.dry_run {
        let preview = workspace.preview_replace(&request, context.job).await?;
        return Ok(Output::new(preview_text(&preview), &preview));
    }
    let applied = workspace.replace(&context.author(flags.author), &request, context.job).await?;
    Ok(Output::new(changes_made(&applied), &applied))
}

fn preview_text(preview: &ReplacePreview) -> String {
    let total =
        format!("Would make {} in {}.", counted(preview.matches, "replacement"), counted(preview.samples, "label"));
    if preview.shown.is_empty() {
        return total;
    }
    let rows = preview.shown.iter().map(|found| {
        let in_context = |middle: &str| quoted(&format!("{}{middle}{}", found.before, found.after));
        row(&found.sample, [found.line.to_string(), in_context(&found.found), in_context(&found.replacement)])
    });
    format!("{}\n{total}", table(&["sample", ">line", "now", "then"], rows))
}
