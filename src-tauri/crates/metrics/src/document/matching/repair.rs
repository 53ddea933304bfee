//! Repairs a badly matched text, by looking nearby for consecutive predictions that match it better.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

use super::Context;
use super::norm::{Norm, ratio};
use super::prediction::Prediction;
use super::record::{Paired, Record};
use crate::document::markdown::{Category, Element};
use crate::document::normalise;
use crate::document::quirks::Quirk;

const REACH: usize = 8;

static MATH: LazyLock<Regex> = pattern!(r"\$[^$]+\$|\\\([^)]+\\\)|\\(?:frac|sum|int|sqrt|left|right)");
static INLINE: LazyLock<Regex> = pattern!(r"\$.*?\$|\\\(.*?\\\)");

struct Repair {
    record: usize,
    range: Range<usize>,
    cost: f64,
    gain: f64,
}

/// The page's texts and whole formulas, with a cache of the norms of ranges of them.
struct Pool<'a> {
    elements: Vec<(&'a Element, OnceCell<String>)>,
    norms: FxHashMap<Range<usize>, Norm>,
}

impl Pool<'_> {
    fn raw(&self, range: Range<usize>) -> String {
        let forms = self.elements[range].iter().map(|(element, form)| {
            let content = element.content.as_str();
            let bare = || if element.category == Category::Text { content } else { normalise::undelimit(content) };
            form.get_or_init(|| normalise::inline_to_unicode(bare())).as_str()
        });
        forms.collect()
    }

    fn norm(&mut self, range: &Range<usize>) -> &Norm {
        if !self.norms.contains_key(range) {
            self.norms.insert(range.clone(), Norm::new(normalise::text(&self.raw(range.clone()))));
        }
        &self.norms[range]
    }
}

pub fn repair(records: &mut [Record], candidates: &[Prediction], context: &Context) {
    if candidates.is_empty() {
        return;
    }
    let elements =
        candidates.iter().map(|prediction| (&context.elements[prediction.whole.source], OnceCell::new())).collect();
    let mut pool = Pool { elements, norms: FxHashMap::default() };
    let held: Vec<Vec<usize>> = records.iter().map(|record| held_by(record, candidates, context)).collect();
    let mut owners = vec![0; candidates.len()];
    held.iter().flatten().for_each(|&at| owners[at] += 1);
    let propose = |(at, record): (usize, &Record)| {
        let is_free = |place: usize| owners[place] == usize::from(held[at].contains(&place));
        let (range, cost) = better_range(record, &held[at], is_free, &mut pool)?;
        Some(Repair { record: at, range, cost, gain: record.cost - cost })
    };
    let mut repairs: Vec<Repair> = records.iter().enumerate().filter_map(propose).collect();
    repairs.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    let mut taken = vec![false; candidates.len()];
    for Repair { record, range, cost, .. } in repairs {
        if taken[range.clone()].contains(&true) {
            continue;
        }
        taken[range.clone()].fill(true);
        let first = &candidates[range.start].whole;
        records[record].cost = cost;
        records[record].pred = Some(Paired {
            raw: pool.raw(range.clone()),
            norm: pool.norm(&range).text.clone(),
            sources: candidates[range.clone()].iter().map(|prediction| prediction.whole.source).collect(),
            indices: range.collect(),
            position: Some((first.start, first.source)),
            typed_formula: false,
        });
    }
}

/// The indices in the pool of the predictions that a record holds, ascending.
fn held_by(record: &Record, candidates: &[Prediction], context: &Context) -> Vec<usize> {
    let Some(pred) = &record.pred else { return Vec::new() };
    let places = 0..candidates.len();
    if !context.keeps(Quirk::RepairIndicesShift) {
        return places.filter(|&at| pred.sources.contains(&candidates[at].whole.source)).collect();
    }
    if pred.indices.iter().any(|at| places.contains(at)) {
        return pred.indices.iter().copied().filter(|at| places.contains(at)).collect();
    }
    let surrounds =
        |element: &Element| pred.position.is_some_and(|(at, _)| (element.start..=element.end).contains(&at));
    places.filter(|&at| surrounds(&context.elements[candidates[at].whole.source])).collect()
}

fn better_range(
    record: &Record,
    own: &[usize],
    is_free: impl Fn(usize) -> bool,
    pool: &mut Pool,
) -> Option<(Range<usize>, f64)> {
    let gt = &record.gt;
    if record.cost <= 0.45 || !matches!(record.class.name(), "title" | "text_block") {
        return None;
    }
    let has_math = gt.contains(['$', '\\']) && (gt.contains(['^', '_']) || MATH.is_match(gt));
    if record.class.name() == "text_block" && !has_math && record.norm_gt.chars().count() < 80 {
        return None;
    }
    let (longest, limit) = if has_math { (8, 0.45) } else { (4, 0.35) };
    let target = std::cell::LazyCell::new(|| {
        let plain = has_math.then(|| INLINE.replace_all(gt, |span: &Captures| normalise::formula(&span[0])));
        Norm::new(normalise::text(plain.as_deref().unwrap_or(gt)))
    });
    let from = own.first().map_or(0, |first| first.saturating_sub(REACH));
    let to = own.last().map_or(usize::MAX, |last| last + REACH + 1).min(pool.elements.len());
    let mut best = None;
    for start in from..to {
        for last in start..to.min(start + longest) {
            if !is_free(last) || !(has_math || pool.elements[last].0.category == Category::Text) {
                break;
            }
            let range = start..last + 1;
            let norm = pool.norm(&range);
            if norm.length == 0 {
                continue;
            }
            if ratio(norm.length.abs_diff(target.length), norm.length.max(target.length)) <= limit {
                let rank = (target.ned(norm), range.len(), own.first().map_or(0, |first| first.abs_diff(start)), start);
                best = best.filter(|best| *best <= rank).or(Some(rank));
            } else if norm.length > 1000 + 10 * target.length {
                // Joining can shorten a norm by the names of commands, but never this much.
                break;
            }
        }
    }
    let (cost, length, _, start) = best?;
    (cost < record.cost - 0.2 && cost <= limit).then_some((start..start + length, cost))
}
