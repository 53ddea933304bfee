//! The roles of the text files that are paired with a plain folder's images: its labels, and a run that lies among them.

use std::collections::HashSet;
use std::path::Path;

use super::image_names::ImageNames;
use super::label_files::{has_yolo_boxes, is_gt_file, is_named_as_line_prediction, is_text_file, keep_pairs_in, pair};
use super::plan::{ChosenRoles, PlanRow, Role};
use super::text_folders::{choose_labels, matching_folders};
use super::{EarlierLabels, Survey, role_in_name};
use crate::base::error::{Result, input_error};
use crate::base::message::{Localised, localised};
use crate::files::paths::{folder_of, last_part};
use crate::formats::reading::own_output::source_files;
use crate::formats::reading::{Input, Reader};

const CHOICES: [Role; 3] = [Role::Labels, Role::Run, Role::Unused];

pub(super) fn has_chosen_labels(input: &Input) -> bool {
    input.options.roles.values().any(|role| *role == Role::Labels)
}

pub(super) fn no_image() -> Localised {
    localised!("Text files that match no image", "没有对应图片的文本文件")
}

/// The part of a text file's path that names a folder of labels, if no image lies beside the file.
fn label_folder_in<'a>(file: &'a str, image_folders: &HashSet<&str>) -> Option<&'a str> {
    let folder = Some(folder_of(file)).filter(|folder| !image_folders.contains(folder))?;
    folder.split_inclusive('/').rfind(|part| role_in_name(part) == Some(Role::Labels))
}

fn folders_of(images: &[String]) -> HashSet<&str> {
    images.iter().map(|image| folder_of(image)).collect()
}

/// The plan's row for these text files. Its path keeps whatever says that they are labels, so that it differs from the
/// path of other files for the same images.
fn row_for(files: &[&str], images: &[String], role: Role, evidence: Localised) -> PlanRow {
    let first = files[0];
    let folder = match files.iter().all(|file| folder_of(file) == folder_of(first)) {
        true => folder_of(first).to_owned(),
        false => format!("**/{}", label_folder_in(first, &folders_of(images)).unwrap_or_default()),
    };
    let ending = if is_gt_file(first) { "gt.txt" } else { "txt" };
    PlanRow::new(format!("{folder}*.{ending}"), role, evidence).counting(files.len(), Some(last_part(first)))
}

/// The text files that are paired with images and not named as labels. There are none unless most of those images also
/// have a file that is named as a label.
fn predictions_beside_images<'a>(root: &Path, names: &ImageNames, unused: &[&'a str]) -> Vec<&'a str> {
    let image_folders = folders_of(names.paths);
    let texts = unused.iter().copied().filter(|file| is_text_file(file));
    let (named, others): (Vec<&str>, Vec<&str>) =
        texts.partition(|file| is_gt_file(file) || label_folder_in(file, &image_folders).is_some());
    let is_any_beside = others.iter().any(|file| image_folders.contains(folder_of(file)));
    if !is_any_beside || named.first().is_none_or(|first| has_yolo_boxes(&root.join(first))) {
        return Vec::new();
    }
    let labels = pair(names.paths, &named, false);
    let mut folders = matching_folders(names, &named);
    choose_labels(&mut folders, None);
    folders.retain(|folder| folder.role == Role::Labels);
    let has_label = |image: usize| labels[image].is_some() || folders.iter().any(|it| it.texts.contains_key(&image));

    let pairs = pair(names.paths, &others, false).into_iter().enumerate();
    let (images, files): (Vec<usize>, Vec<&str>) = pairs.filter_map(|(image, it)| Some((image, others[it?]))).unzip();
    let also_labelled = images.into_iter().filter(|image| has_label(*image)).count();
    if 2 * also_labelled > files.len() { files } else { Vec::new() }
}

impl Survey {
    /// Finds a run in the text files beside the images, where engines such as Tesseract write theirs. Returns the files
    /// that are still unused.
    pub(super) fn find_run_beside_images<'a>(
        &mut self,
        input: &Input,
        names: &ImageNames,
        mut unused: Vec<&'a str>,
    ) -> Vec<&'a str> {
        if input.options.labels.is_some() {
            return unused;
        }
        let files = predictions_beside_images(&input.root, names, &unused);
        if files.is_empty() {
            return unused;
        }
        let evidence = localised!(
            "Each has its image's name, and other files are named as the labels",
            "与图片同名，而另有文件以标注命名"
        );
        let row = row_for(&files, names.paths, Role::Run, evidence);
        let had_the_labels = |earlier: &EarlierLabels| {
            earlier.has(&row.path) || files.iter().any(|file| earlier.has(&format!("{}*.txt", folder_of(file))))
        };
        let keeps_the_labels = !has_chosen_labels(input) && input.options.earlier_labels.is_some_and(had_the_labels);
        let row = ChosenRoles(input.options.roles).apply(row, &CHOICES);
        if keeps_the_labels || row.role == Role::Labels {
            let (gt_files, others): (Vec<&str>, Vec<&str>) = unused.into_iter().partition(|file| is_gt_file(file));
            if !gt_files.is_empty() {
                let evidence = localised!("Other files hold the labels", "标注在其他文件中");
                let choices = if keeps_the_labels { vec![Role::Labels, Role::Unused] } else { vec![Role::Unused] };
                self.plan.push(PlanRow { choices, ..row_for(&gt_files, names.paths, Role::Unused, evidence) });
            }
            return others;
        }
        let of_the_run: HashSet<&str> = files.into_iter().collect();
        unused.retain(|file| !of_the_run.contains(file));
        self.add_listed_run(input, row, "txt", of_the_run.into_iter().map(str::to_owned).collect());
        unused
    }

    /// Pairs the images with the text files beside them, or with those in the folder that was given for labels. Returns
    /// the files that are still unused.
    pub(super) fn pair_label_files<'a>(
        &mut self,
        input: &Input,
        images: &[String],
        mut unused: Vec<&'a str>,
        reader: &mut Reader,
    ) -> Result<Vec<&'a str>> {
        let given = input.options.labels.map(Path::new);
        let mut texts = match given {
            Some(folder) if folder.is_file() => {
                let error = input_error!(
                    "this is a file. Give the folder of .txt labels.",
                    "这是一个文件，请选择存放 .txt 标注的文件夹。"
                );
                return Err(error.at(folder.display()));
            }
            Some(folder) => source_files(folder, reader.job)?,
            None => unused.iter().filter(|file| is_text_file(file)).map(|file| (*file).to_owned()).collect(),
        };
        texts.retain(|file| is_text_file(file));
        let earlier = input.options.earlier_labels;
        let mut pairs = pair(images, &texts, given.is_some());
        if let Some(folder) = earlier.and_then(EarlierLabels::folder_of_files) {
            keep_pairs_in(folder, images, &texts, &mut pairs);
        }
        let files = Vec::from_iter(pairs.iter().flatten().map(|&text| &*texts[text]));
        let paired: HashSet<&str> = files.iter().copied().collect();
        self.label_files = pairs.iter().map(|text| Some(texts[(*text)?].clone())).collect();
        let Some(first) = files.first().copied().or(given.and(texts.first().map(String::as_str))) else {
            return Ok(unused);
        };
        let Some(folder) = given else {
            let evidence = localised!(
                "Each has its image's name, beside it or in a parallel folder",
                "与图片同名，位于图片旁或对应的文件夹中"
            );
            let are_elsewhere = has_chosen_labels(input) || earlier.is_some_and(|it| it.folder_of_files().is_none());
            let named_as_predictions = images
                .iter()
                .zip(&self.label_files)
                .filter(|(image, text)| text.as_ref().is_some_and(|text| is_named_as_line_prediction(text, image)));
            let may_be_predictions = earlier.is_none() && 2 * named_as_predictions.count() > files.len();
            let (role, evidence) = match are_elsewhere {
                _ if has_yolo_boxes(&input.root.join(first)) => {
                    (Role::Unused, localised!("Boxes for YOLO, with no text", "YOLO 的检测框，不含文本"))
                }
                _ if may_be_predictions => (
                    Role::Unused,
                    localised!(
                        "They are named as OCRopus names its predictions, so they may not be labels",
                        "命名方式与 OCRopus 的预测相同，可能不是标注"
                    ),
                ),
                true => (Role::Unused, evidence),
                false => (Role::Labels, evidence),
            };
            let row = ChosenRoles(input.options.roles).apply(row_for(&files, images, role, evidence), &CHOICES);
            if row.role != Role::Labels {
                self.label_files.fill(None);
            }
            self.add_listed_run(input, row, "txt", paired.iter().map(|text| (*text).to_owned()).collect());
            unused.retain(|file| !paired.contains(file));
            return Ok(unused);
        };
        let evidence = localised!("It was given as the folder of labels", "被指定为标注文件夹");
        self.plan.push(
            PlanRow::new(folder.display().to_string(), Role::Labels, evidence).counting(files.len(), Some(first)),
        );
        texts
            .iter()
            .filter(|text| !paired.contains(text.as_str()))
            .for_each(|text| reader.notices.add(no_image(), text));
        if let Some(inner) =
            dunce::canonicalize(folder).ok().and_then(|it| Some(it.strip_prefix(&input.root).ok()?.to_owned()))
        {
            unused.retain(|file| !Path::new(file).starts_with(&inner));
        }
        Ok(unused)
    }
}
