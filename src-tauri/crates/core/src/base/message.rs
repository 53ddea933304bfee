//! Localised messages, in English and Simplified Chinese, and notices that group them.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Deserializer, Serialize};
use ts_rs::TS;

/// The language that a person reads Errata in.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    #[default]
    System,
    En,
    Zh,
}

/// A message in each of the window's languages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
pub struct Localised {
    pub en: String,
    pub zh: String,
}

/// Formats a message in English, then in Simplified Chinese.
macro_rules! localised {
    ($en:literal, $zh:literal) => {
        $crate::base::message::Localised { en: format!($en), zh: format!($zh) }
    };
}
pub(crate) use localised;

static IS_COMMAND_LINE: AtomicBool = AtomicBool::new(false);

/// Makes messages name flags and commands from now on, in place of the window's controls. The command line calls it
/// once, at its start. Like a locale it holds for the whole process, since a message may be quoted in another.
pub fn use_command_line_wording() {
    IS_COMMAND_LINE.store(true, Ordering::Relaxed);
}

impl Localised {
    /// Gives this message another wording on the command line. Only such a wording may name a flag or a command.
    pub(crate) fn on_command_line(self, wording: Self) -> Self {
        if IS_COMMAND_LINE.load(Ordering::Relaxed) { wording } else { self }
    }

    /// The same text in both languages, for text that Errata cannot translate, such as a library's error.
    pub fn same(text: impl Into<String>) -> Self {
        let en = text.into();
        Self { zh: en.clone(), en }
    }

    /// Starts the message with the file, line or sample that the message is about.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { en: format!("{place}: {}", self.en), zh: format!("{place}：{}", self.zh) }
    }

    /// Appends another sentence.
    pub fn then(self, next: Self) -> Self {
        Self { en: format!("{} {}", self.en, next.en), zh: self.zh + &next.zh }
    }
}

impl fmt::Display for Localised {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.en)
    }
}

/// A user's own scheme may name things in one language only.
impl<'de> Deserialize<'de> for Localised {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a text, or a table with `en` and `zh`")]
        enum Written {
            One(String),
            Each { en: Option<String>, zh: Option<String> },
        }
        Ok(match Written::deserialize(deserializer)? {
            Written::One(text) => Self::same(text),
            Written::Each { en: Some(en), zh: Some(zh) } => Self { en, zh },
            Written::Each { en, zh } => Self::same(en.or(zh).unwrap_or_default()),
        })
    }
}

/// One kind of warning, with how often it occurred and its first examples.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Notice {
    pub message: Localised,
    pub count: usize,
    pub examples: Vec<String>,
    /// Every example is kept, however many there are, because each names data that was left out on request.
    #[serde(skip)]
    #[ts(skip)]
    pub lists_all: bool,
}

/// Collects warnings, with one `Notice` for each message.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notices(pub Vec<Notice>);

impl Notices {
    const MAX_EXAMPLES: usize = 1000;

    pub fn add(&mut self, message: Localised, example: impl fmt::Display) {
        self.merge(Notice { message, count: 1, examples: vec![example.to_string()], lists_all: false });
    }

    /// Like `add`, for a notice that keeps all its examples.
    pub fn list(&mut self, message: Localised, entry: impl fmt::Display) {
        self.merge(Notice { message, count: 1, examples: vec![entry.to_string()], lists_all: true });
    }

    pub fn extend(&mut self, others: Self) {
        for notice in others.0 {
            self.merge(notice);
        }
    }

    fn merge(&mut self, new: Notice) {
        match self.0.iter_mut().find(|notice| notice.message == new.message) {
            Some(notice) => {
                notice.count += new.count;
                notice.examples.extend(new.examples);
                if !notice.lists_all {
                    notice.examples.truncate(Self::MAX_EXAMPLES);
                }
            }
            None => self.0.push(new),
        }
    }
}
