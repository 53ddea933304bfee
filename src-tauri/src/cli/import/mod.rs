//! `import`, `survey`, `refresh`, `add-run` and `propose`: the commands that read files into a workspace.

mod columns;
mod text;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use errata_core::export::{ExportFormat, FormatName};
use errata_core::import::{
    self, AddRunRequest, ColumnRole, ImportReport, ImportRequest, ProposeRequest, Role, SourceFormat, TableMapping,
};
use errata_core::{Kind, Workspace};

use self::text::{import_text, plan_text, runs_text};
use super::context::{Context, Outcome, note_migration};
use super::flags::{AuthorFlag, OnWorkspace, parse_enum};
use super::format_help::{name_list, title_table};
use super::terminal::Output;
use super::text::counted;

#[derive(Subcommand)]
pub enum Command {
    /// Make or extend a workspace from a file or folder
    Import(Box<Import>),
    /// Say what a folder holds, and what role an import would give each part
    Survey {
        /// The set's folder or file
        path: String,
    },
    /// Import each of the workspace's sources again, in the way that it was last imported
    Refresh(OnWorkspace<Refresh>),
    /// Add one run or several, or extend those of the same names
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
    /// Give a part of the folder another role than the plan does: images, labels, run, attributes, split or unused; repeat for several
    #[arg(long, value_name = "PATH=ROLE", value_parser = parse_role)]
    role: Vec<(String, Role)>,
    /// The encoding of the files of labels, such as gbk or windows-1252 [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The resolution to draw PDF pages at, from 50 to 600 [default: 200]
    #[arg(long, value_name = "N")]
    dpi: Option<u32>,
    /// Add the text that PDFs hold as a run
    #[arg(long)]
    text_layer: bool,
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

fn parse_role(written: &str) -> Result<(String, Role), String> {
    let (path, role) = written.rsplit_once('=').ok_or("write a path and its role, as in truth/=labels")?;
    Ok((path.to_owned(), parse_enum(role).map_err(|error| error.to_string())?))
}

#[derive(Args)]
pub struct Refresh {
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    author: AuthorFlag,
}

#[derive(Args)]
pub struct AddRun {
    /// The run's name [default: that of its folder, file or column; PATH may then hold several runs]
    name: Option<String>,
    /// Its predictions: JSONL, a table, a parser's output, a folder with a .txt or .md file for each image, or a folder of such runs
    #[arg(long, value_name = "PATH")]
    predictions: String,
    /// A table's column of predictions; repeat for several [default: told from the columns' names and contents]
    #[arg(long, value_name = "COLUMN[=RUN]")]
    prediction_column: Vec<String>,
    /// The encoding of its files, such as gbk or windows-1252 [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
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
        Command::Survey { path } => {
            let report = import::survey(None, &ImportRequest { path, ..ImportRequest::default() }, context.job).await?;
            Ok(Output::new(plan_text(&report.plan), &report).with_notices(report.notices))
        }
        Command::Refresh(arguments) => context.with_workspace(arguments, refresh).await,
        Command::AddRun(arguments) => context.with_workspace(arguments, add_run).await,
        Command::Propose(arguments) => context.with_workspace(arguments, propose).await,
    }
}

async fn import(context: &Context<'_>, flags: Import) -> Outcome {
    let Import { workspace, dry_run, author, .. } = flags;
    let request = ImportRequest {
        earlier_labels: None,
        // The first of `--images` is part of the table's mapping.
        allowed_folders: flags.columns.images.iter().skip(1).cloned().collect(),
        path: flags.path,
        format: flags.format,
        labels: flags.labels,
        kind: flags.kind,
        text_field: flags.text_field,
        table: flags.columns.into(),
        roles: flags.role.into_iter().collect(),
        encoding: flags.encoding,
        dpi: flags.dpi,
        text_layer: flags.text_layer.then_some(true),
        scheme: flags.scheme,
        replace_labels: flags.replace_labels,
        match_names: flags.match_names,
        skip_invalid: flags.skip_invalid,
    };
    let author = context.author(author);
    let verb = if dry_run { "Would import" } else { "Imported" };
    let output = |report: ImportReport| {
        // A plan that says only where the images and the labels are would add nothing to the counts.
        let is_obvious =
            !dry_run && report.plan.iter().all(|part| part.choices.is_empty() || part.role <= Role::Labels);
        let plan = if is_obvious { String::new() } else { plan_text(&report.plan) + "\n\n" };
        Output::new(plan + &import_text(verb, &report), &report).with_notices(report.notices)
    };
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

async fn refresh(context: &Context<'_>, workspace: &Workspace, Refresh { dry_run, author }: Refresh) -> Outcome {
    let reports = workspace.refresh(&context.author(author), dry_run, context.job).await?;
    let verb = if dry_run { "Would import" } else { "Imported" };
    let text = Vec::from_iter(reports.iter().map(|report| import_text(verb, report))).join("\n\n");
    Ok(Output::new(text, &reports).with_notices(reports.into_iter().flat_map(|report| report.notices).collect()))
}

async fn add_run(context: &Context<'_>, workspace: &Workspace, flags: AddRun) -> Outcome {
    let AddRun { name, predictions, prediction_column, encoding, judge, prompt_group, reasoning, skip_invalid, author } =
        flags;
    let columns = prediction_column.iter().map(|column| columns::mapped_column(ColumnRole::Prediction, column));
    let table = TableMapping { columns: columns.collect(), ..TableMapping::default() };
    let request = AddRunRequest {
        name: name.unwrap_or_default(),
        predictions,
        table,
        encoding,
        judge,
        prompt_group,
        reasoning,
        skip_invalid,
    };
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
