//! Splits a formula's number and captions from it, and separates arithmetic that stands side by side in it.

use std::sync::LazyLock;

use regex::Regex;

use super::rescue::has_numbers;
use super::{Category, Element, Subtype, length, pattern};
use crate::document::normalise::chars::{command_count, contains_any, count, is_digit, letter_runs, trim};
use crate::document::normalise::{latex_to_text, undelimit};

const SPACERS: &[&str] = &[r"\quad", r"\qquad", r"\enspace", r"\,", r"\;", r"\:"];
const LONGEST_SUM: usize = 160;
const RELATIONS: &[&str] = &["=", "≈", "≠", "≤", "≥", r"\approx", r"\neq", r"\leq", r"\geq"];
const BEYOND_ARITHMETIC: &str =
    r"\begin{ \end{ \mathbf \left \right \cdot \lambda \Gamma \varGamma \text \matrix \pmatrix \bmatrix";

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:\(\s*[0-9IVXivx]+\s*\)|\\left\(\s*[0-9IVXivx]+\s*\\right\))"));

/// Splits a formula element into the formulas that it holds, followed by its number and captions as texts.
pub fn divide(mut formula: Element) -> Vec<Element> {
    let margins = cut_margins(&mut formula);
    let mut elements = side_by_side(&formula).unwrap_or_else(|| vec![formula]);
    elements.extend(margins);
    elements
}

fn cut_margins(formula: &mut Element) -> Vec<Element> {
    let margin = |source: &str, start: i64| {
        Element::new(
            Category::Text,
            Some(Subtype::EquationCaption),
            start..start + length(source),
            latex_to_text(source),
        )
    };
    let mut margins = Vec::new();
    let mut body = undelimit(&formula.content);
    if let Some(number) = NUMBER.find(body) {
        margins.push(margin(number.as_str(), formula.start));
        body = without_spacers(&body[number.end()..], |text, spacer| text.strip_prefix(spacer));
    }
    while let Some((rest, caption)) = final_caption(body) {
        margins.push(margin(caption, formula.end - length(caption)));
        body = rest;
    }
    if body.is_empty() || margins.is_empty() {
        return Vec::new();
    }
    formula.content = format!(r"\[ {body} \]");
    margins
}

fn without_spacers<'a>(text: &'a str, strip: impl Fn(&'a str, &str) -> Option<&'a str>) -> &'a str {
    let mut text = trim(text);
    while let Some(rest) = SPACERS.iter().find_map(|spacer| strip(text, spacer)) {
        text = trim(rest);
    }
    text
}

/// Splits off a caption at the end. Returns what comes before the caption's spacers, and the caption.
fn final_caption(body: &str) -> Option<(&str, &str)> {
    let unstopped = body.strip_suffix('.').map_or(body, trim);
    let (opener, closer) = if unstopped.ends_with('}') { (r"\text{", '}') } else { ("(", ')') };
    let inside = unstopped.strip_suffix(closer)?;
    let start = inside.rfind(opener).filter(|&start| !inside[start..].contains(closer))?;
    let (before, caption) = body.split_at(start);
    let rest = without_spacers(before, |text, spacer| text.strip_suffix(spacer));
    (rest.len() < trim(before).len() && reads_as_caption(caption)).then_some((rest, caption))
}

fn reads_as_caption(source: &str) -> bool {
    let text = latex_to_text(source);
    let letters = count(&text, |c| c.is_ascii_alphabetic());
    let marks = command_count(source) + count(source, |c| "=<>≤≥÷×±∑∫√_^{}".contains(c));
    let is_numeral = text.chars().all(|c| is_digit(c) || "IVXivx(). ".contains(c));
    let is_phrase = letters >= 10 && letter_runs(&text, 2) >= 2 && marks <= 6;
    let is_long_word = letters >= 14 && !text.contains(is_digit) && marks <= 3;
    !is_numeral && (is_phrase || is_long_word)
}

/// Splits a formula that is several pieces of arithmetic side by side. Its offsets are divided evenly among them.
fn side_by_side(formula: &Element) -> Option<Vec<Element>> {
    let parts = undelimit(&formula.content).split(r"\qquad").flat_map(|part| part.split(r"\quad"));
    let sums: Vec<_> = parts.map(trim).filter(|part| !part.is_empty()).collect();
    if sums.len() < 2 || !sums.iter().all(|sum| is_sum(sum)) {
        return None;
    }
    let total = sums.len() as i64;
    let step = (formula.end - formula.start) / total;
    let elements = (0..).zip(sums).map(|(index, sum)| {
        let start = formula.start + index * step;
        let end = if index + 1 == total { formula.end } else { start + step };
        Element::new(formula.category, formula.subtype, start..end, format!(r"\[ {sum} \]"))
    });
    Some(elements.collect())
}

fn is_sum(part: &str) -> bool {
    part.chars().count() <= LONGEST_SUM
        && contains_any(part, RELATIONS)
        && has_numbers(part)
        && !BEYOND_ARITHMETIC.split(' ').any(|command| part.contains(command))
}
