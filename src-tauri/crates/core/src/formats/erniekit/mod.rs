//! ERNIEKit's rows for fine-tuning PaddleOCR-VL. The prompt says what the image is, and so how its target is written.

mod targets;

use serde_json::{Value, json};

use super::columns::{self, Columns};
use super::conversation::{message, question};
use super::list_files::ListFile;
use super::reading::{Entry, EntryImage, EntrySink, Importer, Input};
use super::writing::{Exporter, Item, Purpose, RowContext, RowExporter, RowOutcome, RowWriter};
use super::{Format, FormatName, list_files};
use crate::base::error::{Result, input_error};
use crate::files::package::Package;
use crate::files::values::{Row, take, take_name, take_text, wrong_type};
use crate::model::Kind;
use crate::model::stored::SourceFormat;

const PROMPTS: [(Kind, &str); 4] = [
    (Kind::Text, "OCR:"),
    (Kind::Table, "Table Recognition:"),
    (Kind::Formula, "Formula Recognition:"),
    (Kind::Chart, "Chart Recognition:"),
];
const TAGS: [&str; 2] = ["mask", "no_mask"];
/// The column that holds the label if that cannot be recovered from the target. ERNIEKit does not read it.
const SOURCE_LABEL: &str = "source_label";

pub(super) struct Erniekit;

fn files<'a>(input: &'a Input) -> impl Iterator<Item = &'a str> {
    list_files::starting(input, &["jsonl", "json"], |start| {
        start.contains("\"image_info\"") && start.contains("\"image_url\"")
            || start.contains("\"text_info\"") && start.contains("mask\"")
    })
}

impl Format for Erniekit {
    fn name(&self) -> FormatName {
        FormatName {
            id: SourceFormat::Erniekit.into(),
            name: "erniekit",
            aliases: &["ernie", "paddleocr_vl"],
            title: "ERNIEKit, for PaddleOCR-VL",
        }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }

    fn exporter(&self) -> Option<Exporter> {
        let exporter = RowExporter::new(Purpose::Training, |context| Box::new(ErniekitWriter::new(context)));
        Some(Exporter::Rows(RowExporter { takes_prompt: true, ..exporter }))
    }
}

impl Importer for Erniekit {
    fn recognises(&self, input: &Input) -> bool {
        files(input).next().is_some()
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let none = input_error!(
            "no JSONL file here has `image_info` and `text_info`. Choose the file itself.",
            "这里没有含 `image_info` 和 `text_info` 的 JSONL 文件，请直接选择该文件。"
        );
        let lists = list_files::begin(input, sink, files(input), none)?;
        lists.iter().try_for_each(|list| list.read_rows(sink, |row, _, _| entry_of(row, list)))
    }
}

/// The texts of `text_info`, which are prompts and targets in turn.
fn texts(written: Option<Value>) -> Result<Vec<String>> {
    let out_of_turn = || {
        input_error!(
            "`text_info` must hold texts tagged `mask` and `no_mask` by turns, the prompt first. Correct the line.",
            "`text_info` 中的文本必须交替标为 `mask` 和 `no_mask`，且提示词在前。请修正该行。"
        )
    };
    let Some(Value::Array(written)) = written else { return Err(out_of_turn()) };
    let read = |(each, expected): (Value, &&str)| {
        let Value::Object(mut fields) = each else { return Err(wrong_type("text_info", &each)) };
        let is_in_turn = take_name(&mut fields, &["tag"])?.is_some_and(|tag| tag.eq_ignore_ascii_case(expected));
        match take_text(&mut fields, &["text"])? {
            Some(text) if is_in_turn => Ok(text),
            _ => Err(out_of_turn()),
        }
    };
    written.into_iter().zip(TAGS.iter().cycle()).map(read).collect()
}

fn entry_of(mut row: Row, list: &ListFile) -> Result<Entry> {
    let image = list.locate(&columns::only_image(take(&mut row, "image_info"), "image_info")?, &[]);
    let mut texts = texts(take(&mut row, "text_info"))?;
    let target = if texts.len().is_multiple_of(2) { texts.pop() } else { None };
    let source = take_text(&mut row, &[SOURCE_LABEL])?.filter(|source| !source.is_empty());
    let mut entry = columns::read_description(Entry { image: EntryImage::Path(image), ..Entry::default() }, row)?;
    let asked = texts.last().map_or("", |prompt| prompt.trim());
    let by_prompt = PROMPTS.iter().find(|(_, prompt)| prompt.eq_ignore_ascii_case(asked)).map(|(kind, _)| *kind);
    entry.kind = entry.kind.or(by_prompt);
    let kind = entry.kind.unwrap_or_default();
    // The stored label counts only while it still gives the target, which someone may have corrected since.
    let source = source.filter(|source| targets::target(kind, source).ok() == target);
    entry.label = source.or_else(|| target.map(|target| targets::label(kind, &target)));
    let turns = texts.iter().enumerate().map(|(index, text)| match index {
        0 => question(text),
        _ => message(["user", "assistant"][index % 2], text),
    });
    Ok(Entry { messages: Some(turns.collect()), ..entry })
}

struct ErniekitWriter {
    columns: Columns,
    has_prompt: bool,
    has_targets: bool,
}

impl ErniekitWriter {
    fn new(context: &RowContext) -> Self {
        Self { columns: Columns::new(context), has_prompt: context.has_prompt, has_targets: context.has_targets }
    }
}

impl RowWriter for ErniekitWriter {
    fn add(&mut self, item: &Item, package: &mut Package) -> Result<RowOutcome> {
        let label = item.label.unwrap_or_default();
        let (syntax, prompt) =
            PROMPTS.into_iter().find(|(kind, _)| *kind == item.kind && !self.has_targets).unwrap_or(PROMPTS[0]);
        let prompt = if self.has_prompt { item.prompt } else { prompt };
        let target = match targets::target(syntax, label) {
            Ok(target) => target,
            Err(reason) => return Ok(RowOutcome::Skipped(reason)),
        };
        let image = format!("images/{}", item.file_name);
        let content = json!({
            "image_info": [{"image_url": format!("./{image}"), "matched_text_index": 0}],
            "text_info": [{"text": prompt, "tag": TAGS[0]}, {"text": target, "tag": TAGS[1]}],
            SOURCE_LABEL: if targets::label(syntax, &target) == label { "" } else { label },
        });
        package.copy(&image, item.file)?;
        package.append_line(&format!("erniekit_{}.jsonl", item.split), &self.columns.row(item, content))?;
        Ok(if target == label { columns::written(item) } else { RowOutcome::WrittenBut(targets::rewritten(syntax)) })
    }
}
