//! Updating a workspace of an earlier format.

use errata_core::Workspace;

use super::{FIRST_FORMAT, bytes_of};
use crate::support::*;

fn names_in(folder: &Folder) -> Vec<String> {
    let names = folder.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(names);
    names.sort();
    names
}

#[tokio::test(flavor = "multi_thread")]
async fn a_migration_is_backed_up_once_however_many_programs_open_the_file() {
    let folder = Folder::new();
    folder.write("old.errata", FIRST_FORMAT);
    let path = folder.path("old.errata");
    let (one, other) = tokio::join!(TestWorkspace::open(&path), TestWorkspace::open(&path));
    let notices = Vec::from_iter([&one, &other].into_iter().filter_map(|workspace| workspace.migration_notice()));
    assert!(matches!(&notices[..], [notice] if notice.en.ends_with("old.format-1.errata")), "{notices:?}");
    let figures = one.figures().await;
    one.close().await;
    other.close().await;
    assert_eq!(names_in(&folder), ["old.errata", "old.format-1.errata"]);
    assert_eq!(bytes_of(&folder, "old.format-1.errata")[60..64], [0, 0, 0, 1]);
    assert_eq!(TestWorkspace::open(&folder.path("old.format-1.errata")).await.figures().await, figures);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_migration_that_fails_leaves_the_old_format() {
    let folder = Folder::new();
    folder.write("old.errata", FIRST_FORMAT);
    run_sql(&folder, "old.errata", "ALTER TABLE sample ADD COLUMN kind TEXT").await.unwrap();
    let before = folder.files("");
    assert!(Workspace::open(&folder.path("old.errata")).await.is_err());
    assert!(folder.files("") == before);
}
