//! A cell's content: converting it to plain text or to the other notation, and escaping it so that it stays in its
//! cell.

use std::borrow::Cow;

use super::Notation;
use super::html_reader::{HtmlTable, is_structural};
use crate::document::Flaw;
use crate::document::normalise::chars::{is_space, shrink_spaces};
use crate::document::table::limits::flaw;
use crate::document::table::otsl::words;
use crate::document::table::tags::{Kind, Tag, tags};

/// The tags that mean the same in an OTSL cell, since scoring reads them as tags there too.
const INLINE: [&str; 14] = ["a", "b", "br", "code", "div", "em", "i", "img", "p", "span", "strong", "sub", "sup", "u"];

/// Rewrites HTML. A tag for which `kept` returns a string becomes that string, and everything between such tags goes
/// through `text`.
fn rewrite<'a>(
    html: &'a str,
    text: impl Fn(&'a str) -> Cow<'a, str>,
    kept: impl Fn(&Tag) -> Option<&'a str>,
) -> String {
    let mut written = String::new();
    let mut reached = 0;
    for tag in if html.contains('<') { tags(html) } else { Vec::new() } {
        if let Some(source) = kept(&tag) {
            written.extend([&*text(&html[reached..tag.bytes.start]), source]);
            reached = tag.bytes.end;
        }
    }
    written + &text(&html[reached..])
}

fn otsl_as_html(content: &str) -> String {
    rewrite(content, htmlize::escape_text, |tag| {
        let source = &content[tag.bytes.clone()];
        // In `a<b and c>d` the would-be attributes have no values.
        let is_inline =
            INLINE.contains(&tag.name.as_str()) && tag.attributes.iter().all(|(_, value)| !value.is_empty());
        (is_inline || source.starts_with("<!--") && source.ends_with("-->")).then_some(source)
    })
}

/// A cell's content as plain text. Line breaks become newlines, and other white space is collapsed.
pub fn plain_text(content: &str, notation: Notation) -> String {
    let html = if notation == Notation::Otsl { Cow::Owned(otsl_as_html(content)) } else { Cow::Borrowed(content) };
    let on_one_line = |text| Cow::Owned(htmlize::unescape(text).replace('\n', " "));
    let text = rewrite(&html, on_one_line, |tag| match (tag.name.as_str(), tag.kind) {
        ("br", _) | ("p" | "div" | "li" | "tr", Kind::End) => Some("\n"),
        ("td" | "th", _) => Some(" "),
        _ => Some(""),
    });
    text.trim_matches(is_space).split('\n').map(shrink_spaces).collect::<Vec<_>>().join("\n")
}

/// The content that shows as this text.
pub fn from_plain_text(text: &str, notation: Notation) -> Result<String, Flaw> {
    let escaped = if notation == Notation::Html { htmlize::escape_text(text) } else { text.into() };
    confine(&escaped.lines().collect::<Vec<_>>().join("<br>"), notation)
}

pub fn convert(content: &str, to: Notation) -> Result<String, Flaw> {
    match to {
        Notation::Html => Ok(otsl_as_html(content)),
        Notation::Otsl => confine(&rewrite(content, htmlize::unescape, |tag| Some(&content[tag.bytes.clone()])), to),
    }
}

/// Makes content safe to write in a cell. HTML is escaped where needed. OTSL has no escapes, so content with one of its
/// tokens is refused.
pub fn confine(content: &str, notation: Notation) -> Result<String, Flaw> {
    if notation == Notation::Html {
        return Ok(confine_html(content));
    }
    match words(content).first().map(|word| word.token.source()) {
        None => Ok(content.trim_matches(is_space).to_owned()),
        Some(token) => Err(flaw(
            format!("A cell in OTSL cannot hold {token}, which is one of its tokens."),
            format!("OTSL 单元格中不能含有 {token}，它是 OTSL 的标记符。"),
        )),
    }
}

pub fn confine_html(content: &str) -> String {
    let stays_inside = || {
        let table = format!("<table><td>{content}</td></table>");
        HtmlTable::read(&table).is_ok_and(|table| table.grid.cells.first().is_some_and(|cell| cell.content == content))
    };
    if !content.contains('<') || stays_inside() {
        return content.to_owned();
    }
    let is_harmless = |tag: &Tag| tag.kind != Kind::Comment && !is_structural(&tag.name);
    rewrite(
        content,
        |text| text.replace('<', "&lt;").into(),
        |tag| is_harmless(tag).then(|| &content[tag.bytes.clone()]),
    )
}
