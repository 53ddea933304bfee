//! Whole pages against their predictions.

use errata_metrics::api;
use errata_metrics::assignment::assign;
use errata_metrics::document::matching::formula_rows;
use errata_metrics::document::page::{Block, MatchKind, PageScore, Truth, quirk_costs};
use errata_metrics::document::quirks::Quirk;

const TEXT: &str = "text_block";
const FORMULA: &str = "equation_isolated";
const FERRY: &str = "The ferry leaves the north quay at seven.";
const TICKETS: &str = "Tickets are sold on board, for cash only.";
const FARES: &str = "<table><tr><td>Adult</td><td>12</td></tr><tr><td>Child</td><td>6</td></tr></table>";

/// A page with these blocks. Their ids and their order both count from 1.
fn page(blocks: &[(&str, &str)]) -> Truth {
    let block = |(number, &(category, content)): (u32, &(&str, &str))| Block {
        id: number.to_string(),
        category: category.into(),
        order: Some(number.into()),
        ignore: false,
        content: content.into(),
    };
    Truth { blocks: (1..).zip(blocks).map(block).collect(), truncated: Vec::new() }
}

fn mixed_page() -> Truth {
    let rows = r"$$\begin{aligned}a+b=17 \\ c-d=42\end{aligned}$$";
    page(&[("header", "Harbour News"), (TEXT, FERRY), (FORMULA, rows), ("table", FARES), (TEXT, TICKETS)])
}

fn held(score: &PageScore) -> Vec<String> {
    score.matches.iter().map(|found| found.blocks.join("+")).collect()
}

#[test]
fn an_assignment_is_the_cheapest_and_breaks_ties_by_the_diagonal() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..100 {
        let costs: Vec<f64> = (0..12).map(|_| f64::from(rng.u8(0..6))).collect();
        let distinct = (0..64).map(|n| [n % 4, n / 4 % 4, n / 16]).filter(|[a, b, c]| a != b && b != c && a != c);
        let least = distinct.map(|[a, b, c]| costs[a] + costs[4 + b] + costs[8 + c]).fold(f64::MAX, f64::min);
        let cost = |row: usize, column: usize| costs[row * 4 + column];
        assert_eq!(assign(3, 4, cost).into_iter().map(|(row, column)| cost(row, column)).sum::<f64>(), least);
        assert_eq!(assign(4, 3, |a, b| cost(b, a)).into_iter().map(|(a, b)| cost(b, a)).sum::<f64>(), least);
    }
    assert_eq!(assign(3, 2, |_, _| 1.0), [(0, 0), (1, 1)]);
    assert_eq!(assign(0, 2, |_, _| 1.0), []);
}

#[test]
fn rows_know_their_offsets_and_lose_their_labels() {
    let rows = formula_rows(r"$$\begin{gather}α \\[1ex] b\tag{2}\end{gather}\label{x} \quad (3.1)$$");
    assert_eq!(rows, [(16, r"\[α\]".into()), (26, r"\[b\]".into())]);
    assert_eq!(formula_rows(r"\begin{pmatrix}a \\ b\end{pmatrix}"), []);
}

#[test]
fn a_faithful_prediction_has_no_edits_and_its_surplus_is_left_over() {
    let markdown =
        format!("Harbour News\n\n{FERRY}\n\n$$a+b=17$$\n\n$$c-d=42$$\n\n{FARES}\n\n{TICKETS}\n\nPrinted today");
    let score = api::page(&mixed_page(), &markdown);
    let figures = score.figures;
    assert_eq!([figures.text_edit, figures.formula_edit, figures.table_edit], [Some(0.0); 3]);
    assert_eq!([figures.formula_cdm, figures.table_teds], [Some(1.0); 2]);
    assert_eq!(held(&score), ["2", "5", "3", "3", "4"]);
    let leftovers: Vec<_> = score.leftovers.iter().map(|left| (&*left.content, left.absorbed_by.as_deref())).collect();
    assert_eq!(leftovers, [("Harbour News", Some("1")), ("Printed today", None)]);
}

#[test]
fn an_empty_prediction_loses_everything() {
    let figures = api::page(&mixed_page(), "").figures;
    assert_eq!([figures.text_edit, figures.formula_edit, figures.table_edit, figures.read_order_edit], [Some(1.0); 4]);
    assert_eq!([figures.formula_cdm, figures.table_teds, figures.table_teds_s], [Some(0.0); 3]);
    assert_eq!(api::page(&Truth::default(), FERRY).figures, Default::default());
}

#[test]
fn paragraphs_may_be_merged_split_or_linked() {
    let mut truth = page(&[(TEXT, FERRY), (TEXT, TICKETS), ("title", "Winter timetable")]);
    let split = format!("The ferry leaves the\n\nnorth quay at seven.\n\n{TICKETS}\n\nWinter timetable");
    assert_eq!(api::page(&truth, &split).figures.text_edit, Some(0.0));
    let merged = format!("{FERRY} {TICKETS}\n\nWinter timetable");
    assert_eq!(held(&api::page(&truth, &merged)), ["1+2", "3"]);

    truth.truncated.push(["2".into(), "1".into()]);
    let score = api::page(&truth, &merged);
    assert_eq!((held(&score), &score.orders[0][..]), (vec!["1+2".into(), "3".into()], &[1.0, 3.0][..]));
    assert!(score.matches[0].counted_under.is_empty());
    truth.blocks[1].ignore = true;
    assert_eq!(held(&api::page(&truth, &merged)), ["3"]);
}

#[test]
fn a_block_with_nothing_to_compare_shifts_attributes_but_not_blocks() {
    let score = api::page(&page(&[(TEXT, "* * *"), (TEXT, FERRY)]), FERRY);
    assert_eq!((&*score.matches[0].blocks[0], &*score.matches[0].counted_under[0]), ("2", "1"));
}

/// The quirks that cost a page points, each with its blocks' ids joined by `+`.
fn costs(blocks: &[(&str, &str)], markdown: &str) -> Vec<(Quirk, String)> {
    let truth = page(blocks);
    let costs = quirk_costs(&truth, markdown, &api::page(&truth, markdown));
    costs.into_iter().map(|cost| (cost.quirk, cost.blocks.join("+"))).collect()
}

#[test]
fn a_quirk_is_named_with_its_blocks_only_when_it_costs_points() {
    let table = |cell: &str| FARES.replace("12", cell);
    let pipes = |cell: &str| format!("| Adult | {cell} |\n|---|---|\n| Child | 6 |\n");
    for (quirk, category, gt, pred) in [
        (Quirk::MathAlphabetsDiffer, TEXT, "Let x be the fare.", r"Let $\mathbf{x}$ be the fare."),
        (Quirk::SlashLetterDropped, TEXT, "It sails 40 km / night.", "It sails 40 km/night."),
        (Quirk::FenceLanguageKept, "code_txt", "sail(north)", "```python\nsail(north)\n```\n\n"),
        (Quirk::ColumnLettersDropped, FORMULA, "$$x_r=1$$", "$$x_{r}=1$$"),
        (Quirk::JoiningSpacesCharged, FORMULA, r"$$a+b+d+e+f=17 \quad c=4$$", "$$a+b+d+e+f=17$$\n\n$$c=4$$"),
        (Quirk::OverNotRewritten, FORMULA, r"$$\frac{a}{b}$$", r"$${a \over b}$$"),
        (Quirk::OperatorNameWhole, FORMULA, r"$$\det A$$", r"$$\operatorname{det} A$$"),
        (Quirk::NeDiffersFromNeq, FORMULA, r"$$a \neq b$$", r"$$a \ne b$$"),
        (Quirk::RawUnicodeLost, FORMULA, r"$$\alpha + b$$", "$$α + b$$"),
        (Quirk::CellSpacesDropped, "table", &table("12 a"), &table("12 <sup>a</sup>")),
        (Quirk::PipeCellDropped, "table", &table("7:30"), &pipes("7:30")),
        (Quirk::PipeEscapeIgnored, "table", &table("a|b"), &pipes(r"a\|b")),
        (Quirk::PipeSwallowsText, TEXT, FERRY, &format!("{FERRY}\n{}", pipes("12"))),
        (Quirk::FirstTableUnplaced, "table", FARES, FARES),
    ] {
        let found = costs(&[(category, gt)], pred);
        assert!(found.contains(&(quirk, "1".into())), "{quirk:?} is not in {found:?}");
        assert!(costs(&[(category, gt)], gt).iter().all(|cost| cost.0 == Quirk::FirstTableUnplaced), "{quirk:?}");
    }
}

#[test]
fn an_omitted_block_also_costs_reading_order() {
    assert_eq!(costs(&[(TEXT, FERRY), (TEXT, TICKETS)], FERRY), [(Quirk::OmissionsMisorder, "2".into())]);
}

#[test]
fn many_blank_lines_cost_reading_order_by_shifting_offsets() {
    let blocks = [(TEXT, FERRY), (FORMULA, "$$a=1$$"), (TEXT, TICKETS)];
    let drifting = format!("{FERRY}{}$$a=1$$\n\n{TICKETS}", "\n\n".repeat(6));
    assert_eq!(costs(&blocks, &drifting), [(Quirk::TextOffsetsDrift, "2+3".into())]);
}

#[test]
fn a_horizontal_rule_costs_points_by_shifting_indices() {
    let blocks = [(TEXT, FERRY), (FORMULA, "$$a=1$$"), (TEXT, TICKETS)];
    let ruled = format!("***\n\n{FERRY}\n\n$$a=1$$\n\n{TICKETS}");
    assert!(costs(&blocks, &ruled).iter().all(|cost| cost.0 == Quirk::IndicesShift));
    assert_eq!(costs(&blocks, &ruled).len(), 1);
    assert_eq!(costs(&blocks, &ruled.replace("***\n\n", "")), []);
}

#[test]
fn a_loop_does_not_hide_what_follows_it() {
    let markdown = format!("{FERRY}\n\n{}{TICKETS} Really.", "and so on\n\n".repeat(20_000));
    let score = api::page(&page(&[(TEXT, FERRY), (TEXT, TICKETS)]), &markdown);
    assert_eq!(Vec::from_iter(score.matches.iter().map(|found| found.edits)), [0, 6]);
    assert!(score.matches[1].flaw.as_ref().is_some_and(|flaw| flaw.en.contains("4000 elements")));
}

/// Checks that every scored block is in a match, and that every figure is a fraction.
fn assert_sound(markdown: &str) -> PageScore {
    let score = api::page(&mixed_page(), markdown);
    for block in ["2", "3", "4", "5"] {
        assert!(score.matches.iter().any(|found| found.blocks.iter().any(|id| id == block)), "{markdown:.300}");
    }
    assert_eq!(score.matches.iter().filter(|found| found.kind == MatchKind::Formula).count(), 2);
    assert!(score.matches.iter().all(|found| found.edits <= found.length));
    score
}

#[test]
fn looping_predictions_get_a_score() {
    for unit in ["the ferry ", "e\n\n", "$$a+b=1$$\n\n", "$a+b$ ", "$", "{", "|", "| 1 |\n", "<td>", FARES] {
        assert_sound(&unit.repeat(100_000 / unit.len()));
    }
    for rows in [300, 3000, 20_000] {
        assert_sound(&format!(r"$$\begin{{aligned}}{}\end{{aligned}}$$", r"a+b=1 \\ ".repeat(rows)));
    }
}

#[test]
fn any_markdown_gets_a_score() {
    let parts = [
        FERRY,
        TICKETS,
        FARES,
        "Harbour News",
        "\n\n",
        "\n\n",
        "\n",
        "$$",
        "$",
        r"\\",
        r"\\[",
        "]",
        "{",
        "}",
        "&",
        "|",
        "***",
        "a+b=17",
        "c-d=42",
        r"\begin{cases}",
        r"\end{cases}",
        r"\begin{aligned}",
        r"\end{aligned}",
        r"\left\{",
        r"\right.",
        r"\Rightarrow ",
        "港",
        r"\",
    ];
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..400 {
        let markdown: String = (0..rng.usize(0..40)).map(|_| parts[rng.usize(..parts.len())]).collect();
        let score = assert_sound(&markdown);
        assert!(quirk_costs(&mixed_page(), &markdown, &score).is_sorted_by_key(|cost| cost.quirk));
        assert_ne!(formula_rows(&markdown).len(), 1);
    }
}
