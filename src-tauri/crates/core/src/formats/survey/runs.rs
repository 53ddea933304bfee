//! The runs that lie beside a set: in files with the usual names, in a parser's output, and in folders of texts.

use std::collections::HashSet;
use std::path::Path;

use super::Survey;
use super::image_names::ImageNames;
use super::label_files::stem;
use super::parser_folders::{ParserFiles, ParserRun};
use super::plan::{ChosenRoles, PlanRow, Role};
use super::role_in_name;
use super::text_folders::TextFolder;
use crate::base::error::Result;
use crate::base::message::localised;
use crate::files::documents::is_pdf;
use crate::files::image_places::is_image_name;
use crate::files::paths::{folder_of, last_part, relative};
use crate::files::text::has_extension;
use crate::formats::reading::{Input, Reader};
use crate::formats::runs::files::{RunFiles, find_runs};
use crate::model::stored::SourceFormat;
use crate::model::{Run, free_name};

const CHOICES: [Role; 2] = [Role::Run, Role::Unused];

impl Survey {
    /// Finds the runs in `runs/`, and those in files that are called as a run's are. Returns the files that are neither
    /// theirs nor pictures.
    pub(super) fn find_named_runs<'a>(&mut self, format: SourceFormat, input: &'a Input) -> Result<Vec<&'a str>> {
        let folder = input.folder();
        let mut runs = find_runs(folder, format.importer().abilities().has_runs_of_page_files)?;
        let is_elsewhere = |file: &&String| {
            last_part(file) == "predictions.jsonl"
                && file.contains('/')
                && !["runs/", "evaluations/"].iter().any(|it| file.starts_with(it))
        };
        for file in input.files.iter().filter(is_elsewhere) {
            let Ok(run) = RunFiles::in_folder(&folder.join(folder_of(file).trim_end_matches('/'))) else { continue };
            let name = free_name(&run.name, |name| runs.iter().any(|other| Run::is_same_name(&other.name, name)));
            runs.push(RunFiles { name, is_guessed: true, ..run });
        }
        let chosen = ChosenRoles(input.options.roles);
        let mut taken = Vec::new();
        for mut run in runs {
            let path_of = |file: &Path| relative(file, folder) + if file.is_dir() { "/" } else { "" };
            taken.extend(run.files().chain(&run.settings_file).map(|file| path_of(file)));
            let row = |file: &Path, role| {
                let evidence = localised!("It is named as a run's files are", "按模型文件的惯例命名");
                chosen.apply(
                    PlanRow { runs: vec![run.name.clone()], ..PlanRow::new(path_of(file), role, evidence) },
                    &[role, Role::Unused],
                )
            };
            let predictions = run.predictions.as_deref().map(|file| row(file, Role::Run));
            let verdicts = Vec::from_iter(run.verdicts.iter().map(|file| row(file, Role::Verdicts)));
            let is_unused = predictions.as_ref().is_some_and(|row| row.role == Role::Unused);
            let mut is_read = verdicts.iter().map(|row| row.role == Role::Verdicts);
            run.verdicts.retain(|_| is_read.next() == Some(true));
            self.plan.extend(
                predictions
                    .into_iter()
                    .chain(verdicts.into_iter().filter(|row| !is_unused || row.role == Role::Unused)),
            );
            if !is_unused && run.files().next().is_some() {
                self.runs.push(run);
            }
        }
        let is_taken =
            |file: &str| taken.iter().any(|path| path == file || (path.ends_with('/') && file.starts_with(path)));
        Ok(input
            .files
            .iter()
            .map(String::as_str)
            .filter(|file| !is_image_name(file) && !is_pdf(file) && !is_taken(file))
            .collect())
    }

    /// Finds the parsers' output among the `unused` files, and returns the others.
    pub(super) fn find_parser_runs<'a>(
        &mut self,
        input: &Input,
        parsers: &ParserFiles,
        names: &ImageNames,
        mut unused: Vec<&'a str>,
    ) -> Vec<&'a str> {
        let documents: HashSet<&str> = input.files.iter().filter(|file| is_pdf(file)).map(|file| stem(file)).collect();
        let has_first_page = |name: &str| {
            ["_0", "_1", "-0", "-1", "_p1", ".pdf_0"].iter().any(|page| names.get(&format!("{name}{page}")).is_some())
        };
        let runs = parsers.runs(|name| documents.contains(name) || names.get(name).is_some() || has_first_page(name));
        if runs.is_empty() {
            return unused;
        }
        let mut free: HashSet<&str> = unused.iter().copied().collect();
        for (folder, ParserRun { parser, mut files }) in runs {
            let holds_samples = folder.is_empty() || names.paths.iter().any(|image| image.starts_with(folder));
            // The other files of a folder that the samples lie in are not the parser's.
            let is_its_own = |file: &str| !holds_samples || parser.has_written(&input.root.join(file));
            files.retain(|file| is_its_own(file) && free.remove(file));
            let Some(example) = files.iter().find(|file| !has_extension(Path::new(file), &["md"])).or(files.first())
            else {
                continue;
            };
            let title = parser.name();
            let path = if holds_samples {
                format!("{folder}*.{}", example.rsplit('.').next().unwrap_or_default())
            } else {
                folder.to_owned()
            };
            let row = PlanRow::new(path, Role::Run, localised!("The output of {title}", "{title} 的输出"));
            let row = ChosenRoles(input.options.roles)
                .apply(PlanRow { example: Some(last_part(example).into()), ..row }, &CHOICES);
            let name = if holds_samples { title } else { last_part(folder.trim_end_matches('/')) };
            self.add_listed_run(input, row, name, files.into_iter().map(str::to_owned).collect());
        }
        unused.retain(|file| free.contains(file));
        unused
    }

    /// Adds a row to the plan. If its role is that of a run, the run is made of these files.
    pub(super) fn add_listed_run(&mut self, input: &Input, mut row: PlanRow, name: &str, mut files: Vec<String>) {
        if row.role == Role::Run {
            files.sort();
            let files =
                RunFiles { predictions: Some(input.folder().to_owned()), only: Some(files), ..RunFiles::default() };
            row.runs.extend(self.add_run(name, files));
        }
        self.plan.push(row);
    }

    /// Gives the run a free name, and returns that. None if the name cannot be a run's.
    pub(super) fn add_run(&mut self, name: &str, files: RunFiles) -> Option<String> {
        let name = Run::checked_name(name).ok()?;
        // The folder `runs/a` may have given the run its verdicts.
        if let Some(run) =
            self.runs.iter_mut().find(|run| Run::is_same_name(&run.name, name) && run.predictions.is_none())
        {
            (run.predictions, run.only) = (files.predictions, files.only);
            return Some(run.name.clone());
        }
        let name = free_name(name, |name| self.runs.iter().any(|run| Run::is_same_name(&run.name, name)));
        self.runs.push(RunFiles { name: name.clone(), is_guessed: true, ..files });
        Some(name)
    }

    /// Adds the folders of texts, which have their roles by now.
    pub(super) fn add_text_folders(
        &mut self,
        input: &Input,
        folders: &[TextFolder],
        choices: &[Role],
        reader: &mut Reader,
    ) {
        for folder in folders {
            let evidence = match (folder.role, role_in_name(folder.path)) {
                (Role::Labels, _) => localised!(
                    "Its files have the images' names, and its own name says labels",
                    "文件与图片同名，文件夹名表明这是标注"
                ),
                (Role::Run, Some(_)) => localised!(
                    "Its files have the images' names, and its own name says output",
                    "文件与图片同名，文件夹名表明这是模型输出"
                ),
                (Role::Run, None) => localised!(
                    "Its files have the images' names, and the labels are elsewhere",
                    "文件与图片同名，而标注另有所在"
                ),
                _ => localised!(
                    "Its files have the images' names, but may be labels or predictions",
                    "文件与图片同名，但可能是标注，也可能是预测"
                ),
            };
            let example = folder.texts.iter().min().map(|(_, text)| last_part(text));
            let row = PlanRow::new(folder.path, folder.role, evidence).counting(folder.texts.len(), example);
            let mut row = ChosenRoles(input.options.roles).apply(row, choices);
            if folder.role == Role::Run {
                let predictions = Some(input.folder().join(folder.path.trim_end_matches('/')));
                row.runs
                    .extend(self.add_run(&run_name(folder, folders), RunFiles { predictions, ..RunFiles::default() }));
            } else if folder.role == Role::Unused && !folder.is_chosen {
                let message = localised!(
                    "Folders of texts that were not read, since they may be labels or predictions. Choose a role for each",
                    "以下文本文件夹可能是标注，也可能是预测，因此未读取。请为其选择用途"
                )
                .on_command_line(localised!(
                    "Folders of texts that were not read, since they may be labels or predictions. Say which with `--role PATH=labels` or `--role PATH=run`",
                    "以下文本文件夹可能是标注，也可能是预测，因此未读取。请用 `--role PATH=labels` 或 `--role PATH=run` 指明"
                ));
                reader.notices.list(message, folder.path);
            }
            self.plan.push(row);
        }
    }
}

/// A run is named after its folder, or after its whole path if another run's folder has the same name.
fn run_name(run: &TextFolder, all: &[TextFolder]) -> String {
    let path = run.path.trim_end_matches('/');
    let has_its_name = |other: &&TextFolder| last_part(other.path.trim_end_matches('/')) == last_part(path);
    if all.iter().filter(has_its_name).count() > 1 { path.replace('/', "-") } else { last_part(path).to_owned() }
}
