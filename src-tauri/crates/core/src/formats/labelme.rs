//! LabelMe and X-AnyLabeling: a JSON file of shapes for each image.

use std::f64::consts::TAU;
use std::path::Path;

use base64::Engine;
use errata_metrics::geometry::{Point, as_box, corners};
use serde_json::{Value, json};

use super::reading::{Entry, EntryImage, EntrySink, ImageSearch, Importer, Input, expected_path};
use super::regions::{
    METADATA_KEY, RegionMetadata, Regions, SampleMetadata, class_name, fields_for_tool, fields_under, fit,
    note_other_tools, numbered, outline_of, points_json, stated_size, whole_image, whole_label, written,
};
use super::writing::{Exporter, Item, Purpose, RowExporter, RowOutcome, RowWriter};
use super::{Format, FormatName};
use crate::base::error::{Result, input_error};
use crate::base::limits::check_region_count;
use crate::base::message::{Notices, localised};
use crate::files::package::Package;
use crate::files::paths::{last_part, without_extension};
use crate::files::text::{has_extension, read_object, read_start};
use crate::files::values::{Row, number, take, take_name, take_text};
use crate::model::stored::SourceFormat;
use crate::model::{Region, read_outline};

const TOOL: &str = "labelme";
/// Where X-AnyLabeling keeps a shape's text.
const USUAL_FIELD: &str = "description";
const CIRCLE_POINTS: u8 = 32;

pub(super) struct Labelme;

fn is_labelme(input: &Input, file: &str) -> bool {
    let has = |start: &str, key: &str| start.contains(&format!("\"{key}\""));
    let is_like = |start: String| {
        let start = start.to_lowercase();
        let is_beside_shapes = |key: &&str| has(&start, key) && has(&start, "shapes");
        has(&start, "imagedata") || ["version", "flags", "points", "imagepath"].iter().any(is_beside_shapes)
    };
    has_extension(Path::new(file), &["json"]) && read_start(&input.root.join(file)).is_ok_and(is_like)
}

fn outline(shape: &Row) -> Result<Vec<Point>> {
    let points = shape.get("points").unwrap_or(&Value::Null);
    let outline = match points.as_array().map(Vec::as_slice) {
        Some([point]) => read_outline(&json!([point, point]))?,
        _ => read_outline(points)?,
    };
    Ok(match (shape.get("shape_type").and_then(Value::as_str), &outline[..]) {
        (Some("circle"), &[[x, y], _, [edge_x, edge_y], _]) => {
            let radius = (edge_x - x).hypot(edge_y - y);
            let angles = (0..CIRCLE_POINTS).map(|step| TAU * f64::from(step) / f64::from(CIRCLE_POINTS));
            angles.map(|angle| [x + radius * angle.cos(), y + radius * angle.sin()]).collect()
        }
        _ => as_box(&outline).map_or(outline, corners),
    })
}

/// A shape as a region, with its other fields. Its type and points stay among those, to be written back while its
/// outline is unchanged.
fn region_of(shape: Value, text_field: &str) -> Result<(Region, Row)> {
    let Value::Object(mut shape) = shape else {
        return Err(input_error!("a shape must be a JSON object. Correct it.", "形状必须是 JSON 对象，请修正。"));
    };
    let metadata = RegionMetadata::take(&mut shape)?;
    let text = take_text(&mut shape, &[text_field])?;
    let class = take_name(&mut shape, &["label"])?;
    Ok((Region { outline: outline(&shape)?, ..metadata.region(class.as_deref(), text) }, fields_under(TOOL, shape)))
}

fn embedded(data: &str) -> Result<Vec<u8>> {
    let letters: Vec<u8> = data.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    base64::prelude::BASE64_STANDARD.decode(letters).map_err(|cause| {
        input_error!(
            "`imageData` is not base64 ({cause}). Put the image beside the file.",
            "`imageData` 不是有效的 base64（{cause}），请将图片放在该文件旁边。"
        )
    })
}

fn entry_of(input: &Input, file: &str, mut row: Row, search: &ImageSearch, notices: &mut Notices) -> Result<Entry> {
    let Some(Value::Array(shapes)) = take(&mut row, "shapes") else {
        return Err(input_error!(
            "a LabelMe file has a list of `shapes`, and this has none. Check that it is the right file.",
            "LabelMe 文件应包含 `shapes` 列表，此文件没有。请确认文件是否正确。"
        ));
    };
    check_region_count(shapes.len())?;
    let text_field = input.options.text_field.unwrap_or(USUAL_FIELD);
    let region = |(index, shape)| region_of(shape, text_field).map_err(|error| error.at(format!("shapes[{index}]")));
    let mut regions: Regions = numbered(shapes.into_iter().enumerate().map(region).collect::<Result<_>>()?)?;

    let stem = without_extension(last_part(file));
    let name = take_name(&mut row, &["imagePath"])?.unwrap_or_else(|| format!("{stem}.png"));
    let data = take(&mut row, "imageData");
    let data = data.as_ref().and_then(Value::as_str).filter(|data| !data.is_empty());
    let stated = stated_size(["imageWidth", "imageHeight"].map(|side| number(&take(&mut row, side)?)));
    // A file and its image are often renamed together, which leaves the old name inside.
    let found = search.find_for_tool(file, &name, notices).or_else(|| search.find_by_stem(file, stem));
    let size = found.as_ref().and_then(|path| fit(&mut regions, stated, &input.root.join(path), file, notices));
    let size = size.or(stated.map(|sides| sides.map(|side| side as u32)));
    let image = match (found, data) {
        (None, Some(data)) => EntryImage::Embedded { name, bytes: embedded(data)? },
        (found, _) => EntryImage::Path(found.unwrap_or_else(|| expected_path(file, &name))),
    };

    let metadata = SampleMetadata::take(&mut row)?;
    let label = match &regions[..] {
        _ if metadata.is_page() => None,
        // X-AnyLabeling keeps the text of a whole image beside its shapes.
        [] => take_text(&mut row, &[USUAL_FIELD])?.filter(|text| !text.is_empty()),
        [(_, fields), ..] => whole_label(&regions, size).inspect(|_| {
            row.insert("shapes".into(), json!([fields_for_tool(TOOL, fields)]));
        }),
    };
    let is_page = label.is_none() && (metadata.is_page() || !regions.is_empty());
    let regions = is_page.then_some(regions);
    let fields = fields_under(TOOL, row);
    Ok(metadata.complete(Entry { image, label, regions, size, fields, ..Entry::default() }))
}

impl Format for Labelme {
    fn name(&self) -> FormatName {
        FormatName {
            id: SourceFormat::Labelme.into(),
            name: "labelme",
            aliases: &["xanylabeling"],
            title: "LabelMe and X-AnyLabeling",
        }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }

    fn exporter(&self) -> Option<Exporter> {
        let exporter = RowExporter::new(Purpose::Annotation, |_| Box::new(Self));
        Some(Exporter::Rows(exporter))
    }
}

impl Importer for Labelme {
    fn recognises(&self, input: &Input) -> bool {
        input.files.iter().any(|file| is_labelme(input, file))
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let search = ImageSearch::indexed(input)?;
        let mut has_shapes = false;
        let mut has_text = false;
        sink.reader.job.begin(localised!("Reading labels", "正在读取标注"), input.files.len());
        for file in &input.files {
            sink.reader.job.advance(1)?;
            let path = input.root.join(file);
            // A JSON file that is named after an image is read even if it looks wrong, so that it is reported as
            // broken.
            let is_paired = |search: &ImageSearch| has_extension(&path, &["json"]) && search.has_image_named_like(file);
            if input.is_folder && !is_labelme(input, file) && !is_paired(&search) {
                continue;
            }
            sink.reader.mark_used(&path);
            let place = path.display().to_string();
            let notices = &mut sink.reader.notices;
            let entry = |row| entry_of(input, file, row, &search, notices).map_err(|error| error.at(&place));
            match read_object(&path).and_then(entry) {
                Ok(entry) => {
                    let mut texts = entry.regions.iter().flatten().map(|(region, _)| &region.content);
                    has_shapes |= entry.regions.as_ref().is_some_and(|regions| !regions.is_empty());
                    has_text |=
                        entry.label.is_some() || texts.any(|text| text.as_ref().is_some_and(|it| !it.is_empty()));
                    sink.collector.add(entry, &place)?;
                }
                Err(error) => sink.reader.skip_or_fail(error)?,
            }
        }
        if has_shapes && !has_text {
            let message = localised!(
                "No shape has text in this field. Enter the one that holds it, such as `label`, under “Field that holds the text”",
                "所有形状的该字段都没有文本。请在“文本所在的字段”中填写存放文本的字段，例如 `label`"
            )
            .on_command_line(localised!(
                "No shape has text in this field. Choose the one that holds it, such as `label`, with --text-field",
                "所有形状的该字段都没有文本。请用 --text-field 选择存放文本的字段，例如 `label`"
            ));
            sink.reader.notices.add(message, input.options.text_field.unwrap_or(USUAL_FIELD));
        }
        note_other_tools(input, &[SourceFormat::Labelme], &mut sink.reader.notices);
        Ok(())
    }
}

/// One shape. A rectangle is written with two corners, which both tools read. `kept` are the fields that it was
/// imported with.
fn shape_json(class: &str, text: Option<&str>, points: &[Point], mut kept: Row) -> Value {
    let (kind, drawn) = as_box(points).map_or(("polygon", points.to_vec()), |ends| ("rectangle", ends.to_vec()));
    let mut shape =
        json!({"label": class, "points": points_json(&drawn), "group_id": null, "shape_type": kind, "flags": {}});
    // X-AnyLabeling gives a rectangle four points, which LabelMe refuses.
    let has_four_corners = kept.get("shape_type").is_some_and(|kind| kind == "rectangle")
        && kept.get("points").and_then(Value::as_array).is_some_and(|points| points.len() == 4);
    if has_four_corners || !outline(&kept).is_ok_and(|then| then == points) {
        kept.retain(|key, _| !["points", "shape_type", "direction", "mask"].contains(&key.as_str()));
    }
    for (key, value) in kept {
        shape[key] = value;
    }
    shape[USUAL_FIELD] = text.into();
    shape
}

impl RowWriter for Labelme {
    fn add(&mut self, item: &Item, package: &mut Package) -> Result<RowOutcome> {
        let mut kept = fields_for_tool(TOOL, item.fields);
        let kept_shape = kept.shift_remove("shapes").and_then(|shapes| shapes[0].as_object().cloned());
        let of_region = |(region, fields): &(&Region, Row)| {
            let class = class_name(region);
            let points = outline_of(region, item);
            let mut shape = shape_json(class, region.content.as_deref(), &points, fields_for_tool(TOOL, fields));
            shape[METADATA_KEY] = json!(RegionMetadata::of(region, class));
            shape
        };
        let whole = |label| shape_json("text", Some(label), &whole_image(item.size), kept_shape.unwrap_or_default());
        let shapes: Vec<Value> = match item.regions {
            Some(regions) => regions.iter().map(of_region).collect(),
            None => item.label.map(whole).into_iter().collect(),
        };
        let mut file = json!({
            "version": "5.5.0", "flags": {}, "shapes": shapes, "imagePath": item.file_name, "imageData": null,
            "imageHeight": item.size[1], "imageWidth": item.size[0], METADATA_KEY: SampleMetadata::of(item),
        });
        for (key, value) in kept {
            file[key] = value;
        }
        let image = format!("{}/{}", item.split, item.file_name);
        package.copy(&image, item.file)?;
        package.write(&format!("{}.json", without_extension(&image)), format!("{file:#}\n"))?;
        Ok(written(item, None))
    }
}
