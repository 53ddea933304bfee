//! The places of a label's words, as text.

use errata_core::places::{Outline, PlaceView, PlacesView};
use errata_core::review::SampleView;

use crate::cli::text::{join_if, quoted, table};

/// `by_region` is given for a page, whose places are listed region by region.
pub fn places_text<'a>(
    sample: &SampleView,
    whole: &PlacesView,
    by_region: Option<impl IntoIterator<Item = (&'a String, &'a PlacesView)>>,
) -> String {
    let mut parts = Vec::new();
    match by_region {
        _ if whole.places.is_empty() => parts.push("No word has a place.".into()),
        None => parts.push(places_table(sample.label.as_deref(), whole)),
        Some(by_region) => {
            for (id, view) in by_region.into_iter().filter(|(_, view)| !view.places.is_empty()) {
                let region = sample.regions.iter().find(|region| region.id == *id);
                let text = region.and_then(|region| region.content.as_deref());
                parts.push(format!("Region {id}\n{}", places_table(text, view)));
            }
        }
    }
    if !whole.unlabelled.is_empty() {
        let rows = whole.unlabelled.iter().map(|found| vec![quoted(&found.text), outline_text(found.outline)]);
        parts.push(table(&["not in the label", "on the image"], rows));
    }
    if !whole.is_read {
        parts.push("The image has not been read. `errata read` finds each word on it.".into());
    }
    parts.join("\n\n")
}

fn places_table(text: Option<&str>, view: &PlacesView) -> String {
    let units = Vec::from_iter(text.unwrap_or_default().encode_utf16());
    let cells = |place: &PlaceView| {
        let word = String::from_utf16_lossy(units.get(place.from..place.to).unwrap_or_default());
        let remark = join_if([(!place.exact, "estimated")]);
        vec![quoted(&word), place.from.to_string(), place.to.to_string(), outline_text(place.outline), remark]
    };
    table(&["word", ">from", ">to", "on the image", ""], view.places.iter().map(cells))
}

/// An outline's bounding box, as in `x 10-52, y 4-20`.
pub fn outline_text(Outline(corners): Outline) -> String {
    let range = |axis: usize| {
        let coordinates = corners.map(|corner| corner[axis].max(0.0));
        let least = coordinates.into_iter().fold(f64::INFINITY, f64::min);
        let most = coordinates.into_iter().fold(0.0, f64::max);
        format!("{least:.0}-{most:.0}")
    };
    format!("x {}, y {}", range(0), range(1))
}
