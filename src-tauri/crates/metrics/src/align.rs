//! Alignment of two sequences: characters, words, lines or anything else that compares.
//!
//! [`align`] gives the edit script and [`changes`] the stretches that differ. [`absorb_accidents`] and
//! [`slide_gaps`] turn those into the stretches a person would point at.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

/// Table cells, of a byte each, that a minimal script may cost.
const WHOLE_BUDGET: usize = 1 << 22;
/// The same between two anchors, where it may be spent many times.
const PART_BUDGET: usize = 1 << 18;
/// This many equal items in a row are no accident.
const ANCHOR: usize = 8;
const WINDOW: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Equal,
    /// Item for item, so both ranges have the same length.
    Substitute,
    /// Only on the left.
    Delete,
    /// Only on the right.
    Insert,
}

/// A run of one operation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub op: Op,
    pub left: Range<usize>,
    pub right: Range<usize>,
}

/// A stretch where the sequences differ. One side may be empty, and then says where the other would go.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    pub left: Range<usize>,
    pub right: Range<usize>,
}

/// The steps that turn `left` into `right`. They cover both in order, and neighbours differ in their operation.
///
/// The script has the fewest edits; among those, the fewest gaps; and gaps come as late as they can. Two cases give
/// up minimality. A [runaway](first_copy) aligns its first copy. And when length times distance passes four million,
/// the sequences are cut at long runs that they share, so that time and memory grow about linearly.
pub fn align<T: Eq + Hash>(left: &[T], right: &[T]) -> Vec<Step> {
    let (left_end, right_end) = first_copy(left, right).unwrap_or((left.len(), right.len()));
    let mut script = Script::default();
    if !minimal(&left[..left_end], &right[..right_end], WHOLE_BUDGET, &mut script) {
        anchored(&left[..left_end], &right[..right_end], &mut script);
    }
    script.push(Op::Delete, left.len() - left_end);
    script.push(Op::Insert, right.len() - right_end);
    script.steps
}

/// How many items the steps substitute, delete or insert.
pub fn edit_count(steps: &[Step]) -> usize {
    steps.iter().filter(|step| step.op != Op::Equal).map(|step| step.left.len().max(step.right.len())).sum()
}

/// The stretches between equal runs.
pub fn changes(steps: &[Step]) -> Vec<Change> {
    let spanned = |run: &[Step]| {
        let (first, last) = (run.first()?, run.last()?);
        Some(Change { left: first.left.start..last.left.end, right: first.right.start..last.right.end })
    };
    steps.split(|step| step.op == Op::Equal).filter_map(spanned).collect()
}

/// Joins changes that only a short match separates, as unrelated texts share letters by chance. `size` says how
/// much a change weighs; one that weighs nothing joins only a large neighbour.
pub fn absorb_accidents(changes: Vec<Change>, size: impl Fn(&Change) -> usize) -> Vec<Change> {
    let mut kept: Vec<Change> = Vec::new();
    for mut change in changes {
        while let Some(before) = kept.last() {
            let matched = change.left.start - before.left.end;
            let (smaller, both) = (size(before).min(size(&change)), size(before) + size(&change));
            let tiny = matched <= 3 && both > if smaller > 0 { 3 * matched } else { 40 };
            let dwarfed = matched <= 12 && smaller >= 2 * matched;
            if !tiny && !dwarfed {
                break;
            }
            (change.left.start, change.right.start) = (before.left.start, before.right.start);
            kept.pop();
        }
        kept.push(change);
    }
    kept
}

/// Moves each one-sided change back to where `fit` is highest, among the places that describe the same edit.
pub fn slide_gaps<T: Eq>(changes: &mut [Change], left: &[T], right: &[T], fit: impl Fn(&Change) -> u8) {
    let mut floor = 0;
    for change in changes {
        let (items, gap) = if change.right.is_empty() { (left, &change.left) } else { (right, &change.right) };
        if change.left.is_empty() || change.right.is_empty() {
            let room = (1..=change.left.start - floor).take_while(|by| items[gap.start - by] == items[gap.end - by]);
            let back = |range: &Range<usize>, by: usize| range.start - by..range.end - by;
            let places = room.map(|by| Change { left: back(&change.left, by), right: back(&change.right, by) });
            *change = places.fold(change.clone(), |best, place| if fit(&place) > fit(&best) { place } else { best });
        }
        floor = change.left.end;
    }
}

/// Detects a runaway: one sequence opens with a fair copy of the other, then mostly repeats itself. Gives how much
/// of each belongs to that first copy. A minimal script would pick its matches from all over the repeats.
pub fn first_copy<T: Eq + Hash>(left: &[T], right: &[T]) -> Option<(usize, usize)> {
    if left.len() > right.len() {
        return first_copy(right, left).map(|(right_end, left_end)| (left_end, right_end));
    }
    let (short, long, tolerated) = (left.len(), right.len(), left.len() / 4);
    if short < ANCHOR || long < short + short * 3 / 4 + ANCHOR || short * short > WHOLE_BUDGET {
        return None;
    }
    let fresh = runs(right).values().filter(|run| run.first >= short).count();
    if fresh.saturating_sub(ANCHOR) * 4 > long - short {
        return None;
    }
    let mut row: Vec<usize> = (0..=short + tolerated).collect();
    for (i, ours) in left.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for (j, theirs) in right[..short + tolerated].iter().enumerate() {
            let best = (diagonal + usize::from(ours != theirs)).min(row[j].min(row[j + 1]) + 1);
            diagonal = std::mem::replace(&mut row[j + 1], best);
        }
    }
    let end = (0..row.len()).min_by_key(|&end| (row[end], end.abs_diff(short)))?;
    // A copy of more than the opening matches up to its end, where a mere opening has nothing but edits.
    let ending = &left[short - short.min(2 * ANCHOR)..];
    let mut script = Script::default();
    minimal(ending, &right[end.saturating_sub(ending.len())..end], PART_BUDGET, &mut script);
    (row[end] <= tolerated && edit_count(&script.steps) * 2 <= ending.len()).then_some((short, end))
}

/// The indices of a longest strictly rising subsequence.
pub fn longest_rising(values: &[usize]) -> Vec<usize> {
    let mut tails: Vec<usize> = Vec::new();
    let mut before = Vec::with_capacity(values.len());
    for (index, &value) in values.iter().enumerate() {
        let length = tails.partition_point(|&tail| values[tail] < value);
        before.push(length.checked_sub(1).map(|shorter| tails[shorter]));
        match tails.get_mut(length) {
            Some(tail) => *tail = index,
            None => tails.push(index),
        }
    }
    let mut chain: Vec<usize> = std::iter::successors(tails.last().copied(), |&index| before[index]).collect();
    chain.reverse();
    chain
}

#[derive(Default)]
struct Script {
    steps: Vec<Step>,
}

impl Script {
    fn end(&self) -> (usize, usize) {
        self.steps.last().map_or((0, 0), |step| (step.left.end, step.right.end))
    }

    fn push(&mut self, op: Op, count: usize) {
        let (i, j) = self.end();
        let left = i..if op == Op::Insert { i } else { i + count };
        let right = j..if op == Op::Delete { j } else { j + count };
        match self.steps.last_mut() {
            _ if count == 0 => {}
            Some(last) if last.op == op => (last.left.end, last.right.end) = (left.end, right.end),
            _ => self.steps.push(Step { op, left, right }),
        }
    }
}

/// Appends a minimal script, or nothing and returns false if that would take more than `budget` cells.
fn minimal<T: Eq>(left: &[T], right: &[T], budget: usize, script: &mut Script) -> bool {
    const FIRST_SLACK: usize = 6;
    let shared = left.iter().zip(right).take_while(|(ours, theirs)| ours == theirs).count();
    let (left, right) = (&left[shared..], &right[shared..]);
    if left.is_empty() || right.is_empty() {
        script.push(Op::Equal, shared);
        script.push(Op::Delete, left.len());
        script.push(Op::Insert, right.len());
        return true;
    }
    let Some(mut ops) = banded(left, right, FIRST_SLACK, budget) else { return false };
    // A path that strays further from the diagonal spends more on gaps than the one just found spends in all.
    let slack = (ops.iter().filter(|&&op| op != Op::Equal).count() - left.len().abs_diff(right.len())) / 2;
    if slack > FIRST_SLACK {
        let Some(best) = banded(left, right, slack, budget) else { return false };
        ops = best;
    }
    script.push(Op::Equal, shared);
    ops.into_iter().for_each(|op| script.push(op, 1));
    true
}

/// The cheapest path that stays within `slack` of the two corners' diagonals, with affine gap costs.
fn banded<T: Eq>(left: &[T], right: &[T], slack: usize, budget: usize) -> Option<Vec<Op>> {
    // Opening a gap costs 1, so the number of gaps only ever breaks ties.
    const EDIT: u64 = 1 << 32;
    const NEVER: u64 = u64::MAX / 2;
    const DELETED: u8 = 1;
    const INSERTED: u8 = 2;
    const STILL_DELETING: u8 = 4;
    const STILL_INSERTING: u8 = 8;

    let (n, m) = (left.len(), right.len());
    let (below, above) = (slack + n.saturating_sub(m), slack + m.saturating_sub(n));
    let width = (below + above).min(m) + 1;
    if n.saturating_mul(width) > budget {
        return None;
    }
    let first_column = |i: usize| i.saturating_sub(below).max(1);
    let edge = |k: usize, reach: usize| if k > reach { NEVER } else { k as u64 * EDIT + u64::from(k > 0) };
    // For each column, the best cost so far and the best that ends in a deletion.
    let mut row: Vec<(u64, u64)> = (0..=m).map(|j| (edge(j, above), NEVER)).collect();
    let mut trace = vec![0u8; n * width];
    for (i, (ours, trace)) in (1..).zip(left.iter().zip(trace.chunks_mut(width))) {
        let (from, to) = (first_column(i), (i + above).min(m));
        let (mut beside, mut insert) = (edge(i, below), NEVER);
        let mut diagonal = std::mem::replace(&mut row[from - 1].0, beside);
        for ((cell, theirs), note) in row[from..=to].iter_mut().zip(&right[from - 1..to]).zip(trace) {
            let (over, deleting) = *cell;
            let still =
                u8::from(deleting <= over + 1) * STILL_DELETING + u8::from(insert <= beside + 1) * STILL_INSERTING;
            let delete = deleting.min(over + 1) + EDIT;
            insert = insert.min(beside + 1) + EDIT;
            beside = (diagonal + u64::from(ours != theirs) * EDIT).min(delete).min(insert);
            *note = still + u8::from(beside == delete) * DELETED + u8::from(beside == insert) * INSERTED;
            (diagonal, *cell) = (over, (beside, delete));
        }
    }

    let (mut i, mut j, mut gap) = (n, m, 0);
    let mut ops = Vec::with_capacity(n.max(m));
    while i > 0 && j > 0 {
        let note = trace[(i - 1) * width + j - first_column(i)];
        let way = if gap == 0 { note } else { gap };
        if way & DELETED != 0 {
            ops.push(Op::Delete);
            (i, gap) = (i - 1, if note & STILL_DELETING != 0 { DELETED } else { 0 });
        } else if way & INSERTED != 0 {
            ops.push(Op::Insert);
            (j, gap) = (j - 1, if note & STILL_INSERTING != 0 { INSERTED } else { 0 });
        } else {
            (i, j) = (i - 1, j - 1);
            ops.push(if left[i] == right[j] { Op::Equal } else { Op::Substitute });
        }
    }
    ops.extend(std::iter::repeat_n(Op::Delete, i).chain(std::iter::repeat_n(Op::Insert, j)));
    ops.reverse();
    Some(ops)
}

struct Occurrence {
    first: usize,
    repeated: bool,
}

fn runs<T: Eq + Hash>(items: &[T]) -> HashMap<&[T], Occurrence> {
    let mut found: HashMap<&[T], Occurrence> = HashMap::new();
    for (first, run) in items.windows(ANCHOR).enumerate() {
        found.entry(run).and_modify(|seen| seen.repeated = true).or_insert(Occurrence { first, repeated: false });
    }
    found
}

/// Cuts both sequences along the longest chain of runs that each holds once, and aligns the parts.
fn anchored<T: Eq + Hash>(left: &[T], right: &[T], script: &mut Script) {
    let (ours, theirs) = (runs(left), runs(right));
    // A much longer side may be a runaway, in which nothing occurs once. Its first occurrence stands for all.
    let usable = |run: &Occurrence, own: &[T], other: &[T]| !run.repeated || own.len() * 2 > other.len() * 3;
    let mut anchors: Vec<(usize, usize)> = (ours.iter())
        .filter_map(|(run, here)| Some((here, theirs.get(run)?)))
        .filter(|(here, there)| usable(here, left, right) && usable(there, right, left))
        .map(|(here, there)| (here.first, there.first))
        .collect();
    anchors.sort_unstable();
    let chain = longest_rising(&anchors.iter().map(|anchor| anchor.1).collect::<Vec<_>>());
    for (to_i, to_j) in chain.into_iter().map(|index| anchors[index]) {
        let (i, j) = script.end();
        if to_i >= i && to_j >= j {
            part(&left[i..to_i], &right[j..to_j], script);
            script.push(Op::Equal, ANCHOR);
        }
    }
    let (i, j) = script.end();
    part(&left[i..], &right[j..], script);
}

/// Aligns what lies between anchors: minimally if affordable, else through a window that moves along both.
fn part<T: Eq>(mut left: &[T], mut right: &[T], script: &mut Script) {
    if minimal(left, right, PART_BUDGET, script) {
        return;
    }
    while !left.is_empty() && !right.is_empty() {
        let size = left.len().min(right.len()).min(WINDOW);
        let ops = banded(&left[..size], &right[..size], WINDOW / 4, usize::MAX).expect("the budget is unlimited");
        // The second half of a path is bent towards the window's corner, which means nothing.
        for op in ops.into_iter().take(WINDOW / 2) {
            script.push(op, 1);
            (left, right) = (&left[usize::from(op != Op::Insert)..], &right[usize::from(op != Op::Delete)..]);
        }
    }
    script.push(Op::Delete, left.len());
    script.push(Op::Insert, right.len());
}
