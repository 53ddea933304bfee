//! The names of formats, and looking a format up in the table by its name or its id.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::reading::Importer;
use super::writing::{Exporter, Purpose};
use super::{FORMATS, Format};
use crate::base::error::{Error, Result, input_error};
use crate::model::stored::SourceFormat;

/// What a format is called.
#[derive(Clone, Copy, Debug)]
pub struct FormatName {
    pub id: ExportFormat,
    /// As the command line and JSON spell it.
    pub name: &'static str,
    /// What else people call it. The command line accepts these too.
    pub aliases: &'static [&'static str],
    /// A few words for the command line's help.
    pub title: &'static str,
}

/// The id of any format: one that can be imported, or one that is only written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    Layout,
    #[serde(rename = "source")]
    SourceCopy,
    Patch,
    Errata,
    #[serde(untagged)]
    Source(SourceFormat),
}

/// A format that can be written, and the options that it has.
#[derive(Clone, Debug, Serialize, TS)]
pub struct FormatChoice {
    pub format: ExportFormat,
    pub purpose: Purpose,
    pub needs_pages: bool,
    pub takes_pairs: bool,
    pub takes_prompt: bool,
}

impl FormatName {
    /// Letter case, `-` and `_` do not matter.
    fn matches(&self, written: &str) -> bool {
        let plain = |name: &str| name.trim().to_lowercase().replace(['-', '_'], "");
        self.aliases.iter().chain([&self.name]).any(|name| plain(name) == plain(written))
    }
}

fn format_with_id(id: ExportFormat) -> &'static dyn Format {
    *FORMATS.iter().find(|format| format.name().id == id).expect("every format is in the table")
}

impl SourceFormat {
    /// The formats that can be imported, in the table's order.
    pub fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().filter_map(|format| match format.name().id {
            ExportFormat::Source(id) => Some(id),
            _ => None,
        })
    }

    /// As the command line and JSON spell it.
    pub fn name(self) -> &'static str {
        ExportFormat::from(self).names().name
    }

    pub(crate) fn importer(self) -> &'static dyn Importer {
        format_with_id(self.into()).importer().expect("every source format has an importer")
    }
}

impl FromStr for SourceFormat {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        Self::all().find(|format| ExportFormat::from(*format).names().matches(written)).ok_or_else(|| {
            let known = Vec::from_iter(Self::all().map(Self::name)).join(", ");
            input_error!(
                "no format is called `{written}`. The formats are {known}.",
                "没有名为 `{written}` 的格式。可用格式：{known}。"
            )
        })
    }
}

impl ExportFormat {
    pub fn names(self) -> FormatName {
        format_with_id(self).name()
    }

    /// The formats that can be written, grouped by purpose.
    pub fn choices() -> Vec<FormatChoice> {
        let choice = |format: &&dyn Format| Some(format.exporter()?.choice(format.name().id));
        let mut choices: Vec<FormatChoice> = FORMATS.iter().filter_map(choice).collect();
        choices.sort_by_key(|choice| choice.purpose);
        choices
    }

    /// The names of the formats that can be written and pass a test, for a message.
    pub(crate) fn list(passes: impl Fn(&FormatChoice) -> bool) -> String {
        let choices = Self::choices().into_iter().filter(passes);
        Vec::from_iter(choices.map(|choice| choice.format.names().name)).join(", ")
    }

    /// Fails for a format that is only read.
    pub(crate) fn exporter(self) -> Result<Exporter> {
        format_with_id(self).exporter().ok_or_else(|| not_written(self.names().name))
    }
}

impl Default for ExportFormat {
    fn default() -> Self {
        SourceFormat::V5.into()
    }
}

impl From<SourceFormat> for ExportFormat {
    fn from(format: SourceFormat) -> Self {
        Self::Source(format)
    }
}

impl FromStr for ExportFormat {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let mut formats = Self::choices().into_iter().map(|choice| choice.format);
        formats.find(|format| format.names().matches(written)).ok_or_else(|| not_written(written))
    }
}

fn not_written(name: &str) -> Error {
    let known = ExportFormat::list(|_| true);
    input_error!(
        "Errata does not write `{name}`. Use one of {known}.",
        "Errata 不能导出 `{name}` 格式。请使用 {known} 之一。"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_has_every_source_format_once_and_each_can_be_read() {
        // Serde's error lists the variants.
        let error = serde_json::from_str::<SourceFormat>(r#""?""#).unwrap_err().to_string();
        let variants: Vec<&str> = error.split('`').skip(3).step_by(2).collect();
        assert_eq!(Vec::from_iter(SourceFormat::all().map(SourceFormat::name)), variants);
        for format in SourceFormat::all() {
            assert!(format_with_id(format.into()).importer().is_some(), "{format:?}");
        }
    }

    #[test]
    fn a_name_is_its_id_in_json_and_no_two_formats_answer_to_one_word() {
        for FormatName { id, name, aliases, .. } in FORMATS.iter().map(|format| format.name()) {
            assert_eq!(serde_json::json!(id), name);
            for word in aliases.iter().chain([&name]) {
                assert_eq!(FORMATS.iter().filter(|format| format.name().matches(word)).count(), 1, "{word}");
            }
        }
    }
}
