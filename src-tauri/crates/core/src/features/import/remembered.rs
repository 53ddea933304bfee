//! The sources that a workspace remembers, so that each is read again in the same way with no options.

use std::borrow::Cow;
use std::path::Path;

use super::matching::provenance::key_of;
use super::plan::PlannedSet;
use super::read::description::resolved;
use super::{ImportReport, ImportRequest, Role, preview};
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::files::documents::{DEFAULT_DPI, is_pdf};
use crate::files::paths::{relative, tidy};
use crate::formats::survey::EarlierLabels;
use crate::model::ImageRef;
use crate::model::log::Log;
use crate::model::stored::{RememberedSource, SOURCES_KEY};
use crate::store::{Snapshot, Workspace, queries, read_local, read_logs, write_local};

#[derive(Default)]
struct Sources {
    /// The request of each source's last import, with absolute paths.
    found: Vec<ImportRequest>,
    /// The names of the folders that are no longer there.
    gone: Vec<String>,
}

impl ImportRequest {
    /// The request with each of its paths converted.
    fn with_paths(&self, convert: impl Fn(&str) -> String) -> Self {
        let mut converted = self.clone();
        let Self { path, labels, table, allowed_folders, .. } = &mut converted;
        for path in [path].into_iter().chain(labels).chain(&mut table.images).chain(allowed_folders) {
            *path = convert(path);
        }
        converted
    }

    fn paths(&self) -> Vec<&String> {
        [&self.path].into_iter().chain(&self.labels).chain(&self.table.images).chain(&self.allowed_folders).collect()
    }
}

impl Workspace {
    /// Imports each remembered source again. With `dry_run`, it only says what that would change.
    pub async fn refresh(&self, author: &str, dry_run: bool, job: &Job) -> Result<Vec<ImportReport>> {
        let sources = self.required_sources().await?;
        let mut reports = Vec::new();
        // All are read before any is written, so that a source which fails leaves the workspace as it was.
        if dry_run || sources.len() > 1 {
            for request in &sources {
                reports.push(preview(Some(self), request, job).await?);
            }
        }
        if !dry_run {
            reports.clear();
            for request in &sources {
                reports.push(self.import(author, request, job).await?);
            }
        }
        Ok(reports)
    }

    /// The remembered sources. It fails if there is none, or if one is gone or may not be read.
    pub(crate) async fn required_sources(&self) -> Result<Vec<ImportRequest>> {
        let Sources { found: sources, gone } = self.remembered_sources().await?;
        let roots = self.roots(&mut self.begin_read().await?).await?;
        if sources.is_empty() && gone.is_empty() {
            return Err(input_error!(
                "this workspace does not remember how its set was imported. Import the set into it once more; every edit is kept.",
                "此工作区没有记录其数据集的导入方式。请再导入一次该数据集，所有修改都会保留。"
            ));
        }
        // A workspace from someone else may name any folder of this computer.
        let unusable = sources
            .iter()
            .flat_map(ImportRequest::paths)
            .find(|it| !Path::new(it).exists() || !roots.allows(Path::new(it)))
            .cloned();
        match gone.into_iter().next().or(unusable) {
            Some(path) => Err(input_error!(
                "this source is gone, or is not in a folder that you chose. Import it from where it is now, or undo its import.",
                "该来源已不存在，或不在你选择过的文件夹中。请从其现在的位置导入，或撤销那次导入。"
            )
            .at(path)),
            None => Ok(sources),
        }
    }

    /// A source whose imports were all undone is left out.
    async fn remembered_sources(&self) -> Result<Sources> {
        let mut db = self.begin_read().await?;
        let roots = self.roots(&mut db).await?;
        let mut sources = Sources::default();
        for RememberedSource { key, root, request } in
            read_local::<Vec<_>>(&mut db, SOURCES_KEY).await?.unwrap_or_default()
        {
            let Ok(request) = serde_json::from_value::<ImportRequest>(request) else { continue };
            if is_undone(&mut db, &key).await? {
                continue;
            }
            let of_root = ImageRef { root, ..ImageRef::default() };
            let Some(folder) = roots.folder_of(&of_root) else {
                sources.gone.push(of_root.root);
                continue;
            };
            let mut request = request.with_paths(|path| tidy(&folder.join(path).to_string_lossy()));
            let folder = request.folder().to_owned();
            request.roles.retain(|part, _| folder.join(part.split('*').next().unwrap_or(part)).exists());
            sources.found.push(request);
        }
        Ok(sources)
    }

    /// Stores how a set has just been imported. Choices for one import only, such as replacing labels, are not kept.
    pub(super) async fn remember(&self, set: &PlannedSet, key: &str) -> Result<()> {
        let from_root = |path: &str| {
            let path = Path::new(path);
            // A table's folder of images may be written from the table's own, and is then the root itself.
            resolved(path).map_or_else(|_| ".".to_owned(), |path| format!("./{}", relative(&path, &set.root)))
        };
        let has_pdfs = set.plan.iter().any(|row| row.role == Role::Images && is_pdf(&row.path));
        let request = ImportRequest {
            scheme: None,
            replace_labels: false,
            match_names: false,
            earlier_labels: EarlierLabels::of(set.format, &set.plan).or(set.request.earlier_labels.clone()),
            dpi: has_pdfs.then(|| set.request.dpi.unwrap_or(DEFAULT_DPI)),
            ..set.request.with_paths(from_root)
        };
        let source =
            RememberedSource { key: key.to_owned(), root: set.root_id.clone(), request: serde_json::json!(request) };
        let mut db = self.begin_write().await?;
        let roots = self.roots(&mut db).await?;
        let mut sources: Vec<RememberedSource> = read_local(&mut db, SOURCES_KEY).await?.unwrap_or_default();
        // A source that has gone is most likely this one, under its earlier path.
        let is_there = |other: &RememberedSource| {
            let folder = roots.folder_of(&ImageRef { root: other.root.clone(), ..ImageRef::default() });
            folder.zip(other.request["path"].as_str()).is_some_and(|(folder, path)| folder.join(path).exists())
        };
        sources.retain(is_there);
        match sources
            .iter_mut()
            .find(|other| other.root == source.root && other.request["path"] == source.request["path"])
        {
            Some(earlier) => *earlier = source,
            None => sources.push(source),
        }
        write_local(&mut db, SOURCES_KEY, &sources).await?;
        db.commit().await
    }
}

/// Whether the source with this key has had imports, and each of them has been undone.
async fn is_undone(db: &mut Snapshot, key: &str) -> Result<bool> {
    let mut has_any = false;
    for batch in queries::batches::imports(db).await?.into_iter().filter(|batch| key_of(&batch.gesture) == key) {
        let Some(sample) = queries::edits::a_sample_changed_by(db, batch.seq).await? else { continue };
        if read_logs(db, &[sample])
            .await?
            .iter()
            .flat_map(Log::edits)
            .any(|edit| edit.batch.seq == batch.seq && !edit.is_void)
        {
            return Ok(false);
        }
        has_any = true;
    }
    Ok(has_any)
}

/// The request, with the roles, the place of the labels, the encoding and the choices for PDFs of its source's last
/// import, where it makes none.
pub(super) async fn with_remembered<'a>(
    workspace: Option<&Workspace>,
    request: &'a ImportRequest,
) -> Result<Cow<'a, ImportRequest>> {
    let (Some(workspace), Ok(path)) = (workspace, resolved(Path::new(&request.path))) else {
        return Ok(Cow::Borrowed(request));
    };
    let is_same = |earlier: &ImportRequest| resolved(Path::new(&earlier.path)).is_ok_and(|earlier| earlier == path);
    let Some(earlier) = workspace.remembered_sources().await?.found.into_iter().find(is_same) else {
        return Ok(Cow::Borrowed(request));
    };
    if let Some((then, _)) = earlier.dpi.zip(request.dpi).filter(|(then, now)| then != now) {
        let error = input_error!(
            "its pages were drawn at {then} dpi, and at another resolution each would be a new sample. Keep that resolution, or import into a new workspace.",
            "其页面已按 {then} dpi 绘制，换用其他分辨率会使每一页都成为新样本。请保持该分辨率，或导入到新的工作区。"
        );
        return Err(error.at(&request.path));
    }
    let has_new_labels = request.labels.is_some() || request.roles.values().any(|role| *role == Role::Labels);
    let is_kept = |(part, role): &(String, Role)| {
        let is_chosen_again = request.roles.keys().any(|other| tidy(other) == tidy(part));
        !(is_chosen_again || (has_new_labels && *role == Role::Labels))
    };
    let roles = earlier.roles.into_iter().filter(|_| earlier.format == request.format).filter(is_kept);
    let still_hold = |labels: &EarlierLabels| {
        path.is_dir() && request.format == earlier.format && !has_new_labels && labels.are_in(&path)
    };
    Ok(Cow::Owned(ImportRequest {
        earlier_labels: earlier.earlier_labels.filter(still_hold),
        roles: roles.chain(request.roles.clone()).collect(),
        encoding: request.encoding.clone().or(earlier.encoding),
        dpi: request.dpi.or(earlier.dpi),
        text_layer: request.text_layer.or(earlier.text_layer),
        ..request.clone()
    }))
}
