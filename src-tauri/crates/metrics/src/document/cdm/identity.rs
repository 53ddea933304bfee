//! Whether two formulas are the same. CDM cannot tell: it pairs symbols loosely by place, and drops those it cannot draw.

use std::collections::HashMap;

use super::faults::MAX_CHARACTERS;
use super::reader;
use super::scanner::Scanner;
use super::tree::{Node, Scripts, Token};
use super::vocabulary::{self, Role, UPRIGHT};
use crate::distance::edits;
use crate::document::normalise::{undelimit, untag};

/// The most that two different formulas can be alike, however long they are. It is CDM's last step below 1.
const MOST_ALIKE: f64 = 0.999;
/// A space of this many em parts two numbers. A thinner one groups the digits of one.
const PARTING_SPACE: f64 = 0.3;
const SPACE: &str = " ";

/// 1 for the same formula in any notation. Otherwise less: 1 − the edit distance of their symbols and structure.
pub fn structural_similarity(gt: &str, pred: &str) -> f64 {
    let (gt, pred) = (Written::of(gt), Written::of(pred));
    // Sets differ on whether a label has the equation's number, so only two numbers can disagree.
    let is_numbered_alike = gt.tag.is_none() || pred.tag.is_none() || gt.tag == pred.tag;
    if gt.parts == pred.parts && gt.unread == pred.unread && is_numbered_alike {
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

/// What a formula says, whatever its notation.
struct Written {
    /// Its symbols in order, with a name and braces for each structure around them.
    parts: Vec<String>,
    /// The source of one with a fault, which is the same only as itself.
    unread: Option<String>,
    tag: Option<String>,
}

impl Written {
    fn of(latex: &str) -> Self {
        let latex = undelimit(latex);
        let body = untag(latex);
        let unread = || Some(body.split_whitespace().collect());
        if latex.chars().nth(MAX_CHARACTERS).is_some() {
            return Self { parts: Vec::new(), unread: unread(), tag: None };
        }
        let formula = reader::read_every_symbol(&body);
        let mut writer = Writer { tokens: &formula.tokens, parts: Vec::new() };
        writer.row(&formula.row);
        let unread = formula.fault.as_ref().and_then(|_| unread());
        Self { parts: without_idle_spaces(&writer.parts), unread, tag: tag(latex) }
    }
}

fn tag(latex: &str) -> Option<String> {
    let (mut scanner, mut tags) = (Scanner::new(latex), None::<String>);
    while scanner.any(|lexeme| lexeme == r"\tag") {
        scanner.take_if("*");
        let number = scanner.raw_argument().chars().filter(|c| !c.is_whitespace() && !"()".contains(*c));
        tags.get_or_insert_default().extend(number);
    }
    tags
}

/// Keeps only the spaces that part two numbers.
fn without_idle_spaces(parts: &[String]) -> Vec<String> {
    let is_digit = |part: &String| part.bytes().all(|byte| byte.is_ascii_digit());
    let (mut kept, mut is_after_space) = (Vec::<String>::new(), false);
    for part in parts {
        if is_after_space && is_digit(part) && kept.last().is_some_and(is_digit) {
            kept.push(SPACE.into());
        }
        is_after_space = part == SPACE;
        kept.extend((!is_after_space).then(|| part.clone()));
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
            Node::Space(width) if *width >= PARTING_SPACE => self.push(SPACE),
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
                option.iter().for_each(|nodes| self.enclosed("option", nodes));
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
            script.iter().filter(|nodes| !nodes.is_empty()).for_each(|nodes| self.enclosed(sign, nodes));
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

    /// `latex` is how the symbol is drawn, and so has its font.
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

/// The character that a symbol is drawn as, which its spellings share, or else its name.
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
