//! Parses LaTeX into a tree in canonical form, and recovers from errors as TeX does.

mod arrays;
mod commands;

use super::faults::{Fault, MAX_DEPTH, MAX_TOKENS};
use super::scanner::Scanner;
use super::tree::{Fence, Formula, Node, Row, Scripts, Token, TokenId};
use super::vocabulary::{self, Role};

const WORD_SPACE: f64 = 0.333;

/// Parses a formula for drawing. One that is past a limit comes back empty, with its fault.
pub fn read(latex: &str) -> Formula {
    read_with(latex, false)
}

/// Parses a formula for telling it from another. A symbol that CDM would leave out is kept, with its font.
pub fn read_every_symbol(latex: &str) -> Formula {
    read_with(latex, true)
}

fn read_with(latex: &str, keeps_every_symbol: bool) -> Formula {
    let mut reader = Reader { scanner: Scanner::new(latex), formula: Formula::default(), cells: 0, keeps_every_symbol };
    let row = reader.row(Scope::default());
    if reader.has_refused() {
        return Formula { fault: reader.formula.fault, ..Formula::default() };
    }
    Formula { row, ..reader.formula }
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    formula: Formula,
    cells: usize,
    keeps_every_symbol: bool,
}

/// What encloses the place being read.
#[derive(Clone, Copy, Default)]
struct Scope {
    depth: usize,
    font: Option<&'static str>,
    text: bool,
    group: bool,
    option: bool,
    fence: bool,
    cell: bool,
    environment: bool,
}

impl Scope {
    fn ends_at(self, lexeme: &str) -> bool {
        match lexeme {
            "}" => self.group,
            "]" => self.option,
            r"\right" => self.fence,
            "&" | r"\\" | r"\cr" => self.cell,
            r"\end" => self.environment,
            _ => false,
        }
    }

    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    fn in_braces(self) -> Self {
        Self { group: true, option: false, fence: false, cell: false, ..self }
    }
}

impl<'a> Reader<'a> {
    /// Records a fault. The first one is kept, unless a later one is the first to refuse the formula.
    fn note(&mut self, fault: Fault) {
        if self.formula.fault.is_none() || (fault.refuses() && !self.has_refused()) {
            self.formula.fault = Some(fault);
        }
    }

    fn has_refused(&self) -> bool {
        self.formula.fault.as_ref().is_some_and(Fault::refuses)
    }

    fn token(&mut self, name: impl Into<String>, at: usize) -> TokenId {
        let id = self.formula.tokens.len();
        if id == MAX_TOKENS {
            self.note(Fault::TooManyTokens);
        }
        self.formula.tokens.push(Token { name: name.into(), at, partner: None });
        self.formula.order.push(id);
        id
    }

    fn leaf(&mut self, name: impl Into<String>, latex: impl Into<String>, at: usize) -> Node {
        Node::Leaf { token: self.token(name, at), latex: latex.into() }
    }

    /// Makes one token of a command and the delimiter after it.
    fn fence(&mut self, command: &str, delimiter: &str, at: usize) -> Fence {
        let token = (delimiter != ".").then(|| self.token(format!("{command}{delimiter}"), at));
        Fence { token, delimiter: delimiter.into() }
    }

    fn fenced(&mut self, left: Fence, body: Row, right: Fence) -> Node {
        if let Some(id) = left.token {
            self.formula.tokens[id].partner = right.token;
        }
        Node::Fenced { left, body, right }
    }

    /// The next lexeme of this scope, not yet taken.
    fn upcoming(&mut self, scope: Scope) -> Option<&'a str> {
        if scope.depth > MAX_DEPTH {
            self.note(Fault::TooDeep);
        }
        if !scope.text {
            self.scanner.skip_spaces();
        }
        self.scanner.peek().filter(|lexeme| !scope.ends_at(lexeme) && !self.has_refused())
    }

    fn row(&mut self, mut scope: Scope) -> Row {
        let mut row = Row::new();
        let mut fraction = None;
        let mut superscript_start = 0;
        while let Some(lexeme) = self.upcoming(scope) {
            let at = self.scanner.at;
            self.scanner.next();
            match (lexeme, vocabulary::role(lexeme)) {
                ("^" | "_" | "'", _) => self.script(lexeme, at, scope, &mut row, &mut superscript_start),
                (r"\limits" | r"\nolimits", _) => {
                    let mut scripts = take_scripts(&mut row);
                    scripts.limits = Some(lexeme == r"\limits");
                    row.push(Node::Scripts(scripts));
                }
                ("$", _) if scope.font.is_some() => scope.text = !scope.text,
                (_, Some(Role::FontSwitch)) => scope.font = vocabulary::font(lexeme),
                (_, Some(Role::Infix)) if fraction.is_none() => {
                    // Quirk::OverNotRewritten
                    let token = (lexeme == r"\over").then(|| self.token(lexeme, at));
                    fraction = Some((lexeme, token, std::mem::take(&mut row)));
                }
                _ => self.atom(lexeme, at, scope, &mut row),
            }
        }
        let Some((infix, token, numerator)) = fraction else { return row };
        let latex = match infix {
            r"\over" => r"\frac",
            r"\choose" => r"\binom",
            _ => r"\genfrac{}{}{0pt}{}",
        };
        vec![Node::Command { token, latex: latex.into(), option: None, arguments: vec![numerator, row] }]
    }

    fn script(&mut self, sign: &str, at: usize, scope: Scope, row: &mut Row, superscript_start: &mut usize) {
        let mut scripts = take_scripts(row);
        if (if sign == "_" { &scripts.sub } else { &scripts.sup }).is_some() {
            self.note(Fault::DoubleScript);
            row.push(Node::Scripts(scripts));
            scripts = take_scripts(&mut Row::new());
        }
        let start = self.formula.order.len();
        let script = if sign == "'" { self.primes(at, scope) } else { self.argument(sign, scope) };
        if sign == "_" {
            if scripts.sup.is_some() {
                self.formula.order[*superscript_start..].rotate_left(start - *superscript_start);
            }
            scripts.sub = Some(script);
        } else {
            *superscript_start = start;
            scripts.sup = Some(script);
        }
        row.push(Node::Scripts(scripts));
    }

    fn primes(&mut self, at: usize, scope: Scope) -> Row {
        let mut row = vec![self.leaf(r"\prime", r"\prime", at)];
        while self.scanner.take_if("'") {
            row.push(self.leaf(r"\prime", r"\prime", self.scanner.at - 1));
        }
        if self.scanner.take_if("^") {
            row.extend(self.argument("^", scope));
        }
        row
    }

    fn argument(&mut self, command: &str, scope: Scope) -> Row {
        let scope = scope.deeper();
        let mut row = Row::new();
        self.scanner.skip_spaces();
        let Some(lexeme) = self.upcoming(scope).filter(|lexeme| !matches!(*lexeme, "^" | "_")) else {
            self.note(Fault::MissingArgument(command.into()));
            return row;
        };
        let at = self.scanner.at;
        self.scanner.next();
        match lexeme {
            "{" => return self.braced(scope),
            "'" => row.push(self.leaf(r"\prime", r"\prime", at)),
            _ if vocabulary::role(lexeme) == Some(Role::FontSwitch) => {
                return self.argument(command, Scope { font: vocabulary::font(lexeme), ..scope });
            }
            _ => self.atom(lexeme, at, scope, &mut row),
        }
        row
    }

    /// What follows an opening brace, up to its partner.
    fn braced(&mut self, scope: Scope) -> Row {
        let row = self.row(scope.in_braces());
        self.close("{", "}");
        row
    }

    fn close(&mut self, opener: &str, closer: &str) -> bool {
        let closed = self.scanner.take_if(closer);
        if !closed {
            self.note(Fault::Unclosed(opener.into()));
        }
        closed
    }

    /// Reads the atom that starts with `lexeme`, which has already been taken, and adds it to the row.
    fn atom(&mut self, lexeme: &'a str, at: usize, scope: Scope, row: &mut Row) {
        match lexeme {
            "{" => row.push(Node::Group(self.braced(scope.deeper()))),
            "&" | "#" | r"\\" if self.keeps_every_symbol => row.push(self.leaf(lexeme, lexeme, at)),
            "}" | "&" | "#" | "$" | "\\" | r"\cr" | r"\limits" | r"\nolimits" => self.note(Fault::Stray(lexeme.into())),
            r"\\" => {
                self.note(Fault::Stray(lexeme.into()));
                self.scanner.skip_layout_option();
                row.push(Node::Space(WORD_SPACE));
            }
            _ if let Some(width) = vocabulary::space(lexeme) => row.push(Node::Space(width)),
            _ if lexeme == "~" || lexeme.trim_start_matches('\\').trim().is_empty() => {
                if lexeme.trim().is_empty() {
                    self.scanner.skip_spaces();
                }
                row.push(Node::Space(WORD_SPACE));
            }
            _ if lexeme.starts_with('\\') => self.command(lexeme, at, scope, row),
            _ => row.extend(self.symbol(lexeme, at, scope)),
        }
    }

    fn symbol(&mut self, lexeme: &str, at: usize, scope: Scope) -> Option<Node> {
        if self.keeps_every_symbol {
            return Some(self.any_symbol(lexeme, at, scope));
        }
        let latex = if lexeme.chars().all(vocabulary::is_cjk) {
            format!(r"\text{{{lexeme}}}")
        } else if lexeme.contains(char::is_control) {
            self.note(Fault::Unicode(lexeme.escape_unicode().to_string()));
            return None;
        } else if !lexeme.is_ascii() {
            // Quirk::RawUnicodeLost
            self.note(Fault::Unicode(lexeme.into()));
            return None;
        } else if lexeme.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            scope.font.map_or(lexeme.into(), |font| format!("{font}{{{lexeme}}}"))
        } else if let Some(latex) = vocabulary::drawing(lexeme) {
            latex
        } else {
            self.note(Fault::Unknown(lexeme.into()));
            return None;
        };
        Some(self.leaf(lexeme, latex, at))
    }

    /// Reads any symbol, known or not. An unknown command may have an argument, as `\cancel` has.
    fn any_symbol(&mut self, lexeme: &str, at: usize, scope: Scope) -> Node {
        if lexeme.starts_with('\\') && self.scanner.peek() == Some("{") && vocabulary::drawing(lexeme).is_none() {
            return Node::wrapper(lexeme, vec![self.argument(lexeme, scope)]);
        }
        // Signs look the same in every font.
        let font = if lexeme.contains(char::is_alphanumeric) { scope.font } else { None };
        self.leaf(lexeme, font.map_or(lexeme.into(), |font| format!("{font}{{{lexeme}}}")), at)
    }
}

/// The last node of a row, ready to be given scripts.
fn take_scripts(row: &mut Row) -> Box<Scripts> {
    match row.pop_if(|node| !matches!(node, Node::Style(_))) {
        Some(Node::Scripts(scripts)) => scripts,
        base => Box::new(Scripts::on(base.unwrap_or(Node::Group(Row::new())))),
    }
}
