//! `export`: writes the corrected set.

use clap::{Args, Subcommand};
use errata_core::export::{ExportFormat, ExportReport, ExportRequest, FormatName, LeftOut, Pairs, SplitRatios};
use errata_core::{Notice, Task, Workspace};

use super::context::{Context, Outcome};
use super::flags::{FilterFlag, OnWorkspace, parse_enum};
use super::format_help::{name_list, title_table};
use super::terminal::Output;
use super::text::{counted, row, table};

#[derive(Subcommand)]
pub enum Command {
    /// Write the corrected set to a folder
    Export(OnWorkspace<Export>),
}

fn formats() -> Vec<FormatName> {
    ExportFormat::choices().iter().map(|choice| choice.format.names()).collect()
}

#[derive(Args)]
#[command(after_help = title_table(&formats()))]
pub struct Export {
    /// A new or empty folder, or that of an earlier export
    #[arg(value_name = "DIR")]
    folder: String,
    #[arg(long, default_value = "v5", help = format!("The format to write: {}", name_list(&formats())))]
    format: ExportFormat,
    /// Write this frozen version, as a release
    #[arg(long, value_name = "V")]
    version: Option<String>,
    #[command(flatten)]
    filter: FilterFlag,
    /// Split the rows into train, validation and test by these ratios, such as 80,10,10
    #[arg(long, alias = "splits", value_name = "RATIOS")]
    split: Option<SplitRatios>,
    /// The seed of the split; another seed gives other splits
    #[arg(long, default_value_t = 0, requires = "split")]
    seed: u32,
    /// Write preference pairs: the label against each wrong answer of RUN, or of every run that is not hidden
    #[arg(long, value_name = "RUN")]
    pairs: Option<Option<String>>,
    /// Crop each region from its page, as a row of its own
    #[arg(long)]
    regions: bool,
    /// Write training targets for this task, with its prompt: layout, segmentation, text, formula, table, code, chart,
    /// seal, table_structure or formula_structure
    #[arg(long, value_parser = parse_enum::<Task>)]
    task: Option<Task>,
    /// The prompt to write in each row [default: the sample's own prompt, else the scheme's]
    #[arg(long, value_name = "TEXT")]
    prompt: Option<String>,
    /// Leave out labels that a model made and nobody has approved
    #[arg(long)]
    without_model_made: bool,
    /// Put each image in images/<difficulty>/<category>/
    #[arg(long)]
    by_slice: bool,
    /// Leave out verdicts that were given for other text
    #[arg(long)]
    without_stale: bool,
    /// Add what labels said before they were changed, and the reasons for the changes
    #[arg(long)]
    with_history: bool,
    /// With --format source: write only the files that differ from the source
    #[arg(long)]
    changed: bool,
    /// Write even though the folder has other content
    #[arg(long)]
    overwrite: bool,
    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(context: &Context<'_>, Command::Export(arguments): Command) -> Outcome {
    context.with_workspace(arguments, export).await
}

async fn export(context: &Context<'_>, workspace: &Workspace, flags: Export) -> Outcome {
    let request = ExportRequest {
        folder: flags.folder,
        format: flags.format,
        version: flags.version,
        filter: flags.filter.parse()?,
        shares: flags.split,
        seed: flags.seed,
        pairs: flags.pairs.map(|run| Pairs { run }),
        regions: flags.regions,
        task: flags.task,
        prompt: flags.prompt,
        without_model_made: flags.without_model_made,
        by_slice: flags.by_slice,
        without_stale: flags.without_stale,
        with_history: flags.with_history,
        changed: flags.changed,
        overwrite: flags.overwrite,
    };
    if flags.dry_run {
        let report = workspace.dry_run_export(&request, context.job).await?;
        return Ok(Output::new(dry_run_text(&request, &report), &report).with_notices(notices(&report)));
    }
    let report = workspace.export(&request, context.job).await?;
    Ok(Output::new(format!("Wrote {}", summary(&request, &report)), &report).with_notices(notices(&report)))
}

fn dry_run_text(request: &ExportRequest, report: &ExportReport) -> String {
    let mut text = format!("Would write {}", summary(request, report));
    if !request.overwrite
        && let Some(cause) = why_overwrite_is_needed(report)
    {
        text += &format!("\nIt would be refused without --overwrite. {cause}");
    }
    let files = report.files.iter().map(|group| row(&group.path, [group.count.to_string()]));
    format!("{text}\n\n{}", table(&["path", ">files"], files))
}

fn why_overwrite_is_needed(report: &ExportReport) -> Option<String> {
    match &report.other_output {
        Some(cause) => Some(cause.en.clone()),
        None if report.other_files > 0 => {
            Some(format!("The folder has {}.", counted(report.other_files, "other file")))
        }
        None => None,
    }
}

/// The skipped rows by their reason, then the export's own notices.
fn notices(report: &ExportReport) -> Vec<Notice> {
    let skipped = report.left_out.iter().map(|LeftOut { reason, count, rows }| Notice {
        message: reason.clone().at("skipped"),
        count: *count,
        examples: rows.iter().map(|row| row.id.clone()).collect(),
        lists_all: false,
    });
    skipped.chain(report.notices.clone()).collect()
}

fn summary(request: &ExportRequest, report: &ExportReport) -> String {
    let ExportReport { overridden, stale, rejected, written, skipped, .. } = report;
    let folder = &request.folder;
    if matches!(request.format, ExportFormat::SourceCopy | ExportFormat::Patch | ExportFormat::Errata) {
        let files = counted(report.files.iter().map(|group| group.count).sum(), "file");
        let others = if *skipped > 0 {
            format!(" skipped.tsv lists {skipped} that could not be written.")
        } else {
            String::new()
        };
        return format!("{files} to {folder}, with the corrections of {}.{others}", counted(*written, "sample"));
    }
    if !report.splits.is_empty() {
        let splits = report.splits.iter().map(|(split, rows)| format!("{rows} {split}")).collect::<Vec<_>>().join(", ");
        let mut text = format!("{written} of {} ({splits}) to {folder}.", counted(report.total, "row"));
        if *skipped > 0 {
            text += &format!(" skipped.tsv lists the other {skipped}.");
        }
        return text;
    }
    let samples = format!("{} ({rejected} rejected left out)", counted(report.samples, "sample"));
    let stale = if request.without_stale { format!("{stale} stale left out") } else { format!("{stale} stale") };
    let verdicts = format!("{} ({overridden} overridden, {stale})", counted(report.verdicts, "verdict"));
    format!(
        "{samples}, {}, {verdicts} and {} to {folder}.",
        counted(report.runs, "run"),
        counted(report.changes, "change")
    )
}
