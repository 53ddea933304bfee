//! The output record, which says which workspace wrote a folder or a file, and for what purpose.
//!
//! Output replaces earlier output without asking only if their records agree. The record is stored in users' files, so its
//! keys must stay.

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::store::{MissingBatches, Workspace, heads, queries};

const DIGEST_DIGITS: usize = 16;

/// What some output is for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OutputKind {
    /// Such as `export`, `release` or `charts`.
    pub kind: String,
    /// The options that tell two outputs of one kind apart. It is a digest of their JSON, since they may hold private text
    /// or paths.
    options: String,
    #[serde(skip)]
    source: OutputSource,
}

/// What the output is made from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum OutputSource {
    #[default]
    Workspace,
    /// The frozen version with these heads. Its output stays the same when the workspace changes.
    Version(Vec<String>),
    Nothing,
}

impl OutputKind {
    pub fn new(kind: &str, options: impl Serialize) -> Self {
        Self { kind: kind.to_owned(), options: digest(&to_json(&options)), source: OutputSource::Workspace }
    }

    /// Marks output that depends on its options alone.
    pub fn of_no_workspace(self) -> Self {
        Self { source: OutputSource::Nothing, ..self }
    }

    /// Marks output that is made from the frozen version with these heads.
    pub fn of_version(self, heads: Vec<String>) -> Self {
        Self { source: OutputSource::Version(heads), ..self }
    }

    pub fn is_of_version(&self) -> bool {
        matches!(self.source, OutputSource::Version(_))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct OutputRecord {
    /// The heads of the workspace's log. A workspace that holds them is that one or a later copy, wherever it has moved.
    workspace: Vec<String>,
    /// A digest of a share's name. A share has its workspace's batches, but not all their samples.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    share: Option<String>,
    #[serde(flatten)]
    pub purpose: OutputKind,
}

impl From<OutputKind> for OutputRecord {
    fn from(purpose: OutputKind) -> Self {
        Self { workspace: Vec::new(), share: None, purpose }
    }
}

impl OutputRecord {
    pub fn has_purpose_of(&self, other: &Self) -> bool {
        (&self.purpose.kind, &self.purpose.options) == (&other.purpose.kind, &other.purpose.options)
    }
}

impl Workspace {
    /// The record for output that this workspace writes now.
    pub(crate) async fn output_record(&self, purpose: OutputKind) -> Result<OutputRecord> {
        let mut db = self.begin_read().await?;
        let (mut workspace, is_share) = match &purpose.source {
            OutputSource::Workspace => {
                (heads(&mut db).await?, !MissingBatches::read(&mut db).await?.partial.is_empty())
            }
            OutputSource::Version(heads) => (heads.clone(), false),
            OutputSource::Nothing => (Vec::new(), false),
        };
        workspace.sort();
        Ok(OutputRecord { workspace, share: is_share.then(|| digest(&self.name())), purpose })
    }

    /// Whether `old` is this workspace's own earlier output for the same purpose as `new`.
    pub(crate) async fn may_replace(&self, old: Option<&OutputRecord>, new: &OutputRecord) -> Result<bool> {
        let Some(old) = old.filter(|old| old.has_purpose_of(new) && old.share == new.share) else { return Ok(false) };
        queries::batches::has_all(&mut self.begin_read().await?, &old.workspace).await
    }
}

fn digest(text: &str) -> String {
    sha256(text)[..DIGEST_DIGITS].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_known_by_their_json_and_not_by_their_names_in_the_code() {
        #[derive(Serialize)]
        struct Options {
            #[serde(rename = "seed")]
            renamed: u32,
        }
        assert_eq!(OutputKind::new("charts", Options { renamed: 1 }).options, digest(r#"{"seed":1}"#));
    }
}
