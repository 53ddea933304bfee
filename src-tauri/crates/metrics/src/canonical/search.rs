//! A regular expression that finds a text in any of its canonically equal spellings, for searching stored bytes.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use unicode_normalization::char::decompose_canonical;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::{clusters, composed, decomposed};

/// The last character that has a canonical decomposition.
const LAST_DECOMPOSABLE: char = '\u{2fa1d}';
/// A cluster with more parts than this is searched for only in NFC and NFD, since its accents have too many
/// permutations.
const MOST_PARTS: usize = 4;

#[derive(Default)]
struct Tables {
    /// The characters that decompose, by the first character of their decomposition.
    composites: HashMap<char, Vec<char>>,
    /// The characters that can compose with one before them.
    accents: Vec<char>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let mut tables = Tables::default();
    for c in '\u{c0}'..=LAST_DECOMPOSABLE {
        let mut first = None;
        decompose_canonical(c, |part| _ = first.get_or_insert(part));
        match first.filter(|&first| first != c) {
            Some(first) => tables.composites.entry(first).or_default().push(c),
            None if is_nfc_quick(std::iter::once(c)) == IsNormalized::Maybe => tables.accents.push(c),
            None => {}
        }
    }
    tables
});

/// A pattern that matches wherever the searched text, once composed, contains `text`. A match may include one more
/// character.
pub fn search_pattern(text: &str) -> String {
    let text = composed(text);
    let either = |cluster: &str| {
        let escaped: Vec<String> = cluster_spellings(cluster).iter().map(|spelling| regex::escape(spelling)).collect();
        format!("(?:{})", escaped.join("|"))
    };
    let mut pattern: String = clusters(&text).map(either).collect();
    // `e` is not found in a decomposed `é`, as it is not in a composed one.
    let last = clusters(&text).last().unwrap_or_default();
    let changes_it = |accent: &&char| !composed(&format!("{last}{accent}")).starts_with(last);
    let accents: String = TABLES.accents.iter().filter(changes_it).collect();
    if !accents.is_empty() {
        pattern += &format!("(?-i:[^{accents}]|$)");
    }
    pattern
}

/// Every canonically equal spelling of one cluster.
fn cluster_spellings(cluster: &str) -> BTreeSet<String> {
    let apart = decomposed(cluster);
    let parts: Vec<char> = apart.chars().collect();
    let mut found = BTreeSet::from([cluster.to_owned(), apart.clone()]);
    if parts.len() > MOST_PARTS {
        return found;
    }
    let Some(first) = parts.first() else { return found };
    for &head in TABLES.composites.get(first).into_iter().flatten().chain([first]) {
        let mut rest = parts.clone();
        let mut take = |part| rest.iter().position(|&own| own == part).map(|at| rest.remove(at)).is_some();
        if std::iter::once(head).nfd().all(&mut take) {
            let candidates = permutations(&rest).into_iter().map(|order| format!("{head}{order}"));
            found.extend(candidates.filter(|candidate| decomposed(candidate) == apart));
        }
    }
    found
}

/// The characters in every order.
fn permutations(chars: &[char]) -> Vec<String> {
    let starting_with = |at: usize| {
        let others = [&chars[..at], &chars[at + 1..]].concat();
        permutations(&others).into_iter().map(move |order| format!("{}{order}", chars[at]))
    };
    if chars.is_empty() { vec![String::new()] } else { (0..chars.len()).flat_map(starting_with).collect() }
}
