//! Parsing a page in two stages, as NaviDC-OCR does: its layout, then each region by itself.

use std::sync::Arc;

use errata_metrics::document::layout::{LayoutBlock, read_lines};
use errata_metrics::geometry::corners;
use futures_util::{StreamExt, TryStreamExt, stream};
use image::{DynamicImage, GenericImageView};
use serde_json::{Map, Value, json};

use super::asking::{SampleRequests, off_thread};
use super::errand::{Question, Reply};
use super::faults::{Fault, in_brief};
use super::{ImageOptions, LayoutMode, picture, replies, thinking};
use crate::base::error::{Result, input_error};
use crate::base::limits::{MOST_REGIONS, check_text};
use crate::base::message::localised;
use crate::features::training::{clean_block, page_markdown};
use crate::model::crop::{for_parser, piece_for_parser};
use crate::model::task::{SYSTEM_PROMPT, Task};
use crate::model::{FoundRegion, Kind, is_container};

/// A larger page is shrunk before it is cut up.
const MOST_PIXELS: u32 = 64_000_000;
/// A server that is told to keep special tokens may keep this one too.
const END_OF_TURN: &str = "<|im_end|>";

pub(super) struct Parsed {
    pub text: String,
    pub regions: Vec<FoundRegion>,
    /// What the first question asked, and its reply.
    pub prompt: &'static str,
    pub reply: Reply,
}

fn question(task: Task) -> Question {
    let (presence, frequency) = match task {
        Task::Layout | Task::Segmentation => (0.0, 0.0),
        Task::Text | Task::Formula | Task::Code | Task::FormulaStructure => (1.0, 0.05),
        Task::Table | Task::Seal | Task::Chart | Task::TableStructure => (1.0, 0.005),
    };
    let parameters = [
        ("max_tokens", Value::Null),
        ("top_p", json!(0.01)),
        ("top_k", json!(1)),
        ("repetition_penalty", json!(1.0)),
        ("presence_penalty", json!(presence)),
        ("frequency_penalty", json!(frequency)),
        ("skip_special_tokens", json!(false)),
        ("vllm_xargs", json!({"no_repeat_ngram_size": 100})),
    ];
    let parameters = Map::from_iter(parameters.map(|(name, value)| (name.to_owned(), value)));
    Question { system: Some(SYSTEM_PROMPT.into()), text: task.prompt().into(), parameters, ..Question::default() }
}

fn written(reply: &Reply) -> &str {
    thinking::strip(&reply.text).trim().trim_end_matches(END_OF_TURN).trim_end()
}

/// A sample that shows one thing has no layout to find.
pub(super) async fn parse(
    asking: &SampleRequests<'_>,
    mode: LayoutMode,
    sending: ImageOptions,
) -> Result<Parsed, Fault> {
    let task = match asking.sample.kind {
        Kind::Page | Kind::Text => return page(asking, mode, sending.max_pixels).await,
        Kind::Code => Task::Code,
        Kind::Table => Task::Table,
        Kind::Formula => Task::Formula,
        Kind::Chart => Task::Chart,
        Kind::Seal => Task::Seal,
    };
    let read = |reply: &Reply| {
        let text = replies::transcription(written(reply)).to_owned();
        Ok(Parsed { text, regions: Vec::new(), prompt: task.prompt(), reply: reply.clone() })
    };
    asking.ask(Question { image: Some(ImageOptions { first: true, ..sending }), ..question(task) }, read).await
}

async fn page(asking: &SampleRequests<'_>, mode: LayoutMode, max_pixels: Option<u32>) -> Result<Parsed, Fault> {
    let task = if mode == LayoutMode::Polygons { Task::Segmentation } else { Task::Layout };
    let image = asking.image().await?;
    let (image, pictures) = off_thread(move || {
        let image = picture::within(image.into_rgb8().into(), max_pixels.unwrap_or(MOST_PIXELS).min(MOST_PIXELS));
        let stretched = for_parser(&image, task, None).map(picture::png_url).transpose()?;
        Ok((Arc::new(image), Vec::from_iter(stretched)))
    })
    .await?;
    let (blocks, skipped, reply) = asking.ask(Question { pictures, ..question(task) }, layout).await?;
    let lines: Vec<&str> = written(&reply).lines().flat_map(|line| line.split('\r')).collect();
    for number in skipped {
        let line = in_brief(lines[number - 1]);
        asking.warn(localised!(
            "line {number} of the layout is no layout line, and was passed over: {line}",
            "版面的第 {number} 行不符合版面行格式，已跳过：{line}"
        ));
    }
    let readings: Vec<_> =
        blocks.into_iter().zip(1..).map(|(block, place)| region(asking, &image, block, place)).collect();
    let mut regions: Vec<FoundRegion> = stream::iter(readings).buffered(asking.workers()).try_collect().await?;
    let text = page_markdown(&regions);
    regions.retain(|region| !is_container(&region.class));
    Ok(Parsed { text, regions, prompt: task.prompt(), reply })
}

/// The blocks, and the numbers of the broken lines. An empty reply is a blank page.
fn layout(reply: &Reply) -> Result<(Vec<LayoutBlock>, Vec<usize>, Reply)> {
    let (blocks, skipped) = read_lines(written(reply));
    if blocks.is_empty() && !skipped.is_empty() {
        let start: String = written(reply).chars().take(80).collect();
        return Err(input_error!(
            "the reply holds no layout line: “{start}”. Check that the model knows NaviDC-OCR's prompts.",
            "回复中没有版面行：“{start}”。请确认该模型支持 NaviDC-OCR 的提示词。"
        ));
    }
    if blocks.len() > MOST_REGIONS {
        return Err(input_error!(
            "the layout has over {MOST_REGIONS} regions, which is the limit.",
            "版面的区域超过了 {MOST_REGIONS} 个的上限。"
        ));
    }
    Ok((blocks, skipped, reply.clone()))
}

/// None for a region with no area, or a box whose corners are the wrong way round.
fn crop(page: &DynamicImage, LayoutBlock { outline, rotation, .. }: &LayoutBlock) -> Option<DynamicImage> {
    if let [first, _, opposite, _] = outline[..]
        && *outline == corners([first, opposite])
        && (first[0] > opposite[0] || first[1] > opposite[1])
    {
        return None;
    }
    let (width, height) = page.dimensions();
    let outline: Vec<_> = outline.iter().map(|[x, y]| [x * f64::from(width), y * f64::from(height)]).collect();
    piece_for_parser(page, &outline, rotation.unwrap_or(0))
}

async fn region(
    asking: &SampleRequests<'_>,
    page: &Arc<DynamicImage>,
    block: LayoutBlock,
    place: usize,
) -> Result<FoundRegion, Fault> {
    let LayoutBlock { label, outline, rotation } = block.clone();
    let mut found = FoundRegion { class: label, outline, rotation, content: None };
    let (Some(task), page) = (Task::for_label(&found.class), page.clone()) else { return Ok(found) };
    let Some(picture) = off_thread(move || crop(&page, &block).map(picture::png_url).transpose()).await? else {
        asking.warn(localised!(
            "region {place} is empty or inverted, and was not read",
            "第 {place} 个区域没有面积或坐标颠倒，未识别"
        ));
        return Ok(found);
    };
    let read = |reply: &Reply| check_text(&reply.text).map(|()| written(reply).to_owned());
    let raw = asking.ask(Question { pictures: vec![picture], ..question(task) }, read).await?;
    let content = clean_block(&found.class, &raw).unwrap_or_default();
    if content.is_empty() && !raw.is_empty() {
        let said = in_brief(&raw);
        asking.warn(localised!(
            "the reply for region {place} is not in its task's syntax, and was left out: {said}",
            "第 {place} 个区域的回复不符合该任务的语法，已略去：{said}"
        ));
    }
    found.content = Some(content);
    Ok(found)
}
