//! Removes math delimiters, equation tags and other commands from a formula.

use std::collections::HashMap;

use super::chars::{is_space, trim};
use super::spans::{BRACKETS, DOLLARS, DOUBLE_DOLLARS, PARENTHESES, splice};

pub fn undelimit(latex: &str) -> &str {
    let mut latex = trim(latex);
    while let Some(inner) = [DOUBLE_DOLLARS, BRACKETS, PARENTHESES, DOLLARS]
        .iter()
        .find_map(|(opener, closer)| latex.strip_prefix(opener)?.strip_suffix(closer))
    {
        latex = trim(inner);
    }
    latex
}

pub fn untag(latex: &str) -> String {
    let untagged = without_command(latex, r"\tag", |rest| {
        let rest = rest.trim_start_matches(is_space);
        rest.strip_prefix('*').unwrap_or(rest).trim_start_matches(is_space)
    });
    super::without_each(untagged, [r"\notag", r"\nonumber"])
}

/// Deletes a command with its balanced argument. `skip` passes over what may stand between the two.
pub(super) fn without_command(latex: &str, command: &str, skip: impl Fn(&str) -> &str) -> String {
    if !latex.contains(command) {
        return latex.to_owned();
    }
    let closers = closing_braces(latex);
    let mut deleted = 0;
    let uses = latex.match_indices(command).filter_map(|(start, _)| {
        if start < deleted {
            return None;
        }
        let opener = latex.len() - skip(&latex[start + command.len()..]).len();
        deleted = closers.get(&opener)? + 1;
        Some((start..deleted, ""))
    });
    splice(latex, uses)
}

/// A map from the offset of each `{` to that of its `}`.
fn closing_braces(latex: &str) -> HashMap<usize, usize> {
    let mut open = Vec::new();
    let mut closers = HashMap::new();
    let mut bytes = latex.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'{' => open.push(offset),
            b'}' => closers.extend(open.pop().map(|opener| (opener, offset))),
            _ => {}
        }
    }
    closers
}
