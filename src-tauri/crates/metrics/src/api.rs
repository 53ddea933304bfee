//! The crate's front door: one function for each metric that compares a prediction with its ground truth.
//!
//! `errata metric` and core call these. In each, `gt` is the ground truth and `pred` is the prediction.

use crate::canonical::composed;
use crate::distance::Distance;
use crate::document::markdown::{Category, Element, Subtype, split};
use crate::document::page::{Block, Match, MatchKind, PageScore, Truth, score_page};
use crate::document::single::similarity;
use crate::document::{self, Flaw, layout, table};

/// The normalised edit distance: the edits in code points, over the length of the longer text.
///
/// It is 0 for equal texts and 1 for texts with nothing in common. White space at either end, the style of line ends
/// and the Unicode normal form make no difference.
pub fn ned(gt: &str, pred: &str) -> f64 {
    Distance::in_chars(&composed(gt), &composed(pred)).ned()
}

/// The tree-edit-distance similarity of two tables. Each score is 1 for equal tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TedsScores {
    /// Compares the structure and the cells' text.
    pub teds: f64,
    /// Compares the structure alone.
    pub teds_s: f64,
}

/// TEDS of two HTML tables, after both are normalised as OmniDocBench normalises them.
///
/// Fails if either side has no readable table, or is past a limit.
pub fn teds(gt: &str, pred: &str) -> Result<TedsScores, Flaw> {
    let table::Teds { teds, teds_s, flaw } = table::teds(&table::normalise(gt), &table::normalise(pred));
    match flaw {
        Some(flaw) => Err(flaw),
        None => Ok(TedsScores { teds, teds_s }),
    }
}

/// The CDM of two formulas.
#[derive(Clone, Debug, PartialEq)]
pub struct CdmScore {
    /// The F1 score of the matched symbols, from 0 to 1, rounded to three decimals.
    pub cdm: f64,
    /// What was wrong with a formula that could still be scored, such as an unknown command that was left out.
    pub warning: Option<Flaw>,
}

/// CDM (character detection matching) of two LaTeX formulas, with or without their math delimiters.
///
/// Fails if the score is 0 and a formula has a flaw: for example, it is past a limit or has no visible symbol.
pub fn cdm(gt: &str, pred: &str) -> Result<CdmScore, Flaw> {
    match document::cdm::plain_cdm(gt, pred) {
        (0.0, Some(flaw)) => Err(flaw),
        (cdm, warning) => Ok(CdmScore { cdm, warning }),
    }
}

/// The content score of two tables in any notation, from 0 to 1. Fails for a table that is past a limit, and for a ground
/// truth that is no table.
pub fn table(gt: &str, pred: &str) -> Result<f64, Flaw> {
    document::content::table_score(gt, pred)
}

/// The content score of two formulas in any notation, from 0 to 1.
pub fn formula(gt: &str, pred: &str) -> f64 {
    document::content::formula_score(gt, pred)
}

/// Converts an OTSL table to HTML, as NaviDC-OCR does. Fails only for a table that is past a limit.
pub fn otsl(markup: &str) -> Result<String, Flaw> {
    table::otsl_to_html(markup)
}

/// A training reward from 0 to 1: 1 − NED for a text, and TEDS for a table in HTML, OTSL or Markdown.
///
/// A formula earns 1 only if it is the same as the ground truth, in any notation. Otherwise it earns the lower of its
/// CDM and the similarity of its symbols and structure, because CDM alone gives 1 to `x_2` for `x^2`.
pub fn reward(kind: MatchKind, gt: &str, pred: &str) -> f64 {
    if kind != MatchKind::Formula {
        return similarity(kind, gt, pred);
    }
    let structural = document::cdm::structural_similarity(&composed(gt), &composed(pred));
    if structural < 1.0 { structural.min(similarity(kind, gt, pred)) } else { structural }
}

/// A reward for a whole page in Markdown: the mean of its parts' [`reward`]s, over the kinds that the ground truth has.
///
/// The evaluator charges nothing for text that is out of order or added, so the reward is reduced by both.
pub fn page_reward(gt: &str, pred: &str) -> f64 {
    let block = |(index, element): (usize, Element)| {
        let category = match element.category {
            Category::Text => "text_block",
            Category::Formula if element.subtype != Some(Subtype::EquationInline) => "equation_isolated",
            Category::HtmlTable => "table",
            _ => return None,
        };
        let order = Some(index as f64 + 1.0);
        Some(Block { id: index.to_string(), category: category.into(), order, ignore: false, content: element.content })
    };
    if gt.split_whitespace().eq(pred.split_whitespace()) {
        return 1.0;
    }
    let blocks = split(gt).into_iter().enumerate().filter_map(block).collect();
    let score = score_page(&Truth { blocks, truncated: Vec::new() }, pred);
    let mean_reward = |kind| {
        let matches = score.matches.iter().filter(|found| found.kind == kind);
        let rewards = Vec::from_iter(matches.map(|found| reward(kind, &found.gt, &found.pred)));
        (!rewards.is_empty()).then(|| rewards.iter().sum::<f64>() / rewards.len() as f64)
    };
    // The evaluator's own figure for text leaves out punctuation, and with it signs and decimal points.
    let distance = |found: &Match| {
        let [gt, pred] = [&found.gt, &found.pred].map(|text| String::from_iter(text.split_whitespace()));
        (reward(MatchKind::Text, &gt, &pred), gt.chars().count().max(pred.chars().count()) as f64)
    };
    let texts = score.matches.iter().filter(|found| found.kind == MatchKind::Text).map(distance);
    let text = texts.map(|(reward, length)| [reward * length, length]).reduce(|a, b| [a[0] + b[0], a[1] + b[1]]);
    let text = text.map(|[earned, length]| earned / length.max(1.0));
    let parts =
        Vec::from_iter([text, mean_reward(MatchKind::Formula), mean_reward(MatchKind::Table)].into_iter().flatten());
    let added: usize = score.leftovers.iter().map(|left| left.content.chars().count()).sum();
    let wanted = gt.chars().count() as f64;
    let order = 1.0 - score.figures.read_order_edit.unwrap_or(0.0) / 2.0;
    parts.iter().sum::<f64>() / parts.len().max(1) as f64 * order * wanted / (wanted + added as f64).max(1.0)
}

/// A reward for layout lines: the IoU of paired regions over the larger number of regions. A pair earns half if its
/// classes or rotations differ, and a line that is no region counts as one more region. A wrong order costs up to half.
pub fn layout_reward(gt: &str, pred: &str) -> f64 {
    let [(ours, _), (theirs, unread)] = [gt, pred].map(layout::read_lines);
    let [first, second] = [&ours, &theirs].map(|blocks| Vec::from_iter(blocks.iter().map(|block| &*block.outline)));
    let mut pairs = layout::match_layouts(&first, &second).pairs;
    let regions = ours.len().max(theirs.len() + unread.len());
    if regions == 0 {
        return 1.0;
    }
    let earned = |&(our, their, iou): &(usize, usize, f64)| {
        let [our, their] = [&ours[our], &theirs[their]].map(|block| (&block.label, block.rotation.unwrap_or(0)));
        if our == their { iou } else { iou / 2.0 }
    };
    pairs.sort_by_key(|(our, ..)| *our);
    let out_of_order = pairs.windows(2).filter(|two| two[0].1 > two[1].1).count() as f64;
    let order = 1.0 - out_of_order / pairs.len().saturating_sub(1).max(1) as f64 / 2.0;
    order * pairs.iter().map(earned).fold(0.0, |sum, more| sum + more) / regions as f64
}

/// Scores a page's predicted Markdown against its regions, as the OmniDocBench v1.6 evaluator does end to end.
///
/// For a page that has no prediction, pass an empty string.
pub fn page(gt: &Truth, pred: &str) -> PageScore {
    score_page(gt, pred)
}
