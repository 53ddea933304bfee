//! Tests for input that the evaluator does not convert as LaTeX: prose, and malformed markup.

use super::chars::{command_count, contains_any, count, is_space, letter_runs, trim};

const LONGEST_LATEX: usize = 8000;
const MATH_COMMANDS: &[&str] =
    &[r"\frac", r"\sqrt", r"\left", r"\right", r"\begin", r"\end", r"\sum", r"\int", r"\alpha", r"\beta"];

/// Whether a text has too little markup, for its number of words, to be LaTeX.
pub(super) fn is_plain(text: &str) -> bool {
    let words = letter_runs(text, 3);
    let commands = command_count(text);
    let math_signals = count(text, |c| "{}$^_".contains(c));
    let text_signals = count(text, |c| "&%#".contains(c));
    let signals = math_signals + text_signals + count(text, |c| c == '=');
    let ends_in_backslash = text.ends_with('\\') && !text.ends_with(r"\\");
    let is_prose = text.chars().count() >= 32
        && words >= 6
        && count(text, |c| c == ' ') >= 5
        && math_signals == 0
        && commands + text_signals <= 2
        && !contains_any(text, MATH_COMMANDS);
    !text.contains(['\\', '{', '}', '$'])
        || (commands == 0 && (signals == 0 || ends_in_backslash || (words >= 2 && signals <= 1)))
        || (words >= 4 && commands <= 1 && signals <= 2)
        || is_prose
}

/// Whether LaTeX is too long, or has unbalanced braces, environments or delimiters.
pub fn is_malformed(latex: &str) -> bool {
    latex.chars().nth(LONGEST_LATEX).is_some() || !is_balanced(latex)
}

fn is_balanced(latex: &str) -> bool {
    let [mut braces, mut fences, mut parentheses, mut brackets, mut dollars] = [0; 5];
    let mut environments = Vec::new();
    let mut rest = latex;
    while let Some(at) = rest.find(['\\', '{', '}', '$']) {
        let (token, after) = rest[at..].split_at(token_length(&rest[at..]));
        rest = after;
        match (token, environment_name(rest)) {
            ("{", _) => braces += 1,
            ("}", _) if braces == 0 => return false,
            ("}", _) => braces -= 1,
            ("$", _) => dollars ^= 1,
            (r"\left", _) => fences += 1,
            (r"\right", _) => fences -= 1,
            (r"\(", _) => parentheses += 1,
            (r"\)", _) => parentheses -= 1,
            (r"\[", _) => brackets += 1,
            (r"\]", _) => brackets -= 1,
            (r"\begin", Some(name)) => environments.push(name),
            (r"\end", Some(name)) if environments.pop() != Some(name) => return false,
            _ => {}
        }
    }
    [braces, fences, parentheses, brackets, dollars] == [0; 5] && environments.is_empty()
}

/// The length in bytes of the command or the ASCII character that `latex` starts with.
fn token_length(latex: &str) -> usize {
    let Some(name) = latex.strip_prefix('\\') else { return 1 };
    let letters = name.bytes().take_while(u8::is_ascii_alphabetic).count();
    1 + letters.max(name.chars().next().map_or(0, char::len_utf8))
}

fn environment_name(after_command: &str) -> Option<&str> {
    let group = after_command.trim_start_matches(is_space).strip_prefix('{')?;
    let end = group.find(['{', '}'])?;
    group[end..].starts_with('}').then(|| trim(&group[..end]))
}
