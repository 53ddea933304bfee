//! Which batches follow which: one order for them in every copy, and who had seen whose work.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::{Batch, Header};

impl Header {
    /// The batch before any workspace has given it a row and a place.
    pub fn unstored_batch(&self) -> Batch {
        let Self { id, kind, author, time, gesture, reason, follows, .. } = self.clone();
        Batch {
            seq: 0,
            id,
            kind,
            author,
            time,
            gesture,
            reason,
            is_first: follows.is_empty(),
            published: 0,
            step: None,
        }
    }
}

/// Each after those that it follows, and otherwise by time. Batches that follow each other in a ring are left out.
pub(crate) fn in_order(headers: &[Header]) -> Vec<&Header> {
    let index: HashMap<&str, usize> = headers.iter().map(|header| &*header.id).zip(0..).collect();
    let (mut waiting, mut followers) = (vec![0; headers.len()], vec![Vec::new(); headers.len()]);
    for (at, header) in headers.iter().enumerate() {
        for &earlier in header.follows.iter().filter_map(|id| index.get(&**id)) {
            waiting[at] += 1;
            followers[earlier].push(at);
        }
    }
    let key = |at: usize| Reverse((!headers[at].follows.is_empty(), &headers[at].time, &headers[at].id, at));
    let mut ready: BinaryHeap<_> = (0..headers.len()).filter(|&at| waiting[at] == 0).map(key).collect();
    let mut ordered = Vec::new();
    while let Some(Reverse((.., at))) = ready.pop() {
        ordered.push(&headers[at]);
        for &follower in &followers[at] {
            waiting[follower] -= 1;
            ready.extend((waiting[follower] == 0).then(|| key(follower)));
        }
    }
    ordered
}

/// A vector clock for each batch. The log is split into chains, about one for each copy that was worked on.
#[derive(Default)]
pub(crate) struct Ancestry(HashMap<String, Clock>);

struct Clock {
    chain: usize,
    /// How many batches of each chain it is or follows.
    seen: Vec<u32>,
}

impl Ancestry {
    pub fn of<'a>(ordered: impl IntoIterator<Item = &'a Header>) -> Self {
        let (mut clocks, mut lengths) = (HashMap::<String, Clock>::new(), Vec::new());
        for header in ordered {
            let mut seen = vec![0; lengths.len()];
            for earlier in header.follows.iter().filter_map(|id| clocks.get(id)) {
                seen.iter_mut().zip(&earlier.seen).for_each(|(own, theirs)| *own = *theirs.max(own));
            }
            let chain = seen.iter().zip(&lengths).position(|(seen, length)| seen == length).unwrap_or(lengths.len());
            if chain == lengths.len() {
                lengths.push(0);
                seen.push(0);
            }
            lengths[chain] += 1;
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
