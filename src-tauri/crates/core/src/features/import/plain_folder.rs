//! A folder of images, with same-name text files for labels beside them, in another folder, or not yet.

use std::path::Path;

use super::reader::{Reader, source_files};
use super::source::{Samples, SourceSample};
use crate::base::error::{Result, input_error};
use crate::base::message::localised;
use crate::features::output::is_saved_rendering;
use crate::files::images::IMAGE_EXTENSIONS;
use crate::files::paths::{Names, last_part, without_extension};
use crate::files::text::{has_extension, read_label};

/// `images/a/1.png` and `labels/a/1.txt` are a pair.
const PARALLEL_FOLDERS: [&str; 4] = ["images", "labels", "annotations", "gt"];

pub(super) fn read(folder: &Path, labels: Option<&Path>, samples: &mut Samples, reader: &mut Reader) -> Result<()> {
    reader.job.begin(localised!("Looking for images", "正在查找图片"), 0);
    let files = source_files(folder, reader.job)?;
    for set in files.iter().filter(|file| ["test.jsonl", "manifest.jsonl"].contains(&last_part(file))) {
        reader.notices.add(
            localised!(
                "A benchmark's files were not read. To read them, import their own folder",
                "未读取基准文件。如需读取，请导入它们所在的文件夹"
            ),
            set,
        );
    }
    let images = images_among(&files);

    let mut texts = match labels {
        Some(labels) if labels.is_file() => {
            return Err(input_error!(
                "this is a file. Give the folder of .txt labels.",
                "这是一个文件，请选择存放 .txt 标注的文件夹。"
            )
            .at(labels.display()));
        }
        Some(labels) => source_files(labels, reader.job)?,
        None => files,
    };
    texts.retain(|file| has_extension(Path::new(file), &["txt"]));
    let pairs = pair(&images, &texts, labels.is_some());
    reader.job.begin(localised!("Reading labels", "正在读取标注"), images.len());
    let mut is_used = vec![false; texts.len()];
    for (path, text) in images.into_iter().zip(pairs) {
        reader.job.advance(1)?;
        if text.is_none() && is_saved_rendering(&folder.join(&path)) {
            reader
                .notices
                .list(localised!("Pictures that Errata drew were not imported", "Errata 绘制的渲染图未导入"), path);
            continue;
        }
        let mut sample = SourceSample { id: stem(&path).to_owned(), path, ..SourceSample::default() };
        if let Some(text) = text {
            is_used[text] = true;
            let file = labels.unwrap_or(folder).join(&texts[text]);
            reader.uses(&file);
            match read_label(&file) {
                Ok(label) => sample.label = Some(label),
                Err(error) => reader.broken(error)?,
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
    let texts: Vec<String> = files.iter().filter(|file| has_extension(Path::new(file), &["txt"])).cloned().collect();
    let pairs = pair(&images_among(files), &texts, false);
    (pairs.iter().flatten().count(), pairs.len())
}

fn images_among(files: &[String]) -> Vec<String> {
    files.iter().filter(|file| has_extension(Path::new(file), IMAGE_EXTENSIONS)).cloned().collect()
}

fn stem(path: &str) -> &str {
    without_extension(last_part(path))
}

/// Each image's text file. A name alone is enough only in a folder given for labels, and only where no other shares it.
fn pair(images: &[String], texts: &[String], by_name_too: bool) -> Vec<Option<usize>> {
    let (mut beside, mut parallel, mut named, mut stems) = <(Names, Names, Names, Names)>::default();
    for (index, text) in texts.iter().enumerate() {
        let bare = without_extension(text);
        let bare = bare.strip_suffix(".gt").unwrap_or(bare);
        beside.add(bare, index);
        parallel.add(&without_parallel_folders(bare), index);
        named.add(last_part(bare), index);
    }
    images.iter().enumerate().for_each(|(index, path)| stems.add(stem(path), index));
    let text_of = |path: &String| {
        let names = [path.as_str(), without_extension(path)];
        let by_name = || named.get(stem(path)).filter(|_| by_name_too && stems.get(stem(path)).is_some());
        (names.iter().find_map(|name| beside.get(name)))
            .or_else(|| names.iter().find_map(|name| parallel.get(&without_parallel_folders(name))))
            .or_else(by_name)
    };
    images.iter().map(text_of).collect()
}

fn without_parallel_folders(path: &str) -> String {
    let is_parallel = |part: &str| {
        PARALLEL_FOLDERS.iter().any(|name| part.strip_suffix('/').is_some_and(|part| part.eq_ignore_ascii_case(name)))
    };
    path.split_inclusive('/').filter(|part| !is_parallel(part)).collect()
}
