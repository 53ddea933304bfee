//! The ground truth as the matcher reads it.

use rustc_hash::FxHashMap;

use super::norm::Norm;
use super::rows::formula_rows;
use crate::document::page::{Block, MatchKind, Truth};
use crate::document::{normalise, table};

/// The categories that scoring reads, and what each is scored as. Blocks with equal order numbers are sorted in this
/// order.
const CATEGORIES: [(&str, Option<MatchKind>); 18] = [
    ("text_block", Some(MatchKind::Text)),
    ("title", Some(MatchKind::Text)),
    ("code_txt", Some(MatchKind::Text)),
    ("code_txt_caption", Some(MatchKind::Text)),
    ("reference", Some(MatchKind::Text)),
    ("equation_caption", None),
    ("figure_caption", None),
    ("figure_footnote", None),
    ("table_caption", None),
    ("table_footnote", None),
    ("code_algorithm", None),
    ("code_algorithm_caption", None),
    ("header", None),
    ("footer", None),
    ("page_footnote", None),
    ("page_number", None),
    ("equation_isolated", Some(MatchKind::Formula)),
    ("table", Some(MatchKind::Table)),
];

/// One of the categories that scoring reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class(usize);

impl Class {
    pub fn of(category: &str) -> Option<Self> {
        CATEGORIES.iter().position(|(name, _)| *name == category).map(Self)
    }

    pub fn name(self) -> &'static str {
        CATEGORIES[self.0].0
    }

    /// What it is scored as. None for text that only absorbs predictions.
    pub fn kind(self) -> Option<MatchKind> {
        CATEGORIES[self.0].1
    }

    pub fn is(self, kind: MatchKind) -> bool {
        self.kind() == Some(kind)
    }
}

/// A block, a paragraph joined from several, or one row of a formula.
pub struct Entry {
    pub class: Class,
    pub blocks: Vec<String>,
    /// The block whose attributes it has. None for a joined paragraph.
    pub attributes_of: Option<String>,
    pub order: Option<f64>,
    pub raw: String,
    pub norm: Norm,
}

/// The entries of a page, in reading order.
pub fn entries(truth: &Truth) -> Vec<Entry> {
    let mut units: Vec<(Class, Vec<&Block>, bool)> = paragraphs(truth)
        .into_iter()
        .filter(|(pieces, _)| pieces.iter().all(|piece| !piece.ignore))
        .filter_map(|(pieces, linked)| Some((Class::of(&pieces[0].category)?, pieces, linked)))
        .collect();
    units.sort_by(|a, b| rank(a.1[0]).total_cmp(&rank(b.1[0])).then((a.0, a.2).cmp(&(b.0, b.2))));
    let mut entries = Vec::new();
    for (class, pieces, linked) in units {
        let entry = |order, raw: String| Entry {
            class,
            blocks: pieces.iter().map(|piece| piece.id.clone()).collect(),
            attributes_of: (!linked).then(|| pieces[0].id.clone()),
            order,
            norm: Norm::new(match class.kind() {
                Some(MatchKind::Formula) => normalise::formula(&raw),
                Some(MatchKind::Table) => table::normalise(&raw),
                _ => normalise::text(&raw),
            }),
            raw,
        };
        let order = pieces[0].order;
        let raw = String::from_iter(pieces.iter().map(|piece| piece.content.as_str()));
        let rows = if class.is(MatchKind::Formula) { formula_rows(&raw) } else { Vec::new() };
        if rows.is_empty() {
            entries.push(entry(order, raw));
        }
        for (number, (_, row)) in (1..).zip(rows) {
            entries.push(entry(order.map(|order| order + f64::from(number) / 1000.0), row));
        }
    }
    entries
}

fn rank(block: &Block) -> f64 {
    block.order.unwrap_or(0.0)
}

/// Groups the blocks that are linked into one paragraph, each group sorted by order. The flag says whether any link
/// names the group.
fn paragraphs(truth: &Truth) -> Vec<(Vec<&Block>, bool)> {
    let places: FxHashMap<&str, usize> = truth.blocks.iter().map(|block| block.id.as_str()).zip(0..).collect();
    let mut leaders: Vec<usize> = (0..truth.blocks.len()).collect();
    let mut paragraphs = vec![(Vec::new(), false); truth.blocks.len()];
    for link in &truth.truncated {
        let [Some(a), Some(b)] = link.each_ref().map(|id| places.get(id.as_str()).map(|&at| leaders[at])) else {
            continue;
        };
        leaders.iter_mut().filter(|leader| **leader == a.max(b)).for_each(|leader| *leader = a.min(b));
        paragraphs[a.min(b)].1 = true;
    }
    for (block, leader) in truth.blocks.iter().zip(leaders) {
        paragraphs[leader].0.push(block);
    }
    paragraphs.retain(|(pieces, _)| !pieces.is_empty());
    paragraphs.iter_mut().for_each(|(pieces, _)| pieces.sort_by(|a, b| rank(a).total_cmp(&rank(b))));
    paragraphs
}
