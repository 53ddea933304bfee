//! `synth render`.

use std::path::PathBuf;

use clap::Args;
use errata_core::Workspace;
use errata_core::training::LabelPart;

use crate::cli::commands::{Context, Outcome};
use crate::cli::terminal::Output;

#[derive(Args)]
pub struct Render {
    /// The sample
    #[arg(value_name = "ID")]
    sample: String,
    #[arg(value_name = "FILE.png")]
    file: PathBuf,
    /// One region of a page [default: the page's layout]
    #[arg(long, value_name = "R")]
    region: Option<String>,
    /// Replace a file that is not this label's rendering
    #[arg(long)]
    overwrite: bool,
}

impl Context<'_> {
    pub async fn render(&self, workspace: &Workspace, Render { sample, file, region, overwrite }: Render) -> Outcome {
        let sample = workspace.stored_id(&sample).await?;
        let saved = workspace.save_rendering(&LabelPart { sample, region }, &file, overwrite).await?;
        let text = format!("Wrote {} ({} × {}).", saved.file, saved.width, saved.height);
        Ok(Output::new(text, &saved).with_notices(saved.notices))
    }
}
