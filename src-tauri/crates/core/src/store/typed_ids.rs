//! Finding a sample by an id that is spelt differently from the stored one.
//!
//! A keyboard composes accents, while an id that came from a file's name may have them decomposed. And an id that its
//! source gave as an image's absolute path is stored without its folders.

use std::collections::HashMap;

use errata_metrics::canonical::composed;

use crate::base::error::Result;
use crate::base::json::to_json;
use crate::model::privacy::public_id;
use crate::store::Workspace;

impl Workspace {
    /// The stored id of the sample that `typed` names, or `typed` itself if it names none.
    pub async fn stored_id(&self, typed: &str) -> Result<String> {
        Ok(self.respelt_ids([typed]).await?.remove(typed).unwrap_or_else(|| typed.to_owned()))
    }

    /// Maps each typed id that no sample has to the stored id that it is another spelling of, where there is one.
    pub(crate) async fn respelt_ids<'a>(
        &self,
        typed: impl IntoIterator<Item = &'a str>,
    ) -> Result<HashMap<String, String>> {
        let typed: Vec<&str> = typed.into_iter().filter(|id| !id.is_ascii() || public_id(id) != *id).collect();
        if typed.is_empty() {
            return Ok(HashMap::new());
        }
        let mut db = self.begin_read().await?;
        let unknown = "SELECT value FROM json_each(?) AS typed WHERE NOT EXISTS (SELECT 1 FROM sample WHERE sample.id = typed.value)";
        let unknown: Vec<String> = sqlx::query_scalar(unknown).bind(to_json(&typed)).fetch_all(db.connection()).await?;
        if unknown.is_empty() {
            return Ok(HashMap::new());
        }
        let not_ascii = "SELECT id FROM sample WHERE length(id) < octet_length(id) ORDER BY position DESC";
        let stored: Vec<String> = sqlx::query_scalar(not_ascii).fetch_all(db.connection()).await?;
        let stored: HashMap<_, _> = stored.iter().map(|id| (composed(id), id)).collect();
        let respelt = |id: &String| match stored.get(&composed(id)) {
            Some(&stored) => stored.clone(),
            None => public_id(id).into_owned(),
        };
        Ok(unknown.iter().map(|id| (id.clone(), respelt(id))).filter(|(typed, stored)| typed != stored).collect())
    }
}
