//! Caches that features keep for as long as a workspace is open. They are found by type, so the store need not know
//! them.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::Workspace;

#[derive(Default)]
pub(super) struct FeatureCaches(Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>);

impl Workspace {
    /// This workspace's one cache of type `T`, which starts empty. Clones of the workspace get the same one.
    pub(crate) fn cache<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut caches = self.feature_caches.0.lock().expect("the map is only read or added to under the lock");
        let cache = caches.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default()));
        cache.clone().downcast().expect("each cache is stored under its own type")
    }
}
