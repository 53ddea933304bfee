//! Things in a spool, by the index of their sample.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::spool::{Place, Spool};
use crate::base::error::{Error, Result};
use crate::base::json::to_json;

/// It is kept as a JSON object or array, and then its long text.
pub(super) trait Spillable: Serialize + DeserializeOwned {
    /// Kept as it is, since escaping and unescaping it would be most of the work.
    fn long_text(&mut self) -> Option<&mut String> {
        None
    }
}

pub(super) struct DiskVec<T> {
    spool: Spool,
    places: Vec<Option<Place>>,
    count: usize,
    kind: PhantomData<T>,
}

impl<T: Spillable> DiskVec<T> {
    pub fn new(spool: &Spool) -> Self {
        Self { spool: spool.clone(), places: Vec::new(), count: 0, kind: PhantomData }
    }

    pub fn spool(&self) -> &Spool {
        &self.spool
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn has(&self, index: usize) -> bool {
        self.places.get(index).is_some_and(Option::is_some)
    }

    pub fn get(&self, index: usize) -> Result<Option<T>> {
        self.record_at(index)?.map(|record| unpacked(&record)).transpose()
    }

    pub fn iter(&self) -> impl Iterator<Item = Result<(usize, T)>> {
        (0..self.places.len()).filter_map(|index| Some(self.get(index).transpose()?.map(|thing| (index, thing))))
    }

    pub fn put(&mut self, index: usize, thing: T) {
        self.point(index, self.spool.append(&packed(thing)));
    }

    pub fn remove(&mut self, index: usize) {
        self.count -= usize::from(self.places.get_mut(index).and_then(Option::take).is_some());
    }

    /// Takes over another shelf of the same spool. Where both have something, the other's counts.
    pub fn extend(&mut self, other: Self) {
        let filled = other.places.into_iter().enumerate().filter(|(_, place)| place.is_some());
        filled.for_each(|(index, place)| self.point(index, place));
    }

    /// `index` is one that the shelf has.
    pub fn change(&mut self, index: usize, change: impl FnOnce(&mut T) -> Result<()>) -> Result<()> {
        let before = self.record_at(index)?.unwrap_or_default();
        let mut thing = unpacked(&before)?;
        change(&mut thing)?;
        let after = packed(thing);
        if after.as_bytes() != before {
            self.point(index, self.spool.append(&after));
        }
        Ok(())
    }

    /// For a shelf with no gaps.
    pub fn change_each(&mut self, mut change: impl FnMut(usize, &mut T) -> Result<()>) -> Result<()> {
        (0..self.count).try_for_each(|index| self.change(index, |thing| change(index, thing)))
    }

    fn record_at(&self, index: usize) -> Result<Option<Vec<u8>>> {
        self.places.get(index).copied().flatten().map(|place| self.spool.read(place)).transpose()
    }

    fn point(&mut self, index: usize, place: Option<Place>) {
        self.count += usize::from(!self.has(index));
        self.places.resize(self.places.len().max(index + 1), None);
        self.places[index] = place;
    }
}

fn packed(mut thing: impl Spillable) -> String {
    let text = thing.long_text().map(std::mem::take).unwrap_or_default();
    to_json(&thing) + &text
}

fn unpacked<T: Spillable>(record: &[u8]) -> Result<T> {
    let record = simdutf8::basic::from_utf8(record).map_err(Error::damaged)?;
    let mut json = serde_json::Deserializer::from_str(record).into_iter::<T>();
    let mut thing = json.next().ok_or_else(|| Error::damaged("a record is empty"))?.map_err(Error::damaged)?;
    if let Some(text) = thing.long_text() {
        text.push_str(&record[json.byte_offset()..]);
    }
    Ok(thing)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    impl Spillable for (usize, Option<String>) {
        fn long_text(&mut self) -> Option<&mut String> {
            self.1.as_mut()
        }
    }

    #[test]
    fn a_shelf_gives_back_the_last_thing_put_whether_it_is_held_or_filed() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let (mut shelf, mut expected) = (DiskVec::new(&Spool::near(None)), std::collections::BTreeMap::new());
        for round in 0..900 {
            let text = (round % 7 > 0).then(|| format!(" {round}]\t配\r\n").repeat(round % 5 * 200));
            let index = random.random_range(0..300);
            shelf.put(index, (round, text.clone()));
            expected.insert(index, (round, text));
            let other = random.random_range(0..400);
            assert_eq!(shelf.get(other).unwrap().as_ref(), expected.get(&other));
        }
        assert!(shelf.spool.filed() > 0);
        assert_eq!(shelf.len(), expected.len());
        assert!(shelf.iter().map(Result::unwrap).eq(expected));
    }
}
