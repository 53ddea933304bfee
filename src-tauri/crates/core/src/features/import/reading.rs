//! Describing the source of the present import, so that it can be compared with those of earlier ones.

use std::path::{Path, PathBuf};

use super::provenance::{Reading, Relation};
use super::reader::Reader;
use super::source::Source;
use super::{AddRunRequest, ImportRequest, SourceFormat, omnidocbench, v5};
use crate::base::error::{AtPath, Result};
use crate::files::text::has_extension;

/// A source with more files of labels than this is known by its folder alone.
const MOST_FILES: usize = 50;
const TABLES: [&str; 5] = ["csv", "tsv", "jsonl", "json", "parquet"];

/// A linked file stays where its link is, as its images do.
pub(super) fn resolved(written: &Path) -> Result<PathBuf> {
    match written.file_name().filter(|_| !written.is_dir()) {
        Some(name) => Ok(resolved(&Path::new(".").join(written).with_file_name(""))?.join(name)),
        None => dunce::canonicalize(written).at_path(written),
    }
}

impl Reading {
    pub fn of_set(request: &ImportRequest, source: &Source, is_first: bool, reader: &Reader) -> Result<Self> {
        let (path, ImportRequest { kind, text_field, table, .. }) = (resolved(Path::new(&request.path))?, request);
        let columns = table.columns.iter().map(|it| format!("{} {:?} {:?}", it.column, it.role, it.name));
        let options = (kind, text_field, Vec::from_iter(columns), &table.template, table.first_row, table.header);
        Ok(Self {
            unnamed: if is_first { Relation::default() } else { to_unnamed(request, source, &path, reader)? },
            root: source.root.clone(),
            path,
            format: Some(source.format),
            second_path: request.labels.as_deref().map(Path::new).map(resolved).transpose()?,
            options: crate::base::json::to_json(&options),
            files: if source.listings.len() <= MOST_FILES { source.listings.clone() } else { Vec::new() },
            is_export: source.export.is_some(),
        })
    }

    /// `home` is the workspace's folder.
    pub fn of_run(request: &AddRunRequest, run: &str, home: &Path) -> Result<Self> {
        Ok(Self {
            root: resolved(&Path::new(".").join(home))?,
            path: resolved(Path::new(&request.predictions))?,
            second_path: request.judge.as_deref().map(Path::new).map(resolved).transpose()?,
            options: run.to_owned(),
            ..Self::default()
        })
    }
}

/// The relation to an import of the same root that did not record which files it read. It can only have read this
/// source if the root holds no other.
fn to_unnamed(request: &ImportRequest, source: &Source, path: &Path, reader: &Reader) -> Result<Relation> {
    let (root, is_folder) = (&source.root, path.is_dir());
    let is_whole_folder = is_folder && request.labels.is_none();
    let is_rival = |file: &Path| {
        let is_used = |written: &Path| file.strip_prefix(root).is_ok_and(|rest| reader.has_used(&written.join(rest)));
        (has_extension(file, &TABLES) || (!is_whole_folder && has_extension(file, &["txt", "xml"])))
            && !file.starts_with(root.join("runs"))
            && ![root, request.folder()].into_iter().any(is_used)
    };
    let mut files = walkdir::WalkDir::new(root).max_depth(2).into_iter().flatten();
    let is_alone = !files.any(|entry| is_rival(entry.path()));
    let is_the_folders_own = match source.format {
        SourceFormat::V5 => v5::set_files(root)?.iter().any(|file| file == path),
        SourceFormat::Omnidocbench => omnidocbench::files_in(root)? == [path],
        _ => false,
    };
    let is_labelled = source.samples.iter().flatten().any(|(_, it)| it.label.is_some() || it.page.is_some());
    Ok(Relation {
        lists: is_folder || is_alone,
        replaces: is_whole_folder || is_alone || is_the_folders_own,
        withdraws: is_alone && is_labelled,
    })
}
