//! The regions of a page: reading them from OmniDocBench's blocks and from the log, and their order.

use std::collections::BTreeMap;

use errata_metrics::document::layout::LayoutBlock;
use errata_metrics::document::page::{MatchKind, scored_as};
use errata_metrics::document::single::table_html;
use errata_metrics::document::table::is_otsl;
use errata_metrics::geometry::Point;
use errata_synth::render::bounds;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{FoundRegion, Kind, TURN};
use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::json::{from_json, to_json};
use crate::base::message::localised;
use crate::files::values::{attribute_text, number, text};
use crate::model::log::Field;
use crate::model::scheme::Scheme;

/// The classes that have no content, unless a person gives them some.
const PICTURES: [&str; 2] = ["figure", "abandon"];
/// How the classes end that mark a part of the page to be left out.
const MASK: &str = "_mask";
const UNSCORED_FORMULAS: [&str; 2] = ["equation_semantic", "equation_explanation"];
/// The class of a chart. Its content is a table of the chart's data, which no score reads.
const CHART: &str = "chart";
const MOST_POINTS: usize = 10_000;
/// What stands between two regions' contents in a page's label.
pub(crate) const PAGE_TEXT_SEPARATOR: &str = "\n\n";
/// The key in a region's record that lists its lines or words, each with a `text` and a `poly`. It is OmniDocBench's.
pub(crate) const SPANS: &str = "line_with_spans";

impl Kind {
    /// What its label is compared as. A chart's label is a table of its data.
    pub(crate) fn compared_as(self) -> MatchKind {
        match self {
            Self::Table | Self::Chart => MatchKind::Table,
            Self::Formula => MatchKind::Formula,
            Self::Text | Self::Code | Self::Seal | Self::Page => MatchKind::Text,
        }
    }

    /// Whether a sample of this kind needs a scheme for documents.
    pub(crate) fn is_of_documents(self) -> bool {
        !matches!(self, Self::Text | Self::Code)
    }
}

/// One region of a page. The log stores each of its fields apart, so two people can change one page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Region {
    pub id: String,
    pub class: String,
    /// In pixels of the upright image.
    pub outline: Vec<Point>,
    pub rotation: u16,
    /// Its sort key in the reading order. It may be a fraction, so moving one region changes no other's.
    pub order: Option<f64>,
    pub ignore: bool,
    pub deleted: bool,
    pub content: Option<String>,
    pub attributes: BTreeMap<String, String>,
}

/// Reads a list of points, given as pairs or as one flat list of numbers. Two points are the corners of a box.
pub(crate) fn read_outline(written: &Value) -> Result<Vec<Point>> {
    let items = written.as_array().into_iter().flatten();
    let numbers = items.flat_map(|item| item.as_array().map_or(std::slice::from_ref(item), Vec::as_slice));
    let numbers: Option<Vec<f64>> = numbers.map(|value| number(value).filter(|at| at.abs() < 1e7)).collect();
    match numbers.as_deref().map(<[f64]>::as_chunks::<2>) {
        Some((&[[left, top], [right, bottom]], [])) => {
            Ok(vec![[left, top], [right, top], [right, bottom], [left, bottom]])
        }
        Some((points, [])) if (3..=MOST_POINTS).contains(&points.len()) => Ok(points.to_vec()),
        _ => Err(input_error!(
            "an outline is 2 to {MOST_POINTS} points, each an x and a y in pixels.",
            "轮廓应包含 2 到 {MOST_POINTS} 个点，每个点由以像素计的 x 和 y 组成。"
        )),
    }
}

pub(crate) fn read_attributes(written: Option<&Value>) -> BTreeMap<String, String> {
    let given = written.and_then(Value::as_object).into_iter().flatten();
    given.filter_map(|(name, value)| Some((name.clone(), attribute_text(value).ok()??))).collect()
}

/// The value of the attribute `TURN`, in which OmniDocBench records a text's rotation.
pub(crate) fn turn_name(rotation: u16) -> String {
    if rotation == 0 { "normal".into() } else { format!("rotate{rotation}") }
}

impl Region {
    /// Reads one of OmniDocBench's `layout_dets`.
    pub fn of_block(id: String, block: &Map<String, Value>) -> Result<Self> {
        let class = block.get("category_type").and_then(Value::as_str);
        let class = class
            .ok_or_else(|| input_error!("it has no `category_type`. Add one.", "缺少 `category_type`，请补上。"))?;
        let attributes = read_attributes(block.get("attribute"));
        let is_turned = |rotation: &u16| attributes.get(TURN) == Some(&turn_name(*rotation));
        let outline = match block.get("poly") {
            None | Some(Value::Null) => Vec::new(),
            Some(poly) => read_outline(poly)?,
        };
        let mut region = Self {
            id,
            class: class.to_owned(),
            outline,
            rotation: [90, 180, 270].into_iter().find(is_turned).unwrap_or(0),
            order: block.get("order").and_then(number),
            ignore: block.get("ignore").and_then(Value::as_bool).unwrap_or(false),
            attributes,
            ..Self::default()
        };
        let key = region.content_key();
        region.content = match block.get(key) {
            None | Some(Value::Null) => None,
            Some(content) => Some(text(key, content.clone())?),
        };
        Ok(region)
    }

    /// The key under which an OmniDocBench block has this region's content.
    pub fn content_key(&self) -> &'static str {
        match scored_as(&self.class) {
            Some(MatchKind::Table) => "html",
            Some(MatchKind::Formula) => "latex",
            None if self.is_unscored_formula() => "latex",
            _ => "text",
        }
    }

    /// Whether it holds LaTeX that no score reads. Format 3 did not import that, so such a region may have no content.
    pub fn is_unscored_formula(&self) -> bool {
        UNSCORED_FORMULAS.contains(&&*self.class)
    }

    /// The content as OmniDocBench has it. An OTSL table is converted to HTML.
    pub fn published_content(&self) -> Option<String> {
        let content = self.content.as_deref()?;
        if self.holds() == Some(MatchKind::Table)
            && is_otsl(content)
            && let Ok(html) = table_html(content)
        {
            return Some(html.into_owned());
        }
        Some(content.to_owned())
    }

    /// The kind of content that it holds. None for a picture.
    pub fn holds(&self) -> Option<MatchKind> {
        match scored_as(&self.class) {
            Some(kind) => Some(kind),
            None if self.is_unscored_formula() => Some(MatchKind::Formula),
            None if self.class.ends_with(MASK) && self.content.as_ref().is_none_or(String::is_empty) => None,
            None if self.class == CHART => Some(MatchKind::Table),
            None if PICTURES.contains(&&*self.class) && self.content.is_none() => None,
            None => Some(MatchKind::Text),
        }
    }

    /// The name of its class in NaviDC-OCR's layout lines.
    pub fn layout_label<'a>(&self, scheme: &'a Scheme) -> &'a str {
        scheme.classes.iter().find(|class| class.id == self.class).map_or("unknown", |class| &class.layout_label)
    }

    pub fn as_layout_block(&self, scheme: &Scheme, outline: &[Point], page: [u32; 2]) -> LayoutBlock {
        let outline = outline.iter().map(|point| [0, 1].map(|axis| point[axis] / f64::from(page[axis].max(1))));
        LayoutBlock {
            label: self.layout_label(scheme).into(),
            outline: outline.collect(),
            rotation: Some(self.rotation),
        }
    }

    pub fn is_scored(&self) -> bool {
        !self.ignore && scored_as(&self.class).is_some()
    }

    /// Each field with its JSON, as the log stores it. A default value is stored as no value.
    pub fn stored(&self) -> Vec<(Field, String)> {
        let attributes = self.attributes.iter().map(|(name, value)| (Field::Attribute(name.clone()), to_json(value)));
        let own = [
            (Field::Class, to_json(&self.class)),
            (Field::Outline, to_json(&self.outline)),
            (Field::Rotation, to_json(&(self.rotation != 0).then_some(self.rotation))),
            (Field::Order, to_json(&self.order)),
            (Field::Ignore, to_json(&self.ignore.then_some(true))),
            (Field::Deleted, to_json(&self.deleted.then_some(true))),
            (Field::Content, to_json(&self.content)),
        ];
        own.into_iter().chain(attributes).collect()
    }

    pub(super) fn apply(&mut self, field: &Field, json: &str) -> Result<()> {
        fn or_default<T: Default + serde::de::DeserializeOwned>(json: &str) -> Result<T> {
            Ok(from_json::<Option<T>>(json)?.unwrap_or_default())
        }
        match field {
            Field::Class => self.class = or_default(json)?,
            Field::Outline => self.outline = or_default(json)?,
            Field::Rotation => self.rotation = or_default(json)?,
            Field::Order => self.order = from_json(json)?,
            Field::Ignore => self.ignore = or_default(json)?,
            Field::Deleted => self.deleted = or_default(json)?,
            Field::Content => self.content = from_json(json)?,
            Field::Attribute(name) => {
                super::sample::set_or_remove(&mut self.attributes, name, super::sample::attribute_value(json)?)
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether it is on the page. A region whose drawing was undone has no class, and is not.
    pub fn exists(&self) -> bool {
        !self.deleted && !self.class.is_empty()
    }
}

impl super::Sample {
    /// The regions in the order of the source file, then those that were drawn since.
    pub fn regions_as_filed(&self) -> Vec<&Region> {
        let filed = self.page.as_ref().map_or(&[][..], |page| &page.regions);
        let mut regions: Vec<&Region> = self.regions.values().filter(|region| region.exists()).collect();
        regions.sort_by_cached_key(|region| filed.iter().position(|id| *id == region.id).unwrap_or(usize::MAX));
        regions
    }

    /// The regions in reading order. Those that are outside it come last.
    pub fn regions_as_read(&self) -> Vec<&Region> {
        let mut regions = self.regions_as_filed();
        regions.sort_by(|a, b| a.order.unwrap_or(f64::INFINITY).total_cmp(&b.order.unwrap_or(f64::INFINITY)));
        regions
    }

    pub fn region(&self, id: &str) -> Result<&Region> {
        self.regions.get(id).filter(|region| region.exists()).ok_or_else(|| {
            input_error!(
                "the sample has no region `{id}`. It may have been deleted.",
                "该样本没有区域 `{id}`，它可能已被删除。"
            )
            .on_command_line(localised!(
                "the sample has no region `{id}`. `errata show` lists its regions.",
                "该样本没有区域 `{id}`。"
            ))
            .coded(ErrorCode::NotFound)
        })
    }

    /// Fails for a page, whose label cannot be edited directly.
    pub fn require_own_label(&self) -> Result<()> {
        let derived = input_error!(
            "a page's label is made from its regions. Name a `region`.",
            "页面的标注由各区域组成，请指定 `region`。"
        );
        if self.kind == Kind::Page { Err(derived) } else { Ok(()) }
    }

    /// A page's label, for searching and for judges: its regions' contents in reading order. A page that came as an
    /// image alone has none until a region is drawn on it.
    pub(crate) fn page_text(&self) -> Option<String> {
        let is_bare = self.page.as_ref().is_some_and(|page| page.is_bare);
        let is_begun = !is_bare || self.regions.values().any(|region| !region.class.is_empty());
        let contents = self.regions_as_read().into_iter().filter_map(Region::published_content);
        is_begun.then(|| contents.collect::<Vec<_>>().join(PAGE_TEXT_SEPARATOR))
    }
}

/// Whether a layout label is that of a region which only holds other regions.
pub(crate) fn is_container(label: &str) -> bool {
    matches!(label, "list" | "equation_block")
}

impl FoundRegion {
    fn bounds(&self) -> [Point; 2] {
        bounds(&self.outline)
    }

    /// Along each axis, how far their bounding boxes overlap. A gap is negative.
    fn overlaps(&self, other: &Self) -> [f64; 2] {
        let [start, end] = self.bounds();
        let [other_start, other_end] = other.bounds();
        [0, 1].map(|axis| end[axis].min(other_end[axis]) - start[axis].max(other_start[axis]))
    }

    /// How much of its bounding box lies in the other's, from 0 to 1.
    pub(crate) fn fraction_inside(&self, other: &Self) -> f64 {
        let area = |[across, down]: [f64; 2]| across.max(0.0) * down.max(0.0);
        area(self.overlaps(other)) / area(self.overlaps(self)).max(f64::MIN_POSITIVE)
    }

    /// The distance between their bounding boxes.
    pub(crate) fn gap_to(&self, other: &Self) -> f64 {
        let [across, down] = self.overlaps(other);
        across.min(0.0).hypot(down.min(0.0))
    }
}
