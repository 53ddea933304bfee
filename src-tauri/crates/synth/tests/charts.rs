//! Charts, read back from their pixels as a person would read them.

use errata_metrics::document::table::grid;
use errata_synth::charts::{Chart, ChartKind, ChartLanguage, Lettering};
use image::RgbImage;

fn charts(kind: ChartKind, language: ChartLanguage) -> impl Iterator<Item = Chart> {
    (0..).map(move |number| Chart::new(kind, language, 7, number).unwrap())
}

fn of_each_kind(count: usize) -> impl Iterator<Item = Chart> {
    let languages = [ChartLanguage::En, ChartLanguage::Zh];
    let both = move |kind| languages.into_iter().flat_map(move |language| charts(kind, language).take(count));
    ChartKind::ALL.into_iter().flat_map(both)
}

fn middle(text: &Lettering) -> [f32; 2] {
    [0, 1].map(|axis| (text.corners[0][axis] + text.corners[2][axis]) / 2.0)
}

/// The numbers that stand under each other left of the plot (axis 1), or side by side under it (axis 0).
fn ticks(chart: &Chart, axis: usize) -> Vec<(f32, f32)> {
    let edge = |text: &Lettering| text.corners[1][1 - axis];
    let numbers = chart.texts().iter().filter(|text| text.text.parse::<f32>().is_ok());
    let outermost = numbers.clone().map(edge).reduce(if axis == 0 { f32::max } else { f32::min }).unwrap();
    let aligned = numbers.filter(|text| (edge(text) - outermost).abs() < 0.1);
    aligned.map(|text| (text.text.parse().unwrap(), middle(text)[axis])).collect()
}

/// The pixel along an axis where its ticks say that a value is.
fn place(chart: &Chart, axis: usize, value: f32) -> f32 {
    let ticks = ticks(chart, axis);
    let ((low, from), (high, to)) = (ticks[0], ticks[ticks.len() - 1]);
    from + (value - low) / (high - low) * (to - from)
}

/// Where each row's name stands under the plot. None if they are beside it, or slanted.
fn columns(chart: &Chart) -> Option<Vec<f32>> {
    let named = |row: &Vec<String>| chart.texts().iter().find(|text| text.text == row[0]).unwrap();
    let names: Vec<_> = chart.table[1..].iter().map(named).collect();
    let is_level = |name: &&Lettering| (name.corners[1][1] - names[0].corners[0][1]).abs() < 0.1;
    names.iter().all(is_level).then(|| names.iter().map(|name| middle(name)[0]).collect())
}

fn values(row: &[String]) -> impl Iterator<Item = f32> + '_ {
    row[1..].iter().map(|cell| cell.parse().unwrap())
}

fn pixel(image: &RgbImage, x: f32, y: f32) -> [u8; 3] {
    image.get_pixel(x as u32, y as u32).0
}

#[test]
fn a_seed_gives_the_same_pictures_and_another_gives_others() {
    for kind in ChartKind::ALL {
        let [one, again, other] = [1, 1, 2].map(|seed| Chart::new(kind, ChartLanguage::En, seed, 0).unwrap());
        assert!(one.pictures() == again.pictures(), "{kind:?}");
        assert!(one.otsl() == again.otsl(), "{kind:?}");
        assert_ne!(one.otsl(), other.otsl());
    }
}

#[test]
fn the_label_is_the_table_and_has_no_word_that_the_picture_lacks() {
    for chart in of_each_kind(8) {
        let read = grid(&chart.otsl()).unwrap();
        assert_eq!((read.rows, read.columns), (chart.table.len(), chart.table[0].len()));
        assert_eq!(read.cells.into_iter().map(|cell| cell.text).collect::<Vec<_>>(), chart.table.concat());
        for cell in chart.table.concat().iter().filter(|cell| chart.is_printed || cell.parse::<f32>().is_err()) {
            assert!(chart.texts().iter().any(|text| text.text.contains(cell)), "{cell} of {}", chart.otsl());
        }
    }
}

#[test]
fn a_pie_adds_up() {
    for chart in charts(ChartKind::Pie, ChartLanguage::En).take(10) {
        let total: f32 = chart.table.iter().map(|row| row[1].trim_end_matches('%').parse::<f32>().unwrap()).sum();
        assert!((total - 100.0).abs() < 0.01, "{}", chart.otsl());
    }
}

#[test]
fn a_bar_ends_where_its_value_says() {
    for kind in [ChartKind::GroupedBar, ChartKind::StackedBar] {
        // Greys are also in the text and the grid.
        let is_coloured = |chart: &Chart| chart.colours()[..4].iter().all(|[red, _, blue]| red != blue);
        let upright = charts(kind, ChartLanguage::En).filter(is_coloured);
        for (columns, chart) in upright.filter_map(|chart| Some((columns(&chart)?, chart))).take(4) {
            let (image, ticks, half) = (chart.pictures().0.image, ticks(&chart, 1), (columns[1] - columns[0]) / 2.0);
            for (row, x) in chart.table[1..].iter().zip(columns) {
                let mut base = 0.0;
                for (value, colour) in values(row).zip(chart.colours()) {
                    let has_colour =
                        |y: &u32| ((x - half) as u32..(x + half) as u32).any(|x| image[(x, *y)].0 == *colour);
                    let lines: Vec<_> =
                        (ticks[ticks.len() - 1].1 as u32..ticks[0].1 as u32).filter(has_colour).collect();
                    let [from, to] = [base, base + value].map(|value| place(&chart, 1, value));
                    let errors = [lines[0] as f32 - from.min(to), lines[lines.len() - 1] as f32 + 1.0 - from.max(to)];
                    assert!(errors.iter().all(|error| error.abs() <= 1.6), "{errors:?} at {value} of {}", chart.otsl());
                    base += if kind == ChartKind::StackedBar { value } else { 0.0 };
                }
            }
        }
    }
}

#[test]
fn a_point_lies_where_its_value_says() {
    let lines = charts(ChartKind::Line, ChartLanguage::En);
    for (columns, chart) in lines.filter_map(|chart| Some((columns(&chart)?, chart))).take(5) {
        let image = chart.pictures().0.image;
        for (row, x) in chart.table[1..].iter().zip(columns) {
            for (value, colour) in values(row).zip(chart.colours()) {
                assert_eq!(pixel(&image, x, place(&chart, 1, value)), *colour, "{value} of {}", chart.otsl());
            }
        }
    }
    for chart in charts(ChartKind::Scatter, ChartLanguage::Zh).take(5) {
        let image = chart.pictures().0.image;
        for row in &chart.table[1..] {
            let [x, y] = [0, 1].map(|axis| place(&chart, axis, row[row.len() - 2 + axis].parse().unwrap()));
            assert_eq!(pixel(&image, x, y), chart.colours()[0], "{row:?}");
        }
    }
}

#[test]
fn a_value_that_is_not_printed_lies_on_a_line_of_the_grid() {
    let unprinted = charts(ChartKind::Line, ChartLanguage::En).filter(|chart| !chart.is_printed);
    for (columns, chart) in unprinted.filter_map(|chart| Some((columns(&chart)?, chart))).take(4) {
        // Before the first point there is nothing but the grid, which may be drawn a pixel up.
        let (image, x) = (chart.pictures().0.image, columns[0] - 0.3 * (columns[1] - columns[0]) - 2.0);
        for value in chart.table[1..].iter().flat_map(|row| values(row)) {
            let y = place(&chart, 1, value);
            let column = [-2.0, -1.0, 0.0, 1.0].map(|offset| pixel(&image, x, y + offset));
            assert!(column.iter().any(|colour| *colour != column[0]), "{value} of {}", chart.otsl());
        }
    }
}

#[test]
fn masking_changes_every_text_and_nothing_else() {
    let is_near = |text: &Lettering, x: u32, y: u32| {
        let (origin, point) = (text.corners[0], [x as f32 + 0.5, y as f32 + 0.5]);
        [text.corners[1], text.corners[3]].iter().all(|end| {
            let side = [end[0] - origin[0], end[1] - origin[1]];
            let length = side[0].hypot(side[1]);
            let along = ((point[0] - origin[0]) * side[0] + (point[1] - origin[1]) * side[1]) / length;
            (-2.5..length + 2.5).contains(&along)
        })
    };
    for chart in of_each_kind(1) {
        let (full, masked) = chart.pictures();
        assert!(full.missing.is_empty(), "{:?}", full.missing);
        for (x, y, _) in full.image.enumerate_pixels().filter(|(x, y, colour)| masked[(*x, *y)] != **colour) {
            assert!(chart.texts().iter().any(|text| is_near(text, x, y)), "{x}, {y} of {}", chart.otsl());
        }
        let blocks: Vec<_> = chart.texts().iter().map(middle).map(|[x, y]| pixel(&masked, x, y)).collect();
        assert!(blocks.iter().all(|colour| *colour == blocks[0]));
    }
}
