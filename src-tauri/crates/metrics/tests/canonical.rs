//! Canonically equal text is equal wherever Errata compares.

use errata_metrics::api::{ned, reward};
use errata_metrics::canonical::{Composed, composed, decomposed, search_pattern};
use errata_metrics::comparison::{Comparison, ComparisonRules};
use errata_metrics::distance::Distance;
use errata_metrics::document::page::MatchKind;
use errata_metrics::document::votes::suggest_changes;
use errata_metrics::doubts::{Doubt, SampleTexts, Trust};
use errata_metrics::judge::assess;
use errata_metrics::three_way::three_way;

const TEXTS: [&str; 4] = [
    "Die Fähre legt früh an Brücke fünf an",
    "Chuyến phà rời bến lúc bảy giờ",
    "여객선은 아침 일곱 시에 떠납니다",
    "নৌকো ভোরে ছাড়ে",
];

fn both_forms() -> impl Iterator<Item = (String, String)> {
    TEXTS
        .into_iter()
        .map(|text| (composed(text).into_owned(), decomposed(text)))
        .flat_map(|(a, b)| [(a.clone(), b.clone()), (b, a)])
}

fn as_table(text: &str) -> String {
    format!("<table><tr><td>{text}</td><td>7</td></tr></table>")
}

fn doubts(label: &str, read: &str) -> Vec<Doubt> {
    let reading = SampleTexts { label: Some(label), predictions: vec![Some(read); 3] };
    Trust::learn(std::slice::from_ref(&reading), &Comparison::default()).examine(&reading)
}

#[test]
fn our_metrics_find_no_difference_and_the_benchmarks_distance_does() {
    for (label, read) in both_forms() {
        assert_eq!((ned(&label, &read), reward(MatchKind::Text, &label, &read)), (0.0, 1.0));
        assert_eq!(reward(MatchKind::Table, &as_table(&label), &as_table(&read)), 1.0);
        assert_eq!(assess(&label, &read), assess(&label, &label));
        assert!(Distance::in_chars(&label, &read).char_edits > 0);
    }
}

#[test]
fn a_diff_has_only_the_real_hunk_and_keeps_the_labels_bytes() {
    for comparison in
        [Comparison::default(), Comparison::new(ComparisonRules { case: true, ..Default::default() }).unwrap()]
    {
        for (label, read) in both_forms() {
            let pieces = comparison.diff(&format!("{label} 1"), &format!("{read} 7"));
            let sides: Vec<_> = pieces.iter().map(|piece| (&*piece.left, &*piece.right, piece.ignored)).collect();
            let same = format!("{label} ");
            assert_eq!(sides, [(&*same, &*same, false), ("1", "7", false)]);
        }
    }
}

#[test]
fn a_pattern_to_ignore_holds_in_either_form() {
    for (pattern, text) in both_forms() {
        let comparison = Comparison::new(ComparisonRules { ignore: vec![pattern], ..Default::default() }).unwrap();
        assert_eq!(comparison.fold(&format!("<{text}>")), "<>");
    }
}

#[test]
fn a_merge_keeps_one_sides_change_of_form() {
    let merged = three_way(&decomposed("früh um 1"), "früh um 1", &decomposed("früh um 7"));
    assert_eq!(merged.as_deref(), Some("früh um 7"));
}

#[test]
fn the_other_form_raises_no_doubt() {
    for (label, read) in both_forms() {
        assert_eq!(doubts(&label, &read), []);
        assert_eq!(suggest_changes(MatchKind::Text, &label, &[&read, &read]), []);
        assert_eq!(suggest_changes(MatchKind::Table, &as_table(&label), &[&as_table(&read), &as_table(&read)]), []);
    }
}

#[test]
fn a_real_doubt_is_placed_in_the_labels_bytes_and_keeps_its_form() {
    let label = decomposed(&TEXTS[0].replace("Brücke", "Brüche"));
    let [doubt] = &doubts(&label, TEXTS[0])[..] else { panic!("not one doubt") };
    assert_eq!((&label[doubt.span.clone()], &doubt.alternative), (&*decomposed("Brüche"), &decomposed("Brücke")));
    let suggestion = suggest_changes(MatchKind::Text, &label, &[TEXTS[0]; 2]).remove(0);
    assert_eq!(suggestion.replacement.applied_to(&label), decomposed(TEXTS[0]));
}

#[test]
fn runs_that_differ_only_in_form_vote_as_one() {
    for (first, second) in both_forms() {
        let trust = Trust::default();
        let predictions = [Some(&*first), Some(&*second)];
        for vote in [trust.vote_whole(&predictions).unwrap(), trust.vote_by_spans(&predictions).unwrap()] {
            assert!(vote.text == first, "{vote:?}");
            assert!(vote.confidence == 1.0, "{vote:?}");
        }
    }
}

/// Letters, accents in any order, Hangul in parts, and characters that NFC replaces or takes apart.
fn random_text(rng: &mut fastrand::Rng, most: usize) -> String {
    let parts = [
        "e",
        "ê",
        "ệ",
        "\u{302}",
        "\u{323}",
        "하",
        "한",
        "\u{1112}\u{1161}",
        "\u{11ab}",
        "\u{958}",
        "क",
        "\u{212b}",
        "Å",
        " ",
    ];
    (0..rng.usize(1..=most)).map(|_| parts[rng.usize(..parts.len())]).collect()
}

#[test]
fn a_replacement_in_the_composed_text_has_the_same_effect_on_its_source() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let mut source = random_text(&mut rng, 8);
        let mapped = Composed::new(&source);
        let mut text = mapped.text().to_owned();
        assert_eq!(text, composed(&source));
        let mut ends = [(); 2].map(|()| text.floor_char_boundary(rng.usize(..=text.len())));
        ends.sort_unstable();
        let (span, new) = mapped.replacement(ends[0]..ends[1], "#");
        text.replace_range(ends[0]..ends[1], "#");
        source.replace_range(span, &new);
        assert_eq!(composed(&source), composed(&text));
    }
}

#[test]
fn a_search_finds_every_spelling_of_a_letter_and_no_other_letter() {
    let letters: [&[&str]; 7] = [
        &["e"],
        &["ê", "e\u{302}"],
        &["ệ", "ê\u{323}", "ẹ\u{302}", "e\u{323}\u{302}", "e\u{302}\u{323}"],
        &["하", "\u{1112}\u{1161}"],
        &["한", "하\u{11ab}", "\u{1112}\u{1161}\u{11ab}"],
        &["\u{958}", "\u{915}\u{93c}"],
        &["\u{8c48}", "\u{f900}"],
    ];
    let spellings = || letters.iter().enumerate().flat_map(|(letter, all)| all.iter().map(move |it| (letter, it)));
    for (sought, typed) in spellings() {
        let pattern = regex::Regex::new(&search_pattern(&format!("({typed}"))).unwrap();
        for (letter, stored) in spellings() {
            for text in [format!("({stored}"), format!("a({stored})")] {
                assert_eq!(pattern.is_match(&text), letter == sought, "{typed:?} in {text:?}");
            }
        }
    }
}
