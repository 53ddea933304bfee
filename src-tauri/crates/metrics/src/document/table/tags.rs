//! Finds the tags of some HTML, with their byte ranges. What lies between them is text.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Start,
    SelfClosing,
    End,
    /// Also a doctype or a processing instruction.
    Comment,
}

#[derive(Clone, Debug, Default)]
pub struct Tag {
    pub kind: Kind,
    /// The tag's name in lower case. The attributes' names are in lower case too.
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub bytes: Range<usize>,
}

impl Tag {
    pub fn opens(&self) -> bool {
        matches!(self.kind, Kind::Start | Kind::SelfClosing)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// The tags, in order. A tag that the end of the input cuts short counts as text.
pub fn tags(html: &str) -> Vec<Tag> {
    let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut tag = Tag::default();
    let emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        let bytes = span.start..span.end;
        match event {
            CallbackEvent::OpenStartTag { name } => tag = Tag { name: string(name), bytes, ..Tag::default() },
            CallbackEvent::AttributeName { name } => tag.attributes.push((string(name), String::new())),
            CallbackEvent::AttributeValue { value } => tag.attributes.last_mut()?.1 = string(value),
            CallbackEvent::CloseStartTag { self_closing } => {
                tag.kind = if self_closing { Kind::SelfClosing } else { Kind::Start };
                tag.bytes.end = span.end;
                return Some(std::mem::take(&mut tag));
            }
            CallbackEvent::EndTag { name } => {
                return Some(Tag { kind: Kind::End, name: string(name), bytes, ..Tag::default() });
            }
            CallbackEvent::Comment { .. }
            | CallbackEvent::Doctype { .. }
            | CallbackEvent::ProcessingInstruction { .. } => {
                return Some(Tag { kind: Kind::Comment, bytes, ..Tag::default() });
            }
            CallbackEvent::String { .. } | CallbackEvent::Error(_) => {}
        }
        None
    });
    let mut reached = 0;
    let mut found = Vec::new();
    for Ok(tag) in Tokenizer::new_with_emitter(html, emitter) {
        let closed = html.get(tag.bytes.clone()).is_some_and(|source| source.starts_with('<') && source.ends_with('>'));
        if closed && tag.bytes.start >= reached {
            reached = tag.bytes.end;
            found.push(tag);
        }
    }
    found
}

/// What `&name;` stands for.
pub fn entity(name: &str) -> Option<&'static str> {
    std::str::from_utf8(htmlize::ENTITIES.get(format!("&{name};").as_bytes())?).ok()
}
