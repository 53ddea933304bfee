//! One window's state: the workspace that it has open, and the jobs that it has started.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use crate::reviewing::Reviewing;
use crate::{Demo, Preferences, Recent, UserSettings, calls, errors};
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::oneshot;
use ts_rs::TS;

use errata_core::Localised;
use errata_core::images::Picture;
use errata_core::import::{ImportReport, ImportRequest, import};
use errata_core::team::{is_archive, unpack};
use errata_core::{Error, Result};
use errata_core::{Job, Progress};
use errata_core::{Restore, Restored, Workspace};

#[derive(Clone, Debug, Serialize, TS)]
pub struct SessionState {
    /// The open file, if any.
    pub workspace: Option<String>,
    /// Why the workspace that was asked for at launch did not open.
    pub problem: Option<Error>,
    /// What opening the workspace did to it, or why it is open for reading only.
    pub notice: Option<Localised>,
    pub preferences: Preferences,
    pub recent: Vec<Recent>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Poll {
    /// Changes whenever anyone, in this window or outside it, changes the workspace. What follows its `/` only
    /// counts down while scores catch up.
    pub revision: String,
    pub job: Option<Progress>,
    /// What a check of the whole file has found. Nothing is saved from then on.
    pub damage: Option<Error>,
}

#[derive(Default)]
pub(crate) struct State {
    workspace: Option<Workspace>,
    reviewing: Option<Arc<Reviewing>>,
    problem: Option<Error>,
    /// The reads under way, by ticket. Each stops when its sender is dropped.
    reads: HashMap<u32, oneshot::Sender<()>>,
    /// A job lasts as long as its work holds it.
    jobs: Vec<Weak<Job>>,
    catching_up: Weak<Job>,
    pub calls: calls::CallJobs,
}

pub struct Session {
    pub(crate) home: UserSettings,
    state: Mutex<State>,
}

impl Session {
    pub fn new(home: UserSettings) -> Self {
        Self { home, state: Mutex::default() }
    }

    pub fn workspace(&self) -> Result<Workspace> {
        self.lock().workspace.clone().ok_or_else(errors::no_workspace)
    }

    pub(crate) fn reviewing(&self) -> Result<Arc<Reviewing>> {
        self.lock().reviewing.clone().ok_or_else(errors::no_workspace)
    }

    /// The workspace for work on a few samples, which must not wait behind work on them all.
    pub(crate) fn interactive(&self) -> Result<Workspace> {
        Ok(self.reviewing()?.workspace.clone())
    }

    pub async fn picture(&self, sample: &str, thumbnail: bool) -> Result<Picture> {
        self.interactive()?.picture(sample, thumbnail).await
    }

    /// Like `call`, for an operation that changes nothing: `abandon` stops it by its ticket.
    pub async fn read(&self, ticket: u32, operation: &str, request: Value) -> Result<Box<RawValue>> {
        let (wanted, abandoned) = oneshot::channel();
        self.lock().reads.insert(ticket, wanted);
        let answer = tokio::select! {
            biased;
            _ = abandoned => Err(errors::abandoned()),
            answer = self.call(operation, request) => answer,
        };
        self.abandon(ticket);
        answer
    }

    pub(crate) fn abandon(&self, ticket: u32) {
        self.lock().reads.remove(&ticket);
    }

    /// The start screen then says why it is shown.
    pub fn failed_to_launch(&self, problem: Error) {
        self.lock().problem = Some(problem);
    }

    /// If the file cannot be opened, the workspace that was open stays so.
    pub async fn open(&self, path: &Path) -> Result<()> {
        let unpacked = is_archive(path).then(|| tokio::task::block_in_place(|| unpack(path))).transpose()?;
        let path = unpacked.as_deref().unwrap_or(path);
        if !self.is_open(path) {
            self.adopt(open_verified(path).await?).await;
        }
        Ok(())
    }

    async fn adopt(&self, workspace: Workspace) {
        // A list of recent files that cannot be written is no reason to keep a workspace shut.
        let _ = self.home.remember(&workspace.path().to_string_lossy());
        self.replace(Some(workspace)).await;
    }

    pub(crate) async fn diagnose(&self, error: Error) -> Error {
        match self.workspace() {
            Ok(workspace) => workspace.diagnose(error).await,
            Err(_) => error,
        }
    }

    pub async fn open_demo(&self, demo: Demo, fresh: bool) -> Result<()> {
        if fresh && self.is_open(&self.home.demo_path(demo)) {
            self.close().await;
        }
        self.open(&self.home.demo(demo, fresh).await?).await
    }

    pub async fn close(&self) {
        self.replace(None).await;
    }

    /// Closes the workspace first if it is the one that is replaced, and leaves it closed.
    pub(crate) async fn restore(&self, path: &Path, backup: &Path) -> Result<Restored> {
        let restore = Restore::prepare(path, backup, &self.start_job()).await?;
        if self.is_open(path) {
            self.close().await;
        }
        restore.finish().await
    }

    async fn replace(&self, workspace: Option<Workspace>) {
        self.end_jobs().await;
        self.end_all_calls().await;
        self.lock().problem = None;
        workspace.iter().for_each(Workspace::verify_in_background);
        let reviewing = workspace.as_ref().map(|workspace| Arc::new(Reviewing::new(workspace)));
        let old = {
            let mut state = self.lock();
            state.reads.clear();
            std::mem::replace(&mut state.workspace, workspace).zip(std::mem::replace(&mut state.reviewing, reviewing))
        };
        if let Some((old, reviewing)) = old {
            reviewing.workspace.close_own_readers().await;
            old.close().await;
        }
    }

    fn is_open(&self, path: &Path) -> bool {
        self.workspace().is_ok_and(|open| dunce::canonicalize(path).is_ok_and(|path| path == open.path()))
    }

    pub(crate) async fn import(&self, path: &Path, request: &ImportRequest) -> Result<ImportReport> {
        let (author, job) = (self.home.author(), self.start_job());
        if self.is_open(path) {
            return self.workspace()?.import(&author, request, &job).await;
        }
        if !path.exists() {
            let report = import(path, &author, request, &job).await?;
            // Opening a workspace waits for every job.
            drop(job);
            return self.open(path).await.map(|()| report);
        }
        let workspace = open_verified(path).await?;
        let imported = workspace.import(&author, request, &job).await;
        drop(job);
        match imported {
            Ok(report) => {
                self.adopt(workspace).await;
                Ok(report)
            }
            Err(error) => Err(workspace.close_after(error).await),
        }
    }

    pub(crate) fn state(&self) -> SessionState {
        let workspace = self.workspace().ok().map(|open| open.path().display().to_string());
        let problem = self.lock().problem.clone();
        let notice = self.workspace().ok().and_then(|open| open.migration_notice().or(open.read_only_notice()));
        SessionState { workspace, problem, notice, preferences: self.home.preferences(), recent: self.home.recent() }
    }

    pub(crate) async fn pulse(&self) -> Result<Poll> {
        let job = self.lock().jobs.iter().rev().find_map(Weak::upgrade).map(|job| job.progress());
        let Ok(workspace) = self.workspace() else { return Ok(Poll { revision: String::new(), job, damage: None }) };
        let damage = workspace.damage();
        let revision = match self.interactive()?.revision().await {
            Err(_) if damage.is_some() => return Ok(Poll { revision: String::new(), job, damage }),
            revision => revision?,
        };
        workspace.checkpoint_leftovers();
        // The program that wrote a large batch may have been killed before its scores caught up.
        if job.is_none() && self.lock().catching_up.strong_count() == 0 && !revision.ends_with("/0") {
            let (job, runtime) = (Arc::new(Job::default()), tokio::runtime::Handle::current());
            self.lock().catching_up = Arc::downgrade(&job);
            tokio::task::spawn_blocking(move || runtime.block_on(workspace.catch_up(&job)));
        }
        Ok(Poll { revision, job, damage })
    }

    pub(crate) fn start_job(&self) -> Arc<Job> {
        let (job, mut state) = (Arc::new(Job::default()), self.lock());
        state.jobs.retain(|job| job.strong_count() > 0);
        state.jobs.push(Arc::downgrade(&job));
        job
    }

    pub(crate) fn cancel_jobs(&self) {
        self.lock().jobs.iter().filter_map(Weak::upgrade).for_each(|job| job.cancel());
    }

    /// Cancels the jobs and waits for them, so that each cleans up while its workspace is still open.
    async fn end_jobs(&self) {
        let jobs: Vec<Weak<Job>> = {
            let state = self.lock();
            state.jobs.iter().chain([&state.catching_up]).cloned().collect()
        };
        jobs.iter().filter_map(Weak::upgrade).for_each(|job| job.cancel());
        while jobs.iter().any(|job| job.strong_count() > 0) {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("the state is only copied and swapped under the lock")
    }
}

/// Damage is better told now than at the first edit.
async fn open_verified(path: &Path) -> Result<Workspace> {
    let workspace = Workspace::open(path).await?;
    match workspace.require_sound().await {
        Ok(()) => Ok(workspace),
        Err(error) => Err(workspace.close_after(error).await),
    }
}
