//! A caller: one person's connection to a session. Every operation is called through one.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use errata_core::{Job, Result, Workspace};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use ts_rs::TS;

use crate::jobs::Purpose;
use crate::queue::QueueSlot;
use crate::session::SessionState;
use crate::{Operation, OperationKind, ReadKind, Session, UserSettings, errors};

/// Who a caller is. It decides the author of their edits, and so what they can undo, and where their place is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Identity {
    /// The person whose settings the session has. Their name follows those settings.
    Owner,
    /// Anyone else, by name.
    Guest(String, Role),
}

/// What a caller may do. Each role may do all that those before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TeamRole")]
pub enum Role {
    /// Edits labels and verdicts.
    Reviewer,
    /// Changes runs, the scheme and versions.
    Curator,
    /// Touches the host's files, programs and keys, and calls servers.
    Owner,
}

static NEXT_NUMBER: AtomicU32 = AtomicU32::new(0);

pub struct Caller {
    pub session: Arc<Session>,
    identity: Identity,
    pub(crate) number: u32,
    pub(crate) queue_slot: QueueSlot,
    /// The jobs that this caller has started. A read that can be abandoned has its ticket.
    jobs: Mutex<Vec<(Option<u32>, Weak<Job>)>>,
}

impl Drop for Caller {
    fn drop(&mut self) {
        self.leave();
    }
}

impl Caller {
    pub fn new(session: Arc<Session>, identity: Identity) -> Self {
        let number = NEXT_NUMBER.fetch_add(1, Ordering::Relaxed);
        Self { session, identity, number, queue_slot: QueueSlot::default(), jobs: Mutex::default() }
    }

    /// Starts a session with these settings, and returns its owner.
    pub fn with_new_session(settings: UserSettings) -> Self {
        Self::new(Arc::new(Session::new(settings)), Identity::Owner)
    }

    /// Runs an operation by name, and returns its response as JSON.
    pub async fn call(&self, operation: &str, request: Value) -> Result<Box<RawValue>> {
        self.call_with_ticket(operation, request, None).await
    }

    /// Like `call`. If the operation is a cancellable read, the operation `abandon` can stop it by its ticket.
    pub async fn call_with_ticket(&self, name: &str, request: Value, ticket: Option<u32>) -> Result<Box<RawValue>> {
        let operation = Operation::named(name).ok_or_else(|| errors::unknown_operation(name))?;
        self.require(operation.role)?;
        let job = match operation.kind {
            // These run to their end, so their job is not registered.
            OperationKind::Read(ReadKind::Pure | ReadKind::Plain) => Arc::default(),
            OperationKind::Read(ReadKind::Cancellable) => self.start_job(Purpose::Read, ticket),
            OperationKind::Write => self.start_job(Purpose::Write, None),
            OperationKind::Job => self.start_job(Purpose::LongWork, None),
        };
        let response = (operation.run)(self, job, request).await;
        match response {
            Err(error) => Err(self.session.diagnose(error).await),
            response => response,
        }
    }

    pub(crate) fn abandon(&self, ticket: u32) {
        let jobs = self.jobs();
        if let Some(job) = jobs.iter().find(|(own, _)| *own == Some(ticket)).and_then(|(_, job)| job.upgrade()) {
            job.cancel();
        }
    }

    /// Whether a job that is still running is this caller's.
    pub(crate) fn has_started(&self, id: u32) -> bool {
        self.jobs().iter().any(|(_, job)| job.upgrade().is_some_and(|job| job.id() == id))
    }

    pub fn role(&self) -> Role {
        match self.identity {
            Identity::Owner => Role::Owner,
            Identity::Guest(_, role) => role,
        }
    }

    pub fn require(&self, needed: Role) -> Result<()> {
        if self.role() < needed { Err(errors::forbidden(needed)) } else { Ok(()) }
    }

    /// For an operation that is a guest's too, except with some requests, such as one that names a path.
    pub(crate) fn require_owner_if(&self, is_the_owners: bool) -> Result<()> {
        if is_the_owners { self.require(Role::Owner) } else { Ok(()) }
    }

    /// The name that this caller's edits carry.
    pub(crate) fn author(&self) -> String {
        match &self.identity {
            Identity::Owner => self.session.settings.author(),
            Identity::Guest(name, _) => name.clone(),
        }
    }

    /// None for the owner, who keeps their place when they change their name.
    pub(crate) fn guest_name(&self) -> Option<&str> {
        match &self.identity {
            Identity::Owner => None,
            Identity::Guest(name, _) => Some(name),
        }
    }

    pub(crate) fn session_state(&self) -> SessionState {
        match &self.identity {
            Identity::Owner => self.session.state(),
            Identity::Guest(name, role) => self.session.state_for_guest(name, *role),
        }
    }

    /// The open workspace, for work on the whole set.
    pub(crate) fn workspace(&self) -> Result<Workspace> {
        self.session.workspace()
    }

    /// The open workspace, for work on a few samples, which must not wait behind work on the whole set.
    pub(crate) fn interactive(&self) -> Result<Workspace> {
        Ok(self.session.open_workspace()?.interactive.clone())
    }

    fn start_job(&self, purpose: Purpose, ticket: Option<u32>) -> Arc<Job> {
        let job = self.session.jobs.start(purpose);
        let mut jobs = self.jobs();
        jobs.retain(|(_, earlier)| earlier.strong_count() > 0);
        jobs.push((ticket, Arc::downgrade(&job)));
        job
    }

    fn jobs(&self) -> MutexGuard<'_, Vec<(Option<u32>, Weak<Job>)>> {
        self.jobs.lock().expect("nothing panics under this lock")
    }
}
