//! One run's prediction, aligned with the base text.

use std::ops::Range;

use super::counts::{Map, mix};
use super::text::{Gap, Text, has_signs};
use crate::align::{self, Change, Op};

/// The longest difference that counts as a slip. A longer one is a passage, which is one event and not many slips.
pub const LONGEST_SLIP: usize = 5;
/// This many equal characters in a row are taken to be correctly aligned.
const ANCHOR_LENGTH: usize = 10;
const REALIGNING_BUDGET: usize = 1 << 18;

pub struct AlignedRun<'a> {
    pub run: usize,
    pub text: &'a Text<'a>,
    /// The differences, with a range of the base on the left and one of the prediction on the right.
    pub changes: Vec<Change>,
    /// For each visible character of the base, the index of the equal one in the prediction, if it has one.
    pub partners: Vec<Option<usize>>,
}

impl<'a> AlignedRun<'a> {
    pub fn new(run: usize, base: &Text, text: &'a Text<'a>) -> Self {
        let mut changes = Vec::new();
        for part in parts_between_anchors(&base.chars, &text.chars) {
            let found = changes_with_whole_gaps(&base.chars[part.left.clone()], &text.chars[part.right.clone()]);
            changes.extend(found.into_iter().map(|change| placed(change, &part)));
        }
        postpone_gaps(&mut changes, &base.chars, &text.chars);
        align::slide_gaps(&mut changes, &base.chars, &text.chars, |gap| {
            boundary_score(base, gap.left.start)
                + boundary_score(base, gap.left.end)
                + boundary_score(text, gap.right.start)
                + boundary_score(text, gap.right.end)
        });
        let mut partners = Vec::with_capacity(base.len());
        let mut theirs = 0;
        for change in &changes {
            partners.extend((theirs..change.right.start).map(Some));
            partners.resize(change.left.end, None);
            theirs = change.right.end;
        }
        partners.extend((theirs..text.len()).map(Some));
        Self { run, text, changes, partners }
    }

    /// A range of the base and what was read there. It is widened by `margin`, and then up to characters that both
    /// texts have.
    pub fn around(&self, span: &Range<usize>, margin: usize) -> Change {
        let anchor = |at: usize| Some((at, self.partners[at]?));
        let before = (0..span.start.saturating_sub(margin)).rev().find_map(anchor);
        let after = (span.end + margin..self.partners.len()).find_map(anchor);
        let start = before.map_or((0, 0), |(ours, theirs)| (ours + 1, theirs + 1));
        let end = after.unwrap_or((self.partners.len(), self.text.len()));
        Change { left: start.0..end.0, right: start.1..end.1 }
    }

    /// The prediction's gap that corresponds to the base's gap before `at`. None unless it read both neighbours with
    /// only white space between them.
    pub fn gap_at(&self, at: usize) -> Option<Gap> {
        let (before, after) = (self.partners[at - 1]?, self.partners[at]?);
        (before + 1 == after && !has_signs(self.text.gap(after))).then(|| self.text.gaps[after])
    }

    /// Where the prediction starts the line that the base starts at `at`. The line's first letters may be misread.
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

fn boundary_score(text: &Text, at: usize) -> u8 {
    match text.gaps[at] {
        _ if at == 0 || at == text.len() => 4,
        Gap::LineBreak | Gap::BlankLine => 4,
        Gap::Space => 2,
        Gap::Tight => u8::from(!(text.chars[at - 1].is_alphanumeric() && text.chars[at].is_alphanumeric())),
    }
}

/// Slides each insertion or deletion as far right as it can go, so that `slide_gaps`, which moves left, tries every
/// place.
fn postpone_gaps(changes: &mut [Change], left: &[char], right: &[char]) {
    let mut ceiling = left.len();
    for change in changes.iter_mut().rev() {
        let (chars, gap) = if change.right.is_empty() { (left, &change.left) } else { (right, &change.right) };
        if change.left.is_empty() || change.right.is_empty() {
            let by =
                (0..ceiling - change.left.end).take_while(|by| chars[gap.start + by] == chars[gap.end + by]).count();
            *change = placed(change.clone(), &Change { left: by..by, right: by..by });
        }
        ceiling = change.left.start.saturating_sub(1);
    }
}

fn placed(change: Change, within: &Change) -> Change {
    let moved = |range: Range<usize>, by: usize| range.start + by..range.end + by;
    Change { left: moved(change.left, within.left.start), right: moved(change.right, within.right.start) }
}

/// How often each text has some stretch, and where the right one last has it.
#[derive(Default)]
struct Occurrences {
    in_left: u32,
    in_right: u32,
    right_at: usize,
}

/// Cuts both texts at anchors, which are stretches that each has exactly once. Noisy texts align many times faster in
/// parts.
fn parts_between_anchors(left: &[char], right: &[char]) -> Vec<Change> {
    let hashes = |chars: &[char]| -> Vec<u64> {
        chars.windows(ANCHOR_LENGTH).map(|stretch| stretch.iter().fold(0, |hash, &c| mix(hash, c.into()))).collect()
    };
    let ours = hashes(left);
    let mut seen: Map<u64, Occurrences> = Map::with_capacity_and_hasher(ours.len(), Default::default());
    for &hash in &ours {
        seen.entry(hash).or_default().in_left += 1;
    }
    for (at, hash) in hashes(right).into_iter().enumerate() {
        if let Some(found) = seen.get_mut(&hash) {
            found.in_right += 1;
            found.right_at = at;
        }
    }
    let anchor = |(at, hash): (usize, &u64)| match seen[hash] {
        Occurrences { in_left: 1, in_right: 1, right_at } => Some((at, right_at)),
        _ => None,
    };
    let anchors: Vec<(usize, usize)> = ours.iter().enumerate().filter_map(anchor).collect();
    let mut parts = Vec::new();
    let mut i = 0;
    let mut j = 0;
    for index in align::longest_increasing(&anchors.iter().map(|anchor| anchor.1).collect::<Vec<_>>()) {
        // Only the anchor's middle character is fixed, since a neighbouring edit may be better placed over its ends.
        let (to_i, to_j) = (anchors[index].0 + ANCHOR_LENGTH / 2, anchors[index].1 + ANCHOR_LENGTH / 2);
        if to_i >= i && to_j >= j && left[to_i] == right[to_j] {
            if left[i..to_i] != right[j..to_j] {
                parts.push(Change { left: i..to_i, right: j..to_j });
            }
            (i, j) = (to_i + 1, to_j + 1);
        }
    }
    parts.push(Change { left: i..left.len(), right: j..right.len() });
    parts
}

/// The changes between two texts, with long gaps kept in one piece. A minimal script picks stray letters out of a
/// missing line to save an edit nearby. So where the lengths differ that much, the stretch is aligned again.
fn changes_with_whole_gaps(left: &[char], right: &[char]) -> Vec<Change> {
    let steps = align::align(left, right);
    let mut changes = Vec::new();
    for stretch in steps.split(|step| step.op == Op::Equal && step.left.len() >= ANCHOR_LENGTH) {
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

/// Aligns two texts with affine gap costs, under which a long gap is cheap.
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
