//! Repairing the LaTeX that a model wrote for a display formula, so that it parses.

use std::sync::LazyLock;

use regex::Regex;

/// Unicode symbols with their LaTeX commands. Each word is one character followed by the name of its command.
const SYMBOLS: &str = "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa \
    λlambda μmu µmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega \
    ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega \
    ×times ÷div ±pm ∓mp ·cdot ⋅cdot ∘circ ∗ast ⊕oplus ⊗otimes ⊙odot ∧wedge ∨vee ∩cap ∪cup ∖setminus \
    ≤leq ≥geq ⩽leqslant ⩾geqslant ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ⊥perp ∥parallel \
    ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ∅emptyset ∀forall ∃exists ¬neg ∴therefore ∵because \
    →rightarrow ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↑uparrow ↓downarrow ↦mapsto \
    ∑sum ∏prod ∫int ∬iint ∭iiint ∮oint ∞infty ∂partial ∇nabla ∠angle △triangle ℏhbar ℓell ⟨langle ⟩rangle \
    …ldots ⋯cdots ⋮vdots ⋱ddots";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)\\[a-zA-Z]+|\\.|."));
/// A formula that ends in a number such as `(3.1)`.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.*\S) *(\([a-zA-Z0-9.\-]+\))$"));
/// A `tag{…}` at the end that lacks its backslash.
static BARE_TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"((?:^|[^\\a-zA-Z])[a-zA-Z]*)(tag\{[^{}]*\})$"));
static ENVIRONMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\(begin|end)\s*\{([^{}]+)\}"));

/// The formula as Markdown: between `$$`, or between `$` and followed by its number.
pub(super) fn clean(written: &str) -> String {
    let written = written.trim();
    let inside = |(open, close): (&str, &str)| written.strip_prefix(open)?.strip_suffix(close);
    let bare = [(r"\[", r"\]"), (r"\(", r"\)")].into_iter().find_map(inside).unwrap_or(written).replace('$', "");
    let bare = bare.trim();
    match NUMBERED.captures(bare).filter(|parts| !parts[1].ends_with(r"\eqno")) {
        Some(parts) => format!("${}$ {}", repaired(&parts[1]), &parts[2]),
        None if bare.is_empty() => String::new(),
        None => format!("$${}$$", repaired(bare)),
    }
}

/// Closes or removes whatever is unbalanced: environments, `\left` and `\right`, and braces.
fn repaired(latex: &str) -> String {
    let latex = with_environments_closed(&BARE_TAG.replace(latex, r"${1}\${2}"));
    let mut tokens: Vec<String> = TOKEN.find_iter(&latex).map(|token| as_latex(token.as_str())).collect();
    for at in unpaired(&tokens, r"\left", r"\right") {
        if tokens[at].ends_with(r"\right") {
            tokens[at].insert_str(0, r"\left. ");
        } else {
            match tokens[at + 1..].iter().position(|token| !token.trim().is_empty()) {
                Some(fence) => tokens[at + 1 + fence] += r" \right.",
                None => tokens[at].clear(),
            }
        }
    }
    for at in unpaired(&tokens, "{", "}") {
        // A command must not run into the letters after the brace.
        let follows_command = at > 0 && is_letter_command(&tokens[at - 1]);
        tokens[at] = if follows_command { " " } else { "" }.into();
    }
    tokens.concat().trim().to_owned()
}

/// Whether the token is a command that ends in a letter.
fn is_letter_command(token: &str) -> bool {
    token.starts_with('\\') && token.ends_with(|last: char| last.is_ascii_alphabetic())
}

/// The token with a Unicode symbol written as its command, and `%` escaped.
fn as_latex(token: &str) -> String {
    if token.is_ascii() {
        return if token == "%" { r"\%" } else { token }.to_owned();
    }
    let command = SYMBOLS.split(' ').find_map(|word| word.strip_prefix(token));
    command.map_or_else(|| token.to_owned(), |command| format!(r"\{command} "))
}

/// The indices of the tokens that close nothing, then of those that are never closed.
fn unpaired(tokens: &[String], open: &str, close: &str) -> Vec<usize> {
    let mut stray = Vec::new();
    let mut opened = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if token == open {
            opened.push(at);
        } else if token == close && opened.pop().is_none() {
            stray.push(at);
        }
    }
    [stray, opened].concat()
}

fn with_environments_closed(latex: &str) -> String {
    let mut open = Vec::new();
    for (_, [edge, name]) in ENVIRONMENT.captures_iter(latex).map(|found| found.extract()) {
        if edge == "begin" {
            open.push(name);
        } else if let Some(at) = open.iter().rposition(|opened| *opened == name) {
            open.remove(at);
        }
    }
    open.into_iter().rev().fold(latex.to_owned(), |latex, name| latex + r"\end{" + name + "}")
}
