//! Splits a formula into its rows, as the evaluator does.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::document::normalise::{undelimit, untag};

const ENVIRONMENTS: &str =
    r"array|aligned|split|gathered|cases|(?:align|alignedat|gather|multline|flalign|eqnarray)\*?";
const ARROWS: &str =
    "Rightarrow|Leftrightarrow|Longrightarrow|Longleftrightarrow|implies|therefore|uparrow|downarrow|Updownarrow";

static LEFT_BRACE: LazyLock<Regex> = pattern!(r"^\\left\s*(?:\\\{{|\.)\s*");
static RIGHT_BRACE: LazyLock<Regex> = pattern!(r"\\right\s*(?:\\\}}|\.)$");
static OPENING: LazyLock<Regex> = pattern!(r"^\s*\\begin\{{({ENVIRONMENTS})\}}");
static NESTED: LazyLock<Regex> = pattern!(r"\\begin\{{(?:{ENVIRONMENTS})\}}");
static ARGUMENTS: LazyLock<Regex> = pattern!(r"^(?:\s*\{{[^{{}}]*\}})*");
static COLUMNS: LazyLock<Regex> = pattern!(r"^\s*\{{((?:[lcr|\s]|[@!]\{{\s*\}})*)\}}");
static LOGIC: LazyLock<Regex> =
    pattern!(r"\\(?:{ARROWS}|longrightarrow|longleftrightarrow|because|forall|exists)|单调|否定");
static CASE_LIKE: LazyLock<Regex> = pattern!(r"^[&\s]*(?:\(?\d|\\(?:{ARROWS}|leftarrow|rightarrow))");
static LABEL: LazyLock<Regex> = pattern!(r"\\label\s*\{{[^{{}}]*\}}");
static FINAL_TAG: LazyLock<Regex> = pattern!(r"\\tag\s*\*?\s*\{{[^{{}}]*\}}$");
static FINAL_NUMBER: LazyLock<Regex> =
    pattern!(r"(?:^|(?:\s|\\q?quad|\\enspace|\\[,;:])+)[(\[]\s*((?:[A-Za-z0-9.#-]|\\[A-Za-z#])+)\s*[)\]]$");
static CASES: LazyLock<Regex> = pattern!(r"(?s)\\begin\{{cases\}}(.*?)\\end\{{cases\}}");

/// Part of a formula, trimmed and without tags.
struct Span<'a> {
    source: &'a str,
    text: String,
}

/// Each row with its offset in code points. Empty where the formula is not split.
pub fn formula_rows(latex: &str) -> Vec<(usize, String)> {
    if !latex.contains(r"\\") {
        return Vec::new();
    }
    let bare = undelimit(latex);
    let rows = environment_rows(bare).unwrap_or_else(|| split(bare));
    if rows.len() < 2 {
        return Vec::new();
    }
    let mut counted = 0;
    let mut offset = 0;
    let place = |row: Span| {
        let start = row.source.as_ptr().addr() - latex.as_ptr().addr();
        offset += latex[std::mem::replace(&mut counted, start)..start].chars().count();
        (offset, format!(r"\[{}\]", row.text))
    };
    rows.into_iter().map(place).collect()
}

/// Writes a `cases` that lists steps of an argument as the braced array that ground truth uses for it.
pub fn logic_rewrite(latex: &str) -> Cow<'_, str> {
    if !latex.contains(r"\begin{cases}") {
        return latex.into();
    }
    CASES.replace_all(latex, |found: &Captures| {
        let body = &found[1];
        let after = &latex[found.get_match().end()..];
        let near = after.char_indices().nth(200).map_or(after, |(end, _)| &after[..end]);
        let is_logic = LOGIC.is_match(body) || LOGIC.is_match(near) || OPENING.is_match(after);
        if is_logic && first_ampersand(body).is_none() && split(body).len() > 1 {
            format!(r"\left\{{ \begin{{array}}{{l}} {} \end{{array}} \right.", body.trim())
        } else {
            found[0].to_owned()
        }
    })
}

/// Joins several formulas as the rows of one array.
pub fn array_of<'a>(formulas: impl Iterator<Item = &'a str>) -> String {
    let rows: Vec<String> = formulas.map(|formula| format!("{{{}}}", undelimit(formula))).collect();
    format!(r"\begin{{array}}{{l}} {} \end{{array}}", rows.join(r" \\ "))
}

fn environment_rows(bare: &str) -> Option<Vec<Span<'_>>> {
    if !bare.contains(r"\begin{") {
        return None;
    }
    let inner = LEFT_BRACE.find(bare).map_or(bare, |brace| &bare[brace.end()..]);
    let inner = RIGHT_BRACE.find(inner).map_or(inner, |brace| &inner[..brace.start()]);
    let opening = OPENING.captures(inner)?;
    let (inside, after) = close(&inner[opening[0].len()..], &opening[1])?;
    // Quirk::FirstRowEaten
    let body = &inside[ARGUMENTS.find(inside)?.end()..];
    let mut rows = split(body);
    if rows.len() < 2 || !may_split(&opening[1], inner.len() < bare.len(), inside, &rows) {
        return None;
    }
    let after = LABEL.replace_all(after, "");
    let after = without_final_labels(&after);
    if split(after).len() > 1 {
        return None;
    }
    if !after.is_empty() {
        rows.last_mut()?.text.extend([" ", after]);
    }
    Some(rows)
}

fn may_split(name: &str, braced: bool, inside: &str, rows: &[Span]) -> bool {
    let later = || rows[1..].iter().map(|row| row.text.as_str());
    let has_cases = || later().any(|row| CASE_LIKE.is_match(row));
    match name.trim_end_matches('*') {
        "cases" => rows.iter().all(|row| first_ampersand(&row.text).is_none()) && LOGIC.is_match(inside),
        "array" => {
            let Some(columns) = COLUMNS.captures(inside) else { return false };
            let columns: String = columns[1].matches(['l', 'c', 'r']).collect();
            let is_whole = columns == "cc" || (braced && !columns.contains(['c', 'r']));
            (1..=2).contains(&columns.len()) && !is_whole && !(NESTED.is_match(inside) && has_cases())
        }
        "aligned" | "align" | "alignedat" if braced => {
            let equations = rows.iter().filter(|row| first_ampersand(&row.text).is_some_and(|at| at > 0)).count();
            let has_words = |row: &str| [r"\text{", r"\mathrm{", r"\operatorname{"].iter().any(|c| row.contains(c));
            !(NESTED.is_match(inside) || equations > 1 || later().any(has_words) || has_cases())
        }
        "aligned" | "align" | "alignedat" => !(NESTED.is_match(inside) && has_cases()),
        _ => true,
    }
}

/// What lies before the end of an open environment, and what lies after.
fn close<'a>(text: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    let (begin, end) = (format!(r"\begin{{{name}}}"), format!(r"\end{{{name}}}"));
    let mut depth = 0;
    for (at, _) in text.match_indices('\\') {
        if text[at..].starts_with(&begin) {
            depth += 1;
        } else if let Some(after) = text[at..].strip_prefix(&end) {
            if depth == 0 {
                return Some((&text[..at], after));
            }
            depth -= 1;
        }
    }
    None
}

fn without_final_labels(text: &str) -> &str {
    let mut text = text.trim();
    while text.ends_with(['}', ')', ']']) {
        let is_argument = |label: &str| label.len() <= 3 && label.bytes().all(|byte| byte.is_ascii_lowercase());
        let number = || FINAL_NUMBER.captures(text).filter(|found| !is_argument(&found[1]));
        let Some(label) = FINAL_TAG.find(text).or_else(|| Some(number()?.get_match())) else { break };
        text = text[..label.start()].trim_end();
    }
    text
}

/// The offsets of each `&` and `\\` outside braces and environments.
fn separators(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let mut braces = 0usize;
    let mut environments = 0usize;
    let mut escaped = false;
    (0..bytes.len()).filter(move |&at| {
        if std::mem::take(&mut escaped) {
            return false;
        }
        escaped = bytes[at] == b'\\';
        match &bytes[at..] {
            [b'&', ..] | [b'\\', b'\\', ..] => return braces == 0 && environments == 0,
            [b'{', ..] => braces += 1,
            [b'}', ..] => braces = braces.saturating_sub(1),
            rest if rest.starts_with(br"\begin{") => environments += 1,
            rest if rest.starts_with(br"\end{") => environments = environments.saturating_sub(1),
            _ => {}
        }
        false
    })
}

fn first_ampersand(text: &str) -> Option<usize> {
    separators(text).find(|&at| text[at..].starts_with('&'))
}

fn split(text: &str) -> Vec<Span<'_>> {
    let last_bracket = text.rfind(']').unwrap_or(0);
    let mut sources = Vec::new();
    let mut start = 0;
    for at in separators(text).filter(|&at| text[at..].starts_with('\\')) {
        if at < start {
            continue;
        }
        sources.push(text[start..at].trim());
        start = at + 2 + usize::from(text[at + 2..].starts_with('*'));
        if text[start..].starts_with('[') && start < last_bracket {
            start += text[start..].find(']').map_or(0, |end| end + 1);
        }
    }
    sources.push(text[start..].trim());
    let spans = sources.into_iter().map(|source| Span { source, text: untag(source).trim().to_owned() });
    spans.filter(|span| !span.text.is_empty()).collect()
}
