//! The code and paragraphs that remain once tables and formulas are taken.

use std::sync::LazyLock;

use regex::Regex;

use super::{Category, Element, Page, Subtype, html, length, pattern, ranges, rescue};
use crate::document::normalise::chars::{is_word, trim};
use crate::document::normalise::spans::{self, Reach};

static FENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)```[\p{L}\p{N}_]+\n.*?```"));

pub fn take(page: &mut Page) {
    // The pattern is slow to compile and few pages need it.
    if page.text.contains("```") {
        page.take(&ranges(&FENCE, &page.text), |fence, place| {
            let (_, body) = fence.strip_suffix("```")?.split_once('\n')?;
            Some(Element::new(Category::Text, Some(Subtype::Code), place, trim(body)))
        });
    }
    let text = without_text_commands(&page.text);
    let mut end = 0;
    for piece in text.split(if text.contains("\n\n") { "\n\n" } else { "\n" }) {
        // Quirk::TextOffsetsDrift
        let place = end..end + length(piece);
        end = place.end;
        let content = paragraph(piece);
        if !content.is_empty() {
            let formula = rescue::offer(&content, Subtype::TextFormula, place.clone());
            page.elements.push(Element::new(Category::Text, Some(Subtype::TextBlock), place, content));
            page.elements.extend(formula);
        }
    }
}

fn without_text_commands(text: &str) -> String {
    [r"\title{", r"\text{", r"\section{", r"\section*{"].into_iter().fold(text.to_owned(), |text, opener| {
        spans::replace(&text, &[(opener, "}")], Reach::AcrossLines, |span| {
            if opener == r"\text{" || span.inner.contains('\n') { trim(span.inner) } else { span.inner }
        })
    })
}

fn paragraph(piece: &str) -> String {
    let lines = trimmed_lines(piece);
    if !starts_with_division(&lines) || lines.contains("<table") {
        return lines;
    }
    let visible = trimmed_lines(&html::visible_text(&lines));
    if visible.is_empty() { lines } else { visible }
}

fn trimmed_lines(text: &str) -> String {
    text.split('\n').map(trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

fn starts_with_division(text: &str) -> bool {
    let tag = text.strip_prefix("</").or(text.strip_prefix('<'));
    let name = tag.and_then(|tag| tag.split(|c| !is_word(c)).next());
    name.is_some_and(|name| name.eq_ignore_ascii_case("div") || name.eq_ignore_ascii_case("dir"))
}
