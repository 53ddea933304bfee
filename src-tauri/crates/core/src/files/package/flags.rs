//! The file in which an export says what its format has no place for: that the set is private, and which labels a model made.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, input_error};
use crate::files::text::{read_large_text, without_position};

pub(crate) const FLAGS_FILE: &str = "errata.json";
/// An import may be of a part of an export, as deep as `train/images`.
const DEEPEST: usize = 2;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Flags {
    pub private: bool,
    /// The paths of their images, from the export's folder, in Unicode's composed form.
    pub model_made: BTreeSet<String>,
}

impl Flags {
    /// Those of the export that this folder is or lies in, with the export's folder.
    pub fn around(folder: &Path) -> Result<Option<(Self, &Path)>> {
        let mut files = folder.ancestors().take(DEEPEST + 1).map(|folder| (folder.join(FLAGS_FILE), folder));
        let Some((file, export)) = files.find(|(file, _)| file.is_file()) else { return Ok(None) };
        match serde_json::from_str(&read_large_text(&file)?) {
            Ok(flags) => Ok(Some((flags, export))),
            // Another program's file, such as a list of a book's errata, has another shape.
            Err(error) if error.is_data() => Ok(None),
            Err(error) => {
                let cause = without_position(&error);
                let error = input_error!(
                    "this file says whether the set is private, and cannot be read ({cause}). Correct or remove it.",
                    "该文件记录数据集是否公开，但无法读取（{cause}）。请修正或删除。"
                );
                Err(error.at(file.display()))
            }
        }
    }
}
