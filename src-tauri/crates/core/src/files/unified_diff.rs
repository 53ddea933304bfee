//! The difference between two versions of a file, as `git apply` and `patch` take it.

use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

const CONTEXT_LINES: usize = 3;

/// A path as a diff names it. It has no `diff --git` line, so git applies it from the current folder and not from the
/// repository's top.
fn header_name(side: &str, path: &str) -> String {
    if !path.contains(|c: char| c.is_control() || c == '"' || c == '\\') {
        return format!("{side}/{path}\t");
    }
    let escaped = path
        .bytes()
        .map(|byte| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("\\{byte:03o}") });
    format!("\"{side}/{}\"", String::from_iter(escaped))
}

/// `old` is None for a new file, and `new` for one that is deleted. It works on bytes, so any encoding will do.
pub(crate) fn unified_diff(path: &str, old: Option<&[u8]>, new: Option<&[u8]>) -> Vec<u8> {
    let [old_lines, new_lines] =
        [old, new].map(|it| Vec::from_iter(it.unwrap_or_default().split_inclusive(|&byte| byte == b'\n')));
    let hunks = group_diff_ops(capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines), CONTEXT_LINES);
    if hunks.is_empty() {
        return Vec::new();
    }
    let name = |side, version: Option<_>| version.map_or("/dev/null".to_owned(), |_| header_name(side, path));
    let mut diff = format!("--- {}\n+++ {}\n", name("a", old), name("b", new)).into_bytes();
    for hunk in hunks {
        let lengths = [
            hunk.iter().map(|it| it.old_range().len()).sum::<usize>(),
            hunk.iter().map(|it| it.new_range().len()).sum(),
        ];
        let span = |start: usize, length: usize| format!("{},{length}", start + usize::from(length > 0));
        diff.extend(
            format!(
                "@@ -{} +{} @@\n",
                span(hunk[0].old_range().start, lengths[0]),
                span(hunk[0].new_range().start, lengths[1])
            )
            .bytes(),
        );
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old_lines, &new_lines)) {
            diff.push(match change.tag() {
                ChangeTag::Equal => b' ',
                ChangeTag::Delete => b'-',
                ChangeTag::Insert => b'+',
            });
            diff.extend(change.value());
            if !change.value().ends_with(b"\n") {
                diff.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
    diff
}
