//! The columns that the formats of rows have in common, for reading and for writing.
//!
//! Hugging Face `datasets` refuses a column whose type varies. So each column that Errata writes is text on every row,
//! and is empty if there is no value.

use serde::Deserialize;
use serde_json::{Value, json};

use super::conversation;
use super::reading::Entry;
use super::table::column_key;
use super::writing::{Item, RowContext, RowOutcome};
use crate::base::error::{Result, input_error};
use crate::base::json::to_json;
use crate::base::message::{Notices, localised};
use crate::files::text::numbers;
use crate::files::values::{Row, attribute_text, take, take_name, text, wrong_type};
use crate::model::Kind;
use crate::model::splits::{SPLIT, split_named};

pub(super) const ATTRIBUTES: &str = "attributes";
/// The column that holds the source's other fields, as JSON in a text.
pub(super) const FIELDS: &str = "other_fields";
/// The columns that every exported row has after the format's own.
pub(super) const DESCRIPTION: [&str; 5] = ["id", "kind", "category", "difficulty", FIELDS];
pub(super) const IMAGE_COLUMNS: [&str; 8] =
    ["file_name", "image", "images", "file_names", "image_file_name", "image_path", "filename", "img"];
/// The names that a column of labels may have, the likeliest first.
pub(super) const LABEL_COLUMNS: [&str; 20] = [
    "text",
    "chosen",
    "ground_truth",
    "transcription",
    "label",
    "gt",
    "markdown",
    "latex",
    "latex_formula",
    "formula",
    "html",
    "ocr",
    "code",
    "content",
    "sentence",
    "answer",
    "caption",
    "lines",
    "texts",
    "words",
];

/// Whether `datasets` would take this key for the path of an image, which it does at any depth.
pub(super) fn names_a_file(key: &str) -> bool {
    key.trim_end_matches('_').trim_end_matches('s').ends_with("file_name")
}

/// The columns of one export.
pub(super) struct Columns {
    /// Each attribute's name, and its key in a row.
    pub attributes: Vec<(String, String)>,
    /// The columns that hold the label.
    pub answers: &'static [&'static str],
}

impl Columns {
    pub fn new(context: &RowContext) -> Self {
        let keyed = |name: &String| (name.clone(), if names_a_file(name) { format!("{name}_") } else { name.clone() });
        Self {
            attributes: context.attributes.iter().filter(|name| *name != SPLIT).map(keyed).collect(),
            answers: match (context.is_preference, context.has_prompt) {
                (true, _) => &["prompt", "chosen", "rejected"],
                (false, true) => &["prompt", "text"],
                (false, false) => &["text"],
            },
        }
    }

    /// A row with the format's own `content`, followed by the item's description and attributes.
    pub fn row(&self, item: &Item, content: Value) -> Row {
        let mut row = if let Value::Object(row) = content { row } else { Row::new() };
        let description = [
            json!(item.id),
            json!(item.kind),
            json!(item.sample.category.as_deref().unwrap_or_default()),
            json!(item.sample.difficulty.as_deref().unwrap_or_default()),
            packed(item.fields),
        ];
        row.extend(DESCRIPTION.map(str::to_owned).into_iter().zip(description));
        if !self.attributes.is_empty() {
            let value = |name| item.sample.attributes.get(name).map_or("", String::as_str);
            let values = self.attributes.iter().map(|(name, key)| (key.clone(), value(name).into()));
            row.insert(ATTRIBUTES.into(), Value::Object(values.collect()));
        }
        row
    }

    /// A `row` that also has the label in columns of its own.
    pub fn labelled_row(&self, item: &Item, mut content: Value) -> Row {
        for &column in self.answers {
            content[column] = match column {
                "prompt" => item.prompt.into(),
                "rejected" => item.rejected.unwrap_or_default().into(),
                _ => item.label.unwrap_or_default().into(),
            };
        }
        self.row(item, content)
    }
}

/// The value of the `FIELDS` column.
pub(super) fn packed(fields: &Row) -> Value {
    if fields.is_empty() { "".into() } else { numbers::restored(&to_json(fields)).into() }
}

/// The outcome for an item that was written as a row, which has no place for a page's regions.
pub(super) fn written(item: &Item) -> RowOutcome {
    match item.regions {
        Some(_) => RowOutcome::WrittenBut(localised!(
            "Pages are written as their text, without their regions",
            "页面仅写出其文本，不含各区域"
        )),
        None => RowOutcome::Written,
    }
}

/// The row's key that has this name, ignoring letter case and separators.
pub(super) fn key_named(row: &Row, name: &str) -> Option<String> {
    let name = column_key(name);
    row.keys().find(|key| column_key(key) == name).cloned()
}

/// The path of a row's one image. The cell is a path, a list of one, or an object as `datasets` stores it.
pub(super) fn only_image(written: Option<Value>, column: &str) -> Result<String> {
    let path = match written {
        Some(Value::Array(images)) if images.len() > 1 => {
            return Err(input_error!(
                "the row has several images. Give each its own row.",
                "该行有多张图片，请每张图片各占一行。"
            ));
        }
        Some(Value::Array(mut images)) => return only_image(images.pop(), column),
        Some(Value::Object(mut image)) => take(&mut image, "path").or_else(|| take(&mut image, "image_url")),
        other => other,
    };
    let path = path.map(|path| text(column, path)).transpose()?.filter(|path| !path.trim().is_empty());
    path.ok_or_else(|| {
        input_error!("the row has no image in `{column}`. Add its path.", "该行的 `{column}` 中没有图片，请补上路径。")
    })
}

pub(super) fn take_image(row: &mut Row, expected: &str) -> Result<String> {
    let take_column = |column: &&str| key_named(row, column).and_then(|key| take(row, &key));
    only_image(IMAGE_COLUMNS.iter().find_map(take_column), expected)
}

/// An entry with no image yet, from a row whose label is in the column that was `asked` for, or else in the likeliest
/// one.
pub(super) fn labelled_entry(mut row: Row, asked: Option<&str>, place: &str, notices: &mut Notices) -> Result<Entry> {
    let mut entry = Entry::default();
    let mut likely = LABEL_COLUMNS.iter().filter_map(|column| key_named(&row, column));
    let column = match asked {
        Some(asked) => Some(key_named(&row, asked).ok_or_else(|| {
            let columns = listed(&row);
            input_error!(
                "no column is called `{asked}`. Name one of {columns}.",
                "没有名为 `{asked}` 的列。请从 {columns} 中选择。"
            )
        })?),
        None if conversation::is_in(&row) => None,
        None => likely.next(),
    };
    let others = if asked.is_some() { String::new() } else { Vec::from_iter(likely).join("`, `") };
    match column {
        Some(column) => {
            if !others.is_empty() {
                let message = localised!(
                    "Labels were read from `{column}`, not from `{others}`. To read another, name the label column",
                    "标注读取自 `{column}`，而非 `{others}`。如需读取其他列，请指定标注列"
                );
                notices.add(message, place);
            }
            entry.label = label_in(&column, take(&mut row, &column), place, notices)?;
            if column.eq_ignore_ascii_case("chosen") {
                conversation::read_pair(&mut row, &mut entry)?;
            }
        }
        None if conversation::is_in(&row) => conversation::read(&mut row, &mut entry)?,
        None => {
            let message = localised!(
                "Rows with no column of labels. If one of these holds them, name it as the label column",
                "没有标注列的行。如果标注在其中某一列，请将其指定为标注列"
            );
            notices.add(message, format!("{place}: {}", listed(&row)));
        }
    }
    read_description(entry, row)
}

fn listed(row: &Row) -> String {
    row.keys().map(String::as_str).collect::<Vec<_>>().join(", ")
}

fn label_in(column: &str, value: Option<Value>, place: &str, notices: &mut Notices) -> Result<Option<String>> {
    match value {
        Some(Value::Array(parts)) if parts.iter().all(Value::is_string) => {
            let message = localised!(
                "Labels made of the list in `{column}`, an item to a line",
                "由 `{column}` 中的列表拼成的标注，每项一行"
            );
            notices.add(message, place);
            text(column, parts.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n").into()).map(Some)
        }
        Some(Value::Bool(word)) => Ok(Some(word.to_string())),
        Some(value) if let Some(found) = donut_text(&value) => text(column, found.into()).map(Some),
        other => other.map(|value| conversation::text_of(column, value)).transpose(),
    }
}

/// The text in Donut's ground truth, `{"gt_parse": {"text_sequence": …}}`, which is usually JSON inside a string.
fn donut_text(value: &Value) -> Option<String> {
    if let Some(json) = value.as_str() {
        return json.contains("\"gt_parse\"").then(|| donut_text(&numbers::parse(json).ok()?)).flatten();
    }
    let parse = value.get("gt_parse")?;
    // A parse with fields, such as a receipt's, is the target as a whole.
    let text = parse["text_sequence"].as_str().map(str::to_owned);
    Some(text.unwrap_or_else(|| numbers::restored(&to_json(parse)).into_owned()))
}

/// Reads what `Columns::row` writes into an entry. A column with the same name but another meaning stays a field, as
/// all other columns do.
pub(super) fn read_description(mut entry: Entry, mut row: Row) -> Result<Entry> {
    let mut name = |key: &str| match key_named(&row, key).map(|key| &row[&key]) {
        Some(Value::Array(_) | Value::Object(_) | Value::Bool(_)) => Ok(None),
        _ => take_name(&mut row, &[key]),
    };
    entry.id = name("id")?;
    entry.category = name("category")?;
    entry.difficulty = name("difficulty")?;
    if let Some(split) = name(SPLIT)? {
        entry.attributes.insert(SPLIT.into(), split_named(&split).map_or(split, str::to_owned));
    }
    if let Some(kind) = take_if(&mut row, "kind", |kind| Kind::deserialize(kind).ok()) {
        entry.kind = Some(kind).filter(|kind| *kind != Kind::Page);
    }
    for (key, value) in take_if(&mut row, ATTRIBUTES, |value| value.as_object().cloned()).unwrap_or_default() {
        let name = key.strip_suffix('_').filter(|name| names_a_file(name)).unwrap_or(&key);
        let values = attribute_text(&value).map_err(|_| wrong_type(&key, &value))?;
        entry.attributes.extend(values.map(|values| (name.to_owned(), values)));
    }
    let packed = take_if(&mut row, FIELDS, |fields| match fields.as_str()? {
        "" => Some(Row::new()),
        json => numbers::parse(json).and_then(serde_json::from_value).ok(),
    });
    row.retain(|_, value| !value.is_null());
    row.extend(packed.unwrap_or_default());
    entry.fields = row;
    Ok(entry)
}

/// Removes a column from the row if `read` can make something of its value.
fn take_if<T>(row: &mut Row, name: &str, read: impl Fn(&Value) -> Option<T>) -> Option<T> {
    let key = key_named(row, name)?;
    let value = read(&row[&key])?;
    row.shift_remove(&key);
    Some(value)
}
