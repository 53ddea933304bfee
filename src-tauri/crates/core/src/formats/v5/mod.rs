//! Benchmark v5: a manifest and a test.jsonl beside the images, with a folder for each run. docs/formats.md describes
//! each file.

mod read;
mod write;
mod write_runs;

use std::path::{Path, PathBuf};

pub(crate) use read::{read_samples, take_answer, with_line_ends_of};

use super::reading::own_output::is_an_export;
use super::reading::{EntrySink, ImportAbilities, Importer, Input};
use super::writing::{Exporter, SampleExporter};
use super::{Format, FormatName};
use crate::base::error::{Result, input_error};
use crate::base::message::localised;
use crate::files::folders::entry_named;
use crate::files::paths::SET_FOLDERS;
use crate::files::text::has_extension;
use crate::model::stored::SourceFormat;

pub(super) struct V5;

impl Format for V5 {
    fn name(&self) -> FormatName {
        FormatName { id: SourceFormat::V5.into(), name: "v5", aliases: &[], title: "Benchmark v5" }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }

    fn exporter(&self) -> Option<Exporter> {
        let exporter = SampleExporter { needs_pages: false, has_runs: true, is_whole_set: true, start: write::start };
        Some(Exporter::Samples(exporter))
    }
}

impl Importer for V5 {
    fn abilities(&self) -> ImportAbilities {
        ImportAbilities { is_fallback: true, ..ImportAbilities::default() }
    }

    /// Only a folder is recognised. A single file has no sure sign, and is tried as v5 by `recognition`.
    fn recognises(&self, input: &Input) -> bool {
        set_files(Path::new(input.options.path)).is_ok_and(|files| !files.is_empty())
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let path = Path::new(input.options.path);
        let files = if input.is_folder { set_files(path)? } else { vec![single_file(path)?] };
        read::read(&input.root, &files, sink.collector.samples(), sink.reader)
    }

    fn label_files(&self, folder: &Path) -> Result<Option<Vec<PathBuf>>> {
        set_files(folder).map(Some)
    }

    fn is_main_file(&self, file: &Path, folder: &Path) -> Result<bool> {
        Ok(set_files(folder)?.iter().any(|own| own == file))
    }
}

/// The subfolder that holds the set's files, if there is one. An export that merely has such a name does not count.
pub(crate) fn set_folder(folder: &Path) -> Result<Option<PathBuf>> {
    for name in SET_FOLDERS {
        if let Some(found) = entry_named(folder, &[name])?
            && !is_an_export(&found)
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The folder's manifest and then its test file, as far as it has them.
pub(crate) fn set_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = vec![folder.to_owned()];
    folders.extend(set_folder(folder)?);
    let first = |names: &[&str]| folders.iter().find_map(|folder| entry_named(folder, names).transpose());
    [first(&["manifest.jsonl"]), first(&["test.jsonl", "test.json"])].into_iter().flatten().collect()
}

/// Checks that a file which was named by itself is JSON or JSONL.
pub(crate) fn single_file(path: &Path) -> Result<PathBuf> {
    if !has_extension(path, &["jsonl", "json"]) {
        let error = input_error!(
            "this kind of file cannot be imported as it is. Choose a folder, a test.jsonl, a test.json or a manifest, or choose its format under “Format” (“Table” for a table).",
            "无法直接导入这种文件。请选择文件夹、test.jsonl、test.json 或 manifest，或在“格式”中指定其格式（表格请选“表格”）。"
        )
        .on_command_line(localised!(
            "this kind of file cannot be imported as it is. Choose a folder, a test.jsonl, a test.json or a manifest, or choose its format (`--format table` for a table).",
            "无法直接导入这种文件。请选择文件夹、test.jsonl、test.json 或 manifest，或指定其格式（表格用 `--format table`）。"
        ));
        return Err(error.at(path.display()));
    }
    Ok(path.to_owned())
}
