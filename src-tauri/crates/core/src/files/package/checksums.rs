//! A map from path to SHA-256 that needs little memory. It is read back in order by an external merge sort.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::path::Path;

use crate::base::error::Result;
use crate::files::spill::SpilledChunks;

/// When this many entries are in memory, they are written to disk as one sorted chunk.
const MOST_IN_MEMORY: usize = 4096;

#[derive(Default)]
pub(crate) struct Checksums {
    on_disk: SpilledChunks<(String, String)>,
    in_memory: BTreeMap<String, String>,
}

impl Checksums {
    /// `scratch` is a folder for the temporary file.
    pub fn add(&mut self, path: &str, sha256: String, scratch: &Path) -> Result<()> {
        self.in_memory.insert(path.to_owned(), sha256);
        if self.in_memory.len() >= MOST_IN_MEMORY {
            self.on_disk.put(scratch, std::mem::take(&mut self.in_memory))?;
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.in_memory.is_empty() && self.on_disk.len() == 0
    }

    /// Visits each path with its SHA-256, in the order of the paths. If a path was added twice, the later one counts.
    pub fn each(&self, mut visit: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
        type Chunk<'a> = Box<dyn Iterator<Item = Result<(String, String)>> + 'a>;
        let mut newest_first: Vec<Chunk> = vec![Box::new(self.in_memory.clone().into_iter().map(Ok))];
        newest_first.extend((0..self.on_disk.len()).rev().map(|index| Box::new(self.on_disk.chunk(index)) as Chunk));
        let count = newest_first.len();
        let mut next_of = |chunk: usize| {
            newest_first[chunk].next().map(|next| next.map(|(path, sha256)| Reverse((path, chunk, sha256))))
        };
        let mut fronts = (0..count).filter_map(&mut next_of).collect::<Result<BinaryHeap<_>>>()?;
        let mut last = None;
        while let Some(Reverse((path, chunk, sha256))) = fronts.pop() {
            fronts.extend(next_of(chunk).transpose()?);
            if last.as_ref() != Some(&path) {
                visit(&path, &sha256)?;
            }
            last = Some(path);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn entries_on_disk_come_back_as_a_map_would_give_them() {
        let scratch = tempfile::tempdir().unwrap();
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut checksums = Checksums::default();
        let mut expected = BTreeMap::new();
        for number in 0..3 * MOST_IN_MEMORY {
            let path = format!("图\n片/{}", rng.random_range(0..30_000));
            checksums.add(&path, number.to_string(), scratch.path()).unwrap();
            expected.insert(path, number.to_string());
        }
        let mut found = Vec::new();
        let keep = |path: &str, sha256: &str| {
            found.push((path.to_owned(), sha256.to_owned()));
            Ok(())
        };
        checksums.each(keep).unwrap();
        assert_eq!(checksums.on_disk.len(), 2);
        assert_eq!(found, Vec::from_iter(expected));
        assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
    }
}
