//! Telling which format a file or folder is in.
//!
//! Each format recognises its own files. This module has the rules for when several do, or none does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use super::list_files::split_in;
use super::reading::own_output::source_files;
use super::reading::{Input, ReadOptions, Reader};
use super::runs::files::find_runs;
use super::{messages, plain_folder, v5};
use crate::base::error::{AtPath, Result, input_error};
use crate::base::message::localised;
use crate::files::folders::{entries, file_name};
use crate::files::image_places::is_image_name;
use crate::files::paths::last_part;
use crate::files::text::{has_extension, read_large_text, read_start};
use crate::model::stored::SourceFormat;

/// Lists the files to read, and tells their format unless one was `asked` for. `root` is where images' paths start.
pub(crate) fn recognise<'a>(
    options: ReadOptions<'a>,
    asked: Option<SourceFormat>,
    root: PathBuf,
    reader: &mut Reader,
) -> Result<(SourceFormat, Input<'a>)> {
    let path = Path::new(options.path);
    let is_folder = path.metadata().at_path(path)?.is_dir();
    // Listing a large folder is slow, so it is left out for a format that finds its own files.
    let finds_own_files = match asked {
        Some(format) => format.importer().label_files(path)?.is_some(),
        None => !v5::set_files(path)?.is_empty() && !has_conversations_in_splits(path),
    };
    let files = match is_folder {
        true if finds_own_files => Vec::new(),
        true => source_files(path, reader.job)?,
        false => vec![file_name(path)],
    };
    let input = Input { options, root, files, is_folder };
    let format = match asked {
        Some(format) => format,
        None if options.table.is_for_tables_only() => SourceFormat::Table,
        None if is_folder => of_folder(&input, reader),
        None => of_file(&input, reader)?,
    };
    Ok((format, input))
}

fn is_in(format: SourceFormat, input: &Input) -> bool {
    format.importer().recognises(input)
}

/// The first format of the table that recognises the input, apart from the two benchmarks, which are asked before.
fn other_format(input: &Input) -> Option<SourceFormat> {
    let is_benchmark = |format| [SourceFormat::V5, SourceFormat::Omnidocbench].contains(&format);
    SourceFormat::all().find(|&format| !is_benchmark(format) && is_in(format, input))
}

/// A folder that no format recognises is a plain folder of images.
fn of_folder(input: &Input, reader: &mut Reader) -> SourceFormat {
    if has_conversations_in_splits(Path::new(input.options.path)) {
        return SourceFormat::Messages;
    }
    if is_in(SourceFormat::V5, input) {
        return SourceFormat::V5;
    }
    let other = other_format(input);
    // Its files lie where labels would.
    if other == Some(SourceFormat::Icdar) && input.options.labels.is_none() {
        return SourceFormat::Icdar;
    }
    let has_pages = is_in(SourceFormat::Omnidocbench, input);
    // A parser may leave a .txt beside an image, so a few of those do not outweigh another format's files.
    let (labelled, images) = plain_folder::count_labelled(&input.files);
    let has_text_labels = labelled > 0 && !has_pages && (other.is_none() || 2 * labelled > images);
    if has_text_labels || input.options.labels.is_some() {
        if let Some(other) = other {
            note_unread_format(other, first_file_in(other, input), reader);
        }
        return SourceFormat::Images;
    }
    if has_pages {
        return SourceFormat::Omnidocbench;
    }
    if let Some(other) = other {
        return other;
    }
    let is_table = |file: &&String| has_extension(Path::new(file), &["csv", "tsv"]) && !file.ends_with("tags.tsv");
    for table in input.files.iter().filter(is_table) {
        note_unread_format(SourceFormat::Table, table, reader);
    }
    SourceFormat::Images
}

/// Whether a folder's test.jsonl is only one split of a training set. It is a benchmark's if there is also a manifest or a
/// run.
fn has_conversations_in_splits(folder: &Path) -> bool {
    let is_split =
        |file: &PathBuf| messages::is_in_file(file) && split_in(&file_name(file)).is_some_and(|it| it != "test");
    match v5::set_files(folder).as_deref() {
        Ok([test]) => {
            messages::is_in_file(test)
                && entries(folder).is_ok_and(|files| files.contains(test) && files.iter().any(is_split))
                && find_runs(folder, false).is_ok_and(|runs| runs.is_empty())
        }
        _ => false,
    }
}

/// A file that the format recognises by itself, or else the folder.
fn first_file_in<'a>(format: SourceFormat, input: &'a Input) -> &'a str {
    let mut files = input.files.iter().map(String::as_str);
    files.find(|file| !is_image_name(file) && is_in(format, &input.with_only(file))).unwrap_or(input.options.path)
}

/// A file is read as v5 if that gives it labels, and also if no format recognises it.
fn of_file(input: &Input, reader: &mut Reader) -> Result<SourceFormat> {
    let path = Path::new(input.options.path);
    if is_in(SourceFormat::Omnidocbench, input) {
        return Ok(SourceFormat::Omnidocbench);
    }
    let Some(other) = other_format(input) else {
        if has_extension(path, &["json"]) && is_one_object(path) && count_as_v5(input, reader).samples == 0 {
            let error = input_error!(
                "this is one JSON object, and no list of samples. If its keys name images, choose “Table” under “Format”.",
                "这是一个 JSON 对象，而不是样本列表。如果它的键是图片名，请在“格式”中选择“表格”。"
            )
            .on_command_line(localised!(
                "this is one JSON object, and no list of samples. If its keys name images, choose the table format (`--format table`).",
                "这是一个 JSON 对象，而不是样本列表。如果它的键是图片名，请选择表格格式（`--format table`）。"
            ));
            return Err(error.at(path.display()));
        }
        return Ok(SourceFormat::V5);
    };
    let LabelCounts { samples, labelled } = count_as_v5(input, reader);
    // v5 would read the other forms of conversation as samples with no labels.
    if labelled == 0 && (samples == 0 || other == SourceFormat::Messages) || has_wrong_answers(path) {
        return Ok(other);
    }
    if labelled < samples {
        note_unread_format(other, last_part(input.options.path), reader);
    }
    Ok(SourceFormat::V5)
}

#[derive(Default)]
struct LabelCounts {
    samples: usize,
    labelled: usize,
}

/// Reads the file as v5 on trial. One that cannot be read so has no samples.
fn count_as_v5(input: &Input, reader: &Reader) -> LabelCounts {
    let count = || -> Result<LabelCounts> {
        let file = v5::single_file(Path::new(input.options.path))?;
        let mut lenient = Reader::new(reader.job, true).within(&reader.bounds);
        let samples = v5::read_samples(&input.root, &[file], &mut lenient)?;
        let mut labelled = 0;
        for sample in samples.iter() {
            let (_, sample) = sample?;
            labelled += usize::from(sample.label.is_some());
        }
        Ok(LabelCounts { samples: samples.len(), labelled })
    };
    count().unwrap_or_default()
}

/// Whether its rows say of each answer whether it is right, as those for KTO training do.
fn has_wrong_answers(path: &Path) -> bool {
    let is_marked = |start: String| ["true", "false"].iter().any(|mark| start.contains(&format!("\"label\":{mark}")));
    messages::is_in_file(path) && read_start(path).is_ok_and(|start| is_marked(start.replace(' ', "")))
}

fn is_one_object(path: &Path) -> bool {
    read_large_text(path).is_ok_and(|text| serde_json::from_str::<HashMap<String, IgnoredAny>>(&text).is_ok())
}

fn note_unread_format(format: SourceFormat, file: &str, reader: &mut Reader) {
    let name = format.name();
    let message = localised!(
        "A file is in another format ({name}), and was not read as that. To read it so, choose that format under “Format”",
        "有文件属于另一种格式（{name}），但未按该格式读取。如需读取，请在“格式”中选择该格式"
    )
    .on_command_line(localised!(
        "A file in another format was not read as that. To read it so, choose the format (`--format {name}`)",
        "有文件属于另一种格式，但未按该格式读取。如需读取，请选择该格式（`--format {name}`）"
    ));
    reader.notices.add(message, file);
}
