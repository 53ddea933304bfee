//! Telling which format a file or folder is in.
//!
//! Each format recognises its own files. This module has the rules for when several do, or none does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use super::Survey;
use super::label_files::count_labelled;
use super::model_lists::{self, LIST_FORMATS};
use super::paired_files::has_chosen_labels;
use crate::base::error::{AtPath, Result};
use crate::base::message::localised;
use crate::files::documents::{is_pdf, tiff_page_count};
use crate::files::folders::{entries, file_name};
use crate::files::image_places::is_image_name;
use crate::files::paths::{folder_of, last_part, relative};
use crate::files::text::{has_extension, read_large_text, read_start};
use crate::formats::list_files::split_in;
use crate::formats::reading::own_output::source_files;
use crate::formats::reading::{Input, ReadOptions, Reader};
use crate::formats::runs::files::find_runs;
use crate::formats::table::is_table_name;
use crate::formats::{messages, v5};
use crate::model::stored::SourceFormat;

const BENCHMARKS: [SourceFormat; 2] = [SourceFormat::V5, SourceFormat::Omnidocbench];

/// Lists the files to read, and tells their format unless one was `asked` for. `root` is where images' paths start.
/// It also returns the lists that the format must not read, since a model wrote them.
pub(super) fn recognise<'a>(
    options: ReadOptions<'a>,
    asked: Option<SourceFormat>,
    root: PathBuf,
    reader: &mut Reader,
) -> Result<(SourceFormat, Input<'a>, Vec<String>)> {
    let path = Path::new(options.path);
    let is_folder = path.metadata().at_path(path)?.is_dir();
    // A benchmark's own file decides by itself, each time.
    let earlier = options.earlier_labels.map(|earlier| earlier.format);
    let asked = asked.or(earlier.filter(|format| !BENCHMARKS.contains(format)));
    // Listing a large folder is slow, so it is left out for a format that finds its own files.
    let finds_own_files = match asked {
        Some(format) => format == SourceFormat::V5,
        None => !v5::set_files(path)?.is_empty() && !has_conversations_in_splits(path),
    };
    let files = match is_folder {
        true if finds_own_files => Vec::new(),
        true => source_files(path, reader.job)?,
        false => vec![file_name(path)],
    };
    let mut input = Input { options, root, files, is_folder, survey: Survey::default() };
    let may_read_lists = is_folder && asked.is_none_or(|format| LIST_FORMATS.contains(&format));
    let mut lists = if may_read_lists { model_lists::take_out(&mut input) } else { Vec::new() };
    let format = match asked {
        Some(format) => format,
        None if options.table.is_for_tables_only() => SourceFormat::Table,
        None if is_pdf(options.path) || tiff_page_count(path) > 1 => SourceFormat::Images,
        None if is_folder => of_folder(&input, reader),
        None => of_file(&input, reader)?,
    };
    if !LIST_FORMATS.contains(&format) && !lists.is_empty() {
        input.files.append(&mut lists);
        input.files.sort_by(|a, b| natord::compare(a, b));
    }
    Ok((format, input, lists))
}

fn is_in(format: SourceFormat, input: &Input) -> bool {
    format.importer().recognises(input)
}

/// The first format of the table that recognises the input, apart from the two benchmarks, which are asked before.
fn other_format(input: &Input) -> Option<SourceFormat> {
    SourceFormat::all().find(|&format| !BENCHMARKS.contains(&format) && is_in(format, input))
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
    if other.is_none() && !has_pages {
        return SourceFormat::Images;
    }
    // A parser may leave a .txt beside an image, so a few of those do not outweigh another format's files.
    let (labelled, images) = count_labelled(&input.files);
    let has_text_labels = !has_pages && 2 * labelled > images;
    // Tesseract writes hOCR beside its text, so that format is no evidence against the text files.
    let has_text_labels = has_text_labels || (labelled > 0 && other == Some(SourceFormat::Hocr));
    if has_text_labels || input.options.labels.is_some() || has_chosen_labels(input) {
        if let Some(other) = other {
            note_unread_format(other, first_file_in(other, input), reader);
        }
        return SourceFormat::Images;
    }
    other.filter(|_| !has_pages).unwrap_or(SourceFormat::Omnidocbench)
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

/// The files that stand for a format in the plan.
pub(super) fn files_of(format: SourceFormat, input: &Input) -> Result<Vec<String>> {
    if !input.is_folder {
        return Ok(input.files.clone());
    }
    let is_a_list = |file: &&String| !is_image_name(file) && is_in(format, &input.with_only(file));
    let lists =
        Vec::from_iter(input.files.iter().filter(|_| LIST_FORMATS.contains(&format)).filter(is_a_list).take(11));
    if (1..=10).contains(&lists.len()) {
        return Ok(lists.into_iter().cloned().collect());
    }
    Ok(match format.importer().label_files(input.folder())? {
        Some(files) if (1..=3).contains(&files.len()) => {
            files.iter().map(|file| relative(file, input.folder())).collect()
        }
        _ => {
            let first = first_file_in(format, input);
            let like_first = first
                .rsplit_once('.')
                .filter(|_| first != input.options.path)
                .map(|(_, ending)| (folder_of(first), ending));
            let is_like_first = |file: &&String| {
                like_first.is_some_and(|(folder, ending)| folder_of(file) == folder && file.ends_with(ending))
            };
            vec![match like_first {
                Some((folder, ending)) if input.files.iter().filter(is_like_first).nth(1).is_some() => {
                    format!("{folder}*.{ending}")
                }
                Some(_) => first.to_owned(),
                None => "./".to_owned(),
            }]
        }
    })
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
        let is_json = has_extension(path, &["json", "jsonl"]);
        let is_a_map =
            || has_extension(path, &["json"]) && is_one_object(path) && count_as_v5(input, reader).samples == 0;
        return Ok(if is_table_name(path) && (!is_json || is_a_map()) {
            SourceFormat::Table
        } else {
            SourceFormat::V5
        });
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
        let mut lenient = Reader::new(reader.job, true).decoding(reader.encoding).within(&reader.bounds);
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
