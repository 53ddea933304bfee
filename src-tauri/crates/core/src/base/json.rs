//! Writing and reading the JSON values that a workspace stores.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::{Error, Result};

pub(crate) fn to_json(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("stored values have text keys and no fallible parts")
}

/// Parses JSON that Errata itself stored, so a failure means that the workspace is damaged.
pub(crate) fn from_json<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(Error::damaged)
}

/// Indented, with a line break at the end, for files that people may read.
pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("exported values have text keys and no fallible parts") + "\n"
}
