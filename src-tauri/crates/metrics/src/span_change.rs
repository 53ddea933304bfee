//! A change to one span of a text, and where that span is after other changes.

use std::ops::Range;

use crate::align::{align, changes};
use crate::distance::edits;
use crate::doubts::{LONGEST_WORD, is_in_word, narrowed};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpanChange {
    /// In bytes. They are equal where text is added.
    pub start: usize,
    pub end: usize,
    pub alternative: String,
}

impl SpanChange {
    pub fn new(span: Range<usize>, alternative: impl Into<String>) -> Self {
        Self { start: span.start, end: span.end, alternative: alternative.into() }
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end
    }

    pub fn applied_to(&self, text: &str) -> String {
        [&text[..self.start], &self.alternative, &text[self.end..]].concat()
    }

    /// The same change, without what the span and its alternative have in common at either end.
    pub fn narrowed(&self, text: &str) -> Self {
        let (span, alternative) = narrowed(text, self.span(), &self.alternative);
        Self::new(span, alternative)
    }

    /// The same change, with the rest of the word that it lies in, unless that is long.
    pub fn widened_to_word(self, text: &str) -> Self {
        let start = text[..self.start].trim_end_matches(is_in_word).len();
        let end = text.len() - text[self.end..].trim_start_matches(is_in_word).len();
        if (end - start) - self.span().len() > LONGEST_WORD { self } else { self.widened_to(start..end, text) }
    }

    /// The same change, as one of a span that holds its own.
    pub fn widened_to(self, Range { start, end }: Range<usize>, text: &str) -> Self {
        Self::new(start..end, [&text[start..self.start], &self.alternative, &text[self.end..end]].concat())
    }

    /// This change to `earlier`, as a change to `later`. None if its span has been edited in between.
    pub fn carried_over(&self, earlier: &str, later: &str) -> Option<Self> {
        if earlier == later {
            return Some(self.clone());
        }
        let [before, after, changed] =
            [earlier, later, &self.applied_to(earlier)].map(|text| Vec::from_iter(text.chars()));
        // Among repeated characters an alignment may put this very change beside the span, so it is looked for first.
        let own = edits(&before, &changed);
        if own > 0 && own + edits(&changed, &after) == edits(&before, &after) {
            return None;
        }
        let [start, end] = [self.start, self.end].map(|at| earlier[..at].chars().count());
        let mut new_start = start;
        for edit in changes(&align(&before, &after)) {
            let (from, to) = (edit.left.start.max(start), edit.left.end.min(end));
            if from < to || from == to && (edit.left.is_empty() || start == end) {
                return None;
            }
            if edit.left.end <= start {
                new_start = edit.right.end + (start - edit.left.end);
            }
        }
        let offset: usize = after[..new_start].iter().map(|character| character.len_utf8()).sum();
        Some(Self::new(offset..offset + self.span().len(), self.alternative.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "früh thier salves and go";

    #[test]
    fn a_change_follows_its_span_through_edits_around_it() {
        let change = SpanChange::new(12..18, "slaves");
        for later in [TEXT, "früh their salves and go", "so früh thier salves or go", "thier salves"] {
            let carried = change.carried_over(TEXT, later).unwrap();
            assert_eq!(carried.applied_to(later), later.replace("salves", "slaves"));
        }
    }

    #[test]
    fn a_change_whose_span_was_edited_is_not_carried_over() {
        let change = SpanChange::new(12..18, "slaves");
        for later in ["früh thier slaves and go", "früh thier halves and go", "früh thier salvess and go", ""] {
            assert_eq!(change.carried_over(TEXT, later), None, "{later}");
        }
    }

    #[test]
    fn text_is_not_added_twice() {
        for (text, change) in [("It is earnest", SpanChange::new(5..5, " the")), ("wait..", SpanChange::new(5..5, "."))]
        {
            assert_eq!(change.carried_over(text, &change.applied_to(text)), None, "{text}");
        }
    }
}
