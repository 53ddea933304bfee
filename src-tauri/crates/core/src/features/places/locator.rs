//! Chooses what a text is placed on: the reading, the source's boxes, a run's boxes, or else its bare area.

use std::borrow::Cow;
use std::collections::HashSet;

use errata_reader::places::{Place, Placement, UnlabelledText};
use errata_reader::reading::TextBox;
use errata_reader::{Quad, Reading};
use errata_synth::render::bounds;

use super::known_boxes;
use super::outlines::polygon_of;
use super::shown_text::as_shown;
use crate::model::log::Log;
use crate::model::quad::quad_of;
use crate::model::{Catalog, PAGE_TEXT_SEPARATOR, Region, Sample};

/// All that is known of where one sample's text is.
pub(crate) struct Locator<'a> {
    pub catalog: &'a Catalog,
    pub log: &'a Log,
    pub sample: &'a Sample,
    pub reading: Option<&'a Reading>,
    /// Of the image as it is shown. Without it, nothing has a place.
    pub size: Option<[u32; 2]>,
}

/// Where boxes of text came from, the most precise first.
#[derive(Clone, Copy, PartialEq)]
enum BoxOrigin {
    Reader,
    Source,
    Run,
}

impl Locator<'_> {
    /// Places a text of the sample, or of one of its regions. Without any boxes, it is spread over its area.
    pub fn place(&self, region: Option<&Region>, text: &str) -> Placement {
        let Some([width, height]) = self.size else { return Placement::default() };
        self.place_on_boxes(region, text).unwrap_or_else(|| {
            let area = match region.filter(|region| !region.outline.is_empty()) {
                Some(region) => quad_of(&region.outline, region.rotation),
                None => Quad::upright(0.0, 0.0, width as f32, height as f32),
            };
            Placement::by_fraction(area, &as_shown(self.sample, region, text))
        })
    }

    /// Places a text on the first boxes that have half of its words, or else on those that have the most.
    /// None if no boxes are known there.
    pub fn place_on_boxes(&self, region: Option<&Region>, text: &str) -> Option<Placement> {
        let text = as_shown(self.sample, region, text);
        let mut best: Option<(usize, Placement)> = None;
        for (origin, boxes) in self.boxes_in(region, self.size?) {
            let mut placement = Placement::on_reading(&boxes, &text);
            let found = placement.places.iter().filter(|place| place.is_exact).count();
            if origin != BoxOrigin::Reader {
                mark_as_estimated(&mut placement, &text, origin, &boxes);
            }
            if 2 * found >= placement.places.len() {
                return Some(placement);
            }
            if best.as_ref().is_none_or(|(most, _)| found > *most) {
                best = Some((found, placement));
            }
        }
        best.map(|(_, placement)| placement)
    }

    /// Places a page's label, which is its regions' texts in reading order.
    pub fn place_page(&self) -> Placement {
        let regions = self.sample.regions_as_read();
        let mut page = Placement::default();
        let mut start = 0;
        for region in &regions {
            let Some(text) = region.published_content() else { continue };
            let Placement { places, lines, unlabelled, .. } = self.place(Some(region), &text);
            let first_line = page.lines.len();
            page.places.extend(places.into_iter().map(|place| Place {
                span: start + place.span.start..start + place.span.end,
                line: first_line + place.line,
                ..place
            }));
            page.lines.extend(lines);
            page.unlabelled.extend(unlabelled);
            start += text.len() + PAGE_TEXT_SEPARATOR.len();
        }
        let boxes = self.reading.into_iter().flat_map(|reading| &reading.boxes);
        let outside = boxes.filter(|text_box| !regions.iter().any(|region| lies_in(text_box, region)));
        let unlabelled = outside.map(|text_box| UnlabelledText { text: text_box.text(), outline: text_box.outline });
        page.unlabelled.extend(unlabelled.filter(|found| !found.text.trim().is_empty()));
        page
    }

    /// Each set of boxes that has any in the region. The later ones are made only when they are asked for.
    fn boxes_in(&self, region: Option<&Region>, size: [u32; 2]) -> impl Iterator<Item = (BoxOrigin, Cow<'_, Reading>)> {
        let read = self.reading.map(|reading| (BoxOrigin::Reader, Cow::Borrowed(reading)));
        let of_source = region
            .into_iter()
            .map(move |region| (BoxOrigin::Source, Cow::Owned(known_boxes::of_source(self.log, region, size))));
        let predictions = self.catalog.shown_runs().filter_map(|run| self.sample.output(&run.id).prediction.as_ref());
        let of_runs = predictions
            .filter(|prediction| !prediction.is_of_another_image(self.sample.image.sha256.as_deref()))
            .map(move |prediction| (BoxOrigin::Run, Cow::Owned(known_boxes::of_run(prediction, size))));
        // A source's boxes are cut too, since their region may have been moved or split since the import.
        let polygon = region.map(|region| polygon_of(&region.outline)).filter(|polygon| !polygon.is_empty());
        let all = read.into_iter().chain(of_source).chain(of_runs);
        all.map(move |(origin, boxes)| match &polygon {
            Some(polygon) => (origin, Cow::Owned(boxes.within(polygon))),
            None => (origin, boxes),
        })
        .filter(|(_, boxes)| !boxes.boxes.is_empty())
    }
}

/// In a box that was given with its text, a word's position is only worked out from its length. So a place stays exact
/// only if the source gave that word a box of its own.
///
/// Nothing of a run's text may show in the result, since a blind audit would then reveal whose prediction it is.
fn mark_as_estimated(placement: &mut Placement, text: &str, origin: BoxOrigin, boxes: &Reading) {
    let box_texts: HashSet<String> = boxes.boxes.iter().map(TextBox::text).collect();
    for place in &mut placement.places {
        place.is_exact &= origin == BoxOrigin::Source && box_texts.contains(&text[place.span.clone()]);
    }
    placement.unlabelled.clear();
}

/// Whether the box's centre lies in the region's bounding box. A region with no outline may be anywhere.
fn lies_in(text_box: &TextBox, region: &Region) -> bool {
    let [start, end] = bounds(&region.outline);
    let centre = text_box.outline.centre().map(f64::from);
    region.outline.is_empty() || (0..2).all(|axis| (start[axis]..=end[axis]).contains(&centre[axis]))
}
