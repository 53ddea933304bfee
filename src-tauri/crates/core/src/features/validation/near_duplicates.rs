//! An index for finding near-duplicate images, by multi-index hashing. It gives the same answers as comparing every
//! pair.
//!
//! A perceptual hash is cut into 16 pieces. If two hashes differ in three bits of the first piece and in two bits of
//! each other piece, they are too far apart to be near. So a search has to compare only the images that have some piece
//! within a bit or two of its own, which is one in 170 of unrelated images.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexMap;

use super::perceptual_hash::{HASH_SIDE, NEAR_BITS, PerceptualHash};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;

const _: () = assert!(NEAR_BITS as usize <= 2 * HASH_SIDE);

/// Images are identified by their index in the list that this was made from.
pub(crate) struct NearDuplicateIndex {
    /// Each distinct hash, with the first image that has it.
    hashes: Vec<(PerceptualHash, usize)>,
    /// Each image whose hash an earlier one has, with that earlier one.
    repeats: Vec<(usize, usize)>,
    /// For each value of each piece, its range of `members`.
    buckets: Vec<Range<u32>>,
    /// Indices into `hashes`, in rising order within each bucket.
    members: Vec<u32>,
}

fn bucket(piece: usize, value: u16) -> usize {
    piece << u16::BITS | usize::from(value)
}

fn own_buckets(hash: &PerceptualHash) -> impl Iterator<Item = usize> {
    hash.pieces.into_iter().enumerate().map(|(piece, value)| bucket(piece, value))
}

/// The sets of bits to flip in a piece, to reach each value that a search has to try: none, one, and in the first piece
/// two.
fn flip_masks(piece: usize) -> impl Iterator<Item = u16> {
    let one = (0..u16::BITS).map(|bit| 1 << bit);
    let two = (0..if piece == 0 { u16::BITS } else { 0 }).flat_map(|bit| (0..bit).map(move |low| 1 << bit | 1 << low));
    std::iter::once(0).chain(one).chain(two)
}

/// The buckets to search. Every hash that is near this one is in one of them.
fn near_buckets(hash: PerceptualHash) -> Vec<usize> {
    let near = |piece: usize| flip_masks(piece).map(move |bits| bucket(piece, hash.pieces[piece] ^ bits));
    (0..HASH_SIDE).flat_map(near).collect()
}

impl NearDuplicateIndex {
    pub fn new(hashes: impl IntoIterator<Item = Option<PerceptualHash>>) -> Self {
        let mut distinct = IndexMap::new();
        let mut repeats = Vec::new();
        for (image, hash) in hashes.into_iter().enumerate().filter_map(|(image, hash)| Some((image, hash?))) {
            let first = *distinct.entry(hash).or_insert(image);
            if first != image {
                repeats.push((image, first));
            }
        }
        // A counting sort: count each bucket's members, give each bucket its start, and then fill them.
        let mut buckets = vec![0..0; HASH_SIDE << u16::BITS];
        for at in distinct.keys().flat_map(own_buckets) {
            buckets[at].end += 1;
        }
        let mut taken = 0;
        for bucket in &mut buckets {
            let size = bucket.end;
            *bucket = taken..taken;
            taken += size;
        }
        let mut members = vec![0; taken as usize];
        for (hash, place) in distinct.keys().zip(0..) {
            for at in own_buckets(hash) {
                members[buckets[at].end as usize] = place;
                buckets[at].end += 1;
            }
        }
        Self { hashes: distinct.into_iter().collect(), repeats, buckets, members }
    }

    /// For each of `wanted`, the first image that is near it.
    ///
    /// All the searches go through one piece's buckets together, in order. Made one by one, each probe of a large set
    /// would miss the CPU's cache.
    pub fn firsts_near(&self, wanted: &[Option<PerceptualHash>], job: &Job) -> Result<Vec<Option<usize>>> {
        job.begin(localised!("Comparing images", "正在比较图片"), HASH_SIDE);
        let firsts = Vec::from_iter(wanted.iter().map(|_| AtomicU32::new(u32::MAX)));
        in_parallel(&Vec::from_iter(0..HASH_SIDE), |&piece| {
            let offset = piece * self.hashes.len();
            let members = self.members[offset..][..self.hashes.len()].iter();
            let members = Vec::from_iter(members.map(|&place| (place, self.hashes[place as usize].0)));
            let mut in_order = Vec::from_iter(wanted.iter().zip(&firsts).filter_map(|(hash, at)| Some(((*hash)?, at))));
            in_order.sort_unstable_by_key(|(hash, _)| hash.pieces[piece]);
            let flip_masks = Vec::from_iter(flip_masks(piece));
            for (hash, found) in in_order {
                let mut first = found.load(Relaxed);
                for Range { start, end } in
                    flip_masks.iter().map(|bits| &self.buckets[bucket(piece, hash.pieces[piece] ^ bits)])
                {
                    let bucket = &members[*start as usize - offset..*end as usize - offset];
                    let mut earlier = bucket.iter().take_while(|(place, _)| *place < first);
                    first = earlier.find(|(_, other)| other.is_near(&hash)).map_or(first, |(place, _)| *place);
                }
                found.fetch_min(first, Relaxed);
            }
            job.advance(1)
        })?;
        Ok(firsts
            .into_iter()
            .map(|first| self.hashes.get(first.into_inner() as usize).map(|(_, image)| *image))
            .collect())
    }

    /// Pairs of near images: enough of them to connect every group that chains of such pairs connect.
    ///
    /// A hash is taken out of a bucket once it has been reached, so that thousands of similar images cost linear time.
    pub fn links(self, job: &Job) -> Result<Vec<(usize, usize)>> {
        let Self { hashes, repeats: mut links, mut buckets, mut members } = self;
        job.advance(links.len())?;
        let mut is_reached = vec![false; hashes.len()];
        let mut waiting = Vec::new();
        for origin in 0..hashes.len() {
            if !is_reached[origin] {
                is_reached[origin] = true;
                waiting.push(origin);
            }
            while let Some((hash, image)) = waiting.pop().map(|place| hashes[place]) {
                for at in near_buckets(hash) {
                    let bucket = &mut buckets[at];
                    for member in bucket.clone().rev().map(|member| member as usize) {
                        let place = members[member] as usize;
                        if !is_reached[place] && hashes[place].0.is_near(&hash) {
                            is_reached[place] = true;
                            waiting.push(place);
                            links.push((image, hashes[place].1));
                        }
                        if is_reached[place] {
                            bucket.end -= 1;
                            members[member] = members[bucket.end as usize];
                        }
                    }
                }
                job.advance(1)?;
            }
        }
        Ok(links)
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::{IndexedRandom, index};
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Random hashes, many of them just near or just not near an earlier one. Some have their differences spread evenly
    /// over the pieces, which is the hardest case for the index.
    fn hashes(seed: u64) -> Vec<Option<PerceptualHash>> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut hashes: Vec<Option<PerceptualHash>> = Vec::new();
        for _ in 0..400 {
            let aspect = [1.0_f32, 1.0, 1.0, 1.08, 1.16].choose(&mut rng).unwrap().to_bits();
            let earlier = hashes.choose(&mut rng).copied().flatten().filter(|_| rng.random_bool(0.9));
            let mut pieces = earlier.map_or_else(|| rng.random(), |hash| hash.pieces);
            if rng.random_bool(0.3) {
                for piece in &mut pieces {
                    *piece ^= 0b101_u16.rotate_left(rng.random_range(0..16));
                }
            } else {
                let count = *[0, 3, 30, 31, 32, 33].choose(&mut rng).unwrap();
                for bit in index::sample(&mut rng, 256, count) {
                    pieces[bit / 16] ^= 1 << (bit % 16);
                }
            }
            hashes.push(rng.random_bool(0.97).then_some(PerceptualHash { pieces, aspect }));
        }
        hashes
    }

    fn are_near(one: Option<PerceptualHash>, other: Option<PerceptualHash>) -> bool {
        one.zip(other).is_some_and(|(one, other)| one.is_near(&other))
    }

    /// For each image, the least that the links connect it with.
    fn groups(count: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Vec<usize> {
        let mut groups = Vec::from_iter(0..count);
        for (one, other) in links {
            let kept = groups[one].min(groups[other]);
            let merged = groups[one].max(groups[other]);
            for group in groups.iter_mut().filter(|group| **group == merged) {
                *group = kept;
            }
        }
        groups
    }

    #[test]
    fn the_index_finds_what_trying_every_pair_does() {
        for hashes in (0..3).map(hashes) {
            let index = NearDuplicateIndex::new(hashes.clone());
            let count = hashes.len();
            let half = NearDuplicateIndex::new(hashes[..count / 2].to_vec());
            let firsts = hashes.iter().map(|hash| hashes.iter().position(|other| are_near(*hash, *other)));
            let in_half = firsts.clone().map(|first| first.filter(|first| *first < count / 2));
            assert_eq!(index.firsts_near(&hashes, &Job::default()).unwrap(), Vec::from_iter(firsts));
            assert_eq!(half.firsts_near(&hashes, &Job::default()).unwrap(), Vec::from_iter(in_half));
            let pairs = (0..count).flat_map(|one| (0..one).map(move |other| (one, other)));
            let expected = groups(count, pairs.filter(|&(one, other)| are_near(hashes[one], hashes[other])));
            assert!((50..350).contains(&expected.iter().enumerate().filter(|(image, least)| image == *least).count()));
            assert_eq!(groups(count, index.links(&Job::default()).unwrap()), expected);
        }
    }
}
