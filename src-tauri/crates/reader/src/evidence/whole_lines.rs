//! The evidence about whole lines: one that the label dropped, one that is not on the image, and a label of another image.

use std::ops::Range;

use errata_metrics::doubts::counts::Counts;
use errata_metrics::doubts::text::{Gap, Text, similarity, width};
use errata_metrics::doubts::{Assessor, Doubt, DoubtKind, Pixels, indent_like};

use super::habits::rate;
use super::indentation::IndentationEvidence;
use super::placed_label::{Line, PlacedLabel};
use super::reliability::Reliability;
use super::unused_rows::{Position, RowKind, UnusedRow, unused_rows};
use super::{SHARED_EVIDENCE, spelling};
use crate::reading::Reading;
use crate::transcript::transcribe;

/// Log odds, before anything is read, that a label lacks a line at a given place, or has one too many.
const DROPPED_LINE_PRIOR: f64 = -6.0;
const EXTRA_LINE_PRIOR: f64 = -7.5;
/// Log odds that a label is another image's, before anything is read.
const UNRELATED_PRIOR: f64 = -3.0;
/// The log odds that a row near no line of the label belongs in it.
const CHROME_WEIGHT: f64 = -5.0;
/// The log likelihood ratio for a passage that is in no row that the label lacks. It is then a line number, text that the
/// label has elsewhere, or not there at all.
const UNSEEN_WEIGHT: f64 = -6.0;
/// The fraction of a label that must have been read for it to count as mostly read.
const LEAST_AGREEMENT: f64 = 0.7;
/// A label of which less than this was read is unrelated, if both it and the image have this many characters.
const UNRELATED_BELOW: f64 = 0.25;
const SHORTEST_UNRELATED: usize = 12;
/// The detector often misses text with fewer letters and digits than this.
const SHORTEST_SEEN: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Event {
    Line,
    UnusedRow(RowKind),
    /// A stretch of a label that was not read.
    Unread {
        has_room: bool,
        is_short: bool,
    },
    Label,
    UnrelatedLabel,
    /// A label on an image where no text was found.
    BlankImage,
}

pub(super) fn observe(placed: &PlacedLabel) -> Counts<Event> {
    let mut counts =
        Counts::from_iter([Event::Label].into_iter().chain(seems_unrelated(placed).then_some(Event::UnrelatedLabel)));
    counts.add(Event::BlankImage, usize::from(seems_blank(placed)));
    if can_judge_lines(placed) {
        counts.add(Event::Line, placed.lines.len());
        unused_rows(placed)
            .iter()
            .filter_map(|row| row.near)
            .for_each(|(_, kind)| counts.add(Event::UnusedRow(kind), 1));
        unread(placed).for_each(|(_, event)| counts.add(event, 1));
    }
    counts
}

/// Whether a line that was not placed is unlikely to be one that was misread. That is so if most of the label was read,
/// or if the label has all that was read.
fn can_judge_lines(placed: &PlacedLabel) -> bool {
    let glyphs: usize = placed.layout.boxes.iter().map(|read_box| read_box.glyphs.len()).sum();
    let agreed = placed.agreement() * placed.text.len() as f64;
    placed.agreement() >= LEAST_AGREEMENT || glyphs >= SHORTEST_UNRELATED && agreed >= 0.95 * glyphs as f64
}

/// The stretches of the label that were not read, though the reader knows their characters.
fn unread<'a>(placed: &'a PlacedLabel) -> impl Iterator<Item = (Range<usize>, Event)> + 'a {
    let step = placed.line_step();
    let y_of = |line: &Line| line.first_look.read_box.left()[1];
    placed.unplaced().filter(|(_, range)| placed.can_read(&placed.text.chars[range.clone()])).map(
        move |(next, range)| {
            let around = placed.lines[..next].last().zip(placed.lines.get(next));
            let is_own_line = placed.text.starts_line(range.start);
            let has_room = !is_own_line
                || around.is_none_or(|(above, below)| !(0.5..1.4).contains(&((y_of(below) - y_of(above)) / step)));
            let is_short =
                placed.text.chars[range.clone()].iter().filter(|character| character.is_alphanumeric()).count()
                    < SHORTEST_SEEN;
            (range, Event::Unread { has_room, is_short })
        },
    )
}

fn seems_unrelated(placed: &PlacedLabel) -> bool {
    let sure_glyphs =
        placed.layout.boxes.iter().flat_map(|it| &it.glyphs).filter(|glyph| glyph.probability > 0.9).count();
    let all_glyphs: usize = placed.layout.boxes.iter().map(|read_box| read_box.glyphs.len()).sum();
    let known = placed.text.chars.iter().filter(|&&character| placed.can_read(&[character])).count();
    placed.agreement() < UNRELATED_BELOW
        && placed.text.len().min(sure_glyphs) >= SHORTEST_UNRELATED
        && 10 * sure_glyphs >= 8 * all_glyphs
        && 10 * known >= 9 * placed.text.len()
}

/// Whether no text was found, though the label has enough that the detector would not overlook it.
fn seems_blank(placed: &PlacedLabel) -> bool {
    let letters = placed.text.chars.iter().filter(|character| character.is_alphanumeric()).count();
    placed.layout.boxes.is_empty() && letters >= SHORTEST_SEEN && placed.can_read(&placed.text.chars)
}

pub(super) struct LineEvidence<'a> {
    placed: &'a PlacedLabel<'a>,
    counts: &'a Counts<Event>,
    rows: Vec<UnusedRow<'a>>,
    reliability: Reliability,
}

impl<'a> LineEvidence<'a> {
    pub fn new(placed: &'a PlacedLabel<'a>, counts: &'a Counts<Event>, reliability: Reliability) -> Self {
        let rows = if can_judge_lines(placed) { unused_rows(placed) } else { Vec::new() };
        Self { placed, counts, rows, reliability }
    }

    /// How surprising it is that a right label has this event, in nats.
    fn surprise(&self, event: Event, prior: f64) -> f64 {
        -self.reliability.weight * rate(self.counts.others(event), self.counts.get(Event::Line), prior).ln()
    }

    /// The log odds that a row belongs in the label.
    fn odds_of(&self, row: &UnusedRow) -> f64 {
        /// The logs of how seldom a dropped line does not fit, and is not clear.
        const DOES_NOT_FIT: f64 = -2.0;
        const IS_NOT_CLEAR: f64 = -3.5;
        let Some((_, kind)) = row.near else { return CHROME_WEIGHT };
        let prior = if kind.position == Position::Between { 5e-4 } else { 5e-3 };
        let oddness = self.reliability.authority * DOES_NOT_FIT * f64::from(!kind.fits)
            + IS_NOT_CLEAR * f64::from(!kind.is_clear);
        DROPPED_LINE_PRIOR + self.surprise(Event::UnusedRow(kind), prior) + oddness
    }

    /// What the image adds to a doubt of weight `weight` that would add this passage. None where the reader abstains.
    ///
    /// Runs can only say that the text is on the image. Where it lies says whether it belongs in the label.
    pub fn weigh_addition(&self, passage: &[char], weight: f64) -> Option<Pixels> {
        let is_part = |row: &&UnusedRow| {
            let read = Text::new(&row.text(), self.placed.comparison).chars;
            let pairs = read.windows(2).filter(|pair| passage.windows(2).any(|other| other == *pair)).count();
            read.len() >= 3 && 10 * pairs >= 7 * (read.len() - 1) || similarity(&read, passage) > 0.5
        };
        let odds = self.rows.iter().filter(is_part).map(|row| (self.odds_of(row), row));
        let authority = self.reliability.authority;
        let Some((odds, row)) = odds.max_by(|one, other| one.0.total_cmp(&other.0)) else {
            let would_be_seen = self.placed.agreement() >= LEAST_AGREEMENT
                && self.placed.can_read(passage)
                && passage.iter().any(|character| character.is_alphanumeric());
            return would_be_seen.then_some(Pixels { weight: authority * UNSEEN_WEIGHT, outline: None });
        };
        let change = odds + 0.5 * weight.clamp(0.0, 6.0) - weight;
        let by_geometry = if odds > 0.0 { change.max(odds) } else { change.min(0.0) };
        // Where lines lie on no grid, the reader is only one more witness that the text is there.
        let as_witness = SHARED_EVIDENCE * (odds - DROPPED_LINE_PRIOR).max(0.0);
        let change = authority * by_geometry + (1.0 - authority) * as_witness;
        Some(Pixels { weight: change, outline: self.outline_of(row) })
    }

    /// What the image adds to a doubt that the label is another image's.
    pub fn weigh_unrelated(&self) -> Option<f64> {
        /// The log of how seldom most of another image's label is read on this one.
        const READ_BY_CHANCE: f64 = -12.0;
        /// The detector can miss a faint or odd text altogether, however seldom it has in this set.
        const MOST_FOR_BLANK: f64 = 3.5;
        let surprise = |event| -rate(self.counts.others(event), self.counts.get(Event::Label), 5e-3).ln();
        match self.placed.agreement() {
            LEAST_AGREEMENT.. => Some(READ_BY_CHANCE),
            _ if seems_unrelated(self.placed) => Some(surprise(Event::UnrelatedLabel)),
            _ if seems_blank(self.placed) => Some(surprise(Event::BlankImage).min(MOST_FOR_BLANK)),
            _ => None,
        }
    }

    fn outline_of(&self, row: &UnusedRow) -> Option<[[f32; 2]; 4]> {
        let outlines = row.boxes.iter().map(|it| it.outline_of(it.gutter..it.glyphs.len()));
        Some(self.placed.layout.axes.around(outlines)?.0)
    }

    pub fn doubts(&self, assessor: &mut Assessor, indentation: &IndentationEvidence, reading: &Reading) -> Vec<Doubt> {
        let text = self.placed.text;
        // A run that reads the label shows that the text is there, however faint.
        if seems_unrelated(self.placed) || seems_blank(self.placed) && assessor.best_agreement() < UNRELATED_BELOW {
            let read = text.with_own_line_ends(&transcribe(reading).text);
            let pixels = Pixels { weight: self.weigh_unrelated().unwrap_or(0.0), outline: None };
            return vec![
                Doubt::new(DoubtKind::Unrelated, 0..text.source.len(), read, UNRELATED_PRIOR).with_pixels(pixels),
            ];
        }
        if !can_judge_lines(self.placed) {
            return Vec::new();
        }
        let mut doubts = self.dropped_lines(indentation);
        for (range, event) in unread(self.placed) {
            let prior = match event {
                // The detector often misses a lone sign.
                Event::Unread { is_short: true, has_room: true } => continue,
                Event::Unread { has_room: true, .. } => 2e-3,
                _ => 1e-4,
            };
            let (span, alternative) = spelling::deletion(text, &range);
            let runs = assessor.characters(range, &[]).runs;
            let doubt = Doubt::new(DoubtKind::ExtraLine, span, alternative, EXTRA_LINE_PRIOR + runs.min(0.0));
            doubts.push(doubt.with_pixels(Pixels { weight: self.surprise(event, prior), outline: None }));
        }
        doubts
    }

    /// A doubt for each place where rows are missing. Rows that belong at the same place are added together.
    fn dropped_lines(&self, indentation: &IndentationEvidence) -> Vec<Doubt> {
        let mut rows: Vec<&UnusedRow> = self.rows.iter().collect();
        rows.sort_by(|one, other| one.start()[1].total_cmp(&other.start()[1]));
        let mut doubts: Vec<Doubt> = Vec::new();
        for row in rows {
            let Some((at, addition)) = self.addition(row, indentation) else { continue };
            let pixels = Pixels { weight: self.odds_of(row) - DROPPED_LINE_PRIOR, outline: self.outline_of(row) };
            let doubt = Doubt::new(DoubtKind::DroppedLine, at..at, addition, DROPPED_LINE_PRIOR).with_pixels(pixels);
            match doubts
                .iter_mut()
                .find(|earlier| earlier.span == doubt.span && (earlier.weight - doubt.weight).abs() < 1.0)
            {
                Some(earlier) => earlier.alternative += &doubt.alternative,
                None => doubts.push(doubt),
            }
        }
        doubts
    }

    /// The byte of the label at which a row would be added, and the text to add.
    fn addition(&self, row: &UnusedRow, indentation: &IndentationEvidence) -> Option<(usize, String)> {
        let text = self.placed.text;
        let (line, kind) = row.near?;
        let look = &line.first_look;
        let [line_x, line_y] = look.read_box.before(*look.glyphs.first()?);
        let [x, y] = row.start();
        let comes_after = y > line_y || kind.position == Position::Beside;
        let boundary = if comes_after { look.label.end } else { look.label.start };
        let is_in_paragraph = (1..text.len()).contains(&boundary) && !text.gaps[boundary].breaks_line();
        if kind.position == Position::Beside || is_in_paragraph {
            let space = if is_in_paragraph && text.gaps[boundary] == Gap::Tight { "" } else { " " };
            return Some((text.gap_bytes(boundary).start, space.to_owned() + &row.text()));
        }
        let column = width(text.indent(look.label.start)) as f32 + (x - line_x) / look.read_box.pitch;
        let depth = indentation.usual_depth_near(column).filter(|_| indentation.is_recorded()).unwrap_or(0);
        let added = indent_like(text, depth) + &row.text();
        Some(match comes_after {
            true => {
                let gap = text.gap_bytes(boundary);
                (
                    gap.start + text.gap(boundary).find(['\r', '\n']).unwrap_or(gap.len()),
                    text.line_end().to_owned() + &added,
                )
            }
            false => (text.indent_bytes(boundary).start, added + text.line_end()),
        })
    }
}
