//! The flags that say what a table's columns hold.

use clap::Args;
use errata_core::import::{ColumnRole, MappedColumn, TableMapping};

#[derive(Args)]
#[command(next_help_heading = "A table's columns, by name or by number from 1 [default: guessed from their names]")]
pub struct Mapping {
    /// Each image's path or name
    #[arg(long, value_name = "COLUMN")]
    image_column: Option<String>,
    /// Each image's path, made from the row: {row}.jpg, {row:04}.png, images/{id}.png
    #[arg(long, value_name = "TEMPLATE", conflicts_with = "image_column")]
    image_template: Option<String>,
    /// What {row} is in the first row [default: 0, unless the images start at 1]
    #[arg(long, value_name = "N", requires = "image_template")]
    first_row: Option<u32>,
    /// A folder outside PATH that the set's paths or links may lead to; repeat for several. A table's paths start from it
    #[arg(long, value_name = "DIR", help_heading = None::<&str>)]
    pub images: Vec<String>,
    /// Each sample's id
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<String>,
    /// The labels; also for imagefolder and parquet
    #[arg(long, value_name = "COLUMN")]
    label_column: Option<String>,
    /// The categories
    #[arg(long, value_name = "COLUMN")]
    category_column: Option<String>,
    /// The difficulties
    #[arg(long, value_name = "COLUMN")]
    difficulty_column: Option<String>,
    /// An attribute; repeat for several
    #[arg(long, value_name = "COLUMN[=NAME]")]
    attribute_column: Vec<String>,
    /// A run's predictions; repeat for several
    #[arg(long, value_name = "COLUMN[=RUN]")]
    prediction_column: Vec<String>,
    /// A column whose role is not to be guessed; repeat for several
    #[arg(long, value_name = "COLUMN")]
    unused_column: Vec<String>,
    /// The first row is a sample, not the columns' names
    #[arg(long)]
    no_header: bool,
}

impl From<Mapping> for TableMapping {
    fn from(flags: Mapping) -> Self {
        let said = [
            (ColumnRole::Image, Vec::from_iter(flags.image_column)),
            (ColumnRole::Id, Vec::from_iter(flags.id_column)),
            (ColumnRole::Label, Vec::from_iter(flags.label_column)),
            (ColumnRole::Category, Vec::from_iter(flags.category_column)),
            (ColumnRole::Difficulty, Vec::from_iter(flags.difficulty_column)),
            (ColumnRole::Attribute, flags.attribute_column),
            (ColumnRole::Prediction, flags.prediction_column),
            (ColumnRole::Unused, flags.unused_column),
        ];
        Self {
            columns: said.iter().flat_map(|(role, each)| each.iter().map(|written| mapped(*role, written))).collect(),
            template: flags.image_template,
            first_row: flags.first_row,
            images: flags.images.into_iter().next(),
            header: flags.no_header.then_some(false),
        }
    }
}

fn mapped(role: ColumnRole, written: &str) -> MappedColumn {
    let renamed = written.rsplit_once('=').filter(|_| matches!(role, ColumnRole::Attribute | ColumnRole::Prediction));
    let (column, name) = renamed.map_or((written, None), |(column, name)| (column, Some(name.to_owned())));
    MappedColumn { column: column.to_owned(), role, name }
}
