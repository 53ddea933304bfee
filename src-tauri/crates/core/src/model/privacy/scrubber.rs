//! Which of a source's fields may leave: a sample's own but for what is private, and of a run's only those listed.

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

/// What a listed field of a run's record holds. docs/formats.md has the list.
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

/// Within a field such as `request_parameters`, the words that leave beside the numbers.
const SETTINGS: [&str; 4] = ["reasoning_effort", "effort", "reply_format", "detail"];
const LONGEST_WORD: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Private,
    EarlierText,
    Unlisted,
}

/// Remembers which fields it had to change, so that none is changed unsaid.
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

    /// A note or a judge's reason. None if it quotes an earlier text of the label.
    pub fn comment<'t>(&self, field: &str, text: &'t str, earlier: &EarlierTexts) -> Option<Cow<'t, str>> {
        if earlier.are_quoted_in(text) {
            self.note(Cause::EarlierText, field);
            return None;
        }
        Some(self.folders.remove_from(text))
    }

    /// Cleans the attributes of a sample and of its regions.
    pub fn sample_attributes(&self, sample: &mut Sample) {
        for attributes in
            sample.regions.values_mut().map(|region| &mut region.attributes).chain([&mut sample.attributes])
        {
            attributes.retain(|name, value| self.attribute(name, value).map(|public| *value = public).is_some());
        }
    }

    /// None for a credential.
    pub fn attribute(&self, name: &str, value: &str) -> Option<String> {
        (!self.withholds(name, &json!(value))).then(|| self.text(name, value))
    }

    /// Cleans a sample's or a region's own fields, however deep they lie.
    pub fn own_fields(&self, fields: &mut Map<String, Value>, earlier: &EarlierTexts) {
        fields.retain(|name, value| self.keeps_field(name, value, earlier, false));
    }

    /// `ours` without its nulls, then whichever of the sample's own fields it lacks.
    pub fn with_own_fields(&self, ours: Value, fields: &Fields, earlier: &EarlierTexts) -> Map<String, Value> {
        let mut theirs = fields.to_map();
        self.own_fields(&mut theirs, earlier);
        joined(ours, theirs)
    }

    /// The turns that lead up to the label. `image` takes the place of whatever a part named the image by.
    pub(crate) fn messages(&self, mut messages: Vec<Value>, image: &str, earlier: &EarlierTexts) -> Vec<Value> {
        messages.retain_mut(|message| {
            let parts = message.get_mut("content").and_then(Value::as_array_mut).into_iter().flatten();
            parts.for_each(|part| point_to(image, part));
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

    /// `ours` without its nulls, then the `listed` fields and the numbers of a run's record.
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
                    "运行记录中未写出其文本的字段。只有文档列出的字段和数值会写出"
                ),
            };
            notices.add(message, field);
        }
    }

    fn note(&self, cause: Cause, field: &str) {
        self.changed.lock().expect("the set is only read or added to under the lock").insert((cause, field.to_owned()));
    }

    fn withholds(&self, name: &str, value: &Value) -> bool {
        let is_withheld = is_credential(name, value);
        if is_withheld {
            self.note(Cause::Private, name);
        }
        is_withheld
    }

    /// A list is left out whole where one of its items is, since the rest would take the wrong places.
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
                Value::String(text) => SETTINGS.contains(&name) && is_word(text),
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

fn joined(ours: Value, theirs: Map<String, Value>) -> Map<String, Value> {
    let mut row = if let Value::Object(row) = ours { row } else { Map::new() };
    row.retain(|_, value| !value.is_null());
    for (name, value) in theirs {
        row.entry(name).or_insert(value);
    }
    row
}

/// Too plain to be a sentence, a path or an address.
fn is_word(text: &str) -> bool {
    text.len() <= LONGEST_WORD && text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
}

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
