//! A character-level diff for people to read and take hunks from.
//!
//! Lines are paired first, so that a dropped line is not explained with letters of its neighbours. Characters are
//! then aligned within each block of lines.

use std::collections::HashMap;
use std::ops::Range;

use rapidfuzz::distance::levenshtein::BatchComparator;
use serde::Serialize;
use ts_rs::TS;

use crate::align::{self, Change, Op};
use crate::canonical::{composed, joins_previous};
use crate::distance::edits;

const NEWLINE: u32 = '\n' as u32;
/// Past this product of lengths, a block is aligned without pairing its lines.
const PAIRING_BUDGET: usize = 1 << 24;

/// A stretch of both texts. The two sides are equal where the texts agree; otherwise it is a hunk.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Piece {
    pub left: String,
    pub right: String,
    /// The sides differ only in ways that the comparison rules ignore, or are canonically equal.
    pub ignored: bool,
}

/// The diff of two texts. Joining the pieces' `left` sides gives `left` back byte for byte, and likewise for `right`.
///
/// Hunks can follow each other directly: whole lines that one side lacks are a piece of their own, and so is a CRLF
/// against an LF. A character that the two sides spell in canonically equal ways is an ignored piece.
pub fn diff(left: &str, right: &str) -> Vec<Piece> {
    let mut cluster_keys = HashMap::new();
    let (left, right) = (Side::new(left, &mut cluster_keys), Side::new(right, &mut cluster_keys));
    let texts = Texts { left: &left, right: &right };
    let (left_len, right_len) = (left.keys.len(), right.keys.len());
    let (left_end, right_end) = align::first_copy(&left.keys, &right.keys).unwrap_or((left_len, right_len));

    let mut hunks: Vec<Change> = Vec::new();
    for hunk in texts.blocks(left_end, right_end).iter().flat_map(|block| texts.hunks(block)) {
        let between_lines = left.starts_line(hunk.left.start) && right.starts_line(hunk.right.start);
        match hunks.last_mut() {
            Some(last) if last.left.end == hunk.left.start && !between_lines => *last = joined(last, &hunk),
            _ => hunks.push(hunk),
        }
    }
    hunks.push(Change { left: left_end..left_len, right: right_end..right_len });
    texts.pieces(&hunks)
}

/// One text as grapheme clusters, each with a numeric key. CRLF has the key of LF, and canonically equal clusters have
/// the same key.
struct Side<'a> {
    text: &'a str,
    keys: Vec<u32>,
    /// Where each character starts in `text`, and where the last one ends.
    offsets: Vec<usize>,
    /// How many characters before each offset are not white space.
    visible_before: Vec<usize>,
}

impl<'a> Side<'a> {
    fn new(text: &'a str, cluster_keys: &mut HashMap<String, u32>) -> Self {
        let mut side = Side { text, keys: Vec::new(), offsets: vec![0], visible_before: vec![0] };
        let mut chars = text.char_indices().peekable();
        let mut visible = 0;
        while let Some((start, first)) = chars.next() {
            let mut last = first;
            while let Some((_, next)) = chars.next_if(|&(_, next)| is_same_grapheme(last, next)) {
                last = next;
            }
            let end = chars.peek().map_or(text.len(), |&(at, _)| at);
            let unused = u32::from(char::MAX) + 1 + cluster_keys.len() as u32;
            let character = composed(&text[start..end]);
            side.keys.push(match character.parse::<char>() {
                Ok(single) => single.into(),
                _ if character == "\r\n" => NEWLINE,
                _ => *cluster_keys.entry(character.into_owned()).or_insert(unused),
            });
            visible += usize::from(!first.is_whitespace());
            side.offsets.push(end);
            side.visible_before.push(visible);
        }
        side
    }

    fn slice(&self, range: Range<usize>) -> &'a str {
        &self.text[self.offsets[range.start]..self.offsets[range.end]]
    }

    fn visible_count(&self, range: &Range<usize>) -> usize {
        self.visible_before[range.end] - self.visible_before[range.start]
    }

    fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.keys[at - 1] == NEWLINE
    }

    /// The lines of a range, each with its line end.
    fn lines(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let mut end = range.start;
        let advance = |line: &[u32]| {
            end += line.len();
            end - line.len()..end
        };
        self.keys[range].split_inclusive(|&key| key == NEWLINE).map(advance).collect()
    }

    /// How good a place this is for a hunk to start or end: best at a line's start, and worst inside a word.
    fn boundary_score(&self, at: usize) -> u8 {
        let in_word =
            |at: usize| self.keys.get(at).and_then(|&key| char::from_u32(key)).is_some_and(char::is_alphanumeric);
        if self.starts_line(at) { 3 } else { u8::from(!(in_word(at - 1) && in_word(at))) }
    }
}

/// Whether `next` is drawn as part of the same character as `last`.
fn is_same_grapheme(last: char, next: char) -> bool {
    const JOINER: char = '\u{200d}';
    if next < '\u{300}' || last.is_control() {
        return (last, next) == ('\r', '\n');
    }
    let skin_tone = matches!(next, '\u{1f3fb}'..='\u{1f3ff}');
    // The Indic blocks share one layout, with their spacing vowel signs at these places.
    let vowel_sign =
        matches!(next, '\u{900}'..='\u{d7f}') && matches!(u32::from(next) & 0x7f, 0x02..=0x03 | 0x3e..=0x4c);
    // The standard library has no test for a combining mark. But it escapes one that stands alone, and not one after a
    // letter.
    let combining = next.escape_debug().len() > 1 && format!("a{next}").escape_debug().count() == 2;
    last == JOINER || next == JOINER || skin_tone || vowel_sign || combining || joins_previous(next)
}

fn joined(first: &Change, last: &Change) -> Change {
    Change { left: first.left.start..last.left.end, right: first.right.start..last.right.end }
}

fn cells(block: &Change) -> usize {
    block.left.len().saturating_mul(block.right.len())
}

struct Texts<'a> {
    left: &'a Side<'a>,
    right: &'a Side<'a>,
}

impl Texts<'_> {
    /// Splits the texts, up to the given ends, into blocks of whole lines. Outside these blocks the texts are equal.
    fn blocks(&self, left_end: usize, right_end: usize) -> Vec<Change> {
        let (ours, theirs) = (self.left.lines(0..left_end), self.right.lines(0..right_end));
        let [our_keys, their_keys] = [(self.left, &ours), (self.right, &theirs)]
            .map(|(side, lines)| lines.iter().map(|line| &side.keys[line.clone()]).collect::<Vec<_>>());
        let mut blocks = Vec::new();
        let mut i = 0;
        let mut j = 0;
        for step in align::align(&our_keys, &their_keys).iter().filter(|step| step.op == Op::Equal) {
            let left = ours[step.left.start].start..ours[step.left.end - 1].end;
            let right = theirs[step.right.start].start..theirs[step.right.end - 1].end;
            // A blank line or a lone brace is equal to too many other lines to show where the texts line up.
            if self.left.visible_count(&left) >= 4 {
                blocks.extend(self.split(Change { left: i..left.start, right: j..right.start }));
                (i, j) = (left.end, right.end);
            }
        }
        blocks.extend(self.split(Change { left: i..left_end, right: j..right_end }));
        blocks
    }

    /// Cuts a block into pairs of similar lines and the stretches between them.
    fn split(&self, block: Change) -> Vec<Change> {
        if cells(&block) == 0 || cells(&block) > PAIRING_BUDGET {
            return vec![block];
        }
        let mut parts = Vec::new();
        let mut i = block.left.start;
        let mut j = block.right.start;
        for pair in self.similar_lines(&block) {
            parts.push(Change { left: i..pair.left.start, right: j..pair.right.start });
            (i, j) = (pair.left.end, pair.right.end);
            parts.push(pair);
        }
        parts.push(Change { left: i..block.left.end, right: j..block.right.end });

        // Where a line was split or two were joined, neighbouring parts have far fewer edits together than apart.
        let mut kept: Vec<(Change, usize)> = Vec::new();
        for mut part in parts.into_iter().filter(|part| !part.left.is_empty() || !part.right.is_empty()) {
            let mut edits = self.distance(&part);
            while let Some((before, edits_before)) = kept.last() {
                let both = joined(before, &part);
                let together = self.distance(&both);
                if together * 4 >= (edits_before + edits) * 3 {
                    break;
                }
                (part, edits) = (both, together);
                kept.pop();
            }
            kept.push((part, edits));
        }
        kept.into_iter().map(|(part, _)| part).collect()
    }

    /// The pairing of lines, in order, that matches the most characters. Paired lines are at least half alike.
    fn similar_lines(&self, block: &Change) -> Vec<Change> {
        let (ours, theirs) = (self.left.lines(block.left.clone()), self.right.lines(block.right.clone()));
        if ours.len() * theirs.len() > PAIRING_BUDGET >> 8 {
            return Vec::new();
        }
        let [our_visible, their_visible] = [(self.left, &ours), (self.right, &theirs)].map(|(side, lines)| {
            let visible_keys = |line: &Range<usize>| {
                line.clone().filter(|&at| side.visible_count(&(at..at + 1)) > 0).map(|at| side.keys[at]).collect()
            };
            lines.iter().map(visible_keys).collect::<Vec<Vec<u32>>>()
        });
        let mut best = vec![vec![0; theirs.len() + 1]; ours.len() + 1];
        for (i, line) in our_visible.iter().enumerate() {
            let comparator = BatchComparator::new(line.iter().copied());
            for (j, other) in their_visible.iter().enumerate() {
                let longer = line.len().max(other.len());
                let matched = longer - comparator.distance(other.iter().copied());
                let paired = if matched * 2 >= longer { best[i][j] + matched } else { 0 };
                best[i + 1][j + 1] = paired.max(best[i][j + 1]).max(best[i + 1][j]);
            }
        }
        let mut pairs = Vec::new();
        let mut i = ours.len();
        let mut j = theirs.len();
        while best[i][j] > 0 {
            if best[i][j] == best[i][j - 1] {
                j -= 1;
            } else if best[i][j] == best[i - 1][j] {
                i -= 1;
            } else {
                (i, j) = (i - 1, j - 1);
                pairs.push(Change { left: ours[i].clone(), right: theirs[j].clone() });
            }
        }
        pairs.reverse();
        pairs
    }

    fn keys(&self, block: &Change) -> (&[u32], &[u32]) {
        (&self.left.keys[block.left.clone()], &self.right.keys[block.right.clone()])
    }

    fn distance(&self, block: &Change) -> usize {
        let (left, right) = self.keys(block);
        edits(left, right) as usize
    }

    fn hunks(&self, block: &Change) -> Vec<Change> {
        let (left, right) = self.keys(block);
        let placed = |change: &Change| Change {
            left: block.left.start + change.left.start..block.left.start + change.left.end,
            right: block.right.start + change.right.start..block.right.start + change.right.end,
        };
        let mut changes = align::changes(&align::align(left, right));
        align::slide_gaps(&mut changes, left, right, |gap| {
            let gap = placed(gap);
            let (side, range) = if gap.right.is_empty() { (self.left, gap.left) } else { (self.right, gap.right) };
            side.boundary_score(range.start) + side.boundary_score(range.end)
        });
        // Only visible characters count towards a hunk's size, or lost indentation would merge the short lines between
        // hunks.
        let size = |hunk: &Change| self.left.visible_count(&hunk.left).max(self.right.visible_count(&hunk.right));
        align::merge_nearby_changes(changes.iter().map(placed).collect(), size)
    }

    fn pieces(&self, hunks: &[Change]) -> Vec<Piece> {
        let mut pieces = Vec::new();
        let mut push = |left: Range<usize>, right: Range<usize>| {
            if !left.is_empty() || !right.is_empty() {
                let (left, right) = (self.left.slice(left), self.right.slice(right));
                let ignored = left != right && composed(left) == composed(right);
                pieces.push(Piece { left: left.into(), right: right.into(), ignored });
            }
        };
        let (mut i, mut j) = (0, 0);
        for hunk in hunks {
            for (ours, theirs) in (i..hunk.left.start).zip(j..hunk.right.start) {
                let is_spelt_otherwise = self.left.slice(ours..ours + 1) != self.right.slice(theirs..theirs + 1);
                if is_spelt_otherwise {
                    push(i..ours, j..theirs);
                    (i, j) = (ours + 1, theirs + 1);
                    push(ours..i, theirs..j);
                }
            }
            push(i..hunk.left.start, j..hunk.right.start);
            push(hunk.left.clone(), hunk.right.clone());
            (i, j) = (hunk.left.end, hunk.right.end);
        }
        pieces
    }
}
