//! `synth render`.

use std::path::PathBuf;

use clap::Args;
use errata_core::Workspace;
use errata_core::training::LabelPart;

use crate::cli::context::{Context, Outcome};
use crate::cli::terminal::Output;

#[derive(Args)]
pub struct Render {
    /// The sample's id
    #[arg(value_name = "ID")]
    sample: String,
    /// The picture to write
    #[arg(value_name = "FILE.png")]
    file: PathBuf,
    /// Draw this region of a page [default: the page's layout]
    #[arg(long, value_name = "R")]
    region: Option<String>,
    /// Replace the file even though it is not a picture of this label
    #[arg(long)]
    overwrite: bool,
}

pub async fn run(_: &Context<'_>, workspace: &Workspace, flags: Render) -> Outcome {
    let Render { sample, file, region, overwrite } = flags;
    let saved = workspace.save_rendering(&LabelPart { sample, region }, &file, overwrite).await?;
    let text = format!("Wrote {} ({} × {}).", saved.file, saved.width, saved.height);
    Ok(Output::new(text, &saved).with_notices(saved.notices))
}
