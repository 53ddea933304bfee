//! Makes up plausible numbers for a chart.

use rand::Rng;
use rand::seq::{IteratorRandom, SliceRandom};

use super::scale::{Scale, written};
use super::vocabulary::{Dimension, MONTHS, Measure, Nature, RATINGS, RELATIONS, TOPICS, Topic, YEARS};
use super::{ChartKind, ChartLanguage, Dice, pick};

#[derive(Default)]
pub(super) struct Table {
    pub title: String,
    /// What the values are, with their unit.
    pub measure: String,
    /// What the rows are. Empty where the picture does not say.
    pub corner: String,
    /// Empty for points that have no names.
    pub rows: Vec<String>,
    /// Empty for a pie, which prints no heading.
    pub columns: Vec<String>,
    /// By row, in steps of their column's last decimal.
    pub values: Vec<Vec<i64>>,
    pub decimals: Vec<u32>,
    /// Otherwise each value lies on a line of the grid.
    pub is_printed: bool,
    suffix: &'static str,
}

impl Table {
    pub fn new(kind: ChartKind, language: ChartLanguage, is_printed: bool, dice: &mut Dice) -> Self {
        let mut author = Author { language, is_printed, dice };
        let table = match kind {
            ChartKind::Scatter => author.points(),
            ChartKind::Pie => author.slices(),
            ChartKind::Radar => author.ratings(),
            _ => author.series(kind),
        };
        Self { is_printed, ..table }
    }

    pub fn cell(&self, row: usize, column: usize) -> String {
        let (value, decimals) = (self.values[row][column], self.decimals[column]);
        // A grid does not show how many zeros end a number.
        written(value, decimals, if self.is_printed { 1 } else { value }) + self.suffix
    }

    pub fn cells(&self) -> Vec<Vec<String>> {
        let corner = (!self.rows.is_empty()).then(|| self.corner.clone());
        let heading = (!self.columns.is_empty()).then(|| corner.into_iter().chain(self.columns.clone()).collect());
        let line = |row: usize| {
            let values = (0..self.decimals.len()).map(|column| self.cell(row, column));
            self.rows.get(row).cloned().into_iter().chain(values).collect::<Vec<_>>()
        };
        heading.into_iter().chain((0..self.values.len()).map(line)).collect()
    }

    pub fn all(&self) -> impl Iterator<Item = i64> + '_ {
        self.values.iter().flatten().copied()
    }

    /// Moves the values that are not printed onto the grid of their column's scale.
    pub fn snap(&mut self, scale_of: impl Fn(usize) -> Scale) {
        if !self.is_printed {
            let cells = self.values.iter_mut().flat_map(|row| row.iter_mut().enumerate());
            cells.for_each(|(column, value)| *value = scale_of(column).snapped(*value));
        }
    }
}

struct Author<'a> {
    language: ChartLanguage,
    is_printed: bool,
    dice: &'a mut Dice,
}

fn within(measure: &Measure, fraction: f64) -> i64 {
    let [low, high] = measure.range;
    low + ((high - low) as f64 * fraction.clamp(0.0, 1.0)).round() as i64
}

impl Author<'_> {
    fn say(&self, both: &str) -> String {
        self.language.of(both).to_owned()
    }

    fn with_unit(&self, measure: &Measure) -> String {
        let (name, unit) = (self.say(measure.name), self.say(measure.unit));
        self.say(&format!("{name} ({unit})|{name}（{unit}）"))
    }

    /// Up to `count` of them, in their order.
    fn some(&mut self, (_, members): Dimension, count: usize) -> Vec<String> {
        let mut chosen = self.language.of(members).split(',').enumerate().choose_multiple(self.dice, count);
        chosen.sort_unstable();
        chosen.into_iter().map(|(_, member)| member.to_owned()).collect()
    }

    fn steps(&mut self, dimension: Dimension, count: usize) -> Vec<String> {
        if dimension == YEARS {
            let last: usize = self.dice.random_range(2012..=2025);
            return (last + 1 - count..=last).map(|year| year.to_string()).collect();
        }
        self.language.of(dimension.1).split(',').take(count).map(str::to_owned).collect()
    }

    fn topic(&mut self, adds_up: bool) -> &'static Topic {
        let topics: &'static [Topic] = &TOPICS;
        let fitting: Vec<_> = topics.iter().filter(|topic| !adds_up || topic.1 == Nature::Amount).collect();
        pick::<&Topic>(self.dice, &fitting)
    }

    fn title(&mut self, measure: &Measure, by: Dimension, is_ordered: bool) -> String {
        let (name, is_time) = (self.say(measure.name), [YEARS, MONTHS].contains(&by));
        let small_name = name.to_lowercase();
        let by = self.say(by.0).split(['(', '（']).take(1).collect::<String>().trim().to_lowercase();
        let titles = match (is_time, is_ordered) {
            (true, _) => {
                [format!("{name} by {by}|{name}变化情况"), format!("Change in {small_name} over time|{name}走势")]
            }
            (_, true) => [
                format!("{name} vs. {by}|{name}随{by}的变化"),
                format!("Effect of {by} on {small_name}|{by}对{name}的影响"),
            ],
            _ => [
                format!("{name} by {by}|不同{by}的{name}"),
                format!("Comparison of {small_name} by {by}|各{by}{name}对比"),
            ],
        };
        let title = pick(self.dice, &titles);
        self.say(title)
    }

    /// One series' values, each as a fraction of the measure's range.
    fn shape(&mut self, nature: Nature, level: f64, is_ordered: bool, profile: &[f64]) -> Vec<f64> {
        let (count, pace) = (profile.len(), self.dice.random_range(2.0..4.0));
        let growth = self.dice.random_range(-0.25..0.55);
        let at = |step: usize| {
            let (time, noise) = (step as f64 / count as f64, self.dice.random_range(-1.0..1.0));
            level
                * match nature {
                    _ if !is_ordered => profile[step] + 0.2 * noise,
                    Nature::Rising => 1.0 - 0.7 * (-pace * time).exp() + 0.03 * noise,
                    Nature::Falling => 1.0 - 0.7 * time.powf(pace / 2.0) + 0.03 * noise,
                    Nature::Amount => 0.7 + growth * (time - 0.5) * 1.5 + 0.06 * noise,
                    Nature::Level => 0.7 + 0.15 * noise,
                }
        };
        (0..count).map(at).collect()
    }

    fn series(&mut self, kind: ChartKind) -> Table {
        let (measure, nature, [categories, series, steps]) = self.topic(kind == ChartKind::StackedBar);
        let (rows, columns) = match (kind, self.is_printed) {
            (ChartKind::Bar, _) => (4..=9, 1..=1),
            (ChartKind::GroupedBar, true) => (3..=5, 2..=3),
            (ChartKind::GroupedBar, false) => (3..=6, 2..=4),
            (ChartKind::StackedBar, _) => (4..=7, 2..=4),
            (ChartKind::Line, true) => (5..=8, 1..=3),
            (ChartKind::Line, false) => (6..=12, 2..=4),
            _ => (4..=8, 4..=6),
        };
        let (rows, columns): (usize, usize) = (self.dice.random_range(rows), self.dice.random_range(columns));
        let is_ordered = kind == ChartKind::Line || self.dice.random_bool(0.3);
        let by = if is_ordered { *steps } else { *categories };
        let mut rows = if is_ordered { self.steps(by, rows) } else { self.some(by, rows) };
        let columns = if columns == 1 { vec![self.with_unit(measure)] } else { self.some(*series, columns) };
        let profile: Vec<f64> = rows.iter().map(|_| self.dice.random_range(0.25..0.85)).collect();
        // Each series keeps to a band of its own, or most lines would run into each other.
        let band = |series: usize| (series as f64 + self.dice.random_range(0.3..0.9)) / columns.len() as f64;
        let mut levels: Vec<f64> = (0..columns.len()).map(band).collect();
        levels.shuffle(self.dice);
        let shapes: Vec<_> =
            levels.iter().map(|level| self.shape(*nature, 0.2 + 0.8 * level, is_ordered, &profile)).collect();
        let mut values: Vec<Vec<i64>> =
            (0..rows.len()).map(|row| shapes.iter().map(|shape| within(measure, shape[row])).collect()).collect();
        if !is_ordered && kind != ChartKind::HeatMap && self.dice.random_bool(0.4) {
            rows.shuffle(self.dice);
            values.sort_by_key(|row| -row.iter().sum::<i64>());
        }
        let is_named = (is_ordered && by != YEARS) || self.dice.random_bool(0.4);
        Table {
            title: self.title(measure, by, is_ordered),
            measure: self.with_unit(measure),
            corner: if is_named { self.say(by.0) } else { String::new() },
            decimals: vec![measure.decimals; columns.len()],
            rows,
            columns,
            values,
            ..Table::default()
        }
    }

    fn points(&mut self) -> Table {
        let ([x, y], rises, names) = pick(self.dice, &RELATIONS);
        let count = self.dice.random_range(if self.is_printed { 6..=9 } else { 7..=14 });
        let mut rows = if self.dice.random_bool(0.5) { self.some(*names, count) } else { Vec::new() };
        rows.shuffle(self.dice);
        let count = if rows.is_empty() { count } else { rows.len() };
        let point = |index: usize| {
            let along = (index as f64 + self.dice.random_range(0.0..1.0)) / count as f64;
            let up = 0.2 + 0.6 * if *rises { along } else { 1.0 - along } + self.dice.random_range(-0.2..0.2);
            vec![within(x, along), within(y, up)]
        };
        let values = (0..count).map(point).collect();
        let (across, up) = (self.say(x.name), self.say(y.name));
        Table {
            title: self.say(&format!("{up} vs. {}|{up}与{across}的关系", across.to_lowercase())),
            columns: vec![self.with_unit(x), self.with_unit(y)],
            decimals: vec![x.decimals, y.decimals],
            rows,
            values,
            ..Table::default()
        }
    }

    fn slices(&mut self) -> Table {
        let (measure, _, dimensions) = self.topic(true);
        let (by, count) = (*pick(self.dice, &dimensions[..2]), self.dice.random_range(3..=7));
        let (mut rows, decimals) = (self.some(by, count), self.dice.random_range(0..=1));
        let weights: Vec<f64> = rows.iter().map(|_| self.dice.random_range(0.0..1.7_f64).exp()).collect();
        let (whole, total) = (100 * 10_i64.pow(decimals), weights.iter().sum::<f64>());
        let mut slices: Vec<i64> = weights.iter().map(|weight| (weight / total * whole as f64) as i64).collect();
        slices[0] += whole - slices.iter().sum::<i64>();
        if self.dice.random_bool(0.6) {
            rows.shuffle(self.dice);
            slices.sort_by_key(|slice| -slice);
        }
        let (name, by) = (self.say(measure.name).to_lowercase(), self.say(by.0).to_lowercase());
        Table {
            title: self.say(&format!("Share of {name} by {by}|各{by}{name}占比")),
            values: slices.into_iter().map(|slice| vec![slice]).collect(),
            decimals: vec![decimals],
            suffix: "%",
            rows,
            ..Table::default()
        }
    }

    /// Out of a hundred steps, which read as 0 to 100, 0 to 10 or 0 to 1.
    fn ratings(&mut self) -> Table {
        let (title, criteria, rated) = *pick(self.dice, &RATINGS);
        let (rows, columns) = (self.dice.random_range(5..=8), self.dice.random_range(2..=3));
        let (rows, columns) = (self.some(criteria, rows), self.some(rated, if self.is_printed { 2 } else { columns }));
        let decimals = vec![self.dice.random_range(0..=2); columns.len()];
        // No two on a spoke are near the same ring, where one would hide the other.
        let spoke = |_| {
            let mut rings = (3..=9_i64).choose_multiple(self.dice, columns.len());
            rings.shuffle(self.dice);
            rings.into_iter().map(|ring| 10 * ring + self.dice.random_range(-3..=4_i64)).collect::<Vec<_>>()
        };
        let values = (0..rows.len()).map(spoke).collect();
        Table { title: self.say(title), rows, columns, values, decimals, ..Table::default() }
    }
}
