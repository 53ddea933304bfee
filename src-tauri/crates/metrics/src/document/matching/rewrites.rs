//! Ways to write the same content so that a quirk does not act on it.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::document::quirks::Quirk;

static ALPHABET: LazyLock<Regex> = pattern!(r"\\math(?:bf|bb|cal|it|sf|tt|frak|scr)\b");
static SLASH: LazyLock<Regex> = pattern!(r"([^<])/([nt])");
static COLUMN_SCRIPT: LazyLock<Regex> = pattern!(r"([_^])\s*\{{([lcr ]+)\}}");
static SCRIPT_TAG: LazyLock<Regex> = pattern!(r"</?su[bp]>");
static ESCAPED_TAG: LazyLock<Regex> = pattern!(r"&lt;([A-Za-z])");
static FENCE: LazyLock<Regex> = pattern!(r"(?m)^```\w+$");
static MATH_DOLLAR: LazyLock<Regex> = pattern!(r"(?:^|[^\\])\$(?:\D|$)");
static SEPARATOR_ROW: LazyLock<Regex> = pattern!(r"^[|:\s-]*$");
static BRACED_ROW: LazyLock<Regex> = pattern!(
    r"(\\begin\{{(?:(?:array|alignedat\*?)\}}\s*\{{[^{{}}]*|aligned|align\*?|split|gather\*?|gathered|cases)\}})\s*\{{"
);
static OVER: LazyLock<Regex> = pattern!(r"\{{([^{{}}]*)\\(over|choose)([^{{}}A-Za-z][^{{}}]*)\}}");
static OPERATOR: LazyLock<Regex> = pattern!(r"\\operatorname\*?\s*\{{\s*(lim|det|gcd|sup|inf|Pr|limsup|liminf)\s*\}}");
static NE: LazyLock<Regex> = pattern!(r"\\ne([^A-Za-z]|$)");

const COMMANDS: &str = "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta κkappa λlambda μmu νnu ξxi πpi ρrho \
    σsigma τtau φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΠPi ΣSigma ΦPhi ΨPsi ΩOmega ≤leq ≥geq ≠neq \
    ≈approx ≡equiv ×times ÷div ±pm ·cdot ∞infty ∂partial ∇nabla ∑sum ∫int ∈in →to ⇒Rightarrow";

/// Rewrites a text so that a quirk does not act on it, or returns it unchanged if there is no way. Full-width marks
/// serve as escapes: the splitter ignores them, and a table's normal form makes them plain again.
pub fn avoiding(quirk: Quirk, text: &str) -> String {
    let replace = |pattern: &Regex, by: &str| pattern.replace_all(text, by).into_owned();
    match quirk {
        Quirk::MathAlphabetsDiffer => replace(&ALPHABET, r"\mathrm"),
        Quirk::SlashLetterDropped => replace(&SLASH, "$1/ $2"),
        Quirk::ColumnLettersDropped => replace(&COLUMN_SCRIPT, "$1$2 "),
        Quirk::CellSpacesDropped => replace(&SCRIPT_TAG, ""),
        Quirk::EscapedTagDecoded => replace(&ESCAPED_TAG, "‹$1"),
        Quirk::FenceLanguageKept => replace(&FENCE, "```"),
        Quirk::DollarsPairUp => lines(text, |line| !MATH_DOLLAR.is_match(line), |line| line.replace('$', "＄")),
        Quirk::PipeCellDropped => lines(
            text,
            |line| is_row(line) && !SEPARATOR_ROW.is_match(line),
            |row| row.replace(':', "：").replace("---", "－－－"),
        ),
        Quirk::PipeEscapeIgnored => lines(text, is_row, |row| row.replace(r"\|", "｜")),
        Quirk::PipeSwallowsText => set_tables_apart(&lines(text, |line| !is_row(line), |line| line.replace('|', "｜"))),
        Quirk::FirstRowEaten => replace(&BRACED_ROW, r"$1\,{"),
        Quirk::OverNotRewritten => {
            let command = |found: &Captures| if &found[2] == "over" { "frac" } else { "binom" };
            let fraction = |found: &Captures| format!(r"{{\{}{{{}}}{{{}}}}}", command(found), &found[1], &found[3]);
            OVER.replace_all(text, fraction).into_owned()
        }
        Quirk::OperatorNameWhole => replace(&OPERATOR, r"\$1 "),
        Quirk::NeDiffersFromNeq => replace(&NE, r"\neq$1"),
        Quirk::RawUnicodeLost => COMMANDS.split(' ').fold(text.to_owned(), |text, entry| {
            let (symbol, name) = entry.split_at(entry.ceil_char_boundary(1));
            text.replace(symbol, &format!(r"\{name} "))
        }),
        _ => text.to_owned(),
    }
}

fn is_row(line: &str) -> bool {
    line.trim_start().starts_with('|') && line.trim_end().ends_with('|')
}

fn lines(text: &str, applies: impl Fn(&str) -> bool, change: impl Fn(&str) -> String) -> String {
    text.split_inclusive('\n').map(|line| if applies(line) { change(line) } else { line.to_owned() }).collect()
}

fn set_tables_apart(text: &str) -> String {
    let mut apart = String::new();
    let mut previous = "";
    for line in text.split_inclusive('\n') {
        if is_row(line) && !is_row(previous) && !previous.trim().is_empty() {
            apart.push('\n');
        }
        apart.push_str(line);
        previous = line;
    }
    apart
}
