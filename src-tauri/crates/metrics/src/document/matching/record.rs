//! A record: some ground truth, and the part of the prediction that was paired with it.

use super::norm::ratio;
use super::prediction::Piece;
use super::rows::array_of;
use super::truth::{Class, Entry};
use crate::document::normalise;
use crate::document::page::MatchKind;

pub struct Record {
    pub class: Class,
    /// How many entries of the ground truth it holds.
    pub members: usize,
    pub blocks: Vec<String>,
    pub counted_under: Vec<String>,
    /// The order numbers of its blocks that count towards the reading order.
    pub orders: Vec<f64>,
    pub gt: String,
    pub norm_gt: String,
    pub pred: Option<Paired>,
    /// The matcher's working cost, which is not the score.
    pub cost: f64,
}

pub struct Paired {
    pub raw: String,
    pub norm: String,
    /// Its indices in the list that was matched.
    pub indices: Vec<usize>,
    /// The elements that it really holds.
    pub sources: Vec<usize>,
    /// Where the reading order takes it to start, and the element that this comes from.
    pub position: Option<(i64, usize)>,
    pub typed_formula: bool,
}

impl Paired {
    /// Joins pieces into one prediction. `metadata` gives its position and type.
    pub fn new(pieces: &[&Piece], metadata: &Piece, separator: &str) -> Self {
        let raws = pieces.iter().map(|piece| piece.raw.as_str());
        Self {
            raw: if pieces.len() > 1 && metadata.typed_formula { array_of(raws) } else { raws.collect() },
            norm: Vec::from_iter(pieces.iter().map(|piece| piece.norm.text.as_str())).join(separator),
            indices: Vec::new(),
            sources: pieces.iter().map(|piece| piece.source).collect(),
            position: Some((metadata.start, metadata.source)),
            typed_formula: metadata.typed_formula,
        }
    }
}

impl Record {
    /// An unpaired record. `metadata_sources` give its orders and attributes.
    pub fn new(entries: &[&Entry], metadata_sources: &[&Entry]) -> Self {
        let count = |class| entries.iter().filter(|entry| entry.class == class).count();
        let commonest = entries.iter().rev().map(|entry| entry.class).max_by_key(|&class| count(class));
        let class = commonest.expect("a record holds some ground truth");
        let raws = entries.iter().map(|entry| entry.raw.as_str());
        Self {
            class,
            members: entries.len(),
            blocks: entries.iter().flat_map(|entry| entry.blocks.clone()).collect(),
            counted_under: metadata_sources.iter().filter_map(|metadata| metadata.attributes_of.clone()).collect(),
            orders: metadata_sources
                .iter()
                .filter_map(|metadata| metadata.order)
                .filter(|&order| order != 0.0)
                .collect(),
            gt: if entries.len() > 1 && class.is(MatchKind::Formula) { array_of(raws) } else { raws.collect() },
            norm_gt: entries.iter().map(|entry| entry.norm.text.as_str()).collect(),
            pred: None,
            cost: 1.0,
        }
    }

    pub fn of(entry: &Entry) -> Self {
        Self::new(&[entry], &[entry])
    }

    /// If a formula is paired with text, converts both sides to text.
    pub fn reconcile_types(&mut self) {
        let is_formula = self.class.is(MatchKind::Formula);
        let Some(pred) = self.pred.as_mut().filter(|pred| pred.typed_formula != is_formula) else { return };
        let sides = [(&mut self.gt, &mut self.norm_gt, is_formula), (&mut pred.raw, &mut pred.norm, !is_formula)];
        for (raw, norm, is_formula) in sides {
            *raw = normalise::inline_to_unicode(if is_formula { normalise::undelimit(raw) } else { raw });
            *norm = normalise::text(raw);
        }
        let (edits, length) = distance(&self.norm_gt, &pred.norm);
        self.cost = ratio(edits, length);
    }

    /// The edits and the length that it is scored by. The raw string stands in for an empty norm.
    pub fn distance(&self) -> (usize, usize) {
        let gt = if self.norm_gt.is_empty() { &self.gt } else { &self.norm_gt };
        distance(gt, self.pred.as_ref().map_or("", |pred| if pred.norm.is_empty() { &pred.raw } else { &pred.norm }))
    }
}

/// The edits, and the greater length.
pub fn distance(gt: &str, pred: &str) -> (usize, usize) {
    let [gt, pred] = [gt, pred].map(|text| Vec::from_iter(text.chars()));
    (crate::distance::edits(&gt, &pred) as usize, gt.len().max(pred.len()))
}
