//! A summary of a package's files that stays short, however many there are.

use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use crate::files::paths::{last_part, without_extension};

/// More files than this, of one type under one top folder, are shown as one pattern.
const MOST_NAMED: usize = 3;
/// How much of the start of a file is shown.
const START_BYTES: usize = 3000;

/// One line of the summary: a file, or all the files that match a pattern.
#[derive(Clone, Debug, Serialize, TS)]
pub struct FileGroup {
    /// The path of one file, or a pattern such as `images/*.png`.
    pub path: String,
    pub count: usize,
    /// How the first file begins, if it is text. It ends in `…` where there is more.
    pub start: Option<String>,
}

/// The files that match one pattern.
#[derive(Default)]
struct Matches {
    count: usize,
    /// The first `MOST_NAMED` paths, each with its first bytes.
    first: IndexMap<String, Vec<u8>>,
}

/// The files written so far, by pattern.
#[derive(Default)]
pub(crate) struct Listing(IndexMap<String, Matches>);

impl Listing {
    pub(super) fn add_file(&mut self, path: &str, content: &[u8]) {
        let matches = self.0.entry(pattern_of(path)).or_default();
        matches.count += 1;
        if matches.count <= MOST_NAMED {
            matches.first.insert(path.to_owned(), content.iter().take(START_BYTES).copied().collect());
        }
    }

    /// Notes more content of a file that was added before.
    pub(super) fn append(&mut self, path: &str, content: &[u8]) {
        if let Some(matches) = self.0.get_mut(&pattern_of(path))
            && let Some(start) = matches.first.get_mut(path)
        {
            start.extend(content.iter().take(START_BYTES - start.len()));
        }
    }

    /// The summary, sorted by path.
    pub fn groups(&self) -> Vec<FileGroup> {
        let mut groups = Vec::new();
        for (pattern, Matches { count, first }) in &self.0 {
            if *count <= MOST_NAMED {
                for (path, start) in first {
                    groups.push(FileGroup { path: path.clone(), count: 1, start: as_text(start) });
                }
            } else if let Some((_, start)) = first.first() {
                groups.push(FileGroup { path: pattern.clone(), count: *count, start: as_text(start) });
            }
        }
        groups.sort_by(|a, b| a.path.cmp(&b.path));
        groups
    }
}

/// The glob pattern for files with the same top folder and extension as this one.
fn pattern_of(path: &str) -> String {
    let extension = &path[without_extension(path).len()..];
    match path.split_once('/') {
        Some((top, rest)) if rest == last_part(rest) => format!("{top}/*{extension}"),
        Some((top, _)) => format!("{top}/**/*{extension}"),
        None => format!("*{extension}"),
    }
}

/// The start of a file as text. None for a binary file.
fn as_text(start: &[u8]) -> Option<String> {
    let text = start.utf8_chunks().next()?.valid();
    // The cut may fall within a character.
    let is_text = start.len() - text.len() < 4 && !text.contains('\0');
    is_text.then(|| format!("{text}{}", if start.len() == START_BYTES { "…" } else { "" }))
}
