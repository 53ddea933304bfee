//! The operations for the session: opening and closing a workspace, preferences, backups, the poll and jobs.

use std::path::Path;

use errata_core::{Backup, Restored};

use super::{JobRequest, PathRequest};
use crate::Demo;
use crate::browsing::{FolderListing, browse};
use crate::session::{Poll, SessionState};
use crate::settings::PreferenceChange;

requests! {
    TicketRequest { ticket: u32 }
    DemoRequest { fresh: bool, #[ts(optional)] pages: Option<bool> }
    RestoreBackupRequest { workspace: String, backup: String }
}

operations! { caller, job:
    #[kind = Read(Plain), host = [Files], role = Reviewer]
    session(() => ()) -> SessionState { Ok(caller.session_state()) }

    #[kind = Write, host = [Files]]
    set_preferences(change => PreferenceChange) -> SessionState {
        caller.session.settings.set_preferences(change)?;
        Ok(caller.session_state())
    }

    #[kind = Write, host = [Files]]
    open(file => PathRequest) -> SessionState {
        caller.session.open(Path::new(&file.path)).await?;
        Ok(caller.session_state())
    }

    /// `fresh` discards earlier edits to the demo.
    #[kind = Write, host = [Files]]
    open_demo(demo => DemoRequest) -> SessionState {
        let which = if demo.pages == Some(true) { Demo::Pages } else { Demo::Screenshots };
        caller.session.open_demo(which, demo.fresh, &job).await?;
        Ok(caller.session_state())
    }

    #[kind = Write, host = [Files]]
    close(() => ()) -> SessionState {
        caller.session.require_not_served()?;
        caller.session.close().await;
        Ok(caller.session_state())
    }

    #[kind = Write, host = [Files]]
    forget_recent(file => PathRequest) -> SessionState {
        caller.session.settings.forget_recent(&file.path)?;
        Ok(caller.session_state())
    }

    /// Backs up to a new file or into a folder. Null means the workspace's own folder.
    #[kind = Job, host = [Files]]
    back_up(destination => Option<String>) -> Backup {
        caller.workspace()?.back_up(destination.as_deref().map(Path::new), &job).await
    }

    /// Replaces `workspace` with a backup. If it is the open one, it is closed afterwards.
    #[kind = Job, host = [Files]]
    restore_backup(request => RestoreBackupRequest) -> Restored {
        caller.session.restore(Path::new(&request.workspace), Path::new(&request.backup), job).await
    }

    /// What a folder holds, for choosing a path where there is no system dialog.
    #[kind = Read(Plain), host = [Files]]
    browse(folder => PathRequest) -> FolderListing { browse(&folder.path, caller.workspace()?.path()) }

    /// The one poll. It is cheap enough to call a few times a second, and works with no workspace open.
    #[kind = Read(Plain), host = [], role = Reviewer]
    pulse(() => ()) -> Poll { caller.session.poll().await }

    /// Cancels the read that this caller sent with the ticket, if it is still running.
    #[kind = Write, host = [], role = Reviewer]
    abandon(read => TicketRequest) -> () {
        caller.abandon(read.ticket);
        Ok(())
    }

    /// Cancels one job. It does nothing if the job has ended. A guest can cancel only their own.
    #[kind = Write, host = [], role = Reviewer]
    cancel_job(request => JobRequest) -> () {
        caller.require_owner_if(!caller.has_started(request.id))?;
        caller.session.jobs.cancel(request.id);
        Ok(())
    }
}
