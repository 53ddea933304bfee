//! The evaluator's clean-up of a prediction. Where a matrix is involved, the cleaned form is scored too.

use std::sync::LazyLock;

use regex::Regex;

use super::faults::{MAX_CHARACTERS, MAX_DEPTH};
use super::scanner::Scanner;
use super::vocabulary::{self, Role};

static MATRIX: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\begin\s*\{(?:[pbBvV]|small)?matrix\*?\}").unwrap());
static ARRAY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\begin\s*\{array\}").unwrap());

/// The prediction without font commands and with its environments tidied. None if neither formula is like a matrix, or
/// if cleaning changes nothing.
pub fn cleaned_prediction(gt: &str, pred: &str) -> Option<String> {
    if pred.chars().nth(MAX_CHARACTERS).is_some() || !(is_like_matrix(gt) || is_like_matrix(pred)) {
        return None;
    }
    Some(tidied(&without_fonts(pred), 0)).filter(|cleaned| cleaned != pred && !cleaned.is_empty())
}

fn is_like_matrix(latex: &str) -> bool {
    MATRIX.is_match(latex) || (ARRAY.is_match(latex) && (latex.contains('&') || latex.contains(r"\left[")))
}

/// Removes font commands. As in the evaluator, no space is left behind, so `\cdot\mathbf{B}` becomes the unknown
/// `\cdotB`.
fn without_fonts(latex: &str) -> String {
    let mut scanner = Scanner::new(latex);
    let mut plain = String::new();
    let mut braces_kept = Vec::new();
    while let Some(lexeme) = scanner.next() {
        match lexeme {
            _ if vocabulary::role(lexeme) == Some(Role::Font) && scanner.take_if("{") => braces_kept.push(false),
            "{" => {
                braces_kept.push(true);
                plain += lexeme;
            }
            "}" if braces_kept.pop() == Some(false) => {}
            r"\dfrac" | r"\tfrac" => plain += r"\frac",
            _ => plain += lexeme,
        }
    }
    plain
}

fn tidied(latex: &str, depth: usize) -> String {
    if depth > MAX_DEPTH {
        return latex.into();
    }
    let mut scanner = Scanner::new(latex);
    let mut tidy = String::new();
    while let Some(lexeme) = scanner.next() {
        let mut ahead = scanner;
        match (lexeme == r"\begin").then(|| environment(&mut ahead, depth)) {
            Some(Some(environment)) => {
                tidy += &environment;
                scanner = ahead;
            }
            Some(None) => return tidy + lexeme + scanner.rest(),
            None => tidy += lexeme,
        }
    }
    tidy
}

/// Reads and tidies the environment after a `\begin`. None if it never ends.
fn environment(scanner: &mut Scanner, depth: usize) -> Option<String> {
    let name = scanner.raw_argument();
    let columns = (name == "array").then(|| scanner.raw_argument().trim());
    let cell = |cell: &str| tidied(unbraced(cell), depth + 1);
    let mut rows: Vec<Vec<String>> = rows(scanner)?.iter().map(|row| row.iter().copied().map(cell).collect()).collect();
    scanner.raw_argument();
    let is_empty = |row: &Vec<String>| row.iter().all(String::is_empty);
    while rows.pop_if(|row| is_empty(row)).is_some() {}
    let rows: Vec<_> = rows.iter().skip_while(|row| is_empty(row)).map(|row| row.join("&")).collect();
    if columns == Some("l") && rows.len() > 1 && rows.iter().all(|row| is_like_matrix(row)) {
        return Some(rows.join(r" \qquad "));
    }
    let columns = columns.map(|columns| format!("{{{columns}}}")).unwrap_or_default();
    Some(format!(r"\begin{{{name}}}{columns}{}\end{{{name}}}", rows.join(r"\\")))
}

/// The cells up to the matching `\end`.
fn rows<'a>(scanner: &mut Scanner<'a>) -> Option<Vec<Vec<&'a str>>> {
    let mut rows = Vec::new();
    let mut cells = Vec::new();
    let mut start = scanner.at;
    let mut depth = 0;
    loop {
        let cell = scanner.since(start);
        match scanner.next()? {
            separator @ ("&" | r"\\" | r"\end") if depth == 0 => {
                cells.push(cell);
                start = scanner.at;
                if separator != "&" {
                    rows.push(std::mem::take(&mut cells));
                }
                if separator == r"\end" {
                    return Some(rows);
                }
            }
            "{" | r"\begin" => depth += 1,
            "}" | r"\end" => depth -= 1,
            _ => {}
        }
    }
}

fn unbraced(cell: &str) -> &str {
    let mut cell = cell.trim();
    for _ in 0..MAX_DEPTH {
        let mut scanner = Scanner::new(cell);
        let inner = scanner.raw_argument();
        if !cell.starts_with('{') || inner.len() + 2 != cell.len() {
            break;
        }
        cell = inner.trim();
    }
    cell
}
