//! Perceptual hashes (pHash), which tell whether two images are one picture saved at another size or quality.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{LazyLock, Mutex};

use image::{DynamicImage, GenericImageView};
use image_hasher::{HashAlg, Hasher, HasherConfig};

use crate::files::images::decode_upright;
use crate::files::live_files::file_sha256;

/// Screenshots of text all look alike to the usual 64-bit hash, so this one has 256 bits.
pub(super) const HASH_SIDE: usize = 16;
/// The most bits in which two near hashes differ.
pub(super) const NEAR_BITS: u32 = 32;
/// The largest ratio between the aspect ratios of two near images.
const NEAR_SHAPE: f32 = 1.1;
const MOST_REMEMBERED: usize = 200_000;

/// An image file's two hashes.
pub(crate) struct ImageHashes {
    pub sha256: String,
    /// None when the file is no readable image.
    pub perceptual: Option<PerceptualHash>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PerceptualHash {
    /// The hash's diagonals. Pictures of one kind agree on whole rows of it, which would make poor keys.
    pub(super) pieces: [u16; HASH_SIDE],
    /// The aspect ratio, as the bits of an `f32` so that it can be hashed.
    pub(super) aspect: u32,
}

impl ImageHashes {
    /// None when the file cannot be read at all.
    ///
    /// Decoding is most of the cost, and validations, freezes and previews of splits often follow each other, so
    /// perceptual hashes are cached.
    pub fn of(file: &Path) -> Option<Self> {
        static SEEN: LazyLock<Mutex<HashMap<String, PerceptualHash>>> = LazyLock::new(Mutex::default);
        let seen = || SEEN.lock().expect("the map is only read or added to under the lock");
        let sha256 = file_sha256(file).ok()?;
        let known = seen().get(&sha256).copied();
        let perceptual = known.or_else(|| decode_upright(file).ok().map(|image| PerceptualHash::of(&image)));
        if let Some(perceptual) = perceptual {
            let mut seen = seen();
            if seen.len() < MOST_REMEMBERED {
                seen.insert(sha256.clone(), perceptual);
            }
        }
        Some(Self { sha256, perceptual })
    }
}

impl PerceptualHash {
    fn of(image: &DynamicImage) -> Self {
        const SIDE: u32 = HASH_SIDE as u32;
        static HASHER: LazyLock<Hasher<[u8; 32]>> = LazyLock::new(|| {
            HasherConfig::with_bytes_type().hash_size(SIDE, SIDE).hash_alg(HashAlg::Median).preproc_dct().to_hasher()
        });
        let hash = HASHER.hash_image(&image.thumbnail_exact(4 * SIDE, 4 * SIDE));
        let (width, height) = image.dimensions();
        let row = |at: usize| u16::from_le_bytes([hash.as_bytes()[2 * at], hash.as_bytes()[2 * at + 1]]);
        let diagonal = |first: usize| (0..HASH_SIDE).map(|bit| row((first + bit) % HASH_SIDE) & 1 << bit).sum();
        Self { pieces: std::array::from_fn(diagonal), aspect: (width as f32 / height as f32).to_bits() }
    }

    pub(crate) fn is_near(&self, other: &Self) -> bool {
        let [a, b] = [self.aspect, other.aspect].map(f32::from_bits);
        let differing = self.pieces.iter().zip(&other.pieces).map(|(ours, theirs)| (ours ^ theirs).count_ones());
        differing.sum::<u32>() <= NEAR_BITS && a.max(b) <= NEAR_SHAPE * a.min(b)
    }
}
