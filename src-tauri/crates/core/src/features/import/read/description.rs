//! A description of what the present import reads, by which it is compared with earlier imports.

use std::path::{Path, PathBuf};

use super::SourceSet;
use crate::base::error::{AtPath, Result};
use crate::base::json::to_json;
use crate::features::import::matching::provenance::Relation;
use crate::features::import::{AddRunRequest, ImportRequest};
use crate::files::text::has_extension;
use crate::formats::reading::Reader;
use crate::model::stored::SourceFormat;

/// A source with more files of labels than this is known by its folder alone.
const MOST_FILES: usize = 50;
const TABLE_EXTENSIONS: [&str; 5] = ["csv", "tsv", "jsonl", "json", "parquet"];

/// The log keeps it as a `SourceName`. Its paths are absolute.
#[derive(Default)]
pub(crate) struct SourceDescription {
    pub root: PathBuf,
    /// The file or folder that was named.
    pub path: PathBuf,
    /// None for a run that is added.
    pub format: Option<SourceFormat>,
    /// The folder given for labels, or the file given for verdicts.
    pub second_path: Option<PathBuf>,
    /// Whatever else decides what is read, such as the roles of columns.
    pub options: String,
    /// The files of labels. Empty if there are too many.
    pub files: Vec<PathBuf>,
    pub is_export: bool,
    /// Its relation to an import of the same root by the first release, which recorded no `SourceName`.
    pub relation_to_unnamed: Relation,
}

impl SourceDescription {
    pub fn of_set(request: &ImportRequest, set: &SourceSet, workspace_exists: bool, reader: &Reader) -> Result<Self> {
        let path = resolved(Path::new(&request.path))?;
        let ImportRequest { kind, text_field, table, .. } = request;
        // A hash of this text is stored, so its form must stay.
        let columns =
            table.columns.iter().map(|mapped| format!("{} {:?} {:?}", mapped.column, mapped.role, mapped.name));
        let options = (kind, text_field, Vec::from_iter(columns), &table.template, table.first_row, table.header);
        let relation_to_unnamed =
            if workspace_exists { relation_to_unnamed(request, set, &path, reader)? } else { Relation::default() };
        Ok(Self {
            root: set.root.clone(),
            path,
            format: Some(set.format),
            second_path: request.labels.as_deref().map(Path::new).map(resolved).transpose()?,
            options: to_json(&options) + table.rows_at.as_deref().unwrap_or_default(),
            files: if set.label_files.len() <= MOST_FILES { set.label_files.clone() } else { Vec::new() },
            is_export: set.export.is_some(),
            relation_to_unnamed,
        })
    }

    /// A run has no root of its own, so its paths are taken from the workspace's folder.
    pub fn of_run(request: &AddRunRequest, run: &str, workspace_folder: &Path) -> Result<Self> {
        Ok(Self {
            root: resolved(&Path::new(".").join(workspace_folder))?,
            path: resolved(Path::new(&request.predictions))?,
            second_path: request.judge.as_deref().map(Path::new).map(resolved).transpose()?,
            options: run.to_owned(),
            ..Self::default()
        })
    }
}

/// An absolute path with its folders' links resolved. A link to a file is not followed, since its images lie beside it.
pub(crate) fn resolved(written: &Path) -> Result<PathBuf> {
    match written.file_name() {
        Some(name) if !written.is_dir() => Ok(resolved(&Path::new(".").join(written).with_file_name(""))?.join(name)),
        _ => dunce::canonicalize(written).at_path(written),
    }
}

/// The relation to an import of the same root that did not record which files it read. That import is only sure to
/// have read this source if the root holds no other.
fn relation_to_unnamed(request: &ImportRequest, set: &SourceSet, path: &Path, reader: &Reader) -> Result<Relation> {
    let root = &set.root;
    let is_folder = path.is_dir();
    let is_whole_folder = is_folder && request.labels.is_none();
    let may_be_another_source = |file: &Path| {
        let is_used = |written: &Path| file.strip_prefix(root).is_ok_and(|rest| reader.has_used(&written.join(rest)));
        (has_extension(file, &TABLE_EXTENSIONS) || (!is_whole_folder && has_extension(file, &["txt", "xml"])))
            && !file.starts_with(root.join("runs"))
            && ![root, request.folder()].into_iter().any(is_used)
    };
    let mut files = walkdir::WalkDir::new(root).max_depth(2).into_iter().flatten();
    let is_only_source = !files.any(|entry| may_be_another_source(entry.path()));
    let is_main_file = set.format.importer().is_main_file(path, root)?;
    let has_labels = set.samples.iter().flatten().any(|(_, sample)| sample.label.is_some() || sample.page.is_some());
    Ok(Relation {
        lists: is_folder || is_only_source,
        replaces: is_whole_folder || is_only_source || is_main_file,
        withdraws: is_only_source && has_labels,
    })
}
