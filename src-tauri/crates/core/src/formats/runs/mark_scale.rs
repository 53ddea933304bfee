//! Detecting a file of verdicts whose marks are on another scale. A single stray mark is only clamped.

use errata_metrics::grading::TOP_MARK;
use serde_json::Value;

use crate::base::error::{Result, input_error};
use crate::files::values::{Row, number};
use crate::model::scheme::Scheme;

/// Counts over the verdicts of one file.
#[derive(Default)]
pub(crate) struct MarkScale {
    /// The verdicts with a mark other than 0. A 0 is on every scale, and so tells nothing.
    verdicts: usize,
    /// The verdicts with a mark below 0 or above the top one.
    off_the_scale: usize,
    /// The verdicts with a mark between 0 and 1.
    fractional: usize,
    highest: f64,
}

impl MarkScale {
    pub fn note(&mut self, row: &Row, scheme: &Scheme) {
        let nested = row.iter().find(|(key, _)| key.trim().eq_ignore_ascii_case("dimension_scores"));
        let written = nested.map(|(_, marks)| marks).and_then(Value::as_object).unwrap_or(row);
        let of_dimensions = written.iter().filter(|(key, _)| scheme.dimension(key).is_some());
        let marks: Vec<f64> = of_dimensions.filter_map(|(_, mark)| number(mark)).filter(|&mark| mark != 0.0).collect();
        self.verdicts += usize::from(!marks.is_empty());
        self.off_the_scale += usize::from(marks.iter().any(|mark| !(0.0..=f64::from(TOP_MARK)).contains(mark)));
        self.fractional += usize::from(marks.iter().any(|mark| (0.0..1.0).contains(mark)));
        self.highest = marks.into_iter().fold(self.highest, f64::max);
    }

    /// Refuses a file that is mostly off the scale, and one whose marks are all fractions of 1.
    pub fn require_ours(&self) -> Result<()> {
        let Self { verdicts, off_the_scale, fractional, highest } = *self;
        if 2 * off_the_scale > verdicts {
            return Err(input_error!(
                "{off_the_scale} of its verdicts have a mark outside 0 to {TOP_MARK}, and the highest is {highest}. Convert the marks to that scale.",
                "其中 {off_the_scale} 条评审的评分不在 0 到 {TOP_MARK} 之间，最高为 {highest}。请把评分换算到该范围。"
            ));
        }
        if fractional > 0 && highest <= 1.0 {
            return Err(input_error!(
                "its marks are fractions from 0 to 1. Convert them to a scale of 0 to {TOP_MARK}.",
                "其中的评分是 0 到 1 之间的小数，请换算为 0 到 {TOP_MARK} 分。"
            ));
        }
        Ok(())
    }
}
