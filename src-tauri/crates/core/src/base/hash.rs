//! SHA-256 digests, as lower-case hexadecimal text.

use sha2::{Digest, Sha256};

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    in_hex(Sha256::new_with_prefix(bytes))
}

pub(crate) fn in_hex(hasher: Sha256) -> String {
    let mut digits = vec![0; 64];
    hex::encode_to_slice(hasher.finalize(), &mut digits).expect("a SHA-256 has 64 digits");
    String::from_utf8(digits).expect("digits are text")
}
