//! Rendering a sample's label as a picture, to compare with the part of the image that it describes.

use std::sync::Arc;

use errata_metrics::document::page::MatchKind;
use errata_synth::render::{Block, Class, ContentKind, Element, Label, Rendering};
use image::DynamicImage;
use image::imageops::FilterType;
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::Preview;
use crate::base::error::{Result, input_error};
use crate::base::message::{Localised, Notice, Notices, localised};
use crate::files::images::{decode_upright, undecodable};
use crate::model::crop::{crop_region, crop_size};
use crate::model::scheme::Scheme;
use crate::model::{Catalog, Kind, Region, Sample};
use crate::store::{ImageFile, Workspace, read_log};

/// An original with a longer side than this is scaled down.
const LONGEST_ORIGINAL: u32 = 2048;

/// A sample, or one region of it. For a page, no region means the page's layout.
#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct LabelPart {
    pub sample: String,
    #[ts(optional)]
    pub region: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RenderedLabel {
    pub element: Element,
    pub original: Preview,
    pub rendering: Preview,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SavedRendering {
    pub file: String,
    pub element: Element,
    pub width: u32,
    pub height: u32,
    pub notices: Vec<Notice>,
}

pub(super) fn class_of(scheme: &Scheme, region: &Region) -> Class {
    let content_kind = match (region.holds(), region.layout_label(scheme)) {
        (Some(MatchKind::Table), _) | (_, "table" | "char") => ContentKind::Table,
        (Some(MatchKind::Formula), _) | (_, "equation") => ContentKind::Formula,
        (None, _) | (_, "image") => ContentKind::Figure,
        (_, "title") => ContentKind::Heading,
        (_, "code") => ContentKind::Code,
        _ => ContentKind::Prose,
    };
    let name = scheme.classes.iter().find(|class| class.id == region.class).map(|class| &class.name.en);
    Class { id: region.class.clone(), name: name.unwrap_or(&region.class).clone(), kind: content_kind }
}

pub(super) fn class_of_kind(kind: Kind) -> Class {
    let (name, content_kind) = match kind {
        Kind::Text | Kind::Page => ("Text", ContentKind::Prose),
        Kind::Seal => ("Seal", ContentKind::Prose),
        Kind::Code => ("Code", ContentKind::Code),
        Kind::Table => ("Table", ContentKind::Table),
        Kind::Chart => ("Chart", ContentKind::Table),
        Kind::Formula => ("Formula", ContentKind::Formula),
    };
    Class { id: name.to_lowercase(), name: name.into(), kind: content_kind }
}

/// What the renderer draws for a sample, a region or a page's layout.
pub(super) fn label_of(scheme: &Scheme, sample: &Sample, region: Option<&Region>) -> Result<Label> {
    let unlabelled = || input_error!("there is no label to draw. Write one first.", "没有可绘制的标注，请先填写。");
    match (&sample.page, region) {
        (Some(page), None) => {
            let block = |region: &Region| Block {
                class: class_of(scheme, region),
                outline: region.outline.clone(),
                rotation: region.rotation,
                is_read: region.order.is_some(),
            };
            let outlined = sample.regions_as_read().into_iter().filter(|region| !region.outline.is_empty());
            Ok(Label::Layout { page: page.size, blocks: outlined.map(block).collect() })
        }
        (page, Some(region)) => {
            let size = page.as_ref().and_then(|page| crop_size(page.size, &region.outline, region.rotation));
            let class = class_of(scheme, region);
            let markup = region.content.clone().ok_or_else(unlabelled)?;
            Ok(Label::Content { class, markup, aspect: size.map(|[width, height]| width as f32 / height as f32) })
        }
        (None, None) => {
            let mut class = class_of_kind(sample.kind);
            let markup = sample.label.clone().ok_or_else(unlabelled)?;
            // Screenshots of code and terminals are of the kind `text`, and their columns must line up.
            if sample.kind == Kind::Text
                && !scheme.is_for_documents()
                && ["\t", "  "].iter().any(|gap| markup.contains(gap))
            {
                class.kind = ContentKind::Code;
            }
            Ok(Label::Content { class, markup, aspect: None })
        }
    }
}

/// Renders a label. Markup that cannot be parsed is drawn as it is written, in red.
pub(crate) fn drawn(scheme: &Scheme, sample: &Sample, region: Option<&Region>) -> Result<(Element, Rendering)> {
    let label = label_of(scheme, sample, region)?;
    Ok((label.element(), label.draw()?))
}

/// What a rendering is compared with: the image, or the region cut out of it and turned upright.
pub(crate) fn original(image: &DynamicImage, region: Option<&Region>) -> Result<DynamicImage> {
    let cut = region.map(|region| {
        crop_region(image, &region.outline, region.rotation).ok_or_else(|| {
            input_error!("the region lies outside the page. Redraw it.", "该区域位于页面之外，请重新绘制。")
        })
    });
    let cut = cut.transpose()?;
    let whole = cut.as_ref().unwrap_or(image);
    if whole.width().max(whole.height()) > LONGEST_ORIGINAL {
        return Ok(whole.resize(LONGEST_ORIGINAL, LONGEST_ORIGINAL, FilterType::Triangle));
    }
    Ok(whole.clone())
}

pub(super) fn decoded(file: ImageFile) -> Result<DynamicImage> {
    decode_upright(&file?).map_err(undecodable)
}

pub(super) fn no_font() -> Localised {
    localised!(
        "No installed font has some of the label's characters. Install one that does",
        "已安装的字体缺少标注中的某些字符，请安装含有这些字符的字体"
    )
}

pub(super) fn unreadable() -> Localised {
    localised!(
        "The label's markup cannot be read. Mend what is drawn in red",
        "标注的标记语法无法解析，请修正标红的部分"
    )
}

pub(super) fn notices_of(rendering: &Rendering, part: &LabelPart) -> Vec<Notice> {
    let mut notices = Notices::default();
    for &character in &rendering.missing {
        notices.add(no_font(), format!("{character} (U+{:04X})", u32::from(character)));
    }
    if rendering.is_broken {
        notices.add(unreadable(), &part.sample);
    }
    notices.0
}

impl LabelPart {
    pub(super) fn region_of<'a>(&self, sample: &'a Sample) -> Result<Option<&'a Region>> {
        self.region.as_deref().map(|id| sample.region(id)).transpose()
    }
}

impl Workspace {
    /// A sample with the catalog and its image's file.
    pub(super) async fn sample_to_draw(&self, id: &str) -> Result<(Arc<Catalog>, Sample, ImageFile)> {
        let (mut db, catalog) = self.snapshot().await?;
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        let file = self.roots_of(&mut db, &sample.image).await?.find(&sample.image);
        Ok((catalog, sample, file))
    }

    pub async fn rendering(&self, part: &LabelPart) -> Result<RenderedLabel> {
        let (catalog, sample, file) = self.sample_to_draw(&part.sample).await?;
        let rendered: Result<_> = block_in_place(|| {
            let region = part.region_of(&sample)?;
            let (element, rendering) = drawn(catalog.scheme(), &sample, region)?;
            let original = Preview::of(original(&decoded(file)?, region)?)?;
            let notices = notices_of(&rendering, part);
            Ok(RenderedLabel { element, original, rendering: Preview::of(rendering.image.into())?, notices })
        });
        rendered.map_err(|error| error.at(&part.sample))
    }
}
