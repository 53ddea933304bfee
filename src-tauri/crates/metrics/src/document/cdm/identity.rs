//! Whether two formulas are the same, whatever their notation. CDM cannot tell: it pairs symbols loosely by position,
//! and drops those that it cannot draw.

use std::collections::HashMap;

use super::faults::MAX_CHARACTERS;
use super::reader;
use super::scanner::Scanner;
use super::tree::{Node, Scripts, Token};
use super::vocabulary::{self, Role, UPRIGHT};
use crate::distance::edits;
use crate::document::normalise::{undelimit, untag};

/// The highest similarity of two different formulas, however long. It is CDM's highest score below 1.
const MOST_ALIKE: f64 = 0.999;
/// A space of at least this many em separates two numbers. A thinner one groups the digits of one number.
const SEPARATING_SPACE: f64 = 0.3;
const SPACE: &str = " ";

/// 1 for the same formula in any notation. Otherwise 1 − the normalised edit distance of their symbols and structure,
/// which is below 1.
pub fn structural_similarity(gt: &str, pred: &str) -> f64 {
    let (gt, pred) = (Structure::of(gt), Structure::of(pred));
    // Sets differ on whether a label has the equation's number, so only two numbers can disagree.
    let is_numbered_alike = gt.tag.is_none() || pred.tag.is_none() || gt.tag == pred.tag;
    if gt.parts == pred.parts && gt.unparsed == pred.unparsed && is_numbered_alike {
        return 1.0;
    }
    let mut numbers = HashMap::new();
    let [ours, theirs] = [gt.parts, pred.parts].map(|parts| {
        let number = |part| {
            let next = numbers.len() as u32;
            *numbers.entry(part).or_insert(next)
        };
        Vec::from_iter(parts.into_iter().map(number))
    });
    (1.0 - f64::from(edits(&ours, &theirs)) / ours.len().max(theirs.len()).max(1) as f64).min(MOST_ALIKE)
}

/// A formula's symbols in order. A structure opens with its name and `{`, as `\frac{` and `^{` do, and closes with `}}`.
pub(crate) fn structure_parts(latex: &str) -> Vec<String> {
    Structure::of(latex).parts
}

/// What a formula says, whatever its notation.
struct Structure {
    /// Its symbols in order, with a name and braces for each structure around them.
    parts: Vec<String>,
    /// The source of a formula that has a fault. Such a formula equals only one with the same source.
    unparsed: Option<String>,
    tag: Option<String>,
}

impl Structure {
    fn of(latex: &str) -> Self {
        let latex = undelimit(latex);
        let body = untag(latex);
        let unparsed = || Some(body.split_whitespace().collect());
        if latex.chars().nth(MAX_CHARACTERS).is_some() {
            return Self { parts: Vec::new(), unparsed: unparsed(), tag: None };
        }
        let formula = reader::read_every_symbol(&body);
        let mut writer = Writer { tokens: &formula.tokens, parts: Vec::new() };
        writer.row(&formula.row);
        let unparsed = formula.fault.as_ref().and_then(|_| unparsed());
        Self { parts: without_needless_spaces(&writer.parts), unparsed, tag: tag(latex) }
    }
}

fn tag(latex: &str) -> Option<String> {
    let mut scanner = Scanner::new(latex);
    let mut tags = None::<String>;
    while scanner.any(|lexeme| lexeme == r"\tag") {
        scanner.take_if("*");
        let number = scanner.raw_argument().chars().filter(|c| !c.is_whitespace() && !"()".contains(*c));
        tags.get_or_insert_default().extend(number);
    }
    tags
}

/// Keeps only the spaces that separate two numbers.
fn without_needless_spaces(parts: &[String]) -> Vec<String> {
    let is_digit = |part: &String| part.bytes().all(|byte| byte.is_ascii_digit());
    let mut kept = Vec::<String>::new();
    let mut is_after_space = false;
    for part in parts {
        if is_after_space && is_digit(part) && kept.last().is_some_and(is_digit) {
            kept.push(SPACE.into());
        }
        is_after_space = part == SPACE;
        if !is_after_space {
            kept.push(part.clone());
        }
    }
    kept
}

struct Writer<'a> {
    tokens: &'a [Token],
    parts: Vec<String>,
}

impl Writer<'_> {
    fn push(&mut self, part: &str) {
        self.parts.push(part.to_owned());
    }

    fn row(&mut self, nodes: &[Node]) {
        nodes.iter().for_each(|node| self.node(node));
    }

    fn enclosed(&mut self, name: &str, nodes: &[Node]) {
        self.push(&format!("{name}{{"));
        self.row(nodes);
        self.push("}}");
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Leaf { token, latex } => self.leaf(&self.tokens[*token].name, latex),
            Node::Group(nodes) => self.row(nodes),
            Node::Space(width) if *width >= SEPARATING_SPACE => self.push(SPACE),
            Node::Space(_) | Node::Style(_) => {}
            Node::Scripts(scripts) => self.scripts(scripts),
            Node::Command { latex, .. } if latex.ends_with("phantom") => {}
            Node::Command { latex, arguments, .. } if vocabulary::role(latex) == Some(Role::Wrapper) => {
                arguments.iter().for_each(|nodes| self.row(nodes));
            }
            Node::Command { token, latex, option, arguments } => {
                // CDM draws a circle as a box.
                let circle = token.map(|id| &self.tokens[id].name).filter(|name| *name == r"\textcircled");
                let name = circle.unwrap_or(latex).replace(r"\wide", r"\");
                if let Some(nodes) = option {
                    self.enclosed("option", nodes);
                }
                arguments.iter().for_each(|nodes| self.enclosed(&name, nodes));
            }
            Node::Fenced { left, body, right } => {
                self.delimiter(&left.delimiter);
                self.row(body);
                self.delimiter(&right.delimiter);
            }
            Node::Array { rows, .. } => match &rows[..] {
                [cells] if cells.len() == 1 => self.row(&cells[0]),
                _ => {
                    self.push("array{");
                    for cells in rows {
                        cells.iter().for_each(|nodes| self.enclosed("cell", nodes));
                        self.push("row}");
                    }
                    self.push("array}");
                }
            },
        }
    }

    fn scripts(&mut self, Scripts { base, limits, sub, sup }: &Scripts) {
        let is_stack = *limits == Some(true) && matches!(base, Node::Command { latex, .. } if latex == r"\mathop");
        if is_stack {
            self.enclosed("stack", std::slice::from_ref(base));
        } else {
            self.node(base);
        }
        for (sign, script) in [("_", sub), ("^", sup)] {
            if let Some(nodes) = script
                && !nodes.is_empty()
            {
                self.enclosed(sign, nodes);
            }
        }
    }

    fn delimiter(&mut self, delimiter: &str) {
        match delimiter {
            "." => {}
            "<" => self.push(&symbol(r"\langle")),
            ">" => self.push(&symbol(r"\rangle")),
            _ => self.push(&symbol(delimiter)),
        }
    }

    /// Writes one symbol. `latex` is how it is drawn, and so includes its font.
    fn leaf(&mut self, name: &str, latex: &str) {
        let command = Scanner::new(latex).next().unwrap_or_default();
        match vocabulary::role(command) {
            Some(Role::SizedDelimiter) => self.delimiter(&latex[command.len()..]),
            Some(Role::LimitFunction) => self.parts.extend(command[1..].chars().map(String::from)),
            // Upright and italic are a matter of taste, as in `\mathrm{d}x`. Other fonts make another symbol.
            Some(Role::Font) if command != UPRIGHT => {
                self.push(&[command.replace(r"\boldsymbol", r"\mathbf"), symbol(name)].concat());
            }
            _ => self.push(&symbol(name)),
        }
    }
}

/// The character that a symbol is drawn as, which is the same for all its spellings. If there is none, its name.
fn symbol(name: &str) -> String {
    let name = match name {
        r"\ne" | r"\neq" | r"\not=" => "≠",
        r"\notin" | r"\not\in" => "∉",
        r"\colon" => ":",
        r"\slash" => "/",
        r"\implies" => r"\Longrightarrow",
        r"\iff" => r"\Longleftrightarrow",
        r"\%" => "%",
        _ => name,
    };
    ratex_font::get_math_symbol(name).and_then(|symbol| symbol.codepoint).map_or_else(|| name.into(), String::from)
}
