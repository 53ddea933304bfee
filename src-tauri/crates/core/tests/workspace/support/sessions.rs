//! Helpers for the tests that call operations as the window does.

use errata_api::{Caller, UserSettings};

use super::Folder;

/// A caller with a session of its own, whose settings are kept in `home`.
pub fn caller(home: &Folder) -> Caller {
    Caller::with_new_session(UserSettings { config: home.path("config"), data: home.path("data"), user: "a".into() })
}

/// A folder with `set.errata`, which no connection has open.
pub async fn closed_set(samples: usize) -> Folder {
    let folder = Folder::with_set(samples);
    folder.open("set").await.close().await;
    folder
}
