//! Finds a word that no other label has, and that is one slip away from a word that many have.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::counts::{Counts, Map, fingerprint};
use super::text::Class;
use super::{Doubt, DoubtKind};

/// In characters. Nearly every shorter word is one slip from a common one.
const WORD_LENGTHS: Range<usize> = 4..25;
/// How many labels must have a word for it to be common.
const COMMON: usize = 4;
/// Log odds that a new word is a slip for a word that one label has, before its spelling is looked at.
const PRIOR_LOG_ODDS: f64 = -7.0;
/// How many of a word's trigrams must be in no other word. With fewer it is spelt like a real word, as `keen` is
/// beside `been`.
const FEWEST_NEW_TRIGRAMS: usize = 2;
/// What each such trigram adds to a doubt.
const NEW_TRIGRAM: f64 = 1.0;
/// Many rare words are one letter from a common one, so this alone never marks a word.
const MOST_WEIGHT: f64 = -0.5;
/// What is added where only an accent differs, two letters are swapped, or a character was lost. Those seldom make
/// another word.
const TELLING_SLIP: f64 = 2.0;

#[derive(Debug, Default)]
pub struct Vocabulary {
    /// By the hash of each word, how many labels have it.
    labels_with: Counts<u64>,
    /// By the hash of each trigram, how many different words have it.
    words_with: Counts<u64>,
    /// The common words, under the hash of each and of each with one character left out.
    common: Map<u64, Vec<Vec<char>>>,
}

impl Vocabulary {
    pub fn learn(labels: &[&str]) -> Self {
        let mut vocabulary = Self::default();
        for label in labels {
            let mut distinct = Vec::from_iter(words(label).map(|(_, word)| word));
            distinct.sort_unstable();
            distinct.dedup();
            for word in distinct {
                vocabulary.labels_with.add(fingerprint(&word), 1);
                if vocabulary.count(&word) == 1.0 {
                    trigrams(&word).into_iter().for_each(|trigram| vocabulary.words_with.add(trigram, 1));
                }
                if vocabulary.count(&word) == COMMON as f64 && !word.contains(&char::REPLACEMENT_CHARACTER) {
                    keys(&word).for_each(|key| vocabulary.common.entry(key).or_default().push(word.clone()));
                }
            }
        }
        vocabulary
    }

    fn count(&self, word: &[char]) -> f64 {
        self.labels_with.get(fingerprint(word))
    }

    pub fn find(&self, label: &str) -> Vec<Doubt> {
        let finding = |(span, word): (Range<usize>, Vec<char>)| {
            let is_damaged = word.contains(&char::REPLACEMENT_CHARACTER);
            // One label may be this one.
            if self.count(&word) > 1.0 && !is_damaged {
                return None;
            }
            let neighbours = keys(&word).filter_map(|key| self.common.get(&key)).flatten();
            let slips = neighbours.filter_map(|common| Some((common, slip_weight(&word, common)?)));
            let odds = |&(common, slip): &(&Vec<char>, f64)| self.count(common).ln() + slip;
            let (common, slip) = slips.max_by(|one, other| odds(one).total_cmp(&odds(other)))?;
            let is_new = |trigram: &u64| self.words_with.get(*trigram) <= self.count(&word);
            let new = trigrams(&word).into_iter().filter(is_new).count();
            let weight = (PRIOR_LOG_ODDS + self.count(common).ln() + NEW_TRIGRAM * new as f64).min(MOST_WEIGHT) + slip;
            (new >= FEWEST_NEW_TRIGRAMS)
                .then(|| Doubt::new(DoubtKind::RareWord, span, String::from_iter(common), weight))
        };
        words(label).filter_map(finding).collect()
    }
}

/// The words of a label, each with its bytes. Parts of a word that a hyphen breaks at a line's end are left out.
fn words(label: &str) -> impl Iterator<Item = (Range<usize>, Vec<char>)> {
    let is_letter = |c: char| c.is_alphabetic() && Class::of(c) != Class::Ideograph || c == char::REPLACEMENT_CHARACTER;
    let is_hyphen = |c: char| matches!(c, '-' | '¬' | '⸗' | '\u{2010}');
    let mut start = 0;
    label.split_inclusive(move |c| !is_letter(c)).filter_map(move |piece| {
        let span = start..start + piece.trim_end_matches(|c| !is_letter(c)).len();
        start += piece.len();
        let is_broken = label[span.end..].starts_with(is_hyphen) || label[..span.start].trim_end().ends_with(is_hyphen);
        let word = Vec::from_iter(label[span.clone()].chars());
        (WORD_LENGTHS.contains(&word.len()) && !is_broken).then_some((span, word))
    })
}

/// The hashes of each three letters in a row, in lower case. A word's two ends count as letters.
fn trigrams(word: &[char]) -> Vec<u64> {
    let padded = Vec::from_iter([' '].iter().chain(word).chain(&[' ']).flat_map(|letter| letter.to_lowercase()));
    padded.windows(3).map(fingerprint).collect()
}

/// Two words that are one slip apart have one of these hashes in common.
fn keys(word: &[char]) -> impl Iterator<Item = u64> {
    let without = |index: usize| fingerprint([&word[..index], &word[index + 1..]].concat());
    (0..word.len()).map(without).chain([fingerprint(word)])
}

/// What the kind of slip between two words adds to a doubt. None if they are not one slip apart, or differ only as
/// forms of one word do: in case, or in their endings.
fn slip_weight(written: &[char], common: &[char]) -> Option<f64> {
    let before = written.iter().zip(common).take_while(|(one, other)| one == other).count();
    let [written, common] = [&written[before..], &common[before..]];
    let after = written.iter().rev().zip(common.iter().rev()).take_while(|(one, other)| one == other).count();
    let base_letter = |letter: char| [letter].into_iter().nfkd().next();
    match (&written[..written.len() - after], &common[..common.len() - after]) {
        ([char::REPLACEMENT_CHARACTER], [_]) => Some(TELLING_SLIP),
        ([a, b], [c, d]) if (a, b) == (d, c) => Some(TELLING_SLIP),
        (&[one], &[other]) if base_letter(one) == base_letter(other) => Some(TELLING_SLIP),
        ([one], [other]) if one.to_lowercase().eq(other.to_lowercase()) => None,
        _ if after == 0 => None,
        ([_], [_] | []) | ([], [_]) => Some(0.0),
        _ => None,
    }
}
