//! Export: writing the corrected set in one of the formats, from one snapshot of the workspace.
//!
//! This feature chooses the samples, finds their images and accounts for every row. The writers are in `formats`.

mod changes;
mod driver;
mod hidden_runs;
mod image_files;
mod omissions;
mod recorder;
mod release;
mod report;
mod request;
mod rows;
mod selection;
mod splits;
mod upstream;
mod whole_samples;

use driver::Driver;
use recorder::Recorder;
pub use report::{ExportReport, LeftOut, RowName, WrittenRow};
pub use request::{ExportRequest, Pairs};
pub(crate) use selection::{SelectedSample, Selection};
use serde_json::json;
pub use splits::SplitRatios;
use tokio::task::block_in_place;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::features::output::{CONTENTS, OutputKind};
pub use crate::files::package::FileGroup;
use crate::files::package::Package;
pub use crate::formats::writing::Purpose;
use crate::formats::writing::{Exporter, UpstreamForm};
pub use crate::formats::{ExportFormat, FormatChoice, FormatName};
use crate::model::versions::CURRENT;
use crate::store::Workspace;
use crate::store::version_view::VersionView;

impl Workspace {
    /// As `dry_run_export`, but quick enough to run while a form is filled in, since it does not hash the images.
    pub async fn preview_export(&self, request: &ExportRequest, job: &Job) -> Result<ExportReport> {
        self.plan_export(request, false, job).await
    }

    /// What an export would write, or why it would fail. The request need not name a folder.
    pub async fn dry_run_export(&self, request: &ExportRequest, job: &Job) -> Result<ExportReport> {
        self.plan_export(request, true, job).await
    }

    async fn plan_export(&self, request: &ExportRequest, verifies_hashes: bool, job: &Job) -> Result<ExportReport> {
        if request.folder.is_empty() {
            return Ok(self.write_export(request, Package::default(), verifies_hashes, job).await?.0);
        }
        let target = self.output_folder(&request.folder, CONTENTS, self.export_kind(request).await?, true, job).await?;
        let package = Package::new(None, target.images_in_use());
        let (report, package) = self.write_export(request, package, verifies_hashes, job).await?;
        target.require_no_source_replaced(report.files.iter().map(|group| &*group.path))?;
        let causes = target.other_output().into_iter().chain(package.images_in_use_warning());
        Ok(ExportReport {
            other_files: target.other_files.len(),
            other_output: causes.reduce(Localised::then),
            ..report
        })
    }

    /// Writes an export. If it fails, the folder is as it was.
    pub async fn export(&self, request: &ExportRequest, job: &Job) -> Result<ExportReport> {
        let kind = self.export_kind(request).await?;
        let target = self.output_folder(&request.folder, CONTENTS, kind, request.overwrite, job).await?;
        let (staging, package) = block_in_place(|| target.staging())?;
        let (report, package) = self.write_export(request, package, true, job).await?;
        block_in_place(|| target.commit(staging, package))?;
        Ok(ExportReport { other_files: target.other_files.len(), ..report })
    }

    /// What tells this export from others, so that it replaces only an earlier export of the same thing.
    async fn export_kind(&self, request: &ExportRequest) -> Result<OutputKind> {
        request.checked()?;
        let (mut db, now) = self.snapshot().await?;
        let version = request.version.as_deref().map_or(CURRENT, str::trim);
        let version_view = VersionView::named(&mut db, &now, request.version.as_deref()).await?;
        let Some(frozen) = &version_view.frozen else {
            let options = json!({
                "format": request.format, "version": version, "filter": request.filter,
                "split": request.shares.map(|ratios| (ratios, request.seed)),
                "task": request.task, "pairs": request.pairs, "regions": request.regions,
                "prompt": request.prompt, "with_history": request.with_history,
                "without_model_made": request.without_model_made,
            });
            return Ok(OutputKind::new("export", options));
        };
        // Other people rely on a release, so any option that changes its content makes it a different output.
        let version = Some(version.to_owned());
        let options = ExportRequest { folder: String::new(), overwrite: false, version, ..request.clone() };
        let withdrawn = Vec::from_iter(selection::withdrawn_runs(&version_view, &now));
        Ok(OutputKind::new("release", (options, withdrawn)).of_version(frozen.heads.clone()))
    }

    /// Writes everything into the package. For a preview, the package has no folder.
    async fn write_export(
        &self,
        request: &ExportRequest,
        package: Package,
        verifies_hashes: bool,
        job: &Job,
    ) -> Result<(ExportReport, Package)> {
        let exporter = request.checked()?;
        let (mut db, now) = self.rederived_snapshot(job).await?;
        let version_view = VersionView::named(&mut db, &now, request.version.as_deref()).await?;
        if verifies_hashes {
            version_view.verify(&mut db, job).await?;
        }
        let mut selection = Selection::whole(self, &mut db, &now, version_view, job).await?;
        selection.verifies_hashes = verifies_hashes;
        selection.with_history = request.with_history;
        selection.narrow(&mut db, &now, &request.filter).await?;
        let mut recorder = Recorder { package, without_model_made: request.without_model_made, ..Recorder::default() };
        recorder.package.flags.private = now.is_private();
        match exporter {
            Exporter::Rows(exporter) => {
                selection.has_verdicts = false;
                let name = self.path().file_stem().unwrap_or_default().to_string_lossy();
                Driver { request, selection: &selection, exporter, recorder: &mut recorder }
                    .write(&mut db, &name)
                    .await?
            }
            Exporter::Upstream(form) => {
                selection.has_verdicts = false;
                recorder.package.is_unlisted = form == UpstreamForm::Source;
                upstream::write(self, &mut db, form, &selection, request, &mut recorder).await?
            }
            Exporter::Samples(exporter) => {
                whole_samples::write(&mut db, exporter, &selection, request, &mut recorder).await?
            }
        }
        omissions::note_privacy_and_draws(&now, &self.name(), exporter.is_whole_set(), &mut recorder.notices);
        if exporter.has_runs() {
            omissions::note_hidden_runs(&selection, &now, &mut recorder.notices);
        }
        selection.scrubber.report(&mut recorder.notices);
        recorder.close()
    }
}

fn exporting() -> Localised {
    localised!("Exporting", "正在导出")
}
