//! Faults that show in a label alone.

use errata_metrics::comparison::{Comparison, ComparisonRules};
use errata_metrics::doubts::DoubtKind::{self, *};
use errata_metrics::doubts::{SampleTexts, Trust};

/// The kinds of the strong doubts, and the label with all of them accepted.
fn lint(label: &str, predictions: &[&str], rules: ComparisonRules) -> (Vec<DoubtKind>, String) {
    let readings = [SampleTexts { label: Some(label), predictions: predictions.iter().copied().map(Some).collect() }];
    let mut doubts = Trust::learn(&readings, &Comparison::new(rules).unwrap()).examine(&readings[0]);
    doubts.retain(|doubt| doubt.is_strong);
    let mut mended = label.to_owned();
    doubts.iter().rev().for_each(|doubt| mended.replace_range(doubt.span.clone(), &doubt.alternative));
    (doubts.iter().map(|doubt| doubt.kind).collect(), mended)
}

const FAULTS: &[(&str, &[DoubtKind], &str)] = &[
    ("\u{feff}tide = le\u{200b}vel", &[Invisible, Invisible], "tide = level"),
    ("tide =\u{a0}level", &[Invisible], "tide = level"),
    ("it didnâ€™t stop at MÃ¡laga", &[Mojibake, Mojibake], "it didn’t stop at Málaga"),
    ("see note â€\u{a0} below", &[Mojibake], "see note † below"),
    ("it didnÃ¢â‚¬â„¢t stop at the quay", &[Mojibake], "it didn’t stop at the quay"),
    ("æ¸¡è½® 3", &[Mojibake], "渡轮 3"),
    ("the b\u{43e}at", &[LookAlike], "the boat"),
    ("name = “ferry”", &[LookAlike, LookAlike], "name = \"ferry\""),
    ("moor（boat）", &[FullWidth, FullWidth], "moor(boat)"),
    ("log(\"靠岸，完成\"， 3)", &[FullWidth], "log(\"靠岸，完成\", 3)"),
    ("if a:\n    b()\n\tc()\n    d()", &[MixedIndentation], "if a:\n    b()\n    c()\n    d()"),
    ("if a:\n\tb()\n    c()\n\td()", &[MixedIndentation], "if a:\n\tb()\n\tc()\n\td()"),
    ("```python\nmoor(boat)\n```", &[Fence, Fence], "moor(boat)"),
    ("```\r\nmoor(boat)\r\n```\r\n", &[Fence, Fence], "moor(boat)\r\n"),
    ("Here is the text from the image:\n\nLow tide", &[Preamble], "Low tide"),
    ("Sure! Here's the transcription:\n```\nLow tide\n```", &[Preamble, Fence, Fence], "Low tide"),
    ("以下是图片中的文字：\n今日停航", &[Preamble], "今日停航"),
];

#[test]
fn faults_are_found_without_any_run() {
    for &(label, kinds, mended) in FAULTS {
        assert_eq!(lint(label, &[], ComparisonRules::default()), (kinds.into(), mended.into()));
    }
}

#[test]
fn runs_that_agree_add_no_second_doubt() {
    for &(label, kinds, mended) in FAULTS {
        assert_eq!(lint(label, &[mended; 3], ComparisonRules::default()), (kinds.into(), mended.into()));
    }
}

#[test]
fn proper_text_is_left_alone() {
    let labels = [
        "今日停航（大风），请改乘 3 路公交。",
        "wait(3)  # 等待（秒），然后重试",
        "show(\"已满（12/12）\")",
        "Паром уходит в семь, а катер в восемь.",
        "She said “wait” and didn’t board.",
        "crew = \"👩\u{200d}🚀\"",
        "Run this:\n```sh\nmake\n```\nThen wait.",
        "Er sagte „groß“ und ging.",
        "«A MINHA IRMÃ» saiu do café…»",
        "Here is the harbour at dawn.\nIt is empty.",
        "/*\n * Moors.\n */\nvoid moor() {\n\ttie();\n\tcheck(a,\n\t      b);\n}",
    ];
    for label in labels {
        assert_eq!(lint(label, &[], ComparisonRules::default()).0, [], "{label}");
    }
}

#[test]
fn what_the_runs_read_too_is_in_the_image() {
    for label in ["moor（boat）", "```sh\nmake\n```", "Here is the text:\nLow tide"] {
        assert_eq!(lint(label, &[label; 3], ComparisonRules::default()).0, [], "{label}");
    }
}

#[test]
fn the_rules_apply_to_lint() {
    let rules = ComparisonRules { width: true, spacing: true, ignore: vec!["<*>".into()], ..Default::default() };
    assert_eq!(lint("if a：\n    b（）\n\tc(\u{a0}1)\n    <b\u{43e}at>", &[], rules).0, []);
}

#[test]
fn a_fence_on_every_label_is_a_convention() {
    let labels: Vec<String> = (0..12).map(|berth| format!("```python\nmoor({berth})\n```")).collect();
    let readings: Vec<SampleTexts> =
        labels.iter().map(|label| SampleTexts { label: Some(label), predictions: Vec::new() }).collect();
    assert!(Trust::learn(&readings, &Comparison::default()).examine(&readings[0]).iter().all(|doubt| !doubt.is_strong));
}

#[test]
fn a_lost_character_is_marked_and_gets_what_a_run_read() {
    let rules = ComparisonRules::default;
    assert_eq!(lint("a caf\u{fffd} by the quay", &[], rules()).0, [LostCharacter]);
    assert_eq!(lint("a caf\u{fffd} by the quay", &["a café by the quay"; 2], rules()).1, "a café by the quay");
}
