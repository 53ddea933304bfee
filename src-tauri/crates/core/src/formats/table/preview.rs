//! A table's first rows and what a mapping makes of it, worked out quickly enough to follow typing.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::parsed::ParsedTable;
use super::template::Template;
use super::{ImagePaths, MappedColumn, RowMapper, TableMapping, open};
use crate::base::error::Result;
use crate::base::message::{Localised, Notices};
use crate::files::values::Row;
use crate::formats::reading::{EntryImage, ImageSearch, ReadOptions};

const SHOWN_ROWS: usize = 4;
const SHOWN_CHARS: usize = 120;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct TablePreview {
    /// With the roles that were guessed too.
    pub columns: Vec<MappedColumn>,
    /// The start of each cell in the first rows.
    pub first_rows: Vec<Vec<String>>,
    /// None for JSON.
    pub has_header: Option<bool>,
    /// None unless the template counts rows.
    pub first_row: Option<usize>,
    pub rows: usize,
    /// The rows that name a sample of the workspace.
    pub known: usize,
    /// Of the other rows, those whose image is there.
    pub found: usize,
    pub missing: usize,
    pub first_missing: Option<String>,
    /// Why the mapping cannot be used as it is.
    pub problem: Option<Localised>,
}

/// Says whether a row names a sample of the workspace, given its id, its image as written, and that image's file.
type IsKnown<'a> = &'a dyn Fn(Option<&str>, &str, &Path) -> Result<bool>;

impl TablePreview {
    /// `folder` is the table's own.
    pub(crate) fn of(options: ReadOptions, folder: &Path, is_known: IsKnown) -> Result<Self> {
        let (table, columns) = open(options, &mut Notices::default())?;
        let cells = |row: &Row| columns.iter().map(|mapped| cell_start(row.get(&mapped.column))).collect();
        let mut preview = Self {
            columns: columns.clone(),
            first_rows: valid_rows(&table).take(SHOWN_ROWS).map(|(_, row)| cells(row)).collect(),
            has_header: table.has_header,
            rows: table.rows.len(),
            ..Self::default()
        };
        if let Err(error) = preview.count_images(&table, &columns, options.table, folder, is_known) {
            preview.problem = Some(error.message);
        }
        Ok(preview)
    }

    fn count_images(
        &mut self,
        table: &ParsedTable,
        columns: &[MappedColumn],
        mapping: &TableMapping,
        folder: &Path,
        is_known: IsKnown,
    ) -> Result<()> {
        let root = mapping.root(folder)?;
        let mapper = RowMapper { table, columns, paths: ImagePaths::new(table, columns, mapping, &root)? };
        if mapper.paths.template.as_ref().is_some_and(Template::counts_rows) {
            self.first_row = Some(mapper.paths.first_row);
        }
        for entry in valid_rows(table).filter_map(|(index, row)| mapper.entry(row, index, "").ok()) {
            let EntryImage::Path(written) = entry.image else { continue };
            let file = root.join(ImageSearch::new(&root).locate(&written));
            if is_known(entry.id.as_deref(), &written, &file)? {
                self.known += 1;
            } else if file.is_file() || written.starts_with("data:") {
                self.found += 1;
            } else {
                self.missing += 1;
                if self.first_missing.is_none() {
                    self.first_missing = if written.is_empty() { entry.id } else { Some(written) };
                }
            }
        }
        Ok(())
    }
}

/// The rows that are not broken, each with its index among all rows.
fn valid_rows(table: &ParsedTable) -> impl Iterator<Item = (usize, &Row)> {
    table.rows.iter().enumerate().filter_map(|(index, (_, row))| Some((index, row.as_ref().ok()?)))
}

fn cell_start(cell: Option<&Value>) -> String {
    let text = match cell {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
    };
    text.chars().take(SHOWN_CHARS).collect()
}
