//! CDM from native typesetting.

use errata_metrics::api::{self, CdmScore, reward};
use errata_metrics::document::cdm::{Typeset, cleaned_prediction, explain, page_cdm};
use errata_metrics::document::page::MatchKind;

/// The score that `errata metric cdm` gives, which is 0 for a failure.
fn cdm(gt: &str, pred: &str) -> f64 {
    api::cdm(gt, pred).map_or(0.0, |score| score.cdm)
}

fn picture(latex: &str) -> Typeset {
    explain(latex, latex).gt
}

fn tokens(latex: &str) -> String {
    picture(latex).symbols.iter().map(|symbol| symbol.token.as_str()).collect::<Vec<_>>().join(" ")
}

fn flaw(latex: &str) -> String {
    picture(latex).flaw.map(|flaw| flaw.en).unwrap_or_default()
}

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn formulas_are_cut_into_canonical_tokens() {
    for (latex, expected) in [
        (r"p^{k^2_m}_j", "p j k m 2"),
        (r"g''_0", r"g 0 \prime \prime"),
        (r"\tfrac7q\dotsb", r"\frac 7 q . . ."),
        (r"\tanh\mathbf u\text{ or 长}", "t a n h u o r 长"),
        (r"\Bigl\{ w \not\in \left. z \right|", r"\Bigl\{ w \not\in z \right|"),
        (r"\begin{vmatrix}p\\\hline q\end{vmatrix}", r"\left| p q \right|"),
        (r"\overset{!}{=}\phantom{k}\hphantom{k}\textcolor{red}{t}\hspace{1em}", "! = t"),
        (r"\xrightarrow[u]{v}\upmu\pmod{7}", r"\xrightarrow u v \upmu \pmod 7"),
        (r"\underbrace{p}_q\boxed r\sum_{\substack{s\\t}}", r"\underbrace p q \boxed r \sum s t"),
        (r"\operatorname{gcd}\gcd\operatorname{rk}", r"\gcd g c d r k"),
    ] {
        assert_eq!((tokens(latex).as_str(), flaw(latex).as_str()), (expected, ""), "{latex}");
    }
}

#[test]
fn spelling_does_not_count() {
    for (gt, pred) in [
        (r"$$\left\langle u\mid w\right\rangle$$", r"\(\langle u|w\rangle\)"),
        (r"\varrho\geq\widehat{k}", r"\rho \ge \hat k"),
        (r"\begin{Bmatrix}7&8\end{Bmatrix}", r"\left\lbrace\begin{array}{*{2}{c}}7&8\\\end{array}\right\rbrace"),
        (r"p\neq q", r"p\not=q"),
    ] {
        assert_eq!(cdm(gt, pred), 1.0, "{gt}");
    }
}

#[test]
fn wrong_missing_and_misplaced_symbols_count() {
    assert_eq!(cdm("p+q=7", "p+q=9"), 0.8);
    assert_eq!(cdm("p+q=7", "p+q"), 0.75);
    assert!(cdm(r"\frac{p}{q}", r"\frac{q}{p}") < 1.0);
    assert_eq!((cdm("p", ""), cdm("", "")), (0.0, 0.0));
}

#[test]
fn the_quirks_are_kept() {
    assert_eq!(cdm(r"\bigcup", "p"), 1.0);
    assert_eq!(cdm(r"\ne", r"\neq"), 0.0);
    assert_eq!(cdm("k^7", "k_7"), 1.0);
    assert_eq!(cdm(r"\frac pq", r"p\over q"), 0.667);
    assert_eq!(cdm(r"\gamma k", "γk"), 0.667);
}

#[test]
fn errors_are_named_and_passed_over() {
    for (latex, expected, named) in [
        (r"p\nosuch{q}", "p q", r"\nosuch"),
        ("p&=q", "p = q", "&"),
        (r"p\\q", "p q", r"\\"),
        ("p≥q", "p q", "≥"),
        ("p^2^3", "p 2 3", "two superscripts"),
        (r"\frac p", r"\frac p", "lacks an argument"),
        ("p%q", "p", "%"),
        (r"\def\twice#1{\twice{#1#1}}p", "p", "Macros"),
        (r"\begin{array}{c}p&q\end{array}", "p q", "wraps"),
        (r"p+q = \left [ r^2", r"p+q = \left[ r^2", "unbalanced"),
        (r"p = \sqrt{q", r"p = \sqrt{q", "never closed"),
    ] {
        assert_eq!(tokens(latex), expected);
        assert!(flaw(latex).contains(named), "{latex}: {}", flaw(latex));
        assert_eq!(cdm(latex, latex), 1.0);
    }
}

#[test]
fn a_record_loses_its_tag_and_says_whose_flaw_it_has() {
    assert_eq!(page_cdm("$$p=q$$", r"\[p=q \tag{4}\]"), (1.0, None));
    assert!(page_cdm("p&q", r"p\nosuch q").1.unwrap().en.starts_with("Prediction"));
    assert!(page_cdm("p&q", "pq").1.unwrap().zh.starts_with("标注"));
}

#[test]
fn a_record_takes_the_better_of_a_prediction_and_its_cleaned_form() {
    let [first, second] = ["1&2&3", "4&5&6"].map(|row| format!(r"\begin{{pmatrix}}{row}\end{{pmatrix}}"));
    let stacked = format!(r"\begin{{array}}{{l}}\\{{{first}}}\\{second}\\\end{{array}}");
    assert_eq!(cleaned_prediction("", &stacked), Some(format!(r"{first} \qquad {second}")));
    assert_eq!(cleaned_prediction("p", r"\mathbf{p}"), None);
    let (gt, pred) = (r"\begin{matrix}p&q\end{matrix}", r"\begin{matrix}{p}&\mathbf{q}\tag{1}\end{matrix}");
    assert_eq!(page_cdm(gt, pred).0, 1.0);
    let glued = r"\begin{matrix}p\times\mathbf{q}\end{matrix}";
    assert_eq!(page_cdm(&format!("{glued}r"), glued).0, 0.857);
}

#[test]
fn symbols_have_glyphs_and_boxes() {
    let Typeset { size, symbols, .. } = picture(r"\frac{\lambda}{宽}");
    let [bar, above, below] = &symbols[..] else { panic!("{symbols:?}") };
    assert_eq!([&bar.glyph, &above.glyph, &below.glyph], ["", "λ", "宽"]);
    assert!(above.bounds[3] < bar.bounds[1]);
    assert!(bar.bounds[3] < below.bounds[1]);
    assert!(below.bounds[3] < size[1]);
}

#[test]
fn a_matrix_has_two_tall_delimiters_of_its_own() {
    let tall = picture(r"\begin{pmatrix}1\\2\\3\\4\\5\end{pmatrix}");
    let (left, right) = (&tall.symbols[0], &tall.symbols[6]);
    assert_eq!([&left.glyph, &right.glyph], ["(", ")"]);
    assert!(left.bounds[3] - left.bounds[1] > 180.0);
    assert!(left.bounds[2] < right.bounds[0]);
}

#[test]
fn unmatched_symbols_are_marked() {
    for (gt, pred, marked) in [
        ("p+q", "p-q", r"p \htmlClass{unmatched}{-} q"),
        ("p", r"\sqrt p", r"\htmlClass{unmatched}{\sqrt{\htmlClass{matched}{p}}}"),
        (r"\sum_k", r"\prod\limits_k", r"\htmlClass{unmatched}{\prod\limits_{\htmlClass{matched}{k}}}"),
        ("(p)", r"\left(p\right]", r"\left( \htmlClass{unmatched}{\left. \htmlClass{matched}{p} \right]} \right."),
    ] {
        assert_eq!(explain(gt, pred).pred.marked, marked);
    }
}

#[test]
fn input_past_the_limits_is_refused() {
    on_small_stack(|| {
        for (latex, named) in [
            ("{".repeat(1_000_000), "characters"),
            ("p+".repeat(2_000), "symbols"),
            ("{".repeat(10_000), "deep"),
            (r"\hat".repeat(2_000), "deep"),
            (r"\left(".repeat(2_000), "deep"),
            (r"\begin{matrix}".repeat(500) + &r"\end{matrix}".repeat(500), "deep"),
            (format!(r"p^{}q", r"\bf ".repeat(4_000)), "deep"),
            (format!(r"\begin{{matrix}}{}{}p\end{{matrix}}", "&".repeat(3_000), r"\\".repeat(3_000)), "cells"),
            (r"\begin{array}{*{999999999999}{c}}p\end{array}".into(), "cells"),
            (r"p\rule{1pt}{99999999cm}".into(), "rule"),
        ] {
            let (score, flaw) = page_cdm(&latex, &latex);
            assert!(score == 0.0, "{named}");
            assert!(flaw.unwrap().en.contains(named), "{named}");
        }
    });
}

#[test]
fn input_at_the_limits_is_scored() {
    on_small_stack(|| {
        let nested = [
            (r"\left(", r"\right)^2"),
            (r"\begin{pmatrix}\displaystyle ", r"\over 2\end{pmatrix}^2"),
            (r"\scriptstyle\overset{1}{", r"\over 2}^2"),
            (r"\sqrt{", "}_2"),
        ];
        for (open, close) in nested {
            let latex = format!("{}p{}", open.repeat(31), close.repeat(31));
            assert_eq!(explain(&latex, &latex).cdm, 1.0, "{open}");
        }
        assert_eq!(cdm(&"p+".repeat(1_250), &"p-".repeat(1_250)), 0.5);
    });
}

#[test]
fn any_jumble_matches_itself_and_is_marked_in_valid_latex() {
    let pieces: Vec<_> = r"p 7 + = ( ] { } { } ^ _ ' & \\ $ ~ # é 宽 \ \, \frac \sqrt [ \left \right \middle \big | . \over
        \choose \atop \hat \underbrace \text \bf \mathbb \sum \limits \not \neq \sin \dots \operatorname * \overset \pmod
        \begin{cases} \end{cases} \begin{array} \end{array} \begin{aligned} \end{aligned} \substack \kern 2pt \def
        \displaystyle \phantom \smash \mathop \xleftarrow \boxed \color \nosuch \textless \bmod \iff"
        .split_whitespace()
        .chain([" "])
        .collect();
    let mut random = fastrand::Rng::with_seed(9);
    let mut jumble = || (0..random.usize(1..16)).map(|_| pieces[random.usize(..pieces.len())]).collect::<Vec<_>>();
    for _ in 0..800 {
        let (gt, pred) = (jumble().join(" "), jumble().concat());
        let compared = explain(&gt, &pred);
        assert!((0.0..=1.0).contains(&compared.cdm));
        for (latex, side) in [(&gt, &compared.gt), (&pred, &compared.pred)] {
            assert_eq!(page_cdm(latex, latex).0 == 1.0, !side.symbols.is_empty(), "{latex}");
            assert_eq!(side.marked.contains("{unmatched}"), side.symbols.iter().any(|s| !s.matched), "{latex}");
            assert!(
                ratex_parser::parse(&side.marked.replace("htmlClass", "htmlStyle")).is_ok(),
                "{latex} gives {}",
                side.marked
            );
        }
    }
}

#[test]
fn a_formula_that_says_something_else_does_not_earn_the_full_reward() {
    let long = "a+".repeat(1200);
    let long_x = format!("{long}x");
    let long_y = format!("{long}y");
    for (label, other) in [
        ("p^2+q^2", "p_2+q_2"),
        ("a-b", "b-a"),
        ("12", "21"),
        ("12", r"1\quad 2"),
        ("e^{ab}", "e^ab"),
        ("x^{y^z}", "x^{yz}"),
        ("x_i^j", "x_j^i"),
        ("x2", "x^2"),
        (r"\frac{a}{b}", r"\frac{b}{a}"),
        (r"\frac{a+b}{c}", r"a+\frac{b}{c}"),
        (r"\sqrt{n-1}", r"\sqrt{n}-1"),
        (r"\sqrt[3]{n}", r"\sqrt{3n}"),
        (r"\bar{a}b", r"a\bar{b}"),
        (r"\overset{a}{b}", "b^a"),
        (r"\mathbb{R}", "R"),
        (r"\boldsymbol{\mu}", r"\mu"),
        (r"a\cdot b", "a.b"),
        (r"\cancel{a}b", r"\cancel{ab}"),
        (r"x\in\R", r"x\in\Z"),
        ("x+α", "x+β"),
        ("5%+x", "5%-y"),
        (r"a\\b", "ab"),
        (r"y=1\tag{3}", r"y=1\tag{4}"),
        (r"\def\k{1}x\k", r"\def\k{2}x\k"),
        (r"\begin{matrix}a&b\end{matrix}", r"\begin{matrix}a\\b\end{matrix}"),
        (&long_x, &long_y),
    ] {
        for (gt, pred) in [(label, other), (other, label)] {
            assert!(reward(MatchKind::Formula, gt, pred) < 1.0, "{gt} {pred}");
        }
    }
}

#[test]
fn the_same_formula_in_another_notation_earns_the_full_reward() {
    for (label, other) in [
        ("p^2_j", "$$ p_{j}^{2} $$"),
        (r"\frac12", r"\displaystyle{1\over 2}"),
        (r"\dfrac{a}{b}\le c", r"\frac a b \leq c"),
        (r"\left(a+b\right)^2", r"\bigl(a+b\bigr)^{2}"),
        (r"\left|x\right|\ne 0", r"|x| \neq 0"),
        (r"\int f\,\mathrm{d}x", r"\int f dx"),
        (r"\lim_{n\to\infty}", r"\operatorname{lim}\limits_{n\rightarrow\infty}"),
        ("f'", r"f^{\prime}"),
        (r"\alpha", "α"),
        ("y=1", r"y=1\tag{3}"),
        (r"\begin{pmatrix}a&b\end{pmatrix}", r"\left(\begin{array}{cc}a&b\end{array}\right)"),
    ] {
        assert_eq!(reward(MatchKind::Formula, label, other), 1.0, "{label} {other}");
    }
}

#[test]
fn cdm_fails_with_the_cause_where_it_gives_up() {
    let many = "x".repeat(3000);
    for (gt, pred, cause) in [
        (&*many, &*many, "symbols, so it scores 0"),
        ("α", "α", "cannot be typeset"),
        (r"\quad", r"x\unheard", "Label: The formula has no visible symbol"),
    ] {
        let flaw = api::cdm(gt, pred).unwrap_err().en;
        assert!(flaw.contains(cause), "{flaw}");
    }
}

#[test]
fn cdm_warns_only_where_it_left_something_out() {
    let score = api::cdm("x", r"x\unheard").unwrap();
    assert_eq!(score.cdm, 1.0);
    assert!(score.warning.unwrap().en.contains(r"Prediction: \unheard is unknown"));
    assert_eq!(api::cdm("x^2", "x_2"), Ok(CdmScore { cdm: 1.0, warning: None }));
    assert_eq!(api::cdm("x", "y"), Ok(CdmScore { cdm: 0.0, warning: None }));
}
