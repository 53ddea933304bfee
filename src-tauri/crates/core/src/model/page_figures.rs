//! OmniDocBench's figures for a page, a run or a slice. Each is a mean, so whole-number sums give it exactly.

use errata_metrics::document::page;
use errata_metrics::tally::{Sum, from_fixed, to_fixed};
use serde::Serialize;
use ts_rs::TS;

use super::stored::Measures;

/// Edit distances are fractions, and the rest are out of 100. Each is null where nothing counts towards it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
pub struct PageFigures {
    /// The mean of 100 × (1 − `text_edit`), `table_teds` and `formula_cdm`, leaving out any that is null.
    pub score: Option<f64>,
    /// The same as `score`, but null unless there are all three.
    pub overall: Option<f64>,
    pub text_edit: Option<f64>,
    /// An approximation of CDM.
    pub formula_cdm: Option<f64>,
    pub formula_edit: Option<f64>,
    pub table_teds: Option<f64>,
    pub table_teds_s: Option<f64>,
    pub table_edit: Option<f64>,
    pub read_order_edit: Option<f64>,
    pub layout_iou: Option<f64>,
    /// The same as `score`, with the content scores of tables and formulas in place of TEDS and CDM. Null if there are none.
    pub content: Option<f64>,
}

impl Sum for Measures {
    fn add(&mut self, other: &Self, times: i64) {
        for (total, part) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            total.add(part, times);
        }
    }
}

fn counted(value: Option<f64>) -> [i64; 2] {
    value.map_or([0, 0], |value| [to_fixed(value), 1])
}

fn mean(parts: &[f64]) -> Option<f64> {
    (!parts.is_empty()).then(|| parts.iter().sum::<f64>() / parts.len() as f64)
}

impl Measures {
    /// The measures of one page or one match.
    pub fn of(figures: page::PageFigures, layout_iou: Option<f64>) -> Self {
        let values = [
            figures.text_edit,
            figures.formula_cdm,
            figures.formula_edit,
            figures.table_teds,
            figures.table_teds_s,
            figures.table_edit,
            figures.read_order_edit,
            layout_iou,
            None,
            None,
        ];
        Self(values.map(counted))
    }

    /// The same, with the content scores of its formulas and of its tables.
    pub fn with_content(mut self, scores: [Option<f64>; 2]) -> Self {
        self.0[8..].copy_from_slice(&scores.map(counted));
        self
    }

    /// How many texts, formulas and tables it holds. Each of those has one edit distance.
    pub fn count(&self) -> i64 {
        let [texts, _, formulas, _, _, tables, ..] = self.0.map(|[_, count]| count);
        texts + formulas + tables
    }

    pub fn figures(&self) -> PageFigures {
        let [text_edit, cdm, formula_edit, teds, teds_s, table_edit, read_order_edit, layout, formulas, tables] =
            self.0.map(|[sum, count]| (count > 0).then(|| from_fixed(sum) / count as f64));
        // A run that gives no regions at all has no layout to score.
        let layout = layout.filter(|&overlap| overlap > 0.0);
        let [formula_cdm, table_teds, table_teds_s, layout_iou] =
            [cdm, teds, teds_s, layout].map(|mean| mean.map(|fraction| 100.0 * fraction));
        let text_score = text_edit.map(|edit| 100.0 * (1.0 - edit));
        let parts: Vec<f64> = [text_score, table_teds, formula_cdm].into_iter().flatten().collect();
        let score = mean(&parts);
        let content = [formulas, tables].into_iter().flatten().map(|fraction| 100.0 * fraction).chain(text_score);
        PageFigures {
            score,
            overall: if parts.len() == 3 { score } else { None },
            text_edit,
            formula_cdm,
            formula_edit,
            table_teds,
            table_teds_s,
            table_edit,
            read_order_edit,
            layout_iou,
            content: formulas.or(tables).and_then(|_| mean(&Vec::from_iter(content))),
        }
    }
}
