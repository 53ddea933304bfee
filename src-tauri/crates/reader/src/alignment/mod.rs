//! Pairs the visible characters of a label with the glyphs of a reading.
//!
//! The label gives the order. It may take the boxes in any order, use part of a box, and skip text on either side. So
//! neither its line breaks nor its order of columns need be the image's.

mod search;
mod steps;

use std::ops::Range;

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use self::search::{Piece, search};
use self::steps::Steps;
use crate::layout::Layout;

/// A longer label is searched for a part at a time, and each part among at most `MOST_GLYPHS` glyphs. So time and
/// memory grow about linearly with a very long page.
const LONGEST_PART: usize = 1500;
const MOST_GLYPHS: usize = 4000;
/// Searches after the first are for what it left over. Their number is limited, in case nearly nothing matches.
const MOST_LATER_SEARCHES: usize = 200;

/// A stretch of the label that lies in one box.
#[derive(Clone, Debug)]
pub(crate) struct Segment {
    /// An index into `Layout::boxes`.
    pub read_box: usize,
    /// The indices of a character of the label and of its glyph, both rising. Never empty. The two may differ, where
    /// one was misread.
    pub pairs: Vec<(usize, usize)>,
    score: i32,
}

impl Segment {
    pub fn label(&self) -> Range<usize> {
        self.pairs[0].0..self.pairs[self.pairs.len() - 1].0 + 1
    }

    pub fn glyphs(&self) -> Range<usize> {
        self.pairs[0].1..self.pairs[self.pairs.len() - 1].1 + 1
    }
}

pub(crate) struct Alignment {
    /// In the label's order.
    pub segments: Vec<Segment>,
    /// For each glyph of each box, whether a segment covers it.
    pub is_used: Vec<Vec<bool>>,
}

impl Alignment {
    pub fn new(layout: &Layout, label: &[char]) -> Self {
        let label: Vec<char> = label.iter().map(|&character| fold(character)).collect();
        let read: Vec<Vec<char>> =
            layout.boxes.iter().map(|it| it.glyphs.iter().map(|glyph| fold(glyph.character)).collect()).collect();
        let steps = Steps::of(layout);
        let is_used = read.iter().map(|glyphs| vec![false; glyphs.len()]).collect();
        let mut alignment = Self { segments: Vec::new(), is_used };
        let place = |alignment: &mut Self, stretch: Range<usize>| {
            for start in stretch.clone().step_by(LONGEST_PART) {
                let part = &label[start..stretch.end.min(start + LONGEST_PART)];
                let pieces = likeliest_pieces(alignment.unused_pieces(&read), part);
                alignment.add(search(layout, &steps, &pieces, part), start);
            }
        };
        place(&mut alignment, 0..label.len());
        // A note in the margin is not worth two jumps to the first search, and a repeated phrase may have lost its box.
        let leftovers = alignment.unplaced(label.len()).into_iter().filter(|stretch| stretch.len() < label.len());
        for stretch in leftovers.take(MOST_LATER_SEARCHES) {
            place(&mut alignment, stretch);
        }
        alignment.join_segments_of_one_box();
        alignment
    }

    /// The runs of glyphs that no segment covers, as a box's index and a range.
    pub fn unused(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        self.is_used.iter().enumerate().flat_map(|(read_box, is_used)| {
            let runs = is_used.chunk_by(|one, other| one == other).scan(0, |end, run| {
                *end += run.len();
                Some((run[0], *end - run.len()..*end))
            });
            runs.filter(|(is_used, _)| !is_used).map(move |(_, glyphs)| (read_box, glyphs))
        })
    }

    fn unused_pieces<'a>(&self, read: &'a [Vec<char>]) -> Vec<Piece<'a>> {
        let piece = |(read_box, glyphs): (usize, Range<usize>)| Piece {
            read_box,
            first_glyph: glyphs.start,
            chars: &read[read_box][glyphs],
        };
        self.unused().map(piece).collect()
    }

    /// The stretches of the label that lie between the segments.
    fn unplaced(&self, length: usize) -> Vec<Range<usize>> {
        let starts = std::iter::once(0).chain(self.segments.iter().map(|segment| segment.label().end));
        let ends = self.segments.iter().map(|segment| segment.label().start).chain([length]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|stretch| !stretch.is_empty()).collect()
    }

    /// Adds the segments of a part of the label that begins at `start`. Of two that share glyphs, the better keeps them.
    fn add(&mut self, mut found: Vec<Segment>, start: usize) {
        found.sort_by_key(|segment| -segment.score);
        for mut segment in found {
            let is_used = &mut self.is_used[segment.read_box];
            let runs = segment.pairs.chunk_by(|one, next| !is_used[one.1..=next.1].contains(&true));
            let free = runs.filter(|run| !is_used[run[0].1]).max_by_key(|run| run.len()).unwrap_or_default();
            if 2 * free.len() > segment.pairs.len() {
                segment.pairs = free.iter().map(|&(at, glyph)| (start + at, glyph)).collect();
                is_used[segment.glyphs()].fill(true);
                self.segments.push(segment);
            }
        }
        self.segments.sort_by_key(|segment| segment.label().start);
    }

    /// Joins the two sides of a long word that only the label or only the image has.
    fn join_segments_of_one_box(&mut self) {
        let is_used = &mut self.is_used;
        self.segments.dedup_by(|later, earlier| {
            let between = earlier.glyphs().end..later.glyphs().start;
            let is_used = &mut is_used[earlier.read_box];
            let continues = later.read_box == earlier.read_box
                && between.start <= between.end
                && !is_used[between.clone()].contains(&true);
            if continues {
                is_used[between].fill(true);
                earlier.pairs.append(&mut later.pairs);
            }
            continues
        });
    }
}

/// The pieces that share the most with a part of the label, up to `MOST_GLYPHS` and in their own order.
fn likeliest_pieces<'a>(mut pieces: Vec<Piece<'a>>, part: &[char]) -> Vec<Piece<'a>> {
    const NGRAM: usize = 4;
    if pieces.iter().map(|piece| piece.chars.len()).sum::<usize>() <= MOST_GLYPHS {
        return pieces;
    }
    let ngrams: FxHashSet<&[char]> = (1..=NGRAM).flat_map(|length| part.windows(length)).collect();
    let percent_missing = |piece: &Piece| {
        let own = piece.chars.windows(NGRAM.min(piece.chars.len()));
        100 * own.clone().filter(|ngram| !ngrams.contains(ngram)).count() / own.len()
    };
    // In steps of a quarter, so that among pieces that fit about equally, those higher on the page come first.
    pieces.sort_by_cached_key(|piece| percent_missing(piece) / 25);
    let mut room = MOST_GLYPHS;
    pieces.retain(|piece| {
        let fits = room > 0;
        room = room.saturating_sub(piece.chars.len());
        fits
    });
    pieces.sort_by_key(|piece| (piece.read_box, piece.first_glyph));
    pieces
}

/// One character for all that look alike, so that they match.
pub(crate) fn fold(character: char) -> char {
    let plain = if character.is_ascii() { character } else { character.nfkd().next().unwrap_or(character) };
    match plain.to_lowercase().next().unwrap_or(plain) {
        '0' => 'o',
        '1' | '|' | 'i' => 'l',
        '‘' | '’' | '`' => '\'',
        '“' | '”' => '"',
        '–' | '—' | '−' => '-',
        '。' => '.',
        other => other,
    }
}
