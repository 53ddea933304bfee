//! The workspace's things as they stand, read from the log by pure functions.

mod approval;
mod catalog;
mod check;
mod region;
mod sample;
mod standing;
mod verdict;

pub(crate) use catalog::{Catalog, Draw, Run};
pub use catalog::{Judge, RULES_MODEL};
pub(crate) use check::{Check, part_id};
pub use check::{Decision, Opinion};
pub use region::{FoundRegion, Kind};
pub(crate) use region::{Page, Region, TURN, read_attributes, read_outline, turn_name};
pub use sample::Status;
pub(crate) use sample::{Attempt, Declared, ImageRef, Origin, Record, Sample, attribute_values, came_approved};
use sha2::{Digest, Sha256};
pub(crate) use standing::{Examined, Examiner, Standing};
pub(crate) use verdict::{Basis, Confirmation, Fields, Given, Marks, Prediction, Recorded, Verdict};

pub(crate) fn sha256(bytes: impl AsRef<[u8]>) -> String {
    in_hex(Sha256::new_with_prefix(bytes))
}

fn in_hex(hasher: Sha256) -> String {
    let mut digits = vec![0; 64];
    hex::encode_to_slice(hasher.finalize(), &mut digits).expect("a SHA-256 has 64 digits");
    String::from_utf8(digits).expect("digits are text")
}

pub(crate) fn file_sha256(file: &std::path::Path) -> std::io::Result<String> {
    let mut hasher = Sha256::new();
    std::io::copy(&mut crate::live_files::open_file(file)?, &mut hasher)?;
    Ok(in_hex(hasher))
}

/// `wanted`, or the first of `wanted-2`, `wanted-3` and so on that is free.
pub(crate) fn unclaimed(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).expect("numbers do not run out")
}
