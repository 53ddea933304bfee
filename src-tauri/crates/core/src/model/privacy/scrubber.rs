//! The scrubber, which removes private data from a source's fields on their way out.
//!
//! A sample's own fields leave unless they are private. A run's fields leave only if they are on a list, or are numbers.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Mutex;

use serde_json::{Map, Value, json};

use super::{EarlierTexts, without_folders};
use crate::base::message::{Notices, localised};
use crate::files::credentials::{is_credential, without_credentials};
use crate::files::text::numbers::digits;
use crate::files::user_folders::UserFolders;
use crate::model::{Fields, Sample};

/// What a listed field of a run's record holds. docs/privacy.md has the list.
#[derive(Clone, Copy)]
pub(crate) enum Listed {
    /// A model's name, which may be the folder that it was served from.
    Model,
    Prompt,
    /// What the model said. A path or an address in it was in the image.
    Answer,
    /// One word, such as a finish reason.
    Word,
    /// Errata's own warnings, in both languages.
    Warnings,
}

/// The keys within a field such as `request_parameters` whose value may leave if it is one word.
const WORD_PARAMETERS: [&str; 4] = ["reasoning_effort", "effort", "reply_format", "detail"];
const LONGEST_WORD: usize = 64;

/// Why a field was changed or left out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Private,
    EarlierText,
    Unlisted,
}

/// Cleans fields, and remembers which it changed so that `report` can tell the user.
pub(crate) struct Scrubber {
    folders: UserFolders,
    changed: Mutex<BTreeSet<(Cause, String)>>,
}

impl Scrubber {
    pub fn new(folders: UserFolders) -> Self {
        Self { folders, changed: Mutex::default() }
    }

    /// The text without credentials and this user's folders. `field` names it in the notice.
    pub fn text(&self, field: &str, text: &str) -> String {
        let public = self.folders.remove_from(&without_credentials(text)).into_owned();
        if public != text {
            self.note(Cause::Private, field);
        }
        public
    }

    /// Cleans a note or a judge's reason. None if it quotes an earlier text of the label.
    pub fn comment<'t>(&self, field: &str, text: &'t str, earlier: &EarlierTexts) -> Option<Cow<'t, str>> {
        if earlier.are_quoted_in(text) {
            self.note(Cause::EarlierText, field);
            return None;
        }
        Some(self.folders.remove_from(text))
    }

    /// Cleans the attributes of a sample and of its regions.
    pub fn sample_attributes(&self, sample: &mut Sample) {
        let of_regions = sample.regions.values_mut().map(|region| &mut region.attributes);
        for attributes in of_regions.chain([&mut sample.attributes]) {
            attributes.retain(|name, value| {
                let Some(public) = self.attribute(name, value) else { return false };
                *value = public;
                true
            });
        }
    }

    /// Cleans an attribute's value. None if it is a credential.
    pub fn attribute(&self, name: &str, value: &str) -> Option<String> {
        if self.withholds(name, &json!(value)) { None } else { Some(self.text(name, value)) }
    }

    /// Cleans a sample's or a region's own fields, however deep they lie.
    pub fn own_fields(&self, fields: &mut Map<String, Value>, earlier: &EarlierTexts) {
        fields.retain(|name, value| self.keeps_field(name, value, earlier, false));
    }

    /// A row to write: `ours` without its nulls, then those of the sample's own fields that it lacks, cleaned.
    pub fn with_own_fields(&self, ours: Value, fields: &Fields, earlier: &EarlierTexts) -> Map<String, Value> {
        let mut theirs = fields.to_map();
        self.own_fields(&mut theirs, earlier);
        joined(ours, theirs)
    }

    /// Cleans the messages that lead up to the label. `image` takes the place of whatever a part named the image by.
    pub(crate) fn messages(&self, mut messages: Vec<Value>, image: &str, earlier: &EarlierTexts) -> Vec<Value> {
        messages.retain_mut(|message| {
            let parts = message.get_mut("content").and_then(Value::as_array_mut).into_iter().flatten();
            for part in parts {
                point_to(image, part);
            }
            let is_answer = message["role"] == "assistant";
            let quotes = |text: &str| if is_answer { earlier.are_quoted_in(text) } else { earlier.are_whole_in(text) };
            if message.get("content").is_some_and(|content| any_text(content, &quotes)) {
                self.note(Cause::EarlierText, "messages");
                return false;
            }
            self.keeps_field("messages", message, &EarlierTexts::default(), false)
        });
        messages
    }

    /// A row to write: `ours` without its nulls, then the `listed` fields and the numbers of a run's record.
    pub(crate) fn with_run_fields(
        &self,
        ours: Value,
        fields: &Fields,
        listed: &[(&str, Listed)],
        earlier: &EarlierTexts,
    ) -> Value {
        let mut theirs = fields.to_map();
        theirs.retain(|name, value| {
            let kind = listed.iter().find(|(listed, _)| listed == name).map(|(_, kind)| *kind);
            match (kind, value) {
                (Some(Listed::Prompt), Value::String(text)) if earlier.are_whole_in(text) => {
                    self.note(Cause::EarlierText, name);
                    return false;
                }
                (Some(Listed::Prompt), Value::String(text)) => *text = self.text(name, text),
                (Some(Listed::Model), Value::String(text)) => *text = self.text(name, without_folders(text)),
                (Some(Listed::Answer), Value::String(_)) => {}
                (Some(Listed::Word), Value::String(text)) if is_word(text) => {}
                (Some(Listed::Warnings), value) => return self.keeps_field(name, value, earlier, false),
                (_, value) => return self.keeps_numbers(name, name, value),
            }
            true
        });
        joined(ours, theirs).into()
    }

    /// Adds a notice for each field that was changed or left out.
    pub fn report(&self, notices: &mut Notices) {
        for (cause, field) in self.changed.lock().expect("the set is only read or added to under the lock").iter() {
            let message = match cause {
                Cause::Private => localised!(
                    "Fields from which a credential, a signature or one of your folders was cut",
                    "已去除其中凭据、签名或你的文件夹路径的字段"
                ),
                Cause::EarlierText => localised!(
                    "Fields that were left out where they quote an earlier text of the label. Exporting with history keeps them",
                    "引用了标注先前文本而未写出的字段。连同历史一起导出即可保留"
                ),
                Cause::Unlisted => localised!(
                    "Fields of runs' records whose text was left out. Only the documented fields and numbers are written",
                    "模型记录中未写出其文本的字段。只有文档列出的字段和数值会写出"
                ),
            };
            notices.add(message, field);
        }
    }

    fn note(&self, cause: Cause, field: &str) {
        self.changed.lock().expect("the set is only read or added to under the lock").insert((cause, field.to_owned()));
    }

    /// Whether the field is a credential, which is then noted as left out.
    fn withholds(&self, name: &str, value: &Value) -> bool {
        let is_withheld = is_credential(name, value);
        if is_withheld {
            self.note(Cause::Private, name);
        }
        is_withheld
    }

    /// Cleans one field, and says whether it may leave. If an item of a list may not, the whole list is left out, since
    /// the other items would shift.
    pub(crate) fn keeps_field(
        &self,
        name: &str,
        value: &mut Value,
        earlier: &EarlierTexts,
        is_in_a_list: bool,
    ) -> bool {
        if self.withholds(name, value) {
            return false;
        }
        match value {
            number if digits(number).is_some() => {}
            Value::String(text) if earlier.are_copied_in(text, is_in_a_list) => {
                self.note(Cause::EarlierText, name);
                return false;
            }
            Value::String(text) => *text = self.text(name, text),
            Value::Array(items) => return items.iter_mut().all(|item| self.keeps_field(name, item, earlier, true)),
            Value::Object(fields) => fields.retain(|name, value| self.keeps_field(name, value, earlier, is_in_a_list)),
            _ => {}
        }
        true
    }

    /// Cuts a value down to its numbers and switches, and says whether any is left. `field` is the outermost name.
    fn keeps_numbers(&self, field: &str, name: &str, value: &mut Value) -> bool {
        let is_kept = is_word(name)
            && !is_credential(name, value)
            && match value {
                number if digits(number).is_some() => true,
                Value::String(text) => WORD_PARAMETERS.contains(&name) && is_word(text),
                Value::Array(items) => items.iter_mut().all(|item| self.keeps_numbers(field, name, item)),
                Value::Object(fields) => {
                    fields.retain(|name, value| self.keeps_numbers(field, name, value));
                    !fields.is_empty()
                }
                _ => true,
            };
        if !is_kept {
            self.note(Cause::Unlisted, field);
        }
        is_kept
    }
}

/// `ours` without its nulls, then the fields of `theirs` that it lacks.
fn joined(ours: Value, theirs: Map<String, Value>) -> Map<String, Value> {
    let mut row = if let Value::Object(row) = ours { row } else { Map::new() };
    row.retain(|_, value| !value.is_null());
    for (name, value) in theirs {
        row.entry(name).or_insert(value);
    }
    row
}

/// Whether the text is one short word, and so is no sentence, path or address.
fn is_word(text: &str) -> bool {
    text.len() <= LONGEST_WORD && text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
}

/// Whether any text in a message's content passes the test.
fn any_text(value: &Value, passes: &impl Fn(&str) -> bool) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| any_text(item, passes)),
        Value::Object(part) => part.get("text").is_some_and(|text| any_text(text, passes)),
        other => other.as_str().is_some_and(passes),
    }
}

/// Makes the image part of a message name the exported image. It may have held a path, an address or the image itself.
fn point_to(image: &str, part: &mut Value) {
    for (name, value) in part.as_object_mut().into_iter().flatten() {
        match (name.as_str(), value) {
            ("image" | "image_url" | "image_path" | "url" | "path", Value::String(text)) => *text = image.to_owned(),
            ("image" | "image_url", inner) => point_to(image, inner),
            _ => {}
        }
    }
}
