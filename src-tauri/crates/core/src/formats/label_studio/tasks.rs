//! Reading one task: its image, the annotation that counts, and its predictions.

use std::collections::BTreeMap;

use errata_metrics::geometry::Point;
use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::TOOL;
use super::results::{Transcript, has_geometry, original_size, results_of};
use crate::base::error::{Result, input_error};
use crate::base::message::{Localised, Notices, localised};
use crate::files::image_places::is_image_name;
use crate::files::paths::{last_part, without_extension};
use crate::files::text::numbers::digits;
use crate::files::values::{Row, take};
use crate::formats::reading::{Entry, EntryImage, ImageSearch, Input, expected_path};
use crate::formats::regions::{SampleMetadata, fields_under, prediction_of, size_of};
use crate::model::{Fields, Prediction};

const INLINE: &str = "data:image/";
const UNNAMED_RUN: &str = "predictions";

pub(super) struct Task<'a> {
    pub input: &'a Input<'a>,
    pub file: &'a str,
    pub place: &'a str,
    pub notices: &'a mut Notices,
}

/// The path in an address: the `d` of a local file, or what follows the host.
fn path_in(address: &str) -> String {
    let local = address.split_once("/local-files/?d=").map(|(_, path)| path);
    let remote = || address.split_once("://")?.1.split_once('/')?.1.split('?').next();
    percent_decode_str(local.or_else(remote).unwrap_or(address)).decode_utf8_lossy().into_owned()
}

/// The original name of an uploaded file. Label Studio puts eight random characters and a hyphen before it.
fn uploaded_as(path: &str) -> Option<&str> {
    if !path.contains("upload/") {
        return None;
    }
    let (prefix, name) = last_part(path).split_once('-')?;
    (prefix.len() == 8 && prefix.chars().all(|c| c.is_ascii_alphanumeric())).then_some(name)
}

fn take_address(data: &mut Row) -> Result<String> {
    let is_image = |text: &str| text.starts_with(INLINE) || is_image_name(&path_in(text));
    let usual =
        ["ocr", "image", "img"].into_iter().find(|key| data.get(*key).and_then(Value::as_str).is_some_and(is_image));
    let other = || data.iter().find(|(_, value)| value.as_str().is_some_and(is_image)).map(|(key, _)| key.clone());
    let address = usual.map(str::to_owned).or_else(other).and_then(|key| data.shift_remove(&key));
    address.as_ref().and_then(Value::as_str).map(str::to_owned).ok_or_else(|| {
        input_error!(
            "the task's `data` names no single image (PNG, JPEG, WebP, BMP, GIF, TIFF). Add its path.",
            "任务的 `data` 中没有单张图片（PNG、JPEG、WebP、BMP、GIF、TIFF），请补上图片路径。"
        )
    })
}

fn take_list(task: &mut Row, key: &str) -> Result<Vec<Value>> {
    match take(task, key) {
        None => Ok(Vec::new()),
        Some(Value::Array(items)) => Ok(items),
        Some(_) => Err(input_error!("`{key}` must be a list. Correct the task.", "`{key}` 必须是列表，请修正该任务。")),
    }
}

impl Task<'_> {
    pub fn notice(&mut self, message: Localised) {
        self.notices.add(message, self.place);
    }

    /// The path of the task's image, and the sample's id if that is not the image's stem.
    fn image(&mut self, address: &str, search: &ImageSearch) -> (String, Option<String>) {
        if address.starts_with(INLINE) {
            return (address.to_owned(), None);
        }
        let path = path_in(address);
        let original = uploaded_as(&path);
        let unencoded = Some(address).filter(|address| !address.contains(['?', ':']));
        let mut spellings = [Some(&*path), unencoded, original].into_iter().flatten();
        let found = spellings.find_map(|written| search.find_for_tool(self.file, written, self.notices));
        let missing = || expected_path(self.file, original.map_or(&path, |_| last_part(&path)));
        (found.unwrap_or_else(missing), original.map(|name| without_extension(name).to_owned()))
    }

    /// The annotation that counts: the one marked as ground truth, or else the latest.
    fn annotation<'v>(&mut self, annotations: &'v [Value]) -> Option<&'v Value> {
        let (cancelled, done): (Vec<_>, Vec<_>) = annotations.iter().partition(|it| it["was_cancelled"] == true);
        if !cancelled.is_empty() {
            self.notice(localised!("Cancelled annotations were not read", "未读取已取消的标注"));
        }
        if done.len() > 1 {
            self.notice(localised!(
                "Tasks with several annotations; the ground truth counts, or else the latest",
                "任务有多份标注，以标为真值的为准，否则以最新的为准"
            ));
        }
        let time = |it: &Value| it["updated_at"].as_str()?.parse::<jiff::Timestamp>().ok();
        done.into_iter().max_by_key(|it| (it["ground_truth"] == true, time(it)))
    }

    fn predictions(&mut self, listed: &[Value], size: Option<Point>) -> Result<IndexMap<String, Prediction>> {
        let mut predictions = IndexMap::new();
        for one in listed {
            if !one.is_object() {
                self.notice(localised!(
                    "Predictions that are only ids were not read. Export a snapshot with whole predictions",
                    "未读取只有编号的预测。请导出包含完整预测的快照"
                ));
                continue;
            }
            let Transcript { text, regions } = self.transcript(one, size, BTreeMap::new())?;
            let score = Some(&one["score"]).filter(|score| digits(score).is_some());
            let fields = Fields::new(&Row::from_iter(score.map(|score| ("score".to_owned(), score.clone()))));
            let prediction =
                Prediction { fields, ..prediction_of(text, &regions, size.map(|it| it.map(|at| at as u32))) };
            let name = one["model_version"].as_str().map(str::trim).filter(|name| !name.is_empty());
            if predictions.insert(name.unwrap_or(UNNAMED_RUN).to_owned(), prediction).is_some() {
                self.notice(localised!(
                    "Several predictions of one model; the last counts",
                    "同一模型有多个预测，以最后一个为准"
                ));
            }
        }
        Ok(predictions)
    }

    pub fn entry(mut self, mut task: Row, search: &ImageSearch) -> Result<Entry> {
        let Some(Value::Object(mut data)) = take(&mut task, "data") else {
            return Err(input_error!(
                "the task has no `data`. Export from Label Studio as JSON, not JSON-MIN.",
                "任务缺少 `data`。请从 Label Studio 导出为 JSON，而不是 JSON-MIN。"
            ));
        };
        let (image, id) = self.image(&take_address(&mut data)?, search);
        let mut metadata = SampleMetadata::take(&mut data)?;
        let listed = take_list(&mut task, "predictions")?;
        let mut annotations = take_list(&mut task, "annotations")?;
        annotations.extend(take_list(&mut task, "completions")?);
        if !take_list(&mut task, "drafts")?.is_empty() {
            self.notice(localised!("Drafts that were never submitted were not read", "未读取尚未提交的草稿"));
        }
        // Only outlines and pages need the image's size, and opening it costs as much as the rest of a task.
        let results = || annotations.iter().chain(&listed).flat_map(results_of);
        let is_drawn_on = metadata.is_page() || results().any(|result| has_geometry(&result["value"]));
        let own_size = if is_drawn_on { size_of(&self.input.root.join(&image)) } else { None };
        let size = own_size.map(|size| size.map(f64::from)).or_else(|| results().find_map(original_size));

        let annotation = self.annotation(&annotations);
        let known = std::mem::take(&mut metadata.regions);
        let Transcript { text, regions } =
            annotation.map(|chosen| self.transcript(chosen, size, known)).transpose()?.unwrap_or_default();
        let has_texts = regions.iter().any(|(region, _)| region.content.is_some());
        let is_page = has_texts || (text.is_none() && (metadata.is_page() || !regions.is_empty()));
        if text.is_some() && !regions.is_empty() {
            self.notice(match is_page {
                true => localised!(
                    "A whole image's text was not read, as its regions have theirs",
                    "各区域已有文本，未读取整图文本"
                ),
                false => localised!(
                    "Regions with no text were not read, as the whole image has one",
                    "整图已有文本，未读取无文本的区域"
                ),
            });
        }
        let mut kept = Row::new();
        if !data.is_empty() {
            kept.insert("data".to_owned(), data.into());
        }
        kept.extend(
            task.into_iter().filter(|(key, value)| key == "meta" && value.as_object().is_some_and(|it| !it.is_empty())),
        );
        Ok(metadata.complete(Entry {
            id,
            image: EntryImage::Path(image),
            label: if is_page { None } else { text },
            regions: is_page.then_some(regions),
            size: size.map(|sides| sides.map(|side| side as u32)),
            fields: fields_under(TOOL, kept),
            predictions: self.predictions(&listed, size)?,
            ..Entry::default()
        }))
    }
}
