//! Stage 2 of an import: reading the source's samples and runs into a spill file, and checking its images.

mod collector;
mod companion_files;
pub(super) mod description;
mod image_check;
pub(super) mod record_matching;
pub(super) mod runs;
pub(super) mod sample_lookup;
mod scheme_choice;
mod set;
pub(super) mod unpacking;
mod unread_files;

use std::path::Path;

pub(super) use set::SourceSet;
use tokio::task::block_in_place;

use self::description::SourceDescription;
use self::runs::{SourceRun, read_runs};
use super::matching::known::{KnownSample, lookup_of};
use super::{AddRunRequest, ImportRequest, WorkspaceBefore};
use crate::base::error::{AtPath, Result};
use crate::files::spill::SpillFile;
use crate::formats::reading::{Bounds, Reader};
use crate::formats::runs::files::RunFiles;
use crate::model::Run;
use crate::model::scheme::{Scheme, SchemeFile};
use crate::store::Roots;

/// Everything that was read for the import of a set.
pub(super) struct Source {
    pub set: SourceSet,
    pub description: SourceDescription,
    /// The scheme that the workspace is to have afterwards.
    pub scheme: SchemeFile,
    pub runs: Vec<SourceRun>,
}

impl Source {
    /// Reads the set's runs, which need the scheme, and reports the files that were not read.
    pub(super) fn read(
        mut set: SourceSet,
        request: &ImportRequest,
        asked_scheme: Option<SchemeFile>,
        before: &WorkspaceBefore,
        reader: &mut Reader,
    ) -> Result<Self> {
        let scheme = scheme_choice::scheme_for(&set, asked_scheme, before, &mut reader.notices)?;
        // The lookup is large, and is not needed after this.
        let lookup = std::mem::take(&mut set.lookup);
        let mut runs = read_runs(&set.run_files, &lookup, &scheme.scheme, set.samples.file(), reader)?;
        drop(lookup);
        for inline in std::mem::take(&mut set.inline_runs) {
            match runs.iter_mut().find(|run| Run::is_same_name(&run.name, &inline.name)) {
                Some(run) => run.predictions.extend(inline.predictions),
                None => runs.push(inline),
            }
        }
        let description = SourceDescription::of_set(request, &set, before.exists, reader)?;
        let path = Path::new(&request.path);
        if path.is_dir() {
            unread_files::report(path, &description.path, set.export.as_ref(), reader)?;
        }
        Ok(Self { set, description, scheme, runs })
    }
}

/// Everything that was read for a run that is added by itself.
pub(super) struct AddedRun {
    pub run: SourceRun,
    pub description: SourceDescription,
}

/// Reads a run against the workspace's own samples. `workspace` is the path of its file.
pub(super) fn read_added_run(
    request: &AddRunRequest,
    workspace: &Path,
    known: &[KnownSample],
    roots: &Roots,
    scheme: &Scheme,
    reader: &mut Reader,
) -> Result<AddedRun> {
    let path = Path::new(&request.predictions);
    if path.is_dir() {
        block_in_place(|| Bounds::of_folder(path, reader.job))?;
    }
    let files = files_asked_for(request)?;
    let description = SourceDescription::of_run(request, &files.name, &workspace.with_file_name(""))?;
    let spill = SpillFile::near(Some(workspace));
    let run = spill.filled_by(|| {
        let mut runs = read_runs(&[files], &lookup_of(known, roots), scheme, &spill, reader)?;
        if path.is_dir() {
            unread_files::report(path, &description.path, None, reader)?;
        }
        Ok(runs.remove(0))
    })?;
    Ok(AddedRun { run, description })
}

/// The files that the request names. Its options replace what a run's folder says in its run.json.
fn files_asked_for(request: &AddRunRequest) -> Result<RunFiles> {
    let given =
        |text: &Option<String>| text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned);
    let path = Path::new(&request.predictions);
    let is_folder = path.metadata().at_path(path)?.is_dir();
    let mut files = if is_folder { RunFiles::in_folder(path)? } else { RunFiles::default() };
    files.name = Run::checked_name(&request.name)?.to_owned();
    files.predictions.get_or_insert_with(|| path.to_owned());
    if let Some(judge) = &request.judge {
        files.verdicts = vec![judge.into()];
        files.settings.primary_judge = None;
    }
    files.settings.prompt_group = given(&request.prompt_group).or(files.settings.prompt_group);
    files.reasoning = given(&request.reasoning);
    Ok(files)
}
