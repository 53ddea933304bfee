//! The program's arguments: the list of the groups of commands, and the dispatch to them.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use super::context::{Context, Outcome};
use super::flags::OnWorkspace;
use super::{
    audit, backup, doubts, edits, export, gold, import, inference, pages, reading, report, review, scores, serving,
    spot_check, team, training, validation, versions,
};

/// Review OCR benchmarks: correct labels and verdicts, and watch the scores move.
///
/// With no command it opens the window: on the start screen, or on the workspace WS where you left it.
#[derive(Parser)]
#[command(name = "errata", version, override_usage = "errata [WS [--sample ID]]\n       errata <COMMAND> ...")]
pub struct Arguments {
    /// A workspace file to open in the window
    #[arg(value_name = "WS")]
    pub workspace: Option<PathBuf>,
    /// Open this sample of WS in Review
    #[arg(long, value_name = "ID", requires = "workspace")]
    pub sample: Option<String>,
    #[command(subcommand)]
    pub command: Option<AnyCommand>,
    /// Print JSON instead of a table
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum AnyCommand {
    /// Open the window on the demo benchmark
    Demo {
        /// Open the demo of document pages instead of the one of screenshots
        #[arg(long)]
        pages: bool,
    },
    /// Serve a workspace to browsers, and print the address that signs you in
    Serve(Box<serving::Serve>),
    #[command(flatten)]
    Headless(Box<Command>),
    /// Print a script that completes commands and flags in a shell
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

// The commands that need no window, in the order of the help.
#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Import(import::Command),
    #[command(flatten)]
    Scores(scores::Command),
    #[command(flatten)]
    Review(review::Command),
    #[command(flatten)]
    Edits(edits::Command),
    #[command(flatten)]
    Export(export::Command),
    #[command(flatten)]
    Backup(backup::Command),
    #[command(flatten)]
    Inference(Box<inference::Command>),
    #[command(flatten)]
    Audit(audit::Command),
    #[command(flatten)]
    Gold(Box<gold::Command>),
    #[command(flatten)]
    Doubts(doubts::Command),
    #[command(flatten)]
    Reading(reading::Command),
    #[command(flatten)]
    SpotCheck(spot_check::Command),
    #[command(flatten)]
    Validation(validation::Command),
    #[command(flatten)]
    Versions(versions::Command),
    #[command(flatten)]
    Report(report::Command),
    #[command(flatten)]
    Team(team::Command),
    /// Give a person a link to the served workspace, or revoke it; with no name, list who has one
    Invite(OnWorkspace<serving::Invite>),
    #[command(flatten)]
    Pages(pages::Command),
    /// Generate training data: camera captures, charts, damaged pairs, and pictures of labels
    #[command(subcommand)]
    Synth(training::Command),
}

impl Command {
    pub async fn run(self, context: &Context<'_>) -> Outcome {
        match self {
            Self::Import(command) => import::run(context, command).await,
            Self::Scores(command) => scores::run(context, command).await,
            Self::Review(command) => review::run(context, command).await,
            Self::Edits(command) => edits::run(context, command).await,
            Self::Export(command) => export::run(context, command).await,
            Self::Backup(command) => backup::run(context, command).await,
            Self::Inference(command) => inference::run(context, *command).await,
            Self::Audit(command) => audit::run(context, command).await,
            Self::Gold(command) => gold::run(context, *command).await,
            Self::Reading(command) => reading::run(context, command).await,
            Self::Doubts(command) => doubts::run(context, command).await,
            Self::SpotCheck(command) => spot_check::run(context, command).await,
            Self::Validation(command) => validation::run(context, command).await,
            Self::Versions(command) => versions::run(context, command).await,
            Self::Report(command) => report::run(context, command).await,
            Self::Team(command) => team::run(context, command).await,
            Self::Invite(arguments) => context.with_workspace(arguments, serving::invite).await,
            Self::Pages(_) => unreachable!("`metric` streams its answers, so `cli::run` calls it directly"),
            Self::Synth(command) => training::run(context, command).await,
        }
    }
}
