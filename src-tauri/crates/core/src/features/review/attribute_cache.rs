//! A cache of the set's attributes and their values, which is filled again only after an attribute has changed.

use tokio::sync::Mutex;

use super::Attribute;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::model::log::Field;
use crate::store::{Revision, Workspace};

#[derive(Default)]
pub struct AttributeCache(Mutex<Cached>);

#[derive(Default)]
struct Cached {
    /// When the attributes were last known to be current.
    revision: Option<Revision>,
    attributes: Vec<Attribute>,
}

impl AttributeCache {
    /// Looks for changes through `interactive`. Only if an attribute has changed is the set read, through `whole_set`.
    pub async fn get(&self, interactive: &Workspace, whole_set: &Workspace, job: &Job) -> Result<Vec<Attribute>> {
        let mut cached = self.0.lock().await;
        let mut db = interactive.begin_read().await?;
        let now = Revision::read_if_rederived(&mut db).await?;
        let edits = match &now {
            Some(now) => now.edits_since(&mut db, cached.revision.as_ref()).await?,
            None => None,
        };
        drop(db);
        if edits.is_none_or(|edits| edits.iter().any(|edit| matches!(edit.field, Field::Attribute(_)))) {
            cached.attributes = whole_set.attributes(job).await?;
        }
        cached.revision = now;
        Ok(cached.attributes.clone())
    }
}
