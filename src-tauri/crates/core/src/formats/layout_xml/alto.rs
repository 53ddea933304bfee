//! ALTO: blocks of lines of words. Each block is a region.

use std::collections::HashMap;

use errata_metrics::geometry::{Point, enclose};
use roxmltree::Node;
use serde_json::json;

use super::ParsedPage;
use super::spans::{Span, words_or_line};
use super::xml::{Source, children, descendants, name, number, text_of};
use crate::base::error::{Result, input_error};
use crate::base::limits::check_region_count;
use crate::files::values::Row;
use crate::formats::regions::{TEXT, add_word, is_picture, region_of_class, stated_size};
use crate::model::{Region, read_outline};

const BLOCKS: [&str; 3] = ["TextBlock", "Illustration", "GraphicalElement"];

/// A line's text. A word that is broken over two lines stays as it is printed, so `SUBS_CONTENT` is not read.
fn line_text(line: Node) -> String {
    let marks_gaps = children(line, "SP").next().is_some();
    let mut text = String::new();
    let mut has_gap = false;
    for part in line.children() {
        let content = part.attribute("CONTENT").unwrap_or_default();
        match name(part) {
            "SP" => has_gap = true,
            "String" if marks_gaps && !has_gap => text.push_str(content),
            "String" => add_word(&mut text, content, std::mem::take(&mut has_gap)),
            "HYP" => {
                // Some engines write the hyphen's code, or a soft hyphen, for the one that is printed.
                let hyphen = if ["", "\u{ad}", "45", "173"].contains(&content) { "-" } else { content };
                if !text.ends_with(hyphen) {
                    text.push_str(hyphen);
                }
            }
            _ => {}
        }
    }
    text
}

/// An element's outline. If it states none, it is the one that encloses its lines or words.
fn outline(node: Node, source: &Source) -> Result<Vec<Point>> {
    let polygon = children(node, "Shape").flat_map(|shape| children(shape, "Polygon")).next();
    if let Some((polygon, points)) = polygon.and_then(|polygon| Some((polygon, polygon.attribute("POINTS")?))) {
        return source.outline(points, polygon);
    }
    if let [Some(x), Some(y), Some(width), Some(height)] =
        ["HPOS", "VPOS", "WIDTH", "HEIGHT"].map(|key| number(node, key))
    {
        return read_outline(&json!([x, y, x + width, y + height])).map_err(|error| source.locate(error, node));
    }
    let parts = node.children().filter(|part| ["TextLine", "String"].contains(&name(*part)));
    let parts = parts.map(|part| outline(part, source)).collect::<Result<Vec<_>>>()?;
    let parts: Vec<&[Point]> = parts.iter().map(Vec::as_slice).filter(|part| !part.is_empty()).collect();
    Ok(enclose(&parts))
}

/// The boxes of a block's words or lines. One with a faulty outline is left out, since no score reads it.
fn spans(block: Node, source: &Source) -> Vec<Span> {
    let span = |node: Node, text: String| Span::new(text, outline(node, source).ok()?);
    let of_line = |line: Node| {
        let word = |word: Node| span(word, word.attribute("CONTENT")?.to_owned());
        words_or_line(children(line, "String").map(word), span(line, line_text(line)))
    };
    children(block, "TextLine").flat_map(of_line).collect()
}

fn region(block: Node, tags: &HashMap<&str, &str>, source: &Source) -> Result<Region> {
    let lines: Vec<String> = children(block, "TextLine").map(line_text).collect();
    let tagged = block.attribute("TAGREFS").and_then(|ids| ids.split_whitespace().find_map(|id| tags.get(id).copied()));
    let class = if name(block) == "TextBlock" { tagged } else { Some(name(block)) };
    let mut region = region_of_class(class, (!lines.is_empty()).then(|| lines.join("\n")));
    // ALTO has no cells and no LaTeX, so the lines of a table or a formula are scored as the text that they are.
    if region.content_key() != "text" || (is_picture(&region.class) && region.content.is_some()) {
        region.class = TEXT.into();
    }
    Ok(Region { id: block.attribute("ID").unwrap_or_default().into(), outline: outline(block, source)?, ..region })
}

fn units_per_inch(root: Node, source: &Source) -> Result<Option<f64>> {
    let Some(node) = descendants(root, "MeasurementUnit").next() else { return Ok(None) };
    match text_of(node).trim().to_lowercase().as_str() {
        "pixel" | "" => Ok(None),
        "mm10" => Ok(Some(254.0)),
        "inch1200" => Ok(Some(1200.0)),
        unit => {
            let error = input_error!(
                "`{unit}` is no unit of ALTO's. Write pixel, mm10 or inch1200.",
                "`{unit}` 不是 ALTO 的单位，请填写 pixel、mm10 或 inch1200。"
            );
            Err(source.locate(error, node))
        }
    }
}

pub(super) fn read(root: Node, source: &mut Source) -> Result<ParsedPage> {
    let page = source.only_page(root)?;
    let tags = children(root, "Tags").flat_map(|tags| tags.children());
    let tags = tags.filter_map(|tag| tag.attribute("ID").zip(tag.attribute("LABEL"))).collect();
    let mut blocks: Vec<Node> = page.descendants().filter(|node| BLOCKS.contains(&name(*node))).collect();
    check_region_count(blocks.len()).map_err(|error| source.locate(error, page))?;
    let listed = children(root, "ReadingOrder").flat_map(|order| descendants(order, "ElementRef"));
    let places: HashMap<&str, usize> =
        listed.filter_map(|entry| entry.attribute("REF")).flat_map(str::split_whitespace).zip(0..).collect();
    let place = |block: &Node| block.ancestors().find_map(|node| places.get(node.attribute("ID")?)).copied();
    blocks.sort_by_cached_key(|block| place(block).unwrap_or(usize::MAX));
    let image = descendants(root, "fileName").next().map(|node| text_of(node).trim().to_owned());
    Ok(ParsedPage {
        image: image.filter(|name| !name.is_empty()),
        size: stated_size(["WIDTH", "HEIGHT"].map(|side| number(page, side))),
        units_per_inch: units_per_inch(root, source)?,
        is_recognised: descendants(page, "String").any(|word| number(word, "WC").is_some_and(|sure| sure < 1.0)),
        spans: blocks.iter().map(|block| spans(*block, source)).collect(),
        regions: blocks
            .into_iter()
            .map(|block| Ok((region(block, &tags, source)?, Row::new())))
            .collect::<Result<_>>()?,
    })
}
