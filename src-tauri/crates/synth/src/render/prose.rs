//! Lays out text: prose with its inline formulas and scripts, and code as it is written.

use super::{FAULT, formula};
use crate::canvas::{Face, Piece, Style, Text};

pub(super) const STYLE: Style = Style::new(Face::Serif, 24.0);
const CODE: Style = Style::new(Face::Mono, 20.0);
/// In pixels.
const USUAL_WIDTH: f32 = 1000.0;
const NARROWEST: f32 = 240.0;
const WIDEST: f32 = 2400.0;
/// The height of a printed line, in em.
const LEADING: f32 = 1.5;

#[derive(Clone, Copy)]
enum Span {
    Formula,
    /// Raised by this many em.
    Script(f32),
}

const SPANS: [(&str, &str, Span); 6] = [
    ("$$", "$$", Span::Formula),
    ("$", "$", Span::Formula),
    (r"\(", r"\)", Span::Formula),
    (r"\[", r"\]", Span::Formula),
    ("<sup>", "</sup>", Span::Script(0.38)),
    ("<sub>", "</sub>", Span::Script(-0.16)),
];

/// Line breaks are kept, and the rest is wrapped so that the whole has about the original's shape.
pub(super) fn paragraphs(markup: &str, style: Style, aspect: Option<f32>) -> Text {
    let pieces = pieces(markup, style);
    let unwrapped = Text::flowed(&pieces, style, None);
    let width = aspect.filter(|aspect| aspect.is_normal()).map_or(USUAL_WIDTH, |aspect| {
        let lines = (unwrapped.length / (aspect * LEADING * style.size)).sqrt();
        // The last line is seldom full.
        if lines < 1.5 { WIDEST } else { (1.1 * unwrapped.length / lines).clamp(NARROWEST, WIDEST) }
    });
    let has_its_own_breaks = markup.trim().contains('\n') && unwrapped.width <= (1.5 * width).min(WIDEST);
    if unwrapped.width <= width || has_its_own_breaks { unwrapped } else { wrapped(&pieces, style, width) }
}

/// A formula is never broken, so one that is wider sets the width.
pub(super) fn wrapped(pieces: &[Piece], style: Style, width: f32) -> Text {
    let needed = |piece: &Piece| if let Piece::Inset(inset) = piece { inset.width + 1.0 } else { 0.0 };
    Text::flowed(pieces, style, Some(pieces.iter().map(needed).fold(width, f32::max)))
}

/// Lays out code, without the Markdown fence around it if it has one.
pub(super) fn code(markup: &str) -> Text {
    let inside = || {
        let (first, rest) = markup.split_once('\n')?;
        let (code, last) = rest.trim_end().rsplit_once('\n')?;
        (first.starts_with("```") && last.starts_with("```") && !code.contains(last)).then_some(code)
    };
    Text::wrapped(inside().unwrap_or(markup), CODE, WIDEST)
}

pub(super) fn pieces(markup: &str, style: Style) -> Vec<Piece> {
    let (mut pieces, mut words, mut rest) = (Vec::new(), String::new(), markup);
    while let Some(next) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix(r"\$") {
            words.push('$');
            rest = after;
        } else if let Some((span, inside, after)) = span_at(rest) {
            let set = match span {
                Span::Formula => formula::inline(inside, style.size),
                Span::Script(raised) => Some(script(inside, style, raised)),
            };
            let written = || Piece::Coloured(rest[..rest.len() - after.len()].into(), FAULT);
            pieces.extend([Piece::Words(std::mem::take(&mut words)), set.map_or_else(written, Piece::Inset)]);
            rest = after;
        } else {
            words.push(next);
            rest = &rest[next.len_utf8()..];
        }
    }
    pieces.push(Piece::Words(words));
    pieces
}

fn script(words: &str, style: Style, raised: f32) -> Text {
    let mut text = Text::line(words, Style { size: 0.7 * style.size, ..style });
    text.baseline += raised * style.size;
    text
}

/// The span that `text` starts with, what is inside it, and what follows it.
fn span_at(text: &str) -> Option<(Span, &str, &str)> {
    SPANS.into_iter().find_map(|(open, close, span)| {
        let rest = text.strip_prefix(open)?;
        let is_escaped = |at: usize| close.starts_with('$') && rest[..at].ends_with('\\');
        let end = rest.match_indices(close).map(|(at, _)| at).find(|&at| !is_escaped(at))?;
        let (inside, after) = (&rest[..end], &rest[end + close.len()..]);
        let is_plain = inside.trim().is_empty() || (open == "$" && is_money(inside, after));
        (!is_plain).then_some((span, inside, after))
    })
}

/// Whether two dollar signs around `inside` are those of prices or prompts, as in "$5 to $10".
fn is_money(inside: &str, after: &str) -> bool {
    let starts_with_digit = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    let is_lopsided = inside.ends_with(char::is_whitespace) && !inside.starts_with(char::is_whitespace);
    !inside.contains(['\\', '^', '{'])
        && (inside.contains('\n') || is_lopsided || (starts_with_digit(inside) && starts_with_digit(after)))
}
