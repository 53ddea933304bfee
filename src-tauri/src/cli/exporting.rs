//! The `export` command.

use clap::Args;
use errata_core::Task;
use errata_core::export::{ExportFormat, ExportReport, ExportRequest, LeftOut, Pairs, Shares};
use errata_core::{Notice, Workspace};

use super::arguments::named;
use super::commands::{Context, Outcome};
use super::tables::{counted, table};
use super::terminal::Output;

#[derive(Args)]
pub struct Export {
    /// A new or empty folder, or that of an earlier export
    #[arg(value_name = "DIR")]
    folder: String,
    /// v5, omnidocbench, layout, imagefolder, parquet, messages, erniekit, paddle_rec, tesstrain, paddle_label, label_studio or labelme
    #[arg(long, default_value = "v5")]
    format: ExportFormat,
    /// Write a frozen version, as a release
    #[arg(long, value_name = "V")]
    version: Option<String>,
    /// Only the samples that pass, such as 'category:P01 status:approved'
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    filter: String,
    /// The shares of train, validation and test, such as 80,10,10
    #[arg(long, alias = "splits", value_name = "SHARES")]
    split: Option<Shares>,
    /// Another seed gives other splits
    #[arg(long, default_value_t = 0, requires = "split")]
    seed: u32,
    /// Preference pairs: the label against each wrong answer of RUN, or of every run that is shown
    #[arg(long, value_name = "RUN")]
    pairs: Option<Option<String>>,
    /// Cut each region out of its page, as a row of its own
    #[arg(long)]
    regions: bool,
    /// Training targets, with the task's prompt: layout, segmentation, text, formula, table, code, chart, seal, table_structure or formula_structure
    #[arg(long, value_parser = named::<Task>)]
    task: Option<Task>,
    /// What the model is asked [default: the sample's own prompt, else the scheme's]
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
    /// Write even though the folder has other content
    #[arg(long)]
    overwrite: bool,
    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Context<'_> {
    pub async fn export(&self, workspace: &Workspace, flags: Export) -> Outcome {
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
            overwrite: flags.overwrite,
        };
        let (report, text);
        if flags.dry_run {
            report = workspace.dry_run_export(&request, self.job).await?;
            let files = report.files.iter().map(|group| vec![group.path.clone(), group.count.to_string()]);
            let refusal = refusal(&report).filter(|_| !request.overwrite).unwrap_or_default();
            let files = table(&["path", ">files"], files);
            text = format!("Would write {}{refusal}\n\n{files}", summary(&request, &report));
        } else {
            report = workspace.export(&request, self.job).await?;
            text = format!("Wrote {}", summary(&request, &report));
        }
        let notices = report.left_out.iter().map(as_notice).chain(report.notices.clone()).collect();
        Ok(Output::new(text, &report).with_notices(notices))
    }
}

/// A line that says why the previewed export needs `--overwrite`, if it does.
fn refusal(report: &ExportReport) -> Option<String> {
    let cause = match &report.other_output {
        Some(cause) => cause.en.clone(),
        None if report.other_files > 0 => format!("The folder has {}.", counted(report.other_files, "other file")),
        None => return None,
    };
    Some(format!("\nIt would be refused without --overwrite. {cause}"))
}

fn as_notice(LeftOut { reason, count, rows }: &LeftOut) -> Notice {
    let examples = rows.iter().map(|row| row.id.clone()).collect();
    Notice { message: reason.clone().at("skipped"), count: *count, examples, lists_all: false }
}

fn summary(request: &ExportRequest, report: &ExportReport) -> String {
    let (ExportReport { overridden, stale, rejected, written, skipped, .. }, folder) = (report, &request.folder);
    if !report.splits.is_empty() {
        let splits = report.splits.iter().map(|(split, rows)| format!("{rows} {split}")).collect::<Vec<_>>().join(", ");
        let listed = if *skipped > 0 { format!(" skipped.tsv lists the other {skipped}.") } else { String::new() };
        return format!("{written} of {} ({splits}) to {folder}.{listed}", counted(report.total, "row"));
    }
    let [samples, runs, verdicts, changes] =
        [(report.samples, "sample"), (report.runs, "run"), (report.verdicts, "verdict"), (report.changes, "change")]
            .map(|(count, noun)| counted(count, noun));
    let stale = if request.without_stale { format!("{stale} stale left out") } else { format!("{stale} stale") };
    format!(
        "{samples} ({rejected} rejected left out), {runs}, {verdicts} ({overridden} overridden, {stale}) and {changes} to {folder}."
    )
}
