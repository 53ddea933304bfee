//! Finds an editor's line numbers, which labels leave out.

use crate::layout::ReadBox;

const MOST_DIGITS: usize = 5;
/// How many other line numbers must agree with one.
const LEAST_NEIGHBOURS: usize = 2;
/// How far up and down the list of numbers those are looked for.
const REACH: usize = 24;

/// An integer at the start of a box.
struct Number {
    read_box: usize,
    digits: usize,
    value: i32,
    /// On the page.
    left: f32,
    right: f32,
    y: f32,
    height: f32,
}

impl Number {
    fn leading(index: usize, read_box: &ReadBox) -> Option<Self> {
        let glyphs = &read_box.glyphs;
        let is_apart = |at: usize| at > 0 && (glyphs[at].follows_space || read_box.gap_before(at) > 0.7);
        let digits = (0..glyphs.len()).take_while(|&at| glyphs[at].character.is_ascii_digit() && !is_apart(at)).count();
        let stands_alone = digits == glyphs.len() || is_apart(digits);
        if !(1..=MOST_DIGITS).contains(&digits) || !stands_alone {
            return None;
        }
        let [left, y] = read_box.left();
        let value = read_box.text_of(0..digits).parse().ok()?;
        Some(Self {
            read_box: index,
            digits,
            value,
            left,
            right: read_box.after(digits - 1)[0],
            y,
            height: read_box.height,
        })
    }

    /// Whether the other is in the same column, and about as many lines away as their values differ.
    fn agrees_with(&self, other: &Self) -> bool {
        let lines = other.value - self.value;
        let height = self.height.max(other.height);
        let offset = (self.left - other.left).abs().min((self.right - other.right).abs());
        let heights_per_line = (other.y - self.y) / height / lines as f32;
        (1..=3).contains(&lines.abs()) && offset < 0.8 * height && (0.5..2.5).contains(&heights_per_line)
    }
}

/// Sets `gutter` in the boxes that start with a line number. They must be sorted from top to bottom.
pub(crate) fn mark(boxes: &mut [ReadBox]) {
    let numbers: Vec<Number> =
        boxes.iter().enumerate().filter_map(|(index, read_box)| Number::leading(index, read_box)).collect();
    for (index, number) in numbers.iter().enumerate() {
        let nearby = &numbers[index.saturating_sub(REACH)..numbers.len().min(index + REACH)];
        if nearby.iter().filter(|other| number.agrees_with(other)).count() >= LEAST_NEIGHBOURS {
            boxes[number.read_box].gutter = number.digits;
        }
    }
}
