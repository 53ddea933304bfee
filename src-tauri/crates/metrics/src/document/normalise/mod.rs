//! The evaluator's normal forms, in which texts and formulas are compared.

pub mod chars;
mod commands;
mod convert;
mod formula;
mod guards;
mod markup;
pub mod spans;

use chars::{contains_any, count, is_word, trim};
pub use formula::formula;
pub use guards::is_malformed;
pub use markup::{undelimit, untag};
use spans::{DOLLARS, PARENTHESES, Reach};

const LONGEST_INLINE: usize = 128;
const LAYOUT_MARKUP: &[&str] =
    &["&", r"\\", r"\begin{", r"\end{", r"\array", r"\matrix", r"\tabular", r"\cases", r"\align"];

/// Replaces circled numbers and letters with plain ones.
pub fn uncircle(text: &str) -> String {
    let unwrapped = spans::replace(text, &[(r"\textcircled{", "}")], Reach::AcrossLines, |span| trim(span.inner));
    let mut plain = String::with_capacity(unwrapped.len());
    for c in unwrapped.chars() {
        let past = |first: char| (c as u32 - first as u32) as u8;
        match c {
            '①'..='⑳' => plain += &(past('①') + 1).to_string(),
            'ⓐ'..='ⓩ' => plain.push((b'a' + past('ⓐ')).into()),
            'Ⓐ'..='Ⓩ' => plain.push((b'A' + past('Ⓐ')).into()),
            _ => plain.push(c),
        }
    }
    plain
}

/// Converts LaTeX to plain text. Input that looks like prose, or cannot be read, is only trimmed.
pub fn latex_to_text(latex: &str) -> String {
    let latex = trim(latex);
    let convertible = !guards::is_plain(latex) && !is_malformed(latex);
    convertible.then(|| convert::convert(latex)).flatten().unwrap_or_else(|| latex.to_owned())
}

/// Converts short inline formulas to Unicode text, without their delimiters.
pub fn inline_to_unicode(text: &str) -> String {
    let text = uncircle(text);
    let spans = spans::find(&text, &[DOLLARS, PARENTHESES], Reach::OneLine);
    spans::splice(&text, spans.into_iter().filter_map(|span| Some((span.range, inline_text(span.inner)?))))
}

fn inline_text(inner: &str) -> Option<String> {
    let unescaped = without_escapes(inner);
    let latex = trim(&unescaped);
    let is_simple = latex.contains(['\\', '^', '_'])
        && latex.chars().count() <= LONGEST_INLINE
        && count(latex, |c| c == '{') == count(latex, |c| c == '}')
        && !contains_any(latex, LAYOUT_MARKUP);
    is_simple.then(|| trim(&latex_to_text(latex)).to_owned())
}

/// Removes each escaped special character together with its backslash.
fn without_escapes(latex: &str) -> String {
    let mut kept = String::with_capacity(latex.len());
    let mut rest = latex.chars().peekable();
    while let Some(c) = rest.next() {
        if c != '\\' || rest.next_if(|next| r"\_&%^".contains(*next)).is_none() {
            kept.push(c);
        }
    }
    kept
}

/// The normal form of a text, in which only letters, numbers and underscores remain.
pub fn text(text: &str) -> String {
    // Quirk::SlashLetterDropped
    let mut norm = without_each(uncircle(&inline_to_unicode(text)), [r"\t", r"\n", "\t", "\n", "/t", "/n"]);
    norm.retain(is_word);
    norm
}

/// Deletes each needle in turn, so that deleting one can create a match of the next.
pub fn without_each<'a>(text: String, needles: impl IntoIterator<Item = &'a str>) -> String {
    needles.into_iter().fold(text, |text, needle| if text.contains(needle) { text.replace(needle, "") } else { text })
}
