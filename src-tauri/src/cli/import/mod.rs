//! `import`, `add-run` and `propose`: the commands that read files into a workspace.

mod columns;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use errata_core::export::{ExportFormat, FormatName};
use errata_core::import::{self, AddRunRequest, ImportReport, ImportRequest, ProposeRequest, SourceFormat};
use errata_core::{Kind, Workspace};

use super::context::{Context, Outcome, note_migration};
use super::flags::{AuthorFlag, OnWorkspace, parse_enum};
use super::format_help::{name_list, title_table};
use super::terminal::Output;
use super::text::{counted, row, table};

#[derive(Subcommand)]
pub enum Command {
    /// Make or extend a workspace from a file or folder
    Import(Box<Import>),
    /// Add a run, or extend the run of that name
    AddRun(OnWorkspace<AddRun>),
    /// Import revised labels as proposals to accept or reject
    Propose(OnWorkspace<Propose>),
}

fn formats() -> Vec<FormatName> {
    SourceFormat::all().map(|format| ExportFormat::from(format).names()).collect()
}

#[derive(Args)]
#[command(after_help = title_table(&formats()))]
pub struct Import {
    /// The workspace file; it is made if it does not exist
    #[arg(value_name = "WS")]
    workspace: PathBuf,
    /// The set's folder or file
    path: String,
    #[arg(long, help = format!("The set's format: {} [default: recognised from the files]", name_list(&formats())))]
    format: Option<SourceFormat>,
    /// What the images show: text, code, table, formula, chart, seal or page
    #[arg(long, value_parser = parse_enum::<Kind>)]
    kind: Option<Kind>,
    /// The scheme to score by: dev-ocr-v5, general, document, or the path of a TOML file
    #[arg(long)]
    scheme: Option<String>,
    /// For a folder of images: a folder of .txt labels, each named as its image is
    #[arg(long, value_name = "DIR")]
    labels: Option<String>,
    /// The field of a LabelMe shape that holds its text, or the name of a text box in Label Studio
    #[arg(long, value_name = "FIELD")]
    text_field: Option<String>,
    /// Replace the labels that another source gave, instead of adding the new ones as proposals
    #[arg(long)]
    replace_labels: bool,
    /// Treat a changed image as the sample of the same name, as when images have been saved again
    #[arg(long)]
    match_names: bool,
    /// Skip broken lines, and list them
    #[arg(long)]
    skip_invalid: bool,
    /// Say what would be imported, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    author: AuthorFlag,
    #[command(flatten)]
    columns: columns::ColumnFlags,
}

#[derive(Args)]
pub struct AddRun {
    /// The run's name
    name: String,
    /// Its predictions: JSONL of texts or of layouts, or a folder with a .txt or .md file for each image
    #[arg(long, value_name = "PATH")]
    predictions: String,
    /// A judge's verdicts, as JSONL
    #[arg(long, value_name = "FILE")]
    judge: Option<String>,
    /// The prompt group, which decides the board that it ranks on [default: from the prompt that was sent]
    #[arg(long, value_name = "GROUP")]
    prompt_group: Option<String>,
    /// The judge's reasoning mode, which its file does not record
    #[arg(long, value_name = "MODE")]
    reasoning: Option<String>,
    /// Skip broken lines, and list them
    #[arg(long)]
    skip_invalid: bool,
    #[command(flatten)]
    author: AuthorFlag,
}

#[derive(Args)]
pub struct Propose {
    /// A v5 folder, a folder of .txt files, or JSONL that names each sample and its label
    path: String,
    /// The name to show as the proposals' source [default: the file's name]
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// Skip broken lines, and list them
    #[arg(long)]
    skip_invalid: bool,
    #[command(flatten)]
    author: AuthorFlag,
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::Import(flags) => import(context, *flags).await,
        Command::AddRun(arguments) => context.with_workspace(arguments, add_run).await,
        Command::Propose(arguments) => context.with_workspace(arguments, propose).await,
    }
}

async fn import(context: &Context<'_>, flags: Import) -> Outcome {
    let Import { workspace, dry_run, author, .. } = flags;
    let request = ImportRequest {
        // The first of `--images` is part of the table's mapping.
        allowed_folders: flags.columns.images.iter().skip(1).cloned().collect(),
        path: flags.path,
        format: flags.format,
        labels: flags.labels,
        kind: flags.kind,
        text_field: flags.text_field,
        table: flags.columns.into(),
        scheme: flags.scheme,
        replace_labels: flags.replace_labels,
        match_names: flags.match_names,
        skip_invalid: flags.skip_invalid,
    };
    let author = context.author(author);
    let verb = if dry_run { "Would import" } else { "Imported" };
    let output = |report: ImportReport| Output::new(import_text(verb, &report), &report).with_notices(report.notices);
    if !dry_run {
        let imported = import::make_or_extend(&workspace, None, &author, &request, context.job).await?;
        if let Some(workspace) = &imported.opened {
            note_migration(workspace);
        }
        return Ok(output(imported.close().await));
    }
    if !workspace.exists() {
        return Ok(output(import::preview(None, &request, context.job).await?));
    }
    let preview = async |_: &Context<'_>, open: &Workspace, ()| {
        Ok(output(import::preview(Some(open), &request, context.job).await?))
    };
    context.with_workspace(OnWorkspace { workspace, flags: () }, preview).await
}

async fn add_run(context: &Context<'_>, workspace: &Workspace, flags: AddRun) -> Outcome {
    let AddRun { name, predictions, judge, prompt_group, reasoning, skip_invalid, author } = flags;
    let request = AddRunRequest { name, predictions, judge, prompt_group, reasoning, skip_invalid };
    let report = workspace.add_run(&context.author(author), &request, context.job).await?;
    Ok(Output::new(runs_text(&report), &report).with_notices(report.notices))
}

async fn propose(context: &Context<'_>, workspace: &Workspace, flags: Propose) -> Outcome {
    let Propose { path, source, skip_invalid, author } = flags;
    let request = ProposeRequest { path, source, skip_invalid };
    let report = workspace.propose(&context.author(author), &request, context.job).await?;
    let text = format!(
        "Read {} from {}, which makes {}. They wait in the `proposals` queue.",
        counted(report.matched, "label"),
        report.source,
        counted(report.proposed, "new proposal")
    );
    Ok(Output::new(text, &report).with_notices(report.notices))
}

fn import_text(verb: &str, report: &ImportReport) -> String {
    let mut counts = format!("{} new, {} labelled", report.new_samples, report.labelled);
    let shown_unless_zero = [
        (report.removed_samples, "removed"),
        (report.withdrawn, "with values withdrawn"),
        (report.proposed, "with a proposal"),
    ];
    for (count, what) in shown_unless_zero {
        if count > 0 {
            counts += &format!(", {count} {what}");
        }
    }
    let samples = counted(report.samples, "sample");
    let text = format!("{verb} {samples} ({counts}) under the scheme {}.\n{}", report.scheme, runs_text(report));
    text.trim_end().into()
}

fn runs_text(report: &ImportReport) -> String {
    let mut parts = Vec::new();
    if !report.runs.is_empty() {
        let rows = report.runs.iter().map(|run| {
            let mut cells = row(&run.name, [run.predictions, run.verdicts, run.unmatched].map(|n| n.to_string()));
            if run.is_new {
                cells.push("new".into());
            }
            cells
        });
        parts.push(table(&["run", ">predictions", ">verdicts", ">unmatched", ""], rows));
    }
    if report.changes == 0 {
        parts.push("The workspace had all of it already.".into());
    }
    parts.join("\n")
}
