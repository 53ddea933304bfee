//! The evaluator's `quick_match`: pairs texts and formulas with predictions, merging and splitting them as needed.

use std::ops::Range;

use super::Context;
use super::fusion::fuse;
use super::limits::{LONGEST_SEARCH, Limit};
use super::listed::{Listed, list};
use super::norm::Norm;
use super::prediction::Piece;
use super::record::{Paired, Record};
use super::set_order::untaken;
use super::truth::Entry;
use crate::assignment::assign;
use crate::document::page::MatchKind;
use crate::document::quirks::Quirk;

const NEAR: f64 = 0.25;
const PAIR_LIMIT: f64 = 0.7;
const CONTAINED_LIMIT: f64 = 0.4;

type Gt<'a> = Listed<'a, Entry>;
type Pred<'a> = Listed<'a, Piece>;

/// Ground truth and predictions that are paired, as indices into what remains once the ignorable text is gone.
struct Group {
    gts: Vec<usize>,
    preds: Range<usize>,
    is_last_resort: bool,
}

#[derive(Default)]
pub struct Quick {
    /// The records, including those of ignorable text.
    pub records: Vec<Record>,
    /// Elements, each with the ignorable block that absorbed it.
    pub absorbed: Vec<(usize, String)>,
}

pub fn quick_match(entries: &[&Entry], pieces: &[&Piece], context: &Context) -> Quick {
    let gts = list(entries, |entry| &entry.norm, context);
    let preds = list(pieces, |piece| &piece.norm, context);
    let mut quick = Quick::default();
    match (&gts[..], &preds[..]) {
        ([], _) | (_, []) => quick.records.extend(gts.iter().map(|gt| record(&[gt], &[], true))),
        ([gt], [pred]) => {
            quick.records.push(record(&[gt], &[pred], false));
            quick.absorbed.extend(gt.own.class.kind().is_none().then(|| (pred.own.source, gt.own.blocks[0].clone())));
        }
        _ => {
            let (ignorable, gts): (Vec<&Gt>, Vec<&Gt>) = gts.iter().partition(|gt| gt.own.class.kind().is_none());
            let preds = absorb(&ignorable, &preds, &mut quick);
            for group in groups(&gts, &preds, context) {
                let members: Vec<&Gt> = group.gts.iter().map(|&at| gts[at]).collect();
                quick.records.push(record(&members, &preds[group.preds], group.is_last_resort));
            }
        }
    }
    quick
}

fn record(gts: &[&Gt], preds: &[&Pred], is_last_resort: bool) -> Record {
    let (entries, metadata_sources): (Vec<&Entry>, Vec<&Entry>) = gts.iter().map(|gt| (gt.own, gt.metadata)).unzip();
    let mut record = Record::new(&entries, &metadata_sources);
    let Some(first) = preds.first() else { return record };
    let (pieces, indices): (Vec<&Piece>, Vec<usize>) = preds.iter().map(|pred| (pred.own, pred.index)).unzip();
    record.pred = Some(Paired { indices, ..Paired::new(&pieces, first.metadata, "") });
    if !is_last_resort {
        record.cost = match entries[..] {
            [entry] => joined_ned(&entry.norm, preds),
            _ => joined_ned(&Norm::new(record.norm_gt.clone()), preds),
        };
    }
    record
}

fn joined_ned(gt: &Norm, preds: &[&Pred]) -> f64 {
    preds[1..].iter().fold(gt.scan().then(&preds[0].own.norm.text), |scan, pred| scan.joined(&pred.own.norm.text)).ned()
}

/// Pairs ignorable text, such as headers and captions, with the predictions that are near it. Returns the other
/// predictions.
fn absorb<'a, 'b>(ignorable: &[&Gt], preds: &'b [Pred<'a>], quick: &mut Quick) -> Vec<&'b Pred<'a>> {
    let is_near = |gt: &Norm, pred: &Norm| {
        gt.length.abs_diff(pred.length) * 4 <= gt.length.max(pred.length) && gt.ned(pred) < NEAR
    };
    let mut absorbers = vec![None; preds.len()];
    let mut owned = vec![false; preds.len()];
    let mut without_hit = Vec::new();
    for &gt in ignorable {
        let hits: Vec<&Pred> = preds.iter().filter(|pred| is_near(&gt.own.norm, &pred.own.norm)).collect();
        hits.iter().for_each(|hit| absorbers[hit.index] = absorbers[hit.index].or(Some(&gt.own.blocks[0])));
        match hits.last() {
            Some(&last) => {
                owned[last.index] = true;
                quick.records.push(record(&[gt], &[last], true));
            }
            None => without_hit.push(gt),
        }
    }
    let spare: Vec<&Pred> = preds.iter().filter(|pred| absorbers[pred.index].is_some() && !owned[pred.index]).collect();
    let assigned =
        assign(without_hit.len(), spare.len(), |gt, pred| without_hit[gt].own.norm.ned(&spare[pred].own.norm));
    quick.records.extend(assigned.into_iter().map(|(gt, pred)| record(&[without_hit[gt]], &[spare[pred]], true)));
    quick.absorbed = preds.iter().filter_map(|pred| Some((pred.own.source, absorbers[pred.index]?.clone()))).collect();
    preds.iter().filter(|pred| absorbers[pred.index].is_none()).collect()
}

fn groups(gts: &[&Gt], preds: &[&Pred], context: &Context) -> Vec<Group> {
    let norms: Vec<&Norm> = preds.iter().map(|pred| &pred.own.norm).collect();
    let neds: Vec<Vec<f64>> = gts.iter().map(|gt| norms.iter().map(|pred| gt.own.norm.ned(pred)).collect()).collect();
    let unmatched = gts.iter().zip(&neds).filter(|(_, neds)| neds.iter().all(|&ned| ned >= NEAR));
    let unmatched: Vec<&Norm> = unmatched.map(|(gt, _)| &gt.own.norm).collect();
    let has_match: Vec<bool> = (0..preds.len()).map(|pred| neds.iter().any(|neds| neds[pred] < NEAR)).collect();
    let fused = fuse(&unmatched, &norms, &has_match);

    let cost = |gt: usize, sequence: usize| match &fused[sequence] {
        sequence if sequence.len() == 1 => neds[gt][sequence.start],
        sequence => joined_ned(&gts[gt].own.norm, &preds[sequence.clone()]),
    };
    let pairs =
        assign(gts.len(), fused.len(), cost).into_iter().filter(|&(gt, sequence)| cost(gt, sequence) <= PAIR_LIMIT);
    let mut groups: Vec<Group> = pairs
        .map(|(gt, sequence)| Group { gts: vec![gt], preds: fused[sequence].clone(), is_last_resort: false })
        .collect();
    join_contained(gts, &norms, &mut groups, context);

    let mut placed = vec![false; gts.len()];
    let mut used = vec![false; preds.len()];
    for group in &groups {
        group.gts.iter().for_each(|&gt| placed[gt] = true);
        used[group.preds.clone()].fill(true);
    }
    groups.retain(|group| !group.gts.is_empty());
    let left = untaken(&placed);
    let unused = untaken(&used);
    for (gt, pred) in assign(left.len(), unused.len(), |gt, pred| neds[left[gt]][unused[pred]]) {
        placed[left[gt]] = true;
        groups.push(Group { gts: vec![left[gt]], preds: unused[pred]..unused[pred] + 1, is_last_resort: true });
    }
    let unpaired = left.into_iter().filter(|&gt| !placed[gt]);
    groups.extend(unpaired.map(|gt| Group { gts: vec![gt], preds: 0..0, is_last_resort: true }));
    groups
}

/// Adds each unpaired text to the group of the first prediction that contains it.
fn join_contained(gts: &[&Gt], preds: &[&Norm], groups: &mut Vec<Group>, context: &Context) {
    let is_open = |&gt: &usize| !gts[gt].own.class.is(MatchKind::Formula) && groups.iter().all(|g| g.gts[0] != gt);
    let mut open: Vec<(usize, bool)> = (0..gts.len()).filter(is_open).map(|gt| (gt, false)).collect();
    if open.is_empty() {
        return;
    }
    for (at, pred) in preds.iter().enumerate() {
        context.limits.passed(Limit::Search, pred.length > LONGEST_SEARCH);
        let characters: Vec<char> = pred.text.chars().take(LONGEST_SEARCH).collect();
        let mut joining = Vec::new();
        let mut holds_any = false;
        for (gt, is_placed) in &mut open {
            if !(*is_placed && holds_any) && gts[*gt].own.norm.occurs_in(&characters, |win| win < CONTAINED_LIMIT) {
                holds_any = true;
                joining.extend((!std::mem::replace(is_placed, true)).then_some(*gt));
            }
        }
        if let Some(group) = groups.iter_mut().find(|group| holds_any && group.preds == (at..at + 1)) {
            group.gts.extend(joining);
            group.gts.sort_unstable();
        } else if !joining.is_empty() || (holds_any && context.keeps(Quirk::PredictionReused)) {
            groups.push(Group { gts: joining, preds: at..at + 1, is_last_resort: false });
        }
    }
}
