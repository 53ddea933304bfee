//! Reading the results of one annotation or prediction. They are told apart by type, since each project names its own
//! controls.

use std::collections::BTreeMap;

use errata_metrics::geometry::Point;
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::tasks::Task;
use crate::base::error::{Result, input_error};
use crate::base::limits::check_region_count;
use crate::base::message::localised;
use crate::files::values::{Row, number, text};
use crate::formats::omnidocbench::id_text;
use crate::formats::regions::{RegionMetadata, Regions, numbered, stated_size};
use crate::model::{Region, read_outline};

const KINDS: [&str; 6] = ["rectangle", "rectanglelabels", "polygon", "polygonlabels", "labels", "textarea"];
const USUAL_CONTROLS: [&str; 2] = ["transcription", "text"];

/// What an annotation or a prediction says about its image.
#[derive(Default)]
pub(super) struct Transcript {
    /// The text of the whole image.
    pub text: Option<String>,
    pub regions: Regions,
}

pub(super) fn results_of(holder: &Value) -> &[Value] {
    holder["result"].as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn original_size(result: &Value) -> Option<Point> {
    stated_size(["original_width", "original_height"].map(|side| number(&result[side])))
}

pub(super) fn has_geometry(value: &Value) -> bool {
    !value["points"].is_null() || !value["width"].is_null()
}

/// A result's outline in pixels, from percentages of the image's size. A rectangle is rotated clockwise about its first
/// corner, after the conversion to pixels.
fn outline(value: &Value, [width, height]: Point) -> Result<Vec<Point>> {
    let pixels = |[x, y]: Point| [x * width / 100.0, y * height / 100.0];
    let points: Vec<Point> = match ["x", "y", "width", "height"].map(|key| number(&value[key])) {
        _ if !value["points"].is_null() => read_outline(&value["points"])?.into_iter().map(pixels).collect(),
        [Some(x), Some(y), Some(across), Some(down)] => {
            let [x, y] = pixels([x, y]);
            let [across, down] = pixels([across, down]);
            let (sin, cos) = number(&value["rotation"]).unwrap_or(0.0).to_radians().sin_cos();
            let turned = |[right, below]: Point| [x + right * cos - below * sin, y + right * sin + below * cos];
            [[0.0, 0.0], [across, 0.0], [across, down], [0.0, down]].map(turned).to_vec()
        }
        _ => {
            return Err(input_error!(
                "a rectangle needs the numbers `x`, `y`, `width` and `height`. Correct it.",
                "矩形须包含数值 `x`、`y`、`width` 和 `height`，请修正。"
            ));
        }
    };
    // Rounded, because whole pixels come back from percentages slightly off.
    read_outline(&json!(Vec::from_iter(points.iter().map(|point| point.map(|at| (at * 1e6).round() / 1e6 + 0.0)))))
}

impl Task<'_> {
    /// The text among some results. Of several text boxes, the one that the user chose counts, or else one with a usual
    /// name, or else the first.
    fn text(&mut self, results: &[&Value]) -> Result<Option<String>> {
        let boxes: Vec<&Value> = results.iter().copied().filter(|result| !result["value"]["text"].is_null()).collect();
        let named = |name: &str| boxes.iter().find(|result| result["from_name"] == name);
        let chosen = match self.input.options.text_field {
            Some(name) => named(name),
            None => USUAL_CONTROLS.into_iter().find_map(named).or(boxes.first()),
        };
        if boxes.len() > usize::from(chosen.is_some()) {
            self.notice(
                localised!(
                    "Only one text box was read, and these tasks have more",
                    "只读取了一个文本框，这些任务还有其他文本框"
                )
                .on_command_line(localised!(
                    "Further text boxes were not read. Choose one by its name with --text-field",
                    "其余文本框未读取。可用 --text-field 按名称选择"
                )),
            );
        }
        let Some(written) = chosen.map(|result| &result["value"]["text"]) else { return Ok(None) };
        let parts = written.as_array().map_or(std::slice::from_ref(written), Vec::as_slice);
        if parts.len() > 1 {
            self.notice(localised!(
                "Several texts in one box were joined as lines",
                "同一文本框中的多段文本已按行合并"
            ));
        }
        let lines = parts.iter().map(|part| text("text", part.clone())).collect::<Result<Vec<_>>>()?;
        let joined = lines.into_iter().reduce(|joined, line| joined + "\n" + &line);
        text("text", joined.unwrap_or_default().into()).map(Some)
    }

    fn region(
        &mut self,
        id: String,
        results: &[&Value],
        size: Option<Point>,
        metadata: RegionMetadata,
    ) -> Result<Region> {
        let values = || results.iter().map(|result| &result["value"]);
        let lists = values().flat_map(|value| KINDS.iter().filter_map(|kind| value[kind].as_array()));
        let classes: Vec<&str> = lists.flatten().filter_map(Value::as_str).collect();
        let drawn = values().find(|value| has_geometry(value)).zip(size);
        let outline = drawn.map(|(value, size)| outline(value, size)).transpose()?.unwrap_or_default();
        if size.is_none() {
            self.notice(localised!(
                "Outlines were not read, since neither the image nor its size is there",
                "图片及其尺寸均缺失，未读取轮廓"
            ));
        }
        let mut region = Region { outline, ..metadata.region(classes.first().copied(), self.text(results)?) };
        if region.id.is_empty() {
            region.id = id;
            let degrees = values().find_map(|value| number(&value["rotation"])).unwrap_or(0.0);
            if region.rotation == 0 {
                region.rotation = (degrees / 90.0).round().rem_euclid(4.0) as u16 * 90;
            }
        }
        if classes.len() > 1 {
            region.attributes.insert("labels".into(), classes.join("|"));
        }
        Ok(region)
    }

    /// Reads an annotation or a prediction. Results with the same id are one region.
    pub(super) fn transcript(
        &mut self,
        holder: &Value,
        size: Option<Point>,
        mut metadata: BTreeMap<String, RegionMetadata>,
    ) -> Result<Transcript> {
        let mut groups: IndexMap<String, Vec<&Value>> = IndexMap::new();
        for (index, result) in results_of(holder).iter().enumerate() {
            let kind = result["type"].as_str().unwrap_or_default().to_lowercase();
            if !KINDS.contains(&kind.as_str()) {
                let message = localised!(
                    "Results other than boxes, polygons, labels and texts were not read",
                    "未读取矩形、多边形、标签和文本以外的结果"
                );
                self.notices.add(message, format!("{} ({kind})", self.place));
                continue;
            }
            let id = Some(&result["id"]).filter(|id| !id.is_null()).map_or_else(|| format!("b{index}"), id_text);
            groups.entry(id).or_default().push(result);
        }
        let (drawn, whole): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|(_, results)| results.iter().any(|result| has_geometry(&result["value"])));
        check_region_count(drawn.len())?;
        let region = |(id, results): (String, Vec<&Value>)| {
            let known = metadata.remove(&id).unwrap_or_default();
            Ok((self.region(id.clone(), &results, size, known).map_err(|error| error.at(id))?, Row::new()))
        };
        let regions = numbered(drawn.into_iter().map(region).collect::<Result<_>>()?)?;
        let whole: Vec<&Value> = whole.into_iter().flat_map(|(_, results)| results).collect();
        Ok(Transcript { text: self.text(&whole)?, regions })
    }
}
