//! The file settings.json. It is read and changed one value at a time, so a value that this Errata cannot parse (from
//! a newer version, or from a mistake in editing) affects no other value and stays in the file.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use errata_core::open_file;
use errata_core::{AtPath, Result};

pub(super) type Values = Map<String, Value>;

pub(super) struct SettingsFile(PathBuf);

impl SettingsFile {
    pub fn in_folder(folder: &Path) -> Self {
        Self(folder.join("settings.json"))
    }

    /// Another file of values, which is kept in the same way.
    pub fn at(path: PathBuf) -> Self {
        Self(path)
    }

    /// Reads the file anew, since another window may have changed it.
    pub fn read(&self) -> Values {
        self.parse().ok().flatten().unwrap_or_default()
    }

    /// Changes the values under a file lock. A file that is not JSON is renamed first, so that it can still be repaired.
    pub fn change(&self, change: impl FnOnce(&mut Values)) -> Result<()> {
        let path = &self.0;
        let folder = path.with_file_name("");
        std::fs::create_dir_all(&folder).at_path(&folder)?;
        let lock_file = File::create(path.with_extension("lock")).at_path(path)?;
        // Where the file system has no locks, the later of two programs wins.
        let _ = lock_file.lock();
        let parsed = self.parse().at_path(path)?;
        if parsed.is_none() {
            std::fs::rename(path, name_for_broken_file(&folder)).at_path(path)?;
        }
        let mut values = parsed.unwrap_or_default();
        change(&mut values);
        let mut staged = tempfile::NamedTempFile::new_in(&folder).at_path(&folder)?;
        staged.write_all(Value::Object(values).to_string().as_bytes()).at_path(path)?;
        staged.persist(path).map(drop).at_path(path)
    }

    /// None where the file holds no JSON object. A missing file has no values.
    fn parse(&self) -> std::io::Result<Option<Values>> {
        let file = match open_file(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Some(Values::new())),
            file => file?,
        };
        let mut bytes = Vec::new();
        errata_core::decoded_text(file).read_to_end(&mut bytes)?;
        Ok(serde_json::from_slice(&bytes).ok())
    }
}

/// The first of settings.broken.json, settings.broken-2.json and so on that does not exist.
fn name_for_broken_file(folder: &Path) -> PathBuf {
    let numbered = (2..).map(|number| format!("settings.broken-{number}.json"));
    let names = std::iter::once("settings.broken.json".to_owned()).chain(numbered);
    names.map(|name| folder.join(name)).find(|path| !path.exists()).expect("numbers do not run out")
}

/// None if the value is missing or is not a `T`.
pub(super) fn parse_value<T: DeserializeOwned>(value: Option<&Value>) -> Option<T> {
    T::deserialize(value?).ok()
}

/// The items of a list that are a `T`.
pub(super) fn parse_items<T: DeserializeOwned>(list: Option<&Value>) -> Vec<T> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(|item| parse_value(Some(item))).collect()
}

/// The list under a key. Any other kind of value there is replaced by an empty list.
pub(super) fn list_at<'a>(values: &'a mut Values, key: &str) -> &'a mut Vec<Value> {
    let value = values.entry(key).or_insert(Value::Null);
    if !value.is_array() {
        *value = Vec::<Value>::new().into();
    }
    value.as_array_mut().expect("it was just made a list")
}

/// The object under a key. Any other kind of value there is replaced by an empty object.
pub(super) fn object_at<'a>(values: &'a mut Values, key: &str) -> &'a mut Values {
    let value = values.entry(key).or_insert(Value::Null);
    if !value.is_object() {
        *value = Values::new().into();
    }
    value.as_object_mut().expect("it was just made an object")
}
