//! Finds formulas that a model wrote as plain text, in a table cell or as the description of an image.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Category, Element, Page, Subtype, pattern, ranges};
use crate::document::normalise::chars::{
    contains_any, count, is_cjk, is_digit, is_space, letter_runs, shrink_spaces, trim,
};
use crate::document::normalise::spans::{self, MATH, Reach};

const LONGEST_TEXT: usize = 220;
pub const LONGEST_CELL: usize = 120;

const OPERATOR_SIGNS: &str = "=<>≤≥≈÷×±∑∫√→^_□△…%/+-";
const OPERATOR_COMMANDS: &str =
    "frac sqrt sum int prod times div square cdots left right approx xrightarrow longrightarrow";
const ARITHMETIC: &[&str] = &["=", "+", "-", "×", "÷", "/", "≈", r"\times", r"\div", r"\approx"];
const REACTION_ARROWS: &[&str] = &[r"\xrightarrow", r"\longrightarrow"];
/// "Redox reaction", which textbooks print under the arrow.
const REDOX: &str = "氧化还原反应";
const LATEX_FORMS: &[(char, &str)] = &[
    ('…', r" \cdots "),
    ('×', r" \times "),
    ('÷', r" \div "),
    ('≤', r" \leq "),
    ('≥', r" \geq "),
    ('≠', r" \neq "),
    ('≈', r" \approx "),
    ('□', r" \square "),
    ('△', r" \triangle "),
    ('（', "("),
    ('）', ")"),
    ('［', "["),
    ('］', "]"),
];

static IMAGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"!\[.*?\]\(.*?\)"));

pub fn take_images(page: &mut Page) {
    page.take(&ranges(&IMAGE, &page.text), |image, place| {
        let (description, _) = image.strip_prefix("![")?.split_once("](")?;
        offer(description, Subtype::ImageFormula, place)
    });
}

/// The text as a formula element, if it looks like a formula.
pub fn offer(text: &str, subtype: Subtype, place: Range<i64>) -> Option<Element> {
    let content = as_latex(&bare_formula(text)?);
    let category = if contains_any(&content, REACTION_ARROWS) { Category::Formula } else { Category::FormulaRescue };
    Some(Element::new(category, Some(subtype), place, content))
}

pub fn cell_formula(cell: &str) -> Option<String> {
    if !has_numbers(cell) || !contains_any(cell, ARITHMETIC) {
        return None;
    }
    Some(as_latex(&bare_formula(cell)?))
}

pub fn has_numbers(text: &str) -> bool {
    count(text, is_digit) >= 2 || text.contains(r"\frac")
}

/// The text without math delimiters, if it looks like a formula.
pub fn bare_formula(text: &str) -> Option<String> {
    let text = shrink_spaces(text);
    if text.is_empty() || text.chars().count() > LONGEST_TEXT {
        return None;
    }
    let had_math = !spans::find(&text, MATH, Reach::AcrossLines).is_empty();
    let bare = ["$", r"\[", r"\]", r"\(", r"\)"].iter().fold(text, |text, delimiter| text.replace(delimiter, " "));
    let size = count(&bare, |c| !is_space(c));
    let operators = operator_count(&bare);
    let words = letter_runs(&bare, 4);
    let chinese = count(&bare, is_cjk);

    let is_mostly_math = had_math && operators >= 1 && prose_length(&bare) <= 18;
    let has_gap_to_fill = contains_any(&bare, &["□", r"\square"]) && words <= 1 && size <= 80;
    let is_reaction = (bare.contains('→') || contains_any(&bare, REACTION_ARROWS)) && chinese <= 24 && size <= 120;
    let is_arithmetic = operators >= 2 && bare.contains(is_digit) && words <= 2 && chinese <= 12 && size <= 100;
    let is_algebra = operators >= 3 && words == 0 && chinese <= 18 && size <= 80;
    (is_mostly_math || has_gap_to_fill || is_reaction || is_arithmetic || is_algebra).then_some(bare)
}

fn operator_count(text: &str) -> usize {
    let is_operator = |command: &&str| OPERATOR_COMMANDS.split(' ').any(|name| command.starts_with(name));
    count(text, |c| OPERATOR_SIGNS.contains(c)) + text.split('\\').skip(1).filter(is_operator).count()
}

/// How many characters are not commands, digits, spaces or signs.
fn prose_length(text: &str) -> usize {
    let prose = |part: &str| count(part, |c| !is_digit(c) && !is_space(c) && !"=<>≤≥÷×±∑∫√^_□△…%/()+-".contains(c));
    let after_backslash = |part: &str| {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        prose(rest) + usize::from(rest.len() == part.len())
    };
    let mut parts = text.split('\\');
    parts.next().map_or(0, prose) + parts.map(after_backslash).sum::<usize>()
}

fn as_latex(bare: &str) -> String {
    let mut latex = String::new();
    for c in bare.chars() {
        match LATEX_FORMS.iter().find(|(sign, _)| *sign == c) {
            Some((_, form)) => latex += form,
            None if matches!(c, '%' | '&') && !latex.ends_with('\\') => latex.extend(['\\', c]),
            None => latex.push(c),
        }
    }
    let first_arrow = spans::find(&latex, &[(r"\xrightarrow{", "}")], Reach::AcrossLines).into_iter().take(1);
    let latex = shrink_spaces(&spans::splice(&latex, first_arrow.map(|span| (span.range, labelled_arrow(span.inner)))));
    if latex.starts_with(r"\begin{") { latex } else { format!(r"\[ {latex} \]") }
}

fn labelled_arrow(label: &str) -> String {
    let arrow = |label: &str| match trim(label) {
        words if !words.is_empty() && !words.contains('\\') => format!(r"\xrightarrow{{\text{{{words}}}}}"),
        latex => format!(r"\xrightarrow{{{latex}}}"),
    };
    match trim(label).strip_suffix(REDOX) {
        Some(above) => format!(r" \underset{{\text{{{REDOX}}}}}{{{}}} ", arrow(above)),
        None => format!(" {} ", arrow(label)),
    }
}
