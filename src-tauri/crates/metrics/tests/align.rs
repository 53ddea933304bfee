//! Edit scripts between two sequences.

use errata_metrics::align::{Change, Op, Step, align, changes, edit_count, first_copy, longest_increasing};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rapidfuzz::distance::levenshtein;

fn letters(rng: &mut ChaCha8Rng, count: usize, last: u8) -> Vec<u8> {
    (0..count).map(|_| rng.random_range(b'a'..=last)).collect()
}

fn misread(rng: &mut ChaCha8Rng, text: &[u8], rate: f64) -> Vec<u8> {
    let mut read = Vec::new();
    for &letter in text {
        let count = rng.random_range(0..3);
        read.extend(if rng.random_bool(rate) { letters(rng, count, b'z') } else { vec![letter] });
    }
    read
}

/// Aligns two texts, and checks that the steps cover both and that each step's operation is right.
fn checked(left: &[u8], right: &[u8]) -> Vec<Step> {
    let steps = align(left, right);
    let mut at = (0, 0);
    for step in &steps {
        assert_eq!((step.left.start, step.right.start), at);
        let (ours, theirs) = (&left[step.left.clone()], &right[step.right.clone()]);
        assert!(match step.op {
            Op::Equal => !ours.is_empty() && ours == theirs,
            Op::Substitute => ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a != b),
            Op::Delete => !ours.is_empty() && theirs.is_empty(),
            Op::Insert => ours.is_empty() && !theirs.is_empty(),
        });
        at = (step.left.end, step.right.end);
    }
    assert_eq!(at, (left.len(), right.len()));
    assert!(steps.windows(2).all(|pair| pair[0].op != pair[1].op));
    steps
}

#[test]
fn ordinary_scripts_are_minimal() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for round in 0..1500 {
        let length = rng.random_range(0..150);
        let other = rng.random_range(0..150);
        let rate = rng.random_range(0.0..0.7);
        let left = letters(&mut rng, length, b'd');
        let right = match round % 3 {
            0 => letters(&mut rng, other, b'd'),
            1 => misread(&mut rng, &left, rate),
            _ => [&left[length / 3..], &left[..length / 3]].concat(),
        };
        assert_eq!(edit_count(&checked(&left, &right)), levenshtein::distance(&left, &right));
    }
}

#[test]
fn a_gap_stays_in_one_piece() {
    let steps = checked(b"#dog#", b"=(odd gap) dog=");
    assert_eq!(changes(&steps), [Change { left: 0..1, right: 0..11 }, Change { left: 4..5, right: 14..15 }]);
}

#[test]
fn empty_sides_are_one_gap_or_nothing() {
    assert_eq!(checked(b"", b""), []);
    assert_eq!(checked(b"ab", b""), [Step { op: Op::Delete, left: 0..2, right: 0..0 }]);
    assert_eq!(checked(b"", b"ab"), [Step { op: Op::Insert, left: 0..0, right: 0..2 }]);
}

#[test]
fn a_runaway_aligns_its_first_copy() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for (length, copies) in [(1_000, 77), (40, 3), (5_000, 15)] {
        let label = letters(&mut rng, length, b'z');
        let mut prediction = label.repeat(copies);
        prediction[length / 2] = b'#';
        let typo = Change { left: length / 2..length / 2 + 1, right: length / 2..length / 2 + 1 };
        let rest = Change { left: length..length, right: length..prediction.len() };
        assert_eq!(changes(&checked(&label, &prediction)), [typo, rest]);
    }
}

#[test]
fn repeats_in_the_middle_do_not_cut_off_the_ending() {
    let label = letters(&mut ChaCha8Rng::seed_from_u64(3), 200, b'z');
    let prediction = [&label[..180], &b"0123456789".repeat(50), &label[180..]].concat();
    assert_eq!(first_copy(&label, &prediction), None);
    assert_eq!(changes(&checked(&label, &prediction)), [Change { left: 180..180, right: 180..680 }]);
}

#[test]
fn huge_similar_texts_are_aligned_almost_minimally() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let left = letters(&mut rng, 30_000, b'z');
    let mut right = misread(&mut rng, &left, 0.05);
    right.drain(9_000..12_000);
    assert!(edit_count(&checked(&left, &right)) * 100 <= levenshtein::distance(&left, &right) * 101);
}

#[test]
fn huge_texts_without_anchors_are_still_aligned() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let (left, right) = (letters(&mut rng, 100_000, b'z'), letters(&mut rng, 100_000, b'z'));
    assert!((80_000..=100_000).contains(&edit_count(&checked(&left, &right))));

    let periodic = b"abcdefg".repeat(10_000);
    assert!(edit_count(&checked(&periodic, &misread(&mut rng, &periodic, 0.01))) < 2_000);
}

#[test]
fn the_longest_increasing_subsequence_skips_what_is_out_of_place() {
    assert_eq!(longest_increasing(&[9, 1, 2, 8, 3, 4]), [1, 2, 4, 5]);
    assert!(longest_increasing(&[]).is_empty());
}
