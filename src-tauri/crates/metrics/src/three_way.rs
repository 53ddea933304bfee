//! Three-way merge of two people's changes to one text.

use std::ops::Range;

use crate::diff::diff;

#[derive(PartialEq)]
struct Hunk {
    /// The bytes of the ancestor that it replaces.
    replaced: Range<usize>,
    text: String,
}

fn hunks(ancestor: &str, changed: &str) -> Vec<Hunk> {
    let mut hunks = Vec::<Hunk>::new();
    let mut at = 0;
    for piece in diff(ancestor, changed) {
        let replaced = at..at + piece.left.len();
        at = replaced.end;
        match hunks.last_mut() {
            _ if piece.left == piece.right => {}
            Some(last) if last.replaced.end == replaced.start => {
                last.replaced.end = replaced.end;
                last.text += &piece.right;
            }
            _ => hunks.push(Hunk { replaced, text: piece.right }),
        }
    }
    hunks
}

/// `ancestor` with both sides' changes, a change that both made counting once. None where two changes overlap or touch.
pub fn three_way(ancestor: &str, ours: &str, theirs: &str) -> Option<String> {
    let of_side = |is_ours, text| hunks(ancestor, text).into_iter().map(move |hunk| (is_ours, hunk));
    let mut all: Vec<(bool, Hunk)> = of_side(true, ours).chain(of_side(false, theirs)).collect();
    all.sort_by_key(|(_, hunk)| (hunk.replaced.start, hunk.replaced.end));
    all.dedup_by(|(_, later), (_, earlier)| later == earlier);

    let mut merged = String::new();
    let mut at = 0;
    let mut last_side = None;
    for (side, hunk) in all {
        let between = ancestor.get(at..hunk.replaced.start)?;
        // A change among spaces or tabs has no single position, so two changes there may be the same correction.
        if last_side == Some(!side) && between.chars().all(|blank| blank == ' ' || blank == '\t') {
            return None;
        }
        merged.extend([between, &hunk.text]);
        (at, last_side) = (hunk.replaced.end, Some(side));
    }
    Some(merged + &ancestor[at..])
}

#[cfg(test)]
mod tests {
    use super::*;

    const ANCESTOR: &str = "def f(se1f):\r\n\treturn 总数 + O\r\n";

    #[test]
    fn changes_in_different_places_are_both_kept() {
        let (ours, theirs) = (ANCESTOR.replace("se1f", "self"), ANCESTOR.replace("+ O", "+ 0"));
        let both = "def f(self):\r\n\treturn 总数 + 0\r\n";
        assert_eq!(three_way(ANCESTOR, &ours, &theirs).as_deref(), Some(both));
        assert_eq!(three_way(ANCESTOR, &theirs, &ours).as_deref(), Some(both));
        assert_eq!(three_way(ANCESTOR, &ours, both).as_deref(), Some(both));
        assert_eq!(
            three_way("今天天汽很好，我门走", "今天天气很好，我门走", "今天天汽很好，我们走").unwrap(),
            "今天天气很好，我们走"
        );
    }

    #[test]
    fn changes_that_overlap_or_touch_are_left_to_a_person() {
        for (ours, theirs) in
            [("a self b", "a seIf b"), ("a b", "a self b"), ("a se1f b!", "a se1f b?"), ("a self b", "a se1t b")]
        {
            assert_eq!(three_way("a se1f b", ours, theirs), None, "{ours} {theirs}");
            assert_eq!(three_way("a se1f b", theirs, ours), None, "{theirs} {ours}");
        }
    }
}
