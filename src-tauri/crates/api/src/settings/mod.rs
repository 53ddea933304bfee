//! A person's settings: their preferences, recent workspaces and recent model jobs. No workspace holds any of it.

mod access;
mod file;
mod models;
mod recent_calls;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use access::{Access, DEFAULT_PORT, Invitations, Invited, SIGN_IN_LASTS, new_token, sign_in_url, token_hash};
use errata_core::{Language, Result};
use file::{SettingsFile, list_at, object_at, parse_items, parse_value};
pub(crate) use recent_calls::request_for_judge;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

const PREFERENCES: &str = "preferences";
/// The key of a list of workspaces, latest first. Each is a pair of its path and when it was opened.
const RECENT: &str = "recent";
const MAX_RECENT: usize = 12;

/// Where a person's settings and data are kept. Each setting is read from the file when it is needed.
#[derive(Clone, Debug)]
pub struct UserSettings {
    /// The folder of settings.json.
    pub config: PathBuf,
    /// The folder of the demos and of the reader's models.
    pub data: PathBuf,
    /// The operating system's name for this person.
    pub user: String,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub(crate) struct Preferences {
    pub author: String,
    pub language: Language,
    pub theme: Theme,
    /// Pane sizes and view choices, which only the UI interprets.
    pub layout: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub(crate) struct PreferenceChange {
    pub author: Option<String>,
    pub language: Option<Language>,
    pub theme: Option<Theme>,
    pub layout: Option<BTreeMap<String, String>>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub(crate) struct Recent {
    pub path: String,
    pub name: String,
    pub opened: String,
    pub exists: bool,
}

impl UserSettings {
    /// The saved name, else the system user.
    pub fn author(&self) -> String {
        self.preferences().author
    }

    pub(crate) fn preferences(&self) -> Preferences {
        let settings = self.file().read();
        let stored = |name: &str| settings.get(PREFERENCES)?.get(name);
        let layout = stored("layout").and_then(Value::as_object).into_iter().flatten();
        let author = parse_value::<String>(stored("author")).filter(|author| !author.is_empty());
        Preferences {
            author: author.unwrap_or_else(|| self.user.clone()),
            language: parse_value(stored("language")).unwrap_or_default(),
            theme: parse_value(stored("theme")).unwrap_or_default(),
            layout: layout.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned()))).collect(),
        }
    }

    pub(crate) fn recent(&self) -> Vec<Recent> {
        let recent = |(path, opened): (String, String)| {
            let file = Path::new(&path);
            Recent {
                name: file.file_stem().unwrap_or_default().to_string_lossy().into(),
                exists: file.is_file(),
                path,
                opened,
            }
        };
        parse_items(self.file().read().get(RECENT)).into_iter().map(recent).collect()
    }

    pub(crate) fn set_preferences(&self, change: PreferenceChange) -> Result<()> {
        let PreferenceChange { author, language, theme, layout } = change;
        let author = author.as_deref().map(str::trim);
        let changed = [("author", json!(author)), ("language", json!(language)), ("theme", json!(theme))];
        self.file().change(|settings| {
            let preferences = object_at(settings, PREFERENCES);
            for (name, value) in changed.into_iter().filter(|(_, value)| !value.is_null()) {
                preferences.insert(name.into(), value);
            }
            let layout = layout.into_iter().flatten().map(|(name, value)| (name, value.into()));
            object_at(preferences, "layout").extend(layout);
        })
    }

    pub(crate) fn remember_recent(&self, path: &str) -> Result<()> {
        self.file().change(|settings| {
            let recent = list_at(settings, RECENT);
            recent.retain(|entry| entry[0] != path);
            recent.insert(0, json!([path, format!("{:.0}", jiff::Timestamp::now())]));
            recent.truncate(MAX_RECENT);
        })
    }

    pub(crate) fn forget_recent(&self, path: &str) -> Result<()> {
        self.file().change(|settings| list_at(settings, RECENT).retain(|entry| entry[0] != path))
    }

    fn file(&self) -> SettingsFile {
        SettingsFile::in_folder(&self.config)
    }
}
