//! Splits a label into the words that get a place each.

use std::ops::Range;

use errata_metrics::doubts::is_in_word;
use unicode_normalization::char::is_combining_mark;

use crate::layout::cells;

/// A run of letters and digits, a run of other signs, or one full-width character.
#[derive(Clone, Debug)]
pub(super) struct Word {
    /// Bytes of the label.
    pub span: Range<usize>,
    /// Indices into `Words::chars`.
    pub chars: Range<usize>,
    /// The line of the label, from 0.
    pub row: usize,
    /// Where it starts and ends in that line, in cells.
    pub columns: Range<f32>,
}

pub(super) struct Words {
    /// The visible characters. A combining mark counts as part of the character before it.
    pub chars: Vec<char>,
    pub words: Vec<Word>,
}

impl Words {
    pub fn of(label: &str) -> Self {
        const TAB: f32 = 4.0;
        let mut all = Self { chars: Vec::new(), words: Vec::new() };
        let mut row = 0;
        let mut column = 0.0;
        for (at, character) in label.char_indices() {
            let end = at + character.len_utf8();
            let open_word = all.words.last_mut().filter(|word| word.span.end == at);
            match (character, open_word) {
                ('\n', _) => (row, column) = (row + 1, 0.0),
                ('\t', _) => column += TAB,
                _ if character.is_whitespace() => column += cells(character),
                (_, Some(word)) if is_combining_mark(character) => word.span.end = end,
                (_, open_word) => {
                    let count = all.chars.len();
                    let columns = column..column + cells(character);
                    column = columns.end;
                    match open_word.filter(|_| belong_together(all.chars[count - 1], character)) {
                        Some(word) => (word.span.end, word.chars.end, word.columns.end) = (end, count + 1, column),
                        None => all.words.push(Word { span: at..end, chars: count..count + 1, row, columns }),
                    }
                    all.chars.push(character);
                }
            }
        }
        all
    }
}

fn belong_together(one: char, next: char) -> bool {
    cells(one) == 1.0 && cells(next) == 1.0 && is_in_word(one) == is_in_word(next)
}
