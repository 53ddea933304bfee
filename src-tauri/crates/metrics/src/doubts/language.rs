//! A character n-gram language model of the workspace's labels, which tells how usual a string is.

use std::ops::Range;

use super::counts::{Counts, Map, fingerprint, mix, smoothed};
use super::text::{Class, information};

/// How many characters of context the model uses.
const ORDER: usize = 4;
/// The most characters learned from one label. It keeps the model small when labels are whole pages.
const MOST_CHARS_LEARNED: usize = 2000;
const EDGE: char = '\n';

#[derive(Debug, Default)]
pub struct LanguageModel {
    ngrams: Counts<u64>,
    /// The text that was learned from each sample, by [`sample_key`].
    learned_texts: Map<u64, Vec<char>>,
}

impl LanguageModel {
    pub fn learn(&mut self, predictions: &[Option<&str>], visible: &[char]) {
        self.learned_texts.entry(sample_key(predictions, visible)).or_insert_with(|| {
            let learned = padded(&visible[..visible.len().min(MOST_CHARS_LEARNED)]);
            ngrams(&learned, ORDER..learned.len()).for_each(|ngram| self.ngrams.add(ngram, 1));
            learned
        });
    }

    /// The model with this text in place of whatever was learned from the same sample.
    pub fn with(&self, predictions: &[Option<&str>], visible: &[char]) -> SampleModel<'_> {
        let text = padded(visible);
        let learned = self.learned_texts.get(&sample_key(predictions, visible)).map_or(&[][..], Vec::as_slice);
        let counted = |chars: &[char]| {
            if learned == text { Counts::default() } else { ngrams(chars, ORDER..chars.len()).collect() }
        };
        SampleModel { all: &self.ngrams, forgotten: counted(learned), added: counted(&text), text }
    }
}

/// A hash of a sample's predictions, since its label may change. A sample with none is known only by its label.
fn sample_key(predictions: &[Option<&str>], visible: &[char]) -> u64 {
    if predictions.iter().any(Option::is_some) { fingerprint(predictions) } else { fingerprint(visible) }
}

/// The language model as it applies to one sample.
pub struct SampleModel<'a> {
    all: &'a Counts<u64>,
    forgotten: Counts<u64>,
    added: Counts<u64>,
    text: Vec<char>,
}

impl SampleModel<'_> {
    /// The log of how much more usual the text is with `proposed` in place of `span`, lengths aside.
    pub fn log_ratio(&self, span: &Range<usize>, proposed: &[char]) -> f64 {
        let written = &self.text[span.start..(span.end + 2 * ORDER).min(self.text.len())];
        let edited = [&written[..ORDER], proposed, &written[ORDER + span.len()..]].concat();
        // The n-grams of this very place are subtracted, so that it is not evidence for itself.
        let own: Counts<u64> = ngrams(written, ORDER..written.len()).collect();
        let count = |ngram: u64| {
            (self.all.get(ngram) + self.added.get(ngram) - self.forgotten.get(ngram) - own.get(ngram)).max(0.0)
        };
        let log_probability = |chars: &[char]| {
            let mut contexts = [0.0; ORDER + 1];
            ngrams(chars, ORDER - 1..ORDER).zip(&mut contexts).for_each(|(ngram, context)| *context = count(ngram));
            contexts[0] = count(0);
            let mut total = 0.0;
            for at in ORDER..chars.len() {
                let mut probability = if Class::of(chars[at]) == Class::Ideograph { 1e-3 } else { 1e-2 };
                let mut next = contexts;
                for (length, ngram) in ngrams(chars, at..at + 1).skip(1).enumerate() {
                    let seen = count(ngram);
                    let strength = if length == 0 { 200.0 } else { 4.0 + 0.1 * contexts[length] };
                    probability = smoothed(seen, contexts[length].max(seen), probability, strength);
                    if let Some(context) = next.get_mut(length + 1) {
                        *context = seen;
                    }
                }
                total += probability.ln() + information(&chars[at..=at]);
                contexts = next;
            }
            total
        };
        log_probability(&edited) - log_probability(written)
    }
}

fn padded(visible: &[char]) -> Vec<char> {
    [&[EDGE; ORDER], visible, &[EDGE]].concat()
}

/// The hashes of the n-grams that end at each of these places, from the empty one to the longest that the model holds.
fn ngrams(chars: &[char], ends: Range<usize>) -> impl Iterator<Item = u64> {
    ends.flat_map(move |end| {
        let longer = chars[end.saturating_sub(ORDER)..=end].iter().rev().scan(0, |ngram, &c| {
            *ngram = mix(*ngram, c.into());
            Some(*ngram)
        });
        std::iter::once(0).chain(longer)
    })
}
