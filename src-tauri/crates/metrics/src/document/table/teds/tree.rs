//! The tree that TEDS compares. Equal subtrees are kept once, which is what makes a looping table cheap.

use std::collections::HashMap;
use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use super::lexer::{Lexer, Piece};
use super::nesting::{is_void, rank, start_closes};
use crate::document::Flaw;
use crate::document::table::limits::{self, MAX_DEPTH, MAX_SPAN, flaw};

/// Numbers the tag names of both tables, past the last character. A name's end tag has the number after its own.
#[derive(Default)]
pub struct Names(HashMap<String, u32>);

impl Names {
    fn token(&mut self, name: &str) -> u32 {
        let next = u32::from(char::MAX) + 1 + 2 * self.0.len() as u32;
        self.0.get(name).copied().unwrap_or_else(|| *self.0.entry(name.to_owned()).or_insert(next))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Label {
    tag: u32,
    spans: [i64; 2],
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Subtree {
    pub label: Label,
    pub tokens: Vec<u32>,
    pub children: Vec<usize>,
    /// The number of nodes, including its root.
    pub size: usize,
}

#[derive(Default)]
pub struct Tree {
    /// The distinct subtrees, each after its children, so the whole table is the last.
    pub subtrees: Vec<Subtree>,
    /// The elements below the table, in cells or not.
    pub elements: usize,
    places: HashMap<Subtree, usize>,
}

impl Tree {
    /// Reads the first table that is directly in the body.
    pub fn read(html: &str, names: &mut Names) -> Result<Self, Flaw> {
        let mut builder = Builder {
            names,
            tree: Self::default(),
            open: Vec::new(),
            nodes: Vec::new(),
            strays: 0,
            after_nested_cell: false,
        };
        for piece in Lexer::new(html) {
            match piece {
                Piece::Start { name, colspan, rowspan, self_closing } => {
                    builder.start(name, [colspan, rowspan], self_closing)?;
                }
                Piece::End(name) => builder.end(&name),
                Piece::Text(text) => text.chars().for_each(|c| builder.character(c)),
                Piece::Character(c) => builder.character(c),
            }
            if builder.nodes.is_empty() && !builder.tree.subtrees.is_empty() {
                break;
            }
        }
        builder.close_down_to(0);
        if builder.tree.subtrees.is_empty() { Err(limits::no_table()) } else { Ok(builder.tree) }
    }

    pub fn without_text(&self) -> Self {
        let mut bare = Self { elements: self.elements, ..Self::default() };
        let mut moved = Vec::with_capacity(self.subtrees.len());
        for subtree in &self.subtrees {
            let children = subtree.children.iter().map(|&child| moved[child]).collect();
            moved.push(bare.add(Subtree { tokens: Vec::new(), children, ..*subtree }));
        }
        bare
    }

    fn add(&mut self, subtree: Subtree) -> usize {
        *self.places.entry(subtree).or_insert_with_key(|subtree| {
            self.subtrees.push(subtree.clone());
            self.subtrees.len() - 1
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Outside,
    Branch,
    Cell,
    InCell,
}

struct Builder<'a> {
    names: &'a mut Names,
    tree: Tree,
    open: Vec<(String, Role)>,
    /// The open branches, then the open cell.
    nodes: Vec<Subtree>,
    /// Stray `html`, `head` and `body` start tags, each of which swallows one such end tag.
    strays: usize,
    after_nested_cell: bool,
}

impl Builder<'_> {
    fn role(&self) -> Option<Role> {
        self.open.last().map(|&(_, role)| role)
    }

    fn token(&mut self, token: u32) {
        if let Some(cell) = self.nodes.last_mut() {
            cell.tokens.push(token);
        }
    }

    fn character(&mut self, c: char) {
        let allowed = matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
        if allowed && !self.after_nested_cell && matches!(self.role(), Some(Role::Cell | Role::InCell)) {
            self.token(c.into());
        }
    }

    fn start(&mut self, name: String, spans: [Option<&str>; 2], self_closing: bool) -> Result<(), Flaw> {
        if is_frame(&name) {
            self.strays += usize::from(!self.open.is_empty());
            return Ok(());
        }
        while self.open.last().is_some_and(|(innermost, _)| start_closes(&name, innermost)) {
            self.close_down_to(self.open.len() - 1);
        }
        let depth = self.open.len();
        if depth == MAX_DEPTH {
            return Err(limits::too_deep());
        }
        let role = match self.role() {
            None if name == "table" => Role::Branch,
            None | Some(Role::Outside) => Role::Outside,
            Some(Role::Branch) if name == "td" => Role::Cell,
            Some(Role::Branch) => Role::Branch,
            Some(Role::Cell | Role::InCell) => Role::InCell,
        };
        // Quirk::InlineTagsCounted
        self.tree.elements += usize::from(!self.nodes.is_empty());
        self.after_nested_cell = false;
        let tag = self.names.token(&name);
        let node = |spans| Subtree { label: Label { tag, spans }, size: 1, ..Subtree::default() };
        match role {
            Role::Outside => {}
            Role::Branch => self.nodes.push(node([1, 1])),
            Role::Cell => self.nodes.push(node([span(spans[0])?, span(spans[1])?])),
            Role::InCell => self.token(tag),
        }
        let closed = self_closing || is_void(&name);
        self.open.push((name, role));
        if closed {
            self.close_down_to(depth);
        }
        Ok(())
    }

    fn end(&mut self, name: &str) {
        if is_frame(name) && self.strays > 0 {
            self.strays -= 1;
        } else if matches!(name, "html" | "body") {
            self.close_down_to(0);
        } else {
            let own_rank = rank(name);
            let stop = self.open.iter().rposition(|(open, _)| open == name || rank(open) > own_rank);
            if let Some(depth) = stop.filter(|&depth| self.open[depth].0 == name) {
                self.close_down_to(depth);
            }
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        for (name, role) in self.open.split_off(depth).into_iter().rev() {
            self.after_nested_cell = role == Role::InCell && name == "td";
            if role == Role::InCell {
                let end_tag = self.names.token(&name) + 1;
                self.token(end_tag);
            } else if let Some(node) = self.nodes.pop() {
                let size = node.size;
                let place = self.tree.add(node);
                if let Some(parent) = self.nodes.last_mut() {
                    parent.children.push(place);
                    parent.size += size;
                }
            }
        }
    }
}

fn is_frame(name: &str) -> bool {
    matches!(name, "html" | "head" | "body")
}

fn span(value: Option<&str>) -> Result<i64, Flaw> {
    match value.unwrap_or("1").trim().parse::<i64>() {
        Ok(span) if span.unsigned_abs() <= MAX_SPAN as u64 => Ok(span),
        Err(error) if !matches!(error.kind(), PosOverflow | NegOverflow) => {
            Err(flaw("A cell's colspan or rowspan is not a whole number.", "单元格的 colspan 或 rowspan 不是整数。"))
        }
        _ => Err(limits::span_too_large()),
    }
}
