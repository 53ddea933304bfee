//! `errata.json`, the file in which an export records what its format has no place for: that the set is private, and
//! which labels a model made.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, input_error};
use crate::files::text::{read_large_text, without_position};

pub(super) const FLAGS_FILE: &str = "errata.json";
/// How many folders up the file is looked for. An import may be of a part of an export, such as `train/images`.
const MOST_LEVELS_UP: usize = 2;

/// The content of the file. It is stored in users' exports, so its keys must stay.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Flags {
    pub private: bool,
    /// The images whose labels a model made, as paths from the export's folder in Unicode's composed form (NFC).
    pub model_made: BTreeSet<String>,
}

impl Flags {
    /// The flags of the export that this folder is or lies in, with the export's own folder.
    pub fn around(folder: &Path) -> Result<Option<(Self, &Path)>> {
        let mut files = folder.ancestors().take(MOST_LEVELS_UP + 1).map(|folder| (folder.join(FLAGS_FILE), folder));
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
