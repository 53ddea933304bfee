//! Whether the set is private, as the log records it.

use std::collections::HashSet;

use crate::base::json::to_json;
use crate::model::Catalog;
use crate::model::log::{Edit, Field, NULL, NewEdit};

impl Catalog {
    /// Whether the set is private. It is, too, where merged copies disagree.
    pub(crate) fn is_private(&self) -> bool {
        self.privacy_choices().any(|edit| edit.value != NULL)
    }

    /// The edit that makes the set private or public. None if it is so already.
    pub(crate) fn set_private(&self, private: bool) -> Option<NewEdit> {
        if private == self.is_private() {
            return None;
        }
        let value = to_json(&private.then_some(true));
        Some(NewEdit::new(Field::Private.own(), value, self.privacy_choices()))
    }

    /// The edits that no other replaces. `FieldHistory::heads` would take two copies' equal choices for one value of one file.
    fn privacy_choices(&self) -> impl Iterator<Item = &Edit> {
        let edits = self.log.history(&Field::Private.own()).0;
        let replaced: HashSet<&str> = edits.iter().flat_map(|edit| edit.replaces.split_whitespace()).collect();
        edits.iter().filter(move |edit| !replaced.contains(&*edit.id()))
    }
}
