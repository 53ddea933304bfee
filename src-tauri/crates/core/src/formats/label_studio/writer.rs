//! Writing tasks, and the labelling config that their results name.

use errata_metrics::geometry::{Point, as_box};
use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::TOOL;
use crate::base::error::Result;
use crate::base::json::to_json;
use crate::files::package::Package;
use crate::formats::regions::{
    METADATA_KEY, RegionMetadata, SampleMetadata, class_name, fields_for_tool, markup_text, outline_of, written,
};
use crate::formats::writing::{Item, RowOutcome, RowWriter};
use crate::model::{Prediction, free_name};

const TASKS: &str = "tasks.json";
const CONFIG: &str = "labeling_config.xml";
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

#[derive(Default)]
pub(super) struct Tasks {
    has_begun: bool,
    has_whole_texts: bool,
    classes: IndexSet<String>,
}

/// A class's name as the config can hold it. There, `$name` would stand for a field of the task.
fn label_name(class: &str) -> String {
    let name = class.replace('$', "＄").replace(char::is_control, " ");
    if name.trim().is_empty() { "text".into() } else { name.trim().into() }
}

impl Tasks {
    fn whole_text(&mut self, text: &str) -> Value {
        self.has_whole_texts = true;
        json!({"id": "whole-image", "from_name": "text", "to_name": "image", "type": "textarea", "value": {"text": [text]}})
    }

    /// The results for one region. `outline` is in percentages of the image's size.
    fn region(&mut self, id: &str, class: String, outline: &[Point], text: Option<&str>, item: &Item) -> Vec<Value> {
        let (shape, geometry) = match as_box(outline) {
            Some([[x, y], [right, bottom]]) => (
                ["bbox", "rectangle"],
                json!({"x": x, "y": y, "width": right - x, "height": bottom - y, "rotation": 0}),
            ),
            None => (["poly", "polygon"], json!({"points": outline, "closed": true})),
        };
        let result = |[control, kind]: [&str; 2], content: Option<(&str, &str)>| {
            let mut value = geometry.clone();
            if let Some((key, content)) = content {
                value[key] = json!([content]);
            }
            json!({
                "id": id, "from_name": control, "to_name": "image", "type": kind, "value": value,
                "original_width": item.size[0], "original_height": item.size[1], "image_rotation": 0,
            })
        };
        let mut results = vec![result(shape, None), result(["label", "labels"], Some(("labels", &class)))];
        results.extend(text.map(|text| result(["transcription", "textarea"], Some(("text", text)))));
        self.classes.insert(class);
        results
    }

    fn annotation(&mut self, item: &Item, metadata: &mut SampleMetadata) -> Option<Vec<Value>> {
        let Some(regions) = item.regions else { return item.label.map(|label| vec![self.whole_text(label)]) };
        let [width, height] = item.size.map(|side| f64::from(side.max(1)));
        let mut results = Vec::new();
        for (region, _) in regions {
            let class = label_name(class_name(region));
            // Label Studio's editor cuts an id at a `#`.
            let id = free_name(&region.id.replace('#', "_"), |id| metadata.regions.contains_key(id));
            metadata.regions.insert(id.clone(), RegionMetadata::of(region, &class));
            let percent = |[x, y]: Point| [x * 100.0 / width, y * 100.0 / height];
            let outline: Vec<Point> = outline_of(region, item).into_iter().map(percent).collect();
            results.extend(self.region(&id, class, &outline, region.content.as_deref(), item));
        }
        Some(results)
    }

    fn prediction(&mut self, run: &str, prediction: &Prediction, item: &Item) -> Value {
        let mut results = vec![self.whole_text(&prediction.text)];
        for (index, found) in prediction.regions.iter().enumerate() {
            let outline: Vec<Point> = found.outline.iter().map(|point| point.map(|at| at * 100.0)).collect();
            let id = format!("found-{index}");
            let class = label_name(&found.class);
            results.extend(self.region(&id, class, &outline, found.content.as_deref(), item));
        }
        let mut json = json!({"model_version": run});
        // Assigned afterwards, because `json!` would copy the results.
        json["result"] = results.into();
        if let Some(score) = prediction.fields.to_map().remove("score").filter(Value::is_number) {
            json["score"] = score;
        }
        json
    }

    fn config(&self) -> String {
        let text_box = r#"toName="image" editable="true" maxSubmissions="1""#;
        let mut lines = vec![r#"<Image name="image" value="$ocr" zoomControl="true"/>"#.to_owned()];
        if !self.classes.is_empty() {
            lines.push(r#"<Labels name="label" toName="image">"#.into());
            lines.extend(self.classes.iter().map(|class| format!(r#"  <Label value="{}"/>"#, markup_text(class))));
            lines.extend([
                "</Labels>".into(),
                r#"<Rectangle name="bbox" toName="image"/>"#.into(),
                r#"<Polygon name="poly" toName="image"/>"#.into(),
                format!(
                    r#"<TextArea name="transcription" {text_box} rows="3" perRegion="true" displayMode="region-list"/>"#
                ),
            ]);
        }
        if self.has_whole_texts || self.classes.is_empty() {
            lines.push(format!(r#"<TextArea name="text" {text_box} rows="10"/>"#));
        }
        format!("<View>\n  {}\n</View>\n", lines.join("\n  "))
    }
}

impl RowWriter for Tasks {
    fn add(&mut self, item: &Item, package: &mut Package) -> Result<RowOutcome> {
        let mut kept = fields_for_tool(TOOL, item.fields);
        let mut metadata = SampleMetadata::of(item);
        let annotations =
            Vec::from_iter(self.annotation(item, &mut metadata).map(|results| json!({"result": results})));
        let predictions = item.predictions.iter().map(|(run, prediction)| self.prediction(run, prediction, item));
        let address = format!("/data/local-files/?d=images/{}", utf8_percent_encode(item.file_name, ENCODED));
        let mut task = json!({"data": {"ocr": address, METADATA_KEY: metadata}});
        task["annotations"] = annotations.into();
        task["predictions"] = predictions.collect();
        let data = fields_for_tool("data", &kept).into_iter().filter(|(key, _)| key != "ocr");
        for (key, value) in data {
            task["data"][key] = value;
        }
        if let Some(meta) = kept.shift_remove("meta") {
            task["meta"] = meta;
        }
        package.copy(&format!("images/{}", item.file_name), item.file)?;
        let lead = if std::mem::replace(&mut self.has_begun, true) { ",\n" } else { "[\n" };
        package.append(TASKS, lead)?;
        package.append(TASKS, to_json(&task))?;
        Ok(written(item, None))
    }

    fn finish(self: Box<Self>, package: &mut Package) -> Result<()> {
        package.append(TASKS, if self.has_begun { "\n]\n" } else { "[]\n" })?;
        package.write(CONFIG, self.config())
    }
}
