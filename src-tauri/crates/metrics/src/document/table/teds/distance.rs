//! Zhang and Shasha's exact edit distance between ordered trees.
//!
//! It is computed as a saving. Deleting one tree and inserting the other costs their sizes, and each pair of nodes that
//! is renamed instead saves 2 minus the cost of renaming.

use rapidfuzz::distance::levenshtein::BatchComparator;

use super::tree::{Subtree, Tree};
use crate::document::Flaw;
use crate::document::table::limits::{self, MAX_PAIRS, MAX_STEPS};

pub fn distance(first: &Tree, second: &Tree) -> Result<f64, Flaw> {
    let (first, second) = (&first.subtrees[..], &second.subtrees[..]);
    let (ours, theirs) =
        if text_steps(first, second) <= text_steps(second, first) { (first, second) } else { (second, first) };
    let steps = descendants(ours).saturating_mul(descendants(theirs)).max(text_steps(ours, theirs));
    if steps > MAX_STEPS || ours.len().saturating_mul(theirs.len()) > MAX_PAIRS {
        return Err(limits::too_large_to_compare());
    }
    let forests: Vec<Vec<Node>> = theirs.iter().map(|subtree| forest(theirs, subtree)).collect();
    let mut savings: Vec<Vec<f64>> = Vec::with_capacity(ours.len());
    let mut rows = Rows::default();
    for our in ours {
        let text = BatchComparator::new(our.tokens.iter().copied());
        let our_forest = forest(ours, our);
        let mut saved: Vec<f64> = Vec::with_capacity(theirs.len());
        for (place, their) in theirs.iter().enumerate() {
            let renaming = match our.tokens.len().max(their.tokens.len()) {
                _ if our.label != their.label => 1.0,
                0 => 0.0,
                longer => text.distance(their.tokens.iter().copied()) as f64 / longer as f64,
            };
            let roots_paired = 2.0 - renaming + rows.saving(&our_forest, &forests[place], &savings);
            let our_root_deleted = our.children.iter().map(|&child| savings[child][place]);
            let their_root_deleted = their.children.iter().map(|&child| saved[child]);
            saved.push(our_root_deleted.chain(their_root_deleted).fold(roots_paired, f64::max));
        }
        savings.push(saved);
    }
    let (our_root, their_root) = (ours.len() - 1, theirs.len() - 1);
    Ok((ours[our_root].size + theirs[their_root].size) as f64 - savings[our_root][their_root])
}

fn descendants(subtrees: &[Subtree]) -> usize {
    subtrees.iter().map(|subtree| subtree.size - 1).sum()
}

/// The steps needed to compare all cells' texts. One step compares one of their tokens with 64 of ours.
fn text_steps(ours: &[Subtree], theirs: &[Subtree]) -> usize {
    let words: usize = ours.iter().map(|subtree| subtree.tokens.len().div_ceil(64)).sum();
    words.saturating_mul(theirs.iter().map(|subtree| subtree.tokens.len()).sum())
}

#[derive(Clone, Copy)]
struct Node {
    subtree: u32,
    size: u32,
    /// How many inner nodes have this as their first leaf.
    opens: u32,
}

/// A subtree without its root, each node after its descendants.
fn forest(subtrees: &[Subtree], root: &Subtree) -> Vec<Node> {
    fn append(subtrees: &[Subtree], parent: &Subtree, nodes: &mut Vec<Node>) {
        for &child in &parent.children {
            let first_leaf = nodes.len();
            append(subtrees, &subtrees[child], nodes);
            nodes.push(Node { subtree: child as u32, size: subtrees[child].size as u32, opens: 0 });
            nodes[first_leaf].opens += u32::from(subtrees[child].size > 1);
        }
    }
    let mut nodes = Vec::with_capacity(root.size - 1);
    append(subtrees, root, &mut nodes);
    nodes
}

/// Zhang and Shasha's table for two forests, of which only the rows that are still needed are kept.
#[derive(Default)]
struct Rows {
    above: Vec<f64>,
    current: Vec<f64>,
    /// For each inner node of ours that has begun, the row from before it.
    before_inner: Vec<f64>,
}

impl Rows {
    fn saving(&mut self, ours: &[Node], theirs: &[Node], savings: &[Vec<f64>]) -> f64 {
        if ours.is_empty() || theirs.is_empty() {
            return 0.0;
        }
        let width = theirs.len() + 1;
        for row in [&mut self.above, &mut self.current] {
            row.clear();
            row.resize(width, 0.0);
        }
        for our in ours {
            for _ in 0..our.opens {
                self.before_inner.extend_from_slice(&self.above);
            }
            let kept = self.before_inner.len() - if our.size > 1 { width } else { 0 };
            let before = if our.size > 1 { &self.before_inner[kept..] } else { &self.above[..] };
            let saved = &savings[our.subtree as usize][..];
            let above = &self.above[..];
            let current = &mut self.current[..];
            let mut best = 0.0;
            for (at, their) in (1..width).zip(theirs) {
                let paired = before[at - their.size as usize] + saved[their.subtree as usize];
                let other = if paired > above[at] { paired } else { above[at] };
                best = if other > best { other } else { best };
                current[at] = best;
            }
            self.before_inner.truncate(kept);
            std::mem::swap(&mut self.above, &mut self.current);
        }
        self.above[width - 1]
    }
}
