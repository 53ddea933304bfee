//! OmniDocBench: a JSON list of pages, each with its regions, beside a folder of images.

pub(super) mod page_images;
mod read;
mod records;
mod write;

use std::path::{Path, PathBuf};

pub(crate) use records::{PageWriting, page_record};
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use super::imagefolder::Imagefolder;
use super::reading::{EntrySink, ImportAbilities, Importer, Input};
use super::survey::{Role, role_in_name};
use super::writing::{Exporter, SampleExporter};
use super::{Format, FormatName, v5};
use crate::base::error::Result;
use crate::files::folders::{entries, file_name, is_hidden};
use crate::files::names::CAPTURED_PAGES;
use crate::files::text::numbers::digits;
use crate::files::text::{has_extension, read_start};
use crate::model::stored::SourceFormat;

/// The key of a page's list of regions, which OmniDocBench calls blocks.
pub(crate) const BLOCKS: &str = "layout_dets";
/// The key of a block's id.
pub(crate) const ANNO_ID: &str = "anno_id";
/// The keys of the two block ids in a relation.
pub(crate) const RELATION_ENDS: [&str; 2] = ["source_anno_id", "target_anno_id"];
/// In a set of captures, the file that has the samples which are not pages.
const CAPTURED_ROWS: &str = "metadata.jsonl";

pub(super) struct Omnidocbench;

impl Format for Omnidocbench {
    fn name(&self) -> FormatName {
        FormatName { id: SourceFormat::Omnidocbench.into(), name: "omnidocbench", aliases: &[], title: "OmniDocBench" }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }

    fn exporter(&self) -> Option<Exporter> {
        let exporter = SampleExporter { needs_pages: true, has_runs: true, is_whole_set: false, start: write::start };
        Some(Exporter::Samples(exporter))
    }
}

impl Importer for Omnidocbench {
    fn abilities(&self) -> ImportAbilities {
        ImportAbilities { has_runs_of_page_files: true, ..ImportAbilities::default() }
    }

    fn recognises(&self, input: &Input) -> bool {
        match input.is_folder {
            true => files_in(&input.root).is_ok_and(|files| !files.is_empty()),
            false => is_file_of_pages(Path::new(input.options.path)),
        }
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let path = Path::new(input.options.path);
        let files = if input.is_folder { files_in(path)? } else { vec![v5::single_file(path)?] };
        read::read(&input.root, &files, sink.collector.samples(), sink.reader)?;
        // Captures of both pages and other samples are one set in two files.
        if input.is_folder && [CAPTURED_PAGES, CAPTURED_ROWS].iter().all(|file| input.root.join(file).is_file()) {
            Imagefolder.read(&input.with_only(CAPTURED_ROWS), sink)?;
        }
        Ok(())
    }

    fn label_files(&self, folder: &Path) -> Result<Option<Vec<PathBuf>>> {
        files_in(folder).map(Some)
    }

    fn is_main_file(&self, file: &Path, folder: &Path) -> Result<bool> {
        Ok(files_in(folder)? == [file])
    }
}

fn is_file_of_pages(path: &Path) -> bool {
    let has_keys = |start: String| start.contains(&format!("\"{BLOCKS}\":")) || start.contains("\"page_info\":");
    has_extension(path, &["json", "jsonl"]) && read_start(path).is_ok_and(has_keys)
}

/// The files of pages that lie directly in a folder, or else those under a subfolder that is named as the ground truth.
pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let inner = entries(folder)?;
    let direct = Vec::from_iter(inner.iter().filter(|file| is_file_of_pages(file)).cloned());
    if !direct.is_empty() {
        return Ok(direct);
    }
    let mut files = Vec::new();
    for folder in inner.iter().filter(|it| role_in_name(&file_name(it)) == Some(Role::Labels) && it.is_dir()) {
        let walk = WalkDir::new(folder).into_iter().filter_entry(|it| !is_hidden(&it.file_name().to_string_lossy()));
        let mut found = walk.flatten().filter(|it| it.file_type().is_file()).map(DirEntry::into_path);
        // Only the first few are looked into, since the folder may hold any other labels.
        let first = Vec::from_iter(found.by_ref().take(5));
        if first.iter().any(|file| is_file_of_pages(file)) {
            files.extend(first.into_iter().chain(found).filter(|file| is_file_of_pages(file)));
        }
    }
    files.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(files)
}

/// A region's id as text. It is a number in some files, and a text in others.
pub(crate) fn id_text(id: &Value) -> String {
    digits(id).as_deref().or(id.as_str()).map_or_else(|| id.to_string(), str::to_owned)
}
