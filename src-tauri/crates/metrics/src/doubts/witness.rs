//! One run's prediction, lined up with the text that is being judged.

use std::ops::Range;

use super::counts::{Map, mix};
use super::text::{Gap, Text, has_signs};
use crate::align::{self, Change, Op};

/// A difference of more characters than this is one event, not so many slips.
pub const LONGEST_SLIP: usize = 5;
/// This many equal characters in a row are taken as aligned for good.
const SOLID: usize = 10;
const REALIGNING_BUDGET: usize = 1 << 18;

pub struct Witness<'a> {
    pub run: usize,
    pub text: &'a Text<'a>,
    /// Ink of the judged text on the left, of the prediction on the right.
    pub changes: Vec<Change>,
    /// For each character of the judged ink, where the prediction has the same.
    pub partners: Vec<Option<usize>>,
}

impl<'a> Witness<'a> {
    pub fn new(run: usize, judged: &Text, text: &'a Text<'a>) -> Self {
        let mut changes = Vec::new();
        for part in parts_between_anchors(&judged.ink, &text.ink) {
            let found = changes_with_whole_gaps(&judged.ink[part.left.clone()], &text.ink[part.right.clone()]);
            changes.extend(found.into_iter().map(|change| placed(change, &part)));
        }
        postpone_gaps(&mut changes, &judged.ink, &text.ink);
        align::slide_gaps(&mut changes, &judged.ink, &text.ink, |gap| {
            seam(judged, gap.left.start)
                + seam(judged, gap.left.end)
                + seam(text, gap.right.start)
                + seam(text, gap.right.end)
        });
        let mut partners = Vec::with_capacity(judged.len());
        let mut theirs = 0;
        for change in &changes {
            partners.extend((theirs..change.right.start).map(Some));
            partners.resize(change.left.end, None);
            theirs = change.right.end;
        }
        partners.extend((theirs..text.len()).map(Some));
        Self { run, text, changes, partners }
    }

    /// A stretch of the judged ink, widened by `margin` and on to characters both have, and what was read there.
    pub fn around(&self, span: &Range<usize>, margin: usize) -> Change {
        let anchor = |at: usize| Some((at, self.partners[at]?));
        let before = (0..span.start.saturating_sub(margin)).rev().find_map(anchor);
        let after = (span.end + margin..self.partners.len()).find_map(anchor);
        let start = before.map_or((0, 0), |(ours, theirs)| (ours + 1, theirs + 1));
        let end = after.unwrap_or((self.partners.len(), self.text.len()));
        Change { left: start.0..end.0, right: start.1..end.1 }
    }

    /// The prediction's gap that stands for the one before `at`, if it read both neighbours and nothing between, not even a sign.
    pub fn gap_at(&self, at: usize) -> Option<Gap> {
        let (before, after) = (self.partners[at - 1]?, self.partners[at]?);
        (before + 1 == after && !has_signs(self.text.gap(after))).then(|| self.text.gaps[after])
    }

    /// Where the prediction starts the line that the judged text starts at `at`. Its first letters may be misread.
    pub fn line_at(&self, at: usize) -> Option<usize> {
        let opening = self.around(&(at..at), 0);
        let is_near = opening.left.len().max(opening.right.len()) <= LONGEST_SLIP;
        (opening.right.start..=opening.right.end).rfind(|&theirs| is_near && self.text.starts_line(theirs))
    }
}

pub fn size(change: &Change) -> usize {
    change.left.len().max(change.right.len())
}

pub fn is_passage(change: &Change) -> bool {
    size(change) > LONGEST_SLIP
}

fn seam(text: &Text, at: usize) -> u8 {
    match text.gaps[at] {
        _ if at == 0 || at == text.len() => 4,
        Gap::LineBreak | Gap::BlankLine => 4,
        Gap::Space => 2,
        Gap::Tight => u8::from(!(text.ink[at - 1].is_alphanumeric() && text.ink[at].is_alphanumeric())),
    }
}

/// Moves each one-sided change to the last place that describes the same edit, from where it can slide to any.
fn postpone_gaps(changes: &mut [Change], left: &[char], right: &[char]) {
    let mut ceiling = left.len();
    for change in changes.iter_mut().rev() {
        let (ink, gap) = if change.right.is_empty() { (left, &change.left) } else { (right, &change.right) };
        if change.left.is_empty() || change.right.is_empty() {
            let by = (0..ceiling - change.left.end).take_while(|by| ink[gap.start + by] == ink[gap.end + by]).count();
            *change = placed(change.clone(), &Change { left: by..by, right: by..by });
        }
        ceiling = change.left.start.saturating_sub(1);
    }
}

fn placed(change: Change, within: &Change) -> Change {
    let moved = |range: Range<usize>, by: usize| range.start + by..range.end + by;
    Change { left: moved(change.left, within.left.start), right: moved(change.right, within.right.start) }
}

/// Cuts both texts at solid stretches that each has once. Noisy texts align many times faster in parts.
fn parts_between_anchors(left: &[char], right: &[char]) -> Vec<Change> {
    let hashes = |ink: &[char]| -> Vec<u64> {
        ink.windows(SOLID).map(|stretch| stretch.iter().fold(0, |hash, &c| mix(hash, c.into()))).collect()
    };
    let ours = hashes(left);
    // How often each side has a stretch, and where the right has it.
    let mut seen: Map<u64, (u32, u32, usize)> = Map::with_capacity_and_hasher(ours.len(), Default::default());
    ours.iter().for_each(|&hash| seen.entry(hash).or_default().0 += 1);
    for (at, hash) in hashes(right).into_iter().enumerate() {
        seen.entry(hash).and_modify(|entry| *entry = (entry.0, entry.1 + 1, at));
    }
    let anchor = |(at, hash): (usize, &u64)| matches!(seen[hash], (1, 1, _)).then(|| (at, seen[hash].2));
    let anchors: Vec<(usize, usize)> = ours.iter().enumerate().filter_map(anchor).collect();
    let (mut parts, mut i, mut j) = (Vec::new(), 0, 0);
    for index in align::longest_rising(&anchors.iter().map(|anchor| anchor.1).collect::<Vec<_>>()) {
        // Only the middle is held, as a neighbouring edit may be better placed over its ends.
        let (to_i, to_j) = (anchors[index].0 + SOLID / 2, anchors[index].1 + SOLID / 2);
        if to_i >= i && to_j >= j && left[to_i] == right[to_j] {
            parts.extend((left[i..to_i] != right[j..to_j]).then_some(Change { left: i..to_i, right: j..to_j }));
            (i, j) = (to_i + 1, to_j + 1);
        }
    }
    parts.push(Change { left: i..left.len(), right: j..right.len() });
    parts
}

/// A minimal script picks stray letters out of a missing line to save an edit nearby. Where lengths differ that
/// much, the stretch is aligned again with long gaps made cheap.
fn changes_with_whole_gaps(left: &[char], right: &[char]) -> Vec<Change> {
    let steps = align::align(left, right);
    let mut changes = Vec::new();
    for stretch in steps.split(|step| step.op == Op::Equal && step.left.len() >= SOLID) {
        let (Some(first), Some(last)) = (stretch.first(), stretch.last()) else { continue };
        let part = Change { left: first.left.start..last.left.end, right: first.right.start..last.right.end };
        let (ours, theirs) = (&left[part.left.clone()], &right[part.right.clone()]);
        let is_lopsided = ours.len().abs_diff(theirs.len()) > LONGEST_SLIP;
        if is_lopsided && stretch.len() > 1 && ours.len() * theirs.len() <= REALIGNING_BUDGET {
            changes.extend(realign(ours, theirs).into_iter().map(|change| placed(change, &part)));
        } else {
            changes.extend(align::changes(stretch));
        }
    }
    changes
}

fn realign(left: &[char], right: &[char]) -> Vec<Change> {
    const EDIT: u32 = 4;
    const LONG_GAP: u32 = 12;
    let columns = right.len() + 1;
    // For each cell, its cost and the cell that its last move started from.
    let mut table = vec![(0, 0); (left.len() + 1) * columns];
    let mut deleting = vec![(u32::MAX / 2, 0); columns];
    for i in 0..=left.len() {
        let mut inserting = (u32::MAX / 2, 0);
        for j in usize::from(i == 0)..columns {
            let here = i * columns + j;
            let from = |cell: usize, cost: u32| (table[cell].0 + cost, cell);
            let mut best = (u32::MAX, 0);
            if i > 0 {
                deleting[j] = (deleting[j].0 + 1, deleting[j].1).min(from(here - columns, LONG_GAP));
                best = deleting[j].min(from(here - columns, EDIT));
            }
            if j > 0 {
                inserting = (inserting.0 + 1, inserting.1).min(from(here - 1, LONG_GAP));
                best = best.min(inserting).min(from(here - 1, EDIT));
            }
            if i > 0 && j > 0 {
                best = best.min(from(here - columns - 1, if left[i - 1] == right[j - 1] { 0 } else { EDIT }));
            }
            table[here] = best;
        }
    }
    let mut changes: Vec<Change> = Vec::new();
    let mut here = table.len() - 1;
    while here > 0 {
        let (cost, from) = table[here];
        let step = Change { left: from / columns..here / columns, right: from % columns..here % columns };
        match changes.last_mut() {
            _ if cost == table[from].0 => {}
            Some(next) if next.left.start == step.left.end => {
                (next.left.start, next.right.start) = (step.left.start, step.right.start);
            }
            _ => changes.push(step),
        }
        here = from;
    }
    changes.reverse();
    changes
}
