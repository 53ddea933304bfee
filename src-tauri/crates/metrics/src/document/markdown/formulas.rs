//! Finding the delimited formulas of a page.

use super::{Category, Element, Fine, Page, margins};
use crate::document::normalise::chars::{is_digit, without_spaces};
use crate::document::normalise::spans::{self, DOLLARS, DOUBLE_DOLLARS, MATH, PARENTHESES, Reach};
use crate::document::normalise::undelimit;

const LONGEST_NAME: usize = 24;

/// Inline ones also stay in the text.
pub fn take(page: &mut Page) {
    // Quirk::DollarsPairUp
    let hits = spans::ranges(&page.text, MATH, Reach::AcrossLines);
    let mut displayed = Vec::new();
    let mut ranges = hits.iter().cloned();
    page.read(&hits, |source, place| {
        let (content, fine) = in_brackets(&source.replace('\n', " "));
        displayed.extend(ranges.next().filter(|_| fine.is_none()));
        margins::divide(Element::new(Category::Formula, fine, place, content))
    });
    page.blank(&displayed);
}

/// With `\[ \]` for all other delimiters. The first of those says whether it is inline.
fn in_brackets(hit: &str) -> (String, Option<Fine>) {
    let others = spans::find(hit, &[DOUBLE_DOLLARS, DOLLARS, PARENTHESES], Reach::AcrossLines);
    let is_inline = others.first().is_some_and(|span| span.delimiters != DOUBLE_DOLLARS || span.inner.is_empty());
    let content = spans::splice(hit, others.into_iter().map(|span| (span.range, format!(r"\[{}\]", span.inner))));
    (content, is_inline.then_some(Fine::EquationInline))
}

/// A lone name or number, or the arrow of a reaction.
pub fn is_trivial_inline(element: &Element) -> bool {
    if element.fine != Some(Fine::EquationInline) {
        return false;
    }
    let body = without_spaces(undelimit(&element.content));
    let is_name_in = |letters: fn(char) -> bool| body.chars().all(|c| letters(c) || is_digit(c) || "._,".contains(c));
    body.starts_with(r"\xrightarrow")
        || body.starts_with(r"\longrightarrow")
        || ((1..=LONGEST_NAME).contains(&body.chars().count())
            && (is_name_in(|c| c.is_ascii_alphabetic()) || is_name_in(|c| "ΓγλμνxyzuvwMNOabcABC".contains(c))))
}
