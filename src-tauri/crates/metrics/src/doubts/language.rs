//! Which strings are usual in this workspace: a character model of its labels.

use std::ops::Range;

use super::counts::{Counts, Map, fingerprint, mix, smoothed};
use super::text::{Class, information};

/// Characters of context.
const ORDER: usize = 4;
/// Keeps the model small when labels are whole pages.
const LONGEST_LESSON: usize = 2000;
const EDGE: char = '\n';

#[derive(Debug, Default)]
pub struct Language {
    grams: Counts<u64>,
    /// The ink that was learned from each sample, which is known by its predictions as its label may change.
    lessons: Map<u64, Vec<char>>,
}

impl Language {
    pub fn learn(&mut self, predictions: &[Option<&str>], ink: &[char]) {
        self.lessons.entry(fingerprint(predictions)).or_insert_with(|| {
            let lesson = padded(&ink[..ink.len().min(LONGEST_LESSON)]);
            grams(&lesson, ORDER..lesson.len()).for_each(|gram| self.grams.add(gram, 1));
            lesson
        });
    }

    /// The model with this text in place of whatever was learned from the same sample.
    pub fn with(&self, predictions: &[Option<&str>], ink: &[char]) -> Context<'_> {
        let text = padded(ink);
        let lesson = self.lessons.get(&fingerprint(predictions)).map_or(&[][..], Vec::as_slice);
        let counted = |chars: &[char]| {
            if lesson == text { Counts::default() } else { grams(chars, ORDER..chars.len()).collect() }
        };
        Context { all: &self.grams, forgotten: counted(lesson), added: counted(&text), text }
    }
}

pub struct Context<'a> {
    all: &'a Counts<u64>,
    forgotten: Counts<u64>,
    added: Counts<u64>,
    text: Vec<char>,
}

impl Context<'_> {
    /// The log of how much more usual the text is with `proposed` in place of `span`, lengths aside.
    pub fn favours(&self, span: &Range<usize>, proposed: &[char]) -> f64 {
        let written = &self.text[span.start..(span.end + 2 * ORDER).min(self.text.len())];
        let edited = [&written[..ORDER], proposed, &written[ORDER + span.len()..]].concat();
        // The place in question must not vouch for itself.
        let own: Counts<u64> = grams(written, ORDER..written.len()).collect();
        let count =
            |gram: u64| (self.all.get(gram) + self.added.get(gram) - self.forgotten.get(gram) - own.get(gram)).max(0.0);
        let fluency = |chars: &[char]| {
            let mut contexts = [0.0; ORDER + 1];
            grams(chars, ORDER - 1..ORDER).zip(&mut contexts).for_each(|(gram, context)| *context = count(gram));
            contexts[0] = count(0);
            let mut total = 0.0;
            for at in ORDER..chars.len() {
                let mut probability = if Class::of(chars[at]) == Class::Ideograph { 1e-3 } else { 1e-2 };
                let mut next = contexts;
                for (length, gram) in grams(chars, at..at + 1).skip(1).enumerate() {
                    let seen = count(gram);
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
        fluency(&edited) - fluency(written)
    }
}

fn padded(ink: &[char]) -> Vec<char> {
    [&[EDGE; ORDER], ink, &[EDGE]].concat()
}

/// The strings that end at each of these places, from the empty one to the longest that the model holds.
fn grams(chars: &[char], ends: Range<usize>) -> impl Iterator<Item = u64> {
    ends.flat_map(move |end| {
        let longer = chars[end.saturating_sub(ORDER)..=end].iter().rev().scan(0, |gram, &c| {
            *gram = mix(*gram, c.into());
            Some(*gram)
        });
        std::iter::once(0).chain(longer)
    })
}
