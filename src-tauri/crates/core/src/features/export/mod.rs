//! Writing the corrected set out, from one snapshot of the workspace.

mod changes;
mod driver;
mod image_files;
mod ledger;
mod left_behind;
mod release;
mod request;
mod rows;
mod selection;
mod splits;
mod whole_samples;

use driver::Driver;
use ledger::Ledger;
pub use ledger::{ExportReport, LeftOut, RowName, WrittenRow};
pub use request::{ExportRequest, Pairs};
pub(crate) use selection::{Chosen, Selection};
use serde_json::json;
pub use splits::Shares;
use tokio::task::block_in_place;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::features::output::{CONTENTS, OutputKind};
pub use crate::files::package::FileGroup;
use crate::files::package::Package;
use crate::formats::writing::Exporter;
pub use crate::formats::writing::Purpose;
pub use crate::formats::{ExportFormat, FormatChoice, FormatName};
use crate::model::versions::CURRENT;
use crate::store::Workspace;
use crate::store::version_view::VersionView;

impl Workspace {
    /// The same as `dry_run_export`, but quick enough to follow a form: it takes no hashes of the images to be written.
    pub async fn preview_export(&self, request: &ExportRequest) -> Result<ExportReport> {
        self.plan_export(request, false, &Job::default()).await
    }

    /// What an export would write, or why it would fail. The folder may be left empty.
    pub async fn dry_run_export(&self, request: &ExportRequest, job: &Job) -> Result<ExportReport> {
        self.plan_export(request, true, job).await
    }

    async fn plan_export(&self, request: &ExportRequest, takes_hashes: bool, job: &Job) -> Result<ExportReport> {
        if request.folder.is_empty() {
            return Ok(self.write_export(request, Package::default(), takes_hashes, job).await?.0);
        }
        let target = self.claim_folder(&request.folder, CONTENTS, self.kind_of(request).await?, true, job).await?;
        let package = Package::new(None, target.images_in_use());
        let (report, package) = self.write_export(request, package, takes_hashes, job).await?;
        target.spare_sources(report.files.iter().map(|group| &*group.path))?;
        let causes = target.other_output().into_iter().chain(package.takes_images_in_use());
        Ok(ExportReport { other_files: target.others.len(), other_output: causes.reduce(Localised::then), ..report })
    }

    pub async fn export(&self, request: &ExportRequest, job: &Job) -> Result<ExportReport> {
        let kind = self.kind_of(request).await?;
        let target = self.claim_folder(&request.folder, CONTENTS, kind, request.overwrite, job).await?;
        let (staging, package) = block_in_place(|| target.staging())?;
        let (report, package) = self.write_export(request, package, true, job).await?;
        block_in_place(|| target.receive(staging, package))?;
        Ok(ExportReport { other_files: target.others.len(), ..report })
    }

    async fn kind_of(&self, request: &ExportRequest) -> Result<OutputKind> {
        request.checked()?;
        let (mut db, now) = self.snapshot().await?;
        let version = request.version.as_deref().map_or(CURRENT, str::trim);
        let moment = VersionView::named(&mut db, &now, request.version.as_deref()).await?;
        let Some(frozen) = &moment.frozen else {
            let options = json!({
                "format": request.format, "version": version, "filter": request.filter,
                "split": request.shares.map(|shares| (shares, request.seed)),
                "task": request.task, "pairs": request.pairs, "regions": request.regions,
            });
            return Ok(OutputKind::new("export", options));
        };
        // Others rely on a release, so anything that changes what it holds makes it another.
        let version = Some(version.to_owned());
        let options = ExportRequest { folder: String::new(), overwrite: false, version, ..request.clone() };
        let withdrawn = Vec::from_iter(selection::withdrawn_runs(&moment, &now));
        Ok(OutputKind::new("release", (options, withdrawn)).of_version(frozen.heads.clone()))
    }

    async fn write_export(
        &self,
        request: &ExportRequest,
        package: Package,
        takes_hashes: bool,
        job: &Job,
    ) -> Result<(ExportReport, Package)> {
        let exporter = request.checked()?;
        let (mut db, now) = self.rederived_snapshot(job).await?;
        let moment = VersionView::named(&mut db, &now, request.version.as_deref()).await?;
        if takes_hashes {
            moment.verify(&mut db, job).await?;
        }
        let mut selection = Selection::whole(self, &mut db, &now, moment, job).await?;
        selection.takes_hashes = takes_hashes;
        selection.with_history = request.with_history;
        selection.narrow(&mut db, &now, &request.filter).await?;
        let mut ledger = Ledger { package, without_model_made: request.without_model_made, ..Ledger::default() };
        ledger.package.flags.private = now.is_private();
        match exporter {
            Exporter::Rows(exporter) => {
                selection.has_verdicts = false;
                let name = self.path().file_stem().unwrap_or_default().to_string_lossy();
                Driver { request, selection: &selection, exporter, ledger: &mut ledger }.write(&mut db, &name).await?
            }
            Exporter::Samples(exporter) => {
                whole_samples::write(&mut db, exporter, &selection, request, &mut ledger).await?
            }
        }
        left_behind::note(&now, &self.name(), exporter.is_whole_set(), &mut ledger.notices);
        if exporter.has_runs() {
            left_behind::note_hidden_runs(&selection, &now, &mut ledger.notices);
        }
        selection.scrubber.report(&mut ledger.notices);
        ledger.close()
    }
}

fn exporting() -> Localised {
    localised!("Exporting", "正在导出")
}
