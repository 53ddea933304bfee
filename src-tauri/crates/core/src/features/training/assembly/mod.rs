//! Assembling a page's Markdown from what a two-stage parser read in each region, by NaviDC-OCR's rules.

mod equations;
mod grouping;
mod markdown;

use errata_metrics::api;
pub use markdown::page_markdown;

use crate::base::error::Result;

/// The content of a region with this layout label, from what the model wrote. It fails only for a table over a size limit.
pub fn clean_block(label: &str, written: &str) -> Result<String> {
    Ok(match label {
        "table" => table(&api::otsl(written)?),
        "text" => text(written),
        "equation" => equations::clean(written),
        _ => written.to_owned(),
    })
}

fn table(html: &str) -> String {
    let tags = ["html", "body", "thead"].into_iter().flat_map(|name| [format!("<{name}>"), format!("</{name}>")]);
    tags.fold(html.to_owned(), |html, tag| html.replace(&tag, "")).replace("<table>", r#"<table border="1">"#)
}

/// The text with each inline formula trimmed inside and set off by spaces, if its dollar signs pair up.
fn text(written: &str) -> String {
    let text = written.replace("$$", "$");
    let dollars = text.match_indices('$').map(|(at, _)| at).filter(|at| !text[..*at].ends_with('\\'));
    let dollars: Vec<usize> = dollars.collect();
    let (spans, []) = dollars.as_chunks::<2>() else { return text };
    let mut spaced = String::new();
    let mut done = 0;
    let gap = |beside: Option<char>| if beside.is_some_and(|beside| !beside.is_whitespace()) { " " } else { "" };
    for &[open, close] in spans {
        spaced += &text[done..open];
        done = close + 1;
        let (before, after) = (gap(spaced.chars().next_back()), gap(text[done..].chars().next()));
        spaced.extend([before, "$", text[open + 1..close].trim(), "$", after]);
    }
    spaced + &text[done..]
}
