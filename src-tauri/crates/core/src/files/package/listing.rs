//! The files of an export in a few lines, however many there are.

use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use crate::files::paths::{last_part, without_extension};

/// More files than this, of one type under one top folder, are shown as one pattern.
const NAMED: usize = 3;
const START_BYTES: usize = 3000;

#[derive(Clone, Debug, Serialize, TS)]
pub struct FileGroup {
    /// One file's, or a pattern such as `images/*.png`.
    pub path: String,
    pub count: usize,
    /// How the first file begins, if it is text. It ends in `…` where there is more.
    pub start: Option<String>,
}

#[derive(Default)]
struct FileFamily {
    count: usize,
    /// The first paths, each with its first bytes.
    first: IndexMap<String, Vec<u8>>,
}

#[derive(Default)]
pub(crate) struct Listing(IndexMap<String, FileFamily>);

impl Listing {
    pub fn note(&mut self, path: &str, is_new: bool, content: &[u8]) {
        let extension = &path[without_extension(path).len()..];
        let pattern = match path.split_once('/') {
            Some((top, rest)) if rest == last_part(rest) => format!("{top}/*{extension}"),
            Some((top, _)) => format!("{top}/**/*{extension}"),
            None => format!("*{extension}"),
        };
        let kin = self.0.entry(pattern).or_default();
        kin.count += usize::from(is_new);
        if is_new && kin.count <= NAMED {
            kin.first.insert(path.to_owned(), Vec::new());
        }
        if let Some(start) = kin.first.get_mut(path) {
            start.extend(content.iter().take(START_BYTES - start.len()));
        }
    }

    pub fn groups(&self) -> Vec<FileGroup> {
        let mut groups = Vec::new();
        for (pattern, FileFamily { count, first }) in &self.0 {
            let named =
                first.iter().map(|(path, start)| FileGroup { path: path.clone(), count: 1, start: as_text(start) });
            if *count <= NAMED {
                groups.extend(named);
            } else {
                groups.extend(named.take(1).map(|one| FileGroup { path: pattern.clone(), count: *count, ..one }));
            }
        }
        groups.sort_by(|a, b| a.path.cmp(&b.path));
        groups
    }
}

fn as_text(start: &[u8]) -> Option<String> {
    let text = start.utf8_chunks().next()?.valid();
    // The cut may fall within a character.
    let is_text = start.len() - text.len() < 4 && !text.contains('\0');
    is_text.then(|| format!("{text}{}", if start.len() == START_BYTES { "…" } else { "" }))
}
