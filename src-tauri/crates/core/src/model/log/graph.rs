//! The graph of which batches follow which: its topological order, and vector clocks to tell what each had seen.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::{Batch, Header};

impl Header {
    /// The batch before any workspace has given it a row and a position.
    pub fn unstored_batch(&self) -> Batch {
        let Self { id, kind, author, time, gesture, reason, follows, .. } = self.clone();
        let is_first = follows.is_empty();
        Batch { seq: 0, id, kind, author, time, gesture, reason, is_first, published: 0, step: None }
    }
}

/// A topological order that is the same in every copy: each batch after those that it follows, and otherwise by time.
/// Batches that follow each other in a cycle are left out.
pub(crate) fn in_order(headers: &[Header]) -> Vec<&Header> {
    let index: HashMap<&str, usize> = headers.iter().map(|header| &*header.id).zip(0..).collect();
    let mut waiting_for = vec![0; headers.len()];
    let mut followers = vec![Vec::new(); headers.len()];
    for (at, header) in headers.iter().enumerate() {
        for &earlier in header.follows.iter().filter_map(|id| index.get(&**id)) {
            waiting_for[at] += 1;
            followers[earlier].push(at);
        }
    }
    let key = |at: usize| Reverse((!headers[at].follows.is_empty(), &headers[at].time, &headers[at].id, at));
    let mut ready: BinaryHeap<_> = (0..headers.len()).filter(|&at| waiting_for[at] == 0).map(key).collect();
    let mut ordered = Vec::new();
    while let Some(Reverse((.., at))) = ready.pop() {
        ordered.push(&headers[at]);
        for &follower in &followers[at] {
            waiting_for[follower] -= 1;
            if waiting_for[follower] == 0 {
                ready.push(key(follower));
            }
        }
    }
    ordered
}

/// A vector clock for each batch, by its id. The batches are divided into chains, about one for each copy that was
/// worked on, and a clock has one count for each chain.
#[derive(Default)]
pub(crate) struct Ancestry(HashMap<String, Clock>);

struct Clock {
    /// The chain that the batch is in.
    chain: usize,
    /// How many batches of each chain it has seen, itself included.
    seen: Vec<u32>,
}

impl Ancestry {
    /// `ordered` must be in topological order.
    pub fn of<'a>(ordered: impl IntoIterator<Item = &'a Header>) -> Self {
        let mut clocks = HashMap::<String, Clock>::new();
        let mut chain_lengths: Vec<u32> = Vec::new();
        for header in ordered {
            let mut seen = vec![0; chain_lengths.len()];
            for earlier in header.follows.iter().filter_map(|id| clocks.get(id)) {
                for (own, theirs) in seen.iter_mut().zip(&earlier.seen) {
                    *own = u32::max(*own, *theirs);
                }
            }
            // It extends the first chain that it has seen all of, or else starts a new one.
            let chain = seen.iter().zip(&chain_lengths).position(|(seen, length)| seen == length);
            let chain = chain.unwrap_or(chain_lengths.len());
            if chain == chain_lengths.len() {
                chain_lengths.push(0);
                seen.push(0);
            }
            chain_lengths[chain] += 1;
            seen[chain] += 1;
            clocks.insert(header.id.clone(), Clock { chain, seen });
        }
        Self(clocks)
    }

    /// Whether `later` is `earlier`, or was made in a copy that had it.
    pub fn has_seen(&self, later: &str, earlier: &str) -> bool {
        let (Some(later), Some(earlier)) = (self.0.get(later), self.0.get(earlier)) else { return false };
        later.seen.get(earlier.chain) >= earlier.seen.get(earlier.chain)
    }
}
