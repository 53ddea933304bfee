//! The people who have signed in, each with their limits and a `Caller` for each of their tabs.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use errata_api::{Caller, Identity, Session};
use serde::Deserialize;
use tokio::sync::Semaphore;

use crate::limits::{self, RateLimit};

/// The query of a request.
#[derive(Deserialize)]
pub(crate) struct FromTab {
    /// A number that a page picks for itself, so that each has a queue of its own. A script needs none.
    #[serde(default)]
    pub tab: u32,
    /// The ticket by which a read can be abandoned.
    pub ticket: Option<u32>,
}

#[derive(Default)]
pub(crate) struct People(Mutex<HashMap<Identity, Arc<Person>>>);

pub(crate) struct Person {
    pub identity: Identity,
    pub operations: RateLimit,
    pub images: RateLimit,
    pub open: Arc<Semaphore>,
    pub running: Arc<Semaphore>,
    pub connections: Arc<Semaphore>,
    session: Arc<Session>,
    /// The one that was used last comes last.
    tabs: Mutex<Vec<(u32, Arc<Caller>)>>,
}

impl People {
    pub fn get(&self, session: &Arc<Session>, identity: Identity) -> Arc<Person> {
        let new = |identity: &Identity| {
            Arc::new(Person {
                identity: identity.clone(),
                operations: RateLimit::new(limits::OPERATIONS),
                images: RateLimit::new(limits::IMAGES),
                open: Semaphore::new(limits::OPEN_OPERATIONS).into(),
                running: Semaphore::new(limits::RUNNING_OPERATIONS).into(),
                connections: Semaphore::new(limits::TABS).into(),
                session: session.clone(),
                tabs: Mutex::default(),
            })
        };
        self.0.lock().expect("nothing panics under this lock").entry(identity).or_insert_with_key(new).clone()
    }
}

impl Person {
    /// A caller holds a whole queue, so of those whose page is not connected, only the latest few are kept.
    pub fn caller(&self, tab: u32) -> Arc<Caller> {
        const UNCONNECTED_KEPT: usize = 3;
        let mut tabs = self.tabs.lock().expect("nothing panics under this lock");
        let caller = match tabs.iter().position(|(known, _)| *known == tab) {
            Some(index) => tabs.remove(index).1,
            None => Arc::new(Caller::new(self.session.clone(), self.identity.clone())),
        };
        let is_unused = |(_, caller): &(u32, Arc<Caller>)| Arc::strong_count(caller) == 1;
        if tabs.iter().filter(|tab| is_unused(tab)).count() > UNCONNECTED_KEPT
            && let Some(oldest) = tabs.iter().position(is_unused)
        {
            tabs.remove(oldest);
        }
        tabs.push((tab, caller.clone()));
        caller
    }
}
