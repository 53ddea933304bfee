//! Reading the catalog, with a cache of the last one read. Parsing a scheme costs more than saving an edit.

use std::sync::{Arc, Mutex, MutexGuard};

use super::partial_draws::add_partial_draws;
use super::{Snapshot, Workspace, read_logs};
use crate::base::error::Result;
use crate::model::Catalog;

/// Identifies one state of the catalog. Unlike a `Revision`, it stays the same while only samples are edited.
#[derive(PartialEq)]
struct CatalogKey {
    /// The id of the last batch that edited the catalog.
    last_batch: Option<String>,
    /// How many edits the catalog has. A merge can add some to earlier batches.
    edits: i64,
}

impl CatalogKey {
    async fn read(db: &mut Snapshot) -> Result<Self> {
        let sql = "SELECT batch.id, count(*), max(published) FROM edit CROSS JOIN batch ON batch.seq = edit.batch
                   WHERE sample = '' AND published IS NOT NULL";
        let (last_batch, edits) = sqlx::query_as(sql).fetch_one(db.connection()).await?;
        Ok(Self { last_batch, edits })
    }
}

#[derive(Default)]
pub(super) struct CatalogCache(Mutex<Option<(CatalogKey, Arc<Catalog>)>>);

impl CatalogCache {
    fn lock(&self) -> MutexGuard<'_, Option<(CatalogKey, Arc<Catalog>)>> {
        self.0.lock().expect("the catalog is only swapped under the lock")
    }

    fn get(&self, key: &CatalogKey) -> Option<Arc<Catalog>> {
        match &*self.lock() {
            Some((cached_key, catalog)) if cached_key == key => Some(catalog.clone()),
            _ => None,
        }
    }
}

impl Workspace {
    /// The catalog as `db` sees it.
    pub(crate) async fn catalog(&self, db: &mut Snapshot) -> Result<Arc<Catalog>> {
        let key = CatalogKey::read(db).await?;
        if let Some(catalog) = self.catalog.get(&key) {
            return Ok(catalog);
        }
        // The catalog's edits are stored under the empty sample id.
        let mut log = read_logs(db, &[String::new()]).await?.remove(0);
        add_partial_draws(db, &mut log).await?;
        let catalog = Arc::new(Catalog::read(log)?);
        *self.catalog.lock() = Some((key, catalog.clone()));
        Ok(catalog)
    }
}
