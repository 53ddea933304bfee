//! Bar charts: single, grouped or stacked, and vertical or horizontal.

use rand::Rng;

use super::Dice;
use super::axes::{Axis, band};
use super::figure::Figure;
use super::frame::Key;
use super::geometry::Area;
use super::scale::{Scale, extent};
use super::table::Table;

pub(super) fn draw(figure: &mut Figure, table: &mut Table, is_stacked: bool, dice: &mut Dice) {
    let (rows, series, is_lying) = (table.rows.len(), table.columns.len(), dice.random_bool(0.28));
    let reach = |table: &Table| {
        let totals = table.values.iter().filter(|_| is_stacked).map(|row| row.iter().sum::<i64>());
        extent(table.all().chain(totals).chain([0]))
    };
    let scale = Scale::covering(reach(table), if table.is_printed && !is_stacked { 0.1 } else { 0.03 });
    table.snap(|_| scale);
    let scale = scale.up_to(reach(table)[1]);

    let room = figure.frame(&table.title, &table.columns, Key::Block);
    let names = Axis::of_names(&table.corner, &table.rows);
    let mut values = scale.axis(&table.measure, table.decimals[0], !table.is_printed);
    if table.is_printed && figure.style.sides >= 2 && dice.random_bool(0.4) {
        values.grid.clear();
    }
    let plot =
        if is_lying { figure.axes(room, &values, &names.reversed()) } else { figure.axes(room, &names, &values) };
    let point = |place: f32, value: i64| {
        if is_lying { plot.at(scale.fraction(value), 1.0 - place) } else { plot.at(place, scale.fraction(value)) }
    };

    let abreast = if is_stacked { 1 } else { series };
    let group = dice.random_range(if abreast > 1 { 0.68..0.84_f32 } else { 0.48..0.76 }) / rows as f32;
    let thickness = group / abreast as f32;
    let slit = if abreast > 1 && dice.random_bool(0.5) { 0.05 * thickness } else { 0.0 };
    let is_motley =
        series == 1 && rows <= figure.style.colours.len() && !figure.style.is_hatched && dice.random_bool(0.25);
    let mut ends = Vec::new();
    for (row, values) in table.values.iter().enumerate() {
        for (column, value) in values.iter().enumerate() {
            let start = band(row, rows) - group / 2.0 + (column % abreast) as f32 * thickness;
            let base: i64 = if is_stacked { values[..column].iter().sum() } else { 0 };
            let bar = Area::between(point(start + slit, base), point(start + thickness - slit, base + value));
            figure.block(bar, if is_motley { row } else { column });
            if is_stacked && table.is_printed {
                figure.write_inside(&table.cell(row, column), bar, figure.style.colours[column]);
            } else if table.is_printed {
                figure.reserve(bar);
                let outwards = if is_lying { 0.25 } else { 0.0 } + if *value < 0 { 0.5 } else { 0.0 };
                ends.push((table.cell(row, column), point(start + thickness / 2.0, *value), outwards));
            }
        }
    }
    for (value, end, outwards) in ends {
        let text = figure.text(&value, 0.85).beside(end, 0.28 * figure.style.em, outwards);
        figure.write_at_one_of([text], plot, Some(figure.style.panel));
    }
    if scale.low < 0 {
        figure.rule(&[point(0.0, 0), point(1.0, 0)], figure.style.ink, None);
    }
    figure.border(plot);
}
