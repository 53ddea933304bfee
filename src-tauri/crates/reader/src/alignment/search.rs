//! The best path of a label through the boxes: an edit distance with jumps, found by the Viterbi algorithm.

use super::Segment;
use super::steps::{JUMP, Steps};
use crate::layout::{Layout, ReadBox};

// Scores. Unrelated texts lose about 2 a character along their best alignment, so they are better left unplaced.
const MATCH: i32 = 8;
const MISMATCH: i32 = -5;
/// For a character that only one side has, inside a box.
const GAP: i32 = -6;
/// For a character of the label that is in no box.
const UNPLACED: i32 = -1;
/// The cost of the first box.
const START: i32 = 6;
/// The costs of entering or leaving a box partway: at a wide gap or a line number, at a space, and inside a word.
const CUT_AT_GAP: i32 = 3;
const CUT_AT_SPACE: i32 = 12;
const CUT_IN_WORD: i32 = 18;
const NEVER: i32 = i32::MIN / 2;
const NONE: u32 = u32::MAX;

/// Consecutive glyphs of a box that are still free, folded.
pub(super) struct Piece<'a> {
    pub read_box: usize,
    pub first_glyph: usize,
    pub chars: &'a [char],
}

/// How the path reached a pair of a label's character and a glyph.
#[derive(Clone, Copy)]
enum Move {
    Paired,
    /// Paired, as the first pair in this piece.
    Entered,
    SkippedCharacter,
    SkippedGlyph,
}

/// What is remembered about one piece at one character of the label.
#[derive(Clone, Copy)]
struct Links {
    /// The piece that the best path comes from, if it enters here.
    came_from: u32,
    /// The glyph after which the best path leaves with this character. None if it had left before.
    left_after: u32,
}

/// The segments of the best path, in no particular order. Two of them may use the same glyphs.
pub(super) fn search(layout: &Layout, steps: &Steps, pieces: &[Piece], label: &[char]) -> Vec<Segment> {
    if pieces.is_empty() {
        return Vec::new();
    }
    let mut table = Table::new(layout, steps, pieces, label.len());
    label.iter().enumerate().for_each(|(at, &character)| table.add_row(at, character));
    table.trace(label)
}

struct Table<'a> {
    pieces: &'a [Piece<'a>],
    /// The column of each piece's first glyph.
    columns: Vec<usize>,
    /// For each piece, the costs of cutting it before each glyph and after the last.
    cuts: Vec<Vec<i32>>,
    /// For each piece, the pieces from which it is cheaper than a jump, with their costs.
    sources: Vec<Vec<(usize, i32)>>,
    /// For each glyph, the best score of a path that has reached it.
    scores: Vec<i32>,
    /// For each piece, the best score of a path that has left it and entered no other.
    exits: Vec<i32>,
    moves: Vec<Move>,
    links: Vec<Links>,
}

impl<'a> Table<'a> {
    fn new(layout: &Layout, steps: &Steps, pieces: &'a [Piece<'a>], rows: usize) -> Self {
        let mut width = 0;
        let mut columns = Vec::new();
        let mut sources = vec![Vec::new(); pieces.len()];
        for (from, piece) in pieces.iter().enumerate() {
            columns.push(width);
            width += piece.chars.len();
            for &(read_box, cost) in &steps.0[piece.read_box] {
                let first = pieces.partition_point(|other| other.read_box < read_box);
                let of_that_box = pieces[first..].iter().take_while(|other| other.read_box == read_box).count();
                sources[first..first + of_that_box].iter_mut().for_each(|sources| sources.push((from, cost)));
            }
        }
        Self {
            pieces,
            columns,
            cuts: pieces.iter().map(|piece| cut_costs(&layout.boxes[piece.read_box], piece)).collect(),
            sources,
            scores: vec![NEVER; width],
            exits: vec![NEVER; pieces.len()],
            moves: Vec::with_capacity(rows * width),
            links: Vec::with_capacity(rows * pieces.len()),
        }
    }

    /// The score of the best path that is in no piece, and the last piece that it was in.
    fn best_exit(&self) -> (i32, u32) {
        self.exits
            .iter()
            .zip(0..)
            .fold((NEVER, NONE), |best, (&score, piece)| if score > best.0 { (score, piece) } else { best })
    }

    fn add_row(&mut self, at: usize, character: char) {
        let (best, best_piece) = self.best_exit();
        let started_here = (at as i32 * UNPLACED - START, NONE);
        let from_anywhere = if best - JUMP > started_here.0 { (best - JUMP, best_piece) } else { started_here };
        let entry = |sources: &Vec<(usize, i32)>| {
            let stepped = sources.iter().map(|&(from, cost)| (self.exits[from] - cost, from as u32));
            stepped.fold(from_anywhere, |best, other| if other.0 > best.0 { other } else { best })
        };
        let entries: Vec<(i32, u32)> = self.sources.iter().map(entry).collect();

        for (index, (piece, (entry, came_from))) in self.pieces.iter().zip(entries).enumerate() {
            let scores = &mut self.scores[self.columns[index]..];
            let mut exit = (self.exits[index] + UNPLACED, NONE);
            let mut diagonal = NEVER;
            let mut beside = NEVER;
            let cells = piece.chars.iter().zip(scores).zip(self.cuts[index].windows(2)).zip(0..);
            self.moves.extend(cells.map(|(((&read, score), cuts), glyph)| {
                let pair = if read == character { MATCH } else { MISMATCH };
                let mut best = (diagonal + pair, Move::Paired);
                let others = [
                    (entry - cuts[0] + pair, Move::Entered),
                    (*score + GAP, Move::SkippedCharacter),
                    (beside + GAP, Move::SkippedGlyph),
                ];
                for other in others {
                    best = if other.0 > best.0 { other } else { best };
                }
                diagonal = std::mem::replace(score, best.0);
                beside = best.0;
                exit = if best.0 - cuts[1] > exit.0 { (best.0 - cuts[1], glyph) } else { exit };
                best.1
            }));
            self.exits[index] = exit.0;
            self.links.push(Links { came_from, left_after: exit.1 });
        }
    }

    fn trace(&self, label: &[char]) -> Vec<Segment> {
        let (best, mut index) = self.best_exit();
        let mut segments = Vec::new();
        if best <= label.len() as i32 * UNPLACED {
            return segments;
        }
        let links = |at: usize, index: u32| self.links[at * self.pieces.len() + index as usize];
        let mut at = label.len();
        while index != NONE {
            at -= 1;
            let last_glyph = links(at, index).left_after;
            if last_glyph != NONE {
                let segment = self.trace_in_piece(label, index as usize, at, last_glyph as usize);
                at = segment.label().start;
                index = links(at, index).came_from;
                segments.push(segment);
            }
        }
        segments
    }

    /// Follows the path back from where it left a piece to where it entered.
    fn trace_in_piece(&self, label: &[char], index: usize, mut at: usize, mut glyph: usize) -> Segment {
        let piece = &self.pieces[index];
        let mut segment = Segment { read_box: piece.read_box, pairs: Vec::new(), score: 0 };
        loop {
            let step = self.moves[at * self.scores.len() + self.columns[index] + glyph];
            if let Move::Paired | Move::Entered = step {
                segment.pairs.push((at, piece.first_glyph + glyph));
                segment.score += if piece.chars[glyph] == label[at] { MATCH } else { MISMATCH };
            }
            match step {
                Move::Entered => break,
                Move::Paired => (at, glyph) = (at - 1, glyph - 1),
                Move::SkippedCharacter => at -= 1,
                Move::SkippedGlyph => glyph -= 1,
            }
        }
        segment.pairs.reverse();
        segment
    }
}

fn cut_costs(read_box: &ReadBox, piece: &Piece) -> Vec<i32> {
    let count = piece.chars.len();
    let cost = |at: usize| {
        let glyph = piece.first_glyph + at;
        let by_skipping = -GAP * at.min(count - at) as i32;
        by_skipping.min(match read_box.glyphs.get(glyph) {
            None => 0,
            Some(_) if glyph == read_box.gutter || read_box.gap_before(glyph) > 1.8 => CUT_AT_GAP,
            Some(next) if next.follows_space => CUT_AT_SPACE,
            Some(_) => CUT_IN_WORD,
        })
    };
    (0..=count).map(cost).collect()
}
