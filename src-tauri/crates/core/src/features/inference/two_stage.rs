//! Parsing a page in two stages, as NaviDC-OCR does: its layout, then each region by itself.

use std::sync::Arc;

use errata_metrics::document::layout::{LayoutBlock, read_lines};
use errata_metrics::geometry::corners;
use futures_util::{StreamExt, TryStreamExt, stream};
use image::{DynamicImage, GenericImageView};
use serde_json::{Map, Value, json};

use super::faults::{Fault, shorten};
use super::requests::{SampleRequests, run_blocking};
use super::task::{Question, Reply};
use super::{ImageOptions, LayoutMode, picture, replies, thinking};
use crate::base::error::{Result, input_error};
use crate::base::limits::{MOST_REGIONS, check_text};
use crate::base::message::localised;
use crate::features::training::{clean_block, page_markdown};
use crate::model::crop::{crop_for_parser, for_parser};
use crate::model::task::{SYSTEM_PROMPT, Task};
use crate::model::{FoundRegion, Kind, is_container};

/// A larger page is shrunk before it is cut up.
const MAX_PIXELS: u32 = 64_000_000;
/// A server that is told to keep special tokens may keep this one too.
const END_OF_TURN: &str = "<|im_end|>";

pub(super) struct ParsedPage {
    pub text: String,
    pub regions: Vec<FoundRegion>,
    /// The prompt of the first question, and its reply.
    pub prompt: &'static str,
    pub reply: Reply,
}

/// A question with NaviDC-OCR's prompt and sampling parameters for this task.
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

/// The reply's text, without reasoning or the end-of-turn token.
fn answer_text(reply: &Reply) -> &str {
    thinking::strip(&reply.text).trim().trim_end_matches(END_OF_TURN).trim_end()
}

/// Parses a page or a text in two stages. Any other kind of sample is a single element, and takes one question.
pub(super) async fn parse(
    requests: &SampleRequests<'_>,
    mode: LayoutMode,
    options: ImageOptions,
) -> Result<ParsedPage, Fault> {
    let task = match requests.sample.kind {
        Kind::Page | Kind::Text => return page(requests, mode, options.max_pixels).await,
        Kind::Code => Task::Code,
        Kind::Table => Task::Table,
        Kind::Formula => Task::Formula,
        Kind::Chart => Task::Chart,
        Kind::Seal => Task::Seal,
    };
    let read = |reply: &Reply| {
        let text = replies::transcription(answer_text(reply)).to_owned();
        Ok(ParsedPage { text, regions: Vec::new(), prompt: task.prompt(), reply: reply.clone() })
    };
    requests.ask(Question { image: Some(ImageOptions { first: true, ..options }), ..question(task) }, read).await
}

async fn page(requests: &SampleRequests<'_>, mode: LayoutMode, max_pixels: Option<u32>) -> Result<ParsedPage, Fault> {
    let task = if mode == LayoutMode::Polygons { Task::Segmentation } else { Task::Layout };
    let image = requests.image().await?;
    let (image, pictures) = run_blocking(move || {
        let image =
            picture::scale_down(image.into_rgb8().into(), Some(max_pixels.unwrap_or(MAX_PIXELS).min(MAX_PIXELS)));
        let stretched = for_parser(&image, task, None).map(picture::png_url).transpose()?;
        Ok((Arc::new(image), Vec::from_iter(stretched)))
    })
    .await?;
    let (blocks, skipped, reply) = requests.ask(Question { pictures, ..question(task) }, layout).await?;
    let lines: Vec<&str> = answer_text(&reply).lines().flat_map(|line| line.split('\r')).collect();
    for number in skipped {
        let line = shorten(lines[number - 1]);
        requests.warn(localised!(
            "line {number} of the layout is no layout line, and was passed over: {line}",
            "版面的第 {number} 行不符合版面行格式，已跳过：{line}"
        ));
    }
    let readings: Vec<_> =
        blocks.into_iter().zip(1..).map(|(block, number)| region(requests, &image, block, number)).collect();
    let mut regions: Vec<FoundRegion> = stream::iter(readings).buffered(requests.workers()).try_collect().await?;
    let text = page_markdown(&regions);
    regions.retain(|region| !is_container(&region.class));
    Ok(ParsedPage { text, regions, prompt: task.prompt(), reply })
}

/// Reads a layout reply. Returns its blocks, the numbers of its invalid lines, and the reply. An empty reply is a blank page.
fn layout(reply: &Reply) -> Result<(Vec<LayoutBlock>, Vec<usize>, Reply)> {
    let (blocks, skipped) = read_lines(answer_text(reply));
    if blocks.is_empty() && !skipped.is_empty() {
        let start: String = answer_text(reply).chars().take(80).collect();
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

/// Cuts a region out of the page. None for a region with no area, or a box whose corners are the wrong way round.
fn crop(page: &DynamicImage, LayoutBlock { outline, rotation, .. }: &LayoutBlock) -> Option<DynamicImage> {
    if let [first, _, opposite, _] = outline[..]
        && *outline == corners([first, opposite])
        && (first[0] > opposite[0] || first[1] > opposite[1])
    {
        return None;
    }
    let (width, height) = page.dimensions();
    let outline: Vec<_> = outline.iter().map(|[x, y]| [x * f64::from(width), y * f64::from(height)]).collect();
    crop_for_parser(page, &outline, rotation.unwrap_or(0))
}

/// Asks for one region's content. `number` counts the regions from 1, for messages.
async fn region(
    requests: &SampleRequests<'_>,
    page: &Arc<DynamicImage>,
    block: LayoutBlock,
    number: usize,
) -> Result<FoundRegion, Fault> {
    let LayoutBlock { label, outline, rotation } = block.clone();
    let mut found = FoundRegion { class: label, outline, rotation, content: None };
    let Some(task) = Task::for_label(&found.class) else { return Ok(found) };
    let page = page.clone();
    let Some(picture) = run_blocking(move || crop(&page, &block).map(picture::png_url).transpose()).await? else {
        requests.warn(localised!(
            "region {number} is empty or inverted, and was not read",
            "第 {number} 个区域没有面积或坐标颠倒，未识别"
        ));
        return Ok(found);
    };
    let read = |reply: &Reply| check_text(&reply.text).map(|()| answer_text(reply).to_owned());
    let raw = requests.ask(Question { pictures: vec![picture], ..question(task) }, read).await?;
    let content = clean_block(&found.class, &raw).unwrap_or_default();
    if content.is_empty() && !raw.is_empty() {
        let said = shorten(&raw);
        requests.warn(localised!(
            "the reply for region {number} is not in its task's syntax, and was left out: {said}",
            "第 {number} 个区域的回复不符合该任务的语法，已略去：{said}"
        ));
    }
    found.content = Some(content);
    Ok(found)
}
