//! The evidence about indentation: where each line starts, compared with the lines around it.

use errata_metrics::doubts::counts::Counts;
use errata_metrics::doubts::text::{TAB_WIDTH, width};
use errata_metrics::doubts::{Assessor, Doubt, DoubtKind, Pixels, indent_like};

use super::combined;
use super::habits::rate;
use super::placed_label::PlacedLabel;
use crate::geometry::median;

/// How many lines around one it is compared with.
const NEIGHBOURS: usize = 4;
/// Offsets are counted in steps of half a column, up to this many steps.
const MOST_STEPS: usize = 16;
/// A line counts as being as far off as another if its offset is at least this fraction of the other's.
const AS_FAR: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Event {
    /// A line that is at least this many steps off. At 0, that is every line.
    Off(usize),
    IndentedLine,
}

/// A line of the label whose first character was read.
struct Start {
    /// Its first visible character.
    at: usize,
    depth: usize,
    x: f32,
    pitch: f32,
    /// How many columns further right it starts than the label says.
    offset: f32,
}

fn starts(placed: &PlacedLabel) -> Vec<Start> {
    let text = placed.text;
    let mut starts: Vec<Start> = Vec::new();
    for look in placed.lines.iter().map(|line| &line.first_look) {
        let at = look.label.start;
        let begins_alike =
            look.hunks.first().is_none_or(|hunk| hunk.left.start > at || hunk.left.len() == hunk.right.len());
        let is_after_indent = text.indent_bytes(at).end == text.gap_bytes(at).end;
        if let Some(&glyph) = look.glyphs.first().filter(|_| begins_alike && is_after_indent) {
            let (x, pitch) = (look.read_box.before(glyph)[0], look.read_box.pitch);
            starts.push(Start { at, depth: width(text.indent(at)), x, pitch, offset: 0.0 });
        }
    }
    if starts.len() < 3 {
        return Vec::new();
    }
    let column = column_width(&starts);
    let margins: Vec<f32> = starts.iter().map(|start| start.x / column - start.depth as f32).collect();
    for (index, start) in starts.iter_mut().enumerate() {
        let first = index.saturating_sub(NEIGHBOURS / 2).min(margins.len().saturating_sub(NEIGHBOURS + 1));
        let around = (first..margins.len().min(first + NEIGHBOURS + 1)).filter(|&other| other != index);
        let mut offsets: Vec<f32> = around.map(|other| margins[index] - margins[other]).collect();
        offsets.sort_by(f32::total_cmp);
        // Of the middle two, the one nearer to 0. So a line is off only if it is off from most of its neighbours.
        start.offset = 0.0_f32.clamp(offsets[(offsets.len() - 1) / 2], offsets[offsets.len() / 2]);
    }
    starts
}

/// The width of one column of indentation: a cell, unless the steps between lines clearly say otherwise.
fn column_width(starts: &[Start]) -> f32 {
    let pitch = median(starts.iter().map(|start| start.pitch)).unwrap_or(1.0);
    let steps = starts.windows(2).filter(|pair| pair[0].depth != pair[1].depth);
    let widths: Vec<f32> =
        steps.map(|pair| (pair[1].x - pair[0].x) / (pair[1].depth as f32 - pair[0].depth as f32)).collect();
    match median(widths.iter().copied()) {
        Some(width) if widths.len() >= 3 && width > 0.2 * pitch && (width / pitch - 1.0).abs() > 0.15 => width,
        _ => pitch,
    }
}

fn steps_in(offset: f32) -> usize {
    ((2.0 * offset.abs()) as usize).min(MOST_STEPS)
}

pub(super) fn observe(placed: &PlacedLabel) -> Counts<Event> {
    let events = |start: Start| {
        (0..=steps_in(start.offset)).map(Event::Off).chain((start.depth > 0).then_some(Event::IndentedLine))
    };
    starts(placed).into_iter().flat_map(events).collect()
}

pub(super) struct IndentationEvidence<'a> {
    placed: &'a PlacedLabel<'a>,
    counts: &'a Counts<Event>,
    starts: Vec<Start>,
    factor: f64,
}

impl<'a> IndentationEvidence<'a> {
    pub fn new(placed: &'a PlacedLabel<'a>, counts: &'a Counts<Event>, factor: f64) -> Self {
        Self { placed, counts, starts: starts(placed), factor }
    }

    /// The log likelihood ratio for another depth of the line whose first character is at `at`.
    pub fn weigh(&self, at: usize, depth: usize) -> Option<f64> {
        let start = self.starts.iter().find(|start| start.at == at)?;
        let chance = |offset: f32| {
            let steps = steps_in(AS_FAR * offset);
            let own = f64::from(steps <= steps_in(start.offset));
            let count = (self.counts.get(Event::Off(steps)) - own).max(0.0);
            rate(count, self.counts.others(Event::Off(0)), 0.2_f64.powi(steps as i32).max(1e-3))
        };
        let moved = depth as f32 - start.depth as f32;
        Some(self.factor * (chance(start.offset - moved) / chance(start.offset)).ln())
    }

    /// Whether the set's labels keep indentation at all.
    pub fn is_recorded(&self) -> bool {
        self.counts.get(Event::IndentedLine) > 0.1 * self.counts.get(Event::Off(0))
    }

    /// A doubt for each line that is over a column off.
    pub fn doubts(&self, assessor: &Assessor) -> Vec<Doubt> {
        let text = self.placed.text;
        let doubt = |start: &Start| {
            let depth =
                self.usual_depth_near(start.depth as f32 + start.offset).filter(|&depth| depth != start.depth)?;
            let pixels = Pixels { weight: self.weigh(start.at, depth)?, outline: None };
            let assessment = assessor.depth(start.at, depth);
            Some(combined(
                DoubtKind::Indentation,
                text.indent_bytes(start.at),
                indent_like(text, depth),
                assessment,
                pixels,
            ))
        };
        self.starts.iter().filter(|start| self.is_recorded() && start.offset.abs() > 1.0).filter_map(doubt).collect()
    }

    /// The depth for a line that starts at this column. None if that is left of the margin.
    pub fn usual_depth_near(&self, column: f32) -> Option<usize> {
        let level = (column / TAB_WIDTH as f32).round().max(0.0) as usize * TAB_WIDTH;
        let distance = |depth: &usize| (*depth as f32 - column).abs();
        let usual = self.starts.iter().map(|start| start.depth).chain([level]);
        let nearest = usual.min_by(|one, other| distance(one).total_cmp(&distance(other)));
        nearest.filter(|depth| distance(depth) < 1.0).or((column > 0.0).then(|| column.round() as usize))
    }
}
