//! The built-in reader in a session: whose models it uses, and its jobs, which run beside reviewing.

use std::path::Path;

use errata_core::doubts::{DraftReport, DraftRequest};
use errata_core::reading::{FetchedModels, ReadCounts, ReadReport, Reader, has_models};
use errata_core::{Filter, Job, Result};
use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use crate::{Caller, errors};

#[derive(Clone, Debug, Serialize, TS)]
pub(crate) struct ReaderStatus {
    /// Where the models are looked for.
    folder: String,
    has_models: bool,
    counts: ReadCounts,
}

impl Caller {
    pub(crate) async fn reader_status(&self) -> Result<ReaderStatus> {
        let folder = self.session.settings.models_folder();
        let counts = self.workspace()?.read_counts().await?;
        Ok(ReaderStatus { has_models: has_models(&folder), folder: folder.display().to_string(), counts })
    }

    pub(crate) async fn fetch_models(&self, job: &Job) -> Result<FetchedModels> {
        self.begin_reading(job)?;
        self.session.settings.fetch_models(None, job).await
    }

    pub(crate) fn use_models(&self, folder: &Path) -> Result<()> {
        block_in_place(|| Reader::load(folder))?;
        self.session.settings.set_models_folder(Some(folder))
    }

    pub(crate) async fn read_images(&self, job: &Job) -> Result<ReadReport> {
        self.begin_reading(job)?;
        let reader = block_in_place(|| self.load_reader())?;
        self.workspace()?.read_images(&reader, &Filter::default(), job).await
    }

    pub(crate) async fn draft_labels(&self, request: &DraftRequest, job: &Job) -> Result<DraftReport> {
        if request.run.is_none() {
            self.begin_reading(job)?;
        }
        self.workspace()?.draft_labels(&self.author(), request, || self.load_reader(), job).await
    }

    fn load_reader(&self) -> Result<Reader> {
        Reader::load(&self.session.settings.models_folder())
    }

    /// Fails if the reader has a job already. It uses every core, so a second would only do the same work twice.
    fn begin_reading(&self, job: &Job) -> Result<()> {
        if self.session.jobs.mark_as_reading(job) { Ok(()) } else { Err(errors::already_reading()) }
    }
}
