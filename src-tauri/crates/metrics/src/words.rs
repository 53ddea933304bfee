//! Splitting text into words, and the edit distance in words, for the word error rate.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::OnceLock;

use icu_segmenter::WordSegmenter;
use rustc_hash::FxHashMap;

use crate::band::Pattern;
use crate::distance::trimmed;

/// Splits a text into words, and maps each word's byte range. Thai, Lao, Khmer and Burmese have no spaces between words,
/// so ICU's segmenter finds those.
fn split<T>(text: &str, word: impl Fn(Range<usize>) -> T) -> Vec<T> {
    // Each of their characters starts with one of these bytes.
    let may_need_segmenter = text.as_bytes().contains(&0xe0) || text.as_bytes().contains(&0xe1);
    if !may_need_segmenter {
        return split_at_spaces(text, word);
    }
    let segmenter = WordSegmenter::new_lstm(Default::default());
    let mut found = Vec::new();
    for Range { mut start, end } in split_at_spaces(text, |place| place) {
        let first = start;
        if text[first..end].contains(needs_segmenter) {
            for at in segmenter.segment_str(&text[first..end]).map(|at| first + at) {
                if start < at && text[at..end].starts_with(needs_segmenter) {
                    found.push(word(std::mem::replace(&mut start, at)..at));
                }
            }
        }
        found.push(word(start..end));
    }
    found
}

fn needs_segmenter(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

/// Splits a text at white space. Chinese and Japanese have no spaces, so each of their characters is a word.
fn split_at_spaces<T>(text: &str, word: impl Fn(Range<usize>) -> T) -> Vec<T> {
    let mut found = Vec::with_capacity(text.len() / 3);
    let mut start = 0;
    for (block, bytes) in text.as_bytes().chunks(64).enumerate() {
        let mut breaks = possible_breaks(bytes);
        while breaks != 0 {
            let at = 64 * block + breaks.trailing_zeros() as usize;
            breaks &= breaks - 1;
            let (width, is_word) = match bytes[at % 64] {
                b' ' | b'\t'..=b'\r' => (1, false),
                _ => match text[at..].chars().next() {
                    Some(c) if c.is_whitespace() || is_unspaced(c) => (c.len_utf8(), is_unspaced(c)),
                    _ => continue,
                },
            };
            if start < at {
                found.push(word(start..at));
            }
            start = at + width;
            if is_word {
                found.push(word(at..start));
            }
        }
    }
    if start < text.len() {
        found.push(word(start..text.len()));
    }
    found
}

/// A bit mask of the bytes, among up to 64, at which a word may end. It has no branches, since a branch for each byte
/// would take most of the time.
fn possible_breaks(bytes: &[u8]) -> u64 {
    // Multiplying by it gathers the lowest bits of eight bytes in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; 64];
    flags.iter_mut().zip(bytes).for_each(|(flag, byte)| *flag = u8::from(!(b'!'..0xc0).contains(byte)));
    let eights = flags.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56);
    eights.rfold(0, |bits, eight| bits << 8 | eight)
}

fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3001}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// A word as its first eight bytes packed in one number, which is all that most comparisons need, and its other bytes.
#[derive(Clone, Copy, Eq)]
struct Word<'a> {
    head: u64,
    rest: &'a [u8],
}

impl<'a> Word<'a> {
    #[inline(always)]
    fn at(text: &'a [u8], place: Range<usize>) -> Self {
        let ahead = &text[place.start..];
        let length = place.len().min(8);
        let padded = || ahead.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let eight = ahead.first_chunk().map_or_else(padded, |&eight| u64::from_le_bytes(eight));
        // Bytes past the word's end become 0xff, which never occurs in UTF-8.
        Self { head: eight | u64::MAX.unbounded_shl(8 * length as u32), rest: &ahead[length..place.len()] }
    }
}

impl Hash for Word<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.head);
        if !self.rest.is_empty() {
            hasher.write(self.rest);
        }
    }
}

impl PartialEq for Word<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.head == other.head && self.rest.iter().eq(other.rest)
    }
}

/// A label's words, preprocessed to be compared with several predictions.
pub struct Words<'a> {
    words: Vec<Word<'a>>,
    /// The label with a number for each word, from 1, since 0 stands for any word that the label lacks. It is built at
    /// the first comparison.
    numbered: OnceLock<(Pattern, FxHashMap<Word<'a>, u32>)>,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Self {
        let text = trimmed(text);
        Self { words: split(text, |place| Word::at(text.as_bytes(), place)), numbered: OnceLock::new() }
    }

    pub fn count(&self) -> u32 {
        self.words.len() as u32
    }

    pub fn edits_to(&self, prediction: &str) -> u32 {
        let (ours, numbers) = self.numbered.get_or_init(|| numbered(&self.words));
        let text = trimmed(prediction);
        let theirs = split(text, |place| numbers.get(&Word::at(text.as_bytes(), place)).copied().unwrap_or(0));
        ours.edits_to(theirs.iter().copied(), theirs.len())
    }
}

fn numbered<'a>(words: &[Word<'a>]) -> (Pattern, FxHashMap<Word<'a>, u32>) {
    let mut numbers = FxHashMap::with_capacity_and_hasher(words.len(), Default::default());
    let number = |&word| {
        let next = numbers.len() as u32 + 1;
        *numbers.entry(word).or_insert(next)
    };
    let symbols = words.iter().map(number).collect();
    (Pattern::new(symbols, numbers.len() + 1), numbers)
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn thai_is_split_into_its_words() {
        let text = "ภาษาไทยง่าย, हिन्दी भाषा";
        assert_eq!(split(text, |place| &text[place]), ["ภาษา", "ไทย", "ง่าย,", "हिन्दी", "भाषा"]);
    }

    #[test]
    fn words_are_found_and_told_apart_wherever_they_lie() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let parts = ["a", "aaaaaaa", "b", "\0", "ï", "🚀", "配", "𠀀", " ", "\r\n", "\u{a0}", "\u{85}", "\u{3000}"];
        for _ in 0..300 {
            let text: String = (0..rng.random_range(0..120)).map(|_| *parts.choose(&mut rng).unwrap()).collect();
            let spaced = text.replace('配', " 配 ").replace('𠀀', " 𠀀 ");
            let plain = Vec::from_iter(spaced.split_whitespace());
            let packed = Words::of(&text).words;
            assert_eq!(split(&text, |place| &text[place]), plain);
            assert_eq!(packed.len(), plain.len());
            for (one, word) in plain.iter().zip(&packed) {
                assert!(plain.iter().zip(&packed).all(|(other, theirs)| (one == other) == (word == theirs)));
            }
        }
    }
}
