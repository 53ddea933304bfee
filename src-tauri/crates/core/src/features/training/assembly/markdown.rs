//! Writing a page's regions as Markdown.

use super::grouping::owners;
use crate::features::training::targets::fenced;
use crate::model::FoundRegion;

const BLANK_LINE: &str = "\n\n";
const LINE_BREAK: &str = "  \n";
/// A text that was read from a chart is noise if it has at most this many characters.
const CHART_NOISE: usize = 5;

/// The page as Markdown. `regions` are in reading order, their classes are layout labels, and their contents have been
/// through `clean_block`.
pub fn page_markdown(regions: &[FoundRegion]) -> String {
    let owners = owners(regions);
    let mut parts: Vec<Vec<&FoundRegion>> = vec![Vec::new(); regions.len()];
    for (region, owner) in regions.iter().zip(&owners) {
        if let Some(owner) = owner {
            parts[*owner].push(region);
        }
    }
    let leading = (0..regions.len()).filter(|at| owners[*at].is_none());
    joined(leading.map(|at| block(&regions[at], at + 1, &parts[at])), BLANK_LINE)
}

/// The texts that are not blank, trimmed and joined.
fn joined(texts: impl IntoIterator<Item = String>, separator: &str) -> String {
    let texts: Vec<String> = texts.into_iter().collect();
    texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty()).collect::<Vec<_>>().join(separator)
}

/// The region's content, with full-width letters and digits as ASCII.
fn prose(region: &FoundRegion) -> String {
    let narrow = |wide: char| match wide {
        '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' => char::from((u32::from(wide) - u32::from('！')) as u8 + b'!'),
        other => other,
    };
    region.content.iter().flat_map(|content| content.chars()).map(narrow).collect()
}

/// One region with the `parts` that belong to it. `place` is its number in the reading order, from 1.
fn block(region: &FoundRegion, place: usize, parts: &[&FoundRegion]) -> String {
    let content = region.content.as_deref().unwrap_or_default().trim().to_owned();
    let lines =
        |end: &str| joined(parts.iter().filter(|part| part.class.ends_with(end)).map(|part| prose(part)), LINE_BREAK);
    let captions = lines("caption");
    let footnotes = lines("footnote");
    match &*region.class {
        "page_number" | "page_footnote" | "aside_text" | "seal" | "unknown" | "equation_block" => String::new(),
        "list" => lines("text"),
        "image" => {
            let link = format!("![](images/{place}.png)");
            let figure = if footnotes.is_empty() { [link, captions] } else { [captions, link] };
            joined(figure.into_iter().chain([footnotes]), LINE_BREAK)
        }
        "table" => joined([captions, content, footnotes], BLANK_LINE),
        "code" if !content.is_empty() => joined([captions, fenced(&content, None)], LINE_BREAK),
        "code" | "algorithm" => joined([captions, content], LINE_BREAK),
        "char" if content.chars().count() <= CHART_NOISE => String::new(),
        "char" | "equation" => content,
        "title" if !content.is_empty() => format!("# {}", joined(prose(region).lines().map(str::to_owned), " ")),
        _ => prose(region),
    }
}
