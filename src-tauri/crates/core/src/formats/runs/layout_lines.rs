//! The regions in NaviDC-OCR's layout lines.

use std::path::Path;

use errata_metrics::document::layout::read_lines;

use crate::base::limits::MOST_REGIONS;
use crate::base::message::{Notices, localised};
use crate::model::FoundRegion;

pub(super) fn within_limit<T>(blocks: Vec<T>, file: &Path, notices: &mut Notices) -> impl Iterator<Item = T> + use<T> {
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
