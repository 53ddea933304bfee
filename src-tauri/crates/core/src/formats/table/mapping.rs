//! The mapping of a table: the roles that a user gives its columns, and where its images are.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::base::error::{AtPath, Result, input_error};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ColumnRole {
    Image,
    Id,
    Label,
    Category,
    Difficulty,
    Attribute,
    Prediction,
    /// Kept with a new sample, and given back on export.
    Unused,
}

impl ColumnRole {
    pub(super) fn is_for_one_column(self) -> bool {
        !matches!(self, Self::Attribute | Self::Prediction | Self::Unused)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct MappedColumn {
    /// Its name, or its number from 1.
    pub column: String,
    pub role: ColumnRole,
    /// Of the run or the attribute. The default is the column's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct TableMapping {
    /// The other columns' roles are guessed. Where two claim a role that only one can have, the later has it.
    #[serde(default)]
    #[ts(as = "Option<Vec<MappedColumn>>")]
    pub columns: Vec<MappedColumn>,
    /// Each image's path, such as `{row}.jpg` or `images/{id}.png`.
    pub template: Option<String>,
    /// What `{row}` is in the first row: 0, unless the images start at 1.
    pub first_row: Option<u32>,
    /// The folder that the images' paths start from. The default is the table's.
    pub images: Option<String>,
    /// Whether the first row names the columns. Told from the file unless given.
    pub header: Option<bool>,
    /// Where the rows are: a workbook's sheet, or the path of a list in nested JSON, such as `data.items`.
    pub rows_at: Option<String>,
}

impl TableMapping {
    /// The column that the user named as the one with the labels.
    pub(crate) fn label_column(&self) -> Option<&str> {
        self.columns.iter().rfind(|mapped| mapped.role == ColumnRole::Label).map(|mapped| &*mapped.column)
    }

    /// Whether it sets more than the label column, which is all that other formats of rows take.
    pub(crate) fn is_for_tables_only(&self) -> bool {
        self.columns.iter().any(|column| column.role != ColumnRole::Label)
            || *self != Self { columns: self.columns.clone(), ..Self::default() }
    }

    /// The folder that the images' paths start from. `beside` is the table's folder.
    pub(crate) fn root(&self, beside: &Path) -> Result<PathBuf> {
        let written = Path::new(self.images.as_deref().unwrap_or_default());
        let folder = if written.is_dir() { written.to_owned() } else { Path::new(".").join(beside).join(written) };
        if folder.is_file() {
            return Err(input_error!("this is a file. Give the folder of images.", "这是一个文件，请选择图片文件夹。")
                .at(written.display()));
        }
        dunce::canonicalize(&folder).at_path(written)
    }
}
