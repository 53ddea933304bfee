//! The content score of a formula: each difference costs what it changes in the meaning.

use std::sync::LazyLock;

use ratex_parser::mhchem::chem_parse_str;
use regex::Regex;

use super::cell_text::with_scripts_in_latex;
use crate::align::{align, changes};
use crate::canonical::composed;
use crate::document::cdm::{Scanner, structure_parts};

/// What a difference costs, where a changed symbol costs 1.
const FONT: f64 = 0.1;
const PUNCTUATION: f64 = 0.3;
const ACCENT: f64 = 0.5;
const END_OF_STRUCTURE: f64 = 0.25;
/// The cost at which the score has halved. One wrong symbol spoils a formula, however long it is.
const HALVING_COST: f64 = 1.5;
/// A larger stretch of differences is not aligned part by part.
const MOST_PAIRS: usize = 250_000;
/// Chemistry is not expanded in a longer formula, which would take too long.
const LONGEST_CHEMISTRY_BYTES: usize = 2000;

const END: &str = "}}";
const ROW_END: &str = "row}";
const LABELLED_ARROWS: [(&str, &str); 4] =
    [(r"\xrightarrow{", "→"), (r"\xleftarrow{", "←"), (r"\xleftrightarrow{", "↔"), (r"\xrightleftharpoons{", "⇌")];
const ACCENTS: [&str; 9] =
    [r"\hat{", r"\bar{", r"\tilde{", r"\vec{", r"\dot{", r"\ddot{", r"\check{", r"\breve{", r"\underline{"];

/// From 0 to 1, where 1 is for the same formula in any notation.
pub fn formula_score(gt: &str, pred: &str) -> f64 {
    let [ours, theirs] = [gt, pred].map(|latex| folded(structure_parts(&in_plain_latex(latex))));
    if ours.is_empty() || theirs.is_empty() {
        return f64::from(gt.split_whitespace().eq(pred.split_whitespace()));
    }
    let differences = changes(&align(&ours, &theirs)).into_iter();
    let cost: f64 = differences.map(|change| cheapest_edits(&ours[change.left], &theirs[change.right])).sum();
    let size = [&ours, &theirs].map(|parts| parts.iter().map(|part| weight(part)).sum::<f64>());
    (1.0 - cost / size[0].max(size[1])).max(0.0) / (1.0 + cost / HALVING_COST)
}

/// The formula without a code fence or an equation's number, and with its scripts and its chemistry written out.
fn in_plain_latex(latex: &str) -> String {
    static AROUND: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*```\w*|```\s*$|\\q?quad\s*\(\d+(?:\.\d+)*[a-z]?\)(\s*(?:\$+|\\\])?\s*$)")
            .expect("a valid pattern")
    });
    with_chemistry_expanded(&with_scripts_in_latex(&AROUND.replace_all(&composed(latex), "$1")))
}

/// Writes each `\ce{…}` of the mhchem package out in plain LaTeX. One that cannot be read stays.
fn with_chemistry_expanded(latex: &str) -> String {
    let mut expanded = String::new();
    let mut scanner = Scanner::new(latex);
    while let Some(lexeme) = scanner.next() {
        if lexeme == r"\ce" && latex.len() <= LONGEST_CHEMISTRY_BYTES {
            let written = scanner.raw_argument();
            expanded += &format!("{{{}}}", chem_parse_str(written, "ce").as_deref().unwrap_or(written));
        } else {
            expanded += lexeme;
        }
    }
    expanded
}

/// The parts with one spelling for all that look alike, and without what only lays a formula out.
fn folded(parts: Vec<String>) -> Vec<String> {
    let mut folded = Vec::<String>::new();
    // For each open structure, whether its end is kept.
    let mut open = Vec::new();
    for part in parts {
        let is_layout = ["cell{", "stack{"].contains(&&*part);
        if part == "array{" || part == "array}" || part == " " || (part == END && open.pop() == Some(false)) {
            continue;
        }
        // An arrow that can carry a text, and carries none, is the plain arrow.
        if part == END
            && let Some(last) = folded.last_mut()
            && let Some((_, arrow)) = LABELLED_ARROWS.iter().find(|(command, _)| command == last)
        {
            *last = (*arrow).into();
            continue;
        }
        if part.len() > 1 && part.ends_with('{') && part != r"\{" {
            open.push(!is_layout);
        }
        if !is_layout {
            folded.push(spelling(&part).to_owned());
        }
    }
    while folded.last().is_some_and(|last| [".", ",", ";", ROW_END].contains(&&**last)) {
        folded.pop();
    }
    folded
}

fn spelling(part: &str) -> &str {
    match part {
        r"\overline{" => r"\bar{",
        r"\overrightarrow{" => r"\vec{",
        r"\dfrac{" | r"\tfrac{" | r"\cfrac{" => r"\frac{",
        "⟶" => "→",
        "⟵" => "←",
        "⟹" => "⇒",
        "⟸" => "⇐",
        "⟺" => "⇔",
        "⟷" => "↔",
        "⟼" => "↦",
        "∣" => "|",
        "‖" => "∥",
        "−" | "–" => "-",
        "∗" => "*",
        "·" | "∙" => "⋅",
        "⋯" | r"\dots" | r"\dotsc" | r"\dotsb" => "…",
        "⩽" | "≦" => "≤",
        "⩾" | "≧" => "≥",
        "ϵ" => "ε",
        "ϕ" => "φ",
        "ϑ" => "θ",
        "ϱ" => "ρ",
        "⊤" => "T",
        "∖" => "\\",
        other => other,
    }
}

/// A symbol without the font that is written before it, as in `\mathbfx`.
fn without_font(part: &str) -> &str {
    let last = part.char_indices().next_back().map_or(0, |(at, _)| at);
    if part.starts_with(r"\math") && !part.ends_with('{') { &part[last..] } else { part }
}

/// What it costs to drop or to add a part.
fn weight(part: &str) -> f64 {
    match part {
        END | ROW_END => END_OF_STRUCTURE,
        "." | "," | ";" | "⋅" => PUNCTUATION,
        _ if ACCENTS.contains(&part) => ACCENT,
        _ => 1.0,
    }
}

fn replacing(ours: &str, theirs: &str) -> f64 {
    match () {
        () if ours == theirs => 0.0,
        () if spelling(without_font(ours)) == spelling(without_font(theirs)) => FONT,
        () => weight(ours).max(weight(theirs)),
    }
}

/// The least cost of turning one stretch of parts into the other.
fn cheapest_edits(ours: &[String], theirs: &[String]) -> f64 {
    if ours.len() * theirs.len() > MOST_PAIRS {
        return ours.len().max(theirs.len()) as f64;
    }
    let mut costs = vec![0.0];
    theirs.iter().for_each(|part| costs.push(costs[costs.len() - 1] + weight(part)));
    for our in ours {
        let mut diagonal = costs[0];
        costs[0] += weight(our);
        for (at, their) in theirs.iter().enumerate() {
            let dropped_or_added = (costs[at + 1] + weight(our)).min(costs[at] + weight(their));
            let cheapest = dropped_or_added.min(diagonal + replacing(our, their));
            diagonal = std::mem::replace(&mut costs[at + 1], cheapest);
        }
    }
    costs[theirs.len()]
}
