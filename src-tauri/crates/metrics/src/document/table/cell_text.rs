//! The normal form of a table cell's text.

use unicode_normalization::UnicodeNormalization;

use crate::document::normalise::chars::{is_space, shrink_spaces};

#[rustfmt::skip]
const COMMANDS: &[(&str, char)] = &[
    ("checkmark", '√'), ("checked", '√'), ("surd", '√'), ("times", '×'), ("xmark", '×'), ("crossmark", '×'),
    ("pm", '±'), ("mp", '∓'), ("partial", '∂'), ("alpha", 'α'), ("beta", 'β'), ("gamma", 'γ'), ("gama", 'γ'),
    ("mu", 'μ'), ("lambda", 'λ'), ("theta", 'θ'), ("eta", 'η'), ("pi", 'π'), ("rho", 'ρ'), ("sigma", 'σ'),
    ("omega", 'ω'), ("delta", 'δ'), ("Delta", 'Δ'), ("tau", 'τ'), ("epsilon", 'ε'), ("varepsilon", 'ε'),
    ("phi", 'φ'), ("varphi", 'φ'), ("varnothing", '∅'), ("emptyset", '∅'), ("sim", '～'),
    ("%", '%'), ("#", '#'), ("&", '&'), ("_", '_'),
];
const DELIMITERS: [[&str; 2]; 4] = [["$$", "$$"], ["\\[", "\\]"], ["\\(", "\\)"], ["$", "$"]];
const LONGEST_UNDELIMITED: usize = 128;

pub fn nfkc(text: &str) -> String {
    if text.is_ascii() { text.to_owned() } else { text.nfkc().collect() }
}

/// The normal form of one text node of a cell. It must have no tags or entities.
pub fn normalise_cell(text: &str) -> String {
    let text = replace_symbols(&nfkc(text).replace('\u{200b}', ""));
    let mut inside = text.trim_matches(is_space);
    while let Some(inner) = without_delimiters(inside) {
        inside = inner;
    }
    if matches!(inside, "-" | "–" | "−") { "—".to_owned() } else { shrink_spaces(&replace_symbols(inside)) }
}

fn without_delimiters(text: &str) -> Option<&str> {
    let inside = DELIMITERS.iter().find_map(|[open, close]| text.strip_prefix(open)?.strip_suffix(close))?;
    let inside = inside.trim_matches(is_space);
    ((1..=LONGEST_UNDELIMITED).contains(&inside.chars().count()) && !inside.contains(['<', '>', '$'])).then_some(inside)
}

fn replace_symbols(text: &str) -> String {
    let mut replaced = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        replaced.push(match c {
            '✓' | '✔' | '☑' | '✅' | '🗸' => '√',
            '✗' | '✘' | '✕' | '✖' | '☒' | '❌' | '╳' | '⨯' => '×',
            'Ø' => '∅',
            '∼' | '〜' => '～',
            // Quirk::CellSymbolPrefix
            '\\' => match COMMANDS.iter().find(|(name, _)| chars.as_str().starts_with(name)) {
                Some(&(name, symbol)) => {
                    chars = chars.as_str()[name.len()..].chars();
                    symbol
                }
                None => c,
            },
            _ => c,
        });
    }
    replaced
}
