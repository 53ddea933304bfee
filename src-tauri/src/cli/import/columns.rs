//! The flags that say what a table's columns hold.

use clap::Args;
use errata_core::import::{ColumnRole, MappedColumn, TableMapping};

#[derive(Args)]
#[command(next_help_heading = "A table's columns, by name or by number from 1 [default: guessed from their names]")]
pub struct ColumnFlags {
    /// The column with each image's path or name
    #[arg(long, value_name = "COLUMN")]
    image_column: Option<String>,
    /// Make each image's path from its row, as in {row}.jpg, {row:04}.png or images/{id}.png
    #[arg(long, value_name = "TEMPLATE", conflicts_with = "image_column")]
    image_template: Option<String>,
    /// The value of {row} in the first row [default: 0, unless the images start at 1]
    #[arg(long, value_name = "N", requires = "image_template")]
    first_row: Option<u32>,
    /// Allow images in this folder outside PATH; repeat for several. A table's paths are relative to the first
    #[arg(long, value_name = "DIR", help_heading = None::<&str>)]
    pub images: Vec<String>,
    /// The column with each sample's id
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<String>,
    /// The column of labels; also for imagefolder and parquet
    #[arg(long, value_name = "COLUMN")]
    label_column: Option<String>,
    /// The column of categories
    #[arg(long, value_name = "COLUMN")]
    category_column: Option<String>,
    /// The column of difficulties
    #[arg(long, value_name = "COLUMN")]
    difficulty_column: Option<String>,
    /// A column to import as an attribute; repeat for several
    #[arg(long, value_name = "COLUMN[=NAME]")]
    attribute_column: Vec<String>,
    /// A column to import as a run's predictions; repeat for several
    #[arg(long, value_name = "COLUMN[=RUN]")]
    prediction_column: Vec<String>,
    /// A column to leave out, whatever its name suggests; repeat for several
    #[arg(long, value_name = "COLUMN")]
    unused_column: Vec<String>,
    /// The first row is a sample, not the columns' names
    #[arg(long)]
    no_header: bool,
    /// Where the rows are: a workbook's sheet, or the path of a list in nested JSON, as in data.items
    #[arg(long, alias = "sheet", value_name = "PLACE")]
    rows_at: Option<String>,
}

impl From<ColumnFlags> for TableMapping {
    fn from(flags: ColumnFlags) -> Self {
        let columns_by_role = [
            (ColumnRole::Image, Vec::from_iter(flags.image_column)),
            (ColumnRole::Id, Vec::from_iter(flags.id_column)),
            (ColumnRole::Label, Vec::from_iter(flags.label_column)),
            (ColumnRole::Category, Vec::from_iter(flags.category_column)),
            (ColumnRole::Difficulty, Vec::from_iter(flags.difficulty_column)),
            (ColumnRole::Attribute, flags.attribute_column),
            (ColumnRole::Prediction, flags.prediction_column),
            (ColumnRole::Unused, flags.unused_column),
        ];
        let mut columns = Vec::new();
        for (role, values) in columns_by_role {
            columns.extend(values.iter().map(|value| mapped_column(role, value)));
        }
        Self {
            columns,
            template: flags.image_template,
            first_row: flags.first_row,
            images: flags.images.into_iter().next(),
            header: flags.no_header.then_some(false),
            rows_at: flags.rows_at,
        }
    }
}

/// Parses `COLUMN`, or `COLUMN=NAME` for the roles that take a name.
pub fn mapped_column(role: ColumnRole, value: &str) -> MappedColumn {
    let takes_name = matches!(role, ColumnRole::Attribute | ColumnRole::Prediction);
    match value.rsplit_once('=') {
        Some((column, name)) if takes_name => MappedColumn { column: column.into(), role, name: Some(name.into()) },
        _ => MappedColumn { column: value.into(), role, name: None },
    }
}
