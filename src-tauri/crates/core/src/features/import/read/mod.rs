//! Stage 2 of an import: reading the source's samples and runs into a spill file, and checking its images.

pub(super) mod added_runs;
mod collector;
mod companion_files;
pub(super) mod description;
mod image_check;
mod page_numbers;
pub(super) mod record_matching;
mod run_folder;
pub(super) mod runs;
pub(super) mod sample_lookup;
mod scheme_choice;
mod set;
pub(super) mod unpacking;
mod unread_files;

use std::path::Path;

pub(super) use set::SourceSet;

use self::description::SourceDescription;
use self::runs::{SourceRun, read_runs};
use super::{ImportRequest, WorkspaceBefore};
use crate::base::error::Result;
use crate::formats::reading::Reader;
use crate::model::Run;
use crate::model::scheme::SchemeFile;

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
            unread_files::warn_if_no_labels(&set, reader)?;
        }
        Ok(Self { set, description, scheme, runs })
    }
}
