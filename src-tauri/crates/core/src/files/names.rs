//! Safe and unique file names for output. A user's own name is kept if every system can store it, and no name leads out of
//! the folder.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde::Deserialize;

use crate::files::paths::{is_from_elsewhere, join_key, without_extension};

/// How many digits of a hash go into a name: enough to tell things apart.
pub(crate) const SHORT_HASH: usize = 12;
/// The file with the pages of a set of captures. Any other samples are in `metadata.jsonl` beside it.
pub(crate) const CAPTURED_PAGES: &str = "captured_pages.json";

/// The longest name. Most file systems take 255 bytes; the rest is room for a number and an extension.
const LONGEST_BYTES: usize = 230;
const RESERVED_ON_WINDOWS: [&str; 4] = ["con", "prn", "aux", "nul"];

/// The name as one part of a path that every system can store.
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

/// An eight-byte hash of a text that ignores letter case. It saves memory, since an export tells very many paths apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub(crate) struct CaselessHash(u64);

impl<T: AsRef<str>> From<T> for CaselessHash {
    fn from(text: T) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::default().hash_one(text.as_ref().to_lowercase()))
    }
}

/// The paths that are in use in some output. Letter case is ignored, as most file systems ignore it.
#[derive(Default)]
pub(crate) struct UniquePaths {
    claimed: HashSet<CaselessHash>,
    /// For a path that was asked for again, the last number that it got. A whole set's images may have one name.
    numbers: HashMap<CaselessHash, usize>,
}

impl UniquePaths {
    /// Reserves a path and returns it. If it is in use, it gets `-2`, `-3` and so on before its ending.
    pub fn reserve(&mut self, stem: &str, ending: &str) -> String {
        let mut path = format!("{stem}{ending}");
        let wanted = CaselessHash::from(&path);
        while !self.claimed.insert(CaselessHash::from(&path)) {
            let number = self.numbers.entry(wanted).and_modify(|number| *number += 1).or_insert(2);
            path = format!("{stem}-{number}{ending}");
        }
        path
    }

    /// Reserves a path under `images/` for an image, and says whether any part of its name had to change.
    ///
    /// It is in `folders` if they are given, and otherwise in the folders that the source had. An image from outside its
    /// set keeps only its name.
    pub fn image(&mut self, path: &str, folders: Option<[&str; 2]>) -> (String, bool) {
        let key = join_key(path);
        let stem = without_extension(&key);
        let mut parts: Vec<&str> = stem.split('/').collect();
        if folders.is_some() || is_from_elsewhere(&key) {
            parts.splice(..parts.len() - 1, folders.into_iter().flatten());
        } else if parts.len() > 1 && parts[0].eq_ignore_ascii_case("images") {
            parts.remove(0);
        }
        let safe = parts.iter().copied().map(safe_name).collect::<Vec<_>>().join("/");
        let ending = &key[stem.len()..];
        let claimed = self.reserve(&format!("images/{safe}"), ending);
        let is_renamed = claimed != format!("images/{}{ending}", parts.join("/"));
        (claimed, is_renamed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn images_keep_their_names_and_stay_inside() {
        let mut paths = UniquePaths::default();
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
