//! The normal forms of texts and formulas, and the splitting of Markdown.

use errata_metrics::document::markdown::{Category, Subtype, bare_formula, split};
use errata_metrics::document::normalise::{
    formula, inline_to_unicode, is_malformed, latex_to_text, text, undelimit, untag,
};

fn contents(markdown: &str, category: Category) -> Vec<String> {
    split(markdown).into_iter().filter(|element| element.category == category).map(|element| element.content).collect()
}

fn cells(markdown: &str) -> Vec<Vec<String>> {
    let table = contents(markdown, Category::HtmlTable).concat();
    let cell = |html: &str| Some(html.rsplit_once(r#"rowspan="1">"#)?.1.to_owned());
    table.split("<tr>").skip(1).map(|row| row.split("</td>").filter_map(cell).collect()).collect()
}

#[test]
fn delimiters_and_tags_come_off() {
    assert_eq!(undelimit(r" $$ \[ $k$ \] $$ "), "k");
    assert_eq!(undelimit("$"), "$");
    assert_eq!(untag(r"k\tag * {A{2}}\notag+\tagged\tag{open"), r"k+\tagged\tag{open");
}

#[test]
fn unbalanced_or_long_latex_is_malformed() {
    for latex in ["}{", r"\left[k", r"\begin{a}\end{b}", r"\(k", "k$", &"k".repeat(8001)] {
        assert!(is_malformed(latex), "{latex}");
    }
    for latex in [r"\{k\$", r"\left.k\rightarrow\right|", r"\begin{a}p\\[1em]q\end{a}", &"字".repeat(8000)] {
        assert!(!is_malformed(latex), "{latex}");
    }
}

#[test]
fn latex_becomes_text() {
    for (latex, expected) in [
        (r"\frac34 \leq \sqrt[5]{\pi}", "3/4 ≤√(π)"),
        (r"\mathbb{QA1} \not\in \ddot u", "ℚ𝔸1 ∉ü"),
        (r"\nonesuch{k}\mbox{gone} % remark", "k "),
        (r"\omega很大 k", "k"),
        (r"\emph{only plain words here}", r"\emph{only plain words here}"),
        (r"k\sqrt", r"k\sqrt"),
    ] {
        assert_eq!(latex_to_text(latex), expected);
    }
}

#[test]
fn only_simple_inline_formulas_become_unicode() {
    assert_eq!(inline_to_unicode(r"⑫ $k$, \(\psi_2\), $\pi & 3$"), r"12 $k$, ψ_2, $\pi & 3$");
}

#[test]
fn a_text_keeps_letters_numbers_and_underscores() {
    assert_eq!(text("**Tide** _3_，潮汐 ¾ o\u{308} $\\rho$"), "Tide_3_潮汐¾oρ");
    assert_eq!(text("yes/no on/\ttime"), "yesoonime");
}

#[test]
fn a_formula_loses_its_styling() {
    assert_eq!(formula("\x1c$$ \\mathbf{Q}_{n+1} = \\left[ {{k}} \\right]\\,. $$"), "q_n+1=[k]");
    assert_eq!(formula(r"v_{c} \leftarrow \phantom{{0}}w"), "v_arroww");
    // A space before the tag keeps the full stop from being trimmed.
    assert_eq!(formula(r"k. \tag{4}"), "k.");
}

#[test]
fn places_count_code_points_and_leave_out_blank_lines() {
    let places: Vec<_> = split("潮汐\r\n\r\n$$h$$\n\nend").iter().map(|element| (element.start, element.end)).collect();
    assert_eq!(places, [(0, 2), (4, 9), (7, 10)]);
}

#[test]
fn inline_formulas_stay_in_the_text_and_lone_names_are_not_formulas() {
    let page = r"Let $k$ be such that \(k>m\) holds for every one of the readings.";
    assert_eq!(contents(page, Category::Text), [page]);
    assert_eq!(contents(page, Category::Formula), [r"\[k>m\]"]);
}

#[test]
fn numbers_and_captions_are_cut_from_formulas() {
    let page = r"\[(iv)\; h=k \qquad (water height)\]";
    assert_eq!(contents(page, Category::Formula), [r"\[ h=k \]"]);
    assert_eq!(contents(page, Category::Text), ["(iv)", "(water height)"]);
    assert_eq!(contents(r"\[(7)\]", Category::Formula), [r"\[(7)\]"]);
    assert_eq!(contents(r"\[6-1=5 \qquad 9<10=t\]", Category::Formula), [r"\[ 6-1=5 \]", r"\[ 9<10=t \]"]);
}

#[test]
fn formulas_are_rescued_from_text_and_cells() {
    assert!(bare_formula("well-known, long-standing and much-loved").is_none());
    assert_eq!(contents("（8÷2）≈40%", Category::FormulaRescue), [r"\[ (8 \div 2) \approx 40\% \]"]);
    let table = "<table><tr><th>7<b>&times;</b>6=42</th><td>42</td></tr></table>";
    assert_eq!(contents(table, Category::Formula), [r"\[ 7 \times 6=42 \]"]);
}

#[test]
fn only_outermost_closed_tables_are_taken() {
    let nested = "<table><td><table></table></td></table>";
    assert_eq!(contents(&format!("<table id=open>{nested}"), Category::HtmlTable), [nested]);
    let latex = r"\begin{tabular}{l}$k+1$\end{tabular}";
    assert_eq!(split(latex).iter().map(|element| element.category).collect::<Vec<_>>(), [Category::LatexTable]);
}

#[test]
fn a_pipe_table_loses_cells_with_colons_and_the_line_above() {
    let page = "Kept\n\nLost\n| Port | High |\n|:--|--:|\n| Leith | 6:40 |\n\nAfter";
    assert_eq!(cells(page), [vec!["Port", "High"], vec!["Leith"]]);
    assert_eq!(contents(page, Category::Text), ["Kept", "After"]);
}

#[test]
fn wrappers_are_taken_off_paragraphs() {
    let page = "```markdown\n\\section*{Tides}\n\n<div><style>p{}</style><p>Ebb</p>&amp; flow</div>\n```";
    assert_eq!(contents(page, Category::Text), ["Tides", "Ebb\n& flow"]);
    assert_eq!(split("```sh\nls\n``` lists")[0].subtype, Some(Subtype::Code));
    assert!(contents("The figure plots $h+k$ against time.", Category::Formula).is_empty());
}

const FRAGMENTS: &str = r"$ $$ \[ \] \( \) { } \ \frac \sqrt[ \bar{ \text{ \tag{ \begin{ \end{ \verb \quad (1) % | <table> </table>
    <td> <div> <!-- ![ ]( ``` \xrightarrow{ \textcircled{ 1+2 = 潮 é 𝐱 word";

#[test]
fn any_mix_of_markup_splits_in_order_and_has_norms() {
    let fragments: Vec<_> = FRAGMENTS.split_whitespace().chain([" ", "\n", "\n\n", "|\n"]).collect();
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..5000 {
        let page: String = (0..random.usize(..24)).map(|_| fragments[random.usize(..fragments.len())]).collect();
        let elements = split(&page);
        assert!(elements.is_sorted_by_key(|element| element.start), "{page:?}");
        assert!(elements.iter().all(|element| (0..=element.end).contains(&element.start)), "{page:?}");
        assert!(text(&page).chars().all(|c| c == '_' || c.is_alphanumeric()), "{page:?}");
        assert!(!formula(&page).contains(char::is_whitespace), "{page:?}");
        assert!(!is_malformed(&page) || latex_to_text(&page) == page.trim(), "{page:?}");
    }
}

#[test]
fn a_looping_prediction_is_read_to_its_end() {
    let loops = FRAGMENTS.split_whitespace().chain([r"\[ $k+1$ ", "| k |\n", "line\n", "{k"]);
    for unit in loops {
        let page = format!("{}\n\nfin", unit.repeat(20_000 / unit.len()));
        assert!(contents(&page, Category::Text).last().is_some_and(|last| last.ends_with("fin")), "{unit}");
        assert!(text(&page).ends_with("fin"), "{unit}");
        assert!(formula(&page).ends_with("fin"), "{unit}");
    }
}

#[test]
fn latex_past_the_limits_is_left_as_it_is() {
    let nested = |opener: &str, depth| format!("{}k{}", opener.repeat(depth), "}".repeat(depth));
    for latex in [nested("{", 3000), nested(r"\b{", 30)] {
        assert_eq!(latex_to_text(&latex), latex);
    }
    assert!(formula(&format!("{}{}", "{k".repeat(10_000), "k}".repeat(10_000))).starts_with("{k{k"));
}
