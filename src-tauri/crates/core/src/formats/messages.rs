//! Messages and images, in rows that both ms-swift and LLaMA-Factory read.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::columns::{self, Columns};
use super::conversation::{self, IMAGE_TAG, PAIR_COLUMNS, message, question};
use super::reading::{Entry, EntryImage, EntrySink, Importer, Input};
use super::writing::{Exporter, Item, Purpose, RowContext, RowExporter, RowOutcome, RowWriter};
use super::{Format, FormatName, list_files};
use crate::base::error::{Result, input_error};
use crate::base::message::localised;
use crate::files::package::Package;
use crate::files::text::{has_extension, read_start};
use crate::files::values::Row;
use crate::model::stored::SourceFormat;

/// The placeholders for files. Training frameworks count them in every message, the answer too, and stop if the count
/// differs from the number of files.
pub(crate) const MEDIA_TAGS: [&str; 3] = [IMAGE_TAG, "<video>", "<audio>"];

const EXTENSIONS: [&str; 2] = ["jsonl", "json"];

pub(super) struct Messages;

fn files<'a>(input: &'a Input) -> impl Iterator<Item = &'a str> {
    list_files::starting(input, &EXTENSIONS, starts_conversations)
}

pub(super) fn is_in_file(file: &Path) -> bool {
    has_extension(file, &EXTENSIONS) && read_start(file).is_ok_and(|start| starts_conversations(&start.to_lowercase()))
}

/// Whether the start of a file, in lower case, has conversations about images.
fn starts_conversations(start: &str) -> bool {
    let has = |key: &&str| start.contains(&format!("\"{key}\""));
    let has_turns = conversation::COLUMNS.iter().any(has) && ["role", "from", "human"].iter().any(has);
    (has_turns || conversation::EXCHANGE_COLUMNS.iter().any(|columns| columns.iter().all(has)))
        && ["\"image", IMAGE_TAG].iter().any(|sign| start.contains(sign))
        // dataset_info.json names the same keys.
        && !["formatting", "columns"].iter().any(|key| start.contains(&format!("\"{key}\":")))
}

impl Format for Messages {
    fn name(&self) -> FormatName {
        FormatName {
            id: SourceFormat::Messages.into(),
            name: "messages",
            aliases: &["ms_swift", "swift", "llamafactory", "sharegpt"],
            title: "conversations for ms-swift and LLaMA-Factory",
        }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }

    fn exporter(&self) -> Option<Exporter> {
        let exporter = RowExporter::new(Purpose::Training, |context| Box::new(MessagesWriter::new(context)));
        Some(Exporter::Rows(RowExporter { takes_pairs: true, takes_prompt: true, ..exporter }))
    }
}

impl Importer for Messages {
    fn recognises(&self, input: &Input) -> bool {
        files(input).next().is_some()
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let none = input_error!(
            "no JSON or JSONL file here has `messages` or `conversations` with images. Choose the file itself.",
            "这里没有含 `messages` 或 `conversations` 及图片的 JSON 或 JSONL 文件，请直接选择该文件。"
        );
        list_files::begin(input, sink, files(input), none)?.iter().try_for_each(|list| {
            list.read_rows(sink, |mut row, _, _| {
                let image = EntryImage::Path(list.locate(&columns::take_image(&mut row, "images")?, &[]));
                let mut entry = Entry { image, ..Entry::default() };
                conversation::read(&mut row, &mut entry)?;
                columns::read_description(entry, row)
            })
        })
    }
}

struct MessagesWriter {
    columns: Columns,
    name: String,
    is_preference: bool,
    /// The splits that have a row.
    splits: IndexSet<&'static str>,
}

/// A split's file. It is never called `test.jsonl`, which would make the folder a v5 set.
fn file_of(split: &str) -> String {
    format!("messages_{split}.jsonl")
}

/// The messages before the answer. Both frameworks take at most a system message, and then the user's with the one
/// image. The sample's own are used if they have that form.
fn context_messages(item: &Item) -> Vec<Value> {
    let system = item.messages.first().filter(|first| first["role"] == "system");
    let system = system.and_then(|system| system["content"].as_str()).map(|content| message("system", content));
    let own = item.messages.last().and_then(|last| last["content"].as_str());
    let own = own.filter(|own| own.matches(IMAGE_TAG).count() == 1 && own.replace(IMAGE_TAG, "") == item.prompt);
    system.into_iter().chain([own.map_or_else(|| question(item.prompt), |own| message("user", own))]).collect()
}

/// A file's entry in LLaMA-Factory's dataset_info.json.
pub(crate) fn description(file: &str, is_preference: bool) -> Value {
    let [messages, chosen, rejected] = PAIR_COLUMNS;
    let columns = match is_preference {
        true => json!({"messages": messages, "chosen": chosen, "rejected": rejected, "images": "images"}),
        false => json!({"messages": "messages", "images": "images"}),
    };
    json!({
        "file_name": file,
        "formatting": "sharegpt",
        "ranking": is_preference,
        "columns": columns,
        "tags": {
            "role_tag": "role",
            "content_tag": "content",
            "user_tag": "user",
            "assistant_tag": "assistant",
            "system_tag": "system",
        },
    })
}

impl MessagesWriter {
    fn new(context: &RowContext) -> Self {
        Self {
            columns: Columns::new(context),
            // LLaMA-Factory takes a list of names with commas between them.
            name: context.name.replace(',', "_"),
            is_preference: context.is_preference,
            splits: IndexSet::new(),
        }
    }
}

impl RowWriter for MessagesWriter {
    fn add(&mut self, item: &Item, package: &mut Package) -> Result<RowOutcome> {
        let label = item.label.unwrap_or_default();
        let context_messages = context_messages(item);
        let texts =
            context_messages.iter().filter_map(|turn| turn["content"].as_str()).chain([label]).chain(item.rejected);
        let count = |tag: &str| texts.clone().map(|text| text.matches(tag).count()).sum::<usize>();
        if let Some(tag) = MEDIA_TAGS.into_iter().find(|&tag| count(tag) != usize::from(tag == IMAGE_TAG)) {
            return Ok(RowOutcome::Skipped(localised!(
                "The text holds `{tag}`, which the trainers take for the place of a file",
                "文本含有 `{tag}`，训练框架会把它当作文件的占位符"
            )));
        }
        let image = format!("images/{}", item.file_name);
        let answer = message("assistant", label);
        let messages: Vec<&Value> = context_messages.iter().chain([&answer]).collect();
        let mut content = json!({"images": [image], "messages": messages});
        if let Some(rejected) = item.rejected {
            content["rejected_response"] = rejected.into();
            let pair = [json!(context_messages), answer, message("assistant", rejected)];
            for (column, value) in PAIR_COLUMNS.into_iter().zip(pair) {
                content[column] = value;
            }
        }
        package.copy(&image, item.file)?;
        package.append_line(&file_of(item.split), &self.columns.row(item, content))?;
        self.splits.insert(item.split);
        Ok(columns::written(item))
    }

    fn finish(self: Box<Self>, package: &mut Package) -> Result<()> {
        let described = self
            .splits
            .iter()
            .map(|split| (format!("{}_{split}", self.name), description(&file_of(split), self.is_preference)));
        package.write("dataset_info.json", format!("{:#}\n", Value::Object(described.collect::<Row>())))
    }
}
