//! A template for making an image's path from its row, such as `{row:04}.jpg` or `images/{id}.png`.

use super::cell_name;
use super::parsed::ParsedTable;
use crate::base::error::{Result, input_error};
use crate::files::values::Row;

enum TemplatePart {
    Text(String),
    /// A column's cell, or else the row's number, with zeros in front up to a width.
    Placeholder {
        column: Option<String>,
        width: usize,
    },
}

pub(super) struct Template(Vec<TemplatePart>);

impl Template {
    /// Parses a template. `{id}` means the column of that name, or else `id_column`.
    pub fn new(written: &str, table: &ParsedTable, id_column: Option<&String>) -> Result<Self> {
        let malformed = || {
            input_error!(
                "`{written}` is no path template. Write one like `{{row}}.jpg`, `{{row:04}}.png` or `images/{{id}}.png`.",
                "`{written}` 不是有效的路径模板。请参照 `{{row}}.jpg`、`{{row:04}}.png` 或 `images/{{id}}.png` 填写。"
            )
        };
        let (lead, rest) = written.split_once('{').ok_or_else(malformed)?;
        let mut parts = vec![TemplatePart::Text(lead.to_owned())];
        for piece in rest.split('{') {
            let (placeholder, text) = piece.split_once('}').ok_or_else(malformed)?;
            let padded = placeholder
                .rsplit_once(':')
                .and_then(|(name, width)| Some((name, width.trim_end_matches('d').parse::<u8>().ok()?)));
            let (name, width) = padded.unwrap_or((placeholder, 0));
            let column = match table.column(name) {
                Some(column) => Some(column.clone()),
                None if name.eq_ignore_ascii_case("id") && id_column.is_some() => id_column.cloned(),
                None if name.eq_ignore_ascii_case("row") => None,
                None => Some(table.require_column(name)?.clone()),
            };
            parts.extend([
                TemplatePart::Placeholder { column, width: width.into() },
                TemplatePart::Text(text.to_owned()),
            ]);
        }
        Ok(Self(parts))
    }

    pub fn counts_rows(&self) -> bool {
        self.0.iter().any(|part| matches!(part, TemplatePart::Placeholder { column: None, .. }))
    }

    pub fn fill(&self, row: &Row, number: usize) -> Result<String> {
        let filled = |part: &TemplatePart| match part {
            TemplatePart::Text(text) => Ok(text.clone()),
            TemplatePart::Placeholder { column: None, width } => Ok(format!("{number:0width$}")),
            TemplatePart::Placeholder { column: Some(column), width } => {
                let empty = || {
                    input_error!(
                        "`{column}` is empty, and the image's path needs it. Fill it in.",
                        "`{column}` 为空，而图片路径需要它，请补上。"
                    )
                };
                Ok(format!("{:0>width$}", cell_name(row, column)?.ok_or_else(empty)?))
            }
        };
        self.0.iter().map(filled).collect()
    }
}
