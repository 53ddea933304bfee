//! File names for an export. They keep users' own names wherever every system can store them, and never leave the folder.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::Deserialize;

use crate::files::paths::{join_key, without_extension};

/// How many digits of a hash go into a name: enough to tell things apart.
pub(crate) const SHORT_HASH: usize = 12;
/// The file with the pages of a set of captures. Any other samples are in `metadata.jsonl` beside it.
pub(crate) const CAPTURED_PAGES: &str = "captured_pages.json";

/// Most file systems take 255 bytes; the rest is room for a number and an extension.
const LONGEST_BYTES: usize = 230;
const RESERVED_ON_WINDOWS: [&str; 4] = ["con", "prn", "aux", "nul"];

/// One part of a path.
pub(crate) fn safe_name(name: &str) -> String {
    let safe = name.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
    let safe = safe[..safe.floor_char_boundary(LONGEST_BYTES)].trim_end_matches(['.', ' ']);
    let stem = safe.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_port = stem.len() == 4
        && (stem.starts_with("com") || stem.starts_with("lpt"))
        && stem.ends_with(|c: char| c.is_ascii_digit());
    // A leading dot would hide the file from the next import.
    if stem.is_empty() || is_port || RESERVED_ON_WINDOWS.contains(&stem.as_str()) {
        format!("_{safe}")
    } else {
        safe.to_owned()
    }
}

/// Stands for a text, whatever its letter case, in eight bytes. An export has to tell apart very many paths.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Fingerprint(u64);

impl<T: AsRef<str>> From<T> for Fingerprint {
    fn from(text: T) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::default().hash_one(text.as_ref().to_lowercase()))
    }
}

/// Hands out each path once. Letter case does not tell two apart, since on most computers it does not.
#[derive(Default)]
pub(crate) struct Paths {
    claimed: HashSet<Fingerprint>,
    /// For a path that was asked for again, the last number that it got. A whole set's images may have one name.
    numbers: HashMap<Fingerprint, usize>,
}

impl Paths {
    pub fn claim(&mut self, stem: &str, ending: &str) -> String {
        let mut path = format!("{stem}{ending}");
        let wanted = Fingerprint::from(&path);
        while !self.claimed.insert(Fingerprint::from(&path)) {
            let number = self.numbers.entry(wanted).and_modify(|number| *number += 1).or_insert(2);
            path = format!("{stem}-{number}{ending}");
        }
        path
    }

    /// Under `images/`, in `folders` or else in those that the source had. An image from outside its set keeps only its
    /// name. Also says whether any part had to change.
    pub fn image(&mut self, path: &str, folders: Option<[&str; 2]>) -> (String, bool) {
        let key = join_key(path);
        let stem = without_extension(&key);
        let mut parts: Vec<&str> = stem.split('/').collect();
        if folders.is_some() || crate::files::paths::is_from_elsewhere(&key) {
            parts.splice(..parts.len() - 1, folders.into_iter().flatten());
        } else if parts.len() > 1 && parts[0].eq_ignore_ascii_case("images") {
            parts.remove(0);
        }
        let (safe, ending) = (parts.iter().copied().map(safe_name).collect::<Vec<_>>().join("/"), &key[stem.len()..]);
        let claimed = self.claim(&format!("images/{safe}"), ending);
        let is_renamed = claimed != format!("images/{}{ending}", parts.join("/"));
        (claimed, is_renamed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn images_keep_their_names_and_stay_inside() {
        let mut paths = Paths::default();
        let cases = [
            ("测试集/images/hard/a.png", "images/hard/a.png"),
            ("测试 集/C# écran 100%.png", "images/测试 集/C# écran 100%.png"),
            ("../../home/a.png", "images/a.png"),
            ("A.png", "images/A-2.png"),
            ("a-3.png", "images/a-3.png"),
            ("a.PNG", "images/a-4.PNG"),
            ("what?/con.jpg", "images/what_/_con.jpg"),
        ];
        for (source, exported) in cases {
            assert_eq!(paths.image(source, None).0, exported);
        }
        assert_eq!(["..", "org/model", ".x"].map(safe_name), ["_", "org_model", "_.x"]);
    }
}
