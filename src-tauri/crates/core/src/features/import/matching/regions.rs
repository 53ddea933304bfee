//! Matching the regions of a page that the workspace has already.
//!
//! Its source may have renumbered them, and another tool may have lost their ids and whatever else it has no place for.
//! So they are matched by outline, content and id, and keep the ids that they have in the workspace.

use std::collections::HashMap;

use errata_metrics::document::layout::match_layouts;
use errata_metrics::geometry::{Point, iou};
use serde_json::Value;

use crate::base::error::Result;
use crate::formats::omnidocbench::{ANNO_ID, RELATION_ENDS, id_text};
use crate::model::log::{Field, Log};
use crate::model::{Fields, Page, Region, Sample, free_name};

/// Outlines that overlap less than this are two regions.
const LEAST_IOU: f64 = 0.3;
/// How many pixels an outline may move and still be the same. Tools round outlines, or store them as percentages.
const ROUNDING: f64 = 1.0;

/// The source's regions, each with its record.
type Listed = [(Region, Fields)];

/// A region of the workspace, with every outline and content that it has had.
struct KnownRegion<'a> {
    region: &'a Region,
    outlines: Vec<Vec<Point>>,
    contents: Vec<String>,
}

impl<'a> KnownRegion<'a> {
    fn of(log: &Log, region: &'a Region) -> Self {
        let edits = |field: Field| log.history(&field.in_region(&region.id)).0.iter();
        let outlines = edits(Field::Outline).filter_map(|edit| edit.read().ok());
        let contents = edits(Field::Content).filter_map(|edit| edit.read().ok());
        Self { region, outlines: outlines.collect(), contents: contents.collect() }
    }

    fn had_id(&self, new: &Region) -> bool {
        self.region.id == new.id
    }

    fn had_outline(&self, new: &Region) -> bool {
        !new.outline.is_empty() && self.outlines.iter().any(|outline| is_same_outline(outline, &new.outline))
    }

    fn had_content(&self, new: &Region) -> bool {
        new.content.as_ref().is_some_and(|content| !content.is_empty() && self.contents.contains(content))
    }

    fn lay_there(&self, new: &Region) -> bool {
        self.outlines.iter().any(|outline| !outline.is_empty() && iou(outline, &new.outline) >= LEAST_IOU)
    }

    fn lacks_outline(&self, new: &Region) -> bool {
        new.outline.is_empty() || self.outlines.iter().any(Vec::is_empty)
    }
}

fn is_same_outline(one: &[Point], other: &[Point]) -> bool {
    let is_near = |(a, b): (&Point, &Point)| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) <= ROUNDING;
    one.len() == other.len() && one.iter().zip(other).all(is_near)
}

/// For each listed region, the known one that it is. The outline counts before the content, and that before the id.
fn partners<'a>(mut free: Vec<KnownRegion<'a>>, listed: &Listed) -> Vec<Option<&'a Region>> {
    type Rule = fn(&KnownRegion, &Region) -> bool;
    let mut partners = vec![None; listed.len()];
    let pair_by = |rules: &[Rule], partners: &mut [Option<&'a Region>], free: &mut Vec<KnownRegion<'a>>| {
        for rule in rules {
            for (partner, (new, _)) in partners.iter_mut().zip(listed).filter(|(partner, _)| partner.is_none()) {
                *partner = free.iter().position(|old| rule(old, new)).map(|at| free.remove(at).region);
            }
        }
    };
    let sure: [Rule; 6] = [
        |old, new| old.had_id(new) && old.had_content(new) && (old.had_outline(new) || old.lacks_outline(new)),
        |old, new| old.had_outline(new) && old.had_content(new),
        |old, new| old.had_id(new) && old.had_outline(new),
        |old, new| old.had_outline(new),
        |old, new| old.had_content(new) && (old.lay_there(new) || old.lacks_outline(new)),
        |old, new| old.had_id(new) && old.had_content(new),
    ];
    pair_by(&sure, &mut partners, &mut free);

    let open: Vec<usize> = (0..listed.len()).filter(|&at| partners[at].is_none()).collect();
    let theirs: Vec<&[Point]> = open.iter().map(|&at| &listed[at].0.outline[..]).collect();
    let ours: Vec<&[Point]> = free.iter().map(|old| &old.region.outline[..]).collect();
    for (new, old, _) in match_layouts(&theirs, &ours).pairs.into_iter().filter(|pair| pair.2 >= LEAST_IOU) {
        partners[open[new]] = Some(free[old].region);
    }
    free.retain(|old| !partners.iter().flatten().any(|taken| taken.id == old.region.id));
    pair_by(&[|old, new| old.had_id(new) && (old.lay_there(new) || old.lacks_outline(new))], &mut partners, &mut free);
    partners
}

/// A known region with the changes that another tool made, but without that tool's losses.
fn corrected(old: &Region, new: Region, keeps_order: bool) -> Region {
    let is_in_place = is_same_outline(&old.outline, &new.outline);
    let says_the_same = new.content.clone().unwrap_or_default() == old.published_content().unwrap_or_default();
    Region {
        id: old.id.clone(),
        outline: if is_in_place || old.outline.is_empty() { old.outline.clone() } else { new.outline },
        // A tool that lost the id has lost the rotation too.
        rotation: if new.id == old.id { new.rotation } else { old.rotation },
        order: if keeps_order { old.order } else { old.order.and(new.order) },
        content: if says_the_same || new.ignore { old.content.clone() } else { new.content },
        ..new
    }
}

/// The page and its regions as they are to be offered. `known` is the workspace's page, and `page` the source's.
pub(crate) fn match_regions(
    log: &Log,
    known: Page,
    page: &Page,
    listed: &Listed,
) -> Result<(Page, Vec<(Region, Fields)>)> {
    let sample = Sample::current(log)?;
    let mut regions: Vec<&Region> = sample.regions.values().filter(|region| !region.class.is_empty()).collect();
    regions.sort_by_key(|region| region.deleted);
    let partners = partners(regions.into_iter().map(|region| KnownRegion::of(log, region)).collect(), listed);
    let ids = ids_here(&sample, listed, &partners);
    if !page.file.is_empty() {
        return Ok(renumbered(page, listed, &ids));
    }

    let read = sample.regions_as_read().into_iter().filter(|old| partners.iter().flatten().any(|it| it.id == old.id));
    let keeps_order = read.map(|old| Some(&old.id)).eq(partners.iter().map(|old| old.map(|old| &old.id)));
    let mut regions: Vec<(Region, Fields)> = Vec::new();
    for (((new, fields), old), id) in listed.iter().cloned().zip(partners).zip(&ids) {
        let region = match old {
            Some(old) => corrected(old, new, keeps_order),
            None => Region { id: id.clone(), ..new },
        };
        let mut record = log.read::<Fields>(&Field::Record.in_region(id))?.unwrap_or_default().to_map();
        // An OmniDocBench file is exported with only its own keys, so another tool's are not added.
        if known.file.is_empty() {
            record.extend(fields.to_map());
        }
        regions.push((region, Fields::new(&record)));
    }
    let kept = known.regions.iter().filter(|id| ids.contains(id));
    let ids = kept.chain(ids.iter().filter(|id| !known.regions.contains(id))).cloned().collect();
    Ok((Page { regions: ids, is_bare: false, ..known }, regions))
}

/// The workspace's id for each listed region. A new region keeps its id if no region has ever had that. Otherwise a
/// numeric id becomes the next free number.
fn ids_here(sample: &Sample, listed: &Listed, partners: &[Option<&Region>]) -> Vec<String> {
    let all = sample.regions.keys().chain(listed.iter().map(|(new, _)| &new.id));
    let mut highest = all.filter_map(|id| id.parse::<u32>().ok()).max().map_or(0, u64::from);
    let is_taken = |id: &str| sample.regions.contains_key(id) || listed.iter().any(|(new, _)| new.id == id);
    let id_of = |((new, _), old): (&(Region, Fields), &Option<&Region>)| match old {
        Some(old) => old.id.clone(),
        None if !sample.regions.contains_key(&new.id) => new.id.clone(),
        None if new.id.parse::<u32>().is_err() => free_name(&new.id, is_taken),
        None => {
            highest += 1;
            highest.to_string()
        }
    };
    listed.iter().zip(partners).map(id_of).collect()
}

/// An OmniDocBench page with these ids for its regions, in their records and relations too.
fn renumbered(page: &Page, listed: &Listed, ids: &[String]) -> (Page, Vec<(Region, Fields)>) {
    let new_ids: HashMap<&String, &String> = listed.iter().map(|(region, _)| &region.id).zip(ids).collect();
    let renumber = |written: Option<&mut Value>| {
        let Some(written) = written else { return };
        let old = id_text(written);
        if let Some(id) = new_ids.get(&old).filter(|id| ***id != old) {
            *written = match id.parse::<u64>() {
                Ok(number) if written.is_number() => number.into(),
                _ => id.as_str().into(),
            };
        }
    };
    let region = |((region, fields), id): (&(Region, Fields), &String)| {
        let mut record = fields.to_map();
        renumber(record.get_mut(ANNO_ID));
        (Region { id: id.clone(), ..region.clone() }, Fields::new(&record))
    };
    let mut fields = page.fields.to_map();
    let relations = fields.get_mut("extra").and_then(|extra| extra.get_mut("relation")?.as_array_mut());
    for relation in relations.into_iter().flatten() {
        for end in RELATION_ENDS {
            renumber(relation.get_mut(end));
        }
    }
    let here = |id: &String| new_ids.get(id).map_or(id, |id| id).clone();
    let truncated = page.truncated.iter().map(|pieces| pieces.each_ref().map(here)).collect();
    let page = Page { regions: ids.to_vec(), truncated, fields: Fields::new(&fields), ..page.clone() };
    (page, listed.iter().zip(ids).map(region).collect())
}
