//! Two axes at right angles, with their ticks, titles and grid.

use super::figure::{Figure, Lettering, widest};
use super::geometry::Area;
use super::style::mixed;
use crate::canvas::WHITE;

/// Places are fractions of its length.
#[derive(Default)]
pub(super) struct Axis {
    pub title: String,
    pub ticks: Vec<(f32, String)>,
    pub grid: Vec<f32>,
    pub fine_grid: Vec<f32>,
}

/// The middle of one of `count` equal bands.
pub(super) fn band(index: usize, count: usize) -> f32 {
    (index as f32 + 0.5) / count as f32
}

impl Axis {
    pub fn of_names(title: &str, names: &[String]) -> Self {
        let ticks = names.iter().enumerate().map(|(index, name)| (band(index, names.len()), name.clone())).collect();
        Self { title: title.to_owned(), ticks, ..Self::default() }
    }

    /// So that names read from the top down.
    pub fn reversed(self) -> Self {
        Self { ticks: self.ticks.into_iter().map(|(place, name)| (1.0 - place, name)).collect(), ..self }
    }
}

impl Figure {
    /// Gives the area of the plot itself.
    pub fn axes(&mut self, room: Area, x: &Axis, y: &Axis) -> Area {
        let em = self.style.em;
        let [below, beside] =
            [x, y].map(|axis| axis.ticks.iter().map(|(_, name)| self.text(name, 0.92)).collect::<Vec<Lettering>>());
        let [under, before] = [x, y].map(|axis| if axis.title.is_empty() { 0.0 } else { 1.8 * em });
        let (gap, left) = (0.6 * em, room.left + before + widest(&beside) + 0.6 * em);
        let mut plot = Area { left, top: room.top + 0.5 * em, right: room.right - 0.8 * em, ..room };
        let slot = plot.width() / below.len() as f32;
        let degrees: f32 = match widest(&below) + 0.6 * em {
            needed if needed <= slot => 0.0,
            _ if slot > 4.5 * em => 30.0,
            _ => 45.0,
        };
        let (sin, cos) = degrees.to_radians().sin_cos();
        plot.bottom -= under + gap + widest(&below) * sin + 1.1 * em;
        if degrees > 0.0 {
            plot.left = plot.left.max(room.left + below[0].width * cos - slot / 2.0);
        }
        let plot = plot.rounded();
        self.is_crowded |= plot.height() < 16.0 * em || plot.width() < 22.0 * em;
        self.grid(plot, x, y);

        for ((place, _), name) in x.ticks.iter().zip(below) {
            let [across, down] = plot.at(*place, 0.0);
            let anchor = if degrees > 0.0 { [1.0, 0.2] } else { [0.5, 0.0] };
            self.write(name.turned(-degrees).at([across, down + gap], anchor));
            self.tick(Area::between([across, down], [across, down + 0.3 * em]));
        }
        for ((place, _), name) in y.ticks.iter().zip(beside) {
            let [across, down] = plot.at(0.0, *place);
            self.write(name.at([across - gap, down], [1.0, 0.5]));
            self.tick(Area::between([across, down], [across - 0.3 * em, down]));
        }
        let [middle_x, middle_y] = plot.at(0.5, 0.5);
        if under > 0.0 {
            self.write(self.text(&x.title, 1.0).at([middle_x, room.bottom], [0.5, 1.0]));
        }
        if before > 0.0 {
            self.write(
                self.text(&y.title, 1.0).turned(-90.0).at([plot.left - (left - room.left), middle_y], [0.5, 0.0]),
            );
        }
        plot
    }

    fn tick(&mut self, line: Area) {
        if self.style.sides >= 2 {
            self.rule(&[line.at(0.0, 0.0), line.at(1.0, 1.0)], self.style.ink, None);
        }
    }

    fn grid(&mut self, plot: Area, x: &Axis, y: &Axis) {
        let (panel, grid) = (self.style.panel, self.style.grid);
        self.fill(plot.corners(), panel);
        // Dashes would not stand out from a fine grid.
        let dash = (self.style.is_grid_dashed && x.fine_grid.is_empty() && y.fine_grid.is_empty()).then_some(4.0);
        let fine = mixed(grid, panel, if grid == WHITE { 0.3 } else { 0.45 });
        for (across, up, colour, dash) in [(&x.fine_grid, &y.fine_grid, fine, None), (&x.grid, &y.grid, grid, dash)] {
            across.iter().for_each(|place| self.rule(&[plot.at(*place, 0.0), plot.at(*place, 1.0)], colour, dash));
            up.iter().for_each(|place| self.rule(&[plot.at(0.0, *place), plot.at(1.0, *place)], colour, dash));
        }
    }

    /// Goes over what is plotted.
    pub fn border(&mut self, plot: Area) {
        let corners = [[1.0, 0.0], [0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(|[x, y]| plot.at(x, y));
        self.rule(&corners[..=self.style.sides], self.style.ink, None);
    }
}
