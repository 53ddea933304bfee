//! PaddleOCR's two lists: Label.txt, with the regions of each image, and rec_gt.txt, with one line of text for each.

mod label;
mod rec;

use std::path::Path;
use std::sync::LazyLock;

pub(super) use label::PaddleLabel;
pub(super) use rec::PaddleRec;
use regex::Regex;

use super::reading::{Entry, EntryImage, EntrySink, ImageSearch, Input, LabelPlace, LabelSyntax, expected_path};
use super::regions::note_other_tools;
use crate::base::error::{Result, input_error};
use crate::base::message::{Notices, localised};
use crate::files::folders::total_size;
use crate::files::image_places::{is_image_name, split_after_image};
use crate::files::paths::{folder_of, last_part, without_extension};
use crate::files::text::{has_extension, read_lined_text, read_start};

/// The file in which PPOCRLabel records which images are confirmed.
const STATES: &str = "fileState.txt";
/// The words in a list's name or folder that give its split.
const SPLITS: [(&str, &str); 4] =
    [("train", "train"), ("validation", "validation"), ("val", "validation"), ("test", "test")];

fn is_named(file: &str, name: &str) -> bool {
    last_part(file).eq_ignore_ascii_case(name)
}

fn is_image(key: &str) -> bool {
    is_image_name(key.trim())
}

/// The lines that are not blank, with their numbers. They are not trimmed, since outer spaces belong to the label.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    static LINE_END: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\r*\n|\r").expect("a valid pattern"));
    (1..).zip(LINE_END.split(text)).filter(|(_, line)| !line.trim().is_empty())
}

/// Whether a text file is a list of regions or one of texts. None if it is neither.
fn lists_regions(input: &Input, file: &str) -> Option<bool> {
    static REGIONS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^\s*\[\s*(\]\s*$|\{\s*["'])"#).expect("a valid pattern"));
    if !has_extension(Path::new(file), &["txt"]) || is_named(file, STATES) {
        return None;
    }
    let start = read_start(&input.root.join(file)).ok()?;
    let first_lines = || lines(&start).take(3).map(|(_, line)| line);
    let mut rows = first_lines().filter_map(|line| line.split_once('\t'));
    let with_tab = rows.find(|(key, _)| is_image(key.trim_end_matches(['"', ']'])));
    // Prose may start with a file's name too, so with a space every line must, and the first image must be there.
    let with_space = || {
        let rows: Vec<_> = first_lines().map(|line| split_after_image(line, ' ')).collect::<Option<_>>()?;
        rows.first().copied().filter(|(key, _)| input.root.join(expected_path(file, key)).is_file())
    };
    with_tab.or_else(with_space).map(|(_, value)| REGIONS.is_match(value))
}

/// The files with one of the usual `names`, or if there are none, those that look like them.
fn lists<'a>(input: &'a Input, names: &[&str], of_regions: bool) -> Vec<&'a String> {
    let has_name = |file: &&String| names.iter().any(|name| is_named(file, name));
    let named = input.files.iter().filter(has_name).filter(|file| lists_regions(input, file) != Some(!of_regions));
    match Vec::from_iter(named) {
        named if !named.is_empty() => named,
        _ if !input.possible_lists().any(|file| lists_regions(input, file) == Some(of_regions)) => Vec::new(),
        _ => input.files.iter().filter(|file| lists_regions(input, file) == Some(of_regions)).collect(),
    }
}

/// A list's split, from its name, as in `rec_gt_train.txt`, or else from its folder's.
fn split_of(file: &str) -> Option<&'static str> {
    let words = without_extension(last_part(file)).split(['_', '-', '.']);
    let mut words = words.chain([last_part(folder_of(file).trim_end_matches('/'))]);
    words.find_map(|word| SPLITS.iter().find(|(name, _)| word.eq_ignore_ascii_case(name))).map(|(_, split)| *split)
}

/// One line of a list, for one of the images that it names.
struct Line<'a> {
    file: &'a str,
    /// The image's path from the root.
    image: &'a str,
    value: &'a str,
    place: &'a str,
}

/// Splits a line at its tab, or else at the space after an image's extension. Before that is one image's path, or a JSON list of several.
fn keys_and_value(line: &str) -> Result<(Vec<String>, &str)> {
    let (key, value) = line.split_once('\t').or_else(|| split_after_image(line, ' ')).ok_or_else(|| {
        input_error!(
            "the line has no tab after the image's path. Add one, or join a label that runs over two lines.",
            "该行的图片路径后没有制表符。请补上，或将跨行的标注合为一行。"
        )
    })?;
    let keys = serde_json::from_str(key).ok().filter(|keys: &Vec<String>| !keys.is_empty());
    let keys = keys.unwrap_or_else(|| vec![key.to_owned()]);
    if let Some(key) = keys.iter().find(|key| !is_image(key)) {
        let key: String = key.chars().take(60).collect();
        return Err(input_error!(
            "`{key}` is not the path of an image (PNG, JPEG, WebP, BMP, GIF, TIFF). Correct or remove the line.",
            "`{key}` 不是图片（PNG、JPEG、WebP、BMP、GIF、TIFF）的路径，请修正或删除该行。"
        ));
    }
    Ok((keys, value))
}

/// Gives the entries of `files` with their places. A named file is read whatever it looks like.
fn read_lists(
    input: &Input,
    files: Vec<&String>,
    syntax: LabelSyntax,
    sink: &mut EntrySink,
    mut entry_of: impl FnMut(&Line, &mut Notices) -> Result<Entry>,
) -> Result<Vec<(Entry, String)>> {
    let files = if input.is_folder { files } else { input.files.iter().collect() };
    let reader = &mut *sink.reader;
    let search = ImageSearch::indexed(input)?;
    let mut entries = Vec::new();
    let paths: Vec<_> = files.iter().map(|file| input.root.join(file)).collect();
    reader.job.begin(localised!("Reading labels", "正在读取标注"), total_size(&paths));
    for (file, path) in files.iter().zip(&paths) {
        reader.mark_used(path);
        for (number, line) in lines(&read_lined_text(path, reader.encoding)?) {
            reader.job.advance(line.len())?;
            let place = format!("{}:{number}", path.display());
            let notices = &mut reader.notices;
            let read = keys_and_value(line).and_then(|(keys, value)| {
                keys.iter().try_for_each(|key| {
                    let image = search.find_for_tool(file, key, notices).unwrap_or_else(|| expected_path(file, key));
                    let mut entry = entry_of(&Line { file, image: &image, value, place: &place }, notices)?;
                    entry.attributes.extend(split_of(file).map(|split| ("split".into(), split.into())));
                    entry.label_place = Some(LabelPlace::at(&place, syntax.clone()));
                    entries.push((Entry { image: EntryImage::Path(image), ..entry }, place.clone()));
                    Ok(())
                })
            });
            read.or_else(|error| reader.skip_or_fail(error.at(&place)))?;
        }
    }
    for other in input.files.iter().filter(|file| !files.contains(file) && lists_regions(input, file).is_some()) {
        let message = localised!(
            "Other PaddleOCR lists were not read, and their texts may differ. Import each as a file",
            "未读取其他 PaddleOCR 列表，其文本可能不同。请将它们作为单个文件导入"
        );
        reader.notices.add(message, other);
    }
    note_other_tools(input, &[], &mut reader.notices);
    Ok(entries)
}
