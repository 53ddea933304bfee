//! Redacting this user's folders from a text. Any other path, such as one that a screenshot shows, is content and stays.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use regex::{Captures, Regex};

use crate::files::paths::{last_part, tidy};

const REMOVED: &str = "[folder]";
/// How many leading parts of a folder count. So `/data/team/set` makes all of `/data/team` the user's.
const PARTS_COMPARED: usize = 2;

pub(crate) struct UserFolders {
    /// The folders, with `/` between their parts and at the end.
    folders: Vec<String>,
    /// Matches a path in one of them. The first group is what precedes the path, and the second is the path.
    paths: Option<Regex>,
}

impl UserFolders {
    /// The home folder, and those given.
    pub fn new<'a>(given: impl Iterator<Item = &'a Path>) -> Self {
        let written = given.map(Path::to_owned).chain(std::env::home_dir());
        let resolved = |folder: PathBuf| [dunce::canonicalize(&folder).ok(), std::path::absolute(&folder).ok()];
        let folders: BTreeSet<PathBuf> = written.flat_map(resolved).flatten().collect();
        Self::of(folders.iter().map(|folder| PathBuf::from(tidy(&folder.to_string_lossy()))).collect())
    }

    fn of(folders: Vec<PathBuf>) -> Self {
        let start = |folder: &PathBuf| {
            let names = folder.components().filter(|part| matches!(part, Component::Normal(_))).take(PARTS_COMPARED);
            let names = Vec::from_iter(names.map(|name| regex::escape(&name.as_os_str().to_string_lossy())));
            (!names.is_empty()).then(|| names.join(r"[\\/]+"))
        };
        let starts = Vec::from_iter(folders.iter().filter_map(start).collect::<BTreeSet<_>>()).join("|");
        let rest = r#"(?:[\\/]+[^\\/\n"'<>]*[^\\/\s"'<>])*[\\/]+[^\\/\s"'<>]*"#;
        let source = format!(r"(?i)(file://+|^|[^A-Za-z0-9_./\\-])((?:[a-z]:)?[\\/]+(?:{starts})(?:{rest}|\b|$))");
        Self {
            paths: if starts.is_empty() { None } else { Regex::new(&source).ok() },
            folders: folders.iter().map(|folder| format!("{}/", folder.display())).collect(),
        }
    }

    /// Cuts each path in these folders down to its last part. If that would name one of the folders, it becomes `[folder]`.
    pub fn remove_from<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let Some(paths) = &self.paths else { return text.into() };
        if !text.contains(['/', '\\']) {
            return text.into();
        }
        paths.replace_all(text, |found: &Captures| {
            // A `file://` before the path is removed with it.
            let lead = if found[1].contains("//") { "" } else { &found[1] };
            let path = tidy(&found[2]);
            let is_known = self.folders.iter().any(|folder| folder.contains(&format!("{path}/")));
            format!("{lead}{}", if is_known { REMOVED } else { last_part(&path) })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleaned(text: &str) -> String {
        UserFolders::of(vec!["/Users/张三".into(), "/data/team/set".into(), "/".into()]).remove_from(text).into_owned()
    }

    #[test]
    fn a_path_of_the_user_keeps_its_last_part() {
        let cases = [
            ("/data/team/raw scans/a 1.png", "a 1.png"),
            (r"failed at C:\Users\张三\我的 文档\a.png today", "failed at a.png today"),
            ("<img>file:///data/team/set/a.png</img>", "<img>a.png</img>"),
            ("from '/data/team/set' to /usr/bin", "from '[folder]' to /usr/bin"),
            ("/Users/张三/", "[folder]"),
        ];
        for (text, expected) in cases {
            assert_eq!(cleaned(text), expected);
        }
    }

    #[test]
    fn any_other_path_stays() {
        for text in ["/api/v1/users", "/^a+$/", "/data/teams/a", "https://b.example/data/team/a", r"C:\Windows\a.dll"] {
            assert_eq!(cleaned(text), text);
        }
    }
}
