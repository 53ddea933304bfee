//! Writing the corrected set out, from one snapshot of the workspace.

mod changes;
mod names;
mod package;
mod pages;
mod privacy;
mod records;
mod release;
mod target;
mod v5;

pub(crate) use names::{Paths, safe_name};
pub(crate) use package::Package;
pub use pages::{PageFormat, PagesExport};
pub(crate) use privacy::{Scrubber, without_folders};
pub(crate) use records::{prediction_line, public_judge, verdict_line};
use serde::{Deserialize, Serialize};
use target::Target;
use tokio::task::block_in_place;
use ts_rs::TS;

use crate::error::{ErrorCode, Result, bad};
use crate::job::Job;
use crate::message::{Notice, say};
use crate::model::{Sample, Status};
use crate::store::{CHUNK, Workspace, read_logs, sample_ids, scan};
use crate::versions::Moment;

const CONTENTS: &str = "export.json";

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct ExportRequest {
    pub folder: String,
    /// A frozen version, which is written as a release; or `original`.
    #[ts(optional)]
    pub version: Option<String>,
    /// Puts each image in `images/<difficulty>/<category>/`.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub by_slice: bool,
    /// Leaves out the verdicts that were given for other text.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub without_stale: bool,
    /// Writes into a folder that has other content.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub overwrite: bool,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct ExportReport {
    pub samples: usize,
    pub rejected: usize,
    pub runs: usize,
    pub verdicts: usize,
    pub overridden: usize,
    /// Whether they were written or left out.
    pub stale: usize,
    pub changes: usize,
    /// Files in the folder that no export wrote, or that have been changed since. Writing then needs `overwrite`.
    pub other_files: usize,
    pub notices: Vec<Notice>,
}

impl Workspace {
    /// What an export would write. The folder may be left empty, to see the counts before choosing one.
    pub async fn preview_export(&self, request: &ExportRequest) -> Result<ExportReport> {
        let target = (!request.folder.is_empty())
            .then(|| block_in_place(|| Target::inspect(&request.folder, CONTENTS)))
            .transpose()?;
        self.write_v5(request, target.as_ref(), Package::default(), &Job::default()).await
    }

    pub async fn export(&self, request: &ExportRequest, job: &Job) -> Result<ExportReport> {
        let target = self.claim_folder(&request.folder, CONTENTS, request.overwrite).await?;
        let staging = target.staging()?;
        let report = self.write_v5(request, Some(&target), Package::new(staging.path().join("new")), job).await?;
        block_in_place(|| target.receive(staging))?;
        Ok(report)
    }

    /// `contents` names the file in which this kind of output lists what it wrote.
    pub(crate) async fn claim_folder(&self, folder: &str, contents: &'static str, overwrite: bool) -> Result<Target> {
        let target = block_in_place(|| Target::inspect(folder, contents))?;
        if self.roots(&mut *self.begin_read().await?).await?.includes(&target.folder) {
            return Err(target.holds_sources());
        }
        if let Some(first) = target.others.first().filter(|_| !overwrite) {
            let count = target.others.len();
            let error = bad!(
                "the folder has other content ({count} in all, such as `{first}`). Choose a new or empty folder, or allow overwriting.",
                "该文件夹中有其他内容（共 {count} 个文件，如 `{first}`）。请选择新的或空的文件夹，或允许覆盖。"
            );
            return Err(error.coded(ErrorCode::FolderNotEmpty).at(folder));
        }
        Ok(target)
    }

    async fn write_v5(
        &self,
        request: &ExportRequest,
        target: Option<&Target>,
        package: Package,
        job: &Job,
    ) -> Result<ExportReport> {
        let (mut db, catalog) = self.settled_snapshot(job).await?;
        let moment = Moment::named(&mut db, &catalog, request.version.as_deref()).await?;
        let (ids, roots) = (sample_ids(&mut db).await?, self.roots(&mut db).await?);
        let target = target.filter(|target| target.folder.exists());
        if let Some(target) =
            target.filter(|target| roots.includes(&target.folder) || target.would_replace(self.path()))
        {
            return Err(target.holds_sources());
        }
        let attributes = attribute_names(&mut db, &ids, &moment).await?;

        job.begin(say!("Exporting", "正在导出"), ids.len());
        let mut writer = v5::Writer::begin(&moment, attributes, request, package)?;
        for ids in ids.chunks(CHUNK) {
            let logs = read_logs(&mut db, ids).await?;
            block_in_place(|| {
                logs.iter().filter_map(|log| moment.view(log)).try_for_each(|log| {
                    let sample = Sample::current(&log)?;
                    let file = roots.locate(&sample.image);
                    if let Some((target, _)) =
                        target.zip(file.as_ref()).filter(|(target, file)| target.would_replace(file))
                    {
                        return Err(target.holds_sources());
                    }
                    writer.add(&log, &sample, file.as_deref())?;
                    job.advance(1)
                })
            })?;
        }
        Ok(ExportReport { other_files: target.map_or(0, |target| target.others.len()), ..writer.finish()? })
    }
}

/// The columns of tags.tsv, which have to be known before its first row.
async fn attribute_names(db: &mut sqlx::SqliteConnection, ids: &[String], moment: &Moment) -> Result<Vec<String>> {
    let job = Job::default();
    let names = scan(db, ids, &job, |log| {
        let Some(log) = moment.view(log) else { return Ok(None) };
        let mut edits = log.current();
        edits.retain(|(slot, _)| slot.run.is_empty());
        let sample = Sample::from_edits(&edits)?;
        Ok((sample.status != Status::Rejected).then(|| sample.attributes.into_keys()))
    });
    Ok(names.await?.into_iter().flatten().collect::<std::collections::BTreeSet<_>>().into_iter().collect())
}

pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("exported values have text keys and no fallible parts") + "\n"
}
