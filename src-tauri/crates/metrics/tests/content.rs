//! The content score of tables and formulas, and the rewards for pages and layouts.

use errata_metrics::api::{formula, layout_reward, page_reward, table};

const HTML: &str = "<table><tr><th>Model</th><th>F<sub>1</sub></th></tr><tr><td>A &amp; B</td><td>91.2 ± 0.3</td></tr>\
    <tr><td>Base</td><td>−4.5</td></tr></table>";
const MARKDOWN: &str = "| Model | F₁ |\n|---|---:|\n| A & B | **91.2** ± 0.3 |\n| Base | -4.5 |";
const LATEX: &str = r"\begin{tabular}{lr}\toprule Model & $F_1$ \\ \midrule A \& B & $91.2 \pm 0.3$ \\
    Base & $-4.5$ \\ \bottomrule\end{tabular}";
const OTSL: &str = "<fcel>Model<fcel>F_1<nl><fcel>A & B<fcel>91.2 ± 0.3<nl><fcel>Base<fcel>-4.5<nl>";

#[test]
fn a_table_scores_1_in_every_notation() {
    for truth in [HTML, MARKDOWN, LATEX, OTSL] {
        for prediction in [HTML, MARKDOWN, LATEX, OTSL] {
            assert_eq!(table(truth, prediction), Ok(1.0), "{truth}\n{prediction}");
        }
    }
}

#[test]
fn a_wrong_number_costs_a_table_more_than_a_misspelling_and_a_lost_row_more_again() {
    let with = |from: &str, to: &str| table(HTML, &MARKDOWN.replace(from, to)).unwrap();
    let scores = [with("Base", "base"), with("Model", "Modle"), with("91.2", "97.2"), with("\n| Base | -4.5 |", "")];
    assert!(scores[0] < 1.0 && scores.is_sorted_by(|a, b| a >= b) && scores[0] > scores[2] + 0.1, "{scores:?}");
    assert_eq!(with("-4.5", "4.5"), with("91.2", "97.2"));
    assert!(with("| Base | -4.5 |", "| -4.5 | Base |") < 0.9);
    assert_eq!(table(HTML, ""), Ok(0.0));
    assert!(table("no table", HTML).is_err());
}

#[test]
fn a_cell_is_read_as_it_is_printed() {
    let score = |truth: &str, prediction: &str| {
        let [truth, prediction] = [truth, prediction].map(|cell| format!("a | b\n-|-\nc | {cell}"));
        table(&truth, &prediction).unwrap()
    };
    for (truth, prediction) in [(r"\ding{51}", "✓"), (r#"M\"uller"#, "Müller"), ("1.5[^1]", "1.5¹"), (r"\$5", "$5")]
    {
        assert_eq!(score(truth, prediction), 1.0, "{truth}");
    }
    assert!(score("$5 - $10", "5 - 10") < 0.8);
    assert_eq!(score("$10^{3}$", "103"), score("104", "103"));
}

#[test]
fn values_under_the_wrong_heading_cost_more_than_one_wrong_value() {
    let truth = "<table><tr><th rowspan=2>Model</th><th colspan=2>BLEU</th></tr><tr><th>EN</th><th>DE</th></tr>\
        <tr><td>A</td><td>1.1</td><td>2.2</td></tr><tr><td>B</td><td>3.3</td><td>4.4</td></tr></table>";
    let with = |from: &str, to: &str| table(truth, &truth.replace(from, to)).unwrap();
    assert!(with("EN</th><th>DE", "DE</th><th>EN") < with("1.1", "7.1"));
    assert_eq!(with("<tr><td>B", "</table>\n<table><tr><td>B"), 1.0);
    let flattened = "| Model | BLEU - EN | BLEU - DE |\n|-|-|-|\n| A | 1.1 | 2.2 |\n| B | 3.3 | 4.4 |";
    assert!(table(truth, flattened).unwrap() > 0.9);
}

#[test]
fn a_formula_scores_1_in_another_notation() {
    for (truth, prediction) in [
        (r"x^{2}+y_{10}", "```latex\nx²+y₁₀\n```"),
        (r"$$a=b$$", r"$$a=b \quad (1)$$"),
        (r"$a \land b$", r"\[a\wedge b\]"),
        (r"\dfrac{1}{2}\left(x^{2}\right)", r"\frac12 (x^2)."),
        (r"x_i^2 \leqslant \overline{y}", r"x^2_i \le \bar y"),
        (r"\ce{2 H2 + O2 -> 2 H2O}", r"2\mathrm{H}_2+\mathrm{O}_2\longrightarrow 2\mathrm{H}_2\mathrm{O}"),
    ] {
        assert_eq!(formula(truth, prediction), 1.0, "{truth} {prediction}");
    }
}

#[test]
fn a_changed_digit_sign_or_script_costs_a_formula_much_and_a_font_little() {
    let truth = r"E = \sum_{i=1}^{n} x_i^2 + \mathbf{v} - 3";
    let with = |from: &str, to: &str| formula(truth, &truth.replace(from, to));
    for score in [with("3", "8"), with("+", "-"), with("x_i^2", "x_2^i")] {
        assert!(score < 0.6, "{score}");
    }
    assert!((0.9..1.0).contains(&with(r"\mathbf{v}", "v")));
    assert_eq!(formula(truth, ""), 0.0);
}

#[test]
fn a_page_earns_less_for_each_kind_of_fault() {
    let [first, second] = ["The first paragraph is about scores.", "Another one follows it, on tables."];
    let page = format!("{first}\n\n$$x^2 + y$$\n\n{second}\n\n{HTML}");
    assert_eq!(page_reward(&page, &page), 1.0);
    let swapped = format!("{second}\n\n$$x^2 + y$$\n\n{first}\n\n{HTML}");
    let padded = format!("{page}\n\nA sentence that is nowhere on the page at all.");
    for faulty in [page.replace("x^2", "x_2"), page.replace("91.2", "19.2"), page.replace(first, ""), swapped, padded] {
        let reward = page_reward(&page, &faulty);
        assert!(reward > 0.3 && reward < 1.0, "{reward} {faulty}");
    }
    assert_eq!(page_reward(&page, ""), 0.0);
    assert!(page_reward("Total: -1.50", "Total 150") < 0.8);
}

#[test]
fn a_layout_earns_less_for_a_wrong_class_order_or_number_of_regions() {
    let region = |top: u32, class: &str| format!("<box:0 {top} 999 {}><label:{class}><up>\n", top + 400);
    let [title, text] = [region(0, "title"), region(500, "text")];
    let reward = |regions: &[&str]| layout_reward(&format!("{title}{text}"), &regions.concat());
    assert_eq!(reward(&[&title, &text]), 1.0);
    assert_eq!(reward(&[&title, &region(500, "table")]), 0.75);
    assert_eq!([reward(&[&text, &title]), reward(&[&title]), reward(&[])], [0.5, 0.5, 0.0]);
}
