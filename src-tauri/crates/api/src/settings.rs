//! What Errata remembers about a person, apart from any workspace.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::settings_file::{SettingsFile, list_at, object_at, understood, understood_items};
use errata_core::inference::CallRequest;
use errata_core::{Language, Result};

const PREFERENCES: &str = "preferences";
/// Paths with when each was opened, latest first.
const RECENT: &str = "recent";
/// Each a `CallRequest`, latest first.
const CALLS: &str = "calls";
const RECENT_KEPT: usize = 12;
const CALLS_KEPT: usize = 40;

/// Where this person's things are kept, and who the system says they are.
#[derive(Clone, Debug)]
pub struct UserSettings {
    pub config: PathBuf,
    pub data: PathBuf,
    pub user: String,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Preferences {
    pub author: String,
    pub language: Language,
    pub theme: Theme,
    /// The window's own store, for pane sizes and view choices.
    pub layout: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PreferenceChange {
    pub author: Option<String>,
    pub language: Option<Language>,
    pub theme: Option<Theme>,
    pub layout: Option<BTreeMap<String, String>>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Recent {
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
        let settings = self.settings().read();
        let stored = |name: &str| settings.get(PREFERENCES)?.get(name);
        let layout = stored("layout").and_then(Value::as_object).into_iter().flatten();
        let author = understood::<String>(stored("author")).filter(|author| !author.is_empty());
        Preferences {
            author: author.unwrap_or_else(|| self.user.clone()),
            language: understood(stored("language")).unwrap_or_default(),
            theme: understood(stored("theme")).unwrap_or_default(),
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
        understood_items(self.settings().read().get(RECENT)).into_iter().map(recent).collect()
    }

    pub(crate) fn set_preferences(&self, change: PreferenceChange) -> Result<()> {
        let PreferenceChange { author, language, theme, layout } = change;
        let author = author.as_deref().map(str::trim);
        let changed = [("author", json!(author)), ("language", json!(language)), ("theme", json!(theme))];
        self.settings().change(|settings| {
            let preferences = object_at(settings, PREFERENCES);
            for (name, value) in changed.into_iter().filter(|(_, value)| !value.is_null()) {
                preferences.insert(name.into(), value);
            }
            let layout = layout.into_iter().flatten().map(|(name, value)| (name, value.into()));
            object_at(preferences, "layout").extend(layout);
        })
    }

    pub(crate) fn remember(&self, path: &str) -> Result<()> {
        self.settings().change(|settings| {
            let recent = list_at(settings, RECENT);
            recent.retain(|entry| entry[0] != path);
            recent.insert(0, json!([path, format!("{:.0}", jiff::Timestamp::now())]));
            recent.truncate(RECENT_KEPT);
        })
    }

    pub(crate) fn forget(&self, path: &str) -> Result<()> {
        self.settings().change(|settings| list_at(settings, RECENT).retain(|entry| entry[0] != path))
    }

    pub(crate) fn recent_calls(&self) -> Vec<CallRequest> {
        understood_items(self.settings().read().get(CALLS))
    }

    /// It displaces the same set-up for another run.
    pub(crate) fn remember_calls(&self, request: &CallRequest) -> Result<()> {
        // Through `CallRequest`, so that one stored before a field was added compares equal.
        let set_up = |request: &Value| {
            let mut request = json!(understood::<CallRequest>(Some(request)));
            request.pointer_mut("/task/run").map(Value::take);
            request
        };
        let request = json!(request);
        self.settings().change(|settings| {
            let calls = list_at(settings, CALLS);
            calls.retain(|known| set_up(known) != set_up(&request));
            calls.insert(0, request);
            calls.truncate(CALLS_KEPT);
        })
    }

    fn settings(&self) -> SettingsFile {
        SettingsFile::in_folder(&self.config)
    }
}
