//! A table's first rows and what a mapping makes of it, quickly enough to follow typing.

use serde::Serialize;
use serde_json::Value;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::template::Template;
use super::{Mapped, MappedColumn, open};
use crate::base::error::Result;
use crate::base::message::{Localised, Notices};
use crate::features::import::ImportRequest;
use crate::features::import::entries::Extensible;
use crate::features::import::known::known_samples;
use crate::files::image_places::resolve;
use crate::formats::EntryImage;
use crate::store::Workspace;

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

pub async fn preview_table(workspace: Option<&Workspace>, request: &ImportRequest) -> Result<TablePreview> {
    let known = match workspace {
        Some(workspace) => known_samples(&mut workspace.begin_read().await?).await?,
        None => Vec::new(),
    };
    block_in_place(|| {
        let (sheet, columns) = open(request, &mut Notices::default())?;
        let rows = || sheet.rows.iter().enumerate().filter_map(|(index, (_, row))| Some((index, row.as_ref().ok()?)));
        let cells = |(_, row): (_, &crate::files::values::Row)| {
            columns.iter().map(|given| shown(row.get(&given.column))).collect()
        };
        let mut preview = TablePreview {
            columns: columns.clone(),
            first_rows: rows().take(SHOWN_ROWS).map(cells).collect(),
            has_header: sheet.has_header,
            rows: sheet.rows.len(),
            ..TablePreview::default()
        };
        let mut count = || -> Result<()> {
            let root = request.table.root(request.folder())?;
            let (mapped, extensible) = (Mapped::new(&sheet, &columns, &request.table, &root)?, Extensible::new(&known));
            preview.first_row = mapped.template.as_ref().is_some_and(Template::counts_rows).then_some(mapped.first_row);
            for entry in rows().filter_map(|(index, row)| mapped.entry(row, index).ok()) {
                let EntryImage::Path(written) = entry.image else { continue };
                let file = root.join(resolve(&root, &written));
                if extensible.named(entry.id.as_deref(), &written, &file)?.is_some() {
                    preview.known += 1;
                } else if file.is_file() || written.starts_with("data:") {
                    preview.found += 1;
                } else {
                    preview.missing += 1;
                    let name = Some(written).filter(|written| !written.is_empty()).or(entry.id);
                    preview.first_missing = preview.first_missing.take().or(name);
                }
            }
            Ok(())
        };
        let problem = count().err().map(|error| error.message);
        Ok(TablePreview { problem, ..preview })
    })
}

fn shown(cell: Option<&Value>) -> String {
    let text = match cell {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
    };
    text.chars().take(SHOWN_CHARS).collect()
}
