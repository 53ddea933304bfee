//! The regions that a document parser found: NaviDC-OCR's layout lines, and the `_middle.json` that it shares with MinerU.

use std::path::Path;

use errata_metrics::document::layout::read_lines;
use serde_json::Value;

use crate::base::error::{Result, input_error};
use crate::base::limits::MOST_REGIONS;
use crate::base::message::{Notices, localised};
use crate::files::text::read_text;
use crate::model::{FoundRegion, read_outline};

pub(crate) const MIDDLE: &str = "_middle.json";

fn within_limit<T>(blocks: Vec<T>, file: &Path, notices: &mut Notices) -> impl Iterator<Item = T> + use<T> {
    if blocks.len() > MOST_REGIONS {
        notices.add(
            localised!(
                "Only the first {MOST_REGIONS} regions of a page were read",
                "每页只读取前 {MOST_REGIONS} 个区域"
            ),
            file.display(),
        );
    }
    blocks.into_iter().take(MOST_REGIONS)
}

/// The regions in a text of layout lines. None for any other text.
pub(crate) fn from_lines(text: &str, file: &Path, notices: &mut Notices) -> Option<Vec<FoundRegion>> {
    if !text.trim_start().starts_with("<box:") {
        return None;
    }
    let (blocks, skipped) = read_lines(text);
    for line in skipped {
        notices.add(
            localised!("Lines that are no layout lines were passed over", "已跳过不符合版面行格式的行"),
            format!("{}:{line}", file.display()),
        );
    }
    let found = within_limit(blocks, file, notices);
    Some(
        found
            .map(|it| FoundRegion { class: it.label, outline: it.outline, rotation: it.rotation, content: None })
            .collect(),
    )
}

/// The regions in a `_middle.json` of one page.
pub(crate) fn from_middle(file: &Path, notices: &mut Notices) -> Result<Vec<FoundRegion>> {
    let wrong = |cause: &dyn std::fmt::Display| {
        input_error!(
            "this is not one page of a parser's output ({cause}).",
            "这不是解析器对单个页面的输出（{cause}）。"
        )
        .at(file.display())
    };
    let text = read_text(file)?;
    crate::base::limits::check_values(text.as_bytes()).map_err(|error| error.at(file.display()))?;
    let json: Value = serde_json::from_str(&text).map_err(|error| wrong(&error))?;
    let Some([page]) = json["pdf_info"].as_array().map(Vec::as_slice) else { return Err(wrong(&"pdf_info")) };
    let side =
        |index: usize| page["page_size"][index].as_f64().filter(|side| *side > 0.0).ok_or_else(|| wrong(&"page_size"));
    let (width, height) = (side(0)?, side(1)?);
    let listed = |holder: &'_ Value, key: &str| holder[key].as_array().cloned().unwrap_or_default();
    // A table or a picture comes as a group of its body and its captions, and a list as a group of its items.
    let parts = |block: Value| Some(listed(&block, "blocks")).filter(|parts| !parts.is_empty()).unwrap_or(vec![block]);
    let blocks = ["para_blocks", "discarded_blocks"].into_iter().flat_map(|key| listed(page, key)).flat_map(parts);
    let region = |block: Value| {
        let text_of = |span: Value| {
            let text = span["html"].as_str().or(span["content"].as_str())?;
            Some(if span["type"] == "inline_equation" { format!("${text}$") } else { text.to_owned() })
        };
        let spans = listed(&block, "lines").into_iter().flat_map(|line| listed(&line, "spans"));
        let content = spans.filter_map(text_of).collect::<Vec<_>>().join(" ");
        let outline = read_outline(&block["bbox"]).map_err(|error| error.at(file.display()))?;
        Ok(FoundRegion {
            class: block["type"].as_str().unwrap_or("unknown").trim_end_matches("_body").replace("interline_", ""),
            outline: outline.into_iter().map(|[x, y]| [x / width, y / height]).collect(),
            rotation: block["angle"].as_u64().map(|angle| (angle % 360) as u16),
            content: (!content.is_empty()).then_some(content),
        })
    };
    within_limit(blocks.collect(), file, notices).map(region).collect()
}
