//! The readings that ship with the demos, so that they show the reader's work with no download.
//!
//! They are a zip file: `MODEL/alphabet`, and `MODEL/SHA256` for each image.

use std::io::{Cursor, Read};

use crate::base::error::{Error, Result};
use crate::store::Workspace;
use crate::store::readings::{ReadingRow, store_alphabet, store_reading};

const ALPHABET: &str = "alphabet";

impl Workspace {
    /// Stores the readings of a zip file that is built into the program.
    pub async fn add_packed_readings(&self, packed: &[u8]) -> Result<()> {
        let entries = unpack(packed).map_err(Error::damaged)?;
        let mut db = self.begin_write().await?;
        for (path, value) in entries {
            match path.split_once('/').unwrap_or_default() {
                (model, ALPHABET) => {
                    store_alphabet(&mut db, model, &String::from_utf8_lossy(&value).chars().collect()).await?
                }
                (model, hash) => {
                    store_reading(&mut db, &ReadingRow { sha256: hash.into(), model: model.into(), value }).await?
                }
            }
        }
        db.commit().await
    }
}

fn unpack(packed: &[u8]) -> zip::result::ZipResult<Vec<(String, Vec<u8>)>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(packed))?;
    let count = archive.len();
    let entry = |index: usize| {
        let mut file = archive.by_index(index)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok((String::from_utf8_lossy(file.name_raw()).into_owned(), bytes))
    };
    (0..count).map(entry).collect()
}
