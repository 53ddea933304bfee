//! The text around a change, to show it in one line.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::normalise::undelimit;
use super::page::MatchKind;

/// In characters, on each side.
const CONTEXT: usize = 40;

static ROW_BORDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)</?tr\b[^>]*>|<nl>|\|\s*\n").expect("a valid pattern"));
static CELL_BORDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\s*(?:<t[dh]\b[^>]*>|<[a-z]cel>|\|)\s*").expect("a valid pattern"));
static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("</?[a-zA-Z][^<>]*>").expect("a valid pattern"));

/// What stands before and after a span. In a formula that is all the rest of it. In a table it is the text of the same
/// row, with a tab between cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Excerpt {
    pub before: String,
    pub after: String,
}

impl Excerpt {
    /// `start` and `end` are in bytes.
    pub fn around(kind: MatchKind, text: &str, start: usize, end: usize) -> Self {
        let (before, after) = (&text[..start], &text[end..]);
        match kind {
            MatchKind::Text => Self::nearest(before, after),
            MatchKind::Table => {
                let before = ROW_BORDER.split(before).last().map(cells).unwrap_or_default();
                Self::nearest(
                    before.trim_start(),
                    ROW_BORDER.split(after).next().map(cells).unwrap_or_default().trim_end(),
                )
            }
            MatchKind::Formula => {
                let body = undelimit(text);
                let opening = text.find(body).unwrap_or(0);
                let closing = opening + body.len();
                Self { before: text[opening.min(start)..start].into(), after: text[end..closing.max(end)].into() }
            }
        }
    }

    fn nearest(before: &str, after: &str) -> Self {
        let start = before.char_indices().nth_back(CONTEXT - 1).map_or(0, |(at, _)| at);
        Self { before: before[start..].into(), after: after.chars().take(CONTEXT).collect() }
    }
}

fn cells(markup: &str) -> String {
    htmlize::unescape(TAG.replace_all(&CELL_BORDER.replace_all(markup, "\t"), "")).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn around(kind: MatchKind, text: &str, found: &str) -> [String; 2] {
        let start = text.find(found).unwrap();
        let Excerpt { before, after } = Excerpt::around(kind, text, start, start + found.len());
        [before, after]
    }

    #[test]
    fn a_cell_is_shown_in_its_row_and_a_symbol_in_its_formula() {
        let html = "<table><tr><td>x</td></tr><tr><td>a &amp; b</td><td><b>17</b> m</td><td>c</td></tr><tr><td>y</td></tr></table>";
        assert_eq!(around(MatchKind::Table, html, "17"), ["a & b\t", " m\tc"]);
        assert_eq!(around(MatchKind::Table, "<fcel>x<nl><fcel>a<fcel>17<nl>", "17"), ["a\t", ""]);
        assert_eq!(around(MatchKind::Formula, "$$ a - b $$", "-"), ["a ", " b"]);
    }
}
