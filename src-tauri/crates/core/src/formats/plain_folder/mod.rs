//! A plain folder of images. Each may have its label in a text file of the same name, beside it or in another folder.

use std::path::{Path, PathBuf};

use super::reading::own_output::source_files;
use super::reading::{EntrySink, ImportAbilities, Importer, Input, Reader, Samples, SourceSample};
use super::{Format, FormatName, omnidocbench};
use crate::base::error::{Result, input_error};
use crate::base::message::localised;
use crate::files::image_places::is_image_name;
use crate::files::paths::{Names, last_part, without_extension};
use crate::files::stamped_png::is_saved_rendering;
use crate::files::text::{has_extension, read_label};
use crate::model::stored::SourceFormat;

/// Folders that are ignored when paths are compared, so that `images/a/1.png` and `labels/a/1.txt` are a pair.
const PARALLEL_FOLDERS: [&str; 4] = ["images", "labels", "annotations", "gt"];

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
        read_folder(folder, input.options.labels.map(Path::new), sink.collector.samples(), sink.reader)
    }

    /// No file lists its labels.
    fn label_files(&self, _: &Path) -> Result<Option<Vec<PathBuf>>> {
        Ok(Some(Vec::new()))
    }
}

fn read_folder(folder: &Path, labels: Option<&Path>, samples: &mut Samples, reader: &mut Reader) -> Result<()> {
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
    let mut texts = match labels {
        Some(labels) if labels.is_file() => {
            let error = input_error!(
                "this is a file. Give the folder of .txt labels.",
                "这是一个文件，请选择存放 .txt 标注的文件夹。"
            );
            return Err(error.at(labels.display()));
        }
        Some(labels) => source_files(labels, reader.job)?,
        None => files,
    };
    texts.retain(|file| is_text_file(file));

    let pairs = pair(&images, &texts, labels.is_some());
    reader.job.begin(localised!("Reading labels", "正在读取标注"), images.len());
    let mut is_used = vec![false; texts.len()];
    for (path, text) in images.into_iter().zip(pairs) {
        reader.job.advance(1)?;
        if text.is_none() && is_saved_rendering(&folder.join(&path)) {
            let message = localised!("Pictures that Errata drew were not imported", "Errata 绘制的渲染图未导入");
            reader.notices.list(message, path);
            continue;
        }
        let mut sample = SourceSample { id: stem(&path).to_owned(), path, ..SourceSample::default() };
        if let Some(text) = text {
            is_used[text] = true;
            let file = labels.unwrap_or(folder).join(&texts[text]);
            reader.mark_used(&file);
            match read_label(&file) {
                Ok(label) => sample.label = Some(label),
                Err(error) => reader.skip_or_fail(error)?,
            }
        }
        samples.put(samples.len(), sample);
    }
    for (text, _) in texts.iter().zip(is_used).filter(|(text, is_used)| !is_used && !text.starts_with("runs/")) {
        reader.notices.add(localised!("Text files that match no image", "没有对应图片的文本文件"), text);
    }
    Ok(())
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
        // The text of `1.png` may be `1.png.txt` or `1.txt`.
        let paths = [image.as_str(), without_extension(image)];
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
