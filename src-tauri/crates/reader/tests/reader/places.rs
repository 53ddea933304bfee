//! Where a label's words are put. Each character of a reading has a cell of 10 by 20 pixels.

use errata_reader::places::Placement;
use errata_reader::{Quad, Reading};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

/// The column and row of the centre of each place of the word at a byte of the label, and whether it is exact.
fn cells_at(placement: &Placement, at: usize) -> Vec<(i32, i32, bool)> {
    let places = placement.places.iter().filter(|place| place.span.contains(&at));
    places
        .map(|place| {
            ((place.outline.centre()[0] / 10.0) as i32, (place.outline.centre()[1] / 20.0) as i32, place.is_exact)
        })
        .collect()
}

fn cells_of(shown: &str, label: &str, word: &str) -> Vec<(i32, i32, bool)> {
    cells_at(&Placement::on_reading(&Reading::from_monospace(shown), label), label.rfind(word).unwrap())
}

#[test]
fn a_label_may_join_the_lines() {
    assert_eq!(cells_of("the ferry left\nthe quay early", "the ferry left the quay early", "early"), [(11, 1, true)]);
}

#[test]
fn a_label_may_take_the_columns_in_any_order() {
    let shown = "north wind      calm water\nheavy rains     clear skies";
    assert_eq!(cells_of(shown, "calm water clear skies north wind heavy rains", "heavy"), [(2, 1, true)]);
    assert_eq!(cells_of(shown, "north wind calm water heavy rains clear skies", "clear"), [(18, 1, true)]);
}

#[test]
fn a_phrase_that_repeats_stays_in_its_own_row() {
    let ledger = "May 1  paid in cash  12\nMay 2  paid in cash  40\nMay 3  paid in cash  77";
    assert_eq!(cells_of(ledger, &ledger.replace('\n', " "), "paid"), [(9, 2, true)]);
}

#[test]
fn a_word_that_a_hyphen_breaks_has_two_places() {
    assert_eq!(
        cells_of("a long examin-\nation follows", "a long examination follows", "examination"),
        [(10, 0, true), (2, 1, true)]
    );
}

#[test]
fn chrome_is_left_over_and_a_misread_word_keeps_its_place() {
    let reading = Reading::from_monospace("main.py\n1 self.total = 0\n2 return total\n3 done()");
    let placement = Placement::on_reading(&reading, "se1f.total = 0\nreturn total\ndone()");
    assert_eq!(cells_at(&placement, 0), [(4, 1, true)]);
    assert_eq!(Vec::from_iter(placement.unlabelled.iter().map(|found| &*found.text)), ["main.py", "1", "2", "3"]);
}

#[test]
fn a_line_that_was_not_read_lies_between_its_neighbours() {
    let found = cells_of(
        "if ready {\n    launch(rocket);\n\nreport(status);",
        "if ready {\n    launch(rocket);\n}\nreport(status);",
        "}",
    );
    assert_eq!(found, [(0, 2, false)]);
}

#[test]
fn each_chinese_character_has_a_place() {
    let reading = Reading::from_text(120, 20, [("河边的道路", Quad::upright(0.0, 0.0, 100.0, 20.0))]);
    let centres =
        Placement::on_reading(&reading, "河边的道路").places.into_iter().map(|place| place.outline.centre()[0].round());
    assert_eq!(Vec::from_iter(centres), [10.0, 30.0, 50.0, 70.0, 90.0]);
}

#[test]
fn without_a_reading_a_word_lies_at_its_share_of_the_label() {
    let placement = Placement::by_fraction(Quad::upright(0.0, 0.0, 90.0, 80.0), "first\nsecond\nthird\nthe last1");
    assert_eq!(cells_at(&placement, 23), [(6, 3, false)]);
}

#[test]
fn a_very_long_page_is_placed_line_for_line() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut word = || String::from_iter((0..5).map(|_| random.random_range('a'..='z')));
    let page = Vec::from_iter((0..600).map(|_| [word(), word(), word(), word()].join(" "))).join("\n");
    let placement = Placement::on_reading(&Reading::from_monospace(&page), &page);
    let rows = placement.places.iter().map(|place| (place.outline.centre()[1] / 20.0) as usize);
    assert_eq!(Vec::from_iter(rows), Vec::from_iter((0..2400).map(|word| word / 4)));
}

#[test]
fn every_visible_character_of_any_label_has_a_finite_place() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut text = || {
        let length = random.random_range(0..60);
        String::from_iter(
            (0..length)
                .map(|_| *['a', 'b', '1', '-', '字', '\u{301}', ' ', ' ', '\n', '\t'].choose(&mut random).unwrap()),
        )
    };
    for _ in 0..500 {
        let (shown, other) = (text(), text());
        let label = other + &shown[..shown.floor_char_boundary(25)];
        let placement = Placement::on_reading(&Reading::from_monospace(&shown), &label);
        for (at, _) in label.char_indices().filter(|(_, character)| !character.is_whitespace()) {
            assert!(!cells_at(&placement, at).is_empty(), "{label:?} on {shown:?}");
            assert!(placement.outline_of(at..at).unwrap().0.as_flattened().iter().all(|value| value.is_finite()));
        }
    }
}

#[test]
fn a_region_takes_only_its_part_of_a_box() {
    let region = Quad::upright(50.0, 0.0, 110.0, 20.0).0;
    let within = Reading::from_monospace("left middle right\nother line").within(&region);
    assert_eq!(Vec::from_iter(within.boxes.iter().map(|text_box| text_box.text().trim().to_owned())), ["middle"]);
}
