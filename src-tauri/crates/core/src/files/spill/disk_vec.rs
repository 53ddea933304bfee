//! A vector kept in a spill file, so that a large import needs little memory. It may have gaps.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Span, SpillFile};
use crate::base::error::{Error, Result};
use crate::base::json::to_json;

/// An element of a `DiskVec`. It is stored as a JSON object or array, followed by its long text.
pub(crate) trait Spillable: Serialize + DeserializeOwned {
    /// The one field to store outside the JSON, since escaping and unescaping it would be most of the work.
    fn long_text(&mut self) -> Option<&mut String> {
        None
    }
}

pub(crate) struct DiskVec<T> {
    file: SpillFile,
    spans: Vec<Option<Span>>,
    count: usize,
    elements: PhantomData<T>,
}

impl<T: Spillable> DiskVec<T> {
    pub fn new(file: &SpillFile) -> Self {
        Self { file: file.clone(), spans: Vec::new(), count: 0, elements: PhantomData }
    }

    pub fn file(&self) -> &SpillFile {
        &self.file
    }

    /// The number of elements, without the gaps.
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn has(&self, index: usize) -> bool {
        self.spans.get(index).is_some_and(Option::is_some)
    }

    pub fn get(&self, index: usize) -> Result<Option<T>> {
        self.record_at(index)?.map(|record| decode(&record)).transpose()
    }

    /// Each element with its index.
    pub fn iter(&self) -> impl Iterator<Item = Result<(usize, T)>> {
        (0..self.spans.len()).filter_map(|index| Some(self.get(index).transpose()?.map(|element| (index, element))))
    }

    pub fn put(&mut self, index: usize, element: T) {
        self.set_span(index, self.file.append(encode(element).as_bytes()));
    }

    pub fn remove(&mut self, index: usize) {
        if self.has(index) {
            self.spans[index] = None;
            self.count -= 1;
        }
    }

    /// Takes the elements of another vector in the same file. They replace those at the same index.
    pub fn extend(&mut self, other: Self) {
        for (index, span) in other.spans.into_iter().enumerate() {
            if span.is_some() {
                self.set_span(index, span);
            }
        }
    }

    /// Changes an element in place. There must be one at `index`.
    pub fn change(&mut self, index: usize, change: impl FnOnce(&mut T) -> Result<()>) -> Result<()> {
        let before = self.record_at(index)?.unwrap_or_default();
        let mut element = decode(&before)?;
        change(&mut element)?;
        let after = encode(element);
        if after.as_bytes() != before {
            self.set_span(index, self.file.append(after.as_bytes()));
        }
        Ok(())
    }

    /// Changes every element. The vector must have no gaps.
    pub fn change_each(&mut self, mut change: impl FnMut(usize, &mut T) -> Result<()>) -> Result<()> {
        (0..self.count).try_for_each(|index| self.change(index, |element| change(index, element)))
    }

    fn record_at(&self, index: usize) -> Result<Option<Vec<u8>>> {
        self.spans.get(index).copied().flatten().map(|span| self.file.read(span)).transpose()
    }

    fn set_span(&mut self, index: usize, span: Option<Span>) {
        self.count += usize::from(!self.has(index));
        self.spans.resize(self.spans.len().max(index + 1), None);
        self.spans[index] = span;
    }
}

fn encode(mut element: impl Spillable) -> String {
    let text = element.long_text().map(std::mem::take).unwrap_or_default();
    to_json(&element) + &text
}

fn decode<T: Spillable>(record: &[u8]) -> Result<T> {
    let record = simdutf8::basic::from_utf8(record).map_err(Error::damaged)?;
    let mut json = serde_json::Deserializer::from_str(record).into_iter::<T>();
    let mut element = json.next().ok_or_else(|| Error::damaged("a record is empty"))?.map_err(Error::damaged)?;
    if let Some(text) = element.long_text() {
        text.push_str(&record[json.byte_offset()..]);
    }
    Ok(element)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::{Rng, SeedableRng};

    use super::*;

    impl Spillable for (usize, Option<String>) {
        fn long_text(&mut self) -> Option<&mut String> {
            self.1.as_mut()
        }
    }

    #[test]
    fn the_last_element_put_comes_back_from_the_buffer_or_the_disk() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut vector = DiskVec::new(&SpillFile::near(None));
        let mut expected = BTreeMap::new();
        for round in 0..900 {
            let text = (round % 7 > 0).then(|| format!(" {round}]\t配\r\n").repeat(round % 5 * 200));
            let index = random.random_range(0..300);
            vector.put(index, (round, text.clone()));
            expected.insert(index, (round, text));
            let other = random.random_range(0..400);
            assert_eq!(vector.get(other).unwrap().as_ref(), expected.get(&other));
        }
        assert!(vector.file.contents().bytes_on_disk > 0);
        assert_eq!(vector.len(), expected.len());
        assert!(vector.iter().map(Result::unwrap).eq(expected));
    }
}
