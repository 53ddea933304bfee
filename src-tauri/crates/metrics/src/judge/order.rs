//! Puts a prediction's lines back in the label's order, so that a moved line is neither missing nor invented.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use super::grams::{Grams, percent};
use super::ink::Ink;
use crate::align::{self, Change};

const GRAM: usize = 3;
/// How far misreadings may shift the parts of one line against each other.
const DRIFT: usize = 3;
/// Occurrences of a run that are looked at, on each side of where it was expected.
const OCCURRENCES: usize = 8;
/// Shorter lines resemble too many others, and move only as exact whole lines.
const TELLING: usize = 8;

/// A prediction in the label's order, aligned with it.
pub struct Reading {
    pub ink: Ink,
    pub changes: Vec<Change>,
    pub moved_lines: usize,
}

/// Where a line of the label starts in the prediction.
struct Placement {
    line: Range<usize>,
    start: usize,
    /// The percentage of the line that is there.
    likeness: usize,
}

pub fn restore(label: &Ink, prediction: Ink) -> Reading {
    let plain = read(label, prediction);
    if plain.changes.is_empty() || label.lines.len() < 2 {
        return plain;
    }
    let mut placements = place_lines(label, &plain);
    placements.sort_by_key(|placement| (placement.start, placement.line.start));
    let in_order = align::longest_rising(&placements.iter().map(|found| found.line.start).collect::<Vec<_>>());
    let moved: Vec<_> = (0..placements.len()).filter(|at| in_order.binary_search(at).is_err()).collect();
    if moved.is_empty() {
        return plain;
    }

    // A line can look like another by chance. Believe the moves only if undoing them explains much.
    let restored = read(label, rearranged(&plain.ink, &placements));
    let inexact = moved.iter().map(|&at| &placements[at]).filter(|found| found.likeness < 100);
    let doubt = inexact.map(|found| found.line.len()).sum::<usize>() / 3;
    if restored.unmatched() + doubt < plain.unmatched() {
        Reading { moved_lines: moved.len(), ..restored }
    } else {
        plain
    }
}

impl Reading {
    fn unmatched(&self) -> usize {
        self.changes.iter().map(|change| change.left.len()).sum()
    }

    /// For each character of the label, the one that stands for it in the prediction, if any.
    pub fn counterparts(&self, label: &Ink) -> Vec<Option<usize>> {
        let (mut found, mut next) = (Vec::with_capacity(label.len()), 0);
        for change in &self.changes {
            found.extend((next..change.right.start).map(Some));
            if change.left.len() == change.right.len() && change.left.len() < TELLING {
                found.extend(change.right.clone().map(Some));
            }
            found.resize(change.left.end, None);
            next = change.right.end;
        }
        found.extend((next..self.ink.len()).map(Some));
        found
    }
}

fn read(label: &Ink, ink: Ink) -> Reading {
    let mut changes = align::changes(&align::align(&label.chars, &ink.chars));
    align::slide_gaps(&mut changes, &label.chars, &ink.chars, |gap| {
        let (side, range) = if gap.right.is_empty() { (label, &gap.left) } else { (&ink, &gap.right) };
        side.seam(range.start) + side.seam(range.end)
    });
    // Whole lines that one side lacks are complete as they are, and must not swallow a neighbour.
    let changes = align::absorb_accidents(changes, |change| {
        let whole = (change.right.is_empty() && label.is_whole_lines(&change.left))
            || (change.left.is_empty() && ink.is_whole_lines(&change.right));
        if whole { 0 } else { change.left.len().max(change.right.len()) }
    });
    Reading { ink, changes, moved_lines: 0 }
}

/// Lines that aligned well stay where they are. The rest are looked for in what is left, best match first.
fn place_lines(label: &Ink, plain: &Reading) -> Vec<Placement> {
    let (counterparts, read) = (plain.counterparts(label), &plain.ink.chars);
    let read_lines: HashSet<&[char]> = plain.ink.by_line(0..read.len()).map(|line| &read[line]).collect();
    let mut taken = vec![false; read.len()];
    let (mut placed, mut unsettled, mut expected) = (Vec::new(), Vec::new(), 0);
    for line in label.by_line(0..label.len()) {
        expected = counterparts[line.clone()].iter().flatten().next().copied().unwrap_or(expected);
        let (chars, extent) = (&label.chars[line.clone()], expected..(expected + line.len()).min(read.len()));
        let likeness = percent(chars.iter().zip(&read[extent.clone()]).filter(|(a, b)| a == b).count(), chars.len());
        // Lines that differ in one digit align well even when swapped, but then each has an exact copy.
        if (likeness == 100 || (likeness >= 85 && !read_lines.contains(chars))) && !taken[expected] {
            taken[extent].fill(true);
            placed.push(Placement { line, start: expected, likeness });
        } else {
            unsettled.push((line, expected));
        }
    }

    let grams = Grams::within(&plain.ink.chars, GRAM, |at| !taken[at]);
    let search = Search { label, prediction: &plain.ink, grams };
    let mut candidates: Vec<_> = (unsettled.into_iter())
        .filter_map(|(line, expected)| Some((search.find(line, expected, &taken)?, expected)))
        .collect();
    candidates.sort_by_key(|(found, _)| (Reverse(found.likeness), Reverse(found.line.len())));
    for (found, expected) in candidates {
        let extent = |found: &Placement| found.start..(found.start + found.line.len()).min(plain.ink.len());
        let contested = taken[extent(&found)].iter().filter(|&&taken| taken).count() * 4 > found.line.len();
        if let Some(found) = if contested { search.find(found.line, expected, &taken) } else { Some(found) } {
            taken[extent(&found)].fill(true);
            placed.push(found);
        }
    }
    placed
}

struct Search<'a> {
    label: &'a Ink,
    prediction: &'a Ink,
    grams: Grams,
}

impl Search<'_> {
    /// Each run of the line votes for where the line would start. Of equal places, the nearest to `expected` wins.
    fn find(&self, line: Range<usize>, expected: usize, taken: &[bool]) -> Option<Placement> {
        let chars = &self.label.chars[line.clone()];
        let mut votes = Vec::new();
        for (offset, run) in chars.windows(GRAM).enumerate() {
            let near = expected.saturating_sub(chars.len());
            let earlier = self.grams.positions(run, 0).take_while(|&at| at < near).take(OCCURRENCES);
            let found = earlier.chain(self.grams.positions(run, near).take(OCCURRENCES));
            votes.extend(found.filter(|&at| !taken[at]).map(|at| (at.saturating_sub(offset), offset)));
        }
        votes.sort_unstable();
        let cluster = |first: usize| {
            let rest = &votes[first..];
            &rest[..rest.partition_point(|vote| vote.0 <= rest[0].0 + DRIFT)]
        };
        let best =
            (0..votes.len()).map(cluster).min_by_key(|votes| (Reverse(votes.len()), votes[0].0.abs_diff(expected)))?;
        let guess = best.iter().min_by_key(|vote| vote.1)?.0;
        let nearby = guess.saturating_sub(DRIFT - 1)..(guess + DRIFT).min(self.prediction.len());
        let exact = |at: usize| self.prediction.chars[at..].starts_with(chars);
        let start = nearby.max_by_key(|&at| (exact(at), self.prediction.seam(at), Reverse(at.abs_diff(guess))))?;

        let likeness = if exact(start) { 100 } else { percent(best.len(), chars.len() + 1 - GRAM).min(99) };
        let whole = likeness == 100 && self.prediction.is_whole_lines(&(start..start + chars.len()));
        (whole || (chars.len() >= TELLING && likeness >= 40)).then_some(Placement { line, start, likeness })
    }
}

/// Cuts the prediction where each placed line starts, and sorts the cuts by the label.
fn rearranged(ink: &Ink, placements: &[Placement]) -> Ink {
    let ends = placements.iter().skip(1).map(|next| next.start).chain([ink.len()]);
    let mut cuts: Vec<_> =
        placements.iter().zip(ends).map(|(found, end)| (found.line.start, found.start..end)).collect();
    cuts.sort_by_key(|cut| cut.0);
    let order: Vec<usize> = (0..placements[0].start).chain(cuts.into_iter().flat_map(|cut| cut.1)).collect();
    Ink {
        chars: order.iter().map(|&at| ink.chars[at]).collect(),
        places: order.iter().map(|&at| ink.places[at]).collect(),
        lines: ink.lines.clone(),
    }
}
