//! The structure of a table or a formula: its markup with the content taken out.

use std::sync::LazyLock;

use regex::Regex;

static OTSL_TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new("<[feulx]cel>|<nl>").expect("the pattern is valid"));
/// An environment's start or end, a fence with its delimiter, a root with its degree, a command, or a character.
static LATEX_TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let tokens = [
        r"\\begin\s*\{(?:array|tabular|subarray|alignedat)\}\s*\{[^{}]*\}",
        r"\\(?:begin|end)\s*\{[^{}]*\}",
        r"\\(?:left|right|middle)\b\s*(?:\\[a-zA-Z]+|\\?[^\s\\])",
        r"\\sqrt\s*\[[^\]]*\]",
        r"\\[a-zA-Z]+",
        r"(?s)\\.|\S",
    ];
    Regex::new(&tokens.join("|")).expect("the pattern is valid")
});

/// The commands that count as structure, by how many arguments they take.
const WITH_TWO_ARGUMENTS: &str = "frac dfrac tfrac cfrac binom dbinom tbinom overset underset stackrel";
const WITH_ONE_ARGUMENT: &str = "sqrt hat widehat bar overline underline tilde widetilde vec dot ddot check breve overbrace \
                      underbrace overrightarrow overleftarrow xrightarrow xleftarrow substack boxed tag";
const WITHOUT_ARGUMENTS: &str = "sum prod coprod int iint iiint oint bigcup bigcap bigoplus bigotimes bigvee bigwedge lim \
                       limits nolimits over atop choose hline";
/// Commands that only style what follows. They are skipped, so that what follows counts as the argument.
const STYLES: [&str; 5] = [r"\math", r"\text", r"\bold", r"\bm", r"\operatorname"];

pub(super) fn of_table(otsl: &str) -> String {
    OTSL_TOKEN.find_iter(otsl).map(|token| token.as_str()).collect()
}

/// What is kept of a token, and how many arguments it takes. None for a symbol.
fn structural(token: &str) -> Option<(String, usize)> {
    let is_in = |names: &str| token.strip_prefix('\\').is_some_and(|name| names.split(' ').any(|known| known == name));
    let has_tail =
        |command: &str| token.strip_prefix(command).is_some_and(|tail| tail.starts_with(|c: char| !c.is_alphabetic()));
    let arguments = match token {
        _ if has_tail(r"\sqrt") => return Some((r"\sqrt[]".into(), 1)),
        _ if is_in(WITH_TWO_ARGUMENTS) => 2,
        _ if is_in(WITH_ONE_ARGUMENT) || ["^", "_"].contains(&token) => 1,
        _ if is_in(WITHOUT_ARGUMENTS) || ["&", r"\\"].contains(&token) => 0,
        _ if [r"\begin", r"\end", r"\left", r"\right", r"\middle"].into_iter().any(has_tail) => 0,
        _ => return None,
    };
    Some((token.split_whitespace().collect(), arguments))
}

/// Fractions, scripts, roots, accents, large operators, fences and environments stay, with `{}` for each argument.
pub(super) fn of_formula(latex: &str) -> String {
    let mut kept = String::new();
    // How many arguments the last command still lacks.
    let mut awaited = 0_usize;
    // For each open group: whether it is an argument, and how many more its command takes after it.
    let mut groups = Vec::new();
    for token in LATEX_TOKEN.find_iter(latex).map(|token| token.as_str()) {
        match (token, structural(token)) {
            ("{", _) => {
                kept += if awaited > 0 { "{" } else { "" };
                groups.push((awaited > 0, awaited.saturating_sub(1)));
                awaited = 0;
            }
            ("}", _) => {
                let (is_argument, then) = groups.pop().unwrap_or_default();
                kept += &("{}".repeat(awaited) + if is_argument { "}" } else { "" });
                awaited = then;
            }
            (_, Some((command, arguments))) => {
                kept += &("{}".repeat(awaited) + &command);
                awaited = arguments;
            }
            _ if awaited > 0 && !STYLES.iter().any(|style| token.starts_with(style)) => {
                kept += "{}";
                awaited -= 1;
            }
            _ => {}
        }
    }
    kept + &"{}".repeat(awaited)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_keeps_only_its_structure() {
        let cases = [
            (r"\frac{a+b}{\sqrt{x^2}} = y_{i}", r"\frac{}{\sqrt{^{}}}_{}"),
            (r"\frac12 + \sqrt[3]{\alpha} + \hat\mathbf{v}", r"\frac{}{}\sqrt[]{}\hat{}"),
            (r"\left\{ \sum_{i=1}^n \mathrm{d}x \leftarrow \{z\} \right.", r"\left\{\sum_{}^{}\right."),
            (r"\begin{array}{c l} a & b \\ 中 & {d} \end{array} \tag{3}", r"\begin{array}{cl}&\\&\end{array}\tag{}"),
            (r"a + b", ""),
        ];
        for (latex, structure) in cases {
            assert_eq!(of_formula(latex), structure, "{latex}");
        }
    }

    #[test]
    fn a_table_keeps_only_its_structure() {
        assert_eq!(of_table("<fcel>a <b><lcel><nl><ecel><fcel>$x$<nl>"), "<fcel><lcel><nl><ecel><fcel><nl>");
    }
}
