//! Keeping a person's folders and servers out of the fields that an export passes on.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value};

use crate::import::paths::last_part;
use crate::model::Fields;

/// These hold what was on the screen or what a model said, where a path or an address is the content.
const TEXT_FIELDS: [&str; 5] = ["raw_prediction", "prompt", "request_prompt", "raw_response", "reasoning_content"];
const REMOVED: &str = "[address removed]";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static ENDPOINT_KEY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)endpoint|(base|api|server|judge)_?(url|base|address)|(^|_)(host|server|proxy)$"));
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)[a-z][a-z0-9+.-]*://[^\s"']+|\b(localhost|\d{1,3}(\.\d{1,3}){3}):\d+[^\s"']*"#));
static PRIVATE_ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^file:|/v\d+/?$|/completions|localhost|\d{1,3}(\.\d{1,3}){3}|://[^/]*(:\d+|@)"));
static WHOLE_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(~?/[^/\s][^\n]*|[A-Za-z]:[\\/][^\n]*|\\\\[^\n]+)$"));
static PATH_IN_TEXT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(^|[\s"'=(])((/[^\s/"']+){2,}|[A-Za-z]:[\\/]([^\\/:"'\n]+[\\/])*[^\s"']*)"#));

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Links {
    /// A sample's public links say where it came from, and whom to credit.
    KeepPublic,
    Remove,
}

/// Remembers which fields it had to change, so that none is changed unsaid.
#[derive(Default)]
pub(crate) struct Scrubber(std::sync::Mutex<std::collections::BTreeSet<String>>);

impl Scrubber {
    /// `ours` without its nulls, then whichever of the source's other fields it lacks.
    pub fn with_fields(&self, ours: Value, fields: &Fields, links: Links) -> Value {
        let mut row: Map<String, Value> = if let Value::Object(row) = ours { row } else { Map::new() };
        row.retain(|_, value| !value.is_null());
        let theirs = fields.to_map();
        let public = scrubbed(theirs.clone(), links);
        let changed = theirs.into_iter().filter(|(key, value)| public.get(key) != Some(value)).map(|(key, _)| key);
        self.0.lock().expect("the set is only added to under the lock").extend(changed);
        for (key, value) in public {
            row.entry(key).or_insert(value);
        }
        row.into()
    }

    pub fn changed_fields(self) -> std::collections::BTreeSet<String> {
        self.0.into_inner().unwrap_or_default()
    }
}

pub(super) fn scrubbed(mut fields: Map<String, Value>, links: Links) -> Map<String, Value> {
    fields.retain(|key, value| !(ENDPOINT_KEY.is_match(key) && value.is_string()));
    fields
        .iter_mut()
        .filter(|(key, _)| !TEXT_FIELDS.contains(&key.as_str()))
        .for_each(|(_, value)| scrub(value, links));
    fields
}

fn scrub(value: &mut Value, links: Links) {
    match value {
        Value::String(text) => *text = scrubbed_text(text, links),
        Value::Array(values) => values.iter_mut().for_each(|value| scrub(value, links)),
        Value::Object(fields) => *fields = scrubbed(std::mem::take(fields), links),
        _ => {}
    }
}

/// A model served from a folder is named by its path, of which the last part is still its name.
pub(crate) fn without_folders(name: &str) -> &str {
    if WHOLE_PATH.is_match(name) { last_part(name.trim_end_matches(['/', '\\'])) } else { name }
}

fn scrubbed_text(text: &str, links: Links) -> String {
    let text = ADDRESS.replace_all(without_folders(text), |found: &Captures| match links {
        Links::KeepPublic if !PRIVATE_ADDRESS.is_match(&found[0]) => found[0].to_owned(),
        _ => REMOVED.to_owned(),
    });
    PATH_IN_TEXT.replace_all(&text, |found: &Captures| format!("{}{}", &found[1], last_part(&found[2]))).into_owned()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn scrub_json(value: Value, links: Links) -> Value {
        scrubbed(value.as_object().unwrap().clone(), links).into()
    }

    #[test]
    fn paths_and_endpoints_go_and_content_stays() {
        let record = json!({
            "model": "/home/a/my models/Qwen-VL/",
            "base_url": "gpu7:8000",
            "request": {"url": "https://api.example.com/x", "files": [r"D:\data\a.png"]},
            "error": "cannot open '/srv/set/a.png' via 10.0.0.2:80/v1",
            "raw_prediction": "/usr/bin/env http://localhost:3000",
            "ratio": "3/4 and/or",
            "log": r"failed at C:\Users\张三\我的 文档\a.png today",
        });
        let expected = json!({
            "model": "Qwen-VL",
            "request": {"url": REMOVED, "files": ["a.png"]},
            "error": format!("cannot open 'a.png' via {REMOVED}"),
            "raw_prediction": "/usr/bin/env http://localhost:3000",
            "log": "failed at a.png today",
            "ratio": "3/4 and/or",
        });
        assert_eq!(scrub_json(record, Links::Remove), expected);
    }

    #[test]
    fn a_sample_keeps_its_public_source() {
        let row = json!({"source_url": "https://example.com/a/b", "made_by": "http://10.0.0.2:8000/v1"});
        assert_eq!(
            scrub_json(row, Links::KeepPublic),
            json!({"source_url": "https://example.com/a/b", "made_by": REMOVED})
        );
    }
}
