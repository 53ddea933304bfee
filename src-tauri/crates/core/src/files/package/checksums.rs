//! The SHA-256 of each file of an export, taken as it is written and given back in the order of the paths.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::path::Path;

use crate::base::error::Result;
use crate::files::spill::SpilledChunks;

/// More than this wait on disk, in sorted pieces.
const HELD: usize = 4096;

#[derive(Default)]
pub(crate) struct Checksums {
    earlier: SpilledChunks<(String, String)>,
    latest: BTreeMap<String, String>,
}

impl Checksums {
    pub fn add(&mut self, path: &str, sha256: String, scratch: &Path) -> Result<()> {
        self.latest.insert(path.to_owned(), sha256);
        if self.latest.len() < HELD { Ok(()) } else { self.earlier.put(scratch, std::mem::take(&mut self.latest)) }
    }

    pub fn is_empty(&self) -> bool {
        self.latest.is_empty() && self.earlier.len() == 0
    }

    /// Of a file that was written twice, it gives the later.
    pub fn each(&self, mut visit: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
        type Piece<'a> = Box<dyn Iterator<Item = Result<(String, String)>> + 'a>;
        let mut newest_first: Vec<Piece> = vec![Box::new(self.latest.clone().into_iter().map(Ok))];
        newest_first.extend((0..self.earlier.len()).rev().map(|turn| Box::new(self.earlier.chunk(turn)) as Piece));
        let count = newest_first.len();
        let mut next_of = |piece: usize| {
            newest_first[piece].next().map(|next| next.map(|(path, sha256)| Reverse((path, piece, sha256))))
        };
        let mut fronts = (0..count).filter_map(&mut next_of).collect::<Result<BinaryHeap<_>>>()?;
        let mut last = None;
        while let Some(Reverse((path, piece, sha256))) = fronts.pop() {
            fronts.extend(next_of(piece).transpose()?);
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
    fn those_on_disk_come_back_as_a_map_would_give_them() {
        let (scratch, mut rng) = (tempfile::tempdir().unwrap(), rand_chacha::ChaCha8Rng::seed_from_u64(1));
        let (mut checksums, mut expected, mut found) = (Checksums::default(), BTreeMap::new(), Vec::new());
        for turn in 0..3 * HELD {
            let path = format!("图\n片/{}", rng.random_range(0..30_000));
            checksums.add(&path, turn.to_string(), scratch.path()).unwrap();
            expected.insert(path, turn.to_string());
        }
        let keep = |path: &str, sha256: &str| {
            found.push((path.to_owned(), sha256.to_owned()));
            Ok(())
        };
        checksums.each(keep).unwrap();
        assert_eq!((checksums.earlier.len(), found), (2, Vec::from_iter(expected)));
        assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
    }
}
