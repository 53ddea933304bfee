//! A formula as CDM sees it: a box for each visible token.

use std::collections::HashSet;
use std::ops::Range;

use super::faults::{Fault, MAX_CHARACTERS};
use super::ink::{Bounds, Ink, ink, union};
use super::scanner::Scanner;
use super::tree::{Formula, TokenId};
use super::{Symbol, Typeset, equivalence, marking, reader, typesetting};
use crate::document::normalise::is_malformed;

/// Pixels for each em, across and down, of 12 pt type at 200 dpi. The metrics are those of the 10 pt design, which is
/// 2% wider.
const PIXELS_PER_EM: [f64; 2] = [32.5, 33.2];
const MARGIN: f64 = 8.0;

#[derive(Default)]
pub struct Picture {
    pub typeset: Typeset,
    formula: Formula,
    /// The tokens that each symbol stands for.
    members: Vec<Vec<TokenId>>,
}

impl Picture {
    pub fn of(latex: &str) -> Self {
        if latex.chars().nth(MAX_CHARACTERS).is_some() {
            return Self::default().flawed(Some(Fault::TooLong));
        }
        let source = uncommented(latex);
        let mut picture = Self { formula: reader::read(source), ..Self::default() };
        let fault = picture.formula.fault.take();
        if fault.as_ref().is_some_and(Fault::refuses) {
            return picture.flawed(fault);
        }
        picture.draw();
        if leaves_brace_open(source) {
            // TeX gives up and draws nothing, which scores 0 against any other formula, as one long symbol does.
            picture.join(source, |_| 0..source.len());
            picture.flawed(Some(Fault::UnclosedBrace))
        } else if is_malformed(source) {
            picture.join(source, |at| word_at(source, at));
            picture.flawed(Some(Fault::Malformed))
        } else {
            picture.flawed((source.len() < latex.len()).then_some(Fault::Comment).or(fault))
        }
    }

    /// The typeset formula, with `marked` filled in from each symbol's `matched`.
    pub fn marked(self) -> Typeset {
        let symbols = self.typeset.symbols.iter().zip(self.members);
        let unmatched: HashSet<_> = symbols.filter(|(symbol, _)| !symbol.matched).flat_map(|(_, ids)| ids).collect();
        Typeset { marked: marking::write(&self.formula.row, &unmatched), ..self.typeset }
    }

    fn flawed(mut self, fault: Option<Fault>) -> Self {
        self.typeset.flaw = fault.as_ref().map(Fault::flaw);
        self
    }

    fn draw(&mut self) {
        let inks: Vec<Ink> = typesetting::set(&self.formula.row).iter().filter_map(ink).collect();
        let Some(extent) = inks.iter().map(|ink| ink.bounds).reduce(union) else { return };
        let pixels = |bounds: Bounds| -> Bounds {
            std::array::from_fn(|side| ((bounds[side] - extent[side % 2]) * PIXELS_PER_EM[side % 2] + MARGIN).round())
        };
        let [.., right, bottom] = pixels(extent);
        self.typeset.size = [right + MARGIN, bottom + MARGIN];
        let mut by_token = vec![Vec::new(); self.formula.tokens.len()];
        for ink in &inks {
            if let Some(own) = typesetting::token_of(ink.colour).and_then(|id| by_token.get_mut(id)) {
                own.push(ink);
            }
        }
        for (id, token) in self.formula.tokens.iter().enumerate() {
            if let Some((partner, span)) = token.partner.zip(span(&by_token[id])) {
                let is_left = |ink: &&Ink| ink.bounds[0] + ink.bounds[2] < span[0] + span[2];
                (by_token[id], by_token[partner]) = by_token[id].iter().copied().partition(is_left);
            }
        }
        for &id in &self.formula.order {
            let Some(bounds) = span(&by_token[id]) else { continue };
            let token = self.formula.tokens[id].name.clone();
            let glyph = glyph(&token, &by_token[id]);
            self.typeset.symbols.push(Symbol { token, glyph, bounds: pixels(bounds), matched: false });
            self.members.push(vec![id]);
        }
    }

    /// Joins the symbols that start in the same stretch of the source into one symbol.
    fn join(&mut self, source: &str, stretch_at: impl Fn(usize) -> Range<usize>) {
        let ids = std::mem::take(&mut self.members).concat();
        let mut parts: Vec<_> = ids.into_iter().zip(std::mem::take(&mut self.typeset.symbols)).collect();
        parts.sort_by_key(|&(id, _)| self.formula.tokens[id].at);
        let mut stretch = 0..0;
        for (id, mut part) in parts {
            let at = self.formula.tokens[id].at;
            match self.typeset.symbols.last_mut().zip(self.members.last_mut()) {
                Some((symbol, members)) if stretch.contains(&at) => {
                    symbol.bounds = union(symbol.bounds, part.bounds);
                    symbol.glyph += &part.glyph;
                    members.push(id);
                }
                _ => {
                    stretch = stretch_at(at);
                    // `\left (` stays one token.
                    if !part.token.starts_with(&source[stretch.clone()]) {
                        part.token = source[stretch.clone()].into();
                    }
                    self.typeset.symbols.push(part);
                    self.members.push(vec![id]);
                }
            }
        }
    }
}

fn span(inks: &[&Ink]) -> Option<Bounds> {
    inks.iter().map(|ink| ink.bounds).reduce(union)
}

fn glyph(token: &str, inks: &[&Ink]) -> String {
    /// The fonts' private character for the stroke of a negated relation.
    const STROKE: char = '\u{e020}';
    let named = |name: &str| ratex_font::get_math_symbol(name)?.codepoint;
    let mut drawn: String = inks.iter().filter_map(|ink| ink.character).collect();
    if drawn.contains(STROKE) {
        drawn = drawn.replace(STROKE, "") + "\u{338}";
    }
    if drawn.is_empty() {
        drawn.extend(named(&equivalence::plain(token)));
    }
    drawn
}

fn uncommented(latex: &str) -> &str {
    &latex[..Scanner::new(latex).take_while(|&lexeme| lexeme != "%").map(str::len).sum()]
}

fn leaves_brace_open(latex: &str) -> bool {
    let open = Scanner::new(latex).fold(0_usize, |open, lexeme| match lexeme {
        "{" => open + 1,
        "}" => open.saturating_sub(1),
        _ => open,
    });
    open > 0
}

fn word_at(source: &str, at: usize) -> Range<usize> {
    let is_space = |character: char| character.is_ascii_whitespace();
    source[..at].rfind(is_space).map_or(0, |space| space + 1)
        ..source[at..].find(is_space).map_or(source.len(), |n| at + n)
}
