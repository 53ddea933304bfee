//! Writes a formula for KaTeX, with its unmatched tokens in `\htmlClass{unmatched}`.
//!
//! A fraction bar, root, accent, delimiter or large operator cannot be wrapped without what it encloses, so what has
//! matched inside it is set apart again in `\htmlClass{matched}`.

use std::collections::HashSet;

use super::snippets::parsed;
use super::tree::{Fence, Node, Row, Scripts, TokenId};

pub fn write(formula: &[Node], unmatched: &HashSet<TokenId>) -> String {
    Writer { unmatched, in_unmatched: false }.row(formula)
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    unmatched: &'a HashSet<TokenId>,
    in_unmatched: bool,
}

impl Writer<'_> {
    fn row(self, nodes: &[Node]) -> String {
        let node = |node: &Node| self.classed(node.token(), |writer| writer.node(node));
        nodes.iter().map(node).collect::<Vec<_>>().join(" ")
    }

    fn classed(self, token: Option<TokenId>, write: impl FnOnce(Self) -> String) -> String {
        let in_unmatched = token.map_or(self.in_unmatched, |id| self.unmatched.contains(&id));
        let latex = write(Self { in_unmatched, ..self });
        match (self.in_unmatched, in_unmatched) {
            (false, true) => format!(r"\htmlClass{{unmatched}}{{{latex}}}"),
            (true, false) => format!(r"\htmlClass{{matched}}{{{latex}}}"),
            _ => latex,
        }
    }

    fn node(self, node: &Node) -> String {
        match node {
            Node::Leaf { latex, .. } | Node::Style(latex) => latex.clone(),
            Node::Space(width) => format!(r"\kern{{{width:.3}em}}"),
            Node::Group(nodes) => self.braced(nodes),
            Node::Scripts(scripts) => self.scripts(scripts),
            Node::Command { latex, option, arguments, .. } => {
                let option = option.as_ref().map(|nodes| format!("[{}]", self.braced(nodes))).unwrap_or_default();
                format!("{latex}{option}{}", arguments.iter().map(|nodes| self.braced(nodes)).collect::<String>())
            }
            Node::Fenced { left, body, right } => self.fenced(left, body, right),
            Node::Array { columns, rows, small } => self.array(columns, rows, *small),
        }
    }

    fn braced(self, nodes: &[Node]) -> String {
        format!("{{{}}}", self.row(nodes))
    }

    fn scripts(self, Scripts { base, limits, sub, sup }: &Scripts) -> String {
        let mut latex = self.node(base);
        if let Some(limits) = *limits
            && is_operator(base)
        {
            latex += if limits { r"\limits" } else { r"\nolimits" };
        }
        for (sign, script) in [('_', sub), ('^', sup)] {
            latex.extend(script.as_ref().map(|nodes| format!("{sign}{}", self.braced(nodes))));
        }
        latex
    }

    fn fenced(self, left: &Fence, body: &[Node], right: &Fence) -> String {
        let pair = |left: &str, body: &str, right: &str| format!(r"\left{left} {body} \right{right}");
        if right.token.is_none_or(|id| self.unmatched.contains(&id) == self.in_unmatched) {
            return pair(&left.delimiter, &self.row(body), &right.delimiter);
        }
        pair(&left.delimiter, &self.classed(right.token, |inner| pair(".", &inner.row(body), &right.delimiter)), ".")
    }

    fn array(self, columns: &[char], rows: &[Vec<Row>], small: bool) -> String {
        let name = if small && matches!(columns, ['l' | 'c']) { "subarray" } else { "array" };
        // Braces keep a row that starts with `[` from being read as a gap.
        let row = |cells: &Vec<Row>| cells.iter().map(|nodes| self.braced(nodes)).collect::<Vec<_>>().join(" & ");
        let body = rows.iter().map(row).collect::<Vec<_>>().join(r" \\ ");
        format!(r"\begin{{{name}}}{{{}}} {body} \end{{{name}}}", String::from_iter(columns))
    }
}

/// Whether a node is an operator. KaTeX allows `\limits` only after one.
fn is_operator(node: &Node) -> bool {
    match node {
        Node::Command { latex, .. } => latex == r"\mathop",
        Node::Leaf { latex, .. } => {
            matches!(parsed(latex)[..], [ratex_parser::ParseNode::Op { .. }])
        }
        _ => false,
    }
}
