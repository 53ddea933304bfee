//! A sample's texts as its image shows them, which is without their markup.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use errata_metrics::document::page::MatchKind;
use errata_reader::Reading;
use regex::{Captures, Regex};

use super::outlines::polygon_of;
use crate::model::{Kind, Region, Sample};

static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("</?[a-zA-Z][^<>]*>").expect("a valid pattern"));
/// What a document's text writes otherwise than it is printed: formulas, entities, escapes and Markdown's signs.
static NOTATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\$?[^$]*\$\$?|\\\((?s:.*?)\\\)|&#?\w+;|\\\w*|\*+|(?m:^#+ )|\||-{3,}").expect("a valid pattern")
});

fn kind_of(sample: &Sample, region: Option<&Region>) -> Option<MatchKind> {
    region.map_or(Some(sample.kind.compared_as()), Region::holds)
}

/// A text as the image shows it. A table's tags become spaces, so that every other byte keeps its position.
pub(super) fn as_shown<'a>(sample: &Sample, region: Option<&Region>, text: &'a str) -> Cow<'a, str> {
    match kind_of(sample, region) {
        Some(MatchKind::Table) => TAG.replace_all(text, |tag: &Captures| " ".repeat(tag[0].len())),
        _ => Cow::Borrowed(text),
    }
}

/// A label or a region's content that the reader can check.
pub(crate) struct ReadText<'a> {
    /// Empty for the label of a sample that has no regions.
    pub region: &'a str,
    pub stored: &'a str,
    /// With a table's tags as spaces.
    pub shown: Cow<'a, str>,
    pub is_table: bool,
    /// The part of the image's reading that lies under it.
    pub reading: Cow<'a, Reading>,
}

impl ReadText<'_> {
    /// Whether a span of a document's text touches notation, about which the image says nothing.
    pub fn touches_notation(&self, span: &Range<usize>) -> bool {
        /// In bytes, for the spaces around a formula.
        const MARGIN: usize = 2;
        let is_near = |found: regex::Match| found.start() < span.end + MARGIN && span.start < found.end() + MARGIN;
        NOTATION.find_iter(&self.shown).any(is_near) || self.stored[span.clone()] != self.shown[span.clone()]
    }
}

/// The texts of a sample that the reader can check. It cannot check a formula or a chart, or a region with no outline.
pub(crate) fn read_texts<'a>(sample: &'a Sample, reading: &'a Reading) -> Vec<ReadText<'a>> {
    let read_text = |region: Option<&'a Region>| {
        let stored = region.map_or(sample.label.as_deref(), |region| region.content.as_deref())?;
        let kind = kind_of(sample, region).filter(|kind| *kind != MatchKind::Formula && !stored.trim().is_empty())?;
        Some(ReadText {
            region: region.map_or("", |region| &region.id),
            stored,
            shown: as_shown(sample, region, stored),
            is_table: kind == MatchKind::Table,
            reading: region
                .map_or(Cow::Borrowed(reading), |region| Cow::Owned(reading.within(&polygon_of(&region.outline)))),
        })
    };
    match sample.kind {
        Kind::Page => {
            let regions = sample.regions_as_read().into_iter();
            let checked = regions
                .filter(|region| !region.ignore && !region.outline.is_empty() && region.published_content().is_some());
            checked.filter_map(|region| read_text(Some(region))).collect()
        }
        Kind::Chart => Vec::new(),
        _ => read_text(None).into_iter().collect(),
    }
}
