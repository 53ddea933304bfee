//! The reading side of a format: the `Importer` trait, what it is given, and what it produces.

mod bounds;
mod entry;
mod image_search;
mod label_place;
pub(crate) mod own_output;
mod page;
mod parsing_ahead;
pub(crate) mod path_match;
mod reader;
mod sample;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

pub(crate) use bounds::Bounds;
pub(crate) use entry::{Collector, Entry, EntryImage, EntrySink, LABEL_SOURCE, not_an_image};
pub(crate) use image_search::{ImageSearch, expected_path};
pub(crate) use label_place::{LabelPlace, LabelSyntax};
pub(crate) use page::SourcePage;
pub(crate) use reader::Reader;
pub(crate) use sample::{Overridden, Samples, SourceSample, Unpacked};

use super::survey::{EarlierLabels, Role, Survey};
use super::table::TableMapping;
use crate::base::error::Result;
use crate::files::paths::{folder_of, last_part};
use crate::files::text::TextEncoding;

/// How a format is recognised and read.
pub(crate) trait Importer {
    fn abilities(&self) -> ImportAbilities {
        ImportAbilities::default()
    }

    /// Whether the input is in this format, judging only from names and the starts of files.
    fn recognises(&self, input: &Input) -> bool;

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()>;

    /// The files that hold a folder's labels, for a format that finds them itself and needs no `Input::files`.
    /// None for a format that picks them from that list.
    fn label_files(&self, _folder: &Path) -> Result<Option<Vec<PathBuf>>> {
        Ok(None)
    }

    /// Whether importing this file reads the labels that importing its folder would.
    fn is_main_file(&self, _file: &Path, _folder: &Path) -> Result<bool> {
        Ok(false)
    }
}

/// The options that a format takes on import, and what an import may expect of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct ImportAbilities {
    pub columns: MappableColumns,
    /// Its labels may be in a folder of their own.
    pub takes_labels_folder: bool,
    /// Its rows may describe samples that the workspace already has, without their images.
    pub names_known_samples: bool,
    /// A run's folder beside it may hold a file for each page, in place of predictions.jsonl.
    pub has_runs_of_page_files: bool,
    /// It is assumed when no format is recognised, so the user may never have meant it.
    pub is_fallback: bool,
}

/// The columns to which the user may give a role.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum MappableColumns {
    #[default]
    None,
    Label,
    All,
}

impl MappableColumns {
    pub fn allows(self, mapping: &TableMapping) -> bool {
        match self {
            Self::None => *mapping == TableMapping::default(),
            Self::Label => !mapping.is_for_tables_only(),
            Self::All => true,
        }
    }
}

/// The parts of an import's request that formats read.
#[derive(Clone, Copy)]
pub(crate) struct ReadOptions<'a> {
    /// The file or folder, as the user wrote it.
    pub path: &'a str,
    /// A folder of .txt labels.
    pub labels: Option<&'a str>,
    /// The field that holds a region's text.
    pub text_field: Option<&'a str>,
    pub table: &'a TableMapping,
    pub encoding: TextEncoding,
    /// The roles that the user gave to parts of the folder, by their paths in the plan.
    pub roles: &'a BTreeMap<String, Role>,
    pub earlier_labels: Option<&'a EarlierLabels>,
    /// The resolution at which PDF pages are drawn.
    pub dpi: u32,
    /// Whether the text in PDFs becomes a run.
    pub with_text_layer: bool,
}

/// The files that a format is asked to recognise or read.
pub(crate) struct Input<'a> {
    pub options: ReadOptions<'a>,
    /// The folder that images' paths start from: usually the one that was named, or the named file's own.
    pub root: PathBuf,
    /// The named file alone, or every file under the folder. They are paths from the root, in natural order.
    pub files: Vec<String>,
    pub is_folder: bool,
    /// What the folder was found to hold. It is empty while the format is being recognised.
    pub survey: Survey,
}

impl Input<'_> {
    /// The folder that was named, as the user wrote it, or the named file's own.
    pub fn folder(&self) -> &Path {
        if self.is_folder { Path::new(self.options.path) } else { &self.root }
    }

    /// The files that may list many samples. Of a folder's files whose names are alike up to a number, only the first
    /// few are taken, since the rest are most likely one for each image, and opening them all is slow.
    pub fn possible_lists(&self) -> impl Iterator<Item = &String> {
        const NUMBERED_IN_A_FOLDER: usize = 50;
        let mut numbered = HashMap::<(&str, &str, Option<&str>), usize>::new();
        self.files.iter().filter(move |file| {
            let Some((start, _)) = last_part(file).split_once(|c: char| c.is_ascii_digit()) else { return true };
            let kind = (folder_of(file), start, file.rsplit('.').next());
            *numbered.entry(kind).and_modify(|count| *count += 1).or_default() < NUMBERED_IN_A_FOLDER
        })
    }

    /// The same folder, as if it held only this file.
    pub fn with_only(&self, file: &str) -> Self {
        Self { root: self.root.clone(), files: vec![file.to_owned()], survey: Survey::default(), ..*self }
    }
}
