//! A cell's words as a reader sees them, whether it is written in HTML, Markdown or LaTeX.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::decompose_compatible;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// Commands whose first argument is no text, such as a colour or a length.
static SETTINGS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\\(?:(?:text|cell|row)?color|colorbox|rotatebox|parbox|[hv]space\*?|[hv]?phantom|label|end)\s*(?:\[[^\]]*\])?\{[^{}]*\}",
        r"|\\(?:rule|begin)(?:\[[^\]]*\])?\{[^{}]*\}(?:\[[^\]]*\])?(?:\{(?:[^{}]|\{[^{}]*\})*\})?",
        r"|\\(?:makecell|shortstack|thead)\[[^\]]*\]",
    ))
});
/// Mathematics between dollar signs. A sign that a digit follows closes none, so two prices are no formula.
static MATHEMATICS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$+([^$]+)\$+([^0-9$]|$)"));
static DINGBAT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\ding\{5([1-6])\}"));
static ACCENTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\\(["'`^~])(?:\{([a-zA-Z])\}|([a-zA-Z]))"#));
static FOOTNOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[\^(\w+)\]"));
/// A power of a number, whose value would change if its mark were lost.
static POWER: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9])\^(-?[0-9])"));
static FRACTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}"));
static COMMAND: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)\\(?:[a-zA-Z]+|.)"));
static SCRIPT_TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)<su([pb])>"));
static OTHER_TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)<(/?)(br|p|div|li|[a-z][a-z0-9]*)(?:\s[^<>]*)?/?>"));
static EMPHASIS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\*\*([^*]+)\*\*|__([^_]+)__|^\s*\*([^*]+)\*\s*$|`([^`]*)`"));

/// The functions whose names are printed.
const FUNCTIONS: [&str; 12] = ["log", "ln", "exp", "sin", "cos", "tan", "max", "min", "lim", "det", "dim", "sup"];

/// Writes the scripts of a formula that are Unicode characters as LaTeX does: `x²` as `x^{2}`.
pub(super) fn with_scripts_in_latex(formula: &str) -> String {
    static SCRIPTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[²³¹\u{2070}-\u{207F}]+|[\u{2080}-\u{209C}]+"));
    let in_latex = |scripts: &Captures| {
        let marked = with_scripts_marked(&scripts[0]);
        format!("{}{{{}}}", &marked[..1], &marked[1..])
    };
    SCRIPTS.replace_all(formula, in_latex).into_owned()
}

pub(super) struct CellText {
    /// In lower case, and with no marks for scripts. Two cells with the same words say the same.
    pub words: Vec<String>,
    /// The text with its letter case and its scripts, and with no spaces.
    pub exact: String,
}

impl CellText {
    pub fn of(markup: &str) -> Self {
        let text =
            SCRIPT_TAG.replace_all(markup, |tag: &Captures| if tag[1].eq_ignore_ascii_case("p") { "^" } else { "_" });
        let text = OTHER_TAG.replace_all(&text, |tag: &Captures| {
            if ["br", "p", "div", "li"].contains(&&*tag[2].to_lowercase()) { " " } else { "" }
        });
        let text = htmlize::unescape(text);
        // An escaped dollar sign is kept in its wide form, which normalising makes narrow again.
        let text = text.replace(r"\$", "＄");
        let text = MATHEMATICS.replace_all(&text, "$1$2");
        let text = DINGBAT.replace_all(&text, |ding: &Captures| if "12".contains(&ding[1]) { "✓" } else { "×" });
        let text = ACCENTED.replace_all(&text, accented);
        let text = FOOTNOTE.replace_all(&text, "^$1");
        let text = EMPHASIS.replace_all(&text, "$1$2$3$4");
        let text = SETTINGS.replace_all(&text, "");
        let text = FRACTION.replace_all(&text, "$1/$2");
        let text = COMMAND.replace_all(&text, |command: &Captures| printed(&command[0]));
        let text =
            with_scripts_marked(&text.replace("^{∘}", "°").replace("^∘", "°").replace("---", "-").replace("--", "-"));
        let text: String = text.nfkc().filter(|c| !"{}".contains(*c)).map(usual_form).collect();
        let bare = POWER.replace_all(&text, "$1↑$2").replace(['^', '_'], "").to_lowercase();
        Self { words: bare.split_whitespace().map(str::to_owned).collect(), exact: text.split_whitespace().collect() }
    }
}

/// A letter with the combining form of the accent that LaTeX writes before it.
fn accented(found: &Captures) -> String {
    let accent = match &found[1] {
        "\"" => '\u{308}',
        "'" => '\u{301}',
        "`" => '\u{300}',
        "^" => '\u{302}',
        _ => '\u{303}',
    };
    format!("{}{accent}", found.get(2).or(found.get(3)).map_or("", |letter| letter.as_str()))
}

/// What a command of LaTeX prints. One that only sets a font or a size prints nothing.
fn printed(command: &str) -> String {
    let name = &command[1..];
    let text = match name {
        "\\" | "," | ";" | ":" | " " | "quad" | "qquad" | "newline" => " ",
        "(" | ")" | "[" | "]" | "!" => "",
        "textsuperscript" => "^",
        "textsubscript" => "_",
        "textpm" => "±",
        "texttimes" => "×",
        "textdegree" | "degree" => "°",
        "textless" => "<",
        "textgreater" => ">",
        "textendash" | "textemdash" => "-",
        "checkmark" | "cmark" | "Checkmark" => "✓",
        "xmark" | "XSolidBrush" => "×",
        "neq" | "ne" => "≠",
        "dag" => "†",
        "sim" | "textasciitilde" => "∼",
        _ if FUNCTIONS.contains(&name) || !name.starts_with(|c: char| c.is_ascii_alphabetic()) => name,
        _ => {
            let symbol = ratex_font::get_math_symbol(command).and_then(|symbol| symbol.codepoint);
            let is_an_accent = ["hat", "bar", "tilde", "vec", "dot", "ddot"].contains(&name);
            return symbol.filter(|_| !is_an_accent).map(String::from).unwrap_or_default();
        }
    };
    text.to_owned()
}

/// Writes `²³` as `^23`, and `₂` as `_2`.
fn with_scripts_marked(text: &str) -> String {
    let mut marked = String::new();
    let mut open = None;
    for character in text.chars() {
        let mark = match character {
            '²' | '³' | '¹' | '\u{2070}'..='\u{207F}' => Some('^'),
            '\u{2080}'..='\u{209C}' => Some('_'),
            _ => None,
        };
        marked.extend(mark.filter(|_| mark != open));
        open = mark;
        decompose_compatible(character, |part| marked.push(part));
    }
    marked
}

fn usual_form(character: char) -> char {
    match character {
        '−' | '‐' | '‒' | '–' | '—' => '-',
        '‘' | '’' | '′' | '`' => '\'',
        '“' | '”' => '"',
        '✔' | '√' => '✓',
        '✗' | '✘' | '✕' => '×',
        '∗' | '⋆' => '*',
        '⋅' | '∙' => '·',
        '⁄' => '/',
        '∆' => 'Δ',
        'ϵ' => 'ε',
        '~' | '∼' => ' ',
        other => other,
    }
}
