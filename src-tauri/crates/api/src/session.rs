//! A session: the state that all its callers share, which is the open workspace and the running jobs.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use errata_core::images::Picture;
use errata_core::import::{ImportReport, ImportRequest, Imported, make_or_extend};
use errata_core::team::{is_archive, unpack};
use errata_core::{Error, Job, Localised, Restore, Restored, Result, Revision, Workspace};
use serde::Serialize;
use ts_rs::TS;

use crate::jobs::{JobKind, JobRegistry, Purpose, RunningJob};
use crate::open_workspace::OpenWorkspace;
use crate::presence::Presence;
use crate::settings::{Preferences, Recent};
use crate::{Access, Demo, Role, UserSettings, errors};

#[derive(Clone, Debug, Serialize, TS)]
pub(crate) struct SessionState {
    /// The open file, if any.
    pub workspace: Option<String>,
    /// Why the workspace that was asked for at launch did not open.
    pub problem: Option<Error>,
    /// What opening the workspace did to it, or why it is open for reading only.
    pub notice: Option<Localised>,
    pub preferences: Preferences,
    pub recent: Vec<Recent>,
    pub role: Role,
}

/// What a user interface polls for.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub(crate) struct Poll {
    /// Changes whenever anyone, in this session or outside it, changes the workspace. Null if none is open, or if it is
    /// too damaged to read.
    pub revision: Option<Revision>,
    /// How many samples' scores have yet to catch up with a large change.
    pub lagging: usize,
    /// Grows whenever the built-in reader stores something.
    pub readings: usize,
    /// Oldest first.
    pub jobs: Vec<RunningJob>,
    /// The damage that a check of the whole file has found. Nothing is saved from then on.
    pub damage: Option<Error>,
}

#[derive(Default)]
struct State {
    open: Option<Arc<OpenWorkspace>>,
    launch_problem: Option<Error>,
    /// The sample to show first, until the user interface has asked for it.
    launch_sample: Option<String>,
    /// The exports and reports that were written from the open workspace.
    outputs: Vec<PathBuf>,
}

pub struct Session {
    /// The settings of the person who started the session.
    pub(crate) settings: UserSettings,
    pub(crate) jobs: JobRegistry,
    pub(crate) presence: Presence,
    /// A served session keeps to one workspace, since its guests were invited to no other.
    is_served: bool,
    state: Mutex<State>,
}

impl Session {
    pub fn new(settings: UserSettings) -> Self {
        Self {
            settings,
            jobs: JobRegistry::default(),
            presence: Presence::default(),
            is_served: false,
            state: Mutex::default(),
        }
    }

    /// A session on one workspace, for several people.
    pub async fn to_serve(settings: UserSettings, path: &Path) -> Result<Self> {
        let session = Self::new(settings);
        session.open(path).await?;
        Ok(Self { is_served: true, ..session })
    }

    pub(crate) fn require_not_served(&self) -> Result<()> {
        if self.is_served { Err(errors::is_served()) } else { Ok(()) }
    }

    /// Who may enter the open workspace when it is served.
    pub async fn access(&self) -> Result<Access> {
        Access::of(&self.settings, &self.open_workspace()?.interactive).await
    }

    /// Fails if no workspace is open.
    pub fn workspace(&self) -> Result<Workspace> {
        Ok(self.open_workspace()?.whole_set.clone())
    }

    /// A sample's image. `options` is the query of its address, which may ask for a `thumbnail` or a `crop`.
    pub async fn picture(&self, sample: &str, options: &str) -> Result<Picture> {
        let workspace = &self.open_workspace()?.interactive;
        match options.split('&').find_map(|option| option.strip_prefix("crop=")) {
            Some(crop) => workspace.crop(sample, crop.parse()?).await,
            None => workspace.picture(sample, options.split('&').any(|option| option == "thumbnail")).await,
        }
    }

    /// Records why no workspace is open, for the start screen to show.
    pub fn set_launch_problem(&self, problem: Error) {
        self.lock().launch_problem = Some(problem);
    }

    /// Has the user interface start on this sample of the open workspace. Fails if there is no such sample.
    pub async fn start_on(&self, sample: &str) -> Result<()> {
        let workspace = self.workspace()?;
        let shown = workspace.sample(&workspace.stored_id(sample).await?).await?;
        self.lock().launch_sample = Some(shown.id);
        Ok(())
    }

    pub(crate) fn take_launch_sample(&self) -> Option<String> {
        self.lock().launch_sample.take()
    }

    pub(crate) fn remember_output(&self, path: &Path) {
        self.lock().outputs.push(path.to_owned());
    }

    /// Fails unless the path is that of an export or a report which this session wrote.
    pub fn require_output(&self, path: &Path) -> Result<()> {
        if self.lock().outputs.iter().any(|written| written == path) { Ok(()) } else { Err(errors::not_an_output()) }
    }

    /// Opens an export's folder or a report's page with the system's program for it. Any other path is refused, since
    /// opening a file can run it.
    pub(crate) fn open_output(&self, path: &Path) -> Result<()> {
        self.require_output(path)?;
        dunce::canonicalize(path).and_then(open::that_detached).map_err(|cause| errors::cannot_open(path, &cause))
    }

    /// Opens a workspace or a share's archive. If that fails, the workspace that was open stays open.
    pub async fn open(&self, path: &Path) -> Result<()> {
        if !self.is_open(path) {
            self.require_not_served()?;
        }
        let path = if is_archive(path) { tokio::task::block_in_place(|| unpack(path))? } else { path.to_owned() };
        if !self.is_open(&path) {
            self.switch_to(open_verified(&path).await?).await;
        }
        Ok(())
    }

    /// Opens a demo, which is imported on first use. `fresh` discards the edits in an earlier copy.
    pub async fn open_demo(&self, demo: Demo, fresh: bool, job: &Job) -> Result<()> {
        self.require_not_served()?;
        let path = demo.workspace_path(&self.settings.data);
        if fresh {
            if self.is_open(&path) {
                self.close().await;
            }
            demo.discard(&self.settings.data)?;
        }
        demo.install(&self.settings.data, job).await?;
        self.open(&path).await?;
        demo.add_readings(&self.workspace()?).await
    }

    pub async fn close(&self) {
        self.replace_workspace(None).await;
    }

    pub(crate) fn open_workspace(&self) -> Result<Arc<OpenWorkspace>> {
        self.lock().open.clone().ok_or_else(errors::no_workspace)
    }

    /// If an error speaks of damage, checks whether it is the open workspace that is damaged.
    pub(crate) async fn diagnose(&self, error: Error) -> Error {
        match self.workspace() {
            Ok(workspace) => workspace.diagnose(error).await,
            Err(_) => error,
        }
    }

    /// Replaces the workspace at `path` with a backup. If that is the open one, it is closed first and stays closed.
    pub(crate) async fn restore(&self, path: &Path, backup: &Path, job: Arc<Job>) -> Result<Restored> {
        self.require_not_served()?;
        let restore = Restore::prepare(path, backup, &job).await?;
        // Closing waits for every job, so this one has to end first.
        drop(job);
        if self.is_open(path) {
            self.close().await;
        }
        restore.finish().await
    }

    /// Makes or extends the workspace at `path`, and opens it.
    pub(crate) async fn import(
        &self,
        author: &str,
        path: &Path,
        request: &ImportRequest,
        job: Arc<Job>,
    ) -> Result<ImportReport> {
        if !self.is_open(path) {
            self.require_not_served()?;
        }
        let open = self.workspace().ok();
        let Imported { report, opened } = make_or_extend(path, open.as_ref(), author, request, &job).await?;
        // Opening a workspace waits for every job, so this one has to end first.
        drop(job);
        match opened {
            Some(workspace) => self.switch_to(workspace).await,
            None => self.open(path).await?,
        }
        Ok(report)
    }

    pub(crate) fn state(&self) -> SessionState {
        let workspace = self.workspace().ok();
        let problem = self.lock().launch_problem.clone();
        SessionState {
            workspace: workspace.as_ref().map(|open| open.path().display().to_string()),
            problem,
            notice: workspace.and_then(|open| open.migration_notice().or(open.read_only_notice())),
            preferences: self.settings.preferences(),
            recent: self.settings.recent(),
            role: Role::Owner,
        }
    }

    /// The state without anything of the owner's. A guest's preferences are kept by their browser.
    pub(crate) fn state_for_guest(&self, name: &str, role: Role) -> SessionState {
        SessionState {
            workspace: self.workspace().ok().map(|open| open.name()),
            problem: None,
            notice: None,
            preferences: Preferences { author: name.to_owned(), ..Preferences::default() },
            recent: Vec::new(),
            role,
        }
    }

    pub(crate) async fn poll(&self) -> Result<Poll> {
        let jobs = self.jobs.running();
        let Ok(open) = self.open_workspace() else { return Ok(Poll { jobs, ..Poll::default() }) };
        let damage = open.whole_set.damage();
        let workspace = &open.interactive;
        let read = async {
            let revision = workspace.revision().await?;
            Ok::<_, Error>((revision, workspace.lagging_samples().await?, workspace.readings_revision().await?))
        };
        let (revision, lagging, readings) = match read.await {
            Err(_) if damage.is_some() => return Ok(Poll { jobs, damage, ..Poll::default() }),
            read => read?,
        };
        open.whole_set.checkpoint_leftovers();
        // The program that wrote a large batch may have been killed before its scores caught up. A job of this
        // session scores its own batch, except for a job in the background, whose batches are small.
        let may_be_scoring =
            jobs.iter().any(|job| job.kind == JobKind::Foreground) || self.jobs.is_running(Purpose::CatchUp);
        if lagging > 0 && !may_be_scoring {
            self.catch_up_in_background(open.whole_set.clone());
        }
        Ok(Poll { revision: Some(revision), lagging, readings: readings as usize, jobs, damage })
    }

    fn catch_up_in_background(&self, workspace: Workspace) {
        let job = self.jobs.start(Purpose::CatchUp);
        let runtime = tokio::runtime::Handle::current();
        tokio::task::spawn_blocking(move || runtime.block_on(workspace.catch_up(&job)));
    }

    async fn switch_to(&self, workspace: Workspace) {
        // A list of recent files that cannot be written is no reason to refuse to open a workspace.
        let _ = self.settings.remember_recent(&workspace.path().to_string_lossy());
        self.replace_workspace(Some(workspace)).await;
    }

    async fn replace_workspace(&self, workspace: Option<Workspace>) {
        self.jobs.end_before_closing().await;
        let open = workspace.map(OpenWorkspace::new).map(Arc::new);
        let earlier = {
            let mut state = self.lock();
            // Under the lock, so that no read of the new workspace is among those that are cancelled.
            self.jobs.cancel_reads();
            std::mem::replace(&mut *state, State { open, ..State::default() })
        };
        if let Some(earlier) = earlier.open {
            earlier.close().await;
        }
    }

    fn is_open(&self, path: &Path) -> bool {
        self.workspace().is_ok_and(|open| dunce::canonicalize(path).is_ok_and(|path| path == open.path()))
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }
}

/// Opens a workspace and checks it for damage, which is better reported now than at the first edit.
async fn open_verified(path: &Path) -> Result<Workspace> {
    let workspace = Workspace::open(path).await?;
    match workspace.require_sound().await {
        Ok(()) => Ok(workspace),
        Err(error) => Err(workspace.close_after(error).await),
    }
}
