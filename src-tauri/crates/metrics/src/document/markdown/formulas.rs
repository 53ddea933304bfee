//! Finds the formulas of a page that are in math delimiters.

use super::{Category, Element, Page, Subtype, margins};
use crate::document::normalise::chars::{is_digit, without_spaces};
use crate::document::normalise::spans::{self, DOLLARS, DOUBLE_DOLLARS, MATH, PARENTHESES, Reach};
use crate::document::normalise::undelimit;

const LONGEST_NAME: usize = 24;

/// Takes the formulas out of the page. Inline ones also stay in the text.
pub fn take(page: &mut Page) {
    // Quirk::DollarsPairUp
    let hits = spans::ranges(&page.text, MATH, Reach::AcrossLines);
    let mut displayed = Vec::new();
    let mut ranges = hits.iter().cloned();
    page.read(&hits, |source, place| {
        let (content, subtype) = in_brackets(&source.replace('\n', " "));
        let range = ranges.next();
        if subtype.is_none() {
            displayed.extend(range);
        }
        margins::divide(Element::new(Category::Formula, subtype, place, content))
    });
    page.blank(&displayed);
}

/// Rewrites a formula with `\[ \]` in place of any other delimiters. The first of those decides whether it is inline.
fn in_brackets(hit: &str) -> (String, Option<Subtype>) {
    let others = spans::find(hit, &[DOUBLE_DOLLARS, DOLLARS, PARENTHESES], Reach::AcrossLines);
    let is_inline = others.first().is_some_and(|span| span.delimiters != DOUBLE_DOLLARS || span.inner.is_empty());
    let content = spans::splice(hit, others.into_iter().map(|span| (span.range, format!(r"\[{}\]", span.inner))));
    (content, is_inline.then_some(Subtype::EquationInline))
}

/// Whether an element is an inline formula that is only a name, a number or the arrow of a reaction.
pub fn is_trivial_inline(element: &Element) -> bool {
    if element.subtype != Some(Subtype::EquationInline) {
        return false;
    }
    let body = without_spaces(undelimit(&element.content));
    let is_name_in = |letters: fn(char) -> bool| body.chars().all(|c| letters(c) || is_digit(c) || "._,".contains(c));
    body.starts_with(r"\xrightarrow")
        || body.starts_with(r"\longrightarrow")
        || ((1..=LONGEST_NAME).contains(&body.chars().count())
            && (is_name_in(|c| c.is_ascii_alphabetic()) || is_name_in(|c| "ΓγλμνxyzuvwMNOabcABC".contains(c))))
}
