//! Docling's JSON: a tree of references to texts, tables and pictures, each with its boxes on the pages.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use super::{Block, ParsedDocument, ParsedPage, Units, items, not_its_output, parse_part};
use crate::base::error::Result;
use crate::files::values::number;
use crate::formats::regions::{markup_text, stated_size};

pub(super) fn read(stem: &str, json: &str) -> Result<ParsedDocument> {
    let document = parse_part(json)?;
    let mut pages = BTreeMap::new();
    for page in document["pages"].as_object().into_iter().flat_map(|pages| pages.values()) {
        let size = stated_size(["width", "height"].map(|side| number(&page["size"][side])));
        let (number, size) = page["page_no"].as_u64().zip(size).ok_or_else(|| not_its_output("pages"))?;
        pages.insert(number, (size, Vec::new()));
    }
    if pages.is_empty() {
        return Err(not_its_output("pages"));
    }
    for item in in_reading_order(&document) {
        for place in items(&item["prov"]) {
            if let Some(([_, height], blocks)) = place["page_no"].as_u64().and_then(|number| pages.get_mut(&number)) {
                blocks.push(block(item, place, *height));
            }
        }
    }
    let page = |(number, (size, blocks))| ParsedPage {
        number: Some(number as usize),
        units: Units::OfPage(size),
        blocks,
        text: None,
    };
    let names = document["origin"]["filename"].as_str().into_iter().chain([stem]);
    Ok(ParsedDocument { names: names.map(str::to_owned).collect(), pages: pages.into_iter().map(page).collect() })
}

/// Each item once. The text inside a picture or a table is left out, apart from its captions and notes.
fn in_reading_order(document: &Value) -> Vec<&Value> {
    let mut waiting = vec!["#/furniture", "#/body"];
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    while let Some(reference) = waiting.pop() {
        let item = reference.strip_prefix('#').and_then(|pointer| document.pointer(pointer));
        let Some(item) = item.filter(|_| seen.insert(reference)) else { continue };
        let is_float = reference.starts_with("#/pictures") || reference.starts_with("#/tables");
        let keys: &[&str] = if is_float { &["captions", "footnotes"] } else { &["children"] };
        let children = keys.iter().flat_map(|key| items(&item[key])).filter_map(|child| child["$ref"].as_str());
        waiting.extend(children.rev());
        found.push(item);
    }
    found
}

/// The part of an item that is at one place. A paragraph that runs over two pages has two.
fn block(item: &Value, place: &Value, page_height: f64) -> Block {
    let edge = |key: &str| number(&place["bbox"][key]).unwrap_or_default();
    let from_top =
        |key: &str| if place["bbox"]["coord_origin"] == "BOTTOMLEFT" { page_height - edge(key) } else { edge(key) };
    let text = item["text"].as_str().unwrap_or_default();
    let content = match [0, 1].map(|end| place["charspan"][end].as_u64().map(|at| at as usize)) {
        _ if item["data"]["table_cells"].is_array() => table_html(items(&item["data"]["table_cells"])),
        [Some(start), Some(end)] if items(&item["prov"]).len() > 1 => text.chars().take(end).skip(start).collect(),
        _ => text.to_owned(),
    };
    let is_of_a_table = item["parent"]["$ref"].as_str().is_some_and(|parent| parent.starts_with("#/tables"));
    let name = match item["label"].as_str().unwrap_or("text") {
        "caption" if is_of_a_table => "table_caption",
        "footnote" if is_of_a_table => "table_footnote",
        name => name,
    };
    Block::new(name, &json!([edge("l"), from_top("t"), edge("r"), from_top("b")]), &content)
}

/// Docling lists only the cells that have text, so the gaps are filled with empty ones.
fn table_html(cells: &[Value]) -> String {
    /// No real table is larger, and a wrong index must not fill the memory.
    const LARGEST_SIDE: u64 = 500;
    let span_of = |cell: &Value, axis: &str| {
        let [start, end] = ["start", "end"].map(|edge| cell[format!("{edge}_{axis}_offset_idx")].as_u64().unwrap_or(0));
        start.min(LARGEST_SIDE)..end.min(LARGEST_SIDE)
    };
    let placed = Vec::from_iter(cells.iter().map(|cell| (span_of(cell, "row"), span_of(cell, "col"), cell)));
    let height = placed.iter().map(|(rows, ..)| rows.end).max().unwrap_or(0);
    let width = placed.iter().map(|(_, columns, _)| columns.end).max().unwrap_or(0);
    let mut html = String::from("<table>");
    for row in 0..height {
        let in_row = Vec::from_iter(placed.iter().filter(|(rows, ..)| rows.contains(&row)));
        html += "<tr>";
        for column in 0..width {
            match in_row.iter().find(|(_, columns, _)| columns.contains(&column)) {
                Some((rows, columns, cell)) if (rows.start, columns.start) == (row, column) => {
                    let spans = [("rowspan", rows.end - row), ("colspan", columns.end - column)];
                    let spans =
                        spans.iter().filter(|(_, span)| *span > 1).map(|(name, span)| format!(" {name}=\"{span}\""));
                    let text = markup_text(cell["text"].as_str().unwrap_or_default());
                    html += &format!("<td{}>{text}</td>", String::from_iter(spans));
                }
                Some(_) => {}
                None => html += "<td></td>",
            }
        }
        html += "</tr>";
    }
    html + "</table>"
}
