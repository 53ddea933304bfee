//! Patches: batches as JSONL, with a line for each edit. docs/team.md gives the format.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
use ts_rs::TS;

use super::other_copy::{OtherCopy, origins};
use super::patch_file::require_patch_or_nothing;
use crate::base::error::{AtPath, Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::localised;
use crate::features::output::{OutputKind, OutputRecord};
use crate::files::staging::StagedPath;
use crate::files::text::{Record, each_line, read_start};
use crate::model::Catalog;
use crate::model::log::{Edit, Field, Header, Log, PLACES_IN_BATCH, Slot};
use crate::model::stored::CUT_KEY;
use crate::model::versions::frozen;
use crate::store::queries::edits::StoredEdit;
use crate::store::{MissingBatches, Snapshot, Workspace, headers, queries, read_local};

const MARK: &str = "\"errata_patch\"";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PatchRequest {
    pub path: String,
    /// Only this person's work.
    pub author: Option<String>,
    /// A version's name or another copy's path: only what that lacks.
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
}

#[derive(Serialize, Deserialize)]
struct Title {
    errata_patch: u32,
    workspace: Vec<String>,
    batches: usize,
    #[serde(skip_deserializing)]
    written_by: Option<OutputRecord>,
}

#[derive(Serialize, Deserialize)]
struct BatchLine {
    batch: Header,
    check: String,
}

/// Its number is its place under its batch's line.
#[derive(Serialize, Deserialize)]
struct EditLine {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    sample: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    region: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    run: String,
    field: String,
    value: Box<RawValue>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    replaces: String,
}

/// A batch has one id everywhere, so a copy of it that was changed on the way would set workspaces apart for good.
fn check_of(header: &Header, edits: &[EditLine]) -> String {
    let mut hasher = Sha256::new_with_prefix(to_json(header));
    edits.iter().for_each(|edit| hasher.update(to_json(edit)));
    hex::encode(&hasher.finalize()[..8])
}

#[derive(Default)]
pub(super) struct Patch {
    pub origins: Vec<String>,
    pub headers: Vec<Header>,
    pub logs: BTreeMap<String, Log>,
}

#[derive(Default)]
struct Reading {
    patch: Patch,
    seen: HashSet<String>,
    batches_left: usize,
    open: Option<(BatchLine, Vec<EditLine>)>,
}

fn spoilt() -> Error {
    input_error!(
        "the patch was changed or cut short after it was written. Ask for it again, as an attachment.",
        "补丁在写出之后被改动或截断了。请让对方以附件形式重新发送。"
    )
}

impl Reading {
    fn take(&mut self, record: &Record) -> Result<()> {
        if let Some((_, edits)) = &mut self.open {
            edits.push(record.parse_as().ok_or_else(spoilt)?);
        } else if self.batches_left > 0 {
            self.open = Some((record.parse_as().ok_or_else(spoilt)?, Vec::new()));
            self.batches_left -= 1;
        } else {
            // Patches can be joined into one file, so a title may come again.
            let Title { errata_patch, workspace, batches, .. } = record.parse_as().ok_or_else(spoilt)?;
            if errata_patch > FORMAT {
                return Err(input_error!(
                    "a newer Errata wrote this patch. Update Errata.",
                    "该补丁由更新版本的 Errata 写出，请升级 Errata。"
                ));
            }
            if !self.patch.origins.is_empty() && !workspace.iter().any(|id| self.patch.origins.contains(id)) {
                return Err(input_error!(
                    "a patch of another workspace starts here. Take it out.",
                    "此处开始的补丁属于另一个工作区，请将它移除。"
                ));
            }
            self.patch.origins.extend(workspace);
            self.batches_left = batches;
        }
        match self.open.take_if(|(line, edits)| edits.len() as i64 >= line.batch.edits.min(PLACES_IN_BATCH)) {
            Some((line, edits)) if line.check != check_of(&line.batch, &edits) => return Err(spoilt()),
            Some((line, edits)) if self.seen.insert(line.batch.id.clone()) => self.keep(line.batch, edits),
            _ => {}
        }
        Ok(())
    }

    fn keep(&mut self, header: Header, edits: Vec<EditLine>) {
        let batch = Arc::new(header.unstored_batch());
        for (EditLine { sample, region, run, field, value, replaces }, number) in edits.into_iter().zip(0..) {
            let log = self.patch.logs.entry(sample).or_insert_with_key(|sample| Log::empty(sample));
            let edit =
                Edit { seq: 0, batch: batch.clone(), number, replaces, value: value.get().to_owned(), is_void: false };
            log.slots.entry(Slot { region, run, field: Field::named(&field) }).or_default().push(edit);
        }
        self.patch.headers.push(header);
    }
}

pub(super) fn is_patch(path: &Path) -> Result<bool> {
    Ok(read_start(path)?.contains(MARK))
}

pub(super) fn read(path: &Path) -> Result<Patch> {
    if !is_patch(path)? {
        let error = input_error!(
            "this is neither an Errata workspace nor a patch. Choose a .errata file, a patch or a share's .zip.",
            "这既不是 Errata 工作区，也不是补丁。请选择 .errata 文件、补丁或分工包（.zip）。"
        );
        return Err(error.at(path.display()));
    }
    let (mut reading, mut line) = (Reading::default(), 0);
    each_line(crate::files::live_files::open_file(path).at_path(path)?, path, |record| {
        line = record.line;
        reading.take(&record).map_err(|error| error.at(format!("{}:{line}", path.display())))
    })?;
    if reading.open.is_some() || reading.batches_left > 0 {
        return Err(spoilt().at(format!("{}:{line}", path.display())));
    }
    Ok(reading.patch)
}

async fn edits_of(db: &mut Snapshot, batch: &str) -> Result<Vec<EditLine>> {
    let rows = queries::edits::of_batch(db, batch).await?;
    let line = |StoredEdit { sample, region, run, field, value, replaces }| {
        Ok(EditLine {
            sample,
            region,
            run,
            field,
            value: RawValue::from_string(value).map_err(Error::damaged)?,
            replaces,
        })
    };
    rows.into_iter().map(line).collect()
}

/// The batches that the receiver is taken to have.
async fn known(db: &mut Snapshot, catalog: &Catalog, own: &[Header], since: Option<&str>) -> Result<HashSet<String>> {
    let versions: HashMap<_, _> = frozen(catalog)?.into_iter().map(|it| (it.version.name, it.heads)).collect();
    let heads: Vec<String> = match since.map(str::trim).filter(|since| !since.is_empty()) {
        None => read_local(db, CUT_KEY).await?.unwrap_or_default(),
        Some(name) if versions.contains_key(name) => versions[name].clone(),
        Some(path) if Path::new(path).exists() => {
            let mut other = OtherCopy::open(Path::new(path)).await?;
            let theirs = std::mem::take(&mut other.headers);
            other.close().await;
            // What a copy's batches follow, it has: that is how an earlier patch stands for everything before it.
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

impl Workspace {
    /// Unless `since` says otherwise, it holds everything after the first import, or in a share after the cut.
    pub async fn write_patch(&self, request: &PatchRequest, job: &Job) -> Result<PatchReport> {
        if request.path.trim().is_empty() {
            return Err(input_error!("no file is named. Give the patch's file.", "未指定文件，请填写补丁文件的路径。"));
        }
        let path = Path::new(&request.path);
        require_patch_or_nothing(path)?;
        let written_by = self.output_record(OutputKind::new("patch", (&request.author, &request.since))).await?;
        let (mut db, catalog) = self.snapshot().await?;
        let (own, lacking) = (headers(&mut db).await?, MissingBatches::read(&mut db).await?);
        let author = request.author.as_deref().map(str::trim).filter(|name| !name.is_empty());
        if let Some(name) = author.filter(|name| own.iter().all(|header| header.author != *name)) {
            let names =
                Vec::from_iter(own.iter().map(|header| &*header.author).collect::<indexmap::IndexSet<_>>()).join(", ");
            let error = input_error!(
                "`{name}` has done nothing here. The authors are: {names}.",
                "`{name}` 在此没有任何操作。现有作者：{names}。"
            );
            return Err(error.coded(ErrorCode::NotFound));
        }
        let known = known(&mut db, &catalog, &own, request.since.as_deref()).await?;
        // Whoever made the set private, one person's work on it is private too.
        let privacy = catalog.log.trail(&Field::Private.own()).0;
        let sets_privacy = |header: &Header| header.edits == 1 && privacy.iter().any(|edit| edit.batch.id == header.id);
        let is_wanted = |header: &&Header| {
            !known.contains(&header.id)
                && !lacking.includes(&header.id)
                && (author.is_none_or(|name| header.author == name) || sets_privacy(header))
        };
        let wanted: Vec<&Header> = own.iter().filter(is_wanted).collect();
        if !request.overwrite {
            self.require_same_patch(path, &written_by, &own, &wanted).await?;
        }

        let draft = StagedPath::file_beside(path)?;
        let (mut file, mut report, mut samples) = (
            BufWriter::new(std::fs::File::create(draft.path()).at_path(path)?),
            PatchReport::default(),
            HashSet::new(),
        );
        let mut write = |line: String| writeln!(file, "{line}").map(|()| report.bytes += line.len() + 1).at_path(path);
        write(to_json(&Title {
            errata_patch: FORMAT,
            workspace: origins(&own),
            batches: wanted.len(),
            written_by: Some(written_by),
        }))?;
        job.begin(localised!("Writing", "正在写入"), wanted.len());
        for &header in &wanted {
            let edits = edits_of(&mut db, &header.id).await?;
            write(to_json(&BatchLine { check: check_of(header, &edits), batch: header.clone() }))?;
            edits.iter().try_for_each(|edit| write(to_json(edit)))?;
            report.edits += edits.len();
            samples.extend(edits.into_iter().map(|edit| edit.sample).filter(|sample| !sample.is_empty()));
            job.advance(1)?;
        }
        file.into_inner().at_path(path)?;
        draft.replace(path)?;
        Ok(PatchReport { batches: wanted.len(), samples: samples.len(), ..report })
    }
}
