//! A seeded mutator of byte strings.

use std::ops::Range;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use regex::bytes::Regex;

const LONGEST_REPEAT_BYTES: usize = 200_000;
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "-1", "1", "0.5", "-0.0", "255", "1000", "9999", "65536", "2147483648", "4294967295", "9223372036854775807",
    "18446744073709551615", "1e308", "-1e308", "1e-320", "NaN", "inf",
];
#[rustfmt::skip]
const VALUES: &[&str] = &[
    "null", "true", "\"\"", "\" \"", "\"字\"", "\".\"", "\"a/\"", "\"\\u0000\"", "[]", "[[]]", "[null]", "{}", "{\"\": {}}",
];
#[rustfmt::skip]
const CHARACTERS: &[&str] = &[
    "\0", "\n", "\r", "\r\n", "\n\n", "\t", " ", "\u{3000}", "\u{85}", "\u{feff}", "\u{301}", "é", "İ", "ß", "ﬃ", "字", "，", "①",
    "😀", "\\", "\"", "'", "{", "}", "[", "]", "<", ">", "&", "$", "|", "^", "_", "%", "#", "`", "*", ",", ":",
];

/// Makes random changes to an input. Most reuse the seeds' own words and values, so that a parser gets far into the result.
pub struct Mutator<'a> {
    random: ChaCha8Rng,
    seeds: &'a [&'a [u8]],
    token: Regex,
    number: Regex,
    value: Regex,
}

impl<'a> Mutator<'a> {
    pub fn new(seed: u64, seeds: &'a [&'a [u8]]) -> Self {
        let [token, number, value] = [
            r"(?s)</?[a-zA-Z][^<>]{0,60}>|\\(?:begin|end)\{[a-z*]+\}|\\?[a-zA-Z]+|[0-9]+|.",
            r"-?[0-9][0-9.]*",
            r#""(?:[^"\\]|\\.)*"|\[[^\[\]"]*\]|-?[0-9][0-9.]*|true|false|null"#,
        ]
        .map(|pattern| Regex::new(pattern).unwrap());
        Self { random: ChaCha8Rng::seed_from_u64(seed), seeds, token, number, value }
    }

    pub fn mutate(&mut self, seed: &[u8]) -> Vec<u8> {
        let mut input = seed.to_vec();
        for _ in 0..*[1, 1, 2, 3, 8].choose(&mut self.random).unwrap() {
            let (place, new) = self.change(&input);
            let is_large = new.len() > LONGEST_REPEAT_BYTES / 20;
            input.splice(place, new);
            if is_large {
                break;
            }
        }
        input
    }

    fn change(&mut self, input: &[u8]) -> (Range<usize>, Vec<u8>) {
        let place = self.tokens(input);
        let other = *self.seeds.choose(&mut self.random).unwrap();
        let before = place.start..place.start;
        let borrowed = other[self.tokens(other)].to_vec();
        let random = &mut self.random;
        let any = |pattern: &Regex, text: &[u8], random: &mut ChaCha8Rng| {
            pattern.find_iter(text).choose(random).map_or(0..0, |found| found.range())
        };
        let one_of = |texts: &[&str], random: &mut ChaCha8Rng| texts.choose(random).unwrap().as_bytes().to_vec();
        match random.random_range(0..24) {
            0..3 => (place, Vec::new()),
            3..6 => (place, borrowed),
            6..9 => (before, borrowed),
            9..12 => (before, one_of(CHARACTERS, random)),
            12..15 => (any(&self.number, input, random), one_of(NUMBERS, random)),
            15..17 => (any(&self.value, input, random), one_of(VALUES, random)),
            17..19 => (any(&self.value, input, random), other[any(&self.value, other, random)].to_vec()),
            19 => (place.start..input.len(), Vec::new()),
            20 | 21 => {
                let at = random.random_range(0..=input.len());
                (at..input.len().min(at + 1), vec![random.random()])
            }
            // A repeat imitates a model that loops, and makes deep nesting.
            _ => {
                let times = *[2, 3, 5, 9, 20, 40, 70, 300, 3000, 100_000].choose(random).unwrap();
                (before, input[place.clone()].repeat(times.min(LONGEST_REPEAT_BYTES / place.len().max(1))))
            }
        }
    }

    /// The range of a few consecutive tokens, chosen at random.
    fn tokens(&mut self, text: &[u8]) -> Range<usize> {
        let from = self.random.random_range(0..=text.len()).saturating_sub(20);
        let passed = self.random.random_range(0..8);
        let count = *[1, 1, 2, 3, 6, 20].choose(&mut self.random).unwrap();
        let found = Vec::from_iter(self.token.find_iter(&text[from..]).skip(passed).take(count));
        found.first().zip(found.last()).map_or(from..from, |(first, last)| from + first.start()..from + last.end())
    }
}
