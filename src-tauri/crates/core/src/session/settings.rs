//! What Errata remembers about a person, apart from any workspace.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::calling::CallRequest;
use crate::error::{AtPath, Result};
use crate::log::to_json;

const RECENT_KEPT: usize = 12;
const CALLS_KEPT: usize = 40;

/// Where this person's things are kept, and who the system says they are.
#[derive(Clone, Debug)]
pub struct Home {
    pub config: PathBuf,
    pub data: PathBuf,
    pub user: String,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    #[default]
    System,
    En,
    Zh,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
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

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Settings {
    preferences: Preferences,
    /// Paths with when each was opened, latest first.
    recent: Vec<(String, String)>,
    /// Each a `CallRequest`, latest first. One that no longer parses must not cost the other settings.
    calls: Vec<serde_json::Value>,
}

impl Home {
    /// The saved name, else the system user.
    pub fn author(&self) -> String {
        self.preferences().author
    }

    pub(super) fn preferences(&self) -> Preferences {
        let mut preferences = self.read().preferences;
        if preferences.author.is_empty() {
            preferences.author.clone_from(&self.user);
        }
        preferences
    }

    pub(super) fn recent(&self) -> Vec<Recent> {
        let recent = |(path, opened): (String, String)| {
            let file = Path::new(&path);
            Recent {
                name: file.file_stem().unwrap_or_default().to_string_lossy().into(),
                exists: file.is_file(),
                path,
                opened,
            }
        };
        self.read().recent.into_iter().map(recent).collect()
    }

    pub(super) fn set_preferences(&self, change: PreferenceChange) -> Result<()> {
        self.change(|Settings { preferences, .. }| {
            if let Some(author) = change.author {
                preferences.author = author.trim().to_owned();
            }
            preferences.language = change.language.unwrap_or(preferences.language);
            preferences.theme = change.theme.unwrap_or(preferences.theme);
            preferences.layout.extend(change.layout.unwrap_or_default());
        })
    }

    pub(super) fn remember(&self, path: &str) -> Result<()> {
        self.change(|Settings { recent, .. }| {
            recent.retain(|(known, _)| known != path);
            recent.insert(0, (path.to_owned(), format!("{:.0}", jiff::Timestamp::now())));
            recent.truncate(RECENT_KEPT);
        })
    }

    pub(super) fn forget(&self, path: &str) -> Result<()> {
        self.change(|settings| settings.recent.retain(|(known, _)| known != path))
    }

    pub(super) fn recent_calls(&self) -> Vec<CallRequest> {
        self.read().calls.into_iter().filter_map(|request| serde_json::from_value(request).ok()).collect()
    }

    /// It displaces the same set-up for another run.
    pub(super) fn remember_calls(&self, request: &CallRequest) -> Result<()> {
        let set_up = |request: &serde_json::Value| {
            let mut request = request.clone();
            request.pointer_mut("/task/run").map(serde_json::Value::take);
            request
        };
        let request = serde_json::json!(request);
        self.change(|Settings { calls, .. }| {
            calls.retain(|known| set_up(known) != set_up(&request));
            calls.insert(0, request);
            calls.truncate(CALLS_KEPT);
        })
    }

    fn file(&self) -> PathBuf {
        self.config.join("settings.json")
    }

    /// Read each time, since another window may have changed them. Settings that do not parse are as good as none.
    fn read(&self) -> Settings {
        std::fs::read(self.file()).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    fn change(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        static IN_TURN: Mutex<()> = Mutex::new(());
        let _turn = IN_TURN.lock();
        let mut settings = self.read();
        change(&mut settings);
        std::fs::create_dir_all(&self.config).at_path(&self.config)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.config).at_path(&self.config)?;
        draft.write_all(to_json(&settings).as_bytes()).at_path(&self.file())?;
        draft.persist(self.file()).map(drop).at_path(&self.file())
    }
}
