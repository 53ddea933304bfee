//! Sequence alignment: the edit script between two lists of characters, words, lines or anything else.
//!
//! [`align`] gives the edit script, and [`changes`] the stretches that differ. [`merge_nearby_changes`] and
//! [`slide_gaps`] tidy those into the stretches that a person would point at.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

/// The most cells, of one byte each, that the table for a minimal script of the whole input may have.
const WHOLE_BUDGET: usize = 1 << 22;
/// The most cells for the part between two anchors. It is lower because there may be many such parts.
const PART_BUDGET: usize = 1 << 18;
/// The length of an anchor: this many equal items in a row are unlikely to be equal by chance.
const ANCHOR: usize = 8;
/// The length of the sliding window that aligns a part too large for its budget.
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

/// Consecutive items that have the same operation.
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
/// The script has the fewest edits. Among such scripts it has the fewest gaps, each as late as possible. In two cases
/// it is not minimal. Of a [runaway](first_copy), only the first copy is aligned. And when length times distance passes
/// four million, the sequences are cut at long stretches that both have, so that time and memory grow about linearly.
pub fn align<T: Eq + Hash>(left: &[T], right: &[T]) -> Vec<Step> {
    let (left_end, right_end) = first_copy(left, right).unwrap_or((left.len(), right.len()));
    let mut script = Script::default();
    if !append_minimal(&left[..left_end], &right[..right_end], WHOLE_BUDGET, &mut script) {
        append_anchored(&left[..left_end], &right[..right_end], &mut script);
    }
    script.push(Op::Delete, left.len() - left_end);
    script.push(Op::Insert, right.len() - right_end);
    script.steps
}

/// How many items the steps substitute, delete or insert.
pub fn edit_count(steps: &[Step]) -> usize {
    steps.iter().filter(|step| step.op != Op::Equal).map(|step| step.left.len().max(step.right.len())).sum()
}

/// The stretches that differ: whatever lies between two `Equal` steps.
pub fn changes(steps: &[Step]) -> Vec<Change> {
    let spanned = |stretch: &[Step]| {
        let (first, last) = (stretch.first()?, stretch.last()?);
        Some(Change { left: first.left.start..last.left.end, right: first.right.start..last.right.end })
    };
    steps.split(|step| step.op == Op::Equal).filter_map(spanned).collect()
}

/// Merges changes that only a short match separates, since unrelated texts have letters in common by chance. `size`
/// measures a change. A change of size 0 is merged only with a large neighbour.
pub fn merge_nearby_changes(changes: Vec<Change>, size: impl Fn(&Change) -> usize) -> Vec<Change> {
    let mut kept: Vec<Change> = Vec::new();
    for mut change in changes {
        while let Some(before) = kept.last() {
            let matched = change.left.start - before.left.end;
            let smaller = size(before).min(size(&change));
            let both = size(before) + size(&change);
            let is_tiny = matched <= 3 && both > if smaller > 0 { 3 * matched } else { 40 };
            let is_outweighed = matched <= 12 && smaller >= 2 * matched;
            if !is_tiny && !is_outweighed {
                break;
            }
            (change.left.start, change.right.start) = (before.left.start, before.right.start);
            kept.pop();
        }
        kept.push(change);
    }
    kept
}

/// Slides each insertion or deletion to the left, to the place with the highest `score` among those that describe the
/// same edit.
pub fn slide_gaps<T: Eq>(changes: &mut [Change], left: &[T], right: &[T], score: impl Fn(&Change) -> u8) {
    let mut floor = 0;
    for change in changes {
        let (items, gap) = if change.right.is_empty() { (left, &change.left) } else { (right, &change.right) };
        if change.left.is_empty() || change.right.is_empty() {
            let shifts = (1..=change.left.start - floor).take_while(|by| items[gap.start - by] == items[gap.end - by]);
            let back = |range: &Range<usize>, by: usize| range.start - by..range.end - by;
            let places = shifts.map(|by| Change { left: back(&change.left, by), right: back(&change.right, by) });
            *change =
                places.fold(change.clone(), |best, place| if score(&place) > score(&best) { place } else { best });
        }
        floor = change.left.end;
    }
}

/// Detects a runaway: one sequence starts with a close copy of the other, and then mostly repeats itself. Returns where
/// that first copy ends in each. A minimal script would instead pick its matches from all over the repeats.
pub fn first_copy<T: Eq + Hash>(left: &[T], right: &[T]) -> Option<(usize, usize)> {
    if left.len() > right.len() {
        return first_copy(right, left).map(|(right_end, left_end)| (left_end, right_end));
    }
    let short = left.len();
    let long = right.len();
    let tolerated = left.len() / 4;
    if short < ANCHOR || long < short + short * 3 / 4 + ANCHOR || short * short > WHOLE_BUDGET {
        return None;
    }
    let new_ngrams = ngram_occurrences(right).values().filter(|stretch| stretch.first >= short).count();
    if new_ngrams.saturating_sub(ANCHOR) * 4 > long - short {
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
    // The copy must also match near its end. If only the start was copied, the end has nothing but edits.
    let ending = &left[short - short.min(2 * ANCHOR)..];
    let mut script = Script::default();
    append_minimal(ending, &right[end.saturating_sub(ending.len())..end], PART_BUDGET, &mut script);
    (row[end] <= tolerated && edit_count(&script.steps) * 2 <= ending.len()).then_some((short, end))
}

/// The indices of a longest strictly increasing subsequence.
pub fn longest_increasing(values: &[usize]) -> Vec<usize> {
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
fn append_minimal<T: Eq>(left: &[T], right: &[T], budget: usize, script: &mut Script) -> bool {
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
    // Widen the band just enough: a path outside it spends more on gaps than the path just found spends in all.
    let slack = (ops.iter().filter(|&&op| op != Op::Equal).count() - left.len().abs_diff(right.len())) / 2;
    if slack > FIRST_SLACK {
        let Some(best) = banded(left, right, slack, budget) else { return false };
        ops = best;
    }
    script.push(Op::Equal, shared);
    ops.into_iter().for_each(|op| script.push(op, 1));
    true
}

/// Banded alignment with affine gap costs: the cheapest path that stays within `slack` of the diagonals through the
/// table's two corners. None if the band has more than `budget` cells.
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
        let mut beside = edge(i, below);
        let mut insert = NEVER;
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

    let mut i = n;
    let mut j = m;
    let mut gap = 0;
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

/// Where each stretch of `ANCHOR` items first occurs, and whether it occurs again.
fn ngram_occurrences<T: Eq + Hash>(items: &[T]) -> HashMap<&[T], Occurrence> {
    let mut found: HashMap<&[T], Occurrence> = HashMap::new();
    for (first, stretch) in items.windows(ANCHOR).enumerate() {
        found.entry(stretch).and_modify(|seen| seen.repeated = true).or_insert(Occurrence { first, repeated: false });
    }
    found
}

/// Cuts both sequences at anchors, which are stretches that each has exactly once, and aligns the parts between them.
fn append_anchored<T: Eq + Hash>(left: &[T], right: &[T], script: &mut Script) {
    let (ours, theirs) = (ngram_occurrences(left), ngram_occurrences(right));
    // A much longer side may be a runaway, in which everything repeats. There the first occurrence is the anchor.
    let usable = |stretch: &Occurrence, own: &[T], other: &[T]| !stretch.repeated || own.len() * 2 > other.len() * 3;
    let mut anchors: Vec<(usize, usize)> = (ours.iter())
        .filter_map(|(stretch, here)| Some((here, theirs.get(stretch)?)))
        .filter(|(here, there)| usable(here, left, right) && usable(there, right, left))
        .map(|(here, there)| (here.first, there.first))
        .collect();
    anchors.sort_unstable();
    let chain = longest_increasing(&anchors.iter().map(|anchor| anchor.1).collect::<Vec<_>>());
    for (to_i, to_j) in chain.into_iter().map(|index| anchors[index]) {
        let (i, j) = script.end();
        if to_i >= i && to_j >= j {
            align_part(&left[i..to_i], &right[j..to_j], script);
            script.push(Op::Equal, ANCHOR);
        }
    }
    let (i, j) = script.end();
    align_part(&left[i..], &right[j..], script);
}

/// Aligns what lies between two anchors: minimally if that fits the budget, and otherwise with a sliding window.
fn align_part<T: Eq>(mut left: &[T], mut right: &[T], script: &mut Script) {
    if append_minimal(left, right, PART_BUDGET, script) {
        return;
    }
    while !left.is_empty() && !right.is_empty() {
        let size = left.len().min(right.len()).min(WINDOW);
        let ops = banded(&left[..size], &right[..size], WINDOW / 4, usize::MAX).expect("the budget is unlimited");
        // Keep only the first half of the path. The second half is distorted by having to end in the window's corner.
        for op in ops.into_iter().take(WINDOW / 2) {
            script.push(op, 1);
            (left, right) = (&left[usize::from(op != Op::Insert)..], &right[usize::from(op != Op::Delete)..]);
        }
    }
    script.push(Op::Delete, left.len());
    script.push(Op::Insert, right.len());
}
