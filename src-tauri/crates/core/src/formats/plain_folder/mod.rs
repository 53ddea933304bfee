//! A plain folder of images. Each may have its label in a text file of the same name, beside it or in another folder.

mod text_folders;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use self::text_folders::{Role, TextFolder};
use super::reading::own_output::source_files;
use super::reading::{EntrySink, ImportAbilities, Importer, Input, SourceSample};
use super::tesstrain::without_treatment;
use super::{Format, FormatName, omnidocbench};
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::files::image_places::is_image_name;
use crate::files::paths::{Names, folder_of, last_part, without_extension};
use crate::files::stamped_png::is_saved_rendering;
use crate::files::text::{has_extension, read_label};
use crate::model::stored::SourceFormat;

/// Folders that are ignored when paths are compared, so that `images/a/1.png` and `labels/a/1.txt` are a pair.
const PARALLEL_FOLDERS: [&str; 4] = ["images", "labels", "annotations", "gt"];
/// Where a repository keeps pictures that are no samples. The empty name is its root.
const PICTURE_FOLDERS: [&str; 7] = ["", "assets", "charts", "doc", "docs", "figures", "plots"];
const MOST_STRAY_PICTURES: usize = 10;

pub(super) struct PlainFolder;

impl Format for PlainFolder {
    fn name(&self) -> FormatName {
        let title = "a folder of images, with or without .txt labels";
        FormatName { id: SourceFormat::Images.into(), name: "images", aliases: &[], title }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }
}

impl Importer for PlainFolder {
    fn abilities(&self) -> ImportAbilities {
        ImportAbilities { takes_labels_folder: true, is_fallback: true, ..ImportAbilities::default() }
    }

    /// Nearly every format has a folder of images, so `recognition` weighs this one against the others.
    fn recognises(&self, _: &Input) -> bool {
        false
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let folder = Path::new(input.options.path);
        if !input.is_folder {
            let error = input_error!("this is a file. Give the folder of images.", "这是一个文件，请选择图片文件夹。");
            return Err(error.at(folder.display()));
        }
        for file in omnidocbench::files_in(folder)? {
            sink.reader.mark_used(&file);
            let message = localised!(
                "A file of pages was not read. Import that file, or choose the OmniDocBench format",
                "未读取页面文件。请导入该文件，或选择 OmniDocBench 格式"
            );
            sink.reader.notices.add(message, file.display());
        }
        read_folder(folder, input.options.labels.map(Path::new), sink)
    }

    /// No file lists its labels.
    fn label_files(&self, _: &Path) -> Result<Option<Vec<PathBuf>>> {
        Ok(Some(Vec::new()))
    }
}

fn read_folder(folder: &Path, labels: Option<&Path>, sink: &mut EntrySink) -> Result<()> {
    let reader = &mut *sink.reader;
    reader.job.begin(localised!("Looking for images", "正在查找图片"), 0);
    let files = source_files(folder, reader.job)?;
    for set in files.iter().filter(|file| ["test.jsonl", "manifest.jsonl"].contains(&last_part(file))) {
        let message = localised!(
            "A benchmark's files were not read. To read them, import their own folder",
            "未读取基准文件。如需读取，请导入它们所在的文件夹"
        );
        reader.notices.add(message, set);
    }
    let images = images_among(&files);
    let texts = label_files(&files, labels, reader.job)?;
    let mut paired: Vec<Option<&str>> =
        pair(&images, &texts, labels.is_some()).into_iter().map(|text| Some(texts[text?].as_str())).collect();

    let mut used: HashSet<&str> = paired.iter().flatten().copied().collect();
    let inner_labels = labels.and_then(|labels| path_inside(folder, labels));
    let is_label = |file: &str| match &inner_labels {
        Some(inner) => Path::new(file).starts_with(inner),
        None => labels.is_none() && used.contains(file),
    };
    let others = Vec::from_iter(files.iter().map(String::as_str).filter(|file| !is_label(file)));
    let found = text_folders::survey(&images, &others, labels.is_some() || !used.is_empty());
    for text_folder in &found {
        if labels.is_none() {
            used.extend(text_folder.texts.values());
        }
        match text_folder.role {
            Role::Labels => text_folder.texts.iter().for_each(|(&image, text)| paired[image] = Some(text)),
            Role::Run => sink
                .collector
                .add_run_folder(folder.join(text_folder.path.trim_end_matches('/')), run_name(text_folder, &found)),
            Role::Unknown => {}
        }
        reader.notices.list(role_notice(text_folder.role), text_folder.path);
    }
    // The labels may be in a folder that was not read, so those of an earlier import must not count as withdrawn.
    reader.has_skipped |= paired.iter().all(Option::is_none) && found.iter().any(|it| it.role == Role::Unknown);

    let has_prediction = |image: usize| found.iter().any(|it| it.texts.contains_key(&image));
    let strays = stray_pictures(&images, |image| paired[image].is_some(), has_prediction);
    let samples = sink.collector.samples();
    reader.job.begin(localised!("Reading labels", "正在读取标注"), images.len());
    for (index, (path, text)) in images.into_iter().zip(paired).enumerate() {
        reader.job.advance(1)?;
        if text.is_none() && is_saved_rendering(&folder.join(&path)) {
            let message = localised!("Pictures that Errata drew were not imported", "Errata 绘制的渲染图未导入");
            reader.notices.list(message, path);
            continue;
        }
        if strays.contains(&index) {
            let message = localised!(
                "Pictures that lie apart from the set and have no text were not imported. To import one, put it with the others",
                "与数据集分开存放且没有文本的图片未导入。如需导入，请将其与其他图片放在一起"
            );
            reader.notices.list(message, path);
            continue;
        }
        let mut sample = SourceSample { id: stem(&path).to_owned(), path, ..SourceSample::default() };
        if let Some(text) = text {
            let file = labels.unwrap_or(folder).join(text);
            reader.mark_used(&file);
            match read_label(&file) {
                Ok(label) => sample.label = Some(label),
                Err(error) => reader.skip_or_fail(error)?,
            }
        }
        samples.put(samples.len(), sample);
    }
    let is_of_a_run = |text: &str| {
        text.starts_with("runs/") || found.iter().any(|it| it.role == Role::Run && text.starts_with(it.path))
    };
    for text in texts.iter().filter(|text| !used.contains(text.as_str()) && !is_of_a_run(text)) {
        reader.notices.add(localised!("Text files that match no image", "没有对应图片的文本文件"), text);
    }
    Ok(())
}

/// The files that may be labels: those under the folder that was given for `labels`, or else those among `files`.
fn label_files(files: &[String], labels: Option<&Path>, job: &Job) -> Result<Vec<String>> {
    let mut texts = match labels {
        Some(labels) if labels.is_file() => {
            let error = input_error!(
                "this is a file. Give the folder of .txt labels.",
                "这是一个文件，请选择存放 .txt 标注的文件夹。"
            );
            return Err(error.at(labels.display()));
        }
        Some(labels) => source_files(labels, job)?,
        None => files.to_vec(),
    };
    texts.retain(|file| is_text_file(file));
    Ok(texts)
}

/// The path of `inner` from `folder`, if it lies under it.
fn path_inside(folder: &Path, inner: &Path) -> Option<PathBuf> {
    let [folder, inner] = [folder, inner].map(|path| dunce::canonicalize(path).ok());
    Some(inner?.strip_prefix(folder?).ok()?.to_owned())
}

/// A run is named after its folder, or after its whole path if another run's folder has the same name.
fn run_name(run: &TextFolder, all: &[TextFolder]) -> String {
    let path = run.path.trim_end_matches('/');
    let has_its_name = |other: &&TextFolder| last_part(other.path.trim_end_matches('/')) == last_part(path);
    if all.iter().filter(has_its_name).count() > 1 { path.replace('/', "-") } else { last_part(path).to_owned() }
}

fn role_notice(role: Role) -> Localised {
    match role {
        Role::Labels => localised!("Folders that were read as labels", "作为标注读取的文件夹"),
        Role::Run => localised!("Folders that were read as runs", "作为模型读取的文件夹"),
        Role::Unknown => localised!(
            "Folders of texts that were not read, since they may be labels or predictions. Choose one as the folder of labels, or add it as a run",
            "以下文本文件夹可能是标注，也可能是预测，因此未读取。请将其选为标注文件夹，或添加为模型"
        )
        .on_command_line(localised!(
            "Folders of texts that were not read, since they may be labels or predictions. Give one to `--labels`, or to `add-run`",
            "以下文本文件夹可能是标注，也可能是预测，因此未读取。请用 `--labels` 指定，或用 `add-run` 添加"
        )),
    }
}

/// The indices of the pictures that belong to a repository and not to its set, such as a chart of results. They are few,
/// have no text and no number in their names, and lie at the root or among documents, where no labelled image does.
fn stray_pictures(
    images: &[String],
    has_label: impl Fn(usize) -> bool,
    has_prediction: impl Fn(usize) -> bool,
) -> Vec<usize> {
    let labelled = Vec::from_iter((0..images.len()).filter(|&image| has_label(image)));
    let of_the_set: HashSet<&str> = labelled.iter().map(|&image| folder_of(&images[image])).collect();
    let is_stray = |image: &usize| {
        let path = &images[*image];
        let top = path.split_once('/').map_or("", |(top, _)| top);
        !of_the_set.contains(folder_of(path))
            && PICTURE_FOLDERS.iter().any(|name| name.eq_ignore_ascii_case(top))
            && !last_part(path).contains(|c: char| c.is_ascii_digit())
            && !has_prediction(*image)
    };
    let strays = Vec::from_iter((0..images.len()).filter(is_stray));
    if strays.len() <= MOST_STRAY_PICTURES && strays.len() < labelled.len() { strays } else { Vec::new() }
}

/// How many images have a label, and how many images there are.
pub(super) fn count_labelled(files: &[String]) -> (usize, usize) {
    let texts: Vec<String> = files.iter().filter(|file| is_text_file(file)).cloned().collect();
    let pairs = pair(&images_among(files), &texts, false);
    (pairs.iter().flatten().count(), pairs.len())
}

fn is_text_file(file: &str) -> bool {
    has_extension(Path::new(file), &["txt"])
}

fn images_among(files: &[String]) -> Vec<String> {
    files.iter().filter(|file| is_image_name(file)).cloned().collect()
}

fn stem(path: &str) -> &str {
    without_extension(last_part(path))
}

/// For each image, the index of its text file.
///
/// With `by_name_too`, which is for a folder of labels, the same stem is enough if no other image or text has it.
fn pair(images: &[String], texts: &[String], by_name_too: bool) -> Vec<Option<usize>> {
    let mut by_path = Names::default();
    let mut by_parallel_path = Names::default();
    let mut by_name = Names::default();
    for (index, text) in texts.iter().enumerate() {
        let path = without_extension(text);
        let path = path.strip_suffix(".gt").unwrap_or(path);
        by_path.add(path, index);
        by_parallel_path.add(&without_parallel_folders(path), index);
        by_name.add(last_part(path), index);
    }
    let mut image_stems = Names::default();
    for (index, image) in images.iter().enumerate() {
        image_stems.add(stem(image), index);
    }
    let text_of = |image: &String| {
        // The text of `1.bin.png` may be `1.bin.png.txt`, `1.bin.txt` or `1.txt`.
        let bare = without_extension(image);
        let paths = [image.as_str(), bare, without_treatment(bare)];
        let beside = paths.iter().find_map(|path| by_path.get(path));
        let parallel = || paths.iter().find_map(|path| by_parallel_path.get(&without_parallel_folders(path)));
        match beside.or_else(parallel) {
            None if by_name_too && image_stems.get(stem(image)).is_some() => by_name.get(stem(image)),
            found => found,
        }
    };
    images.iter().map(text_of).collect()
}

fn without_parallel_folders(path: &str) -> String {
    let is_parallel = |part: &str| {
        PARALLEL_FOLDERS.iter().any(|name| part.strip_suffix('/').is_some_and(|part| part.eq_ignore_ascii_case(name)))
    };
    path.split_inclusive('/').filter(|part| !is_parallel(part)).collect()
}
