//! The values that belong to one copy of a workspace, and so stay out of the log. They are stored as JSON in the table
//! `local`, under the keys declared here. A value that no longer parses is read as absent.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::query::Query;

/// The ids of the log's heads: the batches that no other follows.
pub(crate) const HEADS_KEY: &str = "heads";
/// How many merges this copy has taken in.
pub(crate) const MERGES_KEY: &str = "merges";
/// The `DERIVATION` by which the derived rows were made.
pub(crate) const DERIVATION_KEY: &str = "derivation";
/// The id of SQLite's write-ahead log and, after a space, the id of the one before it.
pub(crate) const WRITE_AHEAD_KEY: &str = "write_ahead";
/// The ids of the root folders that were added before Errata recorded which folders a user had chosen. If the key is
/// absent, all the roots were.
pub(crate) const EARLIER_ROOTS_KEY: &str = "earlier_roots";
/// In a share: the heads of the log that it was cut from.
pub(crate) const CUT_KEY: &str = "cut";
/// A `MissingBatches`.
pub(crate) const MISSING_BATCHES_KEY: &str = "lacking";
/// A list of `PartialDraw`.
pub(crate) const PARTIAL_DRAWS_KEY: &str = "partial_draws";
/// A list of `RememberedSource`, in the order of their first imports.
pub(crate) const SOURCES_KEY: &str = "sources";
/// The start of the key of each merge's pending `Additions`.
pub(crate) const ADDITIONS_KEY_PREFIX: &str = "after_merge:";

/// The key of a person's `Bookmark`: a guest's by name, or with no name the owner's.
pub(crate) fn bookmark_key(guest: Option<&str>) -> String {
    guest.map_or_else(|| "place".to_owned(), |name| format!("place:{name}"))
}

/// The key of the `ExaminedUpTo` of the labels or of the verdicts.
pub(crate) fn examined_key(subject: &str) -> String {
    format!("examined:{subject}")
}

/// How far the list of samples to examine has taken in the workspace's changes.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ExaminedUpTo {
    /// A hash of all that every sample's result depends on, such as the runs and the comparison rules.
    pub basis: String,
    /// The last batch and the last reading.
    pub published: i64,
    pub readings: i64,
    /// The last reading when every sample was last listed, and how many samples have been edited since.
    pub readings_at_start: i64,
    pub edited: usize,
}

/// Where a person stopped reviewing. It holds a `Query`, so the JSON of a query and of its filter is stored too.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Bookmark {
    pub query: Query,
    pub sample: Option<String>,
}

/// How a source was last imported, so that it can be read again in the same way.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RememberedSource {
    /// The key that its imports have in common.
    pub key: String,
    /// The id of its root.
    pub root: String,
    /// The import's request, with each path relative to that root.
    pub request: serde_json::Value,
}

/// The batches that a copy knows of but does not hold in full. A share lacks the edits of the other samples, and a
/// patch can arrive before an earlier one.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct MissingBatches {
    /// The batches of which it holds a part, each with its full number of edits.
    pub partial: BTreeMap<String, i64>,
    pub absent: BTreeSet<String>,
}

/// In a share: the edit that made a random draw, with a value that lists only the share's own samples.
#[derive(Serialize, Deserialize)]
pub(crate) struct PartialDraw {
    pub run: String,
    pub field: String,
    pub batch: String,
    pub number: i64,
    pub value: String,
}

/// The edits that a merge still has to add, where concurrent work would otherwise combine wrongly.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Additions {
    /// By sample: the record of what an unrecorded approval was given for, if the other copy changed that.
    pub approvals: BTreeMap<String, String>,
    /// The runs that one copy undid while another worked on them: each id, with the gesture of the undo.
    pub runs: BTreeSet<(String, String)>,
}
