//! PubTabNet and PaddleOCR's gt.txt: tables as lists of tokens, or as HTML under each image's name.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::list_files::ListFile;
use super::reading::{Entry, EntryImage, EntrySink, Importer, Input};
use super::{Format, FormatName, columns, list_files};
use crate::base::error::{Result, input_error};
use crate::files::text::{members, read_start};
use crate::files::values::{Row, take, take_text, text};
use crate::model::Kind;
use crate::model::splits::SPLIT;
use crate::model::stored::SourceFormat;

/// Matches what an HTML parser would misread in a cell's text. Only that is escaped, since the published HTML leaves
/// `<0.001` and `R&D` as they are.
static LOOKS_LIKE_MARKUP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<[A-Za-z/!?]|&#?\w+;").expect("the pattern is valid"));
/// Matches the start of a file that is one object, with a member for each image.
static BY_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i)^\s*\{\s*"[^"]+\.\w+"\s*:\s*\{"#).expect("the pattern is valid"));

pub(super) struct Pubtabnet;

#[derive(Deserialize)]
struct Table {
    structure: HtmlTokens,
    #[serde(alias = "cell")]
    cells: Vec<HtmlTokens>,
}

#[derive(Deserialize)]
struct HtmlTokens {
    tokens: Vec<String>,
    #[serde(default)]
    bbox: Value,
}

fn files<'a>(input: &'a Input) -> impl Iterator<Item = &'a str> {
    list_files::starting(input, &["jsonl", "json", "txt"], |start| {
        start.contains("\"html\"")
            && (start.contains("\"tokens\"") || BY_NAME.is_match(start) && start.contains("<table"))
    })
}

impl Format for Pubtabnet {
    fn name(&self) -> FormatName {
        FormatName { id: SourceFormat::Pubtabnet.into(), name: "pubtabnet", aliases: &[], title: "PubTabNet tables" }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }
}

impl Importer for Pubtabnet {
    fn recognises(&self, input: &Input) -> bool {
        files(input).next().is_some()
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let none = input_error!(
            "no file here has tables under `html`. Choose the JSONL file or gt.txt itself.",
            "这里没有在 `html` 中含有表格的文件，请直接选择 JSONL 文件或 gt.txt。"
        );
        list_files::begin(input, sink, files(input), none)?.iter().try_for_each(|list| read_file(list, sink))
    }
}

fn read_file(list: &ListFile, sink: &mut EntrySink) -> Result<()> {
    let path = list.path();
    let tables = if BY_NAME.is_match(&read_start(&path)?) { members(&path, sink.reader.encoding)? } else { None };
    let Some(tables) = tables else {
        return list.read_rows(sink, |mut row, _, _| entry_of(&columns::take_image(&mut row, "filename")?, row, list));
    };
    for (line, image, table) in tables {
        sink.reader.job.fail_if_cancelled()?;
        let row = if let Value::Object(row) = table { row } else { Row::from_iter([("html".into(), table)]) };
        list.take(entry_of(&image, row, list), &format!("{}:{line}", path.display()), sink)?;
    }
    Ok(())
}

fn entry_of(image: &str, mut row: Row, list: &ListFile) -> Result<Entry> {
    // The full set keeps each split's images in a folder of its name.
    let image = list.locate(image, row.get(SPLIT).and_then(Value::as_str).as_slice());
    let html = match take(&mut row, "html").unwrap_or_default() {
        Value::String(html) => html,
        written => {
            let table = Table::deserialize(written).map_err(|cause| {
                input_error!(
                    "`html` does not hold a table's `structure` and `cells` ({cause}). Correct the line.",
                    "`html` 中没有表格的 `structure` 和 `cells`（{cause}），请修正该行。"
                )
            })?;
            row.insert("cell_boxes".into(), table.cells.iter().map(|cell| cell.bbox.clone()).collect());
            let rebuilt = table.html()?;
            take_text(&mut row, &["gt"])?.filter(|gt| !gt.is_empty()).unwrap_or(rebuilt)
        }
    };
    let image = EntryImage::Path(image);
    let label = Some(text("html", html.into())?);
    columns::read_description(Entry { image, kind: Some(Kind::Table), label, ..Entry::default() }, row)
}

impl Table {
    fn html(&self) -> Result<String> {
        let structure = self.structure.tokens.concat();
        let places = structure.matches("</td>").count();
        let cells = self.cells.len();
        if places != cells {
            return Err(input_error!(
                "the table has {places} `td` elements but {cells} cells. Correct the line.",
                "表格有 {places} 个 `td` 元素，却有 {cells} 个单元格，请修正该行。"
            ));
        }
        let mut contents = self.cells.iter().map(HtmlTokens::content);
        let filled = structure.split("</td>").map(|before| before.to_owned() + &contents.next().unwrap_or_default());
        let rows = filled.collect::<Vec<_>>().join("</td>");
        Ok(if rows.contains("<table") { rows } else { format!("<html><body><table>{rows}</table></body></html>") })
    }
}

impl HtmlTokens {
    /// A cell's HTML. A token of one character is text, and a longer one is a tag.
    fn content(&self) -> String {
        let is_text = |token: &String| token.chars().nth(1).is_none();
        let escaped = |found: &regex::Captures| found[0].replace('&', "&amp;").replace('<', "&lt;");
        let runs = self.tokens.chunk_by(|a, b| is_text(a) && is_text(b));
        runs.map(|run| match is_text(&run[0]) {
            true => LOOKS_LIKE_MARKUP.replace_all(&run.concat(), escaped).into_owned(),
            false => run.concat(),
        })
        .collect()
    }
}
