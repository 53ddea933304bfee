//! The JSON of dots.ocr: one page's cells. For a PDF it is called `<name>_page_<index>.json`.

use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Block, ParsedDocument, ParsedPage, Units, items, parse_part};
use crate::base::error::Result;

const PDF_DPI: f64 = 200.0;

/// The whole cells of a list that was cut short, as the model's answer is at its limit of tokens. None for any other text.
pub(super) fn closed(json: &str) -> Option<String> {
    serde_json::from_str::<IgnoredAny>(json).err().filter(serde_json::Error::is_eof)?;
    let before_the_last = json.rfind("{\"bbox\"").map(|start| json[..start].trim_end().trim_end_matches(','));
    let mut lists = [Some(json), before_the_last].into_iter().flatten().map(|start| format!("{start}]"));
    lists.find(|list| serde_json::from_str::<IgnoredAny>(list).is_ok())
}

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
