//! Heat maps. A colour cannot be read to the last digit, so every cell has its number.

use rand::Rng;

use super::Dice;
use super::axes::Axis;
use super::figure::{Figure, widest};
use super::frame::Key;
use super::geometry::Area;
use super::scale::{Scale, extent};
use super::table::Table;

pub(super) fn draw(figure: &mut Figure, table: &Table, dice: &mut Dice) {
    let (em, scale) = (figure.style.em, Scale::covering(extent(table.all()), 0.0));
    let room = figure.frame(&table.title, &[], Key::Block);
    let ticks = scale.ticks(table.decimals[0]);
    let numbers: Vec<_> = ticks.iter().map(|(_, number)| figure.text(number, 0.85)).collect();
    let map = Area { right: room.right - widest(&numbers) - 3.8 * em, ..room };
    let rows = Axis::of_names(&table.corner, &table.rows).reversed();
    let plot = figure.axes(map, &Axis::of_names("", &table.columns), &rows);

    let (seam, height, width) = (f32::from(dice.random_bool(0.5)), table.rows.len() as f32, table.columns.len() as f32);
    let corner = |row: usize, column: usize| plot.at(column as f32 / width, 1.0 - row as f32 / height);
    for (row, values) in table.values.iter().enumerate() {
        for (column, value) in values.iter().enumerate() {
            let cell = Area::between(corner(row, column), corner(row + 1, column + 1)).rounded().grown(-seam);
            let colour = figure.style.heat(scale.fraction(*value));
            figure.fill(cell.corners(), colour);
            figure.write_inside(&table.cell(row, column), cell, colour);
        }
    }

    let bar = Area { left: plot.right + 1.2 * em, right: plot.right + 2.3 * em, ..plot }.rounded();
    for line in 0..bar.height() as usize {
        let top = bar.top + line as f32;
        let colour = figure.style.heat(1.0 - line as f32 / bar.height());
        figure.fill(Area { top, bottom: top + 1.0, ..bar }.corners(), colour);
    }
    for ((fraction, _), number) in ticks.iter().zip(&numbers) {
        let [x, y] = bar.at(1.0, *fraction);
        figure.rule(&[[x, y], [x + 0.25 * em, y]], figure.style.ink, None);
        figure.write(number.at([x + 0.5 * em, y], [0.0, 0.5]));
    }
    figure.write(figure.text(&table.measure, 0.95).turned(-90.0).at([room.right, plot.at(0.0, 0.5)[1]], [0.5, 1.0]));
    if figure.style.sides == 4 {
        [plot, bar].into_iter().for_each(|area| figure.outline(area, figure.style.ink));
    }
}
