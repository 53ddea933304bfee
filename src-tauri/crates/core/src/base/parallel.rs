//! Running fallible work on all cores.

use rayon::prelude::*;

use crate::base::error::Result;

/// Maps on all cores, keeping the order. The error is that of the first item that fails.
pub(crate) fn in_parallel<'a, T: Sync, U: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> Result<U> + Send + Sync,
) -> Result<Vec<U>> {
    match items {
        [only] => Ok(vec![work(only)?]),
        // One at a time, or a core stands idle while a thread that has lost its turn holds a share of the work.
        _ => items.par_iter().with_max_len(1).map(work).collect::<Vec<_>>().into_iter().collect(),
    }
}
