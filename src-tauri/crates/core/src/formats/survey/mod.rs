//! The survey of a source: which of its files are the images, and what role each other part has.
//!
//! It goes by names and by the starts of files, and reads only tables whole. A format with files of its own is found by
//! those (`recognition`). Any other folder is a plain one, whose labels are in text files or in a table. The runs beside
//! either are found in the same way.

mod earlier_labels;
mod image_names;
mod label_files;
mod model_lists;
mod names;
mod paired_files;
mod parser_folders;
mod pictures;
mod plain;
mod plan;
mod recognition;
mod runs;
mod tables;
mod text_folders;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

pub use self::earlier_labels::EarlierLabels;
use self::image_names::ImageNames;
use self::label_files::images_among;
pub(crate) use self::label_files::stem;
pub(crate) use self::names::role_in_name;
use self::parser_folders::ParserFiles;
use self::plan::ChosenRoles;
pub use self::plan::{PlanRow, Role};
use self::tables::FoundTable;
use self::text_folders::{TextFolder, choose_runs, matching_folders};
use super::list_files::split_in;
use super::reading::own_output::is_an_export;
use super::reading::{Input, ReadOptions, Reader};
use super::runs::files::RunFiles;
use crate::base::error::{Error, Result};
use crate::base::message::localised;
use crate::files::paths::{folder_of, folders_from, last_part};
use crate::model::stored::SourceFormat;

#[derive(Default)]
pub(crate) struct Survey {
    pub plan: Vec<PlanRow>,
    /// The runs that have files of their own.
    pub runs: Vec<RunFiles>,
    /// The path of each image. This and the rest is only filled for a plain folder. A document's page has the path that
    /// an image of it would have.
    pub images: Vec<String>,
    /// By index: the images that are pages, and those that are no samples.
    pub pages: HashMap<usize, DocumentPage>,
    pub left_out: HashSet<usize>,
    /// For each image, the path of its label's own file.
    pub label_files: Vec<Option<String>>,
    /// The tables that are read.
    pub tables: Vec<FoundTable>,
    /// The documents and rows that cannot be read.
    pub faults: Vec<Error>,
    /// Whether the folders that the images lie in are named after several splits.
    has_split_folders: bool,
}

pub(crate) struct DocumentPage {
    /// The document's path from the root.
    pub document: String,
    pub index: usize,
}

/// Lists a source's files, tells their format unless one was `asked` for, and gives each part its role. `root` is where
/// images' paths start.
pub(crate) fn survey<'a>(
    options: ReadOptions<'a>,
    asked: Option<SourceFormat>,
    root: PathBuf,
    reader: &mut Reader,
) -> Result<(SourceFormat, Input<'a>)> {
    reader.job.begin(localised!("Looking at the folder", "正在查看文件夹"), 0);
    let (format, mut input, model_lists) = recognition::recognise(options, asked, root, reader)?;
    let mut survey = Survey::default();
    match format {
        SourceFormat::Images => survey.of_plain_folder(&input, reader)?,
        _ => survey.of_format(format, &input, reader)?,
    }
    model_lists.iter().for_each(|file| survey.add_model_list(&input, file));
    survey.plan.sort_by_key(|row| row.role);
    ChosenRoles(options.roles)
        .require_followed(&survey.plan, input.folder())
        .map_err(|error| error.at(options.path))?;
    input.survey = survey;
    Ok((format, input))
}

impl Survey {
    pub fn has_table_of_labels(&self) -> bool {
        self.tables.iter().any(|table| table.role == Role::Labels)
    }

    /// Whether every sample is a document's page with no label.
    pub fn has_only_bare_pages(&self) -> bool {
        let has_labels = self.has_table_of_labels() || self.label_files.iter().any(Option::is_some);
        !self.pages.is_empty() && self.pages.len() + self.left_out.len() == self.images.len() && !has_labels
    }

    /// The split that an image's folder is named after.
    pub fn split_of(&self, image: usize) -> Option<&'static str> {
        self.has_split_folders.then(|| split_in(folder_of(&self.images[image]))).flatten()
    }

    /// The format's own files give the samples and their labels, so only runs are looked for.
    fn of_format(&mut self, format: SourceFormat, input: &Input, reader: &mut Reader) -> Result<()> {
        let images = images_among(&input.files);
        let name = format.name();
        let evidence = localised!("It is in the format `{name}`", "属于 `{name}` 格式");
        let own_files = recognition::files_of(format, input)?;
        self.plan.extend(own_files.iter().map(|file| PlanRow::new(file, Role::Labels, evidence.clone())));
        if !input.is_folder {
            return Ok(());
        }
        if let Some(first) = images.first() {
            self.plan.push(
                PlanRow::new(common_folder(&images), Role::Images, localised!("Each is a sample", "每张是一个样本"))
                    .counting(images.len(), Some(last_part(first))),
            );
        }
        let unused = self.find_named_runs(format, input)?;
        // The text files of these formats are their labels.
        if matches!(format, SourceFormat::Icdar | SourceFormat::Tesstrain | SourceFormat::Table)
            || is_an_export(&input.root)
        {
            return Ok(());
        }
        let names = ImageNames::of(&images);
        let unused = self.find_parser_runs(input, &ParserFiles::find(input), &names, unused);
        let mut folders = chosen_folders(input, &names, &unused, &[Role::Run, Role::Unused]);
        choose_runs(&mut folders, true);
        self.add_text_folders(input, &folders, &[Role::Run, Role::Unused], reader);
        Ok(())
    }
}

/// The folder that all the files lie under, with its last `/`.
fn common_folder(files: &[String]) -> &str {
    let first = files.first().map_or("", |file| folder_of(file));
    folders_from(first).find(|folder| files.iter().all(|file| file.starts_with(folder))).unwrap_or_default()
}

/// The folders of texts among the `unused` files, with the roles that the user gave them.
fn chosen_folders<'a>(input: &Input, names: &ImageNames, unused: &[&'a str], choices: &[Role]) -> Vec<TextFolder<'a>> {
    let mut folders = matching_folders(names, unused);
    for folder in &mut folders {
        if let Some(role) = ChosenRoles(input.options.roles).of(folder.path).filter(|role| choices.contains(role)) {
            (folder.role, folder.is_chosen) = (role, true);
        }
    }
    folders
}
