//! Taking sets and runs in. Every file is read and checked before anything is written, and none is written to.

mod attributes;
mod bounds;
mod entrant;
pub(crate) mod entries;
mod finder;
mod identity;
mod image_check;
mod intake;
pub(crate) mod known;
mod mark_scale;
mod offers;
mod old_records;
pub(crate) mod omnidocbench;
mod outcomes;
mod own_output;
mod parsed_pages;
mod parsing_ahead;
mod passed_over;
mod plain_folder;
mod proposals;
mod provenance;
pub(crate) mod reader;
mod reading;
mod recognition;
mod record_matching;
pub(crate) mod records;
mod returning_page;
pub(crate) mod run_files;
mod scheme_choice;
mod set;
mod shelf;
mod side_effects;
mod source;
mod source_run;
mod spool;
pub(crate) mod unpacking;
pub(crate) mod v5;

use std::path::Path;

pub use bounds::outside_folders;
use intake::Intake;
pub use proposals::{ProposeReport, ProposeRequest};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::Notice;
use crate::files::staging::StagedPath;
pub use crate::formats::table::{ColumnRole, MappedColumn, TableMapping, TablePreview, preview_table};
pub use crate::model::stored::SourceFormat;
use crate::store::{NewWorkspace, Workspace};

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ImportRequest {
    pub path: String,
    /// Recognised from the files unless given.
    pub format: Option<SourceFormat>,
    /// A folder of .txt files, for a plain folder of images.
    pub labels: Option<String>,
    /// What the images show, for a set that does not say.
    pub kind: Option<crate::Kind>,
    /// The field of a LabelMe shape that holds its text.
    pub text_field: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<TableMapping>")]
    pub table: TableMapping,
    /// Folders outside the source that its paths and links may lead to.
    #[serde(default)]
    #[ts(as = "Option<Vec<String>>")]
    pub allowed_folders: Vec<String>,
    /// A built-in scheme's id, or the path of a TOML file.
    pub scheme: Option<String>,
    /// Replaces the labels that other sources gave, instead of proposing its own.
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub replace_labels: bool,
    /// Takes another image under a sample's name for that sample's, as when all have been saved again.
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub match_names: bool,
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub skip_invalid: bool,
}

impl ImportRequest {
    pub(crate) fn label_column(&self) -> Option<&str> {
        self.table.columns.iter().rfind(|said| said.role == ColumnRole::Label).map(|said| &*said.column)
    }

    /// Only a table's rows can name the workspace's samples.
    fn is_of_a_table(&self) -> bool {
        self.format.map_or(self.table.is_for_tables_only(), |format| format == SourceFormat::Table)
    }

    /// A linked file's images lie beside the link, so only its folder is resolved.
    pub(crate) fn folder(&self) -> &Path {
        let path = Path::new(&self.path);
        if path.is_dir() { path } else { path.parent().unwrap_or(path) }
    }
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct AddRunRequest {
    pub name: String,
    /// JSONL, or a folder with a text file for each image.
    pub predictions: String,
    pub judge: Option<String>,
    pub prompt_group: Option<String>,
    /// The judge's reasoning mode, which its file does not record.
    pub reasoning: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub skip_invalid: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ImportReport {
    pub format: SourceFormat,
    pub scheme: String,
    pub samples: usize,
    pub new_samples: usize,
    pub labelled: usize,
    /// The values that are new to the workspace.
    pub changes: usize,
    /// The samples that left the set, because the source has dropped them.
    pub removed_samples: usize,
    /// The samples in which a value was cleared, because the source has withdrawn it.
    pub withdrawn: usize,
    /// The labels that became proposals, because another source gave the sample's.
    pub proposed: usize,
    pub runs: Vec<RunReport>,
    pub notices: Vec<Notice>,
    /// A free name beside the source.
    pub suggested_workspace: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunReport {
    pub name: String,
    pub is_new: bool,
    pub predictions: usize,
    pub verdicts: usize,
    pub unmatched: usize,
}

/// What importing into `workspace`, or into a new one, would find and change.
pub async fn preview(workspace: Option<&Workspace>, request: &ImportRequest, job: &Job) -> Result<ImportReport> {
    Intake::of_set(workspace, None, request, job).await?.preview(workspace, job).await
}

/// Makes or extends the workspace at `path`. A new one appears only once it is whole.
pub async fn import(path: &Path, author: &str, request: &ImportRequest, job: &Job) -> Result<ImportReport> {
    let turn = StagedPath::lock_for(path, job).await?;
    if path.exists() {
        drop(turn);
        let workspace = Workspace::open(path).await?;
        let report = workspace.import(author, request, job).await;
        workspace.close().await;
        return report;
    }
    let intake = Intake::of_set(None, Some(path), request, job).await?;
    let new = NewWorkspace::beside(path).await?;
    let report = intake.fill(&new, author, job).await;
    new.conclude(path, report).await
}

impl Workspace {
    /// Follows what has changed in the source, and keeps every edit.
    pub async fn import(&self, author: &str, request: &ImportRequest, job: &Job) -> Result<ImportReport> {
        // Imports take turns, or two could give one id to different folders or samples.
        let _turn = StagedPath::lock_for(self.path(), job).await?;
        Intake::of_set(Some(self), Some(self.path()), request, job).await?.apply(self, author, job).await
    }

    /// Adds a run, or extends the run of that name.
    pub async fn add_run(&self, author: &str, request: &AddRunRequest, job: &Job) -> Result<ImportReport> {
        Intake::of_run(self, request, job).await?.apply(self, author, job).await
    }
}
