//! Importing sets and runs. Every file is read and checked before anything is written, and none is written to.
//!
//! An import has five stages, which `plan_set` goes through in order. Each is a module:
//!
//! 1. `recognise` surveys the source, and checks the request's options against its format.
//! 2. `read` reads the samples and runs into a spill file.
//! 3. `matching` finds which of them the workspace has already, and which earlier imports read the same source.
//! 4. `plan` turns them into edits, one sample's log at a time. A preview only counts those.
//! 5. `write` appends the edits as one batch.
//!
//! It knows no format, and reaches each through the table in `formats`.

mod allowed_folders;
#[cfg(test)]
mod first_import_test;
mod matching;
mod plan;
mod proposals;
mod ratings;
mod read;
mod recognise;
mod remembered;
mod report;
mod request;
mod source_labels;
mod table_preview;
mod write;

use std::path::Path;
use std::sync::Arc;

use self::matching::known::{KnownSample, known_samples};
use self::matching::{match_added_runs, match_set};
use self::plan::ImportPlan;
use self::read::added_runs::read_added_runs;
use self::read::unpacking::Unpacking;
use self::read::{Source, SourceSet};
use self::recognise::{Recognised, recognise};
use self::remembered::with_remembered;
pub use crate::formats::ratings::{ColumnReading, RaterKind, RatingColumn, RatingsMapping};
pub use allowed_folders::outside_folders;
pub use proposals::{ProposeReport, ProposeRequest};
pub use ratings::{RaterCount, RatingsReport, RatingsRequest};
pub use report::{ImportReport, RunReport, SurveyReport};
pub use request::{AddRunRequest, ImportRequest};
pub(crate) use source_labels::SourceLabels;
pub use table_preview::preview_table;
use tokio::task::block_in_place;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::files::spill::SpillFile;
use crate::files::staging::StagedPath;
use crate::formats::reading::{Bounds, Reader};
pub use crate::formats::survey::{PlanRow, Role};
pub use crate::formats::table::{ColumnRole, MappedColumn, TableMapping, TablePreview};
use crate::model::Catalog;
use crate::model::log::Log;
use crate::model::scheme::SchemeFile;
pub use crate::model::stored::SourceFormat;
use crate::store::{NewWorkspace, Roots, Workspace, queries};

/// The result of `make_or_extend`.
pub struct Imported {
    pub report: ImportReport,
    /// The existing workspace, if it had to be opened. The caller goes on using it, or closes it.
    pub opened: Option<Workspace>,
}

impl Imported {
    pub async fn close(self) -> ImportReport {
        if let Some(workspace) = self.opened {
            workspace.close().await;
        }
        self.report
    }
}

/// Imports a set into the workspace at `path`, which is made if there is none. A new one appears only once it is whole.
///
/// `open` is a workspace that the caller has open. It is used if it is the one at `path`.
pub async fn make_or_extend(
    path: &Path,
    open: Option<&Workspace>,
    author: &str,
    request: &ImportRequest,
    job: &Job,
) -> Result<Imported> {
    if let Some(open) = open.filter(|open| dunce::canonicalize(path).is_ok_and(|path| path == open.path())) {
        return Ok(Imported { report: open.import(author, request, job).await?, opened: None });
    }
    if !path.exists() {
        let _lock = StagedPath::lock_for(path, job).await?;
        // Another import may have made it while this one waited for the lock.
        if !path.exists() {
            let plan = plan_set(None, Some(path), request, job).await?;
            let new = NewWorkspace::beside(path).await?;
            let report = plan.write_first(&new, author, job).await;
            return Ok(Imported { report: new.conclude(path, report).await?, opened: None });
        }
    }
    let workspace = Workspace::open(path).await?;
    let extend = async {
        workspace.require_sound().await?;
        workspace.import(author, request, job).await
    };
    match extend.await {
        Ok(report) => Ok(Imported { report, opened: Some(workspace) }),
        Err(error) => Err(workspace.close_after(error).await),
    }
}

/// `make_or_extend` for a caller that keeps no workspace open.
pub async fn import(path: &Path, author: &str, request: &ImportRequest, job: &Job) -> Result<ImportReport> {
    Ok(make_or_extend(path, None, author, request, job).await?.close().await)
}

/// What importing into `workspace`, or into a new one, would find and change.
pub async fn preview(workspace: Option<&Workspace>, request: &ImportRequest, job: &Job) -> Result<ImportReport> {
    plan_set(workspace, None, request, job).await?.preview(workspace, job).await
}

/// The first stage alone: what role each part of the source would have. It reads no image and draws no page.
pub async fn survey(workspace: Option<&Workspace>, request: &ImportRequest, job: &Job) -> Result<SurveyReport> {
    let request = &*with_remembered(workspace, request).await?;
    block_in_place(|| {
        let bounds = Arc::new(Bounds::new([request.folder()])?);
        let mut reader = Reader::new(job, request.skip_invalid).decoding(request.encoding()?).within(&bounds);
        let Recognised { format, input } = recognise(request, &mut reader)?;
        input
            .survey
            .faults
            .into_iter()
            .for_each(|fault| reader.notices.list(localised!("These cannot be read", "以下内容无法读取"), fault));
        Ok(SurveyReport { format, plan: input.survey.plan, notices: reader.notices.0 })
    })
}

impl Workspace {
    /// Extends this workspace. It follows what has changed in the source, and keeps every edit.
    pub async fn import(&self, author: &str, request: &ImportRequest, job: &Job) -> Result<ImportReport> {
        // One import runs at a time, or two could give the same id to different folders or samples.
        let _lock = StagedPath::lock_for(self.path(), job).await?;
        plan_set(Some(self), Some(self.path()), request, job).await?.write(self, author, job).await
    }

    /// Adds runs, or extends those of the same names.
    pub async fn add_run(&self, author: &str, request: &AddRunRequest, job: &Job) -> Result<ImportReport> {
        plan_run(self, request, job).await?.write(self, author, job).await
    }
}

/// Stages 1 to 4 for a set. `target` is the workspace file that will be written to. A preview has none.
async fn plan_set(
    workspace: Option<&Workspace>,
    target: Option<&Path>,
    request: &ImportRequest,
    job: &Job,
) -> Result<ImportPlan> {
    let request = &*with_remembered(workspace, request).await?;
    let request = &*block_in_place(|| allowed_folders::interpret_images_folder(request, job))?;
    let bounds = Arc::new(block_in_place(|| allowed_folders::bounds_of(request, job))?);
    let before = WorkspaceBefore::read(workspace).await?;
    let known: Vec<KnownSample> = match workspace {
        Some(workspace) if request.may_name_known_samples() => {
            known_samples(&mut workspace.begin_read().await?).await?
        }
        _ => Vec::new(),
    };
    let asked_scheme = request.scheme.as_deref().map(SchemeFile::find).transpose()?;
    let path = Path::new(&request.path);
    let workspace_file = target.or(workspace.map(Workspace::path)).unwrap_or(path);
    let mut unpacking = Unpacking::new(workspace_file, path, target.is_some())?;
    let mut reader = Reader::new(job, request.skip_invalid).decoding(request.encoding()?).within(&bounds);
    let spill = SpillFile::near(target);

    let mut source = spill.filled_by(|| {
        let set = recognise(request, &mut reader)
            .and_then(|recognised| SourceSet::read(recognised, request, &known, &mut unpacking, &spill, &mut reader));
        Source::read(bounds.refuse_if_left(set)?, request, asked_scheme, &before, &mut reader)
    })?;
    let matched = match_set(workspace, &before, &mut source, known, &unpacking.folder, request, &mut reader).await?;
    Ok(ImportPlan::of_set(before, source, matched, unpacking, request, reader))
}

/// Stages 2 to 4 for runs that are added by themselves.
async fn plan_run(workspace: &Workspace, request: &AddRunRequest, job: &Job) -> Result<ImportPlan> {
    let (mut db, catalog) = workspace.snapshot().await?;
    let known = known_samples(&mut db).await?;
    let roots = workspace.roots(&mut db).await?;
    let mut reader = Reader::new(job, request.skip_invalid);

    let runs = read_added_runs(request, workspace.path(), &known, &roots, catalog.scheme(), &mut reader)?;
    let matched = match_added_runs(&mut db, &catalog, &roots, runs, &known, request, &mut reader).await?;
    Ok(ImportPlan::of_run(catalog, matched, request, reader))
}

/// What the workspace holds before the import.
struct WorkspaceBefore {
    /// False if the import makes it. The rest is then empty.
    exists: bool,
    catalog: Arc<Catalog>,
    has_samples: bool,
    roots: Roots,
    /// The categories and the difficulties that its samples have.
    slices: (Vec<String>, Vec<String>),
}

impl WorkspaceBefore {
    async fn read(workspace: Option<&Workspace>) -> Result<Self> {
        let Some(workspace) = workspace else {
            return Ok(Self {
                exists: false,
                catalog: Arc::new(Catalog::read(Log::default())?),
                has_samples: false,
                roots: Roots::default(),
                slices: Default::default(),
            });
        };
        let slices = workspace.slices_in_use().await?;
        let (mut db, catalog) = workspace.snapshot().await?;
        let has_samples = queries::samples::any(&mut db).await?;
        Ok(Self { exists: true, catalog, has_samples, roots: workspace.roots(&mut db).await?, slices })
    }
}
