//! Puts a prediction's lines back in the label's order, so that a moved line is neither missing nor invented.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;

use super::ngrams::{NGrams, percent};
use super::visible::VisibleChars;
use crate::align::{self, Change};

const NGRAM_LENGTH: usize = 3;
/// How far misreadings may shift the parts of one line against each other.
const DRIFT: usize = 3;
/// How many occurrences of an n-gram are looked at, on each side of where it was expected.
const OCCURRENCES: usize = 8;
/// A shorter line resembles too many others, so it counts as moved only where it is found exactly and whole.
const SHORTEST_DISTINCT_LINE: usize = 8;

/// A prediction in the label's order, aligned with it.
pub struct AlignedPrediction {
    pub visible: VisibleChars,
    pub changes: Vec<Change>,
    pub moved_lines: usize,
}

/// Where a line of the label starts in the prediction.
struct Placement {
    line: Range<usize>,
    start: usize,
    /// The percentage of the line that is there.
    percent_alike: usize,
}

/// Aligns a prediction with the label, after moving its lines back if they are out of order.
pub fn restore(label: &VisibleChars, prediction: VisibleChars) -> AlignedPrediction {
    let unmoved = align_with(label, prediction);
    if unmoved.changes.is_empty() || label.lines.len() < 2 {
        return unmoved;
    }
    let mut placements = place_lines(label, &unmoved);
    placements.sort_by_key(|placement| (placement.start, placement.line.start));
    let in_order = align::longest_increasing(&placements.iter().map(|found| found.line.start).collect::<Vec<_>>());
    let moved: Vec<_> = (0..placements.len()).filter(|at| in_order.binary_search(at).is_err()).collect();
    if moved.is_empty() {
        return unmoved;
    }

    // A line can look like another by chance. Accept the moves only if undoing them matches clearly more of the label.
    let restored = align_with(label, rearranged(&unmoved.visible, &placements));
    let inexact = moved.iter().map(|&at| &placements[at]).filter(|found| found.percent_alike < 100);
    let margin = inexact.map(|found| found.line.len()).sum::<usize>() / 3;
    if restored.unmatched() + margin < unmoved.unmatched() {
        AlignedPrediction { moved_lines: moved.len(), ..restored }
    } else {
        unmoved
    }
}

impl AlignedPrediction {
    fn unmatched(&self) -> usize {
        self.changes.iter().map(|change| change.left.len()).sum()
    }

    /// For each character of the label, the one that stands for it in the prediction, if any.
    pub fn counterparts(&self, label: &VisibleChars) -> Vec<Option<usize>> {
        let mut found = Vec::with_capacity(label.len());
        let mut next = 0;
        for change in &self.changes {
            found.extend((next..change.right.start).map(Some));
            if change.left.len() == change.right.len() && change.left.len() < SHORTEST_DISTINCT_LINE {
                found.extend(change.right.clone().map(Some));
            }
            found.resize(change.left.end, None);
            next = change.right.end;
        }
        found.extend((next..self.visible.len()).map(Some));
        found
    }
}

fn align_with(label: &VisibleChars, visible: VisibleChars) -> AlignedPrediction {
    let mut changes = align::changes(&align::align(&label.chars, &visible.chars));
    align::slide_gaps(&mut changes, &label.chars, &visible.chars, |gap| {
        let (side, range) = if gap.right.is_empty() { (label, &gap.left) } else { (&visible, &gap.right) };
        side.boundary_score(range.start) + side.boundary_score(range.end)
    });
    // Whole lines that one side lacks have size 0, so that they are not merged with a small change beside them.
    let changes = align::merge_nearby_changes(changes, |change| {
        let whole = (change.right.is_empty() && label.is_whole_lines(&change.left))
            || (change.left.is_empty() && visible.is_whole_lines(&change.right));
        if whole { 0 } else { change.left.len().max(change.right.len()) }
    });
    AlignedPrediction { visible, changes, moved_lines: 0 }
}

/// Finds where each line of the label is in the prediction. Lines that aligned well stay where they are. The others are
/// searched for in the remaining text, best match first.
fn place_lines(label: &VisibleChars, unmoved: &AlignedPrediction) -> Vec<Placement> {
    let counterparts = unmoved.counterparts(label);
    let read = &unmoved.visible.chars;
    let read_lines: HashSet<&[char]> = unmoved.visible.by_line(0..read.len()).map(|line| &read[line]).collect();
    let mut taken = vec![false; read.len()];
    let mut placed = Vec::new();
    let mut unplaced = Vec::new();
    let mut expected = 0;
    for line in label.by_line(0..label.len()) {
        expected = counterparts[line.clone()].iter().flatten().next().copied().unwrap_or(expected);
        let chars = &label.chars[line.clone()];
        let extent = expected..(expected + line.len()).min(read.len());
        let percent_alike =
            percent(chars.iter().zip(&read[extent.clone()]).filter(|(a, b)| a == b).count(), chars.len());
        // Lines that differ in one digit align well even when swapped, but then each has an exact copy.
        if (percent_alike == 100 || (percent_alike >= 85 && !read_lines.contains(chars))) && !taken[expected] {
            taken[extent].fill(true);
            placed.push(Placement { line, start: expected, percent_alike });
        } else {
            unplaced.push((line, expected));
        }
    }

    let ngrams = NGrams::within(&unmoved.visible.chars, NGRAM_LENGTH, |at| !taken[at]);
    let search = Search { label, prediction: &unmoved.visible, ngrams };
    let mut candidates: Vec<_> = (unplaced.into_iter())
        .filter_map(|(line, expected)| Some((search.find(line, expected, &taken)?, expected)))
        .collect();
    candidates.sort_by_key(|(found, _)| (Reverse(found.percent_alike), Reverse(found.line.len())));
    for (found, expected) in candidates {
        let extent = |found: &Placement| found.start..(found.start + found.line.len()).min(unmoved.visible.len());
        let contested = taken[extent(&found)].iter().filter(|&&taken| taken).count() * 4 > found.line.len();
        if let Some(found) = if contested { search.find(found.line, expected, &taken) } else { Some(found) } {
            taken[extent(&found)].fill(true);
            placed.push(found);
        }
    }
    placed
}

struct Search<'a> {
    label: &'a VisibleChars,
    prediction: &'a VisibleChars,
    ngrams: NGrams,
}

impl Search<'_> {
    /// Finds a line in the prediction. Each of its n-grams votes for where the line starts, and a tie goes to the place
    /// nearest to `expected`.
    fn find(&self, line: Range<usize>, expected: usize, taken: &[bool]) -> Option<Placement> {
        let chars = &self.label.chars[line.clone()];
        let mut votes = Vec::new();
        for (offset, ngram) in chars.windows(NGRAM_LENGTH).enumerate() {
            let near = expected.saturating_sub(chars.len());
            let earlier = self.ngrams.positions(ngram, 0).take_while(|&at| at < near).take(OCCURRENCES);
            let found = earlier.chain(self.ngrams.positions(ngram, near).take(OCCURRENCES));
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
        let start =
            nearby.max_by_key(|&at| (exact(at), self.prediction.boundary_score(at), Reverse(at.abs_diff(guess))))?;

        let percent_alike =
            if exact(start) { 100 } else { percent(best.len(), chars.len() + 1 - NGRAM_LENGTH).min(99) };
        let whole = percent_alike == 100 && self.prediction.is_whole_lines(&(start..start + chars.len()));
        (whole || (chars.len() >= SHORTEST_DISTINCT_LINE && percent_alike >= 40)).then_some(Placement {
            line,
            start,
            percent_alike,
        })
    }
}

/// Cuts the prediction where each placed line starts, and sorts the cuts by the label.
fn rearranged(visible: &VisibleChars, placements: &[Placement]) -> VisibleChars {
    let ends = placements.iter().skip(1).map(|next| next.start).chain([visible.len()]);
    let mut cuts: Vec<_> =
        placements.iter().zip(ends).map(|(found, end)| (found.line.start, found.start..end)).collect();
    cuts.sort_by_key(|cut| cut.0);
    let order: Vec<usize> = (0..placements[0].start).chain(cuts.into_iter().flat_map(|cut| cut.1)).collect();
    VisibleChars {
        chars: order.iter().map(|&at| visible.chars[at]).collect(),
        places: order.iter().map(|&at| visible.places[at]).collect(),
        lines: visible.lines.clone(),
    }
}
