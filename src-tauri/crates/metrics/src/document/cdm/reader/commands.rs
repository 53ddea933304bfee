//! Reads commands and their arguments.

use ratex_font::Group;

use super::{Reader, Scope};
use crate::document::cdm::faults::{Fault, MAX_LENGTH_EM};
use crate::document::cdm::tree::{Fence, Node, Row, Scripts};
use crate::document::cdm::vocabulary::{self, Role, UPRIGHT};

impl<'a> Reader<'a> {
    pub(super) fn command(&mut self, name: &'a str, at: usize, scope: Scope, row: &mut Row) {
        if name[1..].starts_with(char::is_alphabetic) {
            self.scanner.skip_spaces();
        }
        let node = match name {
            r"\begin" => Some(self.environment(at, scope)),
            r"\substack" => Some(self.substack(scope)),
            r"\left" => Some(self.left_right(at, scope)),
            r"\right" => {
                self.note(Fault::Stray(name.into()));
                self.sized_delimiter(name, at)
            }
            r"\end" => {
                self.note(Fault::Stray(name.into()));
                self.scanner.raw_argument();
                None
            }
            r"\operatorname" => Some(self.operator_name(at, scope)),
            r"\not" => Some(self.negation(at)),
            r"\pmod" => Some(self.modulus(at, scope)),
            _ => match vocabulary::role(name) {
                Some(role) => self.in_role(role, name, at, scope),
                None => self.symbol(name, at, scope),
            },
        };
        row.extend(node);
    }

    fn in_role(&mut self, role: Role, name: &str, at: usize, scope: Scope) -> Option<Node> {
        Some(match role {
            Role::Function | Role::LimitFunction => self.spelt(&name[1..], at),
            Role::Ellipsis => self.spelt("...", at),
            Role::Font | Role::Text => {
                let scope = Scope { font: vocabulary::font(name), text: role == Role::Text, ..scope };
                Node::Group(self.argument(name, scope))
            }
            Role::Style => Node::Style(name.into()),
            Role::Fraction => {
                let latex = if name.ends_with("binom") { r"\binom" } else { r"\frac" };
                let token = Some(self.token(if matches!(name, r"\dfrac" | r"\tfrac") { latex } else { name }, at));
                let arguments = vec![self.argument(name, scope), self.argument(name, scope)];
                Node::Command { token, latex: latex.into(), option: None, arguments }
            }
            Role::Decoration | Role::DecorationWithOption => {
                let token = Some(self.token(name, at));
                let option = if role == Role::Decoration { None } else { self.option(scope) };
                let arguments = vec![self.argument(name, scope)];
                Node::Command { token, latex: vocabulary::decoration(name), option, arguments }
            }
            Role::Wrapper => {
                self.scanner.skip_layout_option();
                Node::wrapper(name, vec![self.argument(name, scope)])
            }
            Role::Stack => self.stack(name, scope),
            Role::SizedDelimiter => self.sized_delimiter(name, at)?,
            Role::Length => self.blank(name)?,
            Role::Definition => {
                self.skip_definition(name);
                return None;
            }
            Role::Silent(arguments) => {
                for _ in 0..arguments {
                    self.scanner.skip_option();
                    self.scanner.raw_argument();
                }
                return None;
            }
            Role::Unsupported if self.keeps_every_symbol => self.any_symbol(name, at, scope),
            Role::Unsupported => {
                self.note(Fault::Unknown(name.into()));
                return None;
            }
            Role::FontSwitch | Role::Infix => {
                self.note(Fault::Stray(name.into()));
                return None;
            }
        })
    }

    fn spelt(&mut self, word: &str, at: usize) -> Node {
        Node::Group(word.chars().map(|letter| self.leaf(letter, format!("{UPRIGHT}{{{letter}}}"), at)).collect())
    }

    fn option(&mut self, scope: Scope) -> Option<Row> {
        self.scanner.take_if("[").then(|| {
            let row = self.row(Scope { option: true, ..scope.deeper() });
            self.close("[", "]");
            row
        })
    }

    fn operator_name(&mut self, at: usize, scope: Scope) -> Node {
        let starred = self.scanner.take_if("*");
        let mut ahead = self.scanner;
        let word = ahead.raw_argument().replace(' ', "");
        let name = format!(r"\{word}");
        let role = if starred { None } else { vocabulary::role(&name) };
        let node = match role {
            Some(Role::Function) => self.spelt(&word, at),
            // Quirk::OperatorNameWhole
            Some(Role::LimitFunction) => self.leaf(&name, &name, at),
            _ => {
                let letters = self.argument(r"\operatorname", Scope { font: Some(UPRIGHT), ..scope });
                let operator = Scripts::on(Node::wrapper(r"\mathop", vec![letters]));
                return Node::Scripts(Box::new(Scripts { limits: Some(false), ..operator }));
            }
        };
        self.scanner = ahead;
        node
    }

    /// Reads `\not` and the relation that it strikes out, as one token.
    fn negation(&mut self, at: usize) -> Node {
        let relation = self.scanner.peek().filter(|next| next.is_ascii() && is_relation(next)).unwrap_or("");
        self.scanner.at += relation.len();
        let name = format!(r"\not{relation}");
        self.leaf(&name, &name, at)
    }

    fn modulus(&mut self, at: usize, scope: Scope) -> Node {
        let token = self.token(r"\pmod", at);
        let mut row = vec![Node::Leaf { token, latex: r"\quad(\mathrm{mod}\,\,".into() }];
        row.extend(self.argument(r"\pmod", scope));
        row.push(Node::Leaf { token, latex: ")".into() });
        Node::Group(row)
    }

    fn stack(&mut self, name: &str, scope: Scope) -> Node {
        let script = Some(self.argument(name, scope));
        let base = self.argument(name, scope);
        let relates = name == r"\stackrel" || matches!(&base[..], [Node::Leaf { latex, .. }] if is_relation(latex));
        let (sub, sup) = if name == r"\underset" { (script, None) } else { (None, script) };
        let scripts = Scripts { base: Node::wrapper(r"\mathop", vec![base]), limits: Some(true), sub, sup };
        let row = vec![Node::Scripts(Box::new(scripts))];
        if relates { Node::wrapper(r"\mathrel", vec![row]) } else { Node::Group(row) }
    }

    fn delimiter(&mut self, command: &str, at: usize) -> Fence {
        self.scanner.skip_spaces();
        let mut ahead = self.scanner;
        let delimiter = ahead.raw_argument().trim();
        if !vocabulary::is_delimiter(delimiter) {
            self.note(Fault::MissingArgument(command.into()));
            return Fence::none();
        }
        self.scanner = ahead;
        self.fence(command, delimiter, at)
    }

    fn sized_delimiter(&mut self, name: &str, at: usize) -> Option<Node> {
        let Fence { token, delimiter } = self.delimiter(name, at);
        let size = if matches!(name, r"\middle" | r"\right") { r"\big" } else { name };
        token.map(|token| Node::Leaf { token, latex: format!("{size}{delimiter}") })
    }

    fn left_right(&mut self, at: usize, scope: Scope) -> Node {
        let left = self.delimiter(r"\left", at);
        let body = self.row(Scope { fence: true, option: false, ..scope.deeper() });
        let at = self.scanner.at;
        let right = if self.close(r"\left", r"\right") { self.delimiter(r"\right", at) } else { Fence::none() };
        self.fenced(left, body, right)
    }

    /// Reads a space or a rule. A rule is not a token, so it only takes up room.
    fn blank(&mut self, name: &str) -> Option<Node> {
        self.scanner.take_if("*");
        self.scanner.skip_layout_option();
        let Some(width) = self.scanner.length() else {
            self.note(Fault::MissingArgument(name.into()));
            return None;
        };
        let height = if name == r"\rule" { self.scanner.length().unwrap_or(0.0) } else { 0.0 };
        if width.abs().max(height.abs()) > MAX_LENGTH_EM {
            self.note(Fault::TooWide);
        }
        Some(Node::Space(width))
    }

    fn skip_definition(&mut self, name: &str) {
        self.note(Fault::Definition);
        self.scanner.take_if("*");
        self.scanner.raw_argument();
        if name == r"\let" {
            self.scanner.take_if("=");
        } else {
            while self.scanner.peek().is_some_and(|lexeme| lexeme != "{") {
                self.scanner.next();
            }
        }
        self.scanner.raw_argument();
    }
}

fn is_relation(latex: &str) -> bool {
    ratex_font::get_math_symbol(latex).is_some_and(|symbol| symbol.group == Group::Rel)
}
