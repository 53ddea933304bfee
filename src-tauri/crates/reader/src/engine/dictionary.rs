//! The characters that a recogniser's classes stand for.

use yaml_rust2::{Yaml, YamlLoader};

/// The entries of a dictionary with one on each line. Lines are not trimmed, since U+3000 is an entry.
pub(super) fn from_lines(text: &str) -> Option<Vec<char>> {
    Some(text.lines().map(entry).collect::<Vec<_>>()).filter(|entries| !entries.is_empty())
}

/// The entries in an `inference.yml`.
pub(super) fn from_config(config: &str) -> Option<Vec<char>> {
    let documents = YamlLoader::load_from_str(config).ok()?;
    let items = documents.first()?["PostProcess"]["character_dict"].as_vec()?;
    let entries = items.iter().map(|item| match item {
        Yaml::String(text) => entry(text),
        // Without quotes, YAML takes a digit for a number and a tilde for null.
        Yaml::Integer(digit) => entry(&digit.to_string()),
        Yaml::Null => '~',
        _ => char::REPLACEMENT_CHARACTER,
    });
    Some(entries.collect::<Vec<_>>()).filter(|entries| !entries.is_empty())
}

/// An entry that is not one character keeps its class, so that those after it keep theirs.
fn entry(text: &str) -> char {
    text.parse().unwrap_or(char::REPLACEMENT_CHARACTER)
}
