//! The doubts that the image raises, and its say on those of the runs.

use errata_metrics::comparison::{Comparison, ComparisonRules};
use errata_metrics::doubts::{Doubt, DoubtKind, Grounds, SampleTexts, Trust};
use errata_reader::evidence::{Habits, ReadImage};
use errata_reader::{Alphabet, Reading};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

const CODE: &str = "def drain(self, queue):\n    total = 0\n    for item in queue:\n        total += item.size\n        self.seen.add(item)\n    return total";

/// A set of twenty samples whose labels are right, and whose images `misread` turns into what the reader sees.
struct Set {
    trust: Trust,
    habits: Habits,
    alphabet: Alphabet,
    comparison: Comparison,
}

impl Set {
    fn new(rules: ComparisonRules, misread: impl Fn(&str) -> String) -> Self {
        let comparison = Comparison::new(rules).unwrap();
        let labels = Vec::from_iter((0..20).map(|number| CODE.replace("drain", &format!("step{number}"))));
        // The runs are learned from other text, or the language model would know each label by heart.
        let prose = Vec::from_iter(
            (0..20).map(|number| format!("The ferry carried {number} maps of the river, and 70 lamps.")),
        );
        let texts = Vec::from_iter(
            prose.iter().map(|label| SampleTexts { label: Some(label), predictions: vec![Some(label); 3] }),
        );
        let mut set = Self {
            trust: Trust::learn(&texts, &comparison),
            habits: Habits::default(),
            alphabet: (' '..='~').collect(),
            comparison,
        };
        for label in &labels {
            let observed = set.image(&Reading::from_monospace(&misread(label))).observe(label);
            set.habits.add_all(&observed);
        }
        set
    }

    fn read_well() -> Self {
        Self::new(ComparisonRules::default(), str::to_owned)
    }

    fn image<'a>(&'a self, reading: &'a Reading) -> ReadImage<'a> {
        ReadImage { reading, alphabet: &self.alphabet, comparison: &self.comparison }
    }

    fn doubts(&self, shown: &str, label: &str, runs: &[&str]) -> Vec<Doubt> {
        let texts = SampleTexts { label: Some(label), predictions: runs.iter().copied().map(Some).collect() };
        self.image(&Reading::from_monospace(shown)).examine(&self.trust, &self.habits, &texts)
    }

    fn marks(&self, shown: &str, label: &str, runs: &[&str]) -> Vec<Doubt> {
        self.doubts(shown, label, runs).into_iter().filter(|doubt| doubt.is_strong).collect()
    }
}

fn accepted(label: &str, doubt: &Doubt) -> String {
    [&label[..doubt.span.start], &doubt.alternative, &label[doubt.span.end..]].concat()
}

#[test]
fn with_no_runs_each_kind_of_mistake_gets_one_doubt_that_restores_the_label() {
    let set = Set::read_well();
    assert_eq!(set.doubts(CODE, CODE, &[]), []);
    let mistakes = [
        ("self.seen", "se1f.seen", DoubtKind::Misread),
        ("return", "retrun", DoubtKind::Misread),
        ("add(item)", "add(item", DoubtKind::Misread),
        ("item in queue", "item queue", DoubtKind::Misread),
        ("return total", "return the total", DoubtKind::Misread),
        ("item in", "itemin", DoubtKind::Misread),
        ("\n        total += item.size", "", DoubtKind::DroppedLine),
        ("    total = 0\n", "    total = 0\n    warning(\"gone\")\n", DoubtKind::ExtraLine),
        ("        self.seen", "    self.seen", DoubtKind::Indentation),
    ];
    for (right, wrong, kind) in mistakes {
        let label = CODE.replace(right, wrong);
        let doubts =
            Vec::from_iter(set.doubts(CODE, &label, &[]).iter().map(|doubt| (doubt.kind, accepted(&label, doubt))));
        assert_eq!(doubts, [(kind, CODE.to_owned())], "{wrong}");
    }
}

#[test]
fn a_long_line_that_is_not_there_is_found_in_a_short_label() {
    let shown = "    total = 0\n    return total";
    let label = shown.replace("0\n", "0\n    warning(\"which ship is missing?\")\n");
    let marks = Set::read_well().marks(shown, &label, &[]);
    assert_eq!(Vec::from_iter(marks.iter().map(|doubt| accepted(&label, doubt))), [shown]);
}

#[test]
fn line_numbers_and_a_sidebar_are_no_dropped_text_even_if_every_run_reads_them() {
    let numbered =
        CODE.lines().zip(11..).map(|(line, number)| format!("{:20}{number} {line}", format!("file{number}.txt")));
    let shown = Vec::from_iter(numbered).join("\n") + "\n\n\n\n\n\nReady to run the tests";
    assert_eq!(Set::read_well().marks(&shown, CODE, &[]), []);
    let with_status = CODE.to_owned() + "\nReady to run the tests";
    assert_eq!(Set::read_well().marks(&shown, CODE, &[&*with_status; 3]), []);
}

#[test]
fn the_image_refutes_or_confirms_a_run() {
    let set = Set::read_well();
    let other = CODE.replace("total = 0", "total = 8");
    let texts = SampleTexts { label: Some(CODE), predictions: vec![Some(&other)] };
    let by_the_run = set.trust.examine(&texts)[0].weight;
    assert_eq!(set.marks(CODE, CODE, &[&other]), []);
    assert!(set.marks(&other, CODE, &[&other])[0].weight > by_the_run + 3.0);
}

#[test]
fn a_habit_of_the_reader_is_no_evidence() {
    let misread = |text: &str| text.replace("= 0", "= O");
    assert_eq!(Set::read_well().marks(&misread(CODE), CODE, &[]).len(), 1);
    assert_eq!(Set::new(ComparisonRules::default(), misread).marks(&misread(CODE), CODE, &[]), []);
}

#[test]
fn a_reader_that_reads_a_set_badly_leaves_the_runs_doubts_as_they_are() {
    let garbled = |text: &str| {
        String::from_iter(
            text.chars().zip(0..).map(|(it, at)| if at % 4 == 0 && it.is_alphabetic() { 'x' } else { it }),
        )
    };
    let set = Set::new(ComparisonRules::default(), garbled);
    let label = CODE.replace("return", "retrun");
    let by_the_runs = set.trust.examine(&SampleTexts { label: Some(&label), predictions: vec![Some(CODE); 3] });
    let weights = |doubts: &[Doubt]| Vec::from_iter(doubts.iter().map(|doubt| (doubt.span.clone(), doubt.weight)));
    assert_eq!(weights(&set.marks(&garbled(CODE), &label, &[CODE; 3])), weights(&by_the_runs));
}

#[test]
fn it_abstains_on_characters_that_it_does_not_know() {
    let set = Set::read_well();
    assert_eq!(set.marks(&CODE.replace("= 0", "= D"), &CODE.replace("= 0", "= д"), &[]), []);
    assert_eq!(set.marks(CODE, "привет, как идут дела у вас сегодня", &[]), []);
}

#[test]
fn another_images_label_is_unrelated() {
    let marks = Set::read_well().marks(CODE, "SELECT colour, weight FROM parcels;", &[]);
    assert_eq!(
        Vec::from_iter(marks.iter().map(|doubt| (doubt.kind, &*doubt.alternative))),
        [(DoubtKind::Unrelated, CODE)]
    );
}

#[test]
fn what_the_comparison_rules_ignore_raises_no_doubt() {
    let set =
        Set::new(ComparisonRules { case: true, punctuation: true, spacing: true, ..Default::default() }, str::to_owned);
    assert_eq!(set.marks(CODE, &CODE.to_uppercase().replace([':', '(', '\n'], " "), &[]), []);
}

#[test]
fn a_second_look_reaches_over_a_sign_that_the_detector_missed_and_clears_it() {
    let set = Set::read_well();
    let mut reading = Reading::from_monospace(&CODE.replace("add(item)", "add(item"));
    let doubts = |reading: &Reading| {
        set.image(reading).examine(&set.trust, &set.habits, &SampleTexts { label: Some(CODE), predictions: Vec::new() })
    };
    assert_eq!(doubts(&reading).len(), 1);
    let [crop] = set.image(&reading).crops_to_look_at(CODE)[..] else { panic!("one line is in doubt") };
    assert!(crop.0[1][0] > 270.0);
    reading.second_looks.push(errata_reader::reading::TextBox::from_text(" self.seen.add(item)  ", crop));
    assert_eq!(doubts(&reading), []);
    assert_eq!(set.image(&reading).crops_to_look_at(CODE), []);
}

#[test]
fn the_doubts_about_any_label_are_valid_spans_in_order() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let rules = ComparisonRules { punctuation: true, ignore: vec!["[*]".into()], ..Default::default() };
    let sets = [Set::read_well(), Set::new(rules, str::to_owned)];
    let mut damaged = || {
        let mut chars = Vec::from_iter(CODE.chars());
        for _ in 0..random.random_range(0..8) {
            let at = random.random_range(0..=chars.len());
            let end = chars.len().min(at + *[0, 1, 30].choose(&mut random).unwrap());
            chars.splice(
                at..end,
                ["", "x", "\r\n", "  ", "字", "e\u{301}", "[a b]", "-", "\n12 "].choose(&mut random).unwrap().chars(),
            );
        }
        String::from_iter(chars)
    };
    for set in sets.iter().cycle().take(600) {
        let [shown, label, run] = [(); 3].map(|()| damaged());
        let texts = SampleTexts { label: Some(&label), predictions: vec![Some(&run), Some(&shown)] };
        let doubts = set.image(&Reading::from_monospace(&shown)).examine(&set.trust, &set.habits, &texts);
        assert!(doubts.iter().all(|doubt| label.get(doubt.span.clone()).is_some() && doubt.weight.is_finite()));
        assert!(doubts.is_sorted_by(|one, next| one.span.end <= next.span.start));
    }
}

#[test]
fn a_label_on_a_blank_image_is_doubted_unless_a_run_reads_it_or_the_reader_often_finds_nothing() {
    let set = Set::read_well();
    let marks = set.marks("", CODE, &[]);
    assert_eq!(Vec::from_iter(marks.iter().map(|doubt| accepted(CODE, doubt))), [""]);
    assert_eq!(set.marks("", CODE, &[CODE]), []);
    assert_eq!(Set::new(ComparisonRules::default(), |_| String::new()).marks("", CODE, &[]), []);
}

#[test]
fn a_poor_reader_that_reads_the_writers_own_spelling_counts_against_runs_that_modernise_it() {
    let set = Set::new(ComparisonRules::default(), |label| label.replace('t', "f").replace('e', "c"));
    let label = "They did merly wish for a calm day";
    let modernised = label.replace("merly", "merely");
    let runs = [&*modernised; 3];
    let grounds = |shown| {
        set.doubts(shown, label, &runs).into_iter().find(|doubt| doubt.alternative == "merely").unwrap().grounds(label)
    };
    assert_eq!(grounds("Thcy dld mcr1g wlsh for a calm day"), Grounds::MostRuns);
    assert_eq!(grounds("Thcy did merly wish for a ca1m dag"), Grounds::AgainstImage);
}
