//! Gives the words that were not read a place between their neighbours.

use super::words::Word;
use super::{Found, Place, Placement};
use crate::alignment::Alignment;
use crate::layout::{Layout, ReadBox};

/// The usual distance between two lines, in heights of their boxes.
const LINE_PITCH: f32 = 1.1;

/// A word that was found, as the neighbour of some that were not. Coordinates are on the page.
#[derive(Clone, Copy)]
struct Neighbour<'a> {
    found: Found,
    word: &'a Word,
    read_box: &'a ReadBox<'a>,
}

impl Neighbour<'_> {
    fn y(&self) -> f32 {
        self.read_box.point(self.found.from)[1]
    }

    /// Where its line of the label would start without indentation, but not far outside its box.
    fn margin(&self) -> f32 {
        /// In cells.
        const DEEPEST_INDENT: f32 = 16.0;
        let by_columns = self.read_box.point(self.found.from)[0] - self.word.columns.start * self.read_box.pitch;
        let left = self.read_box.left()[0];
        if left - by_columns > DEEPEST_INDENT * self.read_box.pitch { left } else { by_columns }
    }
}

/// The places of all the words. `found` must not be empty.
pub(super) fn complete(layout: &Layout, alignment: &Alignment, words: &[Word], found: &[Found]) -> Placement {
    let box_of = |segment: usize| &layout.boxes[alignment.segments[segment].read_box];
    let lines = (0..alignment.segments.len()).map(|segment| box_of(segment).source.outline).collect();
    let mut filler = Filler { layout, placement: Placement { lines, ..Placement::default() } };
    let mut before: Option<Neighbour> = None;
    for &found in found {
        let next = Neighbour { found, word: &words[found.word], read_box: box_of(found.segment) };
        let first_unread = before.map_or(0, |before| before.found.word + 1).min(found.word);
        filler.fill(before, &words[first_unread..found.word], Some(next));
        filler.placement.places.push(Place {
            span: next.word.span.clone(),
            outline: next.read_box.part(found.from, found.to),
            is_exact: found.is_exact,
            line: found.segment,
        });
        before = Some(next);
    }
    filler.fill(before, &words[found[found.len() - 1].word + 1..], None);
    filler.placement
}

struct Filler<'a> {
    layout: &'a Layout<'a>,
    placement: Placement,
}

impl Filler<'_> {
    /// Places the unread words between two neighbours, of which at least one is given.
    fn fill(&mut self, before: Option<Neighbour>, words: &[Word], after: Option<Neighbour>) {
        let Some(nearest) = before.or(after).filter(|_| !words.is_empty()) else { return };
        if let (Some(before), Some(after)) = (before, after)
            && before.found.segment == after.found.segment
        {
            return self.put_on_line(before, words, before.found.to, after.found.from);
        }
        let [tail, middle, head] = split(before, words, after);
        if let Some(before) = before {
            let from = before.found.to;
            self.put_on_line(before, tail, from, from + width_of(tail) * before.read_box.pitch);
        }

        let rows = rows_of(middle, nearest.read_box);
        let usual_step = LINE_PITCH * nearest.read_box.height;
        let even_step = before.zip(after).map(|(before, after)| (after.y() - before.y()) / (rows.len() + 1) as f32);
        let step = even_step.filter(|step| (0.0..3.0 * usual_step).contains(step)).unwrap_or(usual_step);
        let first_y = if before.is_some() { nearest.y() + step } else { nearest.y() - step * rows.len() as f32 };
        for (index, row) in rows.into_iter().enumerate() {
            self.put_on_new_line(nearest, row, first_y + step * index as f32);
        }

        if let Some(after) = after {
            let to = after.found.from;
            self.put_on_line(after, head, to - width_of(head) * after.read_box.pitch, to);
        }
    }

    /// Spreads words between two distances along a neighbour's box. They get at least one cell each.
    fn put_on_line(&mut self, neighbour: Neighbour, words: &[Word], from: f32, to: f32) {
        let ReadBox { pitch, .. } = *neighbour.read_box;
        let cell = (to - from) / width_of(words).max(1.0);
        let mut start = from + cell / 2.0;
        for word in words {
            let width = cell * (word.columns.end - word.columns.start);
            let half = width.max(pitch) / 2.0;
            let outline = neighbour.read_box.part(start + width / 2.0 - half, start + width / 2.0 + half);
            let line = neighbour.found.segment;
            self.placement.places.push(Place { span: word.span.clone(), outline, is_exact: false, line });
            start += width + cell;
        }
    }

    fn put_on_new_line(&mut self, neighbour: Neighbour, words: &[Word], y: f32) {
        let ReadBox { pitch, height, .. } = *neighbour.read_box;
        let first_column = words[0].columns.start;
        let starts_its_row = first_column * pitch < 8.0 * height;
        let origin =
            if starts_its_row { neighbour.margin() } else { neighbour.read_box.left()[0] - first_column * pitch };
        let outline = |from: f32, to: f32| {
            self.layout.axes.outline(origin + from * pitch, y - height / 2.0, origin + to * pitch, y + height / 2.0)
        };
        let line = self.placement.lines.len();
        self.placement.lines.push(outline(first_column, words[words.len() - 1].columns.end));
        for Word { span, columns, .. } in words {
            let outline = outline(columns.start, columns.end);
            self.placement.places.push(Place { span: span.clone(), outline, is_exact: false, line });
        }
    }
}

/// In cells, with one for the gap at each word.
fn width_of(words: &[Word]) -> f32 {
    words.iter().map(|word| word.columns.end - word.columns.start + 1.0).sum()
}

/// The words that continue the line before, those on lines of their own, and those that start the line after.
fn split<'a>(before: Option<Neighbour>, words: &'a [Word], after: Option<Neighbour>) -> [&'a [Word]; 3] {
    /// In cells: how far words may reach past the end of both neighbours' boxes.
    const OVERHANG: f32 = 16.0;
    let boxes = || before.iter().chain(&after).map(|neighbour| neighbour.read_box);
    let left = boxes().map(|read_box| read_box.left()[0]).fold(f32::MAX, f32::min);
    let right = boxes().map(|read_box| read_box.right()[0]).fold(f32::MIN, f32::max);
    let fitting = |words: &mut dyn Iterator<Item = &Word>, neighbour: Neighbour, room: f32| {
        let mut room = room / neighbour.read_box.pitch + OVERHANG;
        let fits = |word: &&Word| {
            room -= word.columns.end - word.columns.start + 1.0;
            word.row == neighbour.word.row && room > 0.0
        };
        words.take_while(fits).count()
    };
    let in_tail = before.map_or(0, |before| fitting(&mut words.iter(), before, right - before.read_box.right()[0]));
    let (tail, rest) = words.split_at(in_tail);
    let in_head = after.map_or(0, |after| fitting(&mut rest.iter().rev(), after, after.read_box.left()[0] - left));
    let (middle, head) = rest.split_at(rest.len() - in_head);
    [tail, middle, head]
}

/// The words line by line. A paragraph is wrapped at about the length of the neighbour's box.
fn rows_of<'a>(words: &'a [Word], neighbour: &ReadBox) -> Vec<&'a [Word]> {
    /// In cells. A line of the label that is shorter than this is not a paragraph.
    const LONGEST_LINE: f32 = 100.0;
    let width = ((neighbour.right()[0] - neighbour.left()[0]) / neighbour.pitch).max(LONGEST_LINE / 3.0);
    let wrapped = |row: &'a [Word]| {
        let is_paragraph = row[row.len() - 1].columns.end > LONGEST_LINE;
        let line_of = move |word: &Word| ((word.columns.start - row[0].columns.start) / width) as usize;
        row.chunk_by(move |one, next| !is_paragraph || line_of(one) == line_of(next))
    };
    words.chunk_by(|one, next| one.row == next.row).flat_map(wrapped).collect()
}
