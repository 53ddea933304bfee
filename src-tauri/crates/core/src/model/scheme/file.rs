//! A scheme with its TOML, made self-contained so that a workspace can keep it, and the built-in schemes.

use std::path::{Component, Path};

use include_dir::{Dir, include_dir};
use serde::Serialize;
use toml::{Table, Value};
use ts_rs::TS;

use super::Scheme;
use crate::base::error::{Error, Result, input_error};
use crate::base::message::Localised;
use crate::files::paths::composed;

static LABELS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../../labels");

#[derive(Clone, Debug, Serialize, TS)]
pub struct SchemeChoice {
    pub id: String,
    pub name: Localised,
}

pub fn built_in_schemes() -> Vec<SchemeChoice> {
    SchemeFile::built_in().map(|SchemeFile { scheme, .. }| SchemeChoice { id: scheme.id, name: scheme.name }).collect()
}

/// The built-in scheme that suits any set, because it expects no particular categories.
pub(crate) fn neutral_scheme() -> SchemeFile {
    SchemeFile::built_in()
        .find(|file| file.scheme.categories.is_empty() && !file.scheme.is_for_documents())
        .expect("labels/ has a scheme for any set")
}

/// A scheme with the TOML that it was read from. That TOML includes its guide, and the scheme that it extends.
#[derive(Clone, Debug)]
pub(crate) struct SchemeFile {
    pub scheme: Scheme,
    pub(super) table: Table,
}

impl SchemeFile {
    /// The built-in scheme with this id, if there is one.
    pub fn built_in_named(id: &str) -> Option<Result<Self>> {
        Some(built_in_table(id)?.and_then(Self::from_table))
    }

    /// Parses a user's scheme. `name` is what errors call the file, and `read_guide` gives a guide file's text.
    pub fn from_toml(text: &str, name: &str, read_guide: impl Fn(&str) -> Result<String>) -> Result<Self> {
        let table = parse(text, name)?;
        inline_references(table, read_guide).and_then(Self::from_table).map_err(|error| error.at(name))
    }

    /// The first built-in scheme that lists more than half of a set's categories, or else the neutral one.
    pub fn suited_to(categories: &[&str]) -> Self {
        let knows_most = |file: &Self| {
            2 * categories.iter().filter(|category| file.scheme.category(category).is_some()).count() > categories.len()
        };
        Self::built_in().find(knows_most).unwrap_or_else(neutral_scheme)
    }

    pub fn for_documents() -> Self {
        Self::built_in().find(|file| file.scheme.is_for_documents()).expect("labels/ has a scheme for documents")
    }

    pub fn from_stored(text: &str) -> Result<Self> {
        Self::from_table(text.parse().map_err(Error::damaged)?)
    }

    pub fn to_stored(&self) -> String {
        self.table.to_string()
    }

    /// Appends entries to the categories, difficulties or tags.
    pub fn with_entries(&self, list: &str, entries: impl IntoIterator<Item = Table>) -> Result<Self> {
        let mut table = self.table.clone();
        for entry in entries {
            if let Value::Array(known) = table.entry(list).or_insert(Value::Array(Vec::new())) {
                known.push(entry.into());
            }
        }
        Self::from_table(table)
    }

    pub fn with_comparison(&self, rules: &errata_metrics::comparison::ComparisonRules) -> Result<Self> {
        let mut table = self.table.clone();
        table.insert("comparison".into(), Value::try_from(rules).expect("switches and texts are TOML"));
        Self::from_table(table)
    }

    /// The scheme with these keys in place of its own.
    pub fn with_keys(&self, keys: Table) -> Result<Self> {
        Self::from_table(self.table.clone().into_iter().chain(keys).collect())
    }

    /// Adds each of these categories and difficulties that it lacks, so that every sample belongs to a slice.
    pub fn covering(&self, categories: &[impl AsRef<str>], difficulties: &[impl AsRef<str>]) -> Result<Self> {
        let new_categories = new_entries(categories, |id| self.scheme.category(id).is_some());
        let new_difficulties = new_entries(difficulties, |id| self.scheme.difficulty(id).is_some());
        self.with_entries("categories", new_categories)?.with_entries("difficulties", new_difficulties)
    }

    /// Adds each of the other's categories and difficulties that it lacks.
    pub fn covering_all_of(&self, other: &Self) -> Result<Self> {
        let Scheme { categories, difficulties, .. } = &other.scheme;
        self.covering(
            &Vec::from_iter(categories.iter().map(|category| &category.id)),
            &Vec::from_iter(difficulties.iter().map(|difficulty| &difficulty.id)),
        )
    }

    fn built_in() -> impl Iterator<Item = Self> {
        let ids = LABELS.files().filter_map(|file| file.path().to_str()?.strip_suffix(".toml"));
        ids.map(|id| Self::built_in_named(id).and_then(Result::ok).expect("the built-in schemes are valid"))
    }

    pub(super) fn from_table(table: Table) -> Result<Self> {
        let scheme: Scheme = table.clone().try_into().map_err(|error: toml::de::Error| {
            let cause = error.to_string().trim().replace('\n', " ");
            input_error!(
                "the scheme is not valid: {cause}. See docs/schemes.md.",
                "方案无效：{cause}。请参阅 docs/schemes.md。"
            )
        })?;
        scheme.validate()?;
        Ok(Self { scheme, table })
    }
}

/// An entry for each id that is not listed yet. Ids that differ only in letter case or Unicode form get one entry.
fn new_entries(ids: &[impl AsRef<str>], is_listed: impl Fn(&str) -> bool) -> Vec<Table> {
    let mut seen = std::collections::HashSet::new();
    let mut entries = Vec::new();
    for id in ids {
        let id: &str = id.as_ref();
        if seen.insert(composed(id).to_ascii_lowercase()) && !id.is_empty() && !is_listed(id) {
            entries.push(toml::toml! { id = id name = id });
        }
    }
    entries
}

fn built_in_text(path: &str) -> Option<&'static str> {
    LABELS.get_file(path)?.contents_utf8()
}

fn built_in_table(id: &str) -> Option<Result<Table>> {
    let table = parse(built_in_text(&format!("{}.toml", id.to_lowercase()))?, id);
    Some(
        table.and_then(|table| {
            inline_references(table, |guide| Ok(built_in_text(guide).unwrap_or_default().to_owned()))
        }),
    )
}

fn parse(text: &str, name: &str) -> Result<Table> {
    text.parse().map_err(|error: toml::de::Error| {
        let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
        let cause = error.message();
        input_error!("not valid TOML ({cause}). Correct the line.", "不是有效的 TOML（{cause}），请修正该行。")
            .at(format!("{name}:{line}"))
    })
}

/// Makes a scheme self-contained, by inlining its guide files and the keys of the scheme that it extends.
fn inline_references(mut table: Table, read: impl Fn(&str) -> Result<String>) -> Result<Table> {
    if let Some(files) = table.remove("guide_files") {
        let unusable = || {
            input_error!(
                "`guide_files` must name files in or under the scheme's folder.",
                "`guide_files` 只能指向方案所在文件夹及其子文件夹中的文件。"
            )
        };
        let Localised { en, zh } = files.try_into().map_err(|_| unusable())?;
        let mut guide = Table::new();
        for (language, file) in [("en", en), ("zh", zh)] {
            if !Path::new(&file).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
                return Err(unusable());
            }
            guide.insert(language.into(), read(&file)?.into());
        }
        table.insert("guide".into(), guide.into());
    }
    let Some(parent) = table.remove("extends") else { return Ok(table) };
    let unknown =
        || input_error!("`extends = {parent}` names no built-in scheme.", "`extends = {parent}` 不是内置方案。");
    let mut whole = parent.as_str().and_then(built_in_table).ok_or_else(unknown)??;
    whole.extend(table);
    Ok(whole)
}
