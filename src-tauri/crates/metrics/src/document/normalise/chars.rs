//! Character classes as Python defines them, which differ a little from Rust's.

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// Python's white space, which includes the four ASCII separators.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

pub fn is_cjk(c: char) -> bool {
    ('\u{4e00}'..='\u{9fff}').contains(&c)
}

/// Python's letters. Unlike `char::is_alphabetic`, they include no combining marks.
pub fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic();
    }
    is_cjk(c) || c.general_category_group() == GeneralCategoryGroup::Letter
}

/// A decimal digit of any script.
pub fn is_digit(c: char) -> bool {
    c.is_numeric() && c.general_category() == GeneralCategory::DecimalNumber
}

/// Python's `\w`.
pub fn is_word(c: char) -> bool {
    c == '_' || is_letter(c) || c.is_numeric()
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// Trimmed, with one space for each run of whitespace.
pub fn shrink_spaces(text: &str) -> String {
    text.split(is_space).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub fn without_spaces(text: &str) -> String {
    text.replace(is_space, "")
}

pub fn count(text: &str, class: impl Fn(char) -> bool) -> usize {
    text.chars().filter(|&c| class(c)).count()
}

/// How many runs of ASCII letters are at least this long.
pub fn letter_runs(text: &str, length: usize) -> usize {
    text.split(|c: char| !c.is_ascii_alphabetic()).filter(|run| run.len() >= length).count()
}

/// How often a backslash is followed by ASCII letters.
pub fn command_count(latex: &str) -> usize {
    latex.as_bytes().windows(2).filter(|pair| pair[0] == b'\\' && pair[1].is_ascii_alphabetic()).count()
}

pub fn contains_any(text: &str, needles: &[&str]) -> bool {
    needles.iter().any(|needle| text.contains(needle))
}
