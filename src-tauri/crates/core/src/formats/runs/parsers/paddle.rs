//! The `_res.json` of PaddleOCR-VL and PP-Structure: one page, or a list of pages as their service answers.

use serde_json::Value;

use super::{Block, ParsedDocument, ParsedPage, Units, items, not_its_output, parse_part};
use crate::base::error::Result;
use crate::files::paths::last_part;
use crate::files::values::number;
use crate::formats::regions::stated_size;

const BLOCKS: &str = "parsing_res_list";
/// PaddleOCR draws a PDF at twice its size in points.
const PDF_DPI: f64 = 144.0;
/// The keys under which a page, or a list of pages, may be wrapped.
const WRAPPERS: [&str; 4] = ["res", "result", "layoutParsingResults", "prunedResult"];

fn pages_in(json: &Value) -> Vec<&Value> {
    match json {
        Value::Array(pages) => pages.iter().flat_map(pages_in).collect(),
        _ if json[BLOCKS].is_array() => vec![json],
        _ => WRAPPERS.iter().filter_map(|key| json.get(key)).flat_map(pages_in).collect(),
    }
}

pub(super) fn read(stem: &str, json: &str) -> Result<ParsedDocument> {
    let json = parse_part(json)?;
    let written = pages_in(&json);
    let input = written.first().ok_or_else(|| not_its_output(BLOCKS))?["input_path"].as_str();
    let block = |block: &Value| {
        let text = |key: &str| block[key].as_str().unwrap_or_default();
        Block::new(text("block_label"), &block["block_bbox"], text("block_content"))
    };
    let page = |(index, page): (usize, &&Value)| {
        let stated = page["page_index"].as_u64().map(|index| index as usize);
        let size = stated_size(["width", "height"].map(|side| number(&page[side])));
        ParsedPage {
            number: stated.or((written.len() > 1).then_some(index)).map(|index| index.saturating_add(1)),
            units: size.map_or(Units::Pixels { pdf_dpi: PDF_DPI }, Units::OfPage),
            blocks: items(&page[BLOCKS]).iter().map(block).collect(),
            text: None,
        }
    };
    let names = input.map(last_part).into_iter().chain([stem.strip_suffix("_res").unwrap_or(stem)]);
    Ok(ParsedDocument {
        names: names.map(str::to_owned).collect(),
        pages: written.iter().enumerate().map(page).collect(),
    })
}
