//! The JSON of dots.ocr: one page's cells. For a PDF it is called `<name>_page_<index>.json`.

use serde_json::Value;

use super::{Block, ParsedDocument, ParsedPage, Units, items, parse_part};
use crate::base::error::Result;

const PDF_DPI: f64 = 200.0;

pub(super) fn read(stem: &str, json: &str) -> Result<ParsedDocument> {
    let block = |cell: &Value| {
        let text = |key: &str| cell[key].as_str().unwrap_or_default();
        Block::new(text("category"), &cell["bbox"], text("text"))
    };
    let of_document = stem.rsplit_once("_page_").and_then(|(name, index)| Some((name, index.parse::<u32>().ok()?)));
    let page = ParsedPage {
        number: of_document.map(|(_, index)| index as usize + 1),
        units: Units::Pixels { pdf_dpi: PDF_DPI },
        blocks: items(&parse_part(json)?).iter().map(block).collect(),
        text: None,
    };
    Ok(ParsedDocument { names: vec![of_document.map_or(stem, |(name, _)| name).to_owned()], pages: vec![page] })
}
