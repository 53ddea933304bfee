//! Axes with round ticks. Values are whole steps of their last decimal, so that lying on the grid is exact.

use super::axes::Axis;

/// Leaves out the decimals that a multiple of `step` has no use for.
pub(super) fn written(value: i64, decimals: u32, step: i64) -> String {
    let unused = (1..=decimals).take_while(|places| step % 10_i64.pow(*places) == 0).count();
    format!("{:.*}", decimals as usize - unused, value as f64 / 10_f64.powi(decimals as i32))
}

pub(super) fn extent(values: impl Iterator<Item = i64>) -> [i64; 2] {
    values.fold([i64::MAX, i64::MIN], |[low, high], value| [low.min(value), high.max(value)])
}

#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub low: i64,
    pub high: i64,
    /// Between numbered ticks.
    pub step: i64,
    /// Between lines of the fine grid.
    pub fine: i64,
}

impl Scale {
    const MOST_STEPS: i64 = 6;
    const MOST_FINE_STEPS: i64 = 25;

    /// `margin` is the fraction of the extent to keep free at each end that is not zero.
    pub fn covering([low, high]: [i64; 2], margin: f32) -> Self {
        let margin = ((high - low) as f32 * margin).ceil() as i64;
        let low = if low < 0 { low - margin } else { (low - margin).max(0) };
        let high = high + margin;
        let mut round = (1..).flat_map(|power| [5, 10, 20].map(|digit| digit * 10_i64.pow(power - 1)));
        let step = round.find(|step| step * Self::MOST_STEPS >= high - low).expect("the steps never end");
        let Self { low, high, .. } =
            Self { low: low.div_euclid(step) * step, high: i64::MIN, step, fine: step }.up_to(high);
        let parts = match step / 10_i64.pow(step.ilog10()) {
            2 => 4,
            1 if (high - low) / step * 5 > Self::MOST_FINE_STEPS => 2,
            _ => 5,
        };
        Self { low, high, step, fine: step / parts }
    }

    pub fn up_to(self, value: i64) -> Self {
        let high = (value + self.step - 1).div_euclid(self.step) * self.step;
        Self { high: high.max(self.high).max(self.low + self.step), ..self }
    }

    /// Never zero, where a bar would vanish.
    pub fn snapped(self, value: i64) -> i64 {
        match (value + self.fine / 2).div_euclid(self.fine) {
            0 if value < 0 => -self.fine,
            0 => self.fine,
            lines => lines * self.fine,
        }
    }

    pub fn fraction(self, value: i64) -> f32 {
        (value - self.low) as f32 / (self.high - self.low) as f32
    }

    pub fn every(self, step: i64) -> impl Iterator<Item = i64> {
        (self.low..=self.high).step_by(step as usize)
    }

    pub fn ticks(self, decimals: u32) -> Vec<(f32, String)> {
        self.every(self.step).map(|value| (self.fraction(value), written(value, decimals, self.step))).collect()
    }

    pub fn axis(self, title: &str, decimals: u32, is_fine: bool) -> Axis {
        let lines = |step| self.every(step).map(|value| self.fraction(value)).collect();
        let fine_grid = if is_fine { lines(self.fine) } else { Vec::new() };
        Axis { title: title.to_owned(), ticks: self.ticks(decimals), grid: lines(self.step), fine_grid }
    }
}
