//! Corrections in JSON and JSONL: finding a sample's record, and the strings in it that hold its label.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde_json::value::RawValue;

use super::lines::LinedText;
use super::{Change, Correction, RegionText, Splice, Splices, no_place, range_in};
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::files::paths::last_part;
use crate::files::text::Members;
use crate::formats::columns::LABEL_COLUMNS;
use crate::formats::reading::LabelSyntax;
use crate::formats::table::{column_key, path_steps};

/// The keys that hold a label in conversations and in the annotation tools' files, besides those of tables.
const LABEL_KEYS: [&str; 7] = ["value", "assistant", "response", "output", "description", "textsequence", "transcript"];
/// What lies under a key that starts so is not the label, even if it reads the same.
const OTHER_TEXTS: [&str; 5] = ["pred", "rejected", "drafts", "prompt", "errata"];
/// How deep in an object a list of records is looked for.
const DEEPEST_LIST: usize = 6;

/// A string, a number or a null.
struct Leaf<'a> {
    written: &'a str,
    /// The keys and indices that lead to it.
    path: Vec<String>,
    /// None for a null.
    text: Option<String>,
}

impl Leaf<'_> {
    fn may_be_a_label(&self) -> bool {
        let keys = || self.path.iter().filter(|step| step.parse::<usize>().is_err()).map(|key| column_key(key));
        let is_for_labels =
            |key: String| LABEL_KEYS.contains(&&*key) || LABEL_COLUMNS.iter().any(|it| column_key(it) == key);
        keys().next_back().is_none_or(is_for_labels)
            && !keys().any(|key| OTHER_TEXTS.iter().any(|it| key.starts_with(it)))
    }
}

/// The items of a list or the members of an object, each with its index or key. Empty for any other value.
fn children(json: &str) -> Vec<(String, &str)> {
    let members = serde_json::from_str(json).map(|Members(members)| members).or_else(|_| {
        serde_json::from_str::<Vec<&RawValue>>(json)
            .map(|items| (0..).map(|index: usize| index.to_string()).zip(items).collect())
    });
    members.unwrap_or_default().into_iter().map(|(key, value)| (key, value.get())).collect()
}

fn leaves<'a>(json: &'a str, path: &[String]) -> Vec<Leaf<'a>> {
    if json.starts_with(['{', '[']) {
        return children(json).into_iter().flat_map(|(key, child)| leaves(child, &[path, &[key]].concat())).collect();
    }
    let text = (json != "null").then(|| serde_json::from_str(json).unwrap_or_else(|_| json.to_owned()));
    vec![Leaf { written: json, path: path.to_vec(), text }]
}

/// A value that may be one sample's record.
struct Record<'a> {
    json: &'a str,
    /// Its key in the object that holds it.
    key: Option<String>,
    /// Where it starts, with that key.
    start: usize,
}

pub(super) struct JsonFile<'a> {
    lines: &'a LinedText<'a>,
    is_jsonl: bool,
    records: Vec<Record<'a>>,
    /// The indices of the records that start on each line.
    by_line: HashMap<usize, Vec<usize>>,
    /// The same by each file name or id in them. It is only needed if lines do not tell records apart.
    by_name: OnceCell<HashMap<String, Vec<usize>>>,
}

impl<'a> JsonFile<'a> {
    pub fn of(lines: &'a LinedText<'a>) -> Self {
        let text = lines.text;
        let whole = serde_json::from_str::<&RawValue>(text).ok().map(RawValue::get);
        let mut file = Self {
            lines,
            is_jsonl: whole.is_none(),
            records: Vec::new(),
            by_line: HashMap::new(),
            by_name: OnceCell::new(),
        };
        match whole {
            Some(list) if list.starts_with('[') => file.add_children(list, 0),
            Some(object) => {
                file.add(object, None, range_in(text, object).start);
                file.add_children(object, DEEPEST_LIST);
            }
            None => text
                .split(['\r', '\n'])
                .map(str::trim)
                .filter(|line| line.starts_with('{'))
                .for_each(|line| file.add(line, None, range_in(text, line).start)),
        }
        file
    }

    fn add(&mut self, json: &'a str, key: Option<String>, start: usize) {
        let line = self.lines.number_at(range_in(self.lines.text, json).start);
        self.by_line.entry(line).or_default().push(self.records.len());
        self.records.push(Record { json, key, start });
    }

    fn add_children(&mut self, parent: &'a str, depth: usize) {
        let text = self.lines.text;
        let is_object = parent.starts_with('{');
        let mut after_last = range_in(text, parent).start;
        for (key, child) in children(parent) {
            let range = range_in(text, child);
            let key_start = after_last + text[after_last..].find('"').unwrap_or(0);
            self.add(child, is_object.then_some(key), if is_object { key_start } else { range.start });
            if is_object && depth > 0 && child.starts_with(['{', '[']) {
                self.add_children(child, depth - 1);
            }
            after_last = range.end;
        }
    }

    /// The records that may be the sample's, the likeliest first: the only one on its line, or else those that name it,
    /// from the smallest.
    fn candidates(&self, Correction { place, names, .. }: &Correction) -> Vec<&Record<'a>> {
        if let Some([only]) = place.line.and_then(|line| self.by_line.get(&line)).map(Vec::as_slice) {
            return vec![&self.records[*only]];
        }
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = HashMap::<String, Vec<usize>>::new();
            for (index, record) in self.records.iter().enumerate() {
                let inner = if record.json.starts_with('{') { leaves(record.json, &[]) } else { Vec::new() };
                let texts = inner.into_iter().filter(|leaf| !leaf.may_be_a_label()).filter_map(|leaf| leaf.text);
                texts
                    .chain(record.key.clone())
                    .for_each(|text| by_name.entry(last_part(&text).to_owned()).or_default().push(index));
            }
            by_name
        });
        let named = names.iter().find_map(|name| by_name.get(name)).into_iter().flatten();
        let mut found = Vec::from_iter(named.map(|&index| &self.records[index]));
        found.sort_by_key(|record| record.json.len());
        if place.line.is_none() && place.syntax == (LabelSyntax::Json { key: None }) {
            found.extend(self.records.first().filter(|whole| whole.json == self.lines.text.trim()));
        }
        found
    }

    pub fn splices(&self, correction: &Correction) -> Splices {
        let text = self.lines.text;
        let key = if let LabelSyntax::Json { key } = &correction.place.syntax { key.as_deref() } else { None };
        let candidates = self.candidates(correction);
        if matches!(correction.change, Change::Removal) {
            // A file that is not a table is one record as a whole, whichever part of it names the image.
            let record = if key.is_some() { candidates.first() } else { candidates.last() }.ok_or_else(no_place)?;
            let end = range_in(text, record.json).end;
            let next =
                text[end..].trim_start().strip_prefix(',').map_or(end, |rest| range_in(text, rest.trim_start()).start);
            return Ok(vec![if self.is_jsonl {
                self.lines.removal(record.start, end)
            } else {
                Splice { range: record.start..next, text: String::new() }
            }]);
        }
        let mut tried = candidates.iter().map(|record| splices_in(text, record.json, key, &correction.change));
        let first = tried.next().unwrap_or_else(|| Ok(Vec::new()));
        let is_found = |splices: &Splices| splices.as_ref().is_ok_and(|splices| !splices.is_empty());
        if is_found(&first) { first } else { tried.find(is_found).unwrap_or(first) }
    }
}

/// A string as JSON. A file that escapes every character beyond ASCII, as Python does, goes on doing so.
fn as_json(text: &str, is_escaped: bool) -> String {
    let json = to_json(text);
    if !is_escaped {
        return json;
    }
    json.encode_utf16()
        .map(|unit| {
            char::from_u32(unit.into()).filter(char::is_ascii).map_or_else(|| format!("\\u{unit:04x}"), String::from)
        })
        .collect()
}

/// The splices in one record, which is a part of `text`. `key` is the path of its label, if that is known.
pub(super) fn splices_in(text: &str, record: &str, key: Option<&str>, change: &Change) -> Splices {
    let leaves = leaves(record, &[]);
    let is_escaped = record.is_ascii() && record.contains("\\u");
    let replace =
        |leaf: &Leaf, new: &str| Splice { range: range_in(text, leaf.written), text: as_json(new, is_escaped) };
    let (old, new) = match change {
        Change::Label { old, new } => (old.as_deref(), new),
        Change::Regions(regions) => return of_regions(&leaves, regions, replace),
        Change::Removal => return Err(no_place()),
    };
    if let Some(key) = key {
        let is_at_key = |leaf: &&Leaf| {
            let path = leaf.path.join(".");
            let steps = Vec::from_iter(path_steps(key)).join(".");
            path.is_empty() || path == key || path == steps || path == steps + ".0"
        };
        return match (leaves.iter().find(is_at_key), record.strip_suffix('}')) {
            (Some(leaf), _) if leaf.text.as_deref() == old => Ok(vec![replace(leaf, new)]),
            (None, Some(members)) if old.is_none() && !key.contains('.') => {
                let end = range_in(text, members.trim_end()).end;
                Ok(vec![Splice { range: end..end, text: format!(", {}: {}", to_json(key), as_json(new, is_escaped)) }])
            }
            _ => Err(no_place()),
        };
    }
    let old_hash = old.map(sha256);
    let splice = |leaf: &Leaf| match leaf.text.as_deref() {
        found if found == old && leaf.may_be_a_label() => Some(replace(leaf, new)),
        // A manifest states the hash of each label.
        Some(found) if Some(found) == old_hash.as_deref() && leaf.path == ["annotation_sha256"] => {
            Some(replace(leaf, &sha256(new)))
        }
        // Donut's label is JSON inside a string.
        Some(inner) if inner.contains("\"gt_parse\"") => {
            let splices = splices_in(inner, inner.trim(), None, change).ok().filter(|splices| !splices.is_empty())?;
            Some(replace(leaf, &super::spliced(inner, splices, false)))
        }
        _ => None,
    };
    Ok(leaves.iter().filter_map(splice).collect())
}

/// Regions with the same text are told apart by their order. Deeper strings are those of a region's lines and words.
fn of_regions(leaves: &[Leaf], regions: &[RegionText], replace: impl Fn(&Leaf, &str) -> Splice) -> Splices {
    let splice = |(index, region): (usize, &RegionText), new: &str| {
        let mut same = Vec::from_iter(
            leaves.iter().filter(|leaf| leaf.text.as_ref() == Some(&region.old) && leaf.may_be_a_label()),
        );
        let least_depth = same.iter().map(|leaf| leaf.path.len()).min();
        same.retain(|leaf| Some(leaf.path.len()) == least_depth);
        let count_among = |regions: &[RegionText]| regions.iter().filter(|other| other.old == region.old).count();
        let leaf = same.get(count_among(&regions[..index])).filter(|_| same.len() == count_among(regions));
        leaf.map(|leaf| replace(leaf, new)).ok_or_else(no_place)
    };
    regions.iter().enumerate().filter_map(|it| Some(splice(it, it.1.new.as_ref()?))).collect()
}
