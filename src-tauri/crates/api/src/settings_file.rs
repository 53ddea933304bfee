//! The file settings.json, read and changed a value at a time. A value that this Errata does not understand, from a
//! newer one or from a slip of the hand, so costs no other, and stays in the file.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use errata_core::open_file;
use errata_core::{AtPath, Result};

pub(crate) type Values = Map<String, Value>;

pub(crate) struct SettingsFile(PathBuf);

impl SettingsFile {
    pub fn in_folder(folder: &Path) -> Self {
        Self(folder.join("settings.json"))
    }

    /// Read each time, since another window may have changed it.
    pub fn read(&self) -> Values {
        self.parse().ok().flatten().unwrap_or_default()
    }

    /// A file that is no JSON at all is first renamed, so that its owner can still mend it.
    pub fn change(&self, change: impl FnOnce(&mut Values)) -> Result<()> {
        let (path, folder) = (&self.0, self.0.with_file_name(""));
        std::fs::create_dir_all(&folder).at_path(&folder)?;
        let turn = File::create(path.with_extension("lock")).at_path(path)?;
        // Where the file system has no locks, the later of two programs wins.
        let _ = turn.lock();
        let parsed = self.parse().at_path(path)?;
        if parsed.is_none() {
            std::fs::rename(path, name_for_broken_file(&folder)).at_path(path)?;
        }
        let mut values = parsed.unwrap_or_default();
        change(&mut values);
        let mut draft = tempfile::NamedTempFile::new_in(&folder).at_path(&folder)?;
        draft.write_all(Value::Object(values).to_string().as_bytes()).at_path(path)?;
        draft.persist(path).map(drop).at_path(path)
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

/// None where it is missing, or is no `T`.
pub(crate) fn understood<T: DeserializeOwned>(value: Option<&Value>) -> Option<T> {
    T::deserialize(value?).ok()
}

/// The items of a list that are a `T`.
pub(crate) fn understood_items<T: DeserializeOwned>(list: Option<&Value>) -> Vec<T> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(|item| understood(Some(item))).collect()
}

/// The list under a key, to change. Any other value there gives way to an empty one.
pub(crate) fn list_at<'a>(values: &'a mut Values, key: &str) -> &'a mut Vec<Value> {
    let value = values.entry(key).or_insert(Value::Null);
    if !value.is_array() {
        *value = Vec::<Value>::new().into();
    }
    value.as_array_mut().expect("it was just made a list")
}

/// The same for an object.
pub(crate) fn object_at<'a>(values: &'a mut Values, key: &str) -> &'a mut Values {
    let value = values.entry(key).or_insert(Value::Null);
    if !value.is_object() {
        *value = Values::new().into();
    }
    value.as_object_mut().expect("it was just made an object")
}
