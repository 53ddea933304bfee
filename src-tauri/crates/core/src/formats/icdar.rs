//! ICDAR's ground truth: a text file for each image, with a box and its text on each line.

use std::path::Path;
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;
use serde_json::Value;

use super::list_files::split_in;
use super::reading::{Entry, EntryImage, EntrySink, ImageSearch, Importer, Input, LabelPlace, LabelSyntax};
use super::regions::{Regions, numbered, region_of_class};
use super::survey::{Role, role_in_name};
use super::{Format, FormatName};
use crate::base::error::{Result, input_error};
use crate::base::limits::check_region_count;
use crate::base::message::localised;
use crate::files::delimited::without_escapes;
use crate::files::image_places::is_image_name;
use crate::files::paths::{folder_of, last_part, without_extension};
use crate::files::text::{TextEncoding, has_extension, read_label, read_start};
use crate::files::values::Row;
use crate::model::splits::SPLIT;
use crate::model::stored::SourceFormat;
use crate::model::{Region, read_outline};

/// The text of a box that cannot be read, and is not scored.
const IGNORED: &str = "###";
/// The scripts that the multilingual sets write before each text.
const SCRIPTS: [&str; 10] =
    ["Arabic", "Bangla", "Chinese", "Hindi", "Japanese", "Korean", "Latin", "Mixed", "None", "Symbols"];
/// How many files of a folder, and how many folders, are looked at to recognise the format.
const SAMPLED: usize = 20;
const SAMPLED_FOLDERS: usize = 20;

pub(super) struct Icdar;

struct TextBox {
    coordinates: Vec<Value>,
    text: String,
}

/// A line is four corners and a text, or, before 2015, two corners and a text in quotes.
fn text_box(line: &str) -> Option<TextBox> {
    static CORNERS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^((?: *-?[0-9]+(?:\.[0-9]+)? *,){8})(.*)$").expect("a valid pattern"));
    static RECTANGLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^((?:-?[0-9]+[, ] *){4})"(.*)" *$"#).expect("a valid pattern"));
    let (numbers, text) = match RECTANGLE.captures(line).map(|found| found.extract()) {
        Some((_, [numbers, quoted])) => (numbers, without_escapes(quoted)),
        None => CORNERS
            .captures(line)
            .map(|found| found.extract())
            .map(|(_, [numbers, text])| (numbers, text.to_owned()))?,
    };
    let coordinates = numbers.split([',', ' ']).filter_map(|number| number.parse::<f64>().ok()).map(Value::from);
    Some(TextBox { coordinates: coordinates.collect(), text })
}

/// The lines that are not blank, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r'))).filter(|(_, line)| !line.trim().is_empty())
}

fn regions_in(file: &Path, encoding: TextEncoding) -> Result<Regions> {
    let text = read_label(file, encoding)?;
    check_region_count(lines(&text).count()).map_err(|error| error.at(file.display()))?;
    let place = |number: usize| format!("{}:{number}", file.display());
    let not_a_box = input_error!(
        "the line is not eight coordinates and a text, with commas between them. Correct or remove it.",
        "该行不是以逗号分隔的八个坐标和一段文本，请修正或删除。"
    );
    let read = |(number, line)| Ok((number, text_box(line).ok_or_else(|| not_a_box.clone().at(place(number)))?));
    let boxes: Vec<(usize, TextBox)> = lines(&text).map(read).collect::<Result<_>>()?;
    let has_scripts = boxes.iter().all(|(_, found)| script_and_text(&found.text).is_some());
    let region = |(number, TextBox { coordinates, text }): (usize, TextBox)| {
        let outline = read_outline(&coordinates.into()).map_err(|error| error.at(place(number)))?;
        let split = script_and_text(&text).filter(|_| has_scripts);
        let text = split.map_or(text.as_str(), |(_, text)| text);
        let mut region = Region { outline, ignore: text == IGNORED, ..region_of_class(None, Some(text.to_owned())) };
        region.attributes.extend(split.map(|(script, _)| ("script".into(), script.into())));
        Ok((region, Row::new()))
    };
    numbered(boxes.into_iter().map(region).collect::<Result<_>>()?)
}

fn script_and_text(written: &str) -> Option<(&str, &str)> {
    written.split_once(',').filter(|(script, _)| SCRIPTS.contains(script))
}

/// The text files in the folders of boxes. A label may be a row of numbers too, so most of a folder's files must start
/// with a box, and some box must have a letter. A folder that is named as a model's output counts only if it is the only
/// one.
fn files_of_boxes<'a>(input: &'a Input) -> Vec<&'a String> {
    let mut by_folder = IndexMap::<&str, Vec<&String>>::new();
    for file in input.files.iter().filter(|file| has_extension(Path::new(file), &["txt", "csv"])) {
        by_folder.entry(folder_of(file)).or_default().push(file);
    }
    let holds_boxes = |files: &Vec<&String>| {
        let texts =
            Vec::from_iter(files.iter().take(SAMPLED).filter_map(|file| read_start(&input.root.join(file)).ok()));
        let starts = Vec::from_iter(texts.iter().filter_map(|text| lines(text).next()).map(|(_, line)| text_box(line)));
        let is_word = |found: TextBox| found.text == IGNORED || found.text.contains(char::is_alphabetic);
        2 * starts.iter().flatten().count() > starts.len()
            && texts.iter().flat_map(|text| lines(text)).filter_map(|(_, line)| text_box(line)).any(is_word)
    };
    // A set with a folder for each sample is judged by its first folders.
    if !by_folder.values().take(SAMPLED_FOLDERS).any(holds_boxes) {
        return Vec::new();
    }
    by_folder.retain(|_, files| holds_boxes(files));
    if by_folder.keys().any(|folder| role_in_name(folder) != Some(Role::Run)) {
        by_folder.retain(|folder, _| role_in_name(folder) != Some(Role::Run));
    }
    by_folder.into_values().flatten().collect()
}

/// Each such file that is named after an image, as `img_1.txt` or `gt_img_1.txt`, with that image. If the format was asked
/// for and no folder looks like it, every text file is tried.
fn box_files<'a>(input: &'a Input, search: &'a ImageSearch) -> impl Iterator<Item = (&'a String, String)> {
    let mut files = files_of_boxes(input);
    if files.is_empty() {
        files.extend(input.files.iter().filter(|file| has_extension(Path::new(file), &["txt"])));
    }
    files.into_iter().filter_map(|file| {
        let stem = without_extension(last_part(file));
        let unprefixed = || search.find_by_stem(file, stem.strip_prefix("gt_")?);
        Some((file, search.find_by_stem(file, stem).or_else(unprefixed)?))
    })
}

impl Format for Icdar {
    fn name(&self) -> FormatName {
        FormatName {
            id: SourceFormat::Icdar.into(),
            name: "icdar",
            aliases: &["sroie"],
            title: "ICDAR's text files of boxes",
        }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }
}

impl Importer for Icdar {
    /// A fair part of the images must have boxes, since a repository may hold a program's example of them.
    fn recognises(&self, input: &Input) -> bool {
        let images = || input.files.iter().filter(|file| is_image_name(file)).count();
        let boxes = if input.is_folder { files_of_boxes(input).len() } else { 0 };
        boxes > 0 && 4 * boxes > images()
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let search = ImageSearch::indexed(input)?;
        sink.reader.job.begin(localised!("Reading labels", "正在读取标注"), input.files.len());
        for (file, image) in box_files(input, &search) {
            sink.reader.job.advance(1)?;
            let path = input.root.join(file);
            sink.reader.mark_used(&path);
            match regions_in(&path, sink.reader.encoding) {
                Ok(regions) => {
                    let mut entry =
                        Entry { image: EntryImage::Path(image), regions: Some(regions), ..Entry::default() };
                    entry.label_place = Some(LabelPlace::in_file(&path, LabelSyntax::Boxes));
                    entry.attributes.extend(split_in(folder_of(file)).map(|split| (SPLIT.into(), split.into())));
                    sink.collector.add(entry, file)?;
                }
                Err(error) => sink.reader.skip_or_fail(error)?,
            }
        }
        Ok(())
    }
}
