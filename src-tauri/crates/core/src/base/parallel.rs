//! A parallel map for work that can fail.

use rayon::prelude::*;

use crate::base::error::Result;

/// Maps on all cores, keeping the order. The error is that of the first item that fails.
pub(crate) fn in_parallel<'a, T: Sync, U: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> Result<U> + Send + Sync,
) -> Result<Vec<U>> {
    match items {
        [only] => Ok(vec![work(only)?]),
        // Threads take one item at a time. If they took runs of items, a thread that the system has paused would
        // keep its run from the idle ones.
        _ => items.par_iter().with_max_len(1).map(work).collect::<Vec<_>>().into_iter().collect(),
    }
}
