//! Draws a page's regions, with their classes, reading order and rotation.

use super::{Block, bounds};
use crate::canvas::{Canvas, Colour, Face, Style, Text, WHITE, polygon};

const LONG_SIDE: f32 = 1200.0;
const SHORTEST_SIDE: u32 = 32;
const THREAD: Colour = [190, 194, 202];
const TAG: Style = Style::new(Face::Sans, 15.0).bold();
const TAG_MARGIN: f32 = 4.0;

pub(super) fn draw(page: [u32; 2], blocks: &[Block]) -> Canvas {
    let scale = LONG_SIDE / page[0].max(page[1]).max(1) as f32;
    let [width, height] = page.map(|side| ((side as f32 * scale).round() as u32).max(SHORTEST_SIDE));
    let placed = |[x, y]: [f64; 2]| (x as f32 * scale, y as f32 * scale);
    let mut canvas = Canvas::new(width, height, WHITE);

    let centre = |block: &Block| {
        let [from, to] = bounds(&block.outline);
        placed([from[0].midpoint(to[0]), from[1].midpoint(to[1])])
    };
    let centres: Vec<_> = blocks.iter().filter(|block| block.is_read).map(centre).collect();
    centres.windows(2).for_each(|step| canvas.line(step[0], step[1], THREAD, 1.5));

    for block in blocks {
        if let Some(outline) = polygon(&block.outline.iter().copied().map(placed).collect::<Vec<_>>()) {
            canvas.fill(&outline, block.class.kind.colour(), 0.13);
            canvas.stroke(&outline, block.class.kind.colour(), 1.5);
        }
    }

    let mut place = 0;
    for block in blocks {
        place += usize::from(block.is_read);
        let number = if block.is_read { format!("{place} ") } else { String::new() };
        let turn = if block.rotation == 0 { String::new() } else { format!(" {}°", block.rotation) };
        let words = format!("{number}{}{turn}", block.class.name);
        let [from, to] = bounds(&block.outline).map(placed);
        let is_low = to.1 - from.1 < TAG.size * 1.2;
        let tag = Text::line(&words, if is_low { Style { size: 11.0, ..TAG } } else { TAG });
        // A region too narrow for its tag has it beside it, on the side with room.
        let left = match tag.width() + 2.0 * TAG_MARGIN {
            needed if needed <= to.0 - from.0 => from.0 + TAG_MARGIN,
            needed if to.0 + needed <= width as f32 => to.0 + TAG_MARGIN,
            needed => from.0 + TAG_MARGIN - needed,
        };
        let middle = from.1.midpoint(to.1).min(from.1 + tag.height() / 2.0 + 2.0) - 1.0;
        canvas.text(&tag, (left.max(0.0), middle), (0.0, 0.5), 0.0, block.class.kind.colour());
    }
    canvas
}
