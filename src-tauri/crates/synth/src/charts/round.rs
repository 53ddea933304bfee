//! Pies and radar charts. Both start at twelve o'clock and go clockwise.

use std::f32::consts::TAU;

use rand::Rng;

use super::figure::{Brush, Figure, Lettering, Shape, widest};
use super::frame::Key;
use super::geometry::{Area, Point, arc, polar};
use super::points::around;
use super::scale::Scale;
use super::style::mixed;
use super::table::Table;
use super::{Dice, pick};

const ARC_PIECES: usize = 96;

/// The centre and radius of the largest circle that leaves room for `names` at `gap` around it.
fn circle(figure: &mut Figure, room: Area, names: &[Lettering], gap: f32) -> (Point, f32) {
    let em = figure.style.em;
    let radius = (room.width() / 2.0 - widest(names)).min(room.height() / 2.0 - 1.2 * em) - gap;
    figure.is_crowded |= radius < 9.5 * em;
    (room.at(0.5, 0.5), radius)
}

pub(super) fn pie(figure: &mut Figure, table: &Table, dice: &mut Dice) {
    let em = figure.style.em;
    let (has_legend, is_share_inside) = (dice.random_bool(0.4), dice.random_bool(0.55));
    let room = figure.frame(&table.title, if has_legend { &table.rows } else { &[] }, Key::Block);
    let outside = |row: usize| match (has_legend, is_share_inside) {
        (true, true) => None,
        (true, false) => Some(table.cell(row, 0)),
        (false, true) => Some(table.rows[row].clone()),
        (false, false) => Some(format!("{} {}", table.rows[row], table.cell(row, 0))),
    };
    let names: Vec<_> = (0..table.rows.len()).filter_map(outside).map(|name| figure.text(&name, 0.92)).collect();
    let (leader, gap) = if is_share_inside { (0.0, 0.9 * em) } else { (0.9 * em, 0.4 * em) };
    let (centre, radius) = circle(figure, room, &names, leader + gap);
    let hole = radius * *pick::<f32>(dice, &[0.0, 0.0, 0.0, 0.45, 0.55]);
    let edge = if figure.style.is_outlined { (figure.style.ink, 1.0) } else { (figure.style.paper, 2.0) };
    let (whole, mut from) = (table.all().sum::<i64>() as f32, 0.0);
    for (row, value) in table.all().enumerate() {
        let (to, colour) = (from + value as f32 / whole, figure.style.colours[row]);
        let inner = arc(centre, hole, to, from, if hole > 0.0 { ARC_PIECES } else { 1 });
        let slice = [arc(centre, radius, from, to, ARC_PIECES), inner, vec![polar(centre, radius, from)]].concat();
        figure.fill(slice.clone(), colour);
        figure.stroke(slice, edge.0, edge.1, None);
        let middle = (from + to) / 2.0;
        if is_share_inside {
            let distance = (0.66 * radius).max((radius + hole) / 2.0);
            let breadth = (distance * (to - from) * TAU * 0.9).min(radius - hole);
            figure.write_inside(
                &table.cell(row, 0),
                Area::around(polar(centre, distance, middle), breadth / 2.0),
                colour,
            );
        } else {
            let line = [radius, radius + leader].map(|distance| polar(centre, distance, middle));
            figure.stroke(line, mixed(figure.style.ink, figure.style.paper, 0.4), 1.0, None);
        }
        if let Some(name) = names.get(row) {
            figure.write(name.beside(polar(centre, radius + leader, middle), gap, middle));
        }
        from = to;
    }
}

pub(super) fn radar(figure: &mut Figure, table: &mut Table, dice: &mut Dice) {
    let scale = Scale { low: 0, high: 100, step: 20, fine: 10 };
    table.snap(|_| scale);
    let (em, spokes, has_forms) = (figure.style.em, table.rows.len(), dice.random_bool(0.4));
    let room = figure.frame(&table.title, &table.columns, Key::Line { has_forms });
    let names: Vec<_> = table.rows.iter().map(|name| figure.text(name, 0.95)).collect();
    let gap = if table.is_printed { 1.7 * em } else { 0.8 * em };
    let (centre, radius) = circle(figure, room, &names, gap);
    let turns = |spoke: usize| spoke as f32 / spokes as f32;

    let (panel, grid, sides) = (figure.style.panel, figure.style.grid, *pick(dice, &[spokes, spokes, ARC_PIECES]));
    for value in scale.every(if table.is_printed { scale.step } else { scale.fine }).skip(1) {
        let colour = if value % scale.step == 0 { grid } else { mixed(grid, panel, 0.3) };
        figure.stroke(arc(centre, radius * scale.fraction(value), 0.0, 1.0, sides), colour, 1.1, None);
    }
    for (spoke, name) in names.iter().enumerate() {
        let end = polar(centre, radius, turns(spoke));
        figure.stroke([centre, end], grid, 1.1, None);
        figure.write(name.beside(end, gap, turns(spoke)));
    }

    let corner =
        |series: usize, spoke: usize| polar(centre, radius * scale.fraction(table.values[spoke][series]), turns(spoke));
    let outline = |series| (0..=spokes).map(|spoke| corner(series, spoke % spokes)).collect::<Vec<Point>>();
    let (outlines, opacity) =
        ((0..table.columns.len()).map(outline).collect::<Vec<_>>(), *pick(dice, &[0.0, 0.08, 0.14]));
    for (points, colour) in outlines.iter().zip(figure.style.colours) {
        figure.shapes.push(Shape { points: points.clone(), colour, brush: Brush::Fill { opacity } });
        figure.stroke(points.clone(), colour, 0.13 * em, None);
    }
    for (fraction, number) in scale.ticks(table.decimals[0]).into_iter().skip(1).filter(|_| !table.is_printed) {
        let [x, y] = polar(centre, radius * fraction, 0.0);
        let number = figure.text(&number, 0.75).at([x - 0.45 * em, y], [1.0, 0.4]);
        figure.write_at_one_of([number], room, Some(panel));
    }
    for (series, points) in outlines.iter().enumerate() {
        figure.reserve_line(points);
        for point in points {
            figure.marker(*point, 0.24 * em, if has_forms { series } else { 0 }, figure.style.colours[series]);
            figure.reserve(Area::around(*point, 0.24 * em));
        }
    }
    for (spoke, values) in table.values.iter().enumerate().filter(|_| table.is_printed) {
        for (series, value) in values.iter().enumerate() {
            let text = figure.text(&table.cell(spoke, series), 0.8).coloured(figure.style.tint(series));
            let inwards = if values.iter().any(|other| other > value) { 0.5 } else { 0.0 };
            figure.write_at_one_of(around(&text, corner(series, spoke), 0.55 * em, turns(spoke) + inwards), room, None);
        }
    }
}
