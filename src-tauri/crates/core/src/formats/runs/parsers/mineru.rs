//! MinerU's `_middle.json`, which NaviDC-OCR writes too and MinerU's service calls `layout.json`, and its
//! `_content_list.json`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Block, ParsedDocument, ParsedPage, Units, items, not_its_output, parse, parse_part};
use crate::base::error::Result;
use crate::files::folders::{entries, file_name};
use crate::files::paths::without_extension;
use crate::files::values::number;
use crate::formats::regions::{add_word, stated_size};

pub(super) const MIDDLE: &str = "_middle.json";
pub(super) const CONTENT_LIST: &str = "_content_list.json";
/// The side of a page in the units of a content list.
const CONTENT_LIST_SIDE: f64 = 1000.0;

#[derive(Deserialize)]
struct Middle<'a> {
    #[serde(borrow)]
    pdf_info: Vec<&'a RawValue>,
}

/// The service's files do not name the document, but its copy beside them and their folder do.
fn names_of(file: &Path, ending: &str) -> Vec<String> {
    let name = file_name(file);
    let own = if name.to_lowercase().ends_with(ending) {
        &name[..name.len() - ending.len()]
    } else {
        without_extension(&name)
    };
    let folder = file.with_file_name("");
    let mut names = vec![own.to_owned(), format!("{own}_origin")];
    if own == "layout" {
        let copies = entries(&folder).unwrap_or_default().into_iter().map(|file| file_name(&file));
        names.extend(copies.filter(|name| name.ends_with("_origin.pdf")));
        names.extend(file_name(&folder).split(".pdf-").next().map(str::to_owned));
    }
    names
}

pub(super) fn read_middle(file: &Path, json: &str) -> Result<ParsedDocument> {
    let page = |(index, written): (usize, &RawValue)| {
        let page = parse_part(written.get())?;
        let size = stated_size([0, 1].map(|side| number(&page["page_size"][side])));
        // In `para_blocks`, a paragraph or a table that runs on is moved whole into its first box, even across pages.
        let body =
            Some(items(&page["preproc_blocks"])).filter(|body| !body.is_empty()).unwrap_or(items(&page["para_blocks"]));
        let discarded = items(&page["discarded_blocks"]).iter().flat_map(parts);
        let discarded = discarded.map(|part| Block { is_in_body: false, ..block(part) });
        Ok(ParsedPage {
            number: Some(page["page_idx"].as_u64().map_or(index, |index| index as usize).saturating_add(1)),
            units: Units::OfPage(size.ok_or_else(|| not_its_output("page_size"))?),
            blocks: body.iter().flat_map(parts).map(block).chain(discarded).collect(),
            text: None,
        })
    };
    let pages = parse::<Middle>(json)?.pdf_info.into_iter().enumerate().map(page).collect::<Result<_>>()?;
    Ok(ParsedDocument { names: names_of(file, MIDDLE), pages })
}

/// A table or a picture comes as a group of its body and its captions, and a list as a group of its items.
fn parts(block: &Value) -> &[Value] {
    Some(items(&block["blocks"])).filter(|parts| !parts.is_empty()).unwrap_or(std::slice::from_ref(block))
}

fn block(written: &Value) -> Block {
    let name = written["type"].as_str().unwrap_or("unknown");
    let lines = items(&written["lines"]).iter().map(line_text);
    let content =
        if name.starts_with("code") { Vec::from_iter(lines).join("\n") } else { lines.fold(String::new(), joined) };
    let rotation = written["angle"].as_u64().map(|angle| (angle % 360) as u16);
    Block { rotation, ..Block::new(name, &written["bbox"], &content) }
}

fn line_text(line: &Value) -> String {
    let mut text = String::new();
    for span in items(&line["spans"]) {
        let Some(content) = span["html"].as_str().or(span["content"].as_str()) else { continue };
        match span["type"] == "inline_equation" {
            true => add_word(&mut text, &format!("${content}$"), true),
            false => add_word(&mut text, content, true),
        }
    }
    text
}

/// A paragraph with its next line. A word that a hyphen breaks at the line's end is joined again.
fn joined(mut text: String, line: String) -> String {
    let is_broken = text.strip_suffix('-').is_some_and(|start| start.ends_with(char::is_alphabetic));
    if is_broken && line.starts_with(char::is_lowercase) {
        text.pop();
        return text + &line;
    }
    add_word(&mut text, &line, true);
    text
}

pub(super) fn read_content_list(file: &Path, json: &str) -> Result<ParsedDocument> {
    let mut pages = BTreeMap::<usize, Vec<Block>>::new();
    for item in parse::<Vec<&RawValue>>(json)? {
        let item = parse_part(item.get())?;
        let index = item["page_idx"].as_u64().ok_or_else(|| not_its_output("page_idx"))?;
        let kind = item["type"].as_str().unwrap_or("text");
        let texts = |key: &str| Vec::from_iter(items(&item[key]).iter().filter_map(Value::as_str)).join("\n");
        let beside =
            |part: &str| Block::new(&format!("{kind}_{part}"), &Value::Null, &texts(&format!("{kind}_{part}")));
        let body = ["text", "table_body", "code_body"].iter().find_map(|key| item[key].as_str().map(str::to_owned));
        let name = match kind {
            "text" if item["text_level"].as_u64().is_some_and(|level| level > 0) => "title",
            "list" => "text",
            _ => kind,
        };
        let body = Block::new(name, &item["bbox"], &body.unwrap_or_else(|| texts("list_items")));
        pages.entry(index as usize).or_default().extend([beside("caption"), body, beside("footnote")]);
    }
    let units = Units::OfPage([CONTENT_LIST_SIDE; 2]);
    let page =
        |(index, blocks): (usize, _)| ParsedPage { number: Some(index.saturating_add(1)), units, blocks, text: None };
    Ok(ParsedDocument { names: names_of(file, CONTENT_LIST), pages: pages.into_iter().map(page).collect() })
}
