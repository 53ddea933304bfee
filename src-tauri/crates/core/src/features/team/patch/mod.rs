//! Patches: batches as JSONL, with a line for each edit. This file writes them. docs/team.md gives the format.

mod lines;
mod reading;
mod replacing;

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use indexmap::IndexSet;
use lines::{BatchLine, FORMAT, PatchEdit, Title, checksum};
pub(super) use reading::{Patch, read};
use replacing::require_patch_or_nothing;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use ts_rs::TS;

use super::other_copy::{OtherCopy, origins};
use super::redaction::without_credentials;
use crate::base::error::{AtPath, Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::{Notice, Notices, localised};
use crate::features::output::OutputKind;
use crate::files::staging::StagedPath;
use crate::model::Catalog;
use crate::model::log::{Field, Header};
use crate::model::stored::CUT_KEY;
use crate::model::versions::frozen;
use crate::store::queries::edits::StoredEdit;
use crate::store::{MissingBatches, Snapshot, Workspace, headers, queries, read_local};

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PatchRequest {
    pub path: String,
    /// Only this person's work.
    pub author: Option<String>,
    /// A version's name or another copy's path. The patch then holds only what that lacks.
    pub since: Option<String>,
    /// Replaces a patch that another workspace wrote, or that was written with other options.
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub overwrite: bool,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct PatchReport {
    pub batches: usize,
    pub edits: usize,
    pub samples: usize,
    pub bytes: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Notice>>", optional)]
    pub notices: Vec<Notice>,
}

/// The lines of a batch's edits, without the credentials that their records hold.
async fn edits_of(db: &mut Snapshot, batch: &str, notices: &mut Notices) -> Result<Vec<PatchEdit>> {
    let mut lines = Vec::new();
    for edit in queries::edits::of_batch(db, batch).await? {
        let redacted = without_credentials(&edit, notices)?;
        let StoredEdit { sample, region, run, field, value, replaces } = edit;
        let value = RawValue::from_string(redacted.unwrap_or(value)).map_err(Error::damaged)?;
        lines.push(PatchEdit { sample, region, run, field, value, replaces });
    }
    Ok(lines)
}

/// The ids of the batches that the receiver is assumed to have.
async fn known_batches(
    db: &mut Snapshot,
    catalog: &Catalog,
    own: &[Header],
    since: Option<&str>,
) -> Result<HashSet<String>> {
    let versions: HashMap<_, _> =
        frozen(catalog)?.into_iter().map(|frozen| (frozen.version.name, frozen.heads)).collect();
    let heads: Vec<String> = match since.map(str::trim).filter(|since| !since.is_empty()) {
        None => read_local(db, CUT_KEY).await?.unwrap_or_default(),
        Some(name) if versions.contains_key(name) => versions[name].clone(),
        Some(path) if Path::new(path).exists() => {
            let mut other = OtherCopy::open(Path::new(path)).await?;
            let theirs = std::mem::take(&mut other.headers);
            other.close().await;
            // The batches that these follow count as known too, so an earlier patch stands for everything before it.
            theirs.into_iter().map(|header| header.id).collect()
        }
        Some(since) => {
            let error = input_error!(
                "`{since}` is neither a version nor a file. Check the name.",
                "`{since}` 既不是版本也不是文件，请检查名称。"
            );
            return Err(error.coded(ErrorCode::NotFound));
        }
    };
    let mut known: HashSet<String> = heads.into_iter().chain(origins(own)).collect();
    for header in own.iter().rev() {
        if known.contains(&header.id) {
            known.extend(header.follows.iter().cloned());
        }
    }
    Ok(known)
}

/// Fails unless this person has made one of the batches.
fn require_author(own: &[Header], name: &str) -> Result<()> {
    let authors: IndexSet<&str> = own.iter().map(|header| &*header.author).collect();
    if authors.contains(name) {
        return Ok(());
    }
    let names = Vec::from_iter(authors).join(", ");
    let error = input_error!(
        "`{name}` has done nothing here. The authors are: {names}.",
        "`{name}` 在此没有任何操作。现有作者：{names}。"
    );
    Err(error.coded(ErrorCode::NotFound))
}

impl Workspace {
    /// Writes a patch. Unless `since` says otherwise, it holds everything after the first import, or in a share after the cut.
    pub async fn write_patch(&self, request: &PatchRequest, job: &Job) -> Result<PatchReport> {
        if request.path.trim().is_empty() {
            return Err(input_error!("no file is named. Give the patch's file.", "未指定文件，请填写补丁文件的路径。"));
        }
        let path = Path::new(&request.path);
        require_patch_or_nothing(path)?;
        let written_by = self.output_record(OutputKind::new("patch", (&request.author, &request.since))).await?;
        let (mut db, catalog) = self.snapshot().await?;
        let own = headers(&mut db).await?;
        let missing = MissingBatches::read(&mut db).await?;
        let author = request.author.as_deref().map(str::trim).filter(|name| !name.is_empty());
        if let Some(name) = author {
            require_author(&own, name)?;
        }
        let known = known_batches(&mut db, &catalog, &own, request.since.as_deref()).await?;
        // A patch of one person's work also holds anyone's choice to make the set private, so that the receiver's is too.
        let privacy = catalog.log.history(&Field::Private.own()).0;
        let sets_privacy = |header: &Header| header.edits == 1 && privacy.iter().any(|edit| edit.batch.id == header.id);
        let is_wanted = |header: &&Header| {
            !known.contains(&header.id)
                && !missing.includes(&header.id)
                && (author.is_none_or(|name| header.author == name) || sets_privacy(header))
        };
        let wanted: Vec<&Header> = own.iter().filter(is_wanted).collect();
        if !request.overwrite {
            self.require_same_patch(path, &written_by, &own, &wanted).await?;
        }

        let staged = StagedPath::file_beside(path)?;
        let mut file = BufWriter::new(File::create(staged.path()).at_path(path)?);
        let mut report = PatchReport::default();
        let mut samples = HashSet::new();
        let mut notices = Notices::default();
        let mut write = |line: String| {
            report.bytes += line.len() + 1;
            writeln!(file, "{line}").at_path(path)
        };
        write(to_json(&Title {
            errata_patch: FORMAT,
            workspace: origins(&own),
            batches: wanted.len(),
            written_by: Some(written_by),
        }))?;
        job.begin(localised!("Writing", "正在写入"), wanted.len());
        for &header in &wanted {
            let edits = edits_of(&mut db, &header.id, &mut notices).await?;
            write(to_json(&BatchLine { check: checksum(header, &edits), batch: header.clone() }))?;
            for edit in &edits {
                write(to_json(edit))?;
            }
            report.edits += edits.len();
            samples.extend(edits.into_iter().map(|edit| edit.sample).filter(|sample| !sample.is_empty()));
            job.advance(1)?;
        }
        file.into_inner().at_path(path)?;
        staged.replace(path)?;
        Ok(PatchReport { batches: wanted.len(), samples: samples.len(), notices: notices.0, ..report })
    }
}
