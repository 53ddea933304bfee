//! The people who have signed in, each with their limits and a `Caller` for each of their tabs.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use errata_api::{Caller, Identity, Session, token_hash};
use serde::Deserialize;
use tokio::sync::Semaphore;

use crate::limits::{self, RateLimit};
use crate::refusal::Refusal;

/// How long after its last request a page with no socket counts as gone.
const ABSENT_AFTER: Duration = Duration::from_secs(3);

/// The query of a request.
#[derive(Deserialize)]
pub(crate) struct FromTab {
    /// A number that a page picks for itself, so that each has a queue of its own. A script needs none.
    #[serde(default)]
    pub tab: u32,
    /// The ticket by which a read can be abandoned.
    pub ticket: Option<u32>,
    /// The `key` of the person that the page shows as signed in.
    pub person: Option<String>,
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
    tabs: Mutex<Vec<Tab>>,
}

struct Tab {
    number: u32,
    caller: Arc<Caller>,
    /// Each of its open sockets holds a clone. It can have two, if it has connected again before the first was found dead.
    connections: Arc<()>,
    used: Instant,
}

impl Tab {
    fn is_connected(&self) -> bool {
        Arc::strong_count(&self.connections) > 1
    }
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

    /// Takes the pages that have gone off the list of who is where. Closing a socket is not enough for that, since a
    /// page's last request may arrive later, and some proxies pass no socket.
    pub fn remove_the_absent(&self) {
        for person in self.0.lock().expect("nothing panics under this lock").values() {
            for tab in person.tabs().iter().filter(|tab| !tab.is_connected() && tab.used.elapsed() > ABSENT_AFTER) {
                tab.caller.leave();
            }
        }
    }
}

impl Person {
    /// Stands for the person, whatever their role. A page learns it from its first answer.
    pub fn key(&self) -> String {
        match &self.identity {
            Identity::Owner => "owner".into(),
            Identity::Guest(name, _) => token_hash(name),
        }
    }

    /// Refuses a page that was opened as someone else. A browser's tabs share one cookie, which the latest link sets.
    pub fn require_own(&self, from: &FromTab) -> Result<(), Refusal> {
        if from.person.as_ref().is_none_or(|key| *key == self.key()) { Ok(()) } else { Err(Refusal::not_signed_in()) }
    }

    fn tabs(&self) -> MutexGuard<'_, Vec<Tab>> {
        self.tabs.lock().expect("nothing panics under this lock")
    }

    pub fn caller(&self, tab: u32) -> Arc<Caller> {
        self.with_tab(tab, |tab| tab.caller.clone())
    }

    /// Counts a page as connected for as long as the value that this returns is kept.
    pub fn connect(&self, tab: u32) -> Arc<()> {
        self.with_tab(tab, |tab| {
            tab.caller.arrive();
            tab.connections.clone()
        })
    }

    /// A caller holds a whole queue, so of the tabs that are not connected, only the latest few are kept.
    fn with_tab<T>(&self, number: u32, take: impl FnOnce(&Tab) -> T) -> T {
        const UNCONNECTED_KEPT: usize = 3;
        let mut tabs = self.tabs();
        let mut tab = match tabs.iter().position(|tab| tab.number == number) {
            Some(index) => tabs.remove(index),
            None => {
                let caller = Arc::new(Caller::new(self.session.clone(), self.identity.clone()));
                Tab { number, caller, connections: Arc::default(), used: Instant::now() }
            }
        };
        if tabs.iter().filter(|tab| !tab.is_connected()).count() > UNCONNECTED_KEPT
            && let Some(oldest) = tabs.iter().position(|tab| !tab.is_connected())
        {
            tabs.remove(oldest);
        }
        tab.used = Instant::now();
        let taken = take(&tab);
        tabs.push(tab);
        taken
    }
}
