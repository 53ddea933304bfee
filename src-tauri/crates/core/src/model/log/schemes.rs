//! Reading the scheme from the log, with a recursive three-way merge of concurrent edits.

use super::{Edit, Field, FieldHistory, Log, NULL};
use crate::base::error::Result;
use crate::model::scheme::{Merged, SchemeFile, neutral_scheme};

impl Edit {
    /// The scheme that an edit of `Field::Scheme` holds.
    pub fn scheme(&self) -> Result<SchemeFile> {
        if self.value == NULL { Ok(neutral_scheme()) } else { SchemeFile::from_stored(&self.read::<String>()?) }
    }
}

impl Log {
    /// The current scheme, in the workspace's own log.
    pub fn scheme(&self) -> Result<SchemeFile> {
        let history = self.history(&Field::Scheme.own());
        Ok(history.merged_scheme(&history.heads())?.map_or_else(neutral_scheme, |merged| merged.file))
    }
}

impl<'a> FieldHistory<'a> {
    /// The scheme with the changes of all these edits. Where they conflict, the earlier in the list wins.
    pub fn merged_scheme(self, edits: &[&'a Edit]) -> Result<Option<Merged>> {
        let Some(first) = edits.first() else { return Ok(None) };
        let mut merged = Merged { file: first.scheme()?, has_conflict: false };
        for (at, next) in edits.iter().enumerate().skip(1) {
            let base = self.merged_scheme(&self.merge_bases(&edits[..at], next))?;
            let both = merged.file.merged_with(&next.scheme()?, base.as_ref().map(|base| &base.file));
            merged = Merged { has_conflict: merged.has_conflict || both.has_conflict, ..both };
        }
        Ok(Some(merged))
    }

    /// The scheme as it was when the edit was made.
    pub fn scheme_before(self, edit: &Edit) -> Result<Option<Merged>> {
        self.merged_scheme(&Vec::from_iter(self.replaced_by(edit)))
    }

    /// The latest edits that both `one` and some of `others` descend from, in an order that is the same in every copy.
    fn merge_bases(self, others: &[&'a Edit], one: &'a Edit) -> Vec<&'a Edit> {
        let common = &self.lineage(others.iter().copied()) & &self.lineage([one]);
        let mut nearest: Vec<&Edit> = self.0.iter().filter(|edit| common.contains(&*edit.id())).collect();
        let older = self.lineage(nearest.iter().copied());
        nearest.retain(|edit| !older.contains(&*edit.id()));
        nearest.sort_by_key(|edit| (&edit.batch.id, edit.number));
        nearest
    }
}
