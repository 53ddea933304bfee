//! Which region belongs to which: items to a list, captions and footnotes to a figure, a table or code.

use crate::model::FoundRegion;

/// The fraction of a text's bounding box that must lie in a list for it to be an item of that list.
const INSIDE_A_LIST: f64 = 0.8;

/// For each region, the index of the one that it is written with.
pub(super) fn owners(regions: &[FoundRegion]) -> Vec<Option<usize>> {
    let owner = |(at, region): (usize, &FoundRegion)| match region.class.split_once('_') {
        Some((kind, "caption")) => body(regions, at, kind, true),
        Some((kind @ ("image" | "table"), "footnote")) => body(regions, at, kind, false),
        _ if matches!(&*region.class, "text" | "ref_text") => {
            regions.iter().position(|list| list.class == "list" && region.fraction_inside(list) >= INSIDE_A_LIST)
        }
        _ => None,
    };
    regions.iter().enumerate().map(owner).collect()
}

/// The figure, table or code that a caption or footnote belongs to. It is its neighbour in the reading order, not counting
/// other captions and footnotes. If both neighbours fit, it is the nearer on the page.
fn body(regions: &[FoundRegion], at: usize, kind: &str, may_follow: bool) -> Option<usize> {
    let is_no_note = |other: &usize| !["_caption", "_footnote"].iter().any(|end| regions[*other].class.ends_with(end));
    let is_body = |other: &usize| regions[*other].class.replace("algorithm", "code") == kind;
    let before = (0..at).rfind(is_no_note);
    let after = if may_follow { (at + 1..regions.len()).find(is_no_note) } else { None };
    let gap = |other: &usize| regions[at].gap_to(&regions[*other]);
    before.into_iter().chain(after).filter(is_body).min_by(|a, b| gap(a).total_cmp(&gap(b)))
}
