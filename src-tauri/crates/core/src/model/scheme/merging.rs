//! The three-way merge of schemes. The log stores a scheme's whole text, but its parts change independently:
//! each category, tag, comparison rule and weight.

use toml::{Table, Value};

use super::SchemeFile;
use crate::base::error::Result;

/// A scheme with two sides' changes.
pub(crate) struct Merged {
    pub file: SchemeFile,
    /// Whether both sides changed one part differently. That part is then the first side's.
    pub has_conflict: bool,
}

impl SchemeFile {
    /// This scheme, with what `other` has changed since `base` too. Without a base, everything in either is an
    /// addition.
    pub fn merged_with(&self, other: &Self, base: Option<&Self>) -> Merged {
        let is_unchanged = |side: &Self| base.is_some_and(|base| base.table == side.table);
        if is_unchanged(self) {
            return Merged { file: other.clone(), has_conflict: false };
        }
        if is_unchanged(other) {
            return Merged { file: self.clone(), has_conflict: false };
        }
        let mut merger = Merger::default();
        let table = merger.tables(
            &base.map(Self::with_defaults).unwrap_or_default(),
            &self.with_defaults(),
            &other.with_defaults(),
        );
        // If each side switched to a different scheme, mixing their parts would make no sense.
        let ids = [self, other].map(|side| &side.scheme.id);
        let are_related = ids[0] == ids[1] || base.is_some_and(|base| ids.contains(&&base.scheme.id));
        match Self::from_table(table) {
            Ok(file) if are_related => Merged { file, has_conflict: merger.has_conflict },
            _ => Merged { file: self.clone(), has_conflict: true },
        }
    }

    /// This scheme, in which each part that differs between `before` and `after` is as in `source`.
    pub fn with_parts_of(&self, source: &Self, [before, after]: [&Self; 2]) -> Result<Self> {
        let [own, source_table, before, after] = [self, source, before, after].map(Self::with_defaults);
        let table = take_changed(&own, &source_table, [&before, &after]);
        Ok(match table {
            _ if table == own => self.clone(),
            _ if table == source_table => source.clone(),
            _ => Self::from_table(table)?,
        })
    }

    /// Whether the two say the same, however they are written.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.with_defaults() == other.with_defaults()
    }

    /// Its TOML with the default comparison rules and empty lists written out, so that omitting one is not a change.
    pub fn with_defaults(&self) -> Table {
        let mut table = self.table.clone();
        table.insert("comparison".into(), Value::try_from(&self.scheme.comparison).expect("the rules are TOML"));
        for list in ["categories", "difficulties", "tags"] {
            table.entry(list).or_insert(Value::Array(Vec::new()));
        }
        table
    }
}

/// A list as a table, in which an entry's key is its id and a text is its own key. None for a list of anything else.
fn keyed(list: &[Value]) -> Option<Table> {
    let key = |item: &Value| match item {
        Value::String(text) => Some(text.clone()),
        entry => Some(entry.get("id")?.as_str()?.to_ascii_lowercase()),
    };
    list.iter().map(|item| Some((key(item)?, item.clone()))).collect()
}

/// The parts of a table or a list. A value that is absent has none.
fn parts(value: Option<&Value>) -> Option<Table> {
    match value {
        None => Some(Table::new()),
        Some(Value::Table(table)) => Some(table.clone()),
        Some(Value::Array(list)) => keyed(list),
        Some(_) => None,
    }
}

/// The reverse of `parts`: a list if `original` is one, and otherwise a table.
fn shaped_like(original: &Value, parts: Table) -> Value {
    if original.is_array() { Value::Array(parts.into_iter().map(|(_, item)| item).collect()) } else { parts.into() }
}

/// The keys of `first`, then those that only `second` has.
fn keys_of<'a>(first: &'a Table, second: &'a Table) -> impl Iterator<Item = &'a String> {
    first.keys().chain(second.keys().filter(|key| !first.contains_key(*key)))
}

#[derive(Default)]
struct Merger {
    has_conflict: bool,
}

impl Merger {
    fn tables(&mut self, base: &Table, ours: &Table, theirs: &Table) -> Table {
        let merge = |key: &String| Some((key.clone(), self.values(base.get(key), ours.get(key), theirs.get(key))?));
        keys_of(ours, theirs).filter_map(merge).collect()
    }

    fn values(&mut self, base: Option<&Value>, ours: Option<&Value>, theirs: Option<&Value>) -> Option<Value> {
        if ours == base {
            return theirs.cloned();
        }
        if theirs == base || theirs == ours {
            return ours.cloned();
        }
        // An import adds entries that have only an id. Taking such an entry as the base lets a person's fuller one win.
        let bare = ours.and_then(|entry| entry.get("id")?.as_str()).map(|id| toml::toml! { id = id name = id }.into());
        match (ours.zip(theirs), parts(base.or(bare.as_ref())), parts(ours), parts(theirs)) {
            (Some((original, _)), Some(base), Some(ours), Some(theirs)) => {
                Some(shaped_like(original, self.tables(&base, &ours, &theirs)))
            }
            _ => {
                self.has_conflict = true;
                ours.cloned()
            }
        }
    }
}

/// `own`, with the value from `source` for each part that differs between `before` and `after`.
fn take_changed(own: &Table, source: &Table, [before, after]: [&Table; 2]) -> Table {
    let value = |key: &String| {
        let values = [own, source, before, after].map(|table| table.get(key));
        match (values, values.map(parts)) {
            ([own, _, before, after], _) if before == after => own.cloned(),
            ([Some(original), Some(_), Some(_), Some(_)], [Some(own), Some(source), Some(before), Some(after)]) => {
                Some(shaped_like(original, take_changed(&own, &source, [&before, &after])))
            }
            ([_, source, ..], _) => source.cloned(),
        }
    };
    keys_of(own, source).filter_map(|key| Some((key.clone(), value(key)?))).collect()
}
