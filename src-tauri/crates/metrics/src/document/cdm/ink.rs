//! The ink bounds of a drawing instruction, from the fonts' metrics.

use ratex_font::FontId;
use ratex_types::color::Color;
use ratex_types::display_item::DisplayItem;
use ratex_types::path_command::PathCommand;

use super::vocabulary::is_cjk;

/// Left, top, right and bottom.
pub type Bounds = [f64; 4];

/// The height of an accent's ink, in em. Its metrics reach down to the baseline, but only the top is drawn.
const ACCENT_HEIGHT: f64 = 0.15;
const ACCENTS: &str = "^~¨ˆˇˉˊˋ˘˙˚˜";

pub struct Ink {
    pub colour: Color,
    /// In em.
    pub bounds: Bounds,
    pub character: Option<char>,
}

pub fn union(a: Bounds, b: Bounds) -> Bounds {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

pub fn ink(item: &DisplayItem) -> Option<Ink> {
    let (colour, bounds, character) = match *item {
        DisplayItem::GlyphPath { x, y, scale, ref font, char_code, color } => {
            let character = char::from_u32(char_code).filter(|character| !character.is_whitespace())?;
            let [left, top, right, bottom] = glyph(font, character).map(|side| side * scale);
            (color, [x + left, y + top, x + right, y + bottom], Some(character))
        }
        DisplayItem::Line { x, y, width, thickness, color, .. } => {
            (color, [x, y - thickness / 2.0, x + width, y + thickness / 2.0], None)
        }
        DisplayItem::Rect { x, y, width, height, color } => (color, [x, y, x + width, y + height], None),
        DisplayItem::Path { x, y, ref commands, color, .. } => {
            let points = commands.iter().filter_map(end_point).map(|[dx, dy]| [x + dx, y + dy, x + dx, y + dy]);
            (color, points.reduce(union)?, None)
        }
    };
    Some(Ink { colour, bounds, character })
}

fn glyph(font: &str, character: char) -> Bounds {
    match FontId::parse(font).and_then(|font| ratex_font::get_char_metrics(font, character.into())) {
        Some(metrics) => {
            let bottom = if ACCENTS.contains(character) { ACCENT_HEIGHT - metrics.height } else { metrics.depth };
            [0.0, -metrics.height, metrics.width + metrics.italic, bottom]
        }
        None if is_cjk(character) => [0.05, -0.75, 0.95, 0.05],
        None => [0.0, -0.7, 0.6, 0.0],
    }
}

fn end_point(command: &PathCommand) -> Option<[f64; 2]> {
    match *command {
        PathCommand::MoveTo { x, y }
        | PathCommand::LineTo { x, y }
        | PathCommand::CubicTo { x, y, .. }
        | PathCommand::QuadTo { x, y, .. } => Some([x, y]),
        PathCommand::Close => None,
    }
}
