//! The built-in reader in a workspace. The models are tiny stand-ins that read coloured blocks as letters.

mod download;
mod drafts;
mod evidence;
mod job;
mod tiny_models;

use errata_core::reading::{ReadReport, Reader};
use errata_core::{Filter, Job};

use self::tiny_models::{picture_of, write_models};
use crate::support::*;

/// Each sample's id, the text on its image and its label.
type Samples<'a> = &'a [(&'a str, &'a str, Option<&'a str>)];

/// A folder of images with their labels beside them, and the models in `models`.
async fn set_of(samples: Samples<'_>) -> (Folder, TestWorkspace) {
    let folder = Folder::new();
    write_models(&folder, "models");
    for (id, shown, label) in samples {
        folder.write(&format!("set/{id}.png"), picture_of(shown));
        if let Some(label) = label {
            folder.write(&format!("set/{id}.txt"), label);
        }
    }
    let workspace = folder.open("set").await;
    (folder, workspace)
}

async fn read(folder: &Folder, workspace: &TestWorkspace, filter: &str) -> ReadReport {
    let reader = Reader::load(&folder.path("models")).unwrap();
    workspace.read_images(&reader, &filter.parse::<Filter>().unwrap(), &Job::default()).await.unwrap()
}
