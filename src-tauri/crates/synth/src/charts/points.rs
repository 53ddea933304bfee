//! Line charts and scatter plots.

use rand::Rng;

use super::axes::{Axis, band};
use super::figure::{Figure, Lettering};
use super::frame::Key;
use super::geometry::{Area, Point};
use super::scale::{Scale, extent};
use super::table::Table;
use super::{Dice, pick};

/// The places for a point's text, best first, starting in the direction of `turns`.
pub(super) fn around(text: &Lettering, point: Point, gap: f32, turns: f32) -> [Lettering; 8] {
    [0.0, 0.5, 0.125, 0.875, 0.375, 0.625, 0.25, 0.75].map(|turn| text.beside(point, gap, turns + turn))
}

pub(super) fn lines(figure: &mut Figure, table: &mut Table, dice: &mut Dice) {
    let (em, rows, has_forms) = (figure.style.em, table.rows.len(), dice.random_bool(0.6));
    let zero = dice.random_bool(0.3).then_some(0);
    let scale = Scale::covering(extent(table.all().chain(zero)), if table.is_printed { 0.12 } else { 0.05 });
    table.snap(|_| scale);

    let room = figure.frame(&table.title, &table.columns, Key::Line { has_forms });
    let mut steps = Axis::of_names(&table.corner, &table.rows);
    if dice.random_bool(0.5) {
        steps.grid = steps.ticks.iter().map(|(place, _)| *place).collect();
    }
    let plot = figure.axes(room, &steps, &scale.axis(&table.measure, table.decimals[0], !table.is_printed));
    figure.border(plot);
    let line = |series: usize| -> Vec<Point> {
        (0..rows).map(|row| plot.at(band(row, rows), scale.fraction(table.values[row][series]))).collect()
    };
    let lines: Vec<_> = (0..table.columns.len()).map(line).collect();
    let (width, radius) = (dice.random_range(0.1..0.17_f32) * em, dice.random_range(0.24..0.3_f32) * em);
    for (series, points) in lines.iter().enumerate() {
        figure.stroke(points.clone(), figure.style.colours[series], width, None);
    }
    for (series, points) in lines.iter().enumerate() {
        for point in points {
            figure.marker(*point, radius, if has_forms { series } else { 0 }, figure.style.colours[series]);
            figure.reserve_alone(Area::around(*point, radius));
        }
    }
    if !table.is_printed {
        return;
    }
    lines.iter().for_each(|points| figure.reserve_line(points));
    for (series, points) in lines.iter().enumerate() {
        for (row, point) in points.iter().enumerate() {
            let text = figure.text(&table.cell(row, series), 0.82).coloured(figure.style.tint(series));
            let is_lowest = lines.len() > 1 && lines.iter().all(|other| other[row][1] <= point[1]);
            let places = around(&text, *point, 0.6 * em, if is_lowest { 0.5 } else { 0.0 });
            figure.write_at_one_of(places, plot.grown(-1.0), Some(figure.style.panel));
        }
    }
}

pub(super) fn scatter(figure: &mut Figure, table: &mut Table, dice: &mut Dice) {
    let em = figure.style.em;
    let scales = [0, 1].map(|column| Scale::covering(extent(table.values.iter().map(|row| row[column])), 0.08));
    table.snap(|column| scales[column]);
    table.values.sort();

    let room = figure.frame(&table.title, &[], Key::Block);
    let [x, y] = [0, 1].map(|at| scales[at].axis(&table.columns[at], table.decimals[at], !table.is_printed));
    let plot = figure.axes(room, &x, &y);
    figure.border(plot);
    let points: Vec<Point> =
        table.values.iter().map(|row| plot.at(scales[0].fraction(row[0]), scales[1].fraction(row[1]))).collect();
    let (radius, form) = (dice.random_range(0.3..0.42_f32) * em, *pick(dice, &[0, 0, 0, 1, 2, 3]));
    for point in &points {
        figure.marker(*point, radius, form, figure.style.colours[0]);
        figure.reserve_alone(Area::around(*point, 1.4 * radius));
    }
    for (row, point) in points.iter().enumerate() {
        let pair = table.is_printed.then(|| format!("({}, {})", table.cell(row, 0), table.cell(row, 1)));
        let words: Vec<String> = table.rows.get(row).cloned().into_iter().chain(pair).collect();
        if !words.is_empty() {
            let places = around(&figure.text(&words.join(" "), 0.82), *point, radius * 1.5 + 3.0, 0.0);
            figure.write_at_one_of(places, plot.grown(-1.0), Some(figure.style.panel));
        }
    }
}
