//! Doubts about a label, from what the runs read.

mod samples;

use errata_metrics::comparison::{Comparison, ComparisonRules};
use errata_metrics::doubts::{Doubt, DoubtKind, SampleTexts, Trust, suspicion, swap_partners};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use samples::{Sample, flat, runaway, samples};

const TEXT: &str = "def board(self, queue):\n    for rider in queue:\n        self.seats -= 1\n        greet(rider, 350)\n    return self.seats";

fn read_well(text: &str) -> Sample {
    Sample { text: text.into(), predictions: vec![text.into(), flat(text), flat(text), flat(text).replace('.', ". ")] }
}

fn trust_among(others: &[Sample], texts: &SampleTexts, comparison: &Comparison) -> Trust {
    let all_texts = others.iter().map(|sample| sample.labelled(Some(&sample.text))).chain([texts.clone()]);
    Trust::learn(&all_texts.collect::<Vec<_>>(), comparison)
}

fn strong(trust: &Trust, texts: &SampleTexts) -> Vec<Doubt> {
    trust.examine(texts).into_iter().filter(|doubt| doubt.is_strong).collect()
}

fn accept(label: &str, doubts: &[Doubt]) -> String {
    let mut label = label.to_owned();
    doubts.iter().rev().for_each(|doubt| label.replace_range(doubt.span.clone(), &doubt.alternative));
    label
}

/// The strong doubts about a label, which must turn it into the sample's text and then be gone.
#[track_caller]
fn mend(sample: &Sample, label: &str) -> Vec<Doubt> {
    let trust = trust_among(&samples(30, 0.01), &sample.labelled(Some(label)), &Comparison::default());
    let doubts = strong(&trust, &sample.labelled(Some(label)));
    assert_eq!(accept(label, &doubts), sample.text, "{doubts:?}");
    assert_eq!(strong(&trust, &sample.labelled(Some(&sample.text))), []);
    doubts
}

#[test]
fn a_slip_is_shown_as_its_word_with_its_voters() {
    let mut sample = read_well(TEXT);
    let label = TEXT.replace("return self", "return se1f");
    sample.predictions[2] = flat(TEXT).replace("return self", "return seIf");
    let [doubt] = &mend(&sample, &label)[..] else { panic!("not one doubt") };
    assert_eq!((&label[doubt.span.clone()], &*doubt.alternative), ("se1f", "self"));
    assert_eq!((doubt.kind, &doubt.voters[..], doubt.of), (DoubtKind::Text, &[0, 1, 3][..], 4));
}

#[test]
fn accepting_restores_the_text_with_its_spacing() {
    let damages = [
        ("350", "380"),
        ("rider, 350", "rider 350"),
        ("queue):", "queue)"),
        ("greet", "geret"),
        ("greet", "announce"),
        (" in queue", " queue"),
        ("-= 1", "-= the 1"),
        ("return self", "returnself"),
        ("    return", "    eturn"),
        ("\n        self.seats -= 1", ""),
        ("def board(self, queue):\n", ""),
        ("\n        self.seats -= 1", "\n        self.seats -= 1\n        self.seats -= 1"),
        ("self.seats -= 1\n        greet(rider, 350)", "greet(rider, 350)\n        self.seats -= 1"),
        ("queue:\n        self", "queue: self"),
    ];
    for (right, wrong) in damages {
        mend(&read_well(TEXT), &TEXT.replace(right, wrong));
    }
}

#[test]
fn alternatives_have_the_labels_line_ends() {
    let sample = Sample { text: TEXT.replace('\n', "\r\n"), ..read_well(TEXT) };
    mend(&sample, &sample.text.replace("\r\n        self.seats -= 1", ""));
}

#[test]
fn a_chinese_slip_is_one_character() {
    let text = "// 渡轮已经离开码头，请等待下一班\nwait(ferry)";
    let label = text.replace('已', "己");
    let doubts = mend(&read_well(text), &label);
    assert_eq!(&label[doubts[0].span.clone()], "己");
}

#[test]
fn only_the_run_that_keeps_indentation_has_a_say_on_it() {
    for wrong in ["\n    self.seats -=", "\n            self.seats -="] {
        let doubts = mend(&read_well(TEXT), &TEXT.replace("\n        self.seats -=", wrong));
        assert_eq!((doubts[0].kind, &doubts[0].voters[..], doubts[0].of), (DoubtKind::Indentation, &[0][..], 1));
    }
}

#[test]
fn another_width_of_indentation_is_no_difference() {
    let mut sample = read_well(TEXT);
    sample.predictions[0] = TEXT.replace("    ", "  ");
    mend(&sample, TEXT);
}

#[test]
fn a_truncated_label_is_completed_by_the_vote() {
    let mut sample = read_well(TEXT);
    sample.predictions[0] = TEXT.replace("greet", "qreet");
    sample.predictions[1] = flat(TEXT).replace("350", "35O");
    assert_eq!(mend(&sample, &TEXT[..35])[0].kind, DoubtKind::CutShort);
    assert_eq!(mend(&read_well(TEXT), "")[0].kind, DoubtKind::CutShort);
}

#[test]
fn swapped_labels_are_unrelated_and_find_each_other() {
    let [ours, theirs] = [TEXT, "SELECT name, depth\nFROM channels\nORDER BY depth DESC;"].map(read_well);
    assert_eq!(mend(&ours, &theirs.text)[0].kind, DoubtKind::Unrelated);
    let stray = read_well("The last boat leaves at nine.");
    let all_texts =
        [ours.labelled(Some(&theirs.text)), stray.labelled(Some("Nobody read this one.")), theirs.labelled(Some(TEXT))];
    assert_eq!(swap_partners(&all_texts), [Some(2), None, Some(0)]);
}

#[test]
fn a_label_in_another_case_is_not_unrelated() {
    let sample = read_well(TEXT);
    let label = TEXT.to_uppercase();
    let texts = sample.labelled(Some(&label));
    let doubts = trust_among(&samples(30, 0.01), &texts, &Comparison::default()).examine(&texts);
    assert!(doubts.iter().all(|doubt| doubt.kind != DoubtKind::Unrelated), "{doubts:?}");
}

#[test]
fn a_line_that_the_runs_put_elsewhere_is_neither_removed_nor_added() {
    let sample = read_well(&format!("filed by the clerk in March\n{TEXT}"));
    let label = format!("{TEXT}\nfiled by the clerk in March");
    let texts = sample.labelled(Some(&label));
    let trust = trust_among(&samples(30, 0.01), &texts, &Comparison::default());
    assert_eq!(strong(&trust, &texts), []);
    assert!(suspicion(trust.examine(&texts).iter().map(|doubt| doubt.weight)) > 0.0);
}

#[test]
fn one_of_two_equal_lines_is_missed_however_far_apart_they_are() {
    for length in (40..80).step_by(4) {
        let between = String::from_iter(TEXT.chars().filter(char::is_ascii_lowercase).take(length));
        let label = format!("turn_left()\n{between}\nstop(boat)");
        mend(&read_well(&label.replace("stop", "turn_left()\nstop")), &label);
    }
}

#[test]
fn a_dropped_line_is_not_taken_for_a_distant_copy_that_the_runs_misread() {
    let text = format!("turn_left()\nmove()\nturn_left()\n{TEXT}\nturn_left()");
    let sample = read_well(&format!("turn_left()\nmove()\nturn_left()\n{TEXT}\nlife()"));
    let label = text.replacen("turn_left()\n", "", 1);
    let texts = sample.labelled(Some(&label));
    let doubts = strong(&trust_among(&samples(30, 0.01), &texts, &Comparison::default()), &texts);
    assert!(accept(&label, &doubts).starts_with("turn_left()\nmove()"), "{doubts:?}");
}

#[test]
fn a_line_that_the_label_repeats_is_removed() {
    let line = "        greet(rider, 350)\n";
    assert_eq!(mend(&read_well(TEXT), &TEXT.replace(line, &line.repeat(2))).len(), 1);
}

#[test]
fn what_the_runs_always_misread_is_no_doubt() {
    let misread = |sample: Sample| Sample {
        predictions: sample.predictions.iter().map(|text| text.replace('_', "-")).collect(),
        ..sample
    };
    let others: Vec<Sample> = samples(30, 0.01).into_iter().map(misread).collect();
    let sample = misread(read_well("free_seats = count(deck)"));
    let texts = sample.labelled(Some(&sample.text));
    assert_eq!(strong(&trust_among(&others, &texts, &Comparison::default()), &texts), []);
}

#[test]
fn what_most_labels_leave_out_is_no_doubt() {
    let with_tabs = |(index, sample): (usize, Sample)| Sample {
        predictions: sample.predictions.iter().map(|text| format!("file{}.py Terminal\n{text}", index * 37)).collect(),
        ..sample
    };
    let all: Vec<Sample> = samples(30, 0.01).into_iter().enumerate().map(with_tabs).collect();
    let texts = all[0].labelled(Some(&all[0].text));
    assert_eq!(strong(&trust_among(&all[1..], &texts, &Comparison::default()), &texts), []);
}

#[test]
fn copies_of_a_run_count_as_one_vote() {
    let copied = |sample: Sample| Sample {
        predictions: [0, 1, 2, 2, 2, 2].map(|run| sample.predictions[run].clone()).into(),
        ..sample
    };
    let all: Vec<Sample> = samples(30, 0.03).into_iter().map(copied).collect();
    let all_texts: Vec<SampleTexts> = all.iter().map(|sample| sample.labelled(Some(&sample.text))).collect();
    let trust = Trust::learn(&all_texts, &Comparison::default());
    assert_eq!(all_texts.iter().flat_map(|texts| strong(&trust, texts)).collect::<Vec<_>>(), []);
}

#[test]
fn a_wrong_label_ranks_first_even_with_one_run() {
    for runs in [1, 4] {
        let mut all = samples(30, 0.003);
        all.iter_mut().for_each(|sample| sample.predictions.truncate(runs));
        all[17].text = all[17].text.replace("return", "retrun");
        let all_texts: Vec<SampleTexts> = all.iter().map(|sample| sample.labelled(Some(&sample.text))).collect();
        let trust = Trust::learn(&all_texts, &Comparison::default());
        let of = |index: &usize| suspicion(trust.examine(&all_texts[*index]).iter().map(|doubt| doubt.weight));
        assert_eq!((0..all.len()).max_by(|one, other| of(one).total_cmp(&of(other))), Some(17));
    }
}

#[test]
fn one_sample_is_enough_to_learn_from() {
    let sample = read_well(TEXT);
    let label = TEXT.replace("350", "380");
    let texts = sample.labelled(Some(&label));
    assert_eq!(accept(&label, &strong(&trust_among(&[], &texts, &Comparison::default()), &texts)), TEXT);
}

#[test]
fn the_rules_let_differences_pass_and_leave_spellings_alone() {
    let rules =
        ComparisonRules { case: true, spacing: true, punctuation: true, width: true, ignore: vec!["[*]".into()] };
    let comparison = Comparison::new(rules).unwrap();
    let sample = read_well("The Ferry leaves, at noon, from Pier Nine.");
    let label = "the ferry [torn] leaves at  ｎoon from Pier Mine";
    let texts = sample.labelled(Some(label));
    let doubts = trust_among(&samples(10, 0.01), &texts, &comparison).examine(&texts);
    assert_eq!(accept(label, &doubts), label.replace("Mine", "Nine"));
}

#[test]
fn an_insertion_does_not_double_the_signs_that_the_rules_let_pass() {
    let comparison = Comparison::new(ComparisonRules { punctuation: true, ..ComparisonRules::default() }).unwrap();
    let sample = read_well("harbour.berth(quay_number[east])");
    for label in ["harbour.berth([east])", "harbour.(quay_number[east])"] {
        let texts = sample.labelled(Some(label));
        let doubts = trust_among(&samples(10, 0.01), &texts, &comparison).examine(&texts);
        assert_eq!(accept(label, &doubts), sample.text);
    }
}

#[test]
fn empty_and_runaway_predictions_change_nothing() {
    let mut sample = read_well(TEXT);
    let label = TEXT.replace("350", "380");
    let trust = trust_among(&samples(10, 0.01), &sample.labelled(Some(&label)), &Comparison::default());
    let spans = |sample: &Sample| {
        trust
            .examine(&sample.labelled(Some(&label)))
            .into_iter()
            .map(|doubt| (doubt.span, doubt.voters, doubt.of))
            .collect::<Vec<_>>()
    };
    let before = spans(&sample);
    sample.predictions.extend([String::new(), runaway(&label), runaway("")]);
    assert_eq!(spans(&sample), before);
    assert_eq!(trust.examine(&sample.labelled(None)), []);
}

#[test]
fn doubts_are_ordered_apart_and_repeatable_on_any_text() {
    const PIECES: &[&str] = &[
        "ab", "tide", " ", "\n", "\r\n", "    ", "\t", "（", "码头", "=", "```", "\u{200b}", "\u{a0}", "о", "🚢",
        "[x]", "7", "İ",
    ];
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(3);
    for round in 0..400 {
        let pieces: Vec<&str> = (0..rng.random_range(0..30)).map(|_| *PIECES.choose(&mut rng).unwrap()).collect();
        let mut variant = |noise: f64| -> String {
            let piece = |&piece| {
                if rng.random_bool(noise) {
                    PIECES.choose(&mut rng).unwrap().repeat(rng.random_range(0..3))
                } else {
                    String::from(piece)
                }
            };
            pieces.iter().map(piece).collect()
        };
        let sample = Sample { text: variant(0.2), predictions: (0..round % 5).map(|_| variant(0.05)).collect() };
        let folds = round % 3 == 0;
        let rules = ComparisonRules {
            case: folds,
            spacing: round % 6 == 0,
            punctuation: folds,
            width: folds,
            ignore: Vec::new(),
        };
        let comparison = Comparison::new(rules).unwrap();
        let texts = sample.labelled(Some(&sample.text));
        let doubts = trust_among(&[], &texts, &comparison).examine(&texts);
        assert!(doubts.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start), "{doubts:?}");
        assert!(
            doubts.iter().all(|doubt| sample.text[doubt.span.clone()] != doubt.alternative && doubt.weight.is_finite()),
            "{doubts:?}"
        );
        assert_eq!(trust_among(&[], &texts, &comparison).examine(&texts), doubts);
        let vote = Trust::learn(&[sample.labelled(None)], &comparison).vote_by_spans(&texts.predictions);
        assert!(vote.is_none_or(|vote| (0.0..=1.0).contains(&vote.confidence)));
    }
}

fn folding_all() -> Comparison {
    Comparison::new(ComparisonRules { case: true, spacing: true, punctuation: true, width: true, ignore: Vec::new() })
        .unwrap()
}

#[test]
fn under_the_rules_accepting_gives_the_text_that_the_runs_read() {
    let punctuation = Comparison::new(ComparisonRules { punctuation: true, ..ComparisonRules::default() }).unwrap();
    for (written, read) in [
        ("couldn't", "cannot"),
        ("cannot", "couldn't"),
        ("rope and tar", "rope & tar"),
        ("40 percent", "40%"),
        ("No 7", "#7"),
        ("going", "goin'"),
        ("re-enter", "return"),
        ("3.14", "27.5"),
        ("FERRV", "ferry"),
        ("a n", "to"),
    ] {
        let [label, text] = [written, read].map(|words| format!("The pilot wrote {words} in the harbour log today."));
        let sample = read_well(&text);
        for comparison in [&punctuation, &folding_all()] {
            let texts = sample.labelled(Some(&label));
            let doubts = trust_among(&samples(30, 0.01), &texts, comparison).examine(&texts);
            assert_eq!(accept(&label, &doubts), text, "{doubts:?}");
        }
    }
}

#[test]
fn a_sign_that_the_rules_let_pass_is_not_taken_for_a_lost_space() {
    let comparison = Comparison::new(ComparisonRules { punctuation: true, ..ComparisonRules::default() }).unwrap();
    let sample = read_well("The well-known pilot boards at noon.");
    let texts = sample.labelled(Some("The well known pilot boards at noon."));
    assert_eq!(trust_among(&samples(30, 0.01), &texts, &comparison).examine(&texts), []);
}

#[test]
fn under_the_rules_a_vote_has_only_words_that_were_read() {
    let [odd, usual] = ["couldn't", "cannot"].map(|word| format!("The pilot {word} board the ferry in this weather."));
    let slipped = [("pilot", "pi1ot"), ("board", "hoard"), ("ferry", "terry")]
        .map(|(a, b)| usual.replace(a, b).replace("weather", &b.repeat(2)));
    let sample = Sample { text: usual.clone(), predictions: [odd].into_iter().chain(slipped).collect() };
    let trust = trust_among(&samples(30, 0.01), &sample.labelled(None), &folding_all());
    let vote = trust.vote_by_spans(&sample.labelled(None).predictions).unwrap().text;
    assert!(vote.starts_with("The pilot cannot board"), "{vote}");
}

#[test]
fn an_alternative_is_a_stretch_of_one_noisy_run() {
    let noisy = samples(40, 0.08);
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    for comparison in [Comparison::default(), folding_all()] {
        let trust = trust_among(&noisy, &SampleTexts::default(), &comparison);
        let mut count = 0;
        for (sample, other) in noisy.iter().zip(&noisy[1..]) {
            let text = &sample.text;
            for label in [&text[..text.len() / 2], &text.replace("return", "yield"), &other.text.to_uppercase()] {
                for doubt in trust.examine(&sample.labelled(Some(label))) {
                    let is_read = sample.predictions.iter().any(|read| bare(read).contains(&bare(&doubt.alternative)));
                    assert!(is_read, "{label} {doubt:?}");
                    count += 1;
                }
            }
        }
        assert!(count > 100);
    }
}

#[test]
fn a_word_that_most_runs_read_alike_is_offered_whole() {
    let read = "They should hail the chance, and we shall see";
    let label = read.replacen("should", "shall", 1);
    for runs in [3, 7] {
        let texts = SampleTexts { label: Some(&label), predictions: vec![Some(read); runs] };
        let doubts = Trust::default().examine(&texts);
        assert_eq!(Vec::from_iter(doubts.iter().map(|doubt| doubt.change().applied_to(&label))), [read]);
    }
}
