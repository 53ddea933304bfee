//! How one chart looks: as from a plotting library, a spreadsheet, a journal or a report.

use rand::Rng;

use super::vocabulary::NOTES;
use super::{ChartKind, ChartLanguage, Dice, pick};
use crate::canvas::{Colour, Face, WHITE};

const PALETTES: [[u32; 7]; 8] = [
    [0x2274b0, 0xf58220, 0x339c3a, 0xd0302f, 0x9068b8, 0x8a5a4c, 0xdf7cbf],
    [0x4670c0, 0xe97f35, 0x9f9f9f, 0xf5bb12, 0x5fa0d6, 0x6faa4a, 0x28467a],
    [0x4f72ab, 0xd98556, 0x58a56b, 0xc05054, 0x8274b0, 0x917a62, 0xd68dc0],
    [0x0e4d64, 0x2a9d96, 0xe3b75a, 0xe4714e, 0x7d5a8c, 0x8fb573, 0x8b98a3],
    [0xdf4d3a, 0x4cb5d0, 0x089c85, 0x3e5587, 0xee9b80, 0x8692b3, 0x7d624a],
    [0x5572c4, 0x8cc672, 0xf2c055, 0xe96868, 0x70bcda, 0x3f9f73, 0x9862b2],
    [0x1d3557, 0xc8403f, 0x5b93b8, 0xd9a441, 0x6a8d5b, 0x8e7ba8, 0x999999],
    [0x1f9a76, 0xd4620e, 0x7470b0, 0xdf3488, 0x69a327, 0xdfa812, 0x666666],
];
const GREYS: [u32; 7] = [0x606060, 0xfafafa, 0xb4b4b4, 0xe0e0e0, 0x8a8a8a, 0x383838, 0xcccccc];
const RAMPS: [[u32; 3]; 6] = [
    [0xf3f8fd, 0x6cabd4, 0x0b3470],
    [0xfffbd0, 0xf9923f, 0x8c0a26],
    [0x43125c, 0x24918b, 0xf6e52e],
    [0x3a5fb5, 0xf2f0ee, 0xb5202f],
    [0xf5fbf2, 0x76c27a, 0x0a4a22],
    [0xfbfdd8, 0x45b4c2, 0x14246a],
];

fn colour(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes();
    [red, green, blue]
}

pub(super) fn mixed(from: Colour, to: Colour, fraction: f32) -> Colour {
    [0, 1, 2]
        .map(|channel| (f32::from(from[channel]) * (1.0 - fraction) + f32::from(to[channel]) * fraction).round() as u8)
}

fn brightness(colour: Colour) -> f32 {
    let [red, green, blue] = colour.map(f32::from);
    0.3 * red + 0.59 * green + 0.11 * blue
}

/// A colour for text that lies on `ground`.
pub(super) fn legible_on(ground: Colour) -> Colour {
    if brightness(ground) > 140.0 { [20; 3] } else { WHITE }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Top,
    Right,
    Bottom,
}

#[derive(Clone)]
pub(super) enum Heading {
    None,
    Centred,
    Left,
    /// Under the chart, after these words.
    Caption(String),
}

pub(super) struct Style {
    /// The size of ordinary text in pixels, which every other length follows.
    pub em: f32,
    pub size: [f32; 2],
    pub face: Face,
    pub paper: Colour,
    pub panel: Colour,
    pub ink: Colour,
    pub grid: Colour,
    pub is_grid_dashed: bool,
    /// Of the plot: none, the bottom, the left too, or all four.
    pub sides: usize,
    pub colours: [Colour; 7],
    pub is_hatched: bool,
    pub is_outlined: bool,
    pub heading: Heading,
    pub is_heading_bold: bool,
    pub legend: Side,
    pub note: Option<&'static str>,
    ramp: [Colour; 3],
}

impl Style {
    pub fn new(kind: ChartKind, language: ChartLanguage, dice: &mut Dice) -> Self {
        let (white, dark) = (0xffffff, 0x1e222a);
        // Paper, panel, ink, grid, and the sides that are ruled.
        let themes = [
            ([white, white, 0x111111, 0xbcbcbc], 4),
            ([white, white, 0x000000, 0xc4c4c4], 4),
            ([white, white, 0x222222, 0xc6c6c6], 2),
            ([white, white, 0x222222, 0xc6c6c6], 2),
            ([white, white, 0x505050, 0xc8c8c8], 1),
            ([white, white, 0x3a4048, 0xc4cad4], 1),
            ([white, 0xdedede, 0x404040, white], 0),
            ([white, 0xdcdeea, 0x2a2a2a, white], 0),
            ([0xfbf5ec, 0xfbf5ec, 0x3a342e, 0xcbc1b3], 1),
            ([0xf2f5f8, white, 0x26323c, 0xc2cad2], 2),
            ([dark, dark, 0xe2e5ea, 0x565d6a], 1),
        ];
        // Most charts in print are on white, and white rings would not show through a radar's areas.
        let is_plain = kind == ChartKind::Radar || dice.random_bool(0.4);
        let (tones, sides) = *pick(dice, if is_plain { &themes[..6] } else { &themes[..] });
        let [paper, panel, ink, grid] = tones.map(colour);
        let is_hatched = matches!(kind, ChartKind::Bar | ChartKind::GroupedBar) && sides == 4 && dice.random_bool(0.5);
        let mut colours = if is_hatched { GREYS } else { *pick(dice, &PALETTES) }.map(colour);
        if tones[0] == dark {
            colours = colours.map(|colour| mixed(colour, WHITE, if brightness(colour) < 90.0 { 0.55 } else { 0.1 }));
        }
        if matches!(kind, ChartKind::Bar | ChartKind::Scatter) && !is_hatched {
            colours.rotate_left(*pick(dice, &[0, 0, 1, 2, 3]));
        }
        let is_round = matches!(kind, ChartKind::Pie | ChartKind::Radar);
        let em = f32::from(dice.random_range(13..=19_u8));
        let size = if is_round { [38.0..48.0, 31.0..37.0] } else { [42.0..58.0, 29.0..37.0] };
        let number: u8 = dice.random_range(1..=12);
        let caption = Heading::Caption(language.of(&format!("Figure {number}. |图{number}  ")).to_owned());
        let headings = [Heading::Centred, Heading::Centred, Heading::Left, Heading::Left, caption, Heading::None];
        let heading = pick(dice, &headings).clone();
        let has_note = matches!(heading, Heading::Left) && dice.random_bool(0.6);
        Self {
            em,
            size: size.map(|ems| f32::round(em * dice.random_range::<f32, _>(ems))),
            face: if dice.random_bool(if sides == 4 { 0.6 } else { 0.15 }) { Face::Serif } else { Face::Sans },
            paper,
            panel,
            ink,
            grid,
            is_grid_dashed: sides >= 2 && dice.random_bool(0.4),
            sides,
            colours,
            is_hatched,
            is_outlined: is_hatched || (sides == 4 && dice.random_bool(0.6)),
            heading,
            is_heading_bold: dice.random_bool(0.6),
            legend: *pick(dice, &[Side::Top, Side::Right, Side::Bottom]),
            note: has_note.then(|| language.of(pick::<&str>(dice, &NOTES))),
            ramp: pick(dice, &RAMPS).map(colour),
        }
    }

    pub fn heat(&self, fraction: f32) -> Colour {
        let [cold, middle, hot] = self.ramp;
        if fraction < 0.5 { mixed(cold, middle, fraction * 2.0) } else { mixed(middle, hot, fraction * 2.0 - 1.0) }
    }

    /// For text that belongs to a series.
    pub fn tint(&self, series: usize) -> Colour {
        mixed(self.colours[series], self.ink, 0.3)
    }
}
