//! `read`, `draft` and `fetch-models`: the built-in reader, and labels from it or from one run.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use errata_core::Workspace;
use errata_core::doubts::DraftRequest;
use errata_core::reading::Reader;

use super::context::{Context, Outcome};
use super::flags::{AuthorFlag, FilterFlag, ModelsFlag, OnWorkspace};
use super::terminal::Output;
use super::text::counted;

#[derive(Subcommand)]
pub enum Command {
    /// Read the images that have not been read, so that words get places and doubts get the image's evidence
    Read(OnWorkspace<Read>),
    /// Give the unlabelled images model-made labels, from the built-in reader or from one run
    Draft(OnWorkspace<Draft>),
    /// Fetch the built-in reader's models, about 31 MB, from Hugging Face or from the mirror in HF_ENDPOINT
    FetchModels(FetchModels),
}

#[derive(Args)]
pub struct Read {
    #[command(flatten)]
    filter: FilterFlag,
    #[command(flatten)]
    models: ModelsFlag,
}

#[derive(Args)]
pub struct Draft {
    /// Take the labels from this run [default: from the built-in reader]
    #[arg(long, conflicts_with = "models")]
    run: Option<String>,
    #[command(flatten)]
    filter: FilterFlag,
    #[command(flatten)]
    models: ModelsFlag,
    #[command(flatten)]
    author: AuthorFlag,
}

#[derive(Args)]
pub struct FetchModels {
    /// Where to put them [default: ERRATA_MODELS, else Errata's own folder]
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::Read(arguments) => context.with_workspace(arguments, read).await,
        Command::Draft(arguments) => context.with_workspace(arguments, draft).await,
        Command::FetchModels(flags) => fetch_models(context, flags).await,
    }
}

async fn read(context: &Context<'_>, workspace: &Workspace, Read { filter, models }: Read) -> Outcome {
    let filter = filter.parse()?;
    let reader = Reader::load(&context.models_folder(models))?;
    let report = workspace.read_images(&reader, &filter, context.job).await?;
    let mut text = format!("Read {}.", counted(report.read, "image"));
    if report.already_read > 0 {
        text += &format!(" {} had been read before.", report.already_read);
    }
    if report.failed > 0 {
        text += &format!(" {} could not be read.", report.failed);
    }
    Ok(Output::new(text, &report).with_notices(report.notices.clone()).failing_if(report.failed > 0))
}

async fn draft(context: &Context<'_>, workspace: &Workspace, flags: Draft) -> Outcome {
    let Draft { run, filter, models, author } = flags;
    let request = DraftRequest { run, filter: filter.parse()? };
    let load_reader = || Reader::load(&context.models_folder(models));
    let report = workspace.draft_labels(&context.author(author), &request, load_reader, context.job).await?;
    let mut text = match (report.drafted, report.left) {
        (0, 0) => "No sample is unlabelled, so none was drafted.".to_owned(),
        (0, _) => "No label was drafted.".to_owned(),
        (drafted, _) => {
            let drafted = counted(drafted, "sample");
            format!("Gave {drafted} a model-made label. The `drafts` queue lists them, the least sure first.")
        }
    };
    if report.left > 0 {
        text += &format!(" Left unlabelled: {}.", report.left);
    }
    Ok(Output::new(text, &report).with_notices(report.notices.clone()))
}

async fn fetch_models(context: &Context<'_>, flags: FetchModels) -> Outcome {
    let fetched = context.settings.fetch_models(flags.models, context.job).await?;
    let text = match fetched.bytes {
        0 => format!("The models are in {} already.", fetched.folder),
        bytes => format!("Fetched {:.0} MB into {}.", bytes as f64 / 1e6, fetched.folder),
    };
    Ok(Output::new(text, &fetched))
}
