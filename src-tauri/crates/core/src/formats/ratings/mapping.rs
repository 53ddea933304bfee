//! What a user says about a table of ratings, and how its columns would be read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::RaterKind;

/// What a user says of one column of ratings.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct RatingColumn {
    /// Its name, or its number from 1.
    pub column: String,
    /// None leaves it out.
    pub kind: Option<RaterKind>,
    /// The rater's name. The default is from the column's name, or from the rows.
    pub name: Option<String>,
}

/// How to read a table of ratings. What is left out is told from the table.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct RatingsMapping {
    /// If any is given, no other column of ratings is read.
    #[ts(as = "Option<Vec<RatingColumn>>")]
    pub columns: Vec<RatingColumn>,
    /// The scale of each column that has none of its own, such as `1-5` or `pass-fail`.
    pub scale: Option<String>,
    /// By column.
    #[ts(as = "Option<BTreeMap<String, String>>")]
    pub scales: BTreeMap<String, String>,
    /// The column with each sample's id or image.
    pub sample_column: Option<String>,
    /// The column with each row's run.
    pub run_column: Option<String>,
    /// The column with the name of each row's judge or person.
    pub rater_column: Option<String>,
    pub reason_column: Option<String>,
    /// A workbook's sheet, or the path of a list in nested JSON.
    pub rows_at: Option<String>,
}

/// A column that could hold ratings, and how it would be read.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ColumnReading {
    pub column: String,
    /// None if it is left out.
    pub kind: Option<RaterKind>,
    pub raters: Vec<String>,
    /// None if neither the user nor its values say.
    pub scale: Option<String>,
    pub examples: Vec<String>,
}
