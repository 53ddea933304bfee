//! Typesets a formula with each token in its own colour, so that the token behind each drawn shape can be found.

use std::collections::HashMap;
use std::{panic, thread};

use ratex_layout::LayoutOptions;
use ratex_parser::parse_node::{AlignSpec, AlignType, Measurement, StyleStr};
use ratex_parser::{Mode, ParseNode};
use ratex_types::color::Color;
use ratex_types::display_item::DisplayItem;

use super::snippets::parsed;
use super::tree::{Node, Row, Scripts, TokenId};

/// TeX's 5 pt on each side of a column, in em of 12 pt type.
const COLUMN_MARGIN: f64 = 5.0 / 12.0;

/// The stack of the typesetting thread. Unoptimised, RaTeX takes up to 200 KB for each level of nesting, which the
/// caller's stack may not have.
const STACK_BYTES: usize = 16 << 20;

pub fn set(formula: &[Node]) -> Vec<DisplayItem> {
    let set = || ratex_layout::to_display_list(&ratex_layout::layout(&row(formula), &LayoutOptions::default())).items;
    thread::scope(|scope| match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, set) {
        Ok(typesetter) => typesetter.join().unwrap_or_else(|cause| panic::resume_unwind(cause)),
        Err(_) => set(),
    })
}

pub fn token_of(colour: Color) -> Option<TokenId> {
    let number = [colour.r, colour.g, colour.b].iter().fold(0, |sum, part| sum * 256 + (part * 255.0).round() as usize);
    number.checked_sub(1)
}

/// Gives nodes their token's colour. It uses an HTML node, since a colour node would change the spacing around an
/// operator.
fn painted(token: Option<TokenId>, body: Vec<ParseNode>) -> ParseNode {
    let style = format!("color:#{:06x}", token.map_or(0, |id| id + 1));
    ParseNode::Html { mode: Mode::Math, attributes: HashMap::from([("style".into(), style)]), body, loc: None }
}

fn group(body: Vec<ParseNode>) -> ParseNode {
    ParseNode::OrdGroup { mode: Mode::Math, body, semisimple: None, loc: None }
}

fn boxed(nodes: &[Node]) -> Box<ParseNode> {
    Box::new(group(row(nodes)))
}

fn styled(style: StyleStr, body: Vec<ParseNode>) -> ParseNode {
    ParseNode::Styling { mode: Mode::Math, style, body, loc: None }
}

fn row(nodes: &[Node]) -> Vec<ParseNode> {
    let mut set = Vec::new();
    for run in nodes.chunk_by(|_, next| !matches!(next, Node::Style(_))) {
        let body = run
            .iter()
            .flat_map(|node| match node {
                Node::Group(_) | Node::Space(_) | Node::Style(_) | Node::Array { .. } => unpainted(node),
                _ => vec![painted(node.token(), unpainted(node))],
            })
            .collect();
        match &run[0] {
            Node::Style(name) => set.push(styled(style(name), body)),
            _ => set.extend(body),
        }
    }
    set
}

fn style(name: &str) -> StyleStr {
    match name {
        r"\displaystyle" => StyleStr::Display,
        r"\textstyle" => StyleStr::Text,
        r"\scriptstyle" => StyleStr::Script,
        _ => StyleStr::Scriptscript,
    }
}

fn unpainted(node: &Node) -> Vec<ParseNode> {
    match node {
        Node::Leaf { latex, .. } => parsed(latex),
        Node::Space(width) => vec![ParseNode::Kern {
            mode: Mode::Math,
            dimension: Measurement { number: *width, unit: "em".into() },
            loc: None,
        }],
        Node::Group(nodes) => vec![group(row(nodes))],
        Node::Style(_) => Vec::new(),
        Node::Scripts(scripts) => vec![scripted(scripts)],
        Node::Command { latex, option, arguments, .. } => command(latex, option.as_deref(), arguments),
        Node::Fenced { left, body, right } => vec![ParseNode::LeftRight {
            mode: Mode::Math,
            body: row(body),
            left: left.delimiter.clone(),
            right: right.delimiter.clone(),
            right_color: None,
            loc: None,
        }],
        Node::Array { columns, rows, small } => vec![array(columns, rows, *small)],
    }
}

fn scripted(scripts: &Scripts) -> ParseNode {
    let mut base = <[ParseNode; 1]>::try_from(unpainted(&scripts.base)).map_or_else(group, |[only]| only);
    if let (ParseNode::Op { limits, always_handle_sup_sub, .. }, Some(stated)) = (&mut base, scripts.limits) {
        (*limits, *always_handle_sup_sub) = (stated, Some(stated));
    }
    let [sub, sup] = [&scripts.sub, &scripts.sup].map(|script| script.as_deref().map(boxed));
    ParseNode::SupSub { mode: Mode::Math, base: Some(Box::new(base)), sup, sub, loc: None }
}

/// Builds a command's node. RaTeX parses the command with placeholder arguments, and the real ones are then put in.
fn command(latex: &str, option: Option<&[Node]>, arguments: &[Row]) -> Vec<ParseNode> {
    let mut nodes = parsed(&format!("{latex}{}", "{a}".repeat(arguments.len())));
    let first = row(&arguments[0]);
    match nodes.first_mut() {
        Some(ParseNode::GenFrac { numer, denom, .. }) => {
            (**numer, *denom) = (group(first), boxed(&arguments[1]));
            // LaTeX puts a fraction in braces, so it gets no space around it.
            return vec![group(nodes)];
        }
        Some(ParseNode::Sqrt { body, index: extra, .. } | ParseNode::XArrow { body, below: extra, .. }) => {
            (**body, *extra) = (group(first), option.map(boxed));
        }
        Some(
            ParseNode::Accent { base: body, .. }
            | ParseNode::AccentUnder { base: body, .. }
            | ParseNode::HorizBrace { base: body, .. }
            | ParseNode::Overline { body, .. }
            | ParseNode::Underline { body, .. }
            | ParseNode::Enclose { body, .. }
            | ParseNode::VPhantom { body, .. },
        ) => **body = group(first),
        Some(ParseNode::Smash { body, .. }) => {
            let hidden = latex == r"\hphantom";
            **body =
                if hidden { ParseNode::Phantom { mode: Mode::Math, body: first, loc: None } } else { group(first) };
        }
        Some(ParseNode::MClass { body, .. } | ParseNode::Phantom { body, .. }) => *body = first,
        Some(ParseNode::Op { body, suppress_base_shift, .. }) => {
            (*body, *suppress_base_shift) = (Some(first), Some(true))
        }
        _ => return first,
    }
    nodes
}

fn array(columns: &[char], rows: &[Vec<Row>], small: bool) -> ParseNode {
    let column = |align: &char| AlignSpec {
        align_type: AlignType::Align,
        align: Some(align.to_string()),
        pregap: Some(COLUMN_MARGIN),
        postgap: Some(COLUMN_MARGIN),
    };
    let cell = |nodes: &Row| styled(if small { StyleStr::Script } else { StyleStr::Text }, row(nodes));
    ParseNode::Array {
        mode: Mode::Math,
        body: rows.iter().map(|cells| cells.iter().map(cell).collect()).collect(),
        row_gaps: Vec::new(),
        hlines_before_row: Vec::new(),
        cols: Some(columns.iter().map(column).collect()),
        col_separation_type: None,
        hskip_before_and_after: Some(!small),
        add_jot: None,
        arraystretch: if small { 0.5 } else { 1.0 },
        tags: None,
        leqno: None,
        is_cd: None,
        loc: None,
    }
}
