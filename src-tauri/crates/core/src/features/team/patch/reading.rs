//! Parser a patch. One that was changed or cut short is refused whole.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::lines::{BatchLine, FORMAT, PatchEdit, Title, checksum};
use crate::base::error::{AtPath, Error, Result, input_error};
use crate::files::live_files::open_file;
use crate::files::text::{Record, each_line, read_start};
use crate::model::log::{Edit, Field, Header, Log, POSITIONS_IN_BATCH, Slot};

/// A patch is recognised by this near its start.
const SIGNATURE: &str = "\"errata_patch\"";

/// A patch that has been read.
#[derive(Default)]
pub(crate) struct Patch {
    /// The ids of the imports that made its workspace.
    pub origins: Vec<String>,
    pub headers: Vec<Header>,
    /// The edits, by sample.
    pub logs: BTreeMap<String, Log>,
}

#[derive(Default)]
struct Parser {
    patch: Patch,
    /// The ids of the batches so far. Joined patches may hold one twice.
    seen: HashSet<String>,
    /// How many more batches the last title announced.
    batches_left: usize,
    /// The batch whose edits are being read.
    open: Option<(BatchLine, Vec<PatchEdit>)>,
}

fn damaged() -> Error {
    input_error!(
        "the patch was changed or cut short after it was written. Ask for it again, as an attachment.",
        "补丁在写出之后被改动或截断了。请让对方以附件形式重新发送。"
    )
}

impl Parser {
    fn read_line(&mut self, record: &Record) -> Result<()> {
        if let Some((_, edits)) = &mut self.open {
            edits.push(record.parse_as().ok_or_else(damaged)?);
        } else if self.batches_left > 0 {
            self.open = Some((record.parse_as().ok_or_else(damaged)?, Vec::new()));
            self.batches_left -= 1;
        } else {
            // Patches can be joined into one file, so a title may come again.
            let Title { errata_patch, workspace, batches, .. } = record.parse_as().ok_or_else(damaged)?;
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
        match self.open.take_if(|(line, edits)| edits.len() as i64 >= line.batch.edits.min(POSITIONS_IN_BATCH)) {
            Some((line, edits)) if line.check != checksum(&line.batch, &edits) => return Err(damaged()),
            Some((line, edits)) if self.seen.insert(line.batch.id.clone()) => self.add_batch(line.batch, edits),
            _ => {}
        }
        Ok(())
    }

    fn add_batch(&mut self, header: Header, edits: Vec<PatchEdit>) {
        let batch = Arc::new(header.unstored_batch());
        for (PatchEdit { sample, region, run, field, value, replaces }, number) in edits.into_iter().zip(0..) {
            let log = self.patch.logs.entry(sample).or_insert_with_key(|sample| Log::empty(sample));
            let edit =
                Edit { seq: 0, batch: batch.clone(), number, replaces, value: value.get().to_owned(), is_void: false };
            log.slots.entry(Slot { region, run, field: Field::named(&field) }).or_default().push(edit);
        }
        self.patch.headers.push(header);
    }
}

pub(super) fn is_patch(path: &Path) -> Result<bool> {
    Ok(read_start(path)?.contains(SIGNATURE))
}

pub(crate) fn read(path: &Path) -> Result<Patch> {
    if !is_patch(path)? {
        let error = input_error!(
            "this is neither an Errata workspace nor a patch. Choose a .errata file, a patch or a share's .zip.",
            "这既不是 Errata 工作区，也不是补丁。请选择 .errata 文件、补丁或分工包（.zip）。"
        );
        return Err(error.at(path.display()));
    }
    let mut parser = Parser::default();
    let mut line = 0;
    each_line(open_file(path).at_path(path)?, path, |record| {
        line = record.line;
        parser.read_line(&record).map_err(|error| error.at(format!("{}:{line}", path.display())))
    })?;
    if parser.open.is_some() || parser.batches_left > 0 {
        return Err(damaged().at(format!("{}:{line}", path.display())));
    }
    Ok(parser.patch)
}
