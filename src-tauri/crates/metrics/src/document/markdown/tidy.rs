//! Cleans a page before it is split: removes code fences and HTML wrappers, and shortens long blanks.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;
use crate::document::normalise::chars::shrink_spaces;
use crate::document::normalise::spans::{self, DOLLARS, PARENTHESES, Reach};
use crate::document::normalise::without_each;

const SHORTEST_DESCRIPTION: usize = 24;
const DESCRIPTION_OPENINGS: &[&str] =
    &["the image ", "the figure ", "the diagram ", "diagram:", "[diagram:", "[image:", "qr code "];

static PAGE_FENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^```(?:markdown|html|latex)\n?"));
static CLOSING_FENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)```\n?$"));
static LONG_RUN: LazyLock<Regex> = LazyLock::new(|| pattern("(_{4})_+|( {4}) +"));
static BLANK_LINE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\n[\s\x1c-\x1f]*\n"));

pub fn tidy(markdown: &str) -> String {
    let opened = PAGE_FENCE.replace_all(markdown, "");
    // Quirk::FenceLanguageKept
    let unfenced = CLOSING_FENCE.replace_all(&opened, "");
    let shrunk = LONG_RUN.replace_all(&unfenced, "$1$2").into_owned();
    let text = without_each(shrunk, ["<html>", "</html>", "<body>", "</body>"]);
    let separators = BLANK_LINE.find_iter(&text).map(|found| found.as_str()).chain([""]);
    let blocks = BLANK_LINE.split(&text).map(without_math_if_description);
    blocks.zip(separators).flat_map(|(block, separator)| [block, separator.into()]).collect()
}

/// Removes the math delimiters from a model's description of a picture, whose symbols are not formulas of the page.
fn without_math_if_description(block: &str) -> Cow<'_, str> {
    let plain = shrink_spaces(block).to_lowercase();
    let is_description = DESCRIPTION_OPENINGS.iter().any(|opening| plain.starts_with(opening))
        && plain.chars().count() >= SHORTEST_DESCRIPTION;
    if !is_description {
        return block.into();
    }
    let unwrap = |text: &str, delimiters| spans::replace(text, &[delimiters], Reach::AcrossLines, |span| span.inner);
    unwrap(&unwrap(block, PARENTHESES), DOLLARS).into()
}
