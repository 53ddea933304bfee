//! What the annotation tools' formats have in common, for reading and writing regions.

mod classes;
mod frame;
mod metadata;
mod words;

use std::collections::HashSet;

pub(super) use classes::{TEXT, class_name, is_picture, region_of_class};
use errata_metrics::geometry::{Point, as_box, corners};
pub(super) use frame::{fit, fit_points, size_of};
pub(super) use metadata::{METADATA_KEY, RegionMetadata, SampleMetadata};
use serde_json::{Value, json};
pub(super) use words::add_word;

use super::reading::Input;
use super::writing::{Item, RowOutcome};
use crate::base::error::Result;
use crate::base::limits::{check_region_count, check_text};
use crate::base::message::{Localised, Notices, localised};
use crate::files::values::Row;
use crate::model::stored::SourceFormat;
use crate::model::{Fields, FoundRegion, Prediction, Region};

/// Regions, each with the fields that Errata has no use for.
pub(super) type Regions = Vec<(Region, Row)>;

/// Numbers regions in the order of the list, and gives each an id of its own.
pub(super) fn numbered(mut regions: Regions) -> Result<Regions> {
    check_region_count(regions.len())?;
    let mut ids = HashSet::new();
    for (index, (region, _)) in regions.iter_mut().enumerate() {
        check_text(region.content.as_deref().unwrap_or_default())?;
        if region.id.is_empty() || ids.contains(&region.id) {
            region.id = crate::model::free_name(&format!("b{index}"), |id| ids.contains(id));
        }
        ids.insert(region.id.clone());
        region.order = region.order.map(|_| index as f64 + 1.0);
    }
    Ok(regions)
}

pub(super) fn whole_image(size: [u32; 2]) -> Vec<Point> {
    corners([[0.0; 2], size.map(f64::from)])
}

/// The label, if the regions are only one text that covers the image. That is how a sample that is no page is written.
pub(super) fn whole_label(regions: &Regions, size: Option<[u32; 2]>) -> Option<String> {
    let [(region, _)] = &regions[..] else { return None };
    let covers = as_box(&region.outline) == Some([[0.0; 2], size?.map(f64::from)]);
    if covers && region.class == TEXT && !region.ignore { region.content.clone() } else { None }
}

/// The outline to write. These formats need one, so a region that has none gets the whole image.
pub(super) fn outline_of(region: &Region, item: &Item) -> Vec<Point> {
    if region.outline.is_empty() { whole_image(item.size) } else { region.outline.clone() }
}

/// The outcome for an item that was written. `loss` is whatever else its format lost of it.
pub(super) fn written(item: &Item, loss: Option<Localised>) -> RowOutcome {
    let lacks_outline = item.regions.into_iter().flatten().any(|(region, _)| region.outline.is_empty());
    let stretched = lacks_outline
        .then(|| localised!("Regions with no outline were given the whole image", "没有轮廓的区域已按整张图片写出"));
    loss.or(stretched).map_or(RowOutcome::Written, RowOutcome::WrittenBut)
}

/// An outline as JSON. Whole pixels have no decimal point, as the tools write them.
pub(super) fn points_json(outline: &[Point]) -> Value {
    let number = |at: f64| if at.fract() == 0.0 { json!(at as i64) } else { json!(at) };
    outline.iter().map(|point| json!(point.map(number))).collect()
}

/// Puts a tool's unknown fields under its name, so that they are exported to that tool alone.
pub(super) fn fields_under(tool: &str, fields: Row) -> Row {
    if fields.is_empty() { Row::new() } else { Row::from_iter([(tool.to_owned(), fields.into())]) }
}

/// The fields that `fields_under` put under a tool's name.
pub(super) fn fields_for_tool(tool: &str, fields: &Row) -> Row {
    fields.get(tool).and_then(Value::as_object).cloned().unwrap_or_default()
}

/// Escapes a text for use in an element, or in an attribute in double quotes.
pub(super) fn markup_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A prediction from the regions that a model found. Its text is their contents, unless `text` is given. Without the
/// image's `size` it has no regions, since their outlines are fractions of that.
pub(super) fn prediction_of(text: Option<String>, regions: &Regions, size: Option<[u32; 2]>) -> Prediction {
    let outlined = regions.iter().filter(|(region, _)| !region.outline.is_empty());
    let found = outlined.filter_map(|(region, _)| {
        let [width, height] = size?.map(|side| f64::from(side.max(1)));
        Some(FoundRegion {
            class: class_name(region).to_owned(),
            outline: region.outline.iter().map(|[x, y]| [x / width, y / height]).collect(),
            rotation: None,
            content: region.content.clone(),
        })
    });
    let contents = || Vec::from_iter(regions.iter().filter_map(|(region, _)| region.content.as_deref())).join("\n\n");
    Prediction { text: text.unwrap_or_else(contents), image: None, regions: found.collect(), fields: Fields::default() }
}

/// An image's size, if a file states both sides and they are plausible.
pub(super) fn stated_size([width, height]: [Option<f64>; 2]) -> Option<Point> {
    Some([width?, height?]).filter(|sides| sides.iter().all(|side| (1.0..1e7).contains(side)))
}

/// Reports the other annotation tools' files in a folder. It often has one set as several tools saved it, and only one
/// of those is read.
pub(super) fn note_other_tools(input: &Input, read: &[SourceFormat], notices: &mut Notices) {
    use SourceFormat::{Alto, LabelStudio, Labelme, PageXml};
    let is_other = |name: &SourceFormat| {
        input.is_folder && [LabelStudio, Labelme, PageXml, Alto].contains(name) && !read.contains(name)
    };
    for name in SourceFormat::all().filter(|format| is_other(format) && format.importer().recognises(input)) {
        let message = localised!(
            "The folder also has files in these formats, which were not read. Choose one under “Format”",
            "文件夹中还有以下格式的文件，均未读取。可在“格式”中选择"
        )
        .on_command_line(localised!(
            "The folder also has files in these formats, which were not read. Choose one with --format",
            "文件夹中还有以下格式的文件，均未读取。可用 --format 选择"
        ));
        notices.add(message, name.name());
    }
}
