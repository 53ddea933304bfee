//! A caller: one person's connection to a session. Every operation is called through one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use errata_core::{Job, Result, Workspace};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::jobs::Purpose;
use crate::queue::QueueSlot;
use crate::session::SessionState;
use crate::{Operation, OperationKind, ReadKind, Session, UserSettings, errors};

/// Who a caller is. It decides the author of their edits, and so what they can undo, and where their place is kept.
#[derive(Clone, Debug)]
pub enum Identity {
    /// The person whose settings the session has. Their name follows those settings.
    Owner,
    /// Anyone else, by name.
    Guest(String),
}

pub struct Caller {
    pub session: Arc<Session>,
    identity: Identity,
    pub(crate) queue_slot: QueueSlot,
    /// The jobs of the reads that can be abandoned, by ticket.
    reads: Mutex<HashMap<u32, Weak<Job>>>,
}

impl Caller {
    pub fn new(session: Arc<Session>, identity: Identity) -> Self {
        Self { session, identity, queue_slot: QueueSlot::default(), reads: Mutex::default() }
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
        let run = |job| (operation.run)(self, job, request);
        let jobs = &self.session.jobs;
        let response = match operation.kind {
            // These run to their end, so their job is not registered.
            OperationKind::Read(ReadKind::Pure | ReadKind::Plain) => run(Arc::default()).await,
            OperationKind::Read(ReadKind::Cancellable) => {
                let job = jobs.start(Purpose::Read);
                if let Some(ticket) = ticket {
                    self.keep_ticket(ticket, &job);
                }
                run(job).await
            }
            OperationKind::Write => run(jobs.start(Purpose::Write)).await,
            OperationKind::Job => run(jobs.start(Purpose::LongWork)).await,
        };
        match response {
            Err(error) => Err(self.session.diagnose(error).await),
            response => response,
        }
    }

    pub(crate) fn abandon(&self, ticket: u32) {
        if let Some(job) = self.reads().get(&ticket).and_then(Weak::upgrade) {
            job.cancel();
        }
    }

    /// The name that this caller's edits carry.
    pub(crate) fn author(&self) -> String {
        match &self.identity {
            Identity::Owner => self.session.settings.author(),
            Identity::Guest(name) => name.clone(),
        }
    }

    /// None for the owner, who keeps their place when they change their name.
    pub(crate) fn guest_name(&self) -> Option<&str> {
        match &self.identity {
            Identity::Owner => None,
            Identity::Guest(name) => Some(name),
        }
    }

    pub(crate) fn session_state(&self) -> SessionState {
        let mut state = self.session.state();
        state.preferences.author = self.author();
        state
    }

    /// The open workspace, for work on the whole set.
    pub(crate) fn workspace(&self) -> Result<Workspace> {
        self.session.workspace()
    }

    /// The open workspace, for work on a few samples, which must not wait behind work on the whole set.
    pub(crate) fn interactive(&self) -> Result<Workspace> {
        Ok(self.session.open_workspace()?.interactive.clone())
    }

    fn keep_ticket(&self, ticket: u32, job: &Arc<Job>) {
        let mut reads = self.reads();
        reads.retain(|_, earlier| earlier.strong_count() > 0);
        reads.insert(ticket, Arc::downgrade(job));
    }

    fn reads(&self) -> MutexGuard<'_, HashMap<u32, Weak<Job>>> {
        self.reads.lock().expect("nothing panics under this lock")
    }
}
