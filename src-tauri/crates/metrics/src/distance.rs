//! Levenshtein distance in characters, as the benchmark defines it. [`Words`] counts it in words.

use std::borrow::Cow;
use std::sync::OnceLock;

use icu_segmenter::GraphemeClusterSegmenter;
use rapidfuzz::distance::levenshtein;
use rustc_hash::FxHashMap;

use crate::band::Pattern;
pub use crate::words::Words;

/// How far a prediction is from its label, in whole numbers so that sums of them are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Distance {
    pub char_edits: u32,

    /// Code points in the longer of the two normalised texts.
    pub longer: u32,
}

impl Distance {
    /// The distance between two normalised texts, in code points as they are written. [`crate::api::ned`] composes them
    /// first.
    pub fn in_chars(label: &str, prediction: &str) -> Self {
        Chars::of(label).distance_to(prediction)
    }

    /// The same in grapheme clusters, so that a letter with its marks is one character.
    pub fn in_graphemes(label: &str, prediction: &str) -> Self {
        let texts = [label, prediction].map(normalise);
        let mut numbers = FxHashMap::default();
        let [ours, theirs] = texts.each_ref().map(|text| {
            let number = |grapheme| {
                let next = numbers.len() as u32;
                *numbers.entry(grapheme).or_insert(next)
            };
            Vec::from_iter(graphemes(text).into_iter().map(number))
        });
        Self { char_edits: edits(&ours, &theirs), longer: ours.len().max(theirs.len()) as u32 }
    }

    /// The normalised edit distance: 0 for equal texts, 1 for texts with nothing in common.
    pub fn ned(self) -> f64 {
        if self.longer == 0 { 0.0 } else { f64::from(self.char_edits) / f64::from(self.longer) }
    }
}

/// A text's extended grapheme clusters.
pub fn graphemes(text: &str) -> Vec<&str> {
    let borders = Vec::from_iter(GraphemeClusterSegmenter::new().segment_str(text));
    borders.windows(2).map(|ends| &text[ends[0]..ends[1]]).collect()
}

/// A label's characters, preprocessed to be compared with several predictions.
pub struct Chars<'a> {
    text: Cow<'a, str>,
    /// The label with a number for each character. It is built when the first prediction differs from the label.
    numbered: OnceLock<(Pattern, FxHashMap<char, u32>)>,
}

/// The number of any non-ASCII character that the label lacks. An ASCII character is its own number, and the label's
/// other characters are numbered from the next one up.
const NOT_IN_LABEL: u32 = 128;

impl<'a> Chars<'a> {
    pub fn of(label: &'a str) -> Self {
        Self { text: normalise(label), numbered: OnceLock::new() }
    }

    /// The distance from the label to a prediction.
    pub fn distance_to(&self, prediction: &str) -> Distance {
        let prediction = normalise(prediction);
        let length = prediction.chars().count();
        if self.text == prediction {
            return Distance { longer: length as u32, ..Distance::default() };
        }
        let (ours, numbers) = self.numbered.get_or_init(|| numbered(&self.text));
        let number = |c: char| if c.is_ascii() { c.into() } else { numbers.get(&c).copied().unwrap_or(NOT_IN_LABEL) };
        let char_edits = ours.edits_to(prediction.chars().map(number), length);
        Distance { char_edits, longer: ours.len().max(length) as u32 }
    }
}

fn numbered(text: &str) -> (Pattern, FxHashMap<char, u32>) {
    let mut numbers = FxHashMap::default();
    let mut symbols = Vec::with_capacity(text.len());
    for c in text.chars() {
        let next = NOT_IN_LABEL + 1 + numbers.len() as u32;
        symbols.push(if c.is_ascii() { c.into() } else { *numbers.entry(c).or_insert(next) });
    }
    (Pattern::new(symbols, NOT_IN_LABEL as usize + 1 + numbers.len()), numbers)
}

/// The denominators of the character and word error rates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub chars: u32,
    pub words: u32,
}

/// The text as distances compare it: trimmed, and with LF for every line end.
pub fn normalise(text: &str) -> Cow<'_, str> {
    let text = trimmed(text);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// Trims as the reference does with Python's `strip`, which also removes the four ASCII separators.
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || ('\x1c'..='\x1f').contains(&c))
}

/// The Levenshtein distance of two sequences.
pub(crate) fn edits<T: PartialEq + rapidfuzz::HashableChar + Copy>(ours: &[T], theirs: &[T]) -> u32 {
    // No `score_hint`: with one, rapidfuzz 0.5 can return the hint itself for texts of very different lengths.
    levenshtein::distance(ours.iter().copied(), theirs.iter().copied()) as u32
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::textbook;

    #[test]
    fn ned_ignores_line_end_style_and_outer_space() {
        assert_eq!(Distance::in_chars(" a\r\nb\rc\n", "a\nb\nc\x1f").ned(), 0.0);
        assert_eq!(Distance::in_chars("", " \n").ned(), 0.0);
        assert_eq!(Distance::in_chars("abc", "").ned(), 1.0);
    }

    #[test]
    fn ned_counts_code_points_over_the_longer_text() {
        assert_eq!(Distance::in_chars("配置🚀", "配置x!").ned(), 0.5);
        assert_eq!(crate::api::ned(" 配置🚀\r\n", "配置x!"), 0.5);
    }

    #[test]
    fn each_chinese_character_is_a_word() {
        assert_eq!(Words::of("let x配置y = 1;").count(), 7);
        assert_eq!(Words::of("let x配置y = 1;").edits_to("let x 配 置 y = 1;"), 0);
        assert_eq!(Words::of("读取 配置 file").edits_to("读取 配直 file"), 1);
    }

    #[test]
    fn long_cuts_with_a_few_slips_are_as_far_as_the_textbook_table_says() {
        for (ours, theirs, expected) in textbook::cut_pairs(1500) {
            let [label, prediction] = [&ours, &theirs].map(String::from_iter);
            let [spaced, others] = [&ours, &theirs].map(|text| String::from_iter(text.iter().flat_map(|&c| [c, ' '])));
            let found = [
                edits(&ours, &theirs),
                Distance::in_chars(&label, &prediction).char_edits,
                Words::of(&spaced).edits_to(&others),
            ];
            assert_eq!(found, [expected as u32; 3], "{label} {prediction}");
        }
    }

    #[test]
    fn every_band_and_the_whole_search_equal_the_textbook_table() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut by_sixty_fours = [0; 5];
        for turn in 0..2000 {
            let (length, kinds) = if turn % 4 == 0 { (700, rng.random_range(2..=6)) } else { (8, 2) };
            let letters = &['a', '置', 'b', 'é', 'c', 'd'][..kinds];
            let ours = Vec::from_iter((0..rng.random_range(0..length)).map(|_| *letters.choose(&mut rng).unwrap()));
            let noise = rng.random_range(0.0..0.6);
            let mut theirs = Vec::new();
            for &c in &ours {
                let copies = if rng.random_bool(noise) { rng.random_range(0..3) } else { 1 };
                theirs.extend((0..copies).map(|_| if rng.random_bool(noise / 2.0) { '配' } else { c }));
            }
            // A passage that is lost, or read in another place, takes the best way to a band's edge.
            let at = rng.random_range(0..=theirs.len());
            match rng.random_range(0..4) {
                0 => drop(theirs.drain(at..theirs.len().min(at + rng.random_range(0..300)))),
                1 => theirs.rotate_left(at / 4),
                _ => {}
            }
            let expected = textbook::distance(&ours, &theirs) as u32;
            by_sixty_fours[(expected as usize / 64).min(4)] += 1;
            for (one, other) in [(&ours, &theirs), (&theirs, &ours)] {
                assert_eq!(edits(one, other), expected);
                assert_eq!(Distance::in_chars(&String::from_iter(one), &String::from_iter(other)).char_edits, expected);
                let [spaced, others] = [one, other].map(|text| String::from_iter(text.iter().flat_map(|&c| [c, ' '])));
                assert_eq!(Words::of(&spaced).edits_to(&others), expected);
            }
        }
        assert!(by_sixty_fours.iter().all(|&count| count > 20), "{by_sixty_fours:?}");
    }

    #[test]
    fn edits_that_just_fit_a_band_or_just_do_not_are_counted() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let middle = String::from_iter((0..600).map(|_| rng.random_range('a'..='z')));
        for count in [64, 128, 256].into_iter().flat_map(|width| width - 3..=width + 3) {
            for lost in [0, 1, count / 2, count - 1, count] {
                let (label, prediction) = ("<".repeat(lost) + &middle, middle.clone() + &">".repeat(count - lost));
                assert_eq!(Distance::in_chars(&label, &prediction).char_edits, count as u32);
                assert_eq!(Distance::in_chars(&prediction, &label).char_edits, count as u32);
            }
        }
    }

    #[test]
    fn a_label_of_too_many_different_characters_for_a_band_is_still_measured() {
        let label = String::from_iter('\u{4e00}'..'\u{7000}');
        let prediction = label.replace('\u{5000}', "").replace('\u{6000}', "x");
        assert_eq!(Distance::in_chars(&label, &prediction), Distance { char_edits: 2, longer: 0x2200 });
        assert_eq!(Words::of(&label).edits_to(&prediction), 2);
    }
}
