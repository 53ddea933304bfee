//! PAGE XML: regions of lines of words of glyphs, with text at any of those levels.

use std::collections::{BTreeSet, HashMap, HashSet};

use errata_metrics::geometry::Point;
use roxmltree::Node;

use super::spans::{Span, words_or_line};
use super::xml::{Source, children, descendants, name, number, text_of};
use super::{ParsedPage, page_table};
use crate::base::error::Result;
use crate::base::limits::check_region_count;
use crate::base::message::localised;
use crate::files::values::Row;
use crate::formats::regions::{TEXT, add_word, is_picture, region_of_class, stated_size};
use crate::model::Region;

fn is_region(node: Node) -> bool {
    name(node).ends_with("Region") || name(node) == "TableCell"
}

/// An element's main `TextEquiv`, which is the one with the lowest index. One with no index comes last.
fn main_reading<'a, 'text>(node: Node<'a, 'text>) -> Option<Node<'a, 'text>> {
    let index = |reading: &Node| number(*reading, "index").unwrap_or(f64::INFINITY);
    children(node, "TextEquiv").min_by(|a, b| index(a).total_cmp(&index(b)))
}

fn own_text(node: Node) -> Option<String> {
    let reading = main_reading(node)?;
    let texts = children(reading, "Unicode").chain(children(reading, "PlainText"));
    texts.map(text_of).find(|text| !text.trim().is_empty())
}

fn word_text(word: Node) -> String {
    own_text(word).unwrap_or_else(|| children(word, "Glyph").filter_map(own_text).collect())
}

fn line_text(line: Node) -> String {
    own_text(line).unwrap_or_else(|| {
        let mut text = String::new();
        for word in children(line, "Word") {
            add_word(&mut text, &word_text(word), false);
        }
        text
    })
}

/// A value in the attribute `custom`, where Transkribus and eScriptorium write such as `structure {type:heading;}`.
fn custom<'a>(node: Node<'a, '_>, group: &str, key: &str) -> Option<&'a str> {
    let values = node.attribute("custom")?.split_once(group)?.1.split('}').next()?;
    values.split_once(&format!("{key}:"))?.1.split(';').next().map(str::trim)
}

/// The place that a line or a region states for itself among its siblings.
fn own_index(node: Node) -> Option<i64> {
    number(node, "index").map(|index| index as i64).or_else(|| custom(node, "readingOrder", "index")?.parse().ok())
}

/// Sorts siblings by their own indices, if each has one.
fn sort_by_own_index(nodes: &mut [Node]) {
    if nodes.iter().all(|node| own_index(*node).is_some() && node.parent() == nodes[0].parent()) {
        nodes.sort_by_key(|node| own_index(*node));
    }
}

fn lines_text(region: Node) -> Option<String> {
    let mut lines: Vec<Node> = children(region, "TextLine").collect();
    sort_by_own_index(&mut lines);
    Some(Vec::from_iter(lines.into_iter().map(line_text)).join("\n")).filter(|text| !text.trim().is_empty())
}

/// A region's own text, or else that of its lines. The own text of a region that holds others is ignored, since it only
/// repeats theirs.
fn region_text(region: Node) -> Option<String> {
    let has_text = |inner: Node| is_region(inner) && region_text(inner).is_some();
    match own_text(region) {
        Some(text) if !region.children().any(has_text) => Some(text),
        _ => lines_text(region),
    }
}

fn outline(region: Node, source: &Source) -> Result<Vec<Point>> {
    let Some(coords) = children(region, "Coords").next() else { return Ok(Vec::new()) };
    // Before 2013 each point was an element.
    let listed = children(coords, "Point").flat_map(|point| [point.attribute("x"), point.attribute("y")]).flatten();
    source.outline(&Vec::from_iter(coords.attribute("points").into_iter().chain(listed)).join(" "), coords)
}

/// The boxes of a region's words or lines. One with a faulty outline is left out, since no score reads it.
fn spans(region: Node, source: &Source) -> Vec<Span> {
    let span = |node: Node, text: String| Span::new(text, outline(node, source).ok()?);
    let of_line = |line: Node| {
        let words = children(line, "Word").map(|word| span(word, word_text(word)));
        words_or_line(words, span(line, line_text(line)))
    };
    let has_parts = holds_its_parts(region);
    let lines = region.descendants().filter(|inner| name(*inner) == "TextLine");
    lines.filter(|line| has_parts || line.parent() == Some(region)).flat_map(of_line).collect()
}

fn class<'a>(region: Node<'a, '_>) -> Option<&'a str> {
    let custom = || custom(region, "structure", "type");
    match name(region) {
        "TextRegion" | "TableCell" => region.attribute("type").or_else(custom).filter(|class| !class.is_empty()),
        other => other.strip_suffix("Region"),
    }
}

/// Adds the ids of the regions in a group of the reading order.
fn add_in_order<'a>(group: Node<'a, '_>, ids: &mut Vec<&'a str>) {
    ids.extend(group.attribute("regionRef"));
    let mut members: Vec<Node> = group.children().filter(Node::is_element).collect();
    members.sort_by_key(|member| number(*member, "index").map(|index| index as i64));
    for member in members {
        add_in_order(member, ids);
    }
}

/// Sorts regions into reading order. A region inside another has that one's place. Those that the order leaves out come
/// last, as they stand in the file.
fn sort_as_read(regions: &mut [Node], page: Node, source: &mut Source) {
    let mut ids = Vec::new();
    for order in children(page, "ReadingOrder") {
        add_in_order(order, &mut ids);
    }
    if ids.is_empty() {
        sort_by_own_index(regions);
    }
    let places: HashMap<&str, usize> = ids.into_iter().zip(0..).collect();
    let place = |region: &Node| region.ancestors().find_map(|node| places.get(node.attribute("id")?)).copied();
    regions.sort_by_cached_key(|region| place(region).unwrap_or(usize::MAX));
    if !places.is_empty() && regions.iter().any(|region| place(region).is_none() && whole_text(*region).is_some()) {
        source
            .notice(localised!("Regions that the reading order leaves out come last", "未列入阅读顺序的区域排在最后"));
    }
}

/// Whether the regions inside this one are only its parts: a table's cells, or the text region that holds a formula's
/// text.
fn holds_its_parts(region: Node) -> bool {
    name(region) == "MathsRegion" || page_table::has_cells(region)
}

fn region(node: Node, source: &mut Source) -> Result<Region> {
    let content = match name(node) {
        "MathsRegion" => whole_text(node),
        _ if page_table::has_cells(node) => Some(page_table::html(node).map_err(|error| source.locate(error, node))?),
        _ => region_text(node),
    };
    let mut region = region_of_class(class(node), content);
    let is_plain = !holds_its_parts(node) && (region.content_key() == "html" || is_picture(&region.class));
    if region.content.is_some() && is_plain {
        region.class = TEXT.into();
    }
    region.ignore = region.content.is_none() && region.content_key() != "text";
    if region.ignore {
        source.notice(localised!(
            "Tables with no cells and formulas with no text are ignored",
            "没有单元格的表格和没有文本的公式已设为忽略"
        ));
    }
    let letters = |text: String| String::from_iter(text.split_whitespace());
    if own_text(node).zip(lines_text(node)).is_some_and(|(own, lines)| letters(own) != letters(lines)) {
        source.notice(localised!(
            "Regions whose lines have another text; the region's counts",
            "区域与其各行的文本不一致，以区域的为准"
        ));
    }
    Ok(Region { id: node.attribute("id").unwrap_or_default().into(), outline: outline(node, source)?, ..region })
}

/// A region's text, with that of the regions inside it.
pub(super) fn whole_text(node: Node) -> Option<String> {
    let texts: Vec<String> = node.descendants().filter(|inner| is_region(*inner)).filter_map(region_text).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}

/// Reports texts with several readings. LAREX keeps a person's text under index 0, and the engine's under 1.
fn notice_other_readings(page: Node, source: &mut Source) {
    let holders = || page.descendants().filter(|node| name(*node) == "TextLine" || is_region(*node));
    if holders().any(|node| children(node, "TextEquiv").count() > 1) {
        source.notice(localised!(
            "Texts with several readings; the lowest index counts, and the others were not read",
            "文本有多个读法，以 index 最小的为准，其余未读取"
        ));
    }
    let main = descendants(page, "TextLine").filter_map(|line| main_reading(line)?.attribute("index"));
    if BTreeSet::from_iter(main).len() > 1 {
        source.notice(localised!(
            "Lines that lack the lowest index have another reading, which may be uncorrected OCR",
            "缺少最小 index 的行采用了其他读法，可能是未校对的 OCR 结果"
        ));
    }
}

pub(super) fn read(root: Node, source: &mut Source) -> Result<ParsedPage> {
    let page = source.only_page(root)?;
    let mut nodes: Vec<Node> = page.descendants().filter(|node| is_region(*node)).collect();
    let wholes: HashSet<_> = nodes.iter().filter(|node| holds_its_parts(**node)).map(Node::id).collect();
    let is_part = |node: Node| {
        let is_in_whole = |inner: Node| {
            let whole = inner.parent().filter(|parent| wholes.contains(&parent.id()));
            whole.is_some_and(|whole| name(whole) == "MathsRegion" || page_table::is_cell(inner))
        };
        node.ancestors().any(is_in_whole)
    };
    nodes.retain(|node| !is_part(*node));
    check_region_count(nodes.len()).map_err(|error| source.locate(error, page))?;
    sort_as_read(&mut nodes, page, source);
    notice_other_readings(page, source);
    let is_unsure = |reading: Node| number(reading, "conf").is_some_and(|sure| sure < 1.0);
    Ok(ParsedPage {
        image: page.attribute("imageFilename").map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned),
        size: stated_size(["imageWidth", "imageHeight"].map(|side| number(page, side))),
        units_per_inch: None,
        is_recognised: page.descendants().filter_map(main_reading).any(is_unsure),
        spans: nodes.iter().map(|node| spans(*node, source)).collect(),
        regions: nodes.into_iter().map(|node| Ok((region(node, source)?, Row::new()))).collect::<Result<_>>()?,
    })
}
