//! Drawing the pages of a folder's documents, a few at a time and in parallel.

use std::collections::VecDeque;

use errata_metrics::geometry::corners;

use crate::base::error::{AtPath, Result, input_error};
use crate::base::limits::MOST_REGIONS;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::files::documents::{Document, DrawnPage, TextBlock, is_pdf};
use crate::files::live_files::file_sha256;
use crate::files::paths::last_part;
use crate::formats::reading::{EntrySink, Input, SourceSample};
use crate::formats::survey::DocumentPage;
use crate::model::stored::{SOURCE_DOCUMENT, SOURCE_DOCUMENT_HASH, SOURCE_PAGE};
use crate::model::{Fields, FoundRegion, Prediction};

/// How many pages are drawn at once, and so held in memory.
const PAGES_AT_ONCE: usize = 8;

/// How many digits of a document's hash its pages keep.
const HASH_DIGITS: usize = 16;

/// It must be asked for each page of a document, in order.
#[derive(Default)]
pub(super) struct PageDrawer {
    document: Option<Result<Document>>,
    hash: String,
    drawn: VecDeque<Result<DrawnPage>>,
}

impl PageDrawer {
    /// Gives the sample its page's image, and returns the page's text layer if that was asked for.
    pub fn next(
        &mut self,
        input: &Input,
        page: &DocumentPage,
        sample: &mut SourceSample,
        sink: &mut EntrySink,
    ) -> Result<Option<Prediction>> {
        let file = input.root.join(&page.document);
        if page.index == 0 {
            sink.reader.mark_used(&file);
            let hash = file_sha256(&file).at_path(&file).map(|hash| hash[..HASH_DIGITS].to_owned());
            let document = hash.clone().and_then(|_| Document::open(&file));
            *self = Self { document: Some(document), hash: hash.unwrap_or_default(), drawn: VecDeque::new() };
        }
        let document = self.document.as_ref().expect("a document's first page is asked for first");
        let document = document.as_ref().map_err(Clone::clone)?;
        let with_text_layer = input.options.with_text_layer && is_pdf(&page.document);
        if self.drawn.is_empty() {
            let indices = Vec::from_iter((page.index..document.page_count()).take(PAGES_AT_ONCE));
            self.drawn =
                in_parallel(&indices, |&index| Ok(document.draw(index, input.options.dpi, with_text_layer)))?.into();
        }
        let number = page.index + 1;
        let place = format!("{}:{number}", file.display());
        let changed = || {
            input_error!("the file changed while it was read. Import again.", "文件在读取期间发生了变化，请重新导入。")
        };
        let drawn = self.drawn.pop_front().unwrap_or_else(|| Err(changed())).map_err(|error| error.at(&place))?;
        if drawn.is_incomplete {
            let message = localised!(
                "Pages with a font or a picture that could not be drawn as it is. Compare them with the PDF",
                "以下页面有字体或图片未能照原样绘制，请与 PDF 对照"
            );
            sink.reader.notices.add(message, &place);
        }
        let (path, image) = sink.collector.add_image(last_part(&sample.path), &drawn.png)?;
        sample.path = path;
        sample.unpacked = Some(image);
        sample.attributes.insert(SOURCE_DOCUMENT.into(), page.document.clone());
        sample.attributes.insert(SOURCE_DOCUMENT_HASH.into(), self.hash.clone());
        sample.attributes.insert(SOURCE_PAGE.into(), number.to_string());
        if with_text_layer && drawn.text_layer.is_empty() {
            sink.reader.notices.add(
                localised!("Pages with no text layer, such as scans", "没有文字层的页面（扫描件通常如此）"),
                place,
            );
            return Ok(None);
        }
        Ok(with_text_layer.then(|| prediction_of(drawn.text_layer)))
    }
}

fn prediction_of(blocks: Vec<TextBlock>) -> Prediction {
    let text = Vec::from_iter(blocks.iter().map(|block| &*block.text)).join("\n\n");
    let region = |block: TextBlock| FoundRegion {
        class: "text".into(),
        outline: corners(block.corners),
        rotation: None,
        content: Some(block.text),
    };
    Prediction {
        text,
        image: None,
        regions: blocks.into_iter().take(MOST_REGIONS).map(region).collect(),
        fields: Fields::default(),
    }
}
