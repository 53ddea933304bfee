//! Which image the reading job takes next, and whether someone is reviewing meanwhile.

use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::store::Workspace;

/// For how long after their last move a person counts as reviewing.
const REVIEWING_LASTS: Duration = Duration::from_secs(30);

/// What the window has last said about the person who is reviewing.
#[derive(Default)]
pub(super) struct Reviewer {
    /// The ids of the samples that they are looking at, and will look at next.
    pub wanted: VecDeque<String>,
    moved_at: Option<Instant>,
}

impl Reviewer {
    pub fn is_active(&self) -> bool {
        self.moved_at.is_some_and(|moved_at| moved_at.elapsed() < REVIEWING_LASTS)
    }
}

pub(super) fn lock(reviewer: &Mutex<Reviewer>) -> MutexGuard<'_, Reviewer> {
    reviewer.lock().expect("ids are only moved under the lock")
}

impl Workspace {
    /// Has the reading job take these samples next, in this order. It replaces an earlier wish.
    pub fn read_first(&self, ids: Vec<String>) {
        *lock(&self.cache()) = Reviewer { wanted: ids.into(), moved_at: Some(Instant::now()) };
    }
}

/// The images that are left to do, each as the ids of the samples that show it.
pub(super) struct Pending {
    pub images: Vec<Vec<String>>,
    pub by_sample: HashMap<String, usize>,
    pub next: usize,
}

impl Pending {
    pub fn take(&mut self, first: &mut VecDeque<String>) -> Option<Vec<String>> {
        loop {
            let index = match first.pop_front() {
                Some(id) if !self.by_sample.contains_key(&id) => continue,
                Some(id) => self.by_sample[&id],
                None => {
                    self.next += 1;
                    self.next - 1
                }
            };
            let ids = std::mem::take(self.images.get_mut(index)?);
            if !ids.is_empty() {
                return Some(ids);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_samples_on_screen_come_first_and_each_image_comes_once() {
        let ids = |text: &str| Vec::from_iter(text.split(' ').map(str::to_owned));
        let by_sample = [("a", 0), ("b", 1), ("c", 2), ("d", 2)].map(|(id, image)| (id.to_owned(), image)).into();
        let mut pending = Pending { images: vec![ids("a"), ids("b"), ids("c d")], by_sample, next: 0 };
        let mut first = ids("unknown d c").into();
        let taken = Vec::from_iter(std::iter::from_fn(|| pending.take(&mut first)));
        assert_eq!(taken, [ids("c d"), ids("a"), ids("b")]);
    }
}
