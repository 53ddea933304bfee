//! OTSL, the token format for tables, read as NaviDC-OCR reads it.

use std::ops::Range;

use super::limits::{self, MAX_SLOTS};
use crate::document::Flaw;
use crate::document::normalise::chars::is_space;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Filled,
    Empty,
    Left,
    Up,
    Cross,
    NewLine,
}

impl Token {
    const ALL: [Self; 6] = [Self::Filled, Self::Empty, Self::Left, Self::Up, Self::Cross, Self::NewLine];

    pub fn source(self) -> &'static str {
        ["<fcel>", "<ecel>", "<lcel>", "<ucel>", "<xcel>", "<nl>"][self as usize]
    }
}

/// A token, and the text from it to the next.
#[derive(Clone, Debug)]
pub struct Word {
    pub token: Token,
    pub text: Range<usize>,
}

impl Word {
    pub fn start(&self) -> usize {
        self.text.start - self.token.source().len()
    }
}

pub fn words(otsl: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    for (at, _) in otsl.match_indices('<') {
        if let Some(token) = Token::ALL.into_iter().find(|token| otsl[at..].starts_with(token.source())) {
            if let Some(last) = words.last_mut() {
                last.text.end = at;
            }
            words.push(Word { token, text: at + token.source().len()..otsl.len() });
        }
    }
    words
}

/// Whether it is written in OTSL rather than in HTML.
pub fn is_otsl(markup: &str) -> bool {
    let first_token = Token::ALL.iter().filter_map(|token| markup.find(token.source())).min();
    first_token.is_some_and(|at| !markup[..at].to_ascii_lowercase().contains("<table"))
}

/// The rows that have a token, each as long as it was written.
pub struct Slots<'a> {
    pub rows: Vec<&'a [Word]>,
    pub columns: usize,
}

impl<'a> Slots<'a> {
    pub fn of(words: &'a [Word]) -> Result<Self, Flaw> {
        let rows: Vec<_> = words.split(|word| word.token == Token::NewLine).filter(|row| !row.is_empty()).collect();
        let columns = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        if rows.len().saturating_mul(columns) > MAX_SLOTS {
            return Err(limits::too_many_slots());
        }
        Ok(Self { rows, columns })
    }

    pub fn token(&self, row: usize, column: usize) -> Token {
        self.rows.get(row).and_then(|row| row.get(column)).map_or(Token::Empty, |word| word.token)
    }

    /// The rows and columns that the merge tokens below a slot and to its right give it.
    pub fn spans(&self, row: usize, column: usize) -> [usize; 2] {
        let below = (row + 1..).take_while(|&row| matches!(self.token(row, column), Token::Up | Token::Cross));
        let right = (column + 1..).take_while(|&column| matches!(self.token(row, column), Token::Left | Token::Cross));
        [1 + below.count(), 1 + right.count()]
    }
}

/// Converts OTSL to HTML exactly as NaviDC-OCR's converter does, with no further clean-up. Fails only for input past a
/// limit.
pub fn otsl_to_html(otsl: &str) -> Result<String, Flaw> {
    if otsl.starts_with("<table") && otsl.ends_with("</table>") {
        return Ok(otsl.to_owned());
    }
    let words = words(otsl);
    if !words.iter().any(|word| matches!(word.token, Token::Filled | Token::Empty)) && is_rectangular(&words) {
        return Ok(String::new());
    }
    let slots = Slots::of(&words)?;
    let mut texts = attach_texts(otsl, &words, &slots).into_iter();
    // For each column, the first row that no cell from above covers.
    let mut claimed_until = vec![0; slots.columns];
    let mut html = String::from("<table>");
    for row in 0..slots.rows.len() {
        html += "<tr>";
        for column in 0..slots.columns {
            let token = slots.token(row, column);
            let text = texts.next().unwrap_or_default();
            if matches!(token, Token::Filled | Token::Empty) {
                let [rows, columns] = slots.spans(row, column);
                // As in the converter, an empty cell that carries text loses its columns.
                let (columns, text) = if token == Token::Empty && !text.is_empty() { (1, "") } else { (columns, text) };
                claimed_until[column..column + columns].iter_mut().for_each(|end| *end = (row + rows).max(*end));
                html.extend(["<td", &span_attributes([rows, columns]), ">", &escape(text), "</td>"]);
            } else if claimed_until[column] <= row {
                html += "<td></td>";
            }
        }
        html += "</tr>";
    }
    Ok(html + "</table>")
}

/// Whether all rows have the same length. Short rows are padded with empty cells, so only a rectangle can have no cell
/// at all.
fn is_rectangular(words: &[Word]) -> bool {
    let mut lengths = words.split(|word| word.token == Token::NewLine).map(<[Word]>::len).filter(|&length| length > 0);
    lengths.next().is_none_or(|first| lengths.all(|length| length == first))
}

/// The text of each slot, row by row.
fn attach_texts<'a>(otsl: &'a str, words: &[Word], slots: &Slots) -> Vec<&'a str> {
    let text = |bytes: Range<usize>| otsl[bytes].trim_matches(is_space);
    let mut cursor = words.iter().peekable();
    // As in the converter, text outside any cell stops the cursor for good.
    let mut blocked = words.first().is_some_and(|first| !text(0..first.start()).is_empty());
    let mut texts = Vec::new();
    for row in 0..slots.rows.len() {
        for column in 0..slots.columns {
            let word = cursor.next_if(|word| !blocked && word.token == slots.token(row, column));
            texts.push(word.map_or("", |word| text(word.text.clone())));
        }
        if let Some(new_line) = cursor.next_if(|word| !blocked && word.token == Token::NewLine) {
            blocked = !text(new_line.text.clone()).is_empty();
        }
    }
    texts
}

pub fn span_attributes([rows, columns]: [usize; 2]) -> String {
    let spanning = [("rowspan", rows), ("colspan", columns)].into_iter().filter(|&(_, span)| span > 1);
    spanning.map(|(name, span)| format!(r#" {name}="{span}""#)).collect()
}

fn escape(text: &str) -> String {
    htmlize::escape_attribute(text).replace('\'', "&#x27;")
}
