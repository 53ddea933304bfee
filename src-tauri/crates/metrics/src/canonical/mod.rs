//! Unicode normalisation. `é` as one character and as `e` with an accent are canonically equal. Errata compares text in
//! its composed form, NFC, and stores it as it came.

mod search;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use unicode_normalization::char::{canonical_combining_class, decompose_canonical};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc, is_nfc_quick, is_nfd};

pub use self::search::search_pattern;
use crate::align::Change;

/// The text in NFC.
pub fn composed(text: &str) -> Cow<'_, str> {
    if is_composed(text) { text.into() } else { text.nfc().collect() }
}

/// The text in NFD.
pub fn decomposed(text: &str) -> String {
    text.nfd().collect()
}

/// The text as it is, in NFC and in NFD, each once. For looking up a name by its bytes.
pub fn spellings(text: &str) -> BTreeSet<String> {
    BTreeSet::from([text.to_owned(), composed(text).into_owned(), decomposed(text)])
}

pub fn is_composed(text: &str) -> bool {
    let others = text.chars().filter(|c| !is_always_composed(*c));
    text.is_ascii() || is_nfc_quick(others) == IsNormalized::Yes || is_nfc(text)
}

/// A fast test for characters that NFC never changes: Latin, common Chinese and their punctuation. Most labels have
/// nothing else, and so need no table look-up.
fn is_always_composed(c: char) -> bool {
    c < '\u{300}'
        || matches!(c, '\u{4e00}'..='\u{9fff}' | '\u{2010}'..='\u{2027}' | '\u{3000}'..='\u{3029}' | '\u{ff01}'..='\u{ff5e}')
}

/// Whether composing may join this character to the one before it, or move it.
pub(crate) fn joins_previous(c: char) -> bool {
    if is_always_composed(c) {
        return false;
    }
    let mut first = None;
    decompose_canonical(c, |part| _ = first.get_or_insert(part));
    let first = first.unwrap_or(c);
    canonical_combining_class(first) != 0 || is_nfc_quick(std::iter::once(first)) == IsNormalized::Maybe
}

/// The shortest stretches that can be composed one by one: mostly a letter with its accents.
fn clusters(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let end = rest.char_indices().skip(1).find(|&(_, c)| !joins_previous(c)).map_or(rest.len(), |(at, _)| at);
        let cluster;
        (cluster, rest) = rest.split_at(end);
        (end > 0).then_some(cluster)
    })
}

/// A text in NFC, with a map from its offsets back to those of its source.
pub struct Composed<'a> {
    source: &'a str,
    text: Cow<'a, str>,
    /// The clusters that composing changed: bytes of the source on the left, of the text on the right.
    changes: Vec<Change>,
}

impl<'a> Composed<'a> {
    pub fn new(source: &'a str) -> Self {
        if is_composed(source) {
            return Self { source, text: source.into(), changes: Vec::new() };
        }
        let mut text = String::new();
        let mut changes = Vec::new();
        let mut at = 0;
        for cluster in clusters(source) {
            let start = text.len();
            let left = at..at + cluster.len();
            text += &composed(cluster);
            at = left.end;
            if text[start..] != *cluster {
                changes.push(Change { left, right: start..text.len() });
            }
        }
        Self { source, text: text.into(), changes }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The last changed cluster that starts before a byte of the text.
    fn change_before(&self, at: usize) -> Option<&Change> {
        self.changes[..self.changes.partition_point(|change| change.right.start < at)].last()
    }

    /// Maps a byte offset in the composed text to one in the source. An offset inside a changed cluster moves to the
    /// cluster's start.
    pub fn source_offset(&self, at: usize) -> usize {
        match self.change_before(at) {
            Some(change) if at < change.right.end => change.left.start,
            Some(change) => change.left.end + (at - change.right.end),
            None => at,
        }
    }

    /// Maps a replacement in the composed text to one in the source. It is widened to cover any changed cluster that it
    /// cuts.
    pub fn replacement(&self, span: Range<usize>, new: &str) -> (Range<usize>, String) {
        let cut = |at: usize| self.change_before(at).map(|change| &change.right).filter(|cluster| at < cluster.end);
        let start = cut(span.start).map_or(span.start, |cluster| cluster.start);
        let end = cut(span.end).map_or(span.end, |cluster| cluster.end);
        let new = [&self.text[start..span.start], new, &self.text[span.end..end]].concat();
        (self.source_offset(start)..self.source_offset(end), new)
    }

    /// A span of the composed text as the source spells it. A span that cuts a changed cluster is returned composed.
    pub fn spelling(&self, span: Range<usize>) -> &str {
        let (in_source, cut_off) = self.replacement(span.clone(), "");
        if cut_off.is_empty() { &self.source[in_source] } else { &self.text[span] }
    }

    /// Decomposes `other` if the source is decomposed, so that a correction does not mix the two forms.
    pub fn in_source_form(&self, other: String) -> String {
        if !self.changes.is_empty() && is_nfd(self.source) { decomposed(&other) } else { other }
    }
}

#[test]
fn the_characters_that_skip_the_look_up_never_change_or_join() {
    for c in ('\0'..='\u{ffff}').filter(|&c| is_always_composed(c)) {
        assert_eq!((is_nfc_quick(std::iter::once(c)), canonical_combining_class(c)), (IsNormalized::Yes, 0), "{c:?}");
    }
}
