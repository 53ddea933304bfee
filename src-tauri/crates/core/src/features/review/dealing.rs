//! Dividing one piece of work among the people who are doing it at the same time.
//!
//! Each item goes to the person whose name gives it the highest hash, which is known as rendezvous hashing. So nothing
//! is stored, and when someone joins or leaves, only the items that they take or give up change hands.

use std::collections::{BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The work as one person sees it. The default is for someone who works alone.
#[derive(Clone, Debug, Default)]
pub struct Deal {
    pub me: String,
    /// The others who are doing the same work.
    pub others: BTreeSet<String>,
    /// The samples that anyone else has on their screen.
    pub taken: HashSet<String>,
    /// The fraction of the items that go to two people.
    pub overlap: f64,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Deal {
    /// Whether the item goes to two people.
    pub fn is_shared(&self, item: &str) -> bool {
        !self.others.is_empty() && (hash(item) as f64) < self.overlap * u64::MAX as f64
    }

    pub fn is_mine(&self, item: &str) -> bool {
        let mine = hash((item, &self.me));
        let ahead = self.others.iter().filter(|other| hash((item, other)) > mine).count();
        ahead <= usize::from(self.is_shared(item))
    }

    /// The items that are mine. If there is none, the others' from the end, where they will come last.
    pub fn keep_mine<T>(&self, items: &mut Vec<T>, name: impl Fn(&T) -> &str) {
        if items.iter().any(|item| self.is_mine(name(item))) {
            items.retain(|item| self.is_mine(name(item)));
        } else {
            items.reverse();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each of 1,000 items, the people who get it.
    fn dealt(people: &[&str], overlap: f64) -> Vec<Vec<String>> {
        let deal = |me: &&str| {
            let others = people.iter().filter(|other| *other != me).map(|other| other.to_string()).collect();
            Deal { me: me.to_string(), others, overlap, ..Deal::default() }
        };
        let holders = |n: usize| {
            people.iter().map(deal).filter(|deal| deal.is_mine(&format!("s{n}"))).map(|deal| deal.me).collect()
        };
        (0..1000).map(holders).collect()
    }

    #[test]
    fn each_item_has_one_holder_or_in_the_overlap_two() {
        let holders = dealt(&["a", "b", "c", "d"], 0.2);
        let count = |holds: fn(&&Vec<String>) -> bool| holders.iter().filter(holds).count();
        assert_eq!(count(|it| it.len() == 1) + count(|it| it.len() == 2), 1000);
        assert!((160..240).contains(&count(|it| it.len() == 2)));
        assert!((250..350).contains(&count(|it| it.contains(&"a".into()))));
    }

    #[test]
    fn a_newcomer_moves_no_item_between_the_others() {
        let mut pairs = dealt(&["a", "b"], 0.0).into_iter().zip(dealt(&["a", "b", "c"], 0.0));
        assert!(pairs.all(|(before, after)| after == before || after == ["c"]));
    }
}
