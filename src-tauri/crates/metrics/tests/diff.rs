//! The character diff.

use errata_metrics::diff::diff;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const CODE: &str = "let width = 10;\nlet height = 20;\nlet depth = 30;\nreturn width * height;\n";

/// The pieces that differ, after checking that all pieces give both texts back.
fn hunks(left: &str, right: &str) -> Vec<(String, String)> {
    let pieces = diff(left, right);
    assert_eq!(pieces.iter().map(|piece| piece.left.as_str()).collect::<String>(), left);
    assert_eq!(pieces.iter().map(|piece| piece.right.as_str()).collect::<String>(), right);
    assert!(pieces.iter().all(|piece| !piece.left.is_empty() || !piece.right.is_empty()));
    pieces.into_iter().filter(|piece| piece.left != piece.right).map(|piece| (piece.left, piece.right)).collect()
}

#[track_caller]
fn assert_hunks(left: &str, right: &str, expected: &[(&str, &str)]) {
    let found = hunks(left, right);
    assert_eq!(found.iter().map(|(ours, theirs)| (ours.as_str(), theirs.as_str())).collect::<Vec<_>>(), expected);
}

#[test]
fn one_wrong_character_marks_just_that_character() {
    assert_hunks("return self.root", "return se1f.root", &[("l", "1")]);
    assert_hunks("读取配置文件", "读取配直文件", &[("置", "直")]);
    assert_hunks("a.b.c", "a,b,c", &[(".", ","), (".", ",")]);
}

#[test]
fn empty_and_equal_texts() {
    assert_eq!(diff("", ""), []);
    assert_eq!(diff(CODE, CODE).len(), 1);
    assert_hunks(CODE, "", &[(CODE, "")]);
    assert_hunks("", CODE, &[("", CODE)]);
}

#[test]
fn a_dropped_or_added_line_is_one_whole_hunk() {
    for line in CODE.split_inclusive('\n') {
        assert_hunks(CODE, &CODE.replace(line, ""), &[(line, "")]);
        assert_hunks(&CODE.replace(line, ""), CODE, &[("", line)]);
    }
    assert_hunks("first line\nlast line", "first line", &[("\nlast line", "")]);
}

#[test]
fn a_dropped_line_stays_whole_between_misread_neighbours() {
    let label = "  let width = 10;\n  let height = 20;\n  let depth = 30;\n";
    let expected = [("  ", ""), (";", ":"), ("  let height = 20;\n", ""), ("  ", ""), ("0", "O")];
    assert_hunks(label, "let width = 10:\nlet depth = 3O;\n", &expected);
}

#[test]
fn a_moved_line_break_is_only_that() {
    assert_hunks("name   string   the user's name\n", "name\nstring\nthe user's name\n", &[("   ", "\n"); 2]);
    assert_hunks("call(first,\nsecond)\n", "call(first, second)\n", &[("\n", " ")]);
}

#[test]
fn lost_indentation_does_not_swallow_short_lines() {
    assert_hunks("        }\n    }\n}", "}\n}\n}", &[("        ", ""), ("    ", "")]);
}

#[test]
fn unrelated_texts_are_one_hunk() {
    let (left, right) =
        ("The kettle boiled over while\nnobody was watching it", "for index in range(10):\n  total += 1");
    assert_hunks(left, right, &[(left, right)]);
}

#[test]
fn a_runaway_aligns_its_first_copy() {
    let rest = CODE.repeat(1_100);
    assert_hunks(CODE, &(CODE.replace("20;", "20:") + &rest), &[(";", ":"), ("", &rest)]);
}

#[test]
fn line_end_styles_are_pieces_of_their_own() {
    let crlf = ("\r\n", "\n");
    assert_hunks("one;\r\n\r\ntwo\r\n", "one:\n\ntwo\n", &[(";", ":"), crlf, crlf, crlf]);
}

#[test]
fn marks_stay_with_their_base() {
    for (ours, theirs) in [("e\u{301}", "e"), ("❤\u{fe0f}", "❤"), ("👩‍💻", "👩‍🔬"), ("👍🏽", "👍"), ("कि", "क"), ("กิ", "ก")]
    {
        assert_hunks(&format!("a {ours} b"), &format!("a {theirs} b"), &[(ours, theirs)]);
    }
}

#[test]
fn huge_unrelated_texts_make_few_hunks() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let alphabet: Vec<char> = "abcdefghijklmnopqrstuvwxyz    \n".chars().collect();
    let [left, right] = [(); 2].map(|()| (0..100_000).map(|_| alphabet.choose(&mut rng).unwrap()).collect::<String>());
    assert!(hunks(&left, &right).len() < 100);
}

#[test]
fn any_two_texts_reassemble_and_no_character_is_split() {
    let atoms = ["a", "b", "let ", "  ", "\t", "\n", "\n", "\r\n", "}", "配", "e\u{301}", "❤\u{fe0f}", "value = 1;\n"];
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..3_000 {
        let mut left = String::new();
        let mut right = String::new();
        let rate = rng.random_range(0.0..0.8);
        for _ in 0..rng.random_range(0..50) {
            let atom = *atoms.choose(&mut rng).unwrap();
            left += atom;
            for _ in 0..if rng.random_bool(rate) { rng.random_range(0..3) } else { 1 } {
                right += if rng.random_bool(rate) { atoms.choose(&mut rng).unwrap() } else { atom };
            }
        }
        let right = right.repeat(*[1, 1, 1, 4].choose(&mut rng).unwrap());
        for side in hunks(&left, &right).into_iter().flat_map(|(ours, theirs)| [ours, theirs]) {
            assert!(!side.ends_with('\r'), "{left:?} {right:?}");
            assert!(!side.starts_with(['\u{301}', '\u{fe0f}']), "{left:?} {right:?}");
        }
        assert!(diff(&left, &right).iter().all(|piece| !piece.left.ends_with('\r')));

        let unix = left.replace("\r\n", "\n");
        for (ours, theirs) in hunks(&left, &unix) {
            assert_eq!(ours, "\r\n");
            assert_eq!(theirs, "\n");
        }
    }
}
