//! Label.txt: an image's path, a tab, and its regions as JSON. Cache.cach has a model's output in the same layout.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::{Line, STATES, is_named, lines, lists, read_lists};
use crate::base::error::{Result, input_error};
use crate::base::limits::check_region_count;
use crate::base::message::{Localised, Notices, localised};
use crate::files::package::Package;
use crate::files::paths::{folded, folder_of, last_part, without_extension};
use crate::files::text::{numbers, read_large_text, without_position};
use crate::files::values::{Row, take, take_name, take_switch, take_text};
use crate::formats::reading::{Entry, EntryImage, EntrySink, Importer, Input, LabelSyntax, Reader};
use crate::formats::regions::{
    Regions, TEXT, class_name, fields_for_tool, fields_under, numbered, outline_of, points_json, prediction_of,
    region_of_class, size_of, whole_image, whole_label, written,
};
use crate::formats::writing::{Exporter, Item, Purpose, RowExporter, RowOutcome, RowWriter};
use crate::formats::{Format, FormatName};
use crate::model::stored::SourceFormat;
use crate::model::{Region, read_outline};

const LIST: &str = "Label.txt";
const CACHE: &str = "Cache.cach";
const CACHE_RUN: &str = "ppocrlabel-cache";
const TOOL: &str = "paddle_label";
/// The texts that make PaddleOCR's detection training ignore a region.
const IGNORED: [&str; 2] = ["###", "*"];

pub(crate) struct PaddleLabel;

fn region_of(mut row: Row) -> Result<(Region, Row)> {
    let class = take_name(&mut row, &["key_cls"])?.filter(|class| class != "None");
    let text = take_text(&mut row, &["transcription"])?;
    let text =
        text.ok_or_else(|| input_error!("it has no `transcription`. Add one.", "缺少 `transcription`，请补上。"))?;
    let ignore = IGNORED.contains(&text.as_str());
    let outline = read_outline(&take(&mut row, "points").unwrap_or_default())?;
    let mut region = Region { outline, ignore, ..region_of_class(class.as_deref(), Some(text)) };
    if take_switch(&mut row, "difficult") {
        region.attributes.insert("difficult".into(), "true".into());
    }
    Ok((region, fields_under(TOOL, row)))
}

fn regions_of(json: &str) -> Result<Regions> {
    crate::base::limits::check_values(json.as_bytes())?;
    let rows: Vec<Row> = numbers::parse(json).and_then(serde_json::from_value).map_err(|error| {
        let cause = without_position(&error);
        input_error!(
            "what follows the tab is not a JSON list of regions ({cause}). Correct the line.",
            "制表符之后不是 JSON 格式的区域列表（{cause}），请修正该行。"
        )
    })?;
    check_region_count(rows.len())?;
    let region = |(index, row)| region_of(row).map_err(|error| error.at(format!("[{index}]")));
    numbered(rows.into_iter().enumerate().map(region).collect::<Result<_>>()?)
}

fn entry_of(input: &Input, line: &Line, notices: &mut Notices) -> Result<Entry> {
    let regions = regions_of(line.value)?;
    let size = size_of(&input.root.join(line.image));
    if is_named(line.file, CACHE) {
        let predictions = IndexMap::from([(CACHE_RUN.to_owned(), prediction_of(None, &regions, size))]);
        return Ok(Entry { predictions, ..Entry::default() });
    }
    let mut texts = regions.iter().filter_map(|(region, _)| region.content.as_deref());
    if texts.any(|text| ["True", "False", "None"].iter().any(|word| text.contains(word))) {
        let message = localised!(
            "Labels with True, False or None, which PPOCRLabel may have made of true, false or null",
            "标注含有 True、False 或 None，可能是 PPOCRLabel 由 true、false 或 null 改写而来"
        );
        notices.add(message, line.place);
    }
    if regions.iter().any(|(region, _)| region.ignore) {
        let message = localised!(
            "Regions with the text ### or * are ignored, as in PaddleOCR",
            "文本为 ### 或 * 的区域已按 PaddleOCR 的约定设为忽略"
        );
        notices.add(message, line.place);
    }
    Ok(match whole_label(&regions, size) {
        Some(label) if regions[0].0.attributes.is_empty() && !has_class(line.value) => {
            Entry { label: Some(label), ..Entry::default() }
        }
        _ => Entry { regions: Some(regions), ..Entry::default() },
    })
}

/// Whether the first region states the text class. That tells a page with one region from a sample that is no page.
fn has_class(json: &str) -> bool {
    crate::base::limits::check_values(json.as_bytes()).is_ok()
        && serde_json::from_str::<Value>(json).is_ok_and(|regions| regions[0]["key_cls"] == TEXT)
}

/// The names of the confirmed images, by the folder of their list. Only names are compared, since the paths are often
/// those of another computer. A file that cannot be read is passed over, and so is reported as unread: no label depends on it.
fn confirmed<'a>(input: &'a Input, reader: &mut Reader) -> HashMap<&'a str, HashSet<String>> {
    let names = |file: &'a String| {
        let path = input.root.join(file);
        let text = read_large_text(&path).ok()?;
        reader.mark_used(&path);
        let states = lines(&text).filter_map(|(_, line)| line.split_once('\t'));
        let confirmed = states.filter(|(_, state)| state.trim() == "1").map(|(key, _)| folded(last_part(key)));
        Some((folder_of(file), confirmed.collect()))
    };
    input.files.iter().filter(|file| is_named(file, STATES)).filter_map(names).collect()
}

fn is_states_alone(input: &Input) -> bool {
    !input.is_folder && input.files.iter().all(|file| is_named(file, STATES))
}

impl Format for PaddleLabel {
    fn name(&self) -> FormatName {
        FormatName {
            id: SourceFormat::PaddleLabel.into(),
            name: "paddle_label",
            aliases: &["ppocrlabel", "paddleocr", "paddle"],
            title: "PPOCRLabel's Label.txt",
        }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }

    fn exporter(&self) -> Option<Exporter> {
        // PaddleOCR also trains on Label.txt, which can only state a split by its folder's name.
        let exporter = RowExporter::new(Purpose::Annotation, |_| Box::new(Self));
        Some(Exporter::Rows(RowExporter { needs_usual_split: true, ..exporter }))
    }
}

impl Importer for PaddleLabel {
    fn recognises(&self, input: &Input) -> bool {
        !lists(input, &[LIST, CACHE], true).is_empty() || is_states_alone(input)
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        if is_states_alone(input) {
            let error = input_error!(
                "this file only says which images are confirmed. Import {LIST}, or its folder.",
                "此文件只记录哪些图片已确认。请导入 {LIST} 或其所在文件夹。"
            );
            return Err(error.at(input.options.path));
        }
        let confirmed = confirmed(input, sink.reader);
        let mut files = lists(input, &[LIST, CACHE], true);
        files.sort_by_key(|file| is_named(file, CACHE));
        let read = read_lists(input, files, LabelSyntax::JsonAfterTab, sink, |line, notices| {
            let is_open = |names: &HashSet<String>| !names.contains(&folded(last_part(line.image)));
            if is_named(line.file, LIST) && confirmed.get(folder_of(line.file)).is_some_and(is_open) {
                notices.add(localised!("Images that {STATES} does not confirm", "{STATES} 中未确认的图片"), line.image);
            }
            entry_of(input, line, notices)
        })?;
        // The cache's predictions join the entry that Label.txt has for the same image.
        let mut entries: Vec<(Entry, String)> = Vec::new();
        let mut index_by_image: HashMap<String, usize> = HashMap::new();
        for (entry, place) in read {
            let EntryImage::Path(image) = &entry.image else { continue };
            match index_by_image.get(image) {
                Some(&labelled) if !entry.predictions.is_empty() => entries[labelled].0.predictions = entry.predictions,
                _ => {
                    index_by_image.insert(image.clone(), entries.len());
                    entries.push((entry, place));
                }
            }
        }
        entries.into_iter().try_for_each(|(entry, place)| sink.collector.add(entry, &place))
    }
}

/// Escapes `true`, `false` and `null` inside texts, because PPOCRLabel respells those words wherever they stand.
///
/// The last letter is the one that is escaped, since the first may be part of an escape already: a tab before `rue` is
/// written `\true`.
fn escape_literals(json: &str) -> String {
    static TEXTS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*""#).expect("a valid pattern"));
    let guard = |text: &Captures| {
        text[0].replace("true", r"tru\u0065").replace("false", r"fals\u0065").replace("null", r"nul\u006c")
    };
    TEXTS.replace_all(json, guard).into_owned()
}

/// One region. `difficult` is always false, since older versions of PPOCRLabel leave difficult regions out of their
/// crops.
fn region_json(text: &str, points: Value, class: Option<&str>, kept: Row) -> Value {
    let mut region = json!({"transcription": text, "points": points, "difficult": false});
    let class = class.map(|class| ("key_cls".to_owned(), class.into()));
    for (key, value) in class.into_iter().chain(kept) {
        region[key] = value;
    }
    region
}

fn page_json(item: &Item, regions: &[(&Region, Row)]) -> Vec<Value> {
    let is_whole = matches!(regions, [(only, _)] if outline_of(only, item) == whole_image(item.size));
    let has_classes = is_whole || regions.iter().any(|(region, _)| class_name(region) != TEXT);
    let json = |(region, fields): &(&Region, Row)| {
        let text = region.content.as_deref().unwrap_or_default();
        let text = if region.ignore && !IGNORED.contains(&text) { IGNORED[0] } else { text };
        let class = has_classes.then(|| class_name(region));
        region_json(text, points_json(&outline_of(region, item)), class, fields_for_tool(TOOL, fields))
    };
    regions.iter().map(json).collect()
}

/// Why an item cannot be written to Label.txt, if it cannot.
fn refusal(item: &Item) -> Option<Localised> {
    let is_marker = |text: Option<&str>| text.is_some_and(|text| IGNORED.contains(&text));
    let has_marker = item.regions.map_or(is_marker(item.label), |regions| {
        regions.iter().any(|(region, _)| !region.ignore && is_marker(region.content.as_deref()))
    });
    let name = format!("{}.txt", without_extension(item.file_name));
    if item.label.is_none() {
        Some(localised!(
            "It has no label, and {LIST} lists confirmed images only",
            "没有标注，而 {LIST} 只收录已确认的图片"
        ))
    } else if has_marker {
        Some(localised!(
            "A text is ### or *, which PaddleOCR reads as a region to ignore",
            "文本为 ### 或 *，PaddleOCR 会将其视为需忽略的区域"
        ))
    } else {
        (is_named(&name, LIST) || is_named(&name, STATES)).then(|| {
            localised!("The image has the name of one of PPOCRLabel's own files", "图片与 PPOCRLabel 自身的文件同名")
        })
    }
}

impl RowWriter for PaddleLabel {
    fn add(&mut self, item: &Item, package: &mut Package) -> Result<RowOutcome> {
        if let Some(reason) = refusal(item) {
            return Ok(RowOutcome::Skipped(reason));
        }
        let whole =
            || region_json(item.label.unwrap_or_default(), points_json(&whole_image(item.size)), None, Row::new());
        let regions = item.regions.map_or_else(|| vec![whole()], |regions| page_json(item, regions));
        let split = item.split;
        let key = format!("{split}/{}", item.file_name);
        package.copy(&key, item.file)?;
        package.flag_if_model_made(item.sample, &key);
        package
            .append(&format!("{split}/{LIST}"), format!("{key}\t{}\n", escape_literals(&json!(regions).to_string())))?;
        package.append(&format!("{split}/{STATES}"), format!("{key}\t1\n"))?;

        let has_text = |region: &Region| region.content.as_deref().is_some_and(|text| !IGNORED.contains(&text));
        let loses_text = item.regions.into_iter().flatten().any(|(region, _)| region.ignore && has_text(region));
        let loss =
            localised!("Ignored regions were written as ###, without their text", "被忽略的区域已写为 ###，不含原文本");
        Ok(written(item, loses_text.then_some(loss)))
    }
}
