//! Finding the images that look like one, without trying them all. The answers are exact.
//!
//! Two hashes that differ in three bits of their first piece, and in two of each other piece, are too far apart. So a
//! search needs only the images that have some piece within a bit or two of its own: one in 170, of unrelated ones.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use indexmap::IndexMap;

use super::likeness::{HASH_SIDE, NEAR_BITS, PerceptualHash};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;

const _: () = assert!(NEAR_BITS as usize <= 2 * HASH_SIDE);

/// Images are known by their place in the list that this was made from.
pub(crate) struct Lookalikes {
    /// Each distinct look, with the first image that has it.
    looks: Vec<(PerceptualHash, usize)>,
    /// An image, and an earlier one with the very same look.
    repeats: Vec<(usize, usize)>,
    /// For each value of each piece, its part of `members`.
    buckets: Vec<Range<u32>>,
    /// Places in `looks`, rising within a bucket.
    members: Vec<u32>,
}

fn bucket(piece: usize, value: u16) -> usize {
    piece << u16::BITS | usize::from(value)
}

fn own_buckets(look: &PerceptualHash) -> impl Iterator<Item = usize> {
    look.pieces.into_iter().enumerate().map(|(piece, value)| bucket(piece, value))
}

/// The bits to turn in a piece, to reach each value that a search has to try.
fn turns(piece: usize) -> impl Iterator<Item = u16> {
    let one = (0..u16::BITS).map(|bit| 1 << bit);
    let two = (0..if piece == 0 { u16::BITS } else { 0 }).flat_map(|bit| (0..bit).map(move |low| 1 << bit | 1 << low));
    std::iter::once(0).chain(one).chain(two)
}

/// Every look that is near this one is in one of them.
fn near_buckets(look: PerceptualHash) -> Vec<usize> {
    let near = |piece: usize| turns(piece).map(move |bits| bucket(piece, look.pieces[piece] ^ bits));
    (0..HASH_SIDE).flat_map(near).collect()
}

impl Lookalikes {
    pub fn new(looks: impl IntoIterator<Item = Option<PerceptualHash>>) -> Self {
        let (mut distinct, mut repeats) = (IndexMap::new(), Vec::new());
        for (image, look) in looks.into_iter().enumerate().filter_map(|(image, look)| Some((image, look?))) {
            let first = *distinct.entry(look).or_insert(image);
            repeats.extend((first != image).then_some((image, first)));
        }
        let (mut buckets, mut taken) = (vec![0..0; HASH_SIDE << u16::BITS], 0);
        distinct.keys().flat_map(own_buckets).for_each(|at| buckets[at].end += 1);
        for bucket in &mut buckets {
            (*bucket, taken) = (taken..taken, taken + bucket.end);
        }
        let mut members = vec![0; taken as usize];
        for (look, place) in distinct.keys().zip(0..) {
            for at in own_buckets(look) {
                members[buckets[at].end as usize] = place;
                buckets[at].end += 1;
            }
        }
        Self { looks: distinct.into_iter().collect(), repeats, buckets, members }
    }

    /// For each of `wanted`, the first image that is near it.
    ///
    /// All go through one piece's buckets together and in order. One by one, each probe of a large set would miss the cache.
    pub fn firsts_near(&self, wanted: &[Option<PerceptualHash>], job: &Job) -> Result<Vec<Option<usize>>> {
        job.begin(localised!("Comparing images", "正在比较图片"), HASH_SIDE);
        let firsts = Vec::from_iter(wanted.iter().map(|_| AtomicU32::new(u32::MAX)));
        in_parallel(&Vec::from_iter(0..HASH_SIDE), |&piece| {
            let offset = piece * self.looks.len();
            let members = self.members[offset..][..self.looks.len()].iter();
            let members = Vec::from_iter(members.map(|&place| (place, self.looks[place as usize].0)));
            let mut in_order = Vec::from_iter(wanted.iter().zip(&firsts).filter_map(|(look, at)| Some(((*look)?, at))));
            in_order.sort_unstable_by_key(|(look, _)| look.pieces[piece]);
            let turns = Vec::from_iter(turns(piece));
            for (look, found) in in_order {
                let mut first = found.load(Relaxed);
                for Range { start, end } in
                    turns.iter().map(|bits| &self.buckets[bucket(piece, look.pieces[piece] ^ bits)])
                {
                    let bucket = &members[*start as usize - offset..*end as usize - offset];
                    let mut earlier = bucket.iter().take_while(|(place, _)| *place < first);
                    first = earlier.find(|(_, other)| other.is_near(&look)).map_or(first, |(place, _)| *place);
                }
                found.fetch_min(first, Relaxed);
            }
            job.advance(1)
        })?;
        Ok(firsts
            .into_iter()
            .map(|first| self.looks.get(first.into_inner() as usize).map(|(_, image)| *image))
            .collect())
    }

    /// Enough pairs of near images to connect all that a chain of such pairs does.
    ///
    /// A look leaves its buckets once it has been reached, so thousands that are all alike are passed over once.
    pub fn links(self, job: &Job) -> Result<Vec<(usize, usize)>> {
        let Self { looks, repeats: mut links, mut buckets, mut members } = self;
        job.advance(links.len())?;
        let (mut is_reached, mut waiting) = (vec![false; looks.len()], Vec::new());
        for origin in 0..looks.len() {
            waiting.extend((!std::mem::replace(&mut is_reached[origin], true)).then_some(origin));
            while let Some((look, image)) = waiting.pop().map(|place| looks[place]) {
                for at in near_buckets(look) {
                    let bucket = &mut buckets[at];
                    for member in bucket.clone().rev().map(|member| member as usize) {
                        let place = members[member] as usize;
                        if !is_reached[place] && looks[place].0.is_near(&look) {
                            is_reached[place] = true;
                            waiting.push(place);
                            links.push((image, looks[place].1));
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

    /// Many lie just within or just beyond reach of an earlier one, some with the differences spread as evenly as can be.
    fn looks(seed: u64) -> Vec<Option<PerceptualHash>> {
        let (mut rng, mut looks) = (ChaCha8Rng::seed_from_u64(seed), Vec::<Option<PerceptualHash>>::new());
        for _ in 0..400 {
            let aspect = [1.0_f32, 1.0, 1.0, 1.08, 1.16].choose(&mut rng).unwrap().to_bits();
            let earlier = looks.choose(&mut rng).copied().flatten().filter(|_| rng.random_bool(0.9));
            let mut pieces = earlier.map_or_else(|| rng.random(), |look| look.pieces);
            if rng.random_bool(0.3) {
                pieces.iter_mut().for_each(|piece| *piece ^= 0b101_u16.rotate_left(rng.random_range(0..16)));
            } else {
                let count = *[0, 3, 30, 31, 32, 33].choose(&mut rng).unwrap();
                index::sample(&mut rng, 256, count).iter().for_each(|bit| pieces[bit / 16] ^= 1 << (bit % 16));
            }
            looks.push(rng.random_bool(0.97).then_some(PerceptualHash { pieces, aspect }));
        }
        looks
    }

    fn are_near(one: Option<PerceptualHash>, other: Option<PerceptualHash>) -> bool {
        one.zip(other).is_some_and(|(one, other)| one.is_near(&other))
    }

    /// For each image, the least that the links connect it with.
    fn groups(count: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Vec<usize> {
        let mut groups = Vec::from_iter(0..count);
        for (one, other) in links {
            let (kept, merged) = (groups[one].min(groups[other]), groups[one].max(groups[other]));
            groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
        }
        groups
    }

    #[test]
    fn the_index_finds_what_trying_every_pair_does() {
        for looks in (0..3).map(looks) {
            let (index, count) = (Lookalikes::new(looks.clone()), looks.len());
            let half = Lookalikes::new(looks[..count / 2].to_vec());
            let firsts = looks.iter().map(|look| looks.iter().position(|other| are_near(*look, *other)));
            let in_half = firsts.clone().map(|first| first.filter(|first| *first < count / 2));
            assert_eq!(index.firsts_near(&looks, &Job::default()).unwrap(), Vec::from_iter(firsts));
            assert_eq!(half.firsts_near(&looks, &Job::default()).unwrap(), Vec::from_iter(in_half));
            let pairs = (0..count).flat_map(|one| (0..one).map(move |other| (one, other)));
            let expected = groups(count, pairs.filter(|&(one, other)| are_near(looks[one], looks[other])));
            assert!((50..350).contains(&expected.iter().enumerate().filter(|(image, least)| image == *least).count()));
            assert_eq!(groups(count, index.links(&Job::default()).unwrap()), expected);
        }
    }
}
